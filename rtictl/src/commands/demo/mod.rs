//! `rtictl demo`: an air-traffic exercise on an RTI of its own.
//!
//! | Module | Job |
//! |---|---|
//! | `airspace`, `radar` | How aircraft fly and what the radar decides, with no HLA in it |
//! | `model` | The two object models, and their encodings |
//! | `member` | What all the federates do: join, send, listen |
//! | `federates` | The aircraft, the radar and the observer |
//! | `check` | What the observer should have seen |
//! | `summary`, `plan_view` | The output |
//! | `watch` | The exercise without an end, for the console |

mod airspace;
mod check;
mod federates;
mod member;
mod model;
mod plan_view;
mod radar;
#[cfg(test)]
mod replayed;
mod summary;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Context;
use federate_sdk::{EmbeddedRti, FederationSpec, blocking::Federate};

use self::member::{Exercise, FEDERATION};
use self::model::{BuiltIn, Model, Rpr};
use self::summary::Summary;
use crate::{admin::Admin, output::Output};

#[derive(clap::Args)]
pub struct Args {
    /// Use the RPR FOM 2.0 modules in this folder instead of the built-in object model
    #[arg(long, value_name = "DIR")]
    rpr: Option<PathBuf>,
    /// Keep it running until Ctrl-C, with the console and the admin API at the --admin address
    #[arg(long)]
    watch: bool,
}

pub fn run(args: &Args, admin: &Admin, output: Output) -> anyhow::Result<ExitCode> {
    let model: &dyn Model = match &args.rpr {
        Some(folder) => &Rpr::read(folder)
            .with_context(|| format!("cannot use {folder:?} as the RPR FOM 2.0"))?,
        None => &BuiltIn,
    };
    let rti = EmbeddedRti::start().context("cannot start an RTI")?;
    let exercise = create(&rti, model)?;
    if args.watch {
        return watch::run(exercise, rti, admin, output).map(|()| ExitCode::SUCCESS);
    }
    let start = Instant::now();
    let seen = federates::run(exercise, rti)?;
    let summary = Summary::new(exercise, start.elapsed(), check::compare(&seen), seen);
    output.print(&summary)?;
    Ok(if summary.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn create<'a>(rti: &EmbeddedRti, model: &'a dyn Model) -> anyhow::Result<Exercise<'a>> {
    let address = rti.listen("127.0.0.1:0").context("cannot listen on loopback")?;
    let spec =
        model.modules().into_iter().fold(FederationSpec::new(FEDERATION), |s, m| s.module(m));
    Federate::connect(address)?.create_federation_execution(&spec)?;
    Ok(Exercise { address, model })
}
