//! A row of a table: which runs it compares, and whether they meet its goal.

use std::collections::HashMap;

use serde::Serialize;

use super::trial::{Figures, Trial};

/// The share of the bare relay's speed that meets a goal near that ceiling.
pub const NEAR_CEILING: f64 = 0.85;

/// Every run of each trial, or why one of them failed.
pub type Results = HashMap<Trial, Result<Vec<Figures>, String>>;

/// What to take from a run.
#[derive(Clone, Copy)]
pub struct Figure {
    pub key: &'static str,
    /// Turns the key's unit into `unit`.
    pub factor: f64,
    pub unit: &'static str,
}

impl Figure {
    pub const fn new(key: &'static str, unit: &'static str) -> Self {
        Self { key, factor: 1.0, unit }
    }

    pub const fn rate(unit: &'static str) -> Self {
        Self::new("per_second", unit)
    }

    /// How many times better `ours` is than `other`.
    fn advantage(self, ours: f64, other: f64) -> f64 {
        if self.key == "per_second" { ours / other } else { other / ours }
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// At least this many times as good as the baseline.
    Times(f64),
    /// The same, or else [`NEAR_CEILING`].
    TimesOrCeiling(f64),
    /// At most this much, in the row's unit.
    AtMost(f64),
    /// At most this many times the baseline, in a row that shows growth.
    Growth(f64),
}

pub struct Row {
    pub name: String,
    pub figure: Figure,
    pub ours: Trial,
    pub baseline: Option<Trial>,
    pub relay: Option<Trial>,
    /// Whether the ratio says how many times worse ours is, and not how many times better.
    pub shows_growth: bool,
    pub goal: Option<Goal>,
    pub note: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

impl Spread {
    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let last = samples.len() - 1;
        let median = samples[last / 2].midpoint(samples[last.div_ceil(2)]);
        Self { median, least: samples[0], most: samples[last] }
    }
}

#[derive(Serialize)]
pub struct Outcome {
    pub row: String,
    pub unit: &'static str,
    pub ours: Option<Spread>,
    pub baseline: Option<Spread>,
    pub relay: Option<Spread>,
    pub ratio: Option<f64>,
    pub share_of_relay: Option<f64>,
    pub goal: Option<Goal>,
    /// `None` without a goal.
    pub met: Option<bool>,
    pub note: Option<&'static str>,
    pub errors: Vec<String>,
}

impl Row {
    pub fn new(name: &str, figure: Figure, ours: Trial) -> Self {
        Self {
            name: name.into(),
            figure,
            ours,
            baseline: None,
            relay: None,
            goal: None,
            note: None,
            shows_growth: false,
        }
    }

    pub fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.baseline.iter().chain([&self.ours]).chain(&self.relay)
    }

    pub fn judge(self, results: &Results) -> Outcome {
        let Self { figure, goal, note, .. } = self;
        let mut errors = Vec::new();
        let [ours, baseline, relay] = [Some(self.ours), self.baseline, self.relay].map(|trial| {
            let trial = trial?;
            let read = |run: &Figures| match run[figure.key].as_f64() {
                Some(value) if value >= 0.0 => Ok(value * figure.factor),
                _ => Err(format!("the result has no {}", figure.key)),
            };
            let samples = results[&trial].clone().and_then(|runs| runs.iter().map(read).collect());
            samples.map_err(|error| errors.push(format!("{trial}: {error}"))).ok().map(Spread::of)
        });
        let over = |other: Option<Spread>| Some(figure.advantage(ours?.median, other?.median));
        let ratio = over(baseline).map(|it| if self.shows_growth { it.recip() } else { it });
        let share_of_relay = over(relay);
        let met = goal.map(|goal| match goal {
            Goal::Times(times) => ratio >= Some(times),
            Goal::TimesOrCeiling(times) => {
                ratio >= Some(times) || share_of_relay >= Some(NEAR_CEILING)
            }
            Goal::Growth(times) => ratio.is_some_and(|ratio| ratio <= times),
            Goal::AtMost(limit) => ours.is_some_and(|ours| ours.median <= limit),
        });
        let (row, unit) = (self.name, figure.unit);
        Outcome { row, unit, ours, baseline, relay, ratio, share_of_relay, goal, met, note, errors }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::suites::trial::{Side, TCP};

    /// Judges one run each of ours, the peer and the relay.
    fn judge(key: &'static str, goal: Goal, values: [f64; 3]) -> Outcome {
        let trials = [TCP, Side::Peer, Side::Relay].map(|side| side.runs("updates", 1));
        let runs = values.map(|value| Ok(vec![json!({ key: value })]));
        let results = trials.clone().into_iter().zip(runs).collect();
        let [ours, baseline, relay] = trials;
        let row = Row::new("row", Figure::new(key, ""), ours);
        Row { baseline: Some(baseline), relay: Some(relay), goal: Some(goal), ..row }
            .judge(&results)
    }

    #[test]
    fn a_rate_should_be_high_and_anything_else_low() {
        let rate = judge("per_second", Goal::Times(2.0), [10.0, 5.0, 20.0]);
        assert_eq!((rate.ratio, rate.share_of_relay, rate.met), (Some(2.0), Some(0.5), Some(true)));
        let time = judge("p50_us", Goal::Times(2.0), [10.0, 5.0, 20.0]);
        assert_eq!(
            (time.ratio, time.share_of_relay, time.met),
            (Some(0.5), Some(2.0), Some(false))
        );
        assert_eq!(judge("kib", Goal::AtMost(10.0), [10.0, 1.0, 1.0]).met, Some(true));
        assert_eq!(judge("kib", Goal::AtMost(10.0), [11.0, 99.0, 99.0]).met, Some(false));
    }

    #[test]
    fn growth_is_the_large_cost_over_the_small_one() {
        let judge = |cost: f64| {
            let [large, small] = [10, 1].map(|count| TCP.runs("queued", count));
            let runs = [cost, 2.0].map(|cost| Ok(vec![json!({ "cost": cost })]));
            let results = [large.clone(), small.clone()].into_iter().zip(runs).collect();
            let (row, goal) =
                (Row::new("row", Figure::new("cost", ""), large), Some(Goal::Growth(1.5)));
            let outcome =
                Row { baseline: Some(small), goal, shows_growth: true, ..row }.judge(&results);
            (outcome.ratio, outcome.met)
        };
        assert_eq!([1.0, 4.0].map(judge), [(Some(0.5), Some(true)), (Some(2.0), Some(false))]);
    }

    #[test]
    fn the_ceiling_meets_only_the_goals_that_allow_it() {
        let met = |goal, ours| judge("per_second", goal, [ours, 80.0, 100.0]).met.unwrap();
        assert!(met(Goal::TimesOrCeiling(2.0), 85.0));
        assert!(!met(Goal::TimesOrCeiling(2.0), 84.0));
        assert!(!met(Goal::Times(2.0), 85.0));
    }

    #[test]
    fn a_figure_that_could_not_be_read_meets_no_goal() {
        let outcome = judge("kib", Goal::AtMost(10.0), [-1.0, 1.0, 1.0]);
        assert_eq!((outcome.met, outcome.errors.len()), (Some(false), 1));
    }

    #[test]
    fn the_median_of_an_even_number_lies_between_the_middle_two() {
        let spread = |median| Spread { median, least: 1.0, most: 9.0 };
        assert_eq!(Spread::of(vec![9.0, 1.0, 2.0]), spread(2.0));
        assert_eq!(Spread::of(vec![9.0, 1.0, 4.0, 2.0]), spread(3.0));
    }
}
