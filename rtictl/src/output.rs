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

    /// Tells a person what is going on, on standard error.
    pub fn note(self, note: impl Display) {
        let _ = writeln!(io::stderr(), "{note}");
    }

    /// Writes one of many results to a [`stream`], on one line.
    pub fn line(
        self,
        out: &mut dyn Write,
        result: &(impl Display + Serialize),
    ) -> anyhow::Result<()> {
        match self.json {
            true => Ok(writeln!(out, "{}", escape(serde_json::to_string(result)?))?),
            false => Ok(writeln!(out, "{result}")?),
        }
    }
}

/// Has `write` write to standard output, until it is done or the reader has left.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let has_left = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if error.downcast_ref().is_some_and(has_left) => Ok(()),
        written => written,
    }
}

fn json(result: &impl Serialize) -> serde_json::Result<String> {
    Ok(escape(serde_json::to_string_pretty(result)?))
}

/// JSON lets DEL and the C1 controls stand unescaped in a string, and terminals obey them.
fn escape(json: String) -> String {
    if json.is_ascii() && !json.contains('\x7f') {
        return json;
    }
    let mut text = String::new();
    for character in json.chars() {
        match character {
            '\x7f'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    text
}
