//! What one federate measured.

use std::{process, time::Duration};

use anyhow::Result;
use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

use crate::{options::Options, tether::Tether, usage::cpu_time};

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
    let cpu_times = || [Some(process::id()), options.server_pid].map(|pid| cpu_time(pid?));
    let before = cpu_times();
    let start = now();
    let work = pass(count).await?;
    let measurement = Measurement::since(start, work);
    let after = cpu_times();
    let [cpu, server_cpu] = [0, 1].map(|it| after[it]?.checked_sub(before[it]?));
    Ok(Measurement { cpu, server_cpu, ..measurement })
}

/// One federate's timed pass.
#[derive(Default, Serialize, Deserialize)]
pub struct Measurement {
    pub start: Duration,
    pub end: Duration,
    /// Its share of the federation's work, in the workload's unit.
    pub work: u64,
    pub latencies: Option<Percentiles>,
    /// What this process and the server used meanwhile.
    pub cpu: Option<Duration>,
    pub server_cpu: Option<Duration>,
}

impl Measurement {
    /// A pass that ends now.
    pub fn since(start: Duration, work: u64) -> Self {
        Self { start, end: now(), work, ..Self::default() }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Percentiles {
    pub p50: Duration,
    pub p99: Duration,
    pub longest: Duration,
}

impl Percentiles {
    pub fn of(mut samples: Vec<Duration>) -> Option<Self> {
        samples.sort_unstable();
        let at = |percent: usize| samples.get(samples.len() * percent / 100).copied();
        Some(Self { p50: at(50)?, p99: at(99)?, longest: *samples.last()? })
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
