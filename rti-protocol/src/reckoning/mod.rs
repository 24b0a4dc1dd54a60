//! Dead reckoning as in DIS (IEEE 1278.1) and the RPR FOM. The SDK exports it, with an example.

mod algorithm;
mod motion;
mod receiver;
mod sender;
mod spatial;
#[cfg(test)]
mod tests;

pub use algorithm::Algorithm;
pub use glam::{self, DQuat, DVec3};
pub use motion::Motion;
pub use receiver::{Receiver, Smoothing};
pub use sender::{Sender, Thresholds};
pub use spatial::Spatial;
