//! `breadth`: the other services through every interface, small and large, all in this process.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use clap::Parser;
use federate_sdk::{Address, EmbeddedRti};

use super::{
    Plan,
    row::{Figure, Row},
    trial::{self, Figures, Side, TCP, Trial},
};
use crate::{options::Options, supervisor::Supervisor};

const EMBEDDED: Side = Side::Partita("embedded");

#[derive(clap::Args)]
pub struct Breadth {
    /// The modules that the large `join` adds, such as the RPR FOM [default: skip `join`]
    #[arg(long, value_name = "DIR")]
    modules: Option<PathBuf>,
    #[command(flatten)]
    plan: Plan,
}

impl Breadth {
    pub fn run(&self) -> Result<bool> {
        let outcomes = self.plan.measure(self.rows(), |trial| self.run_here(trial));
        self.plan.print(&outcomes, ["Large", "Small"])
    }

    fn rows(&self) -> Vec<Row> {
        let objects = format!("--objects {}", self.plan.scaled(100_000));
        let cost = |unit| Figure::new("us_per_item", unit);
        let latency = |key| Figure::new(key, "µs");
        let (few, many) = ("--objects 10", objects.as_str());
        let cases = [
            ("handover", cost("µs/hand-over"), [(many, 2000), (few, 2000)]),
            ("join", cost("µs/join and resign"), [("--modules", 10), ("--federates 2", 100)]),
            ("sync", cost("µs/point"), [("--federates 32", 100), ("--federates 2", 2000)]),
            ("save", cost("µs/save"), [(many, 3), (few, 50)]),
            ("restore", cost("µs/restore"), [(many, 3), (few, 50)]),
            (
                "attributes",
                cost("µs/reflection"),
                [("--federates 9 --size 1024", 5000), ("--federates 3 --size 16", 50_000)],
            ),
            ("paced-p50", latency("p50_us"), [("--federates 11", 120), ("--federates 4", 120)]),
            ("paced-p99", latency("p99_us"), [("--federates 11", 120), ("--federates 4", 120)]),
        ];
        let interfaces = [
            ("blocking", TCP, "blocking"),
            ("async", TCP, "async"),
            ("embedded", EMBEDDED, "blocking"),
            ("fedpro", Side::Partita("fedpro"), "blocking"),
        ];
        let mut rows = Vec::new();
        for (name, figure, sizes) in cases {
            let workload = name.split_once('-').map_or(name, |(workload, _)| workload);
            for (interface, side, api) in
                interfaces.into_iter().filter(|_| name != "join" || self.modules.is_some())
            {
                let [large, small] = sizes.map(|(size, count)| {
                    side.runs(&format!("{workload} --api {api} {size}"), self.plan.scaled(count))
                });
                let row = Row::new(&format!("{name}-{interface}"), figure, large);
                rows.push(Row { baseline: Some(small), shows_growth: true, ..row });
            }
        }
        rows
    }

    /// Runs a trial on a fresh embedded RTI, with a thread for each federate.
    fn run_here(&self, trial: &Trial) -> Result<Figures> {
        let rti = EmbeddedRti::start()?;
        let address = match trial.side {
            Side::Partita(scheme) if trial.side != EMBEDDED => {
                Address::from(format!("{scheme}://{}", rti.listen("127.0.0.1:0")?))
            }
            _ => Address::from(&rti),
        };
        let mut arguments = vec!["rti-bench".into(), format!("--rti={address}").into()];
        for word in trial.arguments.split(' ') {
            arguments.push(PathBuf::from(word));
            arguments.extend(self.modules.clone().filter(|_| word == "--modules"));
        }
        let options = Arc::new(Options::try_parse_from(arguments)?);
        let report =
            Supervisor::run(&options, |it, role| it.start_thread(&options, &address, role));
        trial::passed(serde_json::to_value(report)?)
    }
}
