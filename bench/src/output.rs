//! What the program prints.

use std::io::{self, Write};

use anyhow::{Context, Result};

pub fn print(text: &str) -> Result<()> {
    writeln!(io::stdout(), "{text}").context("cannot write to standard output")
}

/// Writes a line to standard error.
pub fn remark(text: &str) {
    // If standard error is closed too, the exit status is all there is.
    let _ = writeln!(io::stderr(), "rti-bench: {}", printable(text));
}

/// `text` with spaces for its control characters. JSON escapes only some of them.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
