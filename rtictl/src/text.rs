//! Lays out text for a terminal.

use std::fmt::{self, Write as _};
use std::io::Write as _;

use tabwriter::TabWriter;

/// Text from elsewhere, with escapes for whatever a terminal would obey or hide.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // These need escapes only in a literal.
        const HARMLESS: [char; 3] = ['"', '\'', '\\'];
        for piece in self.0.split_inclusive(HARMLESS) {
            let text = piece.trim_end_matches(HARMLESS);
            write!(f, "{}{}", text.escape_debug(), &piece[text.len()..])?;
        }
        Ok(())
    }
}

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
