//! Lays out text for a terminal.

use std::fmt::{self, Write as _};
use std::io::Write as _;

pub use rti_protocol::admin::Printable;
use tabwriter::TabWriter;

/// Writes rows in aligned columns, with no line break after the last.
pub fn table<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    let mut cells = header.join("\t");
    for row in rows {
        write!(cells, "\n{}", row.map(|cell| Printable(&cell).to_string()).join("\t"))?;
    }
    let mut aligned = Vec::new();
    let mut columns = TabWriter::new(&mut aligned);
    columns.write_all(cells.as_bytes()).and_then(|()| columns.flush()).or(Err(fmt::Error))?;
    let aligned = String::from_utf8_lossy(&aligned);
    f.write_str(&aligned.lines().map(str::trim_end).collect::<Vec<_>>().join("\n"))
}

/// A name in a table, where an empty one would look like a gap.
pub fn name(name: &str) -> String {
    if name.trim().is_empty() { format!("{name:?}") } else { name.to_owned() }
}

/// Names in a table's cell.
pub fn names(names: &[String]) -> String {
    match names {
        [] => "-".into(),
        _ => Vec::from_iter(names.iter().map(|it| name(it))).join(", "),
    }
}

/// A class's path without the root, which every class has.
pub fn class(path: &str) -> String {
    rti_protocol::tap::Entry::class_name(path).to_owned()
}

/// Attributes in a table's cell, where there is room for only a few.
pub fn attributes(all: &[String]) -> String {
    let named = all.iter().filter(|name| *name != "HLAprivilegeToDeleteObject" || all.len() == 1);
    match &Vec::from_iter(named.cloned())[..] {
        few @ ([] | [_] | [_, _] | [_, _, _]) => names(few),
        many => format!("{} and {} more", names(&many[..2]), many.len() - 2),
    }
}
