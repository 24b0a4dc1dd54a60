//! Power spectra, and the bounds within which two of one process agree.
//!
//! A spectrum is the mean periodogram of K segments, each less its mean and under a Hann window. They
//! do not overlap, so each frequency has 2K degrees of freedom, and the ratio of two is F(2K, 2K).

use std::{borrow::Cow, f64::consts::PI};

use realfft::RealFftPlanner;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::alignment::interpolate;

const SHORTEST_SEGMENT: usize = 8;
const LONGEST_SEGMENT: usize = 4096;
/// As many as this, if the lengths allow.
const SEGMENTS: usize = 8;

/// Power this far below the peak is rounding, whose ratio means nothing.
const FLOOR: f64 = 1e-10;

/// How far from an even grid a time may be, in steps, as when it was printed with few digits.
const JITTER: f64 = 0.1;

/// Two power spectra, compared.
#[derive(Debug, Serialize)]
pub struct Spectrum {
    /// The part of the frequencies at which the ratio is within the bounds.
    pub within: f64,
    /// How many frequencies have power in either series.
    pub frequencies: usize,
    /// The bounds on the ratio.
    pub bounds: [f64; 2],
    /// Those of each estimate.
    pub degrees_of_freedom: usize,
    /// The lowest frequency and the step to the next, in cycles per unit of time.
    pub resolution: f64,
    /// Whether the samples had to be put on an even grid.
    pub resampled: bool,
    /// The reference's and the candidate's density at each frequency, in decibels.
    #[serde(skip)]
    pub(crate) levels: [Vec<f64>; 2],
}

impl Spectrum {
    pub(super) fn of(times: &[f64], both: [&[f64]; 2], unit: f64, confidence: f64) -> Option<Self> {
        let count = times.len();
        let step = (times[count - 1] - times[0]) / (count - 1) as f64;
        if count < SHORTEST_SEGMENT || !step.is_normal() {
            return None;
        }
        let grid = (0..count).map(|at| times[0] + at as f64 * step);
        let resampled = grid.clone().zip(times).any(|(even, it)| (even - it).abs() > JITTER * step);
        let segments =
            (count / SHORTEST_SEGMENT).min(SEGMENTS).max(count.div_ceil(LONGEST_SEGMENT));
        let length = count / segments;
        let powers = both.map(|values| {
            let even =
                if resampled { resample(times, values, grid.clone()) } else { values.into() };
            mean_periodogram(&even[..segments * length], length)
        });

        let freedom = 2.0 * segments as f64;
        let upper = FisherSnedecor::new(freedom, freedom).ok()?.inverse_cdf(0.5 + confidence / 2.0);
        let floor = FLOOR * super::peak(&powers[0]).max(super::peak(&powers[1]));
        let pairs = powers[0].iter().zip(&powers[1]).filter(|&(a, &b)| a.max(b) > floor);
        let frequencies = pairs.clone().count();
        let outside = pairs.filter(|&(a, &b)| a.max(b) > upper * a.min(b)).count();
        let offset = 20.0 * unit.log10() + 10.0 * step.log10();
        let level = |power: &f64| 10.0 * power.max(floor).log10() + offset;
        Some(Self {
            within: (frequencies.max(1) - outside) as f64 / frequencies.max(1) as f64,
            frequencies,
            bounds: [1.0 / upper, upper],
            degrees_of_freedom: 2 * segments,
            resolution: 1.0 / (length as f64 * step),
            resampled,
            levels: powers.map(|powers| powers.iter().map(level).collect()),
        })
    }
}

fn resample(times: &[f64], values: &[f64], grid: impl Iterator<Item = f64>) -> Cow<'static, [f64]> {
    let mut at = 0;
    let value_at = |time| {
        at += times[at + 1..].iter().take_while(|&&it| it <= time).count();
        match times.get(at + 1) {
            Some(&next) => interpolate((times[at], values[at]), (next, values[at + 1]), time),
            None => values[at],
        }
    };
    grid.map(value_at).collect()
}

/// One-sided, for a step of 1. It leaves out zero and the Nyquist frequency, which have half the freedom.
fn mean_periodogram(values: &[f64], length: usize) -> Vec<f64> {
    let window =
        Vec::from_iter((0..length).map(|at| (PI * at as f64 / length as f64).sin().powi(2)));
    let weight = window.iter().map(|it| it * it).sum::<f64>() * (values.len() / length) as f64;
    let fft = RealFftPlanner::new().plan_fft_forward(length);
    let (mut output, mut powers) = (fft.make_output_vec(), vec![0.0; (length - 1) / 2]);
    for segment in values.chunks_exact(length) {
        let mut input = Vec::from_iter(super::deviations(segment).zip(&window).map(|(a, b)| a * b));
        fft.process(&mut input, &mut output).expect("the buffers have the plan's lengths");
        for (power, amplitude) in powers.iter_mut().zip(&output[1..]) {
            *power += 2.0 * amplitude.norm_sqr() / weight;
        }
    }
    powers
}
