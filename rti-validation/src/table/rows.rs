//! A text's rows, and the lines that they are on.

use csv::{Reader, ReaderBuilder, StringRecord};

/// The rows that are not blank.
pub struct Rows<'a> {
    reader: Reader<&'a [u8]>,
    start: usize,
    row: Row<'a>,
}

/// A row's cells.
#[derive(Clone)]
pub struct Row<'a> {
    text: &'a str,
    /// Where in the text it begins.
    pub(super) offset: usize,
    record: StringRecord,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, start: usize, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let row = Row { text, offset: start, record: StringRecord::new() };
        Self { reader: builder.from_reader(&text.as_bytes()[start..]), start, row }
    }

    /// The next one. It is lent, so that a million rows share one buffer.
    pub fn advance(&mut self) -> Option<&Row<'a>> {
        loop {
            self.row.offset = self.start + self.reader.position().byte() as usize;
            let more = self.reader.read_record(&mut self.row.record);
            more.expect("text in memory, of any width, is CSV").then_some(())?;
            if self.row.cells().any(|cell| !cell.is_empty()) {
                return Some(&self.row);
            }
        }
    }
}

impl Row<'_> {
    /// Without the spaces around it. It is empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.record.get(column).map_or("", tidy)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(tidy)
    }

    pub(super) fn width(&self) -> usize {
        self.record.len()
    }

    pub(super) fn is_comment(&self) -> bool {
        self.cell(0).starts_with('#')
    }

    /// Whether a quote that nobody closed has made the rest of the file its last cell.
    pub(super) fn is_unclosed(&self) -> bool {
        let last = self.record.iter().next_back().unwrap_or_default();
        last.trim_end().contains(['\n', '\r']) && self.text.ends_with(last)
    }

    /// Counts from the start of the text, so it is for messages.
    pub fn line(&self) -> usize {
        let rest = self.text[self.offset..].trim_start_matches(['\n', '\r']);
        let before = &self.text[..self.text.len() - rest.len()];
        1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
    }
}

/// After a space, the CSV reader takes a quote for part of the cell.
fn tidy(cell: &str) -> &str {
    let trimmed = cell.trim();
    let unquoted = || trimmed.strip_prefix('"')?.strip_suffix('"');
    if cell.starts_with(' ') { unquoted().map_or(trimmed, str::trim) } else { trimmed }
}
