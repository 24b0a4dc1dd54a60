//! A text's rows, and the lines that they are on.

use std::mem;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::cells::is_number;

/// What a comment begins with. The second is MATLAB's.
const COMMENT: [char; 2] = ['#', '%'];

/// The rows that are not blank.
pub struct Rows<'a> {
    reader: Reader<&'a [u8]>,
    start: usize,
    row: Row<'a>,
    /// A row as single spaces part it.
    words: StringRecord,
}

/// A row's cells.
#[derive(Clone)]
pub struct Row<'a> {
    text: &'a str,
    /// Where in the text it begins.
    pub(super) offset: usize,
    record: StringRecord,
    /// Whether runs of spaces part its cells.
    is_spaced: bool,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, start: usize, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let row =
            Row { text, offset: start, record: StringRecord::new(), is_spaced: delimiter == b' ' };
        let reader = builder.from_reader(&text.as_bytes()[start..]);
        Self { reader, start, row, words: StringRecord::new() }
    }

    /// The next one. It is lent, so that a million rows share one buffer.
    pub fn advance(&mut self) -> Option<&Row<'a>> {
        loop {
            self.row.offset = self.start + self.reader.position().byte() as usize;
            let more = self.reader.read_record(&mut self.row.record);
            more.expect("text in memory, of any width, is CSV").then_some(())?;
            if self.row.is_spaced {
                self.close_up();
            }
            if self.row.cells().any(|cell| !cell.is_empty()) {
                return Some(&self.row);
            }
        }
    }

    /// Drops the empty cells between spaces. A comment's mark joins the first word, so that the
    /// names in `# t x` stand above their columns.
    fn close_up(&mut self) {
        mem::swap(&mut self.words, &mut self.row.record);
        self.row.record.clear();
        let mut words = self.words.iter().filter(|word| !word.trim().is_empty()).peekable();
        if let Some(mark) = words.next_if(|word| word.trim_start_matches(COMMENT).is_empty()) {
            self.row.record.push_field(&[mark, words.next().unwrap_or_default()].concat());
        }
        self.row.record.extend(words);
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
        self.cell(0).starts_with(COMMENT)
    }

    /// Whether it is a comment for certain. With numbers, it may be a spreadsheet's row whose time
    /// is `#N/A`.
    pub(super) fn is_remark(&self) -> bool {
        self.is_comment() && (self.is_spaced || !self.cells().any(is_number))
    }

    /// After its first cell that is not empty.
    pub(super) fn has_numbers(&self) -> bool {
        !self.is_comment() && self.cells().skip_while(|it| it.is_empty()).skip(1).any(is_number)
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
