//! `rtictl export`: a recording, decoded, as CSV or JSON Lines.

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::Result;
use fom::encoding::dynamic::Value;
use rti_protocol::{LogicalTime, tap::Entry};
use rti_validation::is_number;

use crate::{
    output::{self, Output},
    text::Printable,
    traffic::{Line, Recording, Selection, for_each_leaf},
};

#[derive(clap::Args)]
pub struct Args {
    /// A file from `rtictl record`
    file: PathBuf,
    #[command(flatten)]
    selection: Selection,
}

pub const COLUMNS: [&str; 14] = [
    "entry",
    "wall",
    "time",
    "kind",
    "federate",
    "class",
    "object",
    "field",
    "value",
    "label",
    "order",
    "transportation",
    "tag",
    "regions",
];

pub fn run(args: &Args, output: Output) -> Result<ExitCode> {
    let (mut recording, filter) = (Recording::open(&args.file)?, args.selection.filter());
    let mut entries = recording.by_ref().filter(|it| filter.admits(it)).filter_map(|it| it.entry());
    output::stream(|out| match output.is_json() {
        true => entries.try_for_each(|entry| output.line(out, &Line(entry))),
        false => write_csv(out, entries),
    })?;
    recording.scene().model().inspect(|model| args.selection.warn_of_unknown(model, output));
    recording.flaw().inspect(|flaw| output.warn(Printable(flaw)));
    Ok(ExitCode::SUCCESS)
}

/// A row for each number or string in an entry's values, so that the columns suit any class.
fn write_csv(out: &mut dyn Write, entries: impl Iterator<Item = Entry>) -> Result<()> {
    let mut csv =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
    let mut write = |row: [&str; COLUMNS.len()]| {
        csv.write_record(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => std::io::Error::other(format!("{other:?}")),
        })
    };
    write(COLUMNS)?;
    for (number, entry) in (1u64..).zip(entries) {
        let mut leaves = Vec::new();
        for_each_leaf(entry.values.iter().flatten(), |path, it| {
            leaves.push((text(path), cell(it)))
        });
        if leaves.is_empty() {
            leaves.push(Default::default());
        }
        let [number, wall, kind] =
            [number.to_string(), entry.wall.to_string(), entry.kind.to_string()];
        let [federate, class, object, label, transportation] =
            [entry.federate, entry.class, entry.object, entry.label, entry.transportation]
                .map(|name| text(&name.unwrap_or_default()));
        let [time, order, tag, regions] = [
            entry.time.map(|time| LogicalTime::from(time).to_string()),
            entry.order.map(|order| format!("{order:?}")),
            entry.tag.as_ref().map(cell),
            entry.regions.map(|it| serde_json::to_string(&it)).transpose()?.map(|it| text(&it)),
        ]
        .map(Option::unwrap_or_default);
        for (field, value) in &leaves {
            write([
                &number,
                &wall,
                &time,
                &kind,
                &federate,
                &class,
                &object,
                field,
                value,
                &label,
                &order,
                &transportation,
                &tag,
                &regions,
            ])?;
        }
    }
    Ok(csv.flush()?)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Nothing | Value::Array(_) | Value::Record(_) => String::new(),
        Value::Boolean(value) => value.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) if number.is_finite() => format!("{number:?}"),
        Value::Float(other) => text(&other.to_string()),
        Value::Text(string) if !is_like_formula(string) && is_number(string.trim()) => {
            format!("'{}", Printable(string))
        }
        Value::Text(string) => text(string),
        // Bare hex digits can look like a number.
        Value::Bytes(bytes) => format!("0x{}", hex::encode(bytes)),
    }
}

/// Text that a terminal would not obey, nor a spreadsheet take for a formula.
fn text(text: &str) -> String {
    let guard = if is_like_formula(text) { "'" } else { "" };
    format!("{guard}{}", Printable(text))
}

/// A cell without the guard that [`text`] gave it.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_like_formula(text)).unwrap_or(cell)
}

fn is_like_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}
