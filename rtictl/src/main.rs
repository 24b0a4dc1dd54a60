//! `rtictl`, the operator's command line.
//!
//! The exit status is 0 when all is fine, 1 when the thing checked or asked for failed, and 2 for
//! wrong usage.

mod admin;
mod commands;
mod modules;
mod output;
mod stop;
mod text;
mod traffic;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use admin::Admin;
use commands::Command;
use output::Output;

/// Operate the Partita RTI and check object models.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(flatten)]
    admin: Admin,
    #[command(flatten)]
    output: Output,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let Cli { admin, output, command } = Cli::parse();
    command.run(&admin, output).unwrap_or_else(|error| {
        // If standard error is closed too, the exit status is all there is.
        let _ = writeln!(std::io::stderr(), "rtictl: {error:#}");
        ExitCode::FAILURE
    })
}
