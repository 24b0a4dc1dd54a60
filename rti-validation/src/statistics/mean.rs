//! Student's interval for the mean of paired differences.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The mean of the differences.
#[derive(Debug, Serialize)]
pub struct MeanDifference {
    /// Its estimate.
    pub mean: f64,
    /// Its confidence interval, which takes two samples.
    pub interval: Option<[f64; 2]>,
}

impl MeanDifference {
    pub(super) fn of(differences: &[f64], unit: f64, confidence: f64) -> Self {
        let (mean, count) = (super::mean(differences), differences.len() as f64);
        let interval = t_quantile(0.5 + confidence / 2.0, count - 1.0).map(|t| {
            let squares: f64 = super::deviations(differences).map(|it| it * it).sum();
            let margin = t * (squares / (count - 1.0) / count).sqrt();
            [(mean - margin) * unit, (mean + margin) * unit]
        });
        Self { mean: mean * unit, interval }
    }
}

fn t_quantile(p: f64, freedom: f64) -> Option<f64> {
    if freedom < 2000.0 {
        return Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(p));
    }
    // Inverting the beta function loses digits as the freedom grows, and Fisher's expansion gains them.
    let z = Normal::standard().inverse_cdf(p);
    let terms = [
        z,
        (z.powi(3) + z) / 4.0,
        (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0,
        (3.0 * z.powi(7) + 19.0 * z.powi(5) + 17.0 * z.powi(3) - 15.0 * z) / 384.0,
    ];
    terms.into_iter().rev().reduce(|later, term| term + later / freedom)
}
