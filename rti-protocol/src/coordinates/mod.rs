//! Places and orientations on the Earth, as the RPR FOM and DIS give them.

mod angles;
mod geodetic;
#[cfg(test)]
mod tests;

pub use angles::Angles;
pub use geodetic::{Geodetic, LocalFrame};
