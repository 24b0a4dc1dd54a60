//! The two-sided Kolmogorov-Smirnov test for two samples of one size.
//!
//! The test in `statrs` is exact only up to 100 samples each, and beyond that is not SciPy's.

use std::f64::consts::PI;

use serde::Serialize;
use statrs::function::factorial::ln_binomial;

/// SciPy's default is exact up to here. Above, it takes the one-sample distribution for half as many.
const EXACT_UP_TO: usize = 10_000;

/// A test's result.
#[derive(Debug, Serialize)]
pub struct KolmogorovSmirnov {
    /// The widest gap between the two empirical distribution functions.
    pub statistic: f64,
    /// The chance of one as wide between independent samples of one distribution.
    pub p: f64,
}

impl KolmogorovSmirnov {
    pub(super) fn of(mut a: Vec<f64>, mut b: Vec<f64>) -> Self {
        a.sort_unstable_by(f64::total_cmp);
        b.sort_unstable_by(f64::total_cmp);
        let (size, gap) = (a.len(), widest_gap(&a, &b));
        let statistic = gap as f64 / size as f64;
        let p = match (gap, size) {
            (0, _) => 1.0,
            (_, ..=EXACT_UP_TO) => exact(size, gap),
            _ => one_sample((size as f64 / 2.0).round_ties_even(), statistic),
        };
        Self { statistic, p: p.clamp(0.0, 1.0) }
    }
}

/// In samples.
fn widest_gap(a: &[f64], b: &[f64]) -> usize {
    let (mut i, mut j, mut widest) = (0, 0, 0);
    while let (Some(x), Some(&y)) = (a.get(i), b.get(j)) {
        let least = x.min(y);
        i += a[i..].iter().take_while(|&&it| it == least).count();
        j += b[j..].iter().take_while(|&&it| it == least).count();
        widest = i.abs_diff(j).max(widest);
    }
    widest
}

/// Gnedenko and Korolyuk: 2 Σ (-1)^(k+1) C(2n, n - k gap) / C(2n, n).
fn exact(n: usize, gap: usize) -> f64 {
    let ratios = (0..n).scan(1.0, |ratio, i| {
        *ratio *= (n - i) as f64 / (n + i + 1) as f64;
        Some(*ratio)
    });
    2.0 * alternating_sum(ratios.skip(gap - 1).step_by(gap))
}

/// The chance of a gap of `d` between a distribution and `n` of its samples, for `n` in the thousands.
fn one_sample(n: f64, d: f64) -> f64 {
    let z = d * n.sqrt();
    // Kolmogorov's limit, with Vrbik's correction for a finite sample.
    let x = z + 1.0 / (6.0 * n.sqrt()) + (z - 1.0) / (4.0 * n);
    let terms = (1..10).map(f64::from);
    match z {
        ..0.8 => {
            let terms = terms.map(|k| (-((2.0 * k - 1.0) * PI / x).powi(2) / 8.0).exp());
            1.0 - (2.0 * PI).sqrt() / x * terms.sum::<f64>()
        }
        // The limit is poor in the tail, so it gives only the small chance of a gap on both sides.
        ..20.0 => {
            let both = alternating_sum(terms.skip(1).map(|k| (-2.0 * (k * x).powi(2)).exp()));
            2.0 * (one_side(n, d) - both)
        }
        _ => 0.0,
    }
}

/// Birnbaum and Tingey's exact chance of a gap of `d` on a given side.
fn one_side(n: f64, d: f64) -> f64 {
    let term = |j: u64| {
        let (reach, choices) = (d + j as f64 / n, ln_binomial(n as u64, j));
        let rest = (n - j as f64) * (1.0 - reach).max(0.0).ln();
        (choices + (j as f64 - 1.0) * reach.ln() + rest).exp()
    };
    d * (0..=(n * (1.0 - d)) as u64).map(term).sum::<f64>()
}

fn alternating_sum(terms: impl Iterator<Item = f64>) -> f64 {
    terms.zip([1.0, -1.0].into_iter().cycle()).map(|(term, sign)| term * sign).sum()
}
