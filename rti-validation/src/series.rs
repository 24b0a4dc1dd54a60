//! Time series, whichever kind of file they come from.

use std::{collections::HashMap, fmt, sync::Arc};

use indexmap::IndexMap;

/// What one file holds.
#[derive(Debug, Default)]
pub struct Run {
    /// What to call the file.
    pub name: String,
    /// Its series, by name.
    pub series: IndexMap<String, Series>,
    /// What its reader had to assume or leave out.
    pub warnings: Vec<String>,
}

/// What a series' times are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clock {
    /// Numbers in any unit.
    Plain,
    /// Seconds since 1970.
    Utc,
    /// The same, from dates that name no zone.
    Local,
    /// Seconds since midnight.
    TimeOfDay,
}

/// One quantity over time, in the file's order.
#[derive(Debug)]
pub struct Series {
    /// What the times are.
    pub clock: Clock,
    /// Finite. The columns of a table share them.
    pub times: Arc<Vec<f64>>,
    /// One for each time. `None` is a gap, whereas NaN is a result, and a bad one.
    pub values: Vec<Option<f64>>,
}

impl Run {
    /// Counts time from the earliest sample on each clock.
    pub(crate) fn count_from_start(&mut self) {
        let mut starts = HashMap::new();
        for series in self.series.values() {
            let start = starts.entry(series.clock).or_insert(f64::INFINITY);
            *start = series.times.iter().copied().fold(*start, f64::min);
        }
        for series in self.series.values_mut() {
            let start = starts[&series.clock];
            series.times = Arc::new(series.times.iter().map(since(start)).collect());
            series.clock = Clock::Plain;
        }
    }
}

/// The difference of two large times shows how they were rounded: to 0.2 µs, for seconds since 1970.
/// So it keeps only the decimals that are certain, and then equals the same time written plainly.
fn since(start: f64) -> impl Fn(&f64) -> f64 {
    let scale = 10.0_f64.powf(-(start.abs() * f64::EPSILON).log10().ceil());
    move |time| match start.abs() {
        ..1e4 => time - start,
        _ => ((time - start) * scale).round() / scale,
    }
}

impl Series {
    pub(crate) fn is_empty(&self) -> bool {
        self.values.iter().all(Option::is_none)
    }

    /// The same by time, or `None` if its times already rise. Samples of one time keep their order,
    /// and a gap stays only where that time has no value.
    pub(crate) fn sorted(&self) -> Option<Self> {
        if self.times.is_sorted_by(|a, b| a < b) {
            return None;
        }
        let mut samples = Vec::from_iter(self.times.iter().copied().zip(self.values.clone()));
        // Adding zero makes -0 sort as 0.
        samples.sort_by(|a, b| (a.0 + 0.0).total_cmp(&(b.0 + 0.0)));
        let (times, values) = (samples.chunk_by(|a, b| a.0 == b.0))
            .flat_map(|group| {
                let gap = group.iter().all(|it| it.1.is_none()).then_some(&group[0]);
                group.iter().filter(|it| it.1.is_some()).chain(gap).copied()
            })
            .unzip();
        Some(Self { clock: self.clock, times: Arc::new(times), values })
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Plain => "a plain number",
            Self::Utc => "a date with a zone",
            Self::Local => "a date without a zone",
            Self::TimeOfDay => "a time of day",
        })
    }
}
