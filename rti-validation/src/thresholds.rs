//! What a series must meet to be accepted.

use anyhow::{Result, ensure};

use crate::{statistics::Statistics, summary::figure};

/// Limits that each series must meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Thresholds, which every series must meet for an exit status of 0")]
pub struct Thresholds {
    /// Theil's inequality coefficient: 0 is a perfect match, 1 the worst
    #[arg(long, value_name = "0..1", value_parser = fraction)]
    max_theil: Option<f64>,
    /// The grey relational grade: 1 is the same shape
    #[arg(long, value_name = "0..1", value_parser = fraction)]
    min_grey: Option<f64>,
    /// The part of the frequencies at which the spectra agree
    #[arg(long, value_name = "0..1", value_parser = fraction)]
    min_spectrum: Option<f64>,
    /// How far from zero the confidence interval of the mean difference may reach
    #[arg(long, value_name = "AMOUNT", value_parser = amount)]
    max_mean_difference: Option<f64>,
    /// The p-value of the Kolmogorov-Smirnov test
    #[arg(long, value_name = "0..1", value_parser = fraction)]
    min_ks_p: Option<f64>,
    /// The largest difference at any time
    #[arg(long, value_name = "AMOUNT", value_parser = amount)]
    max_error: Option<f64>,
    /// The part of the reference's samples for which the candidate has a value [default: the
    /// candidate must last as long as the reference]
    #[arg(long, value_name = "0..1", value_parser = fraction)]
    min_coverage: Option<f64>,
}

#[derive(Clone, Copy)]
enum Bound {
    AtMost,
    AtLeast,
}

/// Takes a figure from a series' statistics and its coverage, if there are samples enough.
type Measure = fn(&Statistics, f64) -> Option<f64>;

impl Thresholds {
    fn given(&self) -> impl Iterator<Item = (&'static str, Bound, f64, Measure)> {
        use Bound::*;
        let all: [(_, _, _, Measure); _] = [
            ("Theil's coefficient", AtMost, self.max_theil, |it, _| Some(it.theil)),
            ("the grey grade", AtLeast, self.min_grey, |it, _| Some(it.grey)),
            ("the spectra's agreement", AtLeast, self.min_spectrum, |it, _| {
                it.spectrum.as_ref().map(|spectrum| spectrum.within)
            }),
            ("the mean difference's reach", AtMost, self.max_mean_difference, |it, _| {
                it.mean_difference.interval.map(|[low, high]| low.abs().max(high.abs()))
            }),
            ("the KS test's p-value", AtLeast, self.min_ks_p, |it, _| Some(it.ks.p)),
            ("the largest error", AtMost, self.max_error, |it, _| Some(it.max_error)),
            ("the coverage", AtLeast, self.min_coverage, |_, coverage| Some(coverage)),
        ];
        all.into_iter().filter_map(|(name, bound, limit, of)| Some((name, bound, limit?, of)))
    }

    /// A run that has stopped halfway must not pass on that half, unless a part is said to do.
    pub(crate) fn need_the_whole_span(&self) -> bool {
        self.min_coverage.is_none() && *self != Self::default()
    }

    /// Each one in words.
    pub(crate) fn criteria(&self) -> Vec<String> {
        self.given()
            .map(|(name, bound, limit, _)| format!("{name} is {}", bound.of(limit)))
            .collect()
    }

    /// Those that a series does not meet. A figure that is unknown meets none.
    pub(crate) fn failures(&self, statistics: &Statistics, coverage: f64) -> Vec<String> {
        let failure = |(name, bound, limit, measure): (_, Bound, _, Measure)| {
            let Some(value) = measure(statistics, coverage) else {
                return Some(format!("there are too few samples to tell {name}"));
            };
            let is_met = match bound {
                Bound::AtMost => value <= limit,
                Bound::AtLeast => value >= limit,
            };
            // Rounded, a near miss would read as a hit.
            let is_near = figure(value) == figure(limit);
            let value = if is_near { format!("{value:?}") } else { figure(value) };
            (!is_met).then(|| format!("{name} is {value}, and must be {}", bound.of(limit)))
        };
        self.given().filter_map(failure).collect()
    }
}

impl Bound {
    fn of(self, limit: f64) -> String {
        match self {
            Self::AtMost => format!("at most {limit:?}"),
            Self::AtLeast => format!("at least {limit:?}"),
        }
    }
}

fn fraction(text: &str) -> Result<f64> {
    let value = text.parse()?;
    ensure!((0.0..=1.0).contains(&value), "it must be from 0 to 1");
    Ok(value)
}

fn amount(text: &str) -> Result<f64> {
    let value = text.parse()?;
    ensure!((0.0..f64::INFINITY).contains(&value), "it must be finite, and not negative");
    Ok(value)
}
