//! `rtictl federates`: a federation's members, and where each stands in time.

use std::fmt;
use std::process::ExitCode;

use rti_protocol::LogicalTime;
use rti_protocol::admin::{FederateStatus, Time};
use serde::Serialize;

use crate::{admin::Admin, output::Output, text};

#[derive(clap::Args)]
pub struct Args {
    /// The federation's name
    #[arg(value_name = "NAME")]
    federation: String,
}

pub fn run(args: &Args, admin: &Admin, output: Output) -> anyhow::Result<ExitCode> {
    output.print(&Federates(admin.get("federates", &[("federation", &args.federation)])?))?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
struct Federates(Vec<FederateStatus>);

impl fmt::Display for Federates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("no federate is joined");
        }
        let header =
            ["HANDLE", "NAME", "TYPE", "TIMING", "TIME", "REQUESTED", "LOOKAHEAD", "GALT", "HELD"];
        text::table(f, header, self.0.iter().map(row))
    }
}

fn row(federate: &FederateStatus) -> [String; 9] {
    let time = |time: Option<Time>| time.map_or("-".into(), |t| LogicalTime::from(t).to_string());
    let timing = match (federate.regulating, federate.constrained) {
        (true, true) => "both",
        (true, false) => "regulating",
        (false, true) => "constrained",
        (false, false) => "-",
    };
    [
        federate.handle.to_string(),
        text::name(&federate.name),
        text::name(&federate.federate_type),
        timing.to_owned(),
        time(Some(federate.time)),
        time(federate.requested_time),
        time(federate.lookahead),
        time(federate.galt),
        federate.held_messages.to_string(),
    ]
}
