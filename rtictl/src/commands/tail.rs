//! `rtictl tail`: a federation's traffic as it happens.

use std::process::ExitCode;

use rti_protocol::tap::{Entry, Event, Kind, Scene, seconds};

use crate::{
    admin::Admin,
    output::{self, Output},
    traffic::{self, Fidelity, Line, Live, Selection},
};

#[derive(clap::Args)]
pub struct Args {
    /// The federation's name
    federation: String,
    #[command(flatten)]
    selection: Selection,
}

/// How often skipped messages are reported, in nanoseconds.
const REPORT_EVERY: u64 = 1_000_000_000;

pub fn run(args: &Args, admin: &Admin, output: Output) -> anyhow::Result<ExitCode> {
    let mut live = Live::open(admin, &args.federation, Fidelity::Lossy)?;
    let (mut scene, filter) = (Scene::default(), args.selection.filter());
    output::stream(|out| {
        let (mut skipped, mut reported, mut wall) = (0, 0, 0);
        loop {
            let batch = live.next()?;
            if let Some(batch) = &batch {
                let is_first = std::mem::replace(&mut wall, batch.wall) == 0;
                for sighting in traffic::sightings(&mut scene, wall, batch.events)? {
                    match sighting.event {
                        Event::Skipped { count } => skipped += count,
                        _ if !filter.admits(&sighting) => {}
                        _ => sighting.entry().map_or(Ok(()), |it| output.line(out, &Line(it)))?,
                    }
                }
                if let Some(model) = scene.model().filter(|_| is_first) {
                    args.selection.warn_of_unknown(model, output);
                }
            }
            if skipped > 0 && (batch.is_none() || wall.abs_diff(reported) >= REPORT_EVERY) {
                let (kind, count) = (Kind::Skipped, Some(std::mem::take(&mut skipped)));
                output.line(
                    out,
                    &Line(Entry { wall: seconds(wall), kind, count, ..Entry::default() }),
                )?;
                reported = wall;
            }
            out.flush()?;
            if batch.is_none() {
                return Ok(());
            }
        }
    })?;
    Ok(ExitCode::SUCCESS)
}
