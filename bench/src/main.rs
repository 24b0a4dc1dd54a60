//! `rti-bench` times a workload against a running RTI and checks all that the RTI delivers.
//!
//! The process that the user starts is the [`supervisor`]. It starts this program again for each
//! [`federate`], which does its part of one of the [`workloads`] and answers through a [`tether`].
//! The result is a [`report`].
//!
//! The exit status is 0 for a run that passed, 1 for one that failed, and 2 for wrong usage.

mod api;
mod federate;
mod measurement;
mod options;
mod payload;
mod report;
mod supervisor;
mod tether;
mod workloads;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::{Context, Result};

use crate::{options::Options, report::Report, supervisor::Supervisor};

fn main() -> ExitCode {
    let options = Options::from_command_line();
    let status = match &options.role {
        Some(role) => federate::run(&options, role).map(|()| ExitCode::SUCCESS),
        None => benchmark(&options),
    };
    status.unwrap_or_else(|error| {
        complain(&error);
        ExitCode::FAILURE
    })
}

fn benchmark(options: &Options) -> Result<ExitCode> {
    let mut supervisor = Supervisor::default();
    let measurements = supervisor.measure(options);
    // Made first, so that the server's peak size does not include the clearing up.
    let report = Report::new(options, &measurements);
    if measurements.is_ok()
        && let Err(error) = supervisor.dismiss()
    {
        complain(&error.context("after the measurement"));
    }
    drop(supervisor);
    writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)
        .context("cannot write to standard output")?;
    Ok(if measurements.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn complain(error: &anyhow::Error) {
    // If standard error is closed too, the exit status is all there is.
    let _ = writeln!(io::stderr(), "rti-bench: {}", report::printable(&format!("{error:#}")));
}
