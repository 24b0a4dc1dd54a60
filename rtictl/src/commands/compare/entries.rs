//! Takes messages from a recording, and from each form of its export.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rti_protocol::{admin::Time, tap::Kind};
use rti_validation::{Run, Table};
use serde::Deserialize;

use super::{
    numbers::Numbers,
    signals::{Message, Signals},
};
use crate::{commands::export, text::Printable, traffic::Recording};

pub fn recording(path: &Path, mut signals: Signals<'_>) -> Result<Run> {
    let mut recording = Recording::open(path)?;
    for entry in recording.by_ref().filter_map(|sighting| sighting.entry()) {
        let time = entry.time.map(|time| match time {
            Time::Integer(time) => time as f64,
            Time::Float(time) => time,
        });
        let names = [&entry.federate, &entry.class, &entry.object].map(or_empty);
        let message = Message { kind: entry.kind, wall: entry.wall, time, names };
        signals.add_values(&message, entry.values.iter().flatten());
    }
    let mut run = signals.finish();
    run.warnings.extend(recording.flaw());
    Ok(run)
}

pub fn exported_json(bytes: &[u8], mut signals: Signals<'_>) -> Result<Run> {
    #[derive(Deserialize)]
    struct Entry {
        wall: f64,
        kind: Kind,
        time: Option<f64>,
        federate: Option<String>,
        class: Option<String>,
        object: Option<String>,
        #[serde(default)]
        values: Numbers,
    }
    for entry in serde_json::Deserializer::from_slice(bytes).into_iter() {
        let Entry { wall, kind, time, federate, class, object, values } =
            entry.map_err(|error| {
                anyhow!("it is not from `rtictl export --json`: {}", Printable(&error.to_string()))
            })?;
        let names = [&federate, &class, &object].map(or_empty);
        signals.add_values(&Message { kind, wall, time, names }, values.fields());
    }
    Ok(signals.finish())
}

pub fn exported_csv(table: &Table<'_>, mut signals: Signals<'_>) -> Result<Run> {
    let [wall, time, kind, federate, class, object, field, value] =
        ["wall", "time", "kind", "federate", "class", "object", "field", "value"].map(|name| {
            export::COLUMNS.iter().position(|&it| it == name).expect("a column of the export")
        });
    let mut rows = table.rows();
    while let Some(row) = rows.advance() {
        let text = |column| export::unguarded(row.cell(column));
        let wrong = |column: usize| {
            format!("line {}: {:?} is no {}", row.line(), text(column), export::COLUMNS[column])
        };
        let instant = |column| {
            table.number(text(column)).filter(|it| it.is_finite()).with_context(|| wrong(column))
        };
        let message = Message {
            kind: text(kind).parse().ok().with_context(|| wrong(kind))?,
            wall: instant(wall)?,
            time: (!text(time).is_empty()).then(|| instant(time)).transpose()?,
            names: [federate, class, object].map(text),
        };
        // One number has the guard that otherwise marks text.
        let number = if text(value) == "-inf" { "-inf" } else { row.cell(value) };
        signals.add(&message, text(field), table.number(number));
    }
    Ok(signals.finish())
}

fn or_empty(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or_default()
}
