//! `rtictl fom check`: whether a set of modules loads, what is irregular in it, and whether a
//! federate's SOM fits it.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use fom::{Counts, Error, Fom, Misfit, Module, Place, Warning};
use serde::Serialize;

use crate::{modules::Modules, output::Output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    modules: Modules,
    /// Also check that the federate with this SOM fits the model; repeat it for more SOM modules
    #[arg(long, value_name = "FILE")]
    som: Vec<PathBuf>,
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
    let mim = args.modules.mim.as_ref().and_then(&mut read);
    let modules: Vec<_> = args.modules.files().filter_map(&mut read).collect();
    let som: Vec<_> = args.som.iter().filter_map(read).collect();

    let som_warnings = som.iter().flat_map(Module::warnings);
    if errors.is_empty() {
        match Fom::merge(&modules, mim.as_ref()).and_then(|fom| Ok((fom.misfits(&som)?, fom))) {
            Ok((misfits, fom)) => {
                let warnings = fom.warnings().iter().chain(som_warnings);
                let misfits = (!som.is_empty()).then_some(misfits);
                return Report::new(Some(fom.fdd().counts()), warnings, &[], misfits);
            }
            Err(error) => errors.push(error),
        }
    }
    let warnings = mim.iter().chain(&modules).flat_map(Module::warnings).chain(som_warnings);
    Report::new(None, warnings, &errors, None)
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    /// Absent when there is no model to count.
    #[serde(flatten)]
    counts: Option<Counts>,
    warnings: Vec<Finding>,
    errors: Vec<Finding>,
    /// Absent unless a SOM was compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    misfits: Option<Vec<Finding>>,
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
        misfits: Option<Vec<Misfit>>,
    ) -> Self {
        let finding = |place: &Place, cause: &str, occurrences, text| Finding {
            file: place.file.to_string(),
            line: place.line,
            cause: cause.to_owned(),
            occurrences,
            text,
        };
        let warning = |w: &Warning| finding(&w.place, &w.cause, w.occurrences, w.to_string());
        let error = |e: &Error| finding(e.place(), e.cause(), 1, e.to_string());
        let misfit = |m: &Misfit| finding(&m.place, &m.cause, 1, m.to_string());
        Self {
            ok: errors.is_empty() && misfits.as_ref().is_none_or(Vec::is_empty),
            counts,
            warnings: warnings.into_iter().map(warning).collect(),
            errors: errors.iter().map(error).collect(),
            misfits: misfits.map(|misfits| misfits.iter().map(misfit).collect()),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {}", warning.text))?;
        self.errors.iter().try_for_each(|error| writeln!(f, "error: {}", error.text))?;
        self.misfits.iter().flatten().try_for_each(|it| writeln!(f, "misfit: {}", it.text))?;
        let warnings = amount(self.warnings.len(), "warning");
        match (self.counts, self.misfits.as_deref()) {
            (None, _) => write!(f, "failed: {}, {warnings}", amount(self.errors.len(), "error")),
            (_, Some([])) => write!(f, "ok: the SOM fits; {warnings}"),
            (_, Some(misfits)) => {
                write!(f, "failed: {}, {warnings}", amount(misfits.len(), "misfit"))
            }
            (Some(counts), None) => write!(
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
