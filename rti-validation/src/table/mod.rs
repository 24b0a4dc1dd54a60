//! CSV files as people save them. What a file leaves open is an error that names the option for it.

mod cells;
mod columns;
mod delimiter;
mod layout;
mod rows;

use std::borrow::Cow;

use anyhow::{Result, anyhow, bail};
use cells::quoted;
pub use cells::{Decimal, is_number};
use encoding_rs::{Encoding, UTF_8};
use layout::Layout;
pub use rows::{Row, Rows};

/// What the user states about a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    /// Its encoding, if it has no byte-order mark and is not in UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Its decimal mark.
    pub decimal: Option<Decimal>,
    /// The line of its header, from 1.
    pub header_line: Option<usize>,
}

/// A header, and rows that begin with a time.
pub struct Table<'a> {
    text: Cow<'a, str>,
    layout: Layout,
    decimal: Decimal,
    /// How the decimal mark is known.
    evidence: String,
}

const GARBLED: &str =
    "save it as CSV in UTF-8, or name its encoding, as in --encoding windows-1252";

impl<'a> Table<'a> {
    /// Finds the table in a file's bytes.
    pub fn new(bytes: &'a [u8], dialect: Dialect) -> Result<Self> {
        let (text, encoding, is_garbled) = dialect.encoding.unwrap_or(UTF_8).decode(bytes);
        let layout = Layout::of(&text, dialect.header_line).map_err(|error| {
            match is_garbled || text.contains('\0') {
                true => anyhow!("it is not text in {}; {GARBLED} ({error})", encoding.name()),
                false => error,
            }
        })?;
        let (decimal, evidence) = match dialect.decimal {
            Some(decimal) => (decimal, "--decimal".into()),
            None => find_decimal(&text, &layout)?,
        };
        Ok(Self { text, layout, decimal, evidence })
    }

    /// The columns' names.
    pub fn names(&self) -> &[String] {
        &self.layout.names
    }

    /// The rows below the header.
    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.text, self.layout.start, self.layout.delimiter)
    }

    /// A cell's number, with a truth as 0 or 1. It is `None` for a gap or other text.
    pub fn number(&self, cell: &str) -> Option<f64> {
        self.decimal.value(cell).flatten()
    }

    /// Why a cell is no number, if the cause is one of spelling.
    fn misspelling(&self, cell: &str) -> Option<String> {
        let (Self { decimal, evidence, .. }, other) = (self, self.decimal.other());
        if cell.contains(char::REPLACEMENT_CHARACTER) {
            return Some(format!("{} is garbled; {GARBLED}", quoted(cell)));
        }
        other.number(cell).filter(|it| it.is_finite())?;
        Some(format!("{} has a decimal {other}, but {evidence} has a {decimal}", quoted(cell)))
    }
}

/// The mark of the first number that can be read in only one way.
fn find_decimal(text: &str, layout: &Layout) -> Result<(Decimal, String)> {
    let (mut rows, mut doubt) = (Rows::new(text, layout.start, layout.delimiter), None);
    while let Some(row) = rows.advance() {
        for cell in row.cells().filter(|cell| cell.contains(['.', ',']) && !row.is_comment()) {
            let decimal = match [Decimal::Point, Decimal::Comma].map(|it| it.number(cell)) {
                [Some(_), None] => Decimal::Point,
                [None, Some(_)] => Decimal::Comma,
                // Where commas part the cells, 1.234 is what it seems.
                [Some(_), Some(_)] if layout.delimiter != b',' || cell.contains(',') => {
                    doubt.get_or_insert_with(|| (row.line(), cell.to_owned()));
                    continue;
                }
                _ => continue,
            };
            return Ok((decimal, format!("{} on line {}", quoted(cell), row.line())));
        }
    }
    if let Some((line, cell)) = doubt {
        let [small, large] = [".", ""].map(|mark| cell.replace(['.', ','], mark));
        bail!(
            "line {line}: {cell:?} could be {small} or {large}; give --decimal point or --decimal comma"
        );
    }
    Ok((Decimal::Point, "the file".into()))
}
