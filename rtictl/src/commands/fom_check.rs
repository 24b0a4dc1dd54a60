//! `rtictl fom check`: whether a set of modules loads, and what is irregular in it.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use fom::{Counts, Error, Fom, Module, Place, Warning};
use serde::Serialize;

use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// FOM or SOM modules in any order: IEEE 1516 XML (2000, 2010, 2025) or HLA 1.3 FED
    #[arg(value_name = "FILE", required_unless_present = "mim")]
    files: Vec<PathBuf>,
    /// A MIM of your own; the standard one is built in
    #[arg(long, value_name = "FILE")]
    mim: Option<PathBuf>,
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<ExitCode> {
    let report = check(args);
    output.print(&report)?;
    Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Reads every file even after one has failed, so that one run shows all the broken ones.
fn check(args: &Args) -> Report {
    let mut errors = Vec::new();
    let mut read = |path| Module::read(path).map_err(|error| errors.push(error)).ok();
    let mim = args.mim.as_ref().and_then(&mut read);
    let files = args.files.iter().filter(|&path| Some(path) != args.mim.as_ref());
    let modules: Vec<_> = files.filter_map(read).collect();

    if errors.is_empty() {
        match Fom::merge(&modules, mim.as_ref()) {
            Ok(fom) => return Report::new(Some(fom.fdd().counts()), fom.warnings(), &[]),
            Err(error) => errors.push(error),
        }
    }
    Report::new(None, mim.iter().chain(&modules).flat_map(Module::warnings), &errors)
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    /// Absent when there is no model to count.
    #[serde(flatten)]
    counts: Option<Counts>,
    warnings: Vec<Finding>,
    errors: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    file: String,
    line: u32,
    cause: String,
    occurrences: u32,
    #[serde(skip)]
    text: String,
}

impl Report {
    fn new<'a>(
        counts: Option<Counts>,
        warnings: impl IntoIterator<Item = &'a Warning>,
        errors: &[Error],
    ) -> Self {
        let finding = |place: &Place, cause: &str, occurrences, text| Finding {
            file: place.file.to_string(),
            line: place.line,
            cause: cause.to_owned(),
            occurrences,
            text,
        };
        let warning = |w: &Warning| finding(&w.place, &w.cause, w.occurrences, w.to_string());
        Self {
            ok: errors.is_empty(),
            counts,
            warnings: warnings.into_iter().map(warning).collect(),
            errors: errors
                .iter()
                .map(|e| finding(e.place(), e.cause(), 1, e.to_string()))
                .collect(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {}", warning.text))?;
        self.errors.iter().try_for_each(|error| writeln!(f, "error: {}", error.text))?;
        let warnings = amount(self.warnings.len(), "warning");
        match self.counts {
            None => write!(f, "failed: {}, {warnings}", amount(self.errors.len(), "error")),
            Some(counts) => write!(
                f,
                "ok: {} with {}, {} with {}; {warnings}",
                amount(counts.object_classes, "object class"),
                amount(counts.attributes, "attribute"),
                amount(counts.interaction_classes, "interaction class"),
                amount(counts.parameters, "parameter"),
            ),
        }
    }
}

fn amount(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ if noun.ends_with('s') => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}
