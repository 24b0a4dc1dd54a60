//! The command line.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind, value_parser};
use federate_sdk::{FomModule, read_module};

use crate::{
    api::Api,
    onlooker::Onlookers,
    payload,
    suites::{Breadth, Cluster, Compare, Scale, launch::Launch},
    workloads::Workload,
};

pub enum Request {
    Workload(Box<Options>),
    Command(Command),
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the workloads on Partita and on OpenRTI in turn, and print the ratios
    Compare(Compare),
    /// Run workloads at a large size and at a tenth of it, and print how the cost per item grows
    Scale(Scale),
    /// Time the other services through every interface, at a small and a large size
    Breadth(Breadth),
    /// Time what the hop to an edge and the replicated journal cost
    Cluster(Cluster),
    #[command(hide = true)]
    Launch(Launch),
    #[command(hide = true)]
    Relay,
}

impl Request {
    /// Exits with status 2 if the command line is wrong.
    pub fn from_command_line() -> Self {
        let matches = Command::augment_subcommands(Options::command())
            .subcommand_negates_reqs(true)
            .args_conflicts_with_subcommands(true)
            .get_matches();
        let request = match matches.subcommand() {
            Some(_) => Command::from_arg_matches(&matches).map(Self::Command),
            None => Options::from_arg_matches(&matches)
                .and_then(Options::checked)
                .map(Box::new)
                .map(Self::Workload),
        };
        request.unwrap_or_else(|error| error.exit())
    }
}

/// Time a workload against a running RTI, check what it delivers, and print one line of JSON.
#[derive(Parser)]
#[command(version)]
pub struct Options {
    /// What the federates do
    pub workload: Workload,
    /// Where the RTI listens, as HOST:PORT
    #[arg(long, value_name = "ADDRESS")]
    pub rti: String,
    /// Another node of its cluster, for all federates but the first
    #[arg(long, value_name = "ADDRESS")]
    edge: Option<String>,
    /// How many federates [default: by workload]
    #[arg(long, value_name = "N")]
    federates: Option<usize>,
    /// How many updates, round trips, steps, events, objects or moves to time [default: by workload]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// The size of each message's value
    #[arg(long, value_name = "BYTES", default_value_t = 64)]
    #[arg(value_parser = value_parser!(u32).range(payload::SIZES))]
    pub size: u32,
    /// How many objects there are in `regions`, `handover`, `save` and `restore`
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000_000))]
    pub objects: u32,
    /// How many federations play at once in `federations`
    #[arg(long, value_name = "N", default_value_t = 50)]
    #[arg(value_parser = value_parser!(u32).range(1..=5000))]
    pub federations: u32,
    /// Add the .xml files in this folder to the federation's object model
    #[arg(long, value_name = "DIR")]
    modules: Option<PathBuf>,
    /// Which of the SDK's interfaces to call
    #[arg(long, default_value = "blocking")]
    pub api: Api,
    /// Decides the paths of the tokens in `events`, and of the objects in `regions`
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Fail if the run takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = value_parser!(u64).range(1..=3600))]
    pub timeout: u64,
    /// Also report the peak resident size and the CPU use of this process (Linux)
    #[arg(long, value_name = "PID")]
    pub server_pid: Option<u32>,
    /// Text to repeat in the result
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    pub label: String,
    #[command(flatten)]
    pub onlookers: Onlookers,
    #[command(flatten)]
    pub role: Option<Role>,
}

/// What the supervisor adds to the command line to make a process a federate.
#[derive(clap::Args)]
pub struct Role {
    #[arg(long = "child-index", hide = true, required = false, requires = "federation")]
    pub index: usize,
    #[arg(long = "child-federation", hide = true, required = false, requires = "index")]
    pub federation: String,
}

impl Role {
    pub fn arguments(&self) -> [String; 2] {
        [format!("--child-index={}", self.index), format!("--child-federation={}", self.federation)]
    }
}

impl Options {
    /// Where the federate that has this role connects.
    pub fn address_for(&self, role: &Role) -> &str {
        self.edge.as_ref().filter(|_| role.index > 0).unwrap_or(&self.rti)
    }

    fn checked(self) -> Result<Self, clap::Error> {
        let allowed = self.workload.scale().allowed_federates;
        if !allowed.contains(&self.federates()) {
            let complaint = match allowed.into_inner() {
                (least, most) if least == most => format!("must be {least}"),
                (least, most) => format!("must be from {least} to {most}"),
            };
            let complaint = format!("--federates {complaint} for this workload");
            return Err(Self::command().error(ErrorKind::ValueValidation, complaint));
        }
        Ok(self)
    }

    pub fn federates(&self) -> usize {
        self.federates.unwrap_or(self.workload.scale().federates)
    }

    /// One for each federate, but avatars share two.
    pub fn processes(&self) -> usize {
        if matches!(self.workload, Workload::Avatars) { 2 } else { self.federates() }
    }

    pub fn modules(&self) -> Result<Vec<FomModule>> {
        let mut modules = vec![FomModule::new("rti-bench.xml", include_str!("fom.xml"))];
        if let Some(folder) = &self.modules {
            for entry in
                fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
            {
                let path = entry?.path();
                if path.extension().is_some_and(|it| it == "xml") {
                    modules.push(read_module(path)?);
                }
            }
            ensure!(modules.len() > 1, "{} has no .xml file", folder.display());
        }
        Ok(modules)
    }

    pub fn count(&self) -> u64 {
        self.count.unwrap_or(self.workload.scale().count).into()
    }
}
