//! Prints a command's result, for people or for programs.

use std::fmt::{self, Display};
use std::io::{self, Write};

use anyhow::Context;
use serde::Serialize;

/// The form that results take.
#[derive(Clone, Copy, clap::Args)]
pub struct Output {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

impl Output {
    /// Writes `result` to standard output. A reader that has left, as `head` does, is no error.
    pub fn print(self, result: &(impl Display + Serialize)) -> anyhow::Result<()> {
        self.print_with(result, |f, result| result.fmt(f))
    }

    /// The same for a result that `show` lays out for people.
    pub fn print_with<T: Serialize>(
        self,
        result: &T,
        show: impl Fn(&mut fmt::Formatter<'_>, &T) -> fmt::Result,
    ) -> anyhow::Result<()> {
        let text =
            if self.json { json(result)? } else { fmt::from_fn(|f| show(f, result)).to_string() };
        match writeln!(io::stdout(), "{text}") {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        }
    }

    /// Whether the result is for a program.
    pub fn is_json(self) -> bool {
        self.json
    }

    /// Writes to standard error, for commands whose output is a file's content.
    pub fn warn(self, warning: impl Display) {
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
}

/// JSON lets DEL and the C1 controls stand unescaped in a string, and terminals obey them.
fn json(result: &impl Serialize) -> serde_json::Result<String> {
    let mut text = String::new();
    for character in serde_json::to_string_pretty(result)?.chars() {
        match character {
            '\x7f'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    Ok(text)
}
