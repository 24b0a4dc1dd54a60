//! The commands, one to a file.

mod fom_check;

use std::process::ExitCode;

use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Work with object model files
    #[command(subcommand)]
    Fom(FomCommand),
}

#[derive(Subcommand)]
pub enum FomCommand {
    /// Load and merge modules as the RTI would, and report what is wrong with them
    Check(fom_check::Args),
}

impl Command {
    pub fn run(self, output: Output) -> anyhow::Result<ExitCode> {
        match self {
            Self::Fom(FomCommand::Check(args)) => fom_check::run(&args, output),
        }
    }
}
