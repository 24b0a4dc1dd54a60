//! Finds the table in a text: its delimiter, its header, and where its data begins.

use std::iter;

use anyhow::{Context, Result, bail};

use super::{
    cells::{is_number, is_time, quoted},
    rows::{Row, Rows},
};

/// The comma is last, because a file with another delimiter may have commas in its numbers.
const DELIMITERS: [u8; 4] = *b"\t;|,";

/// How many rows are looked at.
const SAMPLE: usize = 1000;

/// Parts of what a column of times is called.
const TIME_WORDS: [&str; 7] = ["time", "date", "zeit", "datum", "temps", "tempo", "tiempo"];

pub(super) struct Layout {
    pub delimiter: u8,
    /// Where in the text the data begins.
    pub start: usize,
    /// The first that is not empty.
    pub time_column: usize,
    /// How many cells a row needs to reach the last column of numbers.
    pub width: usize,
    /// By column.
    pub names: Vec<String>,
    /// `None` if the names are made up.
    pub header_line: Option<usize>,
}

impl Layout {
    pub fn of(text: &str, header_line: Option<usize>) -> Result<Self> {
        let (delimiter, mut rows) = split(text);
        if let Some(line) = header_line {
            rows.drain(..rows.partition_point(|row| row.line() < line));
        }
        let below_header = &rows[rows.len().min(header_line.map_or(0, |_| 1))..];
        let time_column = time_column(below_header)?;
        let has_time = |row: &Row<'_>| is_time(row.cell(time_column));
        let data = below_header.iter().position(|row| has_time(row) && has_numbers(row));
        let (above, data) = rows.split_at(rows.len() - below_header.len() + data.unwrap_or(0));
        let widest = data.iter().map(Row::width).max().unwrap_or(0);
        let numeric =
            Vec::from_iter((time_column + 1..widest).filter(|&column| {
                data.iter().any(|row| has_time(row) && is_number(row.cell(column)))
            }));
        let width = numeric.last().map_or(0, |last| last + 1);

        let header = match header_line {
            Some(line) => {
                let header = above.first().filter(|row| row.line() == line);
                Some(header.with_context(|| format!("line {line} is blank, so it is no header"))?)
            }
            None => header(above, time_column, &numeric)?,
        };
        // Units, such as 1, may come between the header and the data. Other numbers are never passed over.
        let is_value = |cell: &str| is_number(cell) && cell != "1";
        let is_data = |row: &&Row<'_>| {
            header.is_some_and(|header| row.offset > header.offset)
                && (has_time(row) || numeric.iter().any(|&column| is_value(row.cell(column))))
        };
        Ok(Self {
            delimiter,
            start: above.iter().find(is_data).unwrap_or(&data[0]).offset,
            time_column,
            width,
            names: match header {
                Some(header) => header.cells().map(String::from).collect(),
                None => (1..=widest).map(|column| format!("column {column}")).collect(),
            },
            header_line: header.map(Row::line),
        })
    }
}

/// The delimiter, and the first rows as it splits them.
fn split(text: &str) -> (u8, Vec<Row<'_>>) {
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
    let score = |rows: &[Row<'_>]| rows.iter().filter(|row| has_numbers(row)).count();
    // A later one must do far better, as one that is only in a title or a remark never does.
    let [first, others @ ..] = DELIMITERS.map(|delimiter| sample(0, delimiter));
    others
        .into_iter()
        .fold(first, |best, it| if score(&it.1) > 2 * score(&best.1) { it } else { best })
}

/// After its first cell that is not empty.
fn has_numbers(row: &Row<'_>) -> bool {
    !row.is_comment() && row.cells().skip_while(|it| it.is_empty()).skip(1).any(is_number)
}

fn time_column(rows: &[Row<'_>]) -> Result<usize> {
    let first = |row: &Row<'_>| row.cells().take_while(|cell| cell.is_empty()).count();
    let numeric = rows.iter().filter(|row| has_numbers(row));
    let columns = numeric.clone().filter(|row| is_time(row.cell(first(row)))).map(first);
    match (columns.min(), numeric.into_iter().next()) {
        (Some(column), _) => Ok(column),
        (None, Some(row)) => bail!(not_a_time(row, first(row))),
        (None, None) => bail!(
            "no row has a time and then a number, with a comma, a semicolon, a tab or | between them"
        ),
    }
}

pub(super) fn not_a_time(row: &Row<'_>, column: usize) -> String {
    let (line, cell) = (row.line(), row.cell(column));
    let advice = match cell.matches('/').count() {
        2 => "day and month could be either way round, so write it as 2026-01-31 12:00:00",
        _ => "each row below the header must begin with a number or an ISO 8601 time",
    };
    format!("line {line}: {} is not a time; {advice}", quoted(cell))
}

/// Of the rows above the data, the one that names the most columns of numbers. Among equals, such as
/// names and their units, it is the one that names the time, and then one with no number or date.
fn header<'r, 't>(
    above: &'r [Row<'t>],
    time_column: usize,
    numeric: &[usize],
) -> Result<Option<&'r Row<'t>>> {
    let rank = |row: &Row<'_>| {
        let named = numeric.iter().filter(|&&column| !row.cell(column).is_empty()).count();
        let time = row.cell(time_column);
        let is_words = !row.cells().any(is_time);
        (named > 0 && !is_time(time))
            .then(|| (named, is_name_of_time(time), is_words, !row.is_comment()))
    };
    let Some(best) = above.iter().filter_map(rank).max() else { return Ok(None) };
    match Vec::from_iter(above.iter().filter(|row| rank(row) == Some(best)))[..] {
        [.., one, other] => {
            let (one, other) = (one.line(), other.line());
            bail!("line {one} or line {other} could be the header; choose with --header-line")
        }
        ref one => Ok(one.first().copied()),
    }
}

pub(super) fn is_name_of_time(name: &str) -> bool {
    let name = name.to_lowercase();
    name.split(|it: char| !it.is_alphanumeric()).find(|it| !it.is_empty()) == Some("t")
        || TIME_WORDS.iter().any(|word| name.contains(word))
}
