//! `rtictl compare`: how well a run agrees with a reference.

mod entries;
mod files;
mod numbers;
mod signals;

use std::{fmt, fs, path::PathBuf, process::ExitCode, thread};

use anyhow::{Context, Result, ensure};
use rti_validation::{Comparison, Method, summary::HEADINGS};

use self::files::Reading;
use crate::{
    output::Output,
    text::{self, Printable},
};

#[derive(clap::Args)]
pub struct Args {
    /// What is right: a CSV file whose first column is time, a recording, or its export
    reference: PathBuf,
    /// What is judged, in any of those forms
    candidate: PathBuf,
    /// Also write a report with plots, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: &Args, output: Output) -> Result<ExitCode> {
    let Args { reference, candidate, report, method, reading } = args;
    if let Some(report) = report.as_ref().and_then(|path| path.canonicalize().ok()) {
        let mut inputs = [reference, candidate].into_iter().flat_map(fs::canonicalize);
        ensure!(inputs.all(|it| it != report), "the report would replace {report:?}");
    }
    let (reference, candidate) = thread::scope(|scope| {
        let candidate = scope.spawn(|| reading.read(candidate, 1, &method.selection));
        let reference = reading.read(reference, 0, &method.selection);
        (reference, candidate.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let comparison = method.compare(reference?, candidate?)?;

    comparison.warnings.iter().for_each(|warning| output.warn(Printable(warning)));
    for (name, outcome) in &comparison.series {
        outcome.warnings.iter().for_each(|it| output.warn(format_args!("{name:?}: {it}")));
    }
    output.print_with(&comparison, show)?;
    if let Some(path) = report {
        let page = rti_validation::report(&comparison)?;
        fs::write(path, page).with_context(|| format!("cannot write {path:?}"))?;
    }
    Ok(if comparison.passed == Some(false) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn show(f: &mut fmt::Formatter<'_>, comparison: &Comparison) -> fmt::Result {
    text::table(f, HEADINGS, comparison.rows())?;
    for (name, outcome) in &comparison.series {
        outcome.failures.iter().try_for_each(|it| write!(f, "\n{}: {it}", Printable(name)))?;
    }
    for (name, cause) in &comparison.not_compared {
        write!(f, "\n{} is not compared: {cause}", Printable(name))?;
    }
    write!(f, "\n{}", comparison.verdict())
}
