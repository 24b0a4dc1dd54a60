//! `rti-bench` times a workload against a running RTI and checks all that the RTI delivers.
//!
//! The process that the user starts is the [`supervisor`]. It starts this program again for each
//! [`federate`], which does its part of one of the [`workloads`] and answers through a [`tether`].
//! The result is a [`report`]. The [`suites`] make many such runs, some of them on the bare [`relay`].
//!
//! The exit status is 0 for a run that passed, 1 for one that failed, and 2 for wrong usage.

mod api;
mod federate;
mod measurement;
mod onlooker;
mod options;
mod output;
mod payload;
mod relay;
mod report;
mod suites;
mod supervisor;
mod tether;
mod usage;
mod workloads;

use std::process::ExitCode;

use anyhow::Result;

use crate::{
    options::{Command, Options, Request},
    supervisor::Supervisor,
    tether::Tether,
};

fn main() -> ExitCode {
    let passed = match Request::from_command_line() {
        Request::Workload(options) => match &options.role {
            Some(role) => {
                federate::run(&options, role, &Tether::attach(), options.address_for(role).into())
                    .map(|()| true)
            }
            None => benchmark(&options),
        },
        Request::Command(Command::Compare(compare)) => compare.run(),
        Request::Command(Command::Scale(scale)) => scale.run(),
        Request::Command(Command::Breadth(breadth)) => breadth.run(),
        Request::Command(Command::Cluster(cluster)) => cluster.run(),
        Request::Command(Command::Launch(launch)) => launch.run(),
        Request::Command(Command::Relay) => relay::server::run(),
    };
    match passed.inspect_err(|error| output::remark(&format!("{error:#}"))) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn benchmark(options: &Options) -> Result<bool> {
    let report = Supervisor::run(options, Supervisor::start_process);
    output::print(&serde_json::to_string(&report)?)?;
    Ok(report.ok)
}
