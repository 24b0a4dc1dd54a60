//! Two runs, series by series, and the verdict.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Alignment, Run, Selection, Series, Thresholds,
    alignment::{Aligned, Pairs},
    statistics::Statistics,
    summary::some_names,
};

/// How to compare.
#[derive(Clone, Debug, clap::Args)]
pub struct Method {
    /// Which series.
    #[command(flatten)]
    pub selection: Selection,
    /// The candidate's value between its samples
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    align: Alignment,
    /// Count each file's time from its first sample
    #[arg(long)]
    from_start: bool,
    /// The confidence of the mean's interval and of the spectra's bounds
    #[arg(long, value_name = "LEVEL", default_value_t = 0.95, value_parser = confidence)]
    confidence: f64,
    #[command(flatten)]
    thresholds: Thresholds,
}

/// The result. This type is its JSON.
#[derive(Debug, Serialize)]
pub struct Comparison {
    /// The reference's file.
    pub reference: String,
    /// The candidate's file.
    pub candidate: String,
    /// How samples were paired.
    pub align: Alignment,
    /// The level of intervals and bounds.
    pub confidence: f64,
    /// The thresholds, in words.
    pub criteria: Vec<String>,
    /// Whether every series of the reference met them. `None` if there are none.
    pub passed: Option<bool>,
    /// The series that were compared, by their names in the reference. There is at least one.
    pub series: IndexMap<String, Outcome>,
    /// The reference's other series, each with the cause.
    pub not_compared: IndexMap<String, String>,
    /// What concerns no single series.
    pub warnings: Vec<String>,
}

/// The result for one series.
#[derive(Debug, Serialize)]
pub struct Outcome {
    /// How many pairs were compared.
    pub samples: usize,
    /// Their part of the reference's values.
    pub coverage: f64,
    /// How well they agree.
    #[serde(flatten)]
    pub statistics: Statistics,
    /// The thresholds that it does not meet.
    pub failures: Vec<String>,
    /// Reasons to read the figures with care.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) pairs: Pairs,
}

impl Method {
    /// Fails if there is no series that can be compared.
    pub fn compare(&self, mut reference: Run, mut candidate: Run) -> Result<Comparison> {
        if self.from_start {
            reference.count_from_start();
            candidate.count_from_start();
        }
        let mut warnings = Vec::new();
        for run in [&reference, &candidate] {
            warnings.extend(run.warnings.iter().map(|it| format!("{:?}: {it}", run.name)));
        }
        // A column of remarks is no series.
        let (empty, names): (Vec<_>, Vec<_>) =
            self.selection.names(&reference, &candidate)?.into_iter().partition(
                |&(name, other)| {
                    reference.series[name].is_empty()
                        && candidate.series.get(other).is_none_or(Series::is_empty)
                },
            );
        if !empty.is_empty() {
            let empty = some_names(empty.iter().map(|it| it.0));
            warnings.push(format!("left out for having no numbers: {empty}"));
        }
        let used = HashSet::<_>::from_iter(names.iter().map(|it| it.1));
        let spare = (candidate.series.iter())
            .filter(|(name, series)| !used.contains(name.as_str()) && !series.is_empty());
        let spare = some_names(spare.map(|it| it.0.as_str()));
        if !spare.is_empty() {
            warnings.push(format!("only the candidate has {spare}; --pair matches other names"));
        }

        let outcomes = names.par_iter().map(|&(name, other)| match candidate.series.get(other) {
            Some(other) => self.judge(&reference.series[name], other),
            None => bail!("the candidate has no series {other:?}"),
        });
        let (mut series, mut not_compared) = (IndexMap::new(), IndexMap::new());
        for (&(name, _), outcome) in names.iter().zip(outcomes.collect::<Vec<_>>()) {
            match outcome {
                Ok(outcome) => drop(series.insert(name.to_owned(), outcome)),
                Err(cause) => drop(not_compared.insert(name.to_owned(), cause.to_string())),
            }
        }
        if series.is_empty() {
            let causes = not_compared.iter().take(5).map(|(name, it)| format!("{name:?}: {it}"));
            let causes = String::from_iter(causes.chain(warnings).map(|it| format!("\n  {it}")));
            bail!(
                "nothing in {:?} can be compared with {:?}{causes}",
                reference.name,
                candidate.name
            );
        }

        let criteria = self.thresholds.criteria();
        let is_met = not_compared.is_empty() && series.values().all(|it| it.failures.is_empty());
        Ok(Comparison {
            reference: reference.name,
            candidate: candidate.name,
            align: self.align,
            confidence: self.confidence,
            passed: (!criteria.is_empty()).then_some(is_met),
            criteria,
            series,
            not_compared,
            warnings,
        })
    }

    fn judge(&self, reference: &Series, candidate: &Series) -> Result<Outcome> {
        let Aligned { pairs, coverage, not_finite, shortfall, mut warnings } =
            self.align.align(reference, candidate)?;
        let statistics = Statistics::of(&pairs, self.confidence);
        warnings.extend(statistics.warnings(pairs.times.len()));
        let mut failures = self.thresholds.failures(&statistics, coverage);
        // A run that has blown up must not pass on the samples before that.
        if not_finite > 0 && self.thresholds != Thresholds::default() {
            failures.push("the candidate is NaN or infinite where the reference is not".into());
        }
        failures.extend(shortfall.filter(|_| self.thresholds.need_the_whole_span()));
        Ok(Outcome { samples: pairs.times.len(), coverage, statistics, failures, warnings, pairs })
    }
}

fn confidence(text: &str) -> Result<f64> {
    let level = text.parse()?;
    ensure!((0.5..=0.9999).contains(&level), "it must be from 0.5 to 0.9999");
    Ok(level)
}
