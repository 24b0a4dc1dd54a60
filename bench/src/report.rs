//! The result of a run, as it is printed.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::{
    measurement::{Measurement, Percentiles},
    options::Options,
    output::printable,
    usage::peak_rss_kib,
    workloads::Workload,
};

#[derive(Serialize)]
pub struct Report {
    label: String,
    workload: Workload,
    federates: usize,
    count: u64,
    size: u32,
    /// This and `evoke` never vary. They let results share a table with those of other RTIs, whose
    /// federates may need a send window or take callbacks in batches.
    window: u64,
    evoke: &'static str,
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(flatten)]
    figures: Option<Figures>,
    /// -1 if it cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    server_peak_rss_kib: Option<i64>,
}

#[derive(Serialize)]
struct Figures {
    work: u64,
    seconds: f64,
    per_second: f64,
    us_per_item: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    discover_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    p50_us: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    p99_us: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    longest_us: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    discover_us_per_item: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_us_per_item: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_cores: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cores: Option<f64>,
}

impl Report {
    pub fn new(options: &Options, measurements: &Result<Vec<Measurement>>) -> Self {
        Self {
            label: printable(&options.label),
            workload: options.workload,
            federates: options.federates(),
            count: options.count(),
            size: options.size,
            window: 0,
            evoke: "single",
            ok: measurements.is_ok(),
            error: measurements.as_ref().err().map(|error| printable(&format!("{error:#}"))),
            figures: measurements.as_ref().ok().map(|all| Figures::new(options.workload, all)),
            server_peak_rss_kib: options.server_pid.map(|pid| peak_rss_kib(pid).unwrap_or(-1)),
        }
    }
}

impl Figures {
    fn new(workload: Workload, all: &[Measurement]) -> Self {
        // Whose clocks can start the run, whose can end it, and who is timed apart.
        let (starters, finishers, latecomer) = match workload {
            Workload::Updates
            | Workload::Typed
            | Workload::Untyped
            | Workload::Fanout
            | Workload::Pingpong
            | Workload::Regions => (&all[..1], all, None),
            Workload::Lockstep
            | Workload::Events
            | Workload::Avatars
            | Workload::Federations
            | Workload::Queued
            | Workload::Idle
            | Workload::Handover
            | Workload::Join
            | Workload::Sync
            | Workload::Save
            | Workload::Restore
            | Workload::Attributes
            | Workload::Paced => (all, all, None),
            Workload::Joinstall | Workload::Savestall => (&all[..2], &all[..2], None),
            Workload::Latejoin => (&all[..1], &all[..1], all.get(1)),
        };
        let start = starters.iter().map(|it| it.start).fold(Duration::MAX, Duration::min);
        let end = finishers.iter().map(|it| it.end).fold(start, Duration::max);
        let work: u64 = finishers.iter().map(|it| it.work).sum();
        let seconds = |time: Duration| rounded(time.as_secs_f64(), 6);
        let microseconds = |time: Duration| rounded(time.as_secs_f64() * 1e6, 1);
        // A step of `lockstep` has an update or a grant for each pair of federates.
        let items = work as f64
            * if matches!(workload, Workload::Lockstep) { all.len().pow(2) as f64 } else { 1.0 };
        let per_item = |time: Duration| rounded(time.as_secs_f64() * 1e6 / items, 4);
        let cores = |time: Duration| rounded(time.div_duration_f64(end - start), 4);
        let worst = |pick: fn(Percentiles) -> Duration| {
            all.iter().filter_map(|it| it.latencies.map(pick)).max().map(microseconds)
        };
        let server_cpu = all.iter().filter_map(|it| it.server_cpu).max();
        Self {
            work,
            seconds: seconds(end - start),
            per_second: rounded(work as f64 / (end - start).as_secs_f64(), 1),
            discover_seconds: latecomer.map(|it| seconds(it.end - it.start)),
            us_per_item: per_item(end - start),
            discover_us_per_item: latecomer.map(|it| per_item(it.end - it.start)),
            p50_us: worst(|it| it.p50),
            p99_us: worst(|it| it.p99),
            longest_us: worst(|it| it.longest),
            server_us_per_item: server_cpu.map(per_item),
            server_cores: server_cpu.map(cores),
            cores: all.iter().map(|it| it.cpu).chain([server_cpu]).sum::<Option<_>>().map(cores),
        }
    }
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_workload_decides_whose_clocks_count() {
        let all = [(2, 4, 10), (1, 6, 30)].map(|(start, end, work)| Measurement {
            start: Duration::from_secs(start),
            end: Duration::from_secs(end),
            work,
            ..Measurement::default()
        });
        let figures = |workload| {
            let it = Figures::new(workload, &all);
            (it.work, it.seconds, it.per_second, it.discover_seconds)
        };
        assert_eq!(figures(Workload::Updates), (40, 4.0, 10.0, None));
        assert_eq!(figures(Workload::Lockstep), (40, 5.0, 8.0, None));
        assert_eq!(figures(Workload::Latejoin), (10, 2.0, 5.0, Some(5.0)));
    }
}
