//! How much each sample tells of the next.

use serde::Serialize;

use crate::summary::figure;

/// Less than this changes an interval's width by under a quarter, however certain it is.
const HARMLESS: f64 = 0.2;

/// Correlations at a lag of one sample. A constant has 0.
#[derive(Debug, Serialize)]
pub struct Autocorrelation {
    /// The reference's.
    pub reference: f64,
    /// The candidate's.
    pub candidate: f64,
    /// That of their differences.
    pub difference: f64,
}

impl Autocorrelation {
    pub(super) fn of(reference: &[f64], candidate: &[f64], differences: &[f64]) -> Self {
        let [reference, candidate, difference] = [reference, candidate, differences].map(lag_one);
        Self { reference, candidate, difference }
    }

    pub(super) fn warning(&self, samples: usize) -> Option<String> {
        // Independent samples stay within the first bound 19 times in 20.
        let bound = (1.96 / (samples as f64).sqrt()).max(HARMLESS);
        let of_values =
            std::cmp::max_by(self.reference, self.candidate, |a, b| a.abs().total_cmp(&b.abs()));
        let tests = [
            ("the mean's interval", self.difference, "differences"),
            ("the KS test", of_values, "values"),
        ];
        let undermined = (tests.into_iter().filter(|it| it.1.abs() > bound))
            .map(|(test, correlation, of)| format!("{test} ({} in the {of})", figure(correlation)));
        let undermined = Vec::from_iter(undermined).join(" and ");
        (!undermined.is_empty()).then(|| format!("autocorrelation undermines {undermined}"))
    }
}

fn lag_one(values: &[f64]) -> f64 {
    let deviations = super::deviations(values);
    match deviations.clone().map(|it| it * it).sum::<f64>() {
        0.0 => 0.0,
        squares => {
            deviations.clone().zip(deviations.skip(1)).map(|(a, b)| a * b).sum::<f64>() / squares
        }
    }
}
