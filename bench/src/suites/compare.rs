//! `compare`: Partita against OpenRTI and the bare relay.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};

use super::{
    Plan, Server, chart,
    row::{
        Figure,
        Goal::{self, AtMost, Times, TimesOrCeiling},
        Row,
    },
    trial::{Peer, Side, TCP, Tool, Trial},
};

#[derive(clap::Args)]
pub struct Compare {
    #[command(flatten)]
    peer: Peer,
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    plan: Plan,
    /// Also draw the ratios and goals
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
}

impl Compare {
    pub fn run(&self) -> Result<bool> {
        let programs = self.server.beside(Some(self.peer.clone()))?;
        let outcomes = self.plan.measure(rows(&self.plan), |trial| programs.run(trial));
        let passed = self.plan.print(&outcomes, ["Partita", "OpenRTI"])?;
        if let Some(path) = &self.chart {
            fs::write(path, chart::svg(&outcomes))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(passed)
    }
}

/// A workload as each side runs it.
#[derive(Clone)]
struct Contest {
    ours: Trial,
    baseline: Trial,
    relay: Option<Trial>,
}

impl Contest {
    fn row(&self, name: &str, figure: Figure, goal: Goal) -> Row {
        let Self { ours, baseline, relay } = self.clone();
        Row { baseline: Some(baseline), relay, goal: Some(goal), ..Row::new(name, figure, ours) }
    }

    /// OpenRTI has no flow control, so its sender may be only this many messages ahead.
    fn window(mut self, messages: u32) -> Self {
        self.baseline.arguments += &format!(" --window {messages}");
        self
    }

    fn over(&self, scheme: &'static str) -> Self {
        Self { ours: Trial { side: Side::Partita(scheme), ..self.ours.clone() }, ..self.clone() }
    }

    /// Partita with a journal against Partita without one.
    fn journaled(&self) -> Self {
        let ours = Trial { journaled: true, ..self.ours.clone() };
        Self { ours, baseline: self.ours.clone(), relay: None }
    }

    fn pinned(self) -> Self {
        let pin = |trial| Trial { pinned: true, ..trial };
        Self { ours: pin(self.ours), baseline: pin(self.baseline), relay: self.relay.map(pin) }
    }
}

/// The counts make a timed pass last about a second.
fn rows(plan: &Plan) -> Vec<Row> {
    let trial = |side: Side, workload: &str, count| side.runs(workload, plan.scaled(count));
    let contest = |workload, ours, peer, relay: Option<u32>| Contest {
        ours: trial(TCP, workload, ours),
        baseline: trial(Side::Peer, workload, peer),
        relay: relay.map(|count| trial(Side::Relay, workload, count)),
    };
    let small = contest("updates", 5_000_000, 200_000, Some(20_000_000)).window(10_000);
    let fedpro =
        Contest { ours: trial(Side::Partita("fedpro"), "updates", 2_000_000), ..small.clone() };
    let medium = contest("updates --size 1024", 1_500_000, 180_000, Some(2_000_000)).window(10_000);
    let large = contest("updates --size 65536", 30_000, 20_000, Some(30_000)).window(1000);
    let fanout = contest("fanout", 2_000_000, 40_000, Some(5_000_000)).window(10_000);
    let pinned = contest("pingpong", 30_000, 15_000, Some(30_000)).pinned();
    let pingpong = contest("pingpong", 10_000, 5000, Some(10_000));
    let two = contest("lockstep --federates 2", 20_000, 8000, Some(20_000));
    let eight = contest("lockstep --federates 8", 8000, 2000, Some(10_000));
    let many = contest("lockstep --federates 32", 2000, 180, Some(2500));
    let events = contest("events", 15_000, 750, None);
    let latejoin = contest("latejoin", 100_000, 100_000, None);
    let moves = trial(TCP, "regions", 1_000_000);
    let regions = Contest { ours: moves.clone(), baseline: small.ours.clone(), relay: None };
    let crowd = format!("regions --objects {}", plan.scaled(100_000));
    let crowded = Contest { ours: trial(TCP, &crowd, 1_000_000), baseline: moves, relay: None };
    let [ours, baseline] = ["typed", "untyped"].map(|it| trial(TCP, it, 5_000_000));
    let typed = Contest { ours, baseline, relay: None };
    // Long enough for a console to poll more than once.
    let unwatched = trial(TCP, "updates", 15_000_000);
    let [console, recorded] = [Tool::Console, Tool::Recorder].map(|tool| Contest {
        ours: Trial { onlooker: Some(tool), ..unwatched.clone() },
        baseline: unwatched.clone(),
        relay: None,
    });

    let [reflections, steps, moves] = ["reflections/s", "steps/s", "moves/s"].map(Figure::rate);
    let [p50, p99] = ["p50_us", "p99_us"].map(|key| Figure::new(key, "µs"));
    let memory = Figure { factor: 1.0 / 1024.0, ..Figure::new("server_peak_rss_kib", "MiB") };
    vec![
        small.row("updates-64B", reflections, Times(25.0)),
        fedpro.row("updates-64B-fedpro", reflections, Times(5.0)),
        medium.row("updates-1KiB", reflections, Times(8.0)),
        large.row("updates-64KiB", reflections, TimesOrCeiling(1.3)),
        large.over("shm").row("updates-64KiB-shm", reflections, Times(2.0)),
        fanout.row("fanout", reflections, Times(50.0)),
        pinned.row("pingpong-pinned-p50", p50, Times(2.0)),
        pinned.row("pingpong-pinned-p99", p99, Times(1.8)),
        pingpong.row("pingpong-p50", p50, TimesOrCeiling(1.8)),
        pingpong.over("shm").row("pingpong-p50-shm", p50, Times(5.0)),
        two.row("lockstep-2", steps, TimesOrCeiling(2.0)),
        eight.row("lockstep-8", steps, Times(4.0)),
        many.row("lockstep-32", steps, Times(10.0)),
        events.row("events", Figure::rate("events/s"), Times(20.0)),
        latejoin.row("latejoin-register", Figure::rate("objects/s"), Times(50.0)),
        latejoin.row("latejoin-discover", Figure::new("discover_seconds", "s"), Times(50.0)),
        Row {
            note: Some("the goal is half of the 71 MiB recorded for CERTI, which is not run here."),
            ..latejoin.row("latejoin-memory", memory, AtMost(35.5))
        },
        Row {
            note: Some("OpenRTI has no regions, so its column has Partita's `updates-64B`."),
            ..regions.row("regions", moves, Times(0.1))
        },
        Row {
            note: Some("100,000 objects against Partita's own rate with 1,000."),
            ..crowded.row("regions-100k", moves, Times(0.5))
        },
        Row {
            note: Some("generated types against Partita's own rate with the same bytes."),
            ..typed.row("typed", reflections, Times(0.7))
        },
        Row {
            note: Some("`updates` of 64 bytes with an open console, against Partita without one."),
            ..console.row("watched-console", reflections, Times(0.95))
        },
        Row {
            note: Some("the same while `rtictl record` runs."),
            ..recorded.row("watched-record", reflections, Times(0.7))
        },
        Row {
            note: Some("this row and the next two have `--journal` against Partita without it."),
            ..small.journaled().row("journal-updates", reflections, Times(0.75))
        },
        two.journaled().row("journal-lockstep-2", steps, Times(0.75)),
        eight.journaled().row("journal-lockstep-8", steps, Times(0.75)),
    ]
}
