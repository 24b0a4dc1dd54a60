//! A comparison in words and rounded figures, the same for a terminal and for the report.

use crate::{Comparison, Outcome};

/// The headings of [`Comparison::rows`].
pub const HEADINGS: [&str; 9] = [
    "SERIES",
    "SAMPLES",
    "THEIL",
    "GREY",
    "SPECTRUM",
    "MEAN DIFFERENCE",
    "KS P",
    "MAX ERROR",
    "RESULT",
];

impl Comparison {
    /// A row for each series that was compared.
    pub fn rows(&self) -> impl Iterator<Item = [String; HEADINGS.len()]> {
        self.series.iter().map(|(name, Outcome { samples, statistics, failures, .. })| {
            let mean = &statistics.mean_difference;
            let margin = mean.interval.map(|[_, high]| format!(" ± {}", figure(high - mean.mean)));
            let result = if failures.is_empty() { "passed" } else { "FAILED" };
            [
                name.clone(),
                samples.to_string(),
                figure(statistics.theil),
                figure(statistics.grey),
                statistics.spectrum.as_ref().map_or("-".into(), |it| figure(it.within)),
                figure(mean.mean) + &margin.unwrap_or_default(),
                figure(statistics.ks.p),
                figure(statistics.max_error),
                self.passed.map_or("-", |_| result).into(),
            ]
        })
    }

    /// The result in a sentence.
    pub fn verdict(&self) -> String {
        let all = self.series.len() + self.not_compared.len();
        let good = self.series.values().filter(|it| it.failures.is_empty()).count();
        match self.passed {
            None => format!("compared {good} of {all} series, with no thresholds"),
            Some(true) => format!("passed: {good} of {all} series met the thresholds"),
            Some(false) => format!("FAILED: {good} of {all} series met the thresholds"),
        }
    }
}

/// A number to four significant digits.
pub(crate) fn figure(value: f64) -> String {
    let rounded = format!("{value:.3e}").parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        1e-3..1e6 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

/// The first few of what may be thousands.
pub(crate) fn some_names<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let first = Vec::from_iter(names.by_ref().take(5).map(|name| format!("{name:?}"))).join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
