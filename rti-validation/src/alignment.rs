//! Pairs each sample of the reference with the candidate's value at that time.

use anyhow::{Result, ensure};

use crate::{Clock, Series, summary::figure};

/// Times closer than this part of a step are the same, as 0.3 and 3 × 0.1 are.
const SAME_TIME: f64 = 1e-6;

/// A stretch of this many steps without a sample is worth a warning.
const LONG_SILENCE: f64 = 10.0;

/// What the candidate's value is between its samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Alignment {
    /// On the line between them
    #[default]
    Linear,
    /// The earlier one, which also fills empty cells
    Hold,
    /// Unknown: only times that both files have are compared
    Exact,
}

/// Finite values of both series, by time. There is at least one pair.
#[derive(Debug, Default)]
pub(crate) struct Pairs {
    pub times: Vec<f64>,
    pub reference: Vec<f64>,
    pub candidate: Vec<f64>,
}

pub(crate) struct Aligned {
    pub pairs: Pairs,
    /// The part of the reference's finite values that have a partner.
    pub coverage: f64,
    /// How many have none because the candidate is NaN or infinite.
    pub not_finite: usize,
    /// How the candidate fails to span the reference, if it does.
    pub shortfall: Option<String>,
    pub warnings: Vec<String>,
}

/// What became of the reference's samples.
#[derive(Default)]
struct Tally {
    unusable: usize,
    outside: usize,
    unknown: usize,
    not_finite: usize,
    repeated: usize,
    between: usize,
    in_silence: usize,
}

impl Alignment {
    pub(crate) fn align(self, reference: &Series, candidate: &Series) -> Result<Aligned> {
        let mut warnings = Vec::new();
        let sides = [("reference", reference), ("candidate", candidate)];
        let sorted = sides.map(|(side, series)| (side, series, series.sorted()));
        let [reference, candidate] = sorted.each_ref().map(|(side, series, sorted)| {
            if !series.times.is_sorted() {
                warnings.push(format!("the {side}'s times are out of order, and were sorted"));
            }
            if sorted.as_ref().is_some_and(|it| !it.times.is_sorted_by(|a, b| a < b)) {
                warnings.push(format!("the {side} has several values for one time"));
            }
            sorted.as_ref().unwrap_or(series)
        });
        ensure!(!reference.is_empty(), "the reference has no numbers for it");
        ensure!(!candidate.is_empty(), "the candidate has no numbers for it");
        if (reference.clock == Clock::Local) != (candidate.clock == Clock::Local) {
            warnings.push("dates without a zone are taken to be in UTC".into());
        }

        let (pairs, tally) = self.walk(reference, candidate);
        let (all, paired) = (reference.values.len(), pairs.times.len());
        ensure!(
            tally.outside < all,
            "the times do not overlap: the reference has {}, and the candidate {}; --from-start \
             counts each from its first sample",
            span(reference.clock, &reference.times),
            span(candidate.clock, &candidate.times)
        );
        let losses = tally.losses(all);
        ensure!(paired > 0, "no time has a value in both: {}", Vec::from_iter(losses).join("; "));
        warnings.extend(losses);
        if self == Self::Linear {
            warnings.extend(tally.cost_of_interpolating(paired, candidate.times.len()));
        }
        let coverage = paired as f64 / (all - tally.unusable) as f64;
        let shortfall = (coverage < 1.0).then(|| shortfall(reference, candidate)).flatten();
        Ok(Aligned { pairs, coverage, not_finite: tally.not_finite, shortfall, warnings })
    }

    /// Both are sorted.
    fn walk(self, reference: &Series, candidate: &Series) -> (Pairs, Tally) {
        let (mut pairs, mut tally) = (Pairs::default(), Tally::default());
        let steps = [reference, candidate].map(|series| usual_step(&series.times));
        let slack = steps.into_iter().flatten().reduce(f64::min).unwrap_or(0.0) * SAME_TIME;
        let silence = steps[1].unwrap_or(f64::INFINITY) * LONG_SILENCE;
        let (times, values) = (&candidate.times[..], &candidate.values[..]);
        let (mut own_values, mut next, mut held) = (&reference.values[..], 0, None);

        for group in reference.times.chunk_by(|a, b| a == b) {
            let (time, own) = (group[0], own_values.split_off(..group.len()).unwrap_or_default());
            while times.get(next).is_some_and(|&it| it < time - slack) {
                held = values[next].or(held);
                next += 1;
            }
            let same = times[next..].iter().take_while(|&&it| it <= time + slack).count();
            for (place, own_value) in own.iter().enumerate() {
                let Some(own_value) = own_value.filter(|it| it.is_finite()) else {
                    tally.unusable += 1;
                    continue;
                };
                // Values of one time pair off in order if both have as many. Otherwise the last counts.
                if same != own.len() && place + 1 < own.len() {
                    tally.repeated += 1;
                    continue;
                }
                let value = if same > 0 {
                    let value = values[next + same + place - own.len()];
                    value.or(held.filter(|_| self == Self::Hold))
                } else if next == 0 || next == times.len() {
                    tally.outside += 1;
                    continue;
                } else {
                    let [from, to] = [times[next - 1], times[next]];
                    let value = match self {
                        Self::Linear => (values[next - 1].zip(values[next]))
                            .map(|(a, b)| interpolate((from, a), (to, b), time)),
                        Self::Hold => held,
                        Self::Exact => None,
                    };
                    tally.between += usize::from(value.is_some());
                    tally.in_silence += usize::from(value.is_some() && to - from > silence);
                    value
                };
                match value {
                    None => tally.unknown += 1,
                    Some(value) if !value.is_finite() => tally.not_finite += 1,
                    Some(value) => {
                        pairs.times.push(time);
                        pairs.reference.push(own_value);
                        pairs.candidate.push(value);
                    }
                }
            }
        }
        (pairs, tally)
    }
}

impl Tally {
    fn cost_of_interpolating(&self, paired: usize, candidates: usize) -> Option<String> {
        let Self { in_silence, between, .. } = *self;
        if in_silence > 0 {
            Some(format!(
                "{in_silence} of {paired} values are interpolated where the candidate has no sample \
                 for over {LONG_SILENCE} of its steps"
            ))
        } else if between > candidates {
            let text = "the candidate is coarser than the reference, so the error of interpolating \
                        counts against it; --align exact compares only common times";
            Some(text.into())
        } else {
            (2 * between > paired).then(|| {
                format!("{between} of {paired} values are interpolated, which smooths any noise")
            })
        }
    }

    fn losses(&self, all: usize) -> impl Iterator<Item = String> {
        let causes = [
            (self.unusable, "the reference is empty, NaN or infinite"),
            (self.outside, "the candidate has not begun or has ended"),
            (self.unknown, "the candidate has no value"),
            (self.not_finite, "the candidate is NaN or infinite"),
            (self.repeated, "a later value has the same time"),
        ];
        (causes.into_iter().filter(|it| it.0 > 0))
            .map(move |(count, cause)| format!("left out {count} of {all} samples, where {cause}"))
    }
}

/// The value at `time` on the line through two samples.
pub(crate) fn interpolate((from, a): (f64, f64), (to, b): (f64, f64), time: f64) -> f64 {
    a + (b - a) * ((time - from) / (to - from))
}

/// The median step between different times.
fn usual_step(times: &[f64]) -> Option<f64> {
    let steps = times.array_windows().map(|[a, b]| b - a);
    let mut steps = Vec::from_iter(steps.filter(|&step| step > 0.0));
    let middle = steps.len().checked_sub(1)? / 2;
    Some(*steps.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// The times at which a series is not empty.
fn filled(Series { times, values, .. }: &Series) -> Vec<f64> {
    times.iter().zip(values).filter_map(|(&time, value)| value.map(|_| time)).collect()
}

/// Less than one of the candidate's steps is not missing: it had no further sample to give.
fn shortfall(reference: &Series, candidate: &Series) -> Option<String> {
    let (wanted, given) = (filled(reference), filled(candidate));
    let step = usual_step(&given).or_else(|| usual_step(&wanted))?;
    let missing = (given.first()? - wanted.first()?).max(wanted.last()? - given.last()?);
    (missing >= step * (1.0 - SAME_TIME)).then(|| {
        format!(
            "the candidate has only {} of the reference's {}; --min-coverage accepts a part",
            span(candidate.clock, &given),
            span(reference.clock, &wanted)
        )
    })
}

fn span(clock: Clock, times: &[f64]) -> String {
    let show = |time: f64| match (clock, jiff::Timestamp::from_millisecond((time * 1e3) as i64)) {
        (Clock::Utc | Clock::Local, Ok(instant)) => instant.to_string(),
        _ if time.abs() >= 1e4 => time.to_string(),
        _ => figure(time),
    };
    format!("{} to {}", show(times[0]), show(times[times.len() - 1]))
}
