//! How well paired samples agree. A difference is the candidate's value less the reference's.

mod autocorrelation;
mod ks;
mod mean;
mod spectrum;

pub use autocorrelation::Autocorrelation;
pub use ks::KolmogorovSmirnov;
pub use mean::MeanDifference;
use serde::Serialize;
pub use spectrum::Spectrum;

use crate::alignment::Pairs;

/// The grey grade's distinguishing coefficient.
const RESOLUTION: f64 = 0.5;

/// Every figure for one series.
#[derive(Debug, Serialize)]
pub struct Statistics {
    /// The RMS difference over the sum of both RMS values.
    pub theil: f64,
    /// The grey relational grade of the raw values.
    pub grey: f64,
    /// The RMS difference.
    pub rms_error: f64,
    /// The largest absolute difference.
    pub max_error: f64,
    /// The mean difference.
    pub mean_difference: MeanDifference,
    /// Whether the values have the same distribution.
    pub ks: KolmogorovSmirnov,
    /// Whether they have the same power spectrum. `None` for too few samples.
    pub spectrum: Option<Spectrum>,
    /// Whether the samples are as independent as the interval and the KS test assume.
    pub autocorrelation: Autocorrelation,
}

impl Statistics {
    pub(crate) fn of(pairs: &Pairs, confidence: f64) -> Self {
        // In a unit near the largest value no square overflows, and a power of two rounds nothing.
        let largest = peak(&pairs.reference).max(peak(&pairs.candidate));
        let unit = largest.log2().floor().clamp(-1000.0, 1000.0).exp2();
        let [reference, candidate] = [&pairs.reference, &pairs.candidate]
            .map(|values| Vec::from_iter(values.iter().map(|value| value / unit)));
        let differences = Vec::from_iter(candidate.iter().zip(&reference).map(|(c, r)| c - r));
        let rms_error = rms(&differences);
        Self {
            theil: match largest {
                0.0 => 0.0,
                _ => (rms_error / (rms(&reference) + rms(&candidate))).min(1.0),
            },
            grey: grey(&differences),
            rms_error: rms_error * unit,
            max_error: peak(&differences) * unit,
            mean_difference: MeanDifference::of(&differences, unit, confidence),
            spectrum: Spectrum::of(&pairs.times, [&reference, &candidate], unit, confidence),
            autocorrelation: Autocorrelation::of(&reference, &candidate, &differences),
            ks: KolmogorovSmirnov::of(reference, candidate),
        }
    }

    /// Where an assumption does not hold.
    pub(crate) fn warnings(&self, samples: usize) -> impl Iterator<Item = String> {
        let spectrum = match &self.spectrum {
            None => Some("there are too few times for a spectrum, and the rest says little"),
            Some(it) if it.resampled => Some("the times are uneven, so the spectra are resampled"),
            Some(_) => None,
        };
        spectrum.map(String::from).into_iter().chain(self.autocorrelation.warning(samples))
    }
}

fn grey(differences: &[f64]) -> f64 {
    let sizes = differences.iter().map(|it| it.abs());
    let (least, allowance) =
        (sizes.clone().fold(f64::MAX, f64::min), RESOLUTION * peak(differences));
    match allowance {
        0.0 => 1.0,
        _ => average(sizes.map(|size| (least + allowance) / (size + allowance))),
    }
}

fn peak(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |peak, value| value.abs().max(peak))
}

fn rms(values: &[f64]) -> f64 {
    average(values.iter().map(|value| value * value)).sqrt()
}

fn average(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Summed from the first value, so that a constant is exactly its own mean.
fn mean(values: &[f64]) -> f64 {
    values[0] + average(values.iter().map(|value| value - values[0]))
}

/// The values less their mean.
fn deviations(values: &[f64]) -> impl Iterator<Item = f64> + Clone {
    let mean = mean(values);
    values.iter().map(move |value| value - mean)
}
