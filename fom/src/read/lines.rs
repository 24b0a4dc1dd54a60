//! Line numbers, and the limits that both syntaxes share.

use crate::{Error, Place, limits};

/// Follows a parser through a text, in one pass.
pub(super) struct Lines<'a> {
    text: &'a [u8],
    start: &'a Place,
    offset: usize,
    line: u32,
    nodes: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, start: &'a Place) -> Self {
        Self { text: text.as_bytes(), start, offset: 0, line: 1, nodes: 0 }
    }

    /// The line that holds `offset`. It never moves back. Lines end in LF, CR LF or CR.
    pub fn advance(&mut self, offset: usize) -> u32 {
        let end = offset.clamp(self.offset, self.text.len());
        let ends_line = |&i: &usize| match self.text[i] {
            b'\n' => true,
            b'\r' => self.text.get(i + 1) != Some(&b'\n'),
            _ => false,
        };
        self.line += (self.offset..end).filter(ends_line).count() as u32;
        self.offset = end;
        self.line
    }

    /// Counts one more node, which has `depth` others around it.
    pub fn admit(&mut self, depth: usize) -> Result<(), Error> {
        self.nodes += 1;
        if depth > limits::DEPTH {
            return Err(
                self.error(format!("nesting is deeper than the limit of {}", limits::DEPTH))
            );
        }
        if self.nodes > limits::NODES {
            return Err(
                self.error(format!("the file has more than the limit of {} nodes", limits::NODES))
            );
        }
        Ok(())
    }

    pub fn place(&self) -> Place {
        self.start.at(self.line)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::unreadable(&self.place(), cause)
    }
}
