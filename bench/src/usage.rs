//! What a process has used of the machine, as Linux tells it.

use std::{fs, time::Duration};

use rustix::param::clock_ticks_per_second;

pub fn peak_rss_kib(pid: u32) -> Option<i64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let size = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    size.split_whitespace().next()?.parse().ok()
}

/// The user and system time of all its threads, usually in steps of 10 ms.
pub fn cpu_time(pid: u32) -> Option<Duration> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    // The program's name, in parentheses, may have spaces.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    let ticks = times.map(|ticks| ticks.parse::<u64>().ok()).sum::<Option<u64>>()?;
    Some(Duration::from_secs(ticks) / clock_ticks_per_second() as u32)
}
