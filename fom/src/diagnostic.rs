//! Errors and warnings. Their text is one bounded line that is safe to print.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::limits;

/// A line of a module.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The module's name, with control characters escaped.
    pub file: Arc<str>,
    /// Counted from 1. It is 0 in the built-in MIM, which is no file.
    pub line: u32,
}

impl Place {
    pub(crate) fn start_of(file: &str) -> Self {
        Self { file: printable(file).into(), line: 1 }
    }

    pub(crate) fn at(&self, line: u32) -> Self {
        Self { file: self.file.clone(), line }
    }

    /// Whether this is in the built-in MIM.
    pub fn is_built_in(&self) -> bool {
        self.line == 0
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_built_in() {
            f.write_str(&self.file)
        } else {
            write!(f, "{}:{}", self.file, self.line)
        }
    }
}

/// The ways in which a set of modules can be unusable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// A file is not well-formed XML or FED, or is past a [limit](crate::limits).
    Unreadable,
    /// A file is well-formed but makes no sense as an object model.
    Invalid,
    /// Two modules contradict each other.
    Inconsistent,
}

/// Why a module or a set of modules was refused. Displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Error {
    kind: ErrorKind,
    place: Place,
    cause: String,
}

impl Error {
    fn new(kind: ErrorKind, place: &Place, cause: impl fmt::Display) -> Self {
        Self { kind, place: place.clone(), cause: printable(&cause.to_string()) }
    }

    pub(crate) fn unreadable(place: &Place, cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unreadable, place, cause)
    }

    pub(crate) fn invalid(place: &Place, cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, place, cause)
    }

    /// `here` contradicts `there`. A module that contradicts itself is merely invalid.
    pub(crate) fn conflict(here: &Place, there: &Place, cause: impl fmt::Display) -> Self {
        // Two modules may go by one name, so compare the allocation and not the text.
        let same_module = Arc::ptr_eq(&here.file, &there.file);
        let kind = if same_module { ErrorKind::Invalid } else { ErrorKind::Inconsistent };
        Self::new(kind, here, cause)
    }

    /// What kind of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where the fault is. The cause of a conflict names the other place.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// An irregularity that the loader tolerated. Displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    /// Where it first occurs in its file.
    pub place: Place,
    /// What is irregular, and what the loader made of it.
    pub cause: String,
    /// How often it occurs in that file.
    pub occurrences: u32,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.cause)?;
        if self.occurrences > 1 {
            write!(f, " ({} times in this file)", self.occurrences)?;
        }
        Ok(())
    }
}

/// Collects warnings, folding the repeats within a file into one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(BTreeMap<(Arc<str>, String), Warning>);

impl Warnings {
    pub fn warn(&mut self, place: &Place, cause: impl fmt::Display) {
        if self.0.len() <= limits::WARNINGS {
            let cause = printable(&cause.to_string());
            self.add(Warning { place: place.clone(), cause, occurrences: 1 });
        }
    }

    pub fn add(&mut self, mut warning: Warning) {
        let key = (warning.place.file.clone(), warning.cause.clone());
        if let Some(first) = self.0.get_mut(&key) {
            first.place.line = first.place.line.min(warning.place.line);
            first.occurrences += warning.occurrences;
        } else if self.0.len() <= limits::WARNINGS {
            if self.0.len() == limits::WARNINGS {
                warning.cause = format!("warnings past the first {} are left out", self.0.len());
            }
            self.0.insert(key, warning);
        }
    }

    /// By file, then line.
    pub fn sorted(self) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.0.into_values().collect();
        warnings.sort();
        warnings
    }
}

/// Escapes what a terminal would act on, and drops the middle of a text too long to read.
pub(crate) fn printable(text: &str) -> String {
    const KEPT_AT_EACH_END: usize = 300;
    let head = text.floor_char_boundary(KEPT_AT_EACH_END);
    let tail = text.ceil_char_boundary(text.len().saturating_sub(KEPT_AT_EACH_END));
    let parts = if head < tail { [&text[..head], "...", &text[tail..]] } else { [text, "", ""] };

    let mut line = String::new();
    for c in parts.into_iter().flat_map(str::chars) {
        if is_control(c) {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// Control characters, and the Unicode ones that break a line or reorder it.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
