//! The commands, one to a file.

mod cluster;
mod compare;
mod completions;
mod demo;
mod export;
mod federations;
mod fom_check;
mod fom_generate;
mod fom_merge;
mod fom_show;
mod inspect;
mod new;
mod record;
mod replay;
mod steer;
mod tail;
mod user;

use std::process::ExitCode;

use clap::Subcommand;

use crate::{admin::Admin, output::Output};

#[derive(Subcommand)]
pub enum Command {
    /// Run an air-traffic exercise on an RTI of its own, and check the result
    Demo(demo::Args),
    /// List the running federations
    Federations,
    #[command(flatten)]
    Inspect(inspect::Command),
    #[command(flatten)]
    Steer(steer::Command),
    /// Show the nodes of a cluster, or drain one
    Cluster(cluster::Args),
    /// Show a federation's traffic as it happens, decoded
    Tail(tail::Args),
    /// Write all of a federation's traffic to an MCAP file
    Record(record::Args),
    /// Play a recording into a federation
    Replay(replay::Args),
    /// Print a recording decoded, as CSV or, with --json, as JSON Lines
    Export(export::Args),
    /// Measure how well a recording or a CSV file agrees with a reference
    Compare(Box<compare::Args>),
    /// Print an entry for the daemon's file of users, with a new token or a password
    User(user::Args),
    /// Work with object model files
    #[command(subcommand)]
    Fom(FomCommand),
    /// Make a crate with a typed federate for an object model
    New(new::Args),
    /// Print a script that has a shell complete these commands
    Completions(completions::Args),
}

#[derive(Subcommand)]
pub enum FomCommand {
    /// Load and merge modules as the RTI would, and report what is wrong with them
    Check(fom_check::Args),
    /// Print the class trees, and the byte layouts of the datatypes that they use
    Show(fom_show::Args),
    /// Print the modules merged into one IEEE 1516-2025 file
    Merge(fom_merge::Args),
    /// Print Rust types for the classes and datatypes; they need only federate-sdk
    Generate(fom_generate::Args),
}

impl Command {
    pub fn run(self, admin: &Admin, output: Output) -> anyhow::Result<ExitCode> {
        match self {
            Self::Demo(args) => demo::run(&args, admin, output),
            Self::Federations => federations::run(admin, output),
            Self::Inspect(command) => command.run(admin, output).map(|()| ExitCode::SUCCESS),
            Self::Cluster(args) => cluster::run(args, admin, output).map(|()| ExitCode::SUCCESS),
            Self::Tail(args) => tail::run(&args, admin, output),
            Self::Record(args) => record::run(&args, admin, output),
            Self::Replay(args) => replay::run(&args, output),
            Self::Export(args) => export::run(&args, output),
            Self::Compare(args) => compare::run(&args, output),
            Self::Fom(FomCommand::Check(args)) => fom_check::run(&args, output),
            Self::Fom(FomCommand::Show(args)) => fom_show::run(&args, output),
            Self::Fom(FomCommand::Merge(args)) => fom_merge::run(&args, output),
            Self::Fom(FomCommand::Generate(args)) => fom_generate::run(&args, output),
            Self::Steer(command) => command.run(admin, output),
            Self::User(args) => user::run(args, output),
            Self::New(args) => new::run(&args, output),
            Self::Completions(args) => completions::run(&args, output),
        }
    }
}
