//! Maps any finite numbers to ones that make short labels.

use std::ops::Range;

/// It shows (value - origin) / 10^exponent.
pub(super) struct Axis {
    origin: f64,
    exponent: i32,
    unit: f64,
    pub range: Range<f64>,
}

impl Axis {
    /// With room at each end, as a part of the span.
    pub fn over(values: impl Iterator<Item = f64>, room: f64) -> Self {
        let (low, high) = (values.filter(|it| it.is_finite()))
            .fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 0.0) };
        // The whole span could overflow.
        let (reach, size) = (high / 2.0 - low / 2.0, low.abs().max(high.abs()));
        let origin = if reach > 0.0 && reach < size * 1e-4 { low } else { 0.0 };
        let exponent = match if origin == 0.0 { size } else { reach } {
            0.0 | 1e-2..1e5 => 0,
            extent => (extent.log10().floor() as i32).max(-300),
        };
        let mut axis = Self { origin, exponent, unit: 10f64.powi(exponent), range: 0.0..0.0 };
        let [low, high] = [low, high].map(|end| axis.place(end));
        let room = if high - low > 1e-9 { (high - low) * room } else { 1.0 };
        axis.range = low - room..high + room;
        axis
    }

    pub fn place(&self, value: f64) -> f64 {
        ((value - self.origin) / self.unit).clamp(-1e6, 1e6)
    }

    pub fn title(&self, quantity: &str) -> String {
        let from = (self.origin != 0.0).then(|| format!(" from {:?}", self.origin));
        let unit = (self.exponent != 0).then(|| format!(" (×1e{})", self.exponent));
        format!("{quantity}{}{}", from.unwrap_or_default(), unit.unwrap_or_default())
    }
}
