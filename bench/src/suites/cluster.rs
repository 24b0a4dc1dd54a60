//! `cluster`: what the hop to an edge and the replicated journal cost.

use std::path::PathBuf;

use anyhow::Result;

use super::{
    Plan, Server,
    row::{Figure, Goal, Row},
    trial::{Peer, Side, TCP, Trial},
};

#[derive(clap::Args)]
pub struct Cluster {
    #[command(flatten)]
    peer: Peer,
    /// The NATS server
    #[arg(long, value_name = "PATH", default_value = "nats-server")]
    nats: PathBuf,
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    plan: Plan,
}

impl Cluster {
    pub fn run(&self) -> Result<bool> {
        let mut programs = self.server.beside(Some(self.peer.clone()))?;
        programs.nats.clone_from(&self.nats);
        let outcomes = self.plan.measure(rows(&self.plan), |trial| programs.run(trial));
        self.plan.print(&outcomes, ["With it", "Without"])
    }
}

/// The counts make a timed pass last about a second.
fn rows(plan: &Plan) -> Vec<Row> {
    let (reflections, steps) = (Figure::rate("reflections/s"), Figure::rate("steps/s"));
    let workloads = [
        ("updates-64B", "updates", reflections, [5_000_000, 3_000_000, 1_000_000]),
        ("updates-1KiB", "updates --size 1024", reflections, [1_500_000, 300_000, 100_000]),
        ("fanout", "fanout", reflections, [2_000_000, 1_000_000, 500_000]),
        ("pingpong-p50", "pingpong", Figure::new("p50_us", "µs"), [10_000, 4000, 1000]),
        ("lockstep-8", "lockstep --federates 8", steps, [8000, 3000, 800]),
    ];
    let row = |name: String, figure, ours, baseline| Row {
        baseline: Some(baseline),
        ..Row::new(&name, figure, ours)
    };
    let (mut hops, mut replicas) = (Vec::new(), Vec::new());
    for (name, workload, figure, counts) in workloads {
        let [alone, far, slow] = counts.map(|count| TCP.runs(workload, plan.scaled(count)));
        let on = |nats_servers| Trial { nats_servers, ..far.clone() };
        let replicated = Trial { nats_servers: 3, journaled: true, ..slow };
        hops.push(row(format!("hop-{name}"), figure, on(1), alone));
        replicas.push(row(format!("replicated-{name}"), figure, replicated, on(3)));
    }
    hops[0].note = Some("the `hop` rows have two nodes and a NATS server against one daemon.");
    replicas[0].note =
        Some("these have two nodes and three servers, with `--journal` and without.");
    let mut peer = Side::Peer.runs("updates", plan.scaled(200_000));
    peer.arguments += " --window 10000";
    let contest = Row {
        goal: Some(Goal::Times(5.0)),
        note: Some("two nodes against OpenRTI on one."),
        ..row("peer-updates-64B".into(), reflections, hops[0].ours.clone(), peer)
    };
    [contest].into_iter().chain(hops).chain(replicas).collect()
}
