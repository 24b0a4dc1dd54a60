//! `rtictl completions`: a script that has a shell complete commands and options.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, output::Output};

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read it
    shell: Shell,
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "rtictl", &mut script);
    output.print(&String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}
