//! What one federate measured.

use std::time::Duration;

use anyhow::Result;
use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

use crate::{options::Options, tether::Tether};

/// Reads the system's monotonic clock. Unlike an `Instant`, a reading can go to another process.
pub fn now() -> Duration {
    clock_gettime(ClockId::Monotonic).try_into().expect("the monotonic clock is not negative")
}

/// Runs `pass` with a tenth of the count to warm up, and then times it with the whole count.
/// It returns this process's share of the work.
pub async fn time_passes(
    options: &Options,
    tether: &Tether,
    mut pass: impl AsyncFnMut(u64) -> Result<u64>,
) -> Result<Measurement> {
    let count = options.count();
    tether.barrier()?;
    pass((count / 10).max(1)).await?;
    tether.barrier()?;
    let start = now();
    let work = pass(count).await?;
    Ok(Measurement::since(start, work))
}

/// One federate's timed pass.
#[derive(Default, Serialize, Deserialize)]
pub struct Measurement {
    pub start: Duration,
    pub end: Duration,
    /// Its share of the federation's work, in the workload's unit.
    pub work: u64,
    pub latencies: Option<Percentiles>,
}

impl Measurement {
    /// A pass that ends now.
    pub fn since(start: Duration, work: u64) -> Self {
        Self { start, end: now(), work, latencies: None }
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
