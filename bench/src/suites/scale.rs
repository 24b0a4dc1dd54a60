//! `scale`: the cost per item at a large size, against that at a tenth of it.

use anyhow::Result;

use super::{
    Plan, Server,
    row::{Figure, Goal, Row},
    trial::{Side, TCP, Trial},
};

#[derive(clap::Args)]
pub struct Scale {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    plan: Plan,
}

impl Scale {
    pub fn run(&self) -> Result<bool> {
        let programs = self.server.beside(None)?;
        let outcomes = self.plan.measure(rows(&self.plan), |trial| programs.run(trial));
        self.plan.print(&outcomes, ["Full size", "A tenth"])
    }
}

fn rows(plan: &Plan) -> Vec<Row> {
    let sizes = |size: u32, trial: &dyn Fn(u32) -> Trial| {
        [size, size.div_ceil(10)].map(|size| trial(plan.scaled(size).max(2)))
    };
    let counted = |workload| sizes(1_000_000, &|count| TCP.runs(workload, count));
    let [latejoin, queued, joinstall, savestall] =
        ["latejoin", "queued", "joinstall", "savestall"].map(counted);
    // Both sizes of these two do the same amount of work.
    let lockstep = sizes(256, &|n| {
        TCP.runs(&format!("lockstep --federates {n}"), plan.scaled(5_000_000).div_ceil(n * n))
    });
    let federations = sizes(500, &|n| {
        TCP.runs(&format!("federations --federations {n}"), plan.scaled(100_000).div_ceil(n))
    });
    let avatars = sizes(2000, &|n| TCP.runs(&format!("avatars --federates {n}"), plan.scaled(50)));

    let row = |name, figure, [full, tenth]: &[Trial; 2], goal| Row {
        baseline: Some(tenth.clone()),
        goal,
        shows_growth: true,
        ..Row::new(name, figure, full.clone())
    };
    let cost = |name, key, unit, trials| {
        row(name, Figure::new(key, unit), trials, Some(Goal::Growth(1.5)))
    };
    let milliseconds = |key| Figure { factor: 1e-3, ..Figure::new(key, "ms") };
    let percent = |key| Figure { factor: 100.0, ..Figure::new(key, "% of a core") };
    let idle = |name, side: Side| Row {
        goal: Some(Goal::AtMost(1.0)),
        ..Row::new(name, percent("cores"), side.runs("idle", plan.scaled(5000)))
    };
    vec![
        cost("latejoin-register", "us_per_item", "µs/object", &latejoin),
        cost("latejoin-discover", "discover_us_per_item", "µs/object", &latejoin),
        cost("avatars", "server_us_per_item", "µs of the daemon's CPU/move", &avatars),
        row("avatars-p50", milliseconds("p50_us"), &avatars, None),
        row("avatars-p99", milliseconds("p99_us"), &avatars, Some(Goal::AtMost(100.0))),
        cost("lockstep", "us_per_item", "µs/callback", &lockstep),
        cost("federations", "us_per_item", "µs/round trip", &federations),
        row("federations-daemon-cpu", percent("server_cores"), &federations, None),
        cost("queued", "us_per_item", "µs/message", &queued),
        row("stall-by-join", milliseconds("longest_us"), &joinstall, Some(Goal::AtMost(20.0))),
        row("stall-by-save", milliseconds("longest_us"), &savestall, Some(Goal::AtMost(20.0))),
        idle("idle", TCP),
        idle("idle-shm", Side::Partita("shm")),
    ]
}
