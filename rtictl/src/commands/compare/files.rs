//! Tells what kind a file is, and has it read as the options say.

use std::{fs::File, io::Read, num::NonZeroUsize, path::Path};

use anyhow::{Context, Result};
use clap::{ValueEnum, builder::TypedValueParser};
use encoding_rs::Encoding;
use rti_validation::{Decimal, Dialect, Run, Selection, Table};

use super::{
    entries::{exported_csv, exported_json, recording},
    signals::Signals,
};
use crate::commands::export;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading; A,B gives the reference and the candidate a value each")]
pub struct Reading {
    /// In a recording, go by the wall clock even where messages have timestamps
    #[arg(long)]
    wall: bool,
    /// The decimal mark of a CSV file that leaves it open: point or comma
    #[arg(long, value_name = "MARK", value_parser = each(decimal))]
    decimal: Option<Each<Decimal>>,
    /// The encoding of a CSV file with no byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = each(encoding))]
    encoding: Option<Each<&'static Encoding>>,
    /// The line of a CSV file's header, where several could be it
    #[arg(long, value_name = "LINE", value_parser = each(line))]
    header_line: Option<Each<usize>>,
}

/// For the reference and for the candidate.
type Each<T> = [Option<T>; 2];

/// Parses `BOTH` or `A,B`, where either may be empty.
fn each<T: Clone + Send + Sync + 'static>(
    parse: fn(&str) -> Result<T>,
) -> impl TypedValueParser<Value = Each<T>> {
    move |text: &str| -> Result<Each<T>> {
        let one = |text: &str| (!text.is_empty()).then(|| parse(text)).transpose();
        let (reference, candidate) = text.split_once(',').unwrap_or((text, text));
        Ok([one(reference)?, one(candidate)?])
    }
}

fn decimal(text: &str) -> Result<Decimal> {
    Decimal::from_str(text, true).ok().context("it must be point or comma")
}

fn encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label(name.as_bytes()).context("no encoding has this name")
}

fn line(number: &str) -> Result<usize> {
    Ok(number.parse::<NonZeroUsize>()?.get())
}

impl Reading {
    /// `side` is 0 for the reference and 1 for the candidate.
    pub fn read(&self, path: &Path, side: usize, selection: &Selection) -> Result<Run> {
        let cannot_read = || format!("cannot read {path:?}");
        let signals = Signals::new(selection, self.wall);
        let run = match unless_recording(path).with_context(cannot_read)? {
            None => recording(path, signals)?,
            Some(bytes) if bytes.starts_with(b"{\"") => {
                exported_json(&bytes, signals).with_context(cannot_read)?
            }
            Some(bytes) => Table::new(&bytes, self.dialect(side))
                .and_then(|table| match table.names() == export::COLUMNS {
                    true => exported_csv(&table, signals),
                    false => table.run(selection),
                })
                .with_context(cannot_read)?,
        };
        Ok(Run { name: path.display().to_string(), ..run })
    }

    fn dialect(&self, side: usize) -> Dialect {
        Dialect {
            encoding: self.encoding.and_then(|each| each[side]),
            decimal: self.decimal.and_then(|each| each[side]),
            header_line: self.header_line.and_then(|each| each[side]),
        }
    }
}

/// The file's bytes. It is read only once, so it may be a pipe.
fn unless_recording(path: &Path) -> Result<Option<Vec<u8>>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(mcap::MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == mcap::MAGIC {
        return Ok(None);
    }
    file.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
