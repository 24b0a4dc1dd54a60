//! `rtictl federations`: what is running.

use std::fmt;
use std::process::ExitCode;

use rti_protocol::admin::FederationStatus;
use serde::Serialize;

use crate::{admin::Admin, output::Output, text};

pub fn run(admin: &Admin, output: Output) -> anyhow::Result<ExitCode> {
    output.print(&Federations(admin.get("federations", &[])?))?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
struct Federations(Vec<FederationStatus>);

impl fmt::Display for Federations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("no federation is running");
        }
        let row = |federation: &FederationStatus| {
            [
                text::name(&federation.name),
                federation.federates.to_string(),
                federation.objects.to_string(),
                federation.time_type.clone(),
            ]
        };
        text::table(f, ["NAME", "FEDERATES", "OBJECTS", "TIME TYPE"], self.0.iter().map(row))
    }
}
