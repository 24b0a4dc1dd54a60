//! What one federate measured.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

/// Reads the system's monotonic clock. Unlike an `Instant`, a reading can go to another process.
pub fn now() -> Duration {
    clock_gettime(ClockId::Monotonic).try_into().expect("the monotonic clock is not negative")
}

/// One federate's timed pass.
#[derive(Default, Serialize, Deserialize)]
pub struct Measurement {
    pub start: Duration,
    pub end: Duration,
    /// Its share of the federation's work, in the workload's unit.
    pub work: u64,
    pub round_trips: Option<Percentiles>,
}

impl Measurement {
    /// A pass that ends now.
    pub fn since(start: Duration, work: u64) -> Self {
        Self { start, end: now(), work, round_trips: None }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Percentiles {
    pub p50: Duration,
    pub p99: Duration,
}

impl Percentiles {
    pub fn of(mut samples: Vec<Duration>) -> Option<Self> {
        samples.sort_unstable();
        let at = |percent: usize| samples.get(samples.len() * percent / 100).copied();
        Some(Self { p50: at(50)?, p99: at(99)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_samples_at_their_rank() {
        let found = Percentiles::of((0..200).rev().map(Duration::from_secs).collect()).unwrap();
        assert_eq!([found.p50.as_secs(), found.p99.as_secs()], [100, 198]);
    }
}
