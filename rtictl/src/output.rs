//! Prints a command's result, for people or for programs.

use std::fmt::Display;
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
        let text =
            if self.json { serde_json::to_string_pretty(result)? } else { result.to_string() };
        match writeln!(io::stdout(), "{text}") {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        }
    }
}
