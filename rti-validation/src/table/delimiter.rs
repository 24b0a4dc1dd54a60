//! Finds what parts a text's cells.

use std::iter;

use super::{
    cells::is_number,
    rows::{Row, Rows},
};

/// The comma is late and the space last, because a file with another delimiter may have those too.
const DELIMITERS: [u8; 5] = *b"\t;|, ";

/// How many rows are looked at.
const SAMPLE: usize = 1000;

/// The delimiter, and the first rows as it splits them.
pub(super) fn split(text: &str) -> (u8, Vec<Row<'_>>) {
    let sample = |start, delimiter| {
        let mut rows = Rows::new(text, start, delimiter);
        (delimiter, Vec::from_iter(iter::from_fn(|| rows.advance().cloned()).take(SAMPLE)))
    };
    // Excel's way to state it.
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter @ ..0x80, b'\r' | b'\n', ..] =
        *text.as_bytes()
    {
        return sample(5, delimiter);
    }
    let score = |rows: &[Row<'_>]| rows.iter().filter(|row| row.has_numbers()).count();
    // A later one must do far better, as one that is only in a title or a remark never does.
    let [first, others @ ..] = DELIMITERS.map(|delimiter| sample(0, delimiter));
    others.into_iter().fold(first, |best, it| {
        let has_decimal_commas = || {
            (best.0, it.0) == (b',', b' ')
                && !has_names(&best.1)
                && 2 * it.1.iter().filter(|row| is_all_numbers(row)).count() > score(&best.1)
        };
        if score(&it.1) > 2 * score(&best.1) || has_decimal_commas() { it } else { best }
    })
}

/// Whether a row of words is as wide as the last row.
fn has_names(rows: &[Row<'_>]) -> bool {
    let width = rows.last().map(Row::width).filter(|&width| width > 1);
    let is_word = |cell: &str| cell.starts_with(char::is_alphabetic);
    rows.iter().any(|row| Some(row.width()) == width && row.cells().all(is_word))
}

/// Such as `0,5 1,5` when spaces part it, but not `0, 5`.
fn is_all_numbers(row: &Row<'_>) -> bool {
    row.width() > 1 && row.cells().all(|cell| is_number(cell) && cell.trim_matches(',') == cell)
}
