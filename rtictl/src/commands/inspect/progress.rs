//! `rtictl sync-points` and `rtictl saves`.

use std::time::Duration;

use rti_protocol::{
    LogicalTime,
    admin::{PointStatus, Progress, SavesStatus, StoredSave, span},
};

use super::Subject;
use crate::{admin::Admin, output::Output, text};

pub fn points(subject: &Subject, admin: &Admin, output: Output) -> anyhow::Result<()> {
    output.print_with(&subject.get(admin, "sync-points", &[])?, |f, points: &Vec<PointStatus>| {
        if points.is_empty() {
            return f.write_str("no synchronization point is open");
        }
        let row = |it: &PointStatus| {
            [text::name(&it.label), text::names(&it.achieved), text::names(&it.awaited)]
        };
        text::table(f, ["LABEL", "ACHIEVED BY", "AWAITED"], points.iter().map(row))
    })
}

pub fn saves(subject: &Subject, admin: &Admin, output: Output) -> anyhow::Result<()> {
    output.print_with(&subject.get(admin, "saves", &[])?, |f, saves: &SavesStatus| {
        for (verb, progress) in [("SAVING", &saves.saving), ("RESTORING", &saves.restoring)] {
            if let Some(Progress { label, time, untold, working, done }) = progress {
                let time = time.map_or("-".into(), |time| LogicalTime::from(time).to_string());
                let row = [
                    text::name(label),
                    time,
                    text::names(untold),
                    text::names(working),
                    text::names(done),
                ];
                text::table(f, [verb, "TIME", "NOT TOLD", "WORKING", "DONE"], [row])?;
                f.write_str("\n\n")?;
            }
        }
        if saves.stored.is_empty() {
            return f.write_str("no save is on disk");
        }
        let row = |save: &StoredSave| {
            let label = save.label.as_deref().map_or("(damaged)".into(), text::name);
            let age = span(Duration::try_from_secs_f64(save.seconds_ago).unwrap_or_default());
            [label, age, save.bytes.to_string(), save.file.clone()]
        };
        text::table(f, ["LABEL", "AGE", "BYTES", "FILE"], saves.stored.iter().map(row))
    })
}
