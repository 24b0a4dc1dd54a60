//! A layout as a table of offsets, for people who have to find a fault in bytes.

use serde::Serialize;

use super::*;
use crate::encoding::framing::COUNT;

/// A stretch of a value: a field, an alternative, a count or padding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Part {
    /// Where it starts, unless that varies.
    pub offset: Option<usize>,
    /// How long it is, unless that varies.
    pub size: Option<usize>,
    /// Its name in the model, or what it is, in parentheses.
    pub name: String,
    /// Its datatype, if the model gives it one.
    pub datatype: Option<String>,
    /// What chooses an alternative, or gives the length of an array.
    pub condition: Option<String>,
}

impl Part {
    fn of(name: &str, layout: &Layout) -> Self {
        Self { datatype: Some(layout.to_string()), size: layout.size, ..Self::named(name) }
    }

    fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn count(name: &str) -> Self {
        Self { size: Some(COUNT), ..Self::named(name) }
    }
}

/// Parts so far, and where they end.
struct Table(Vec<Part>, Option<usize>);

impl Table {
    fn pad(&mut self, boundary: usize) {
        let Some(end) = self.1 else { return };
        let size = end.next_multiple_of(boundary) - end;
        if size > 0 {
            self.add(1, Part { size: Some(size), ..Part::named("(padding)") });
        }
    }

    fn add(&mut self, boundary: usize, part: Part) {
        self.pad(boundary);
        let offset = self.1;
        self.1 = offset.zip(part.size).map(|(offset, size)| offset + size);
        self.0.push(Part { offset, ..part });
    }
}

impl Layout {
    /// What a record or a variable array is made of, one level deep. Padding is listed as far as
    /// offsets are fixed. The alternatives of a variant record all have the same offset.
    pub fn parts(&self) -> Vec<Part> {
        let mut table = Table(Vec::new(), Some(0));
        match self.underlying() {
            Shape::Array(Array { element, length: ArrayLength::Counted }) => {
                table.add(1, Part::count("(count)"));
                table
                    .add(element.alignment, Part { size: None, ..Part::of("(elements)", element) });
            }
            Shape::Record(fields) => {
                for Field { name, layout, count } in fields {
                    let condition =
                        count.as_ref().map(|it| format!("length {}", it.spelled(str::to_owned)));
                    table.add(layout.alignment, Part { condition, ..Part::of(name, layout) });
                }
            }
            Shape::Variant(record) => {
                table.add(1, Part::of(&record.discriminant_name, &record.discriminant));
                if let Some(boundary) = record.framing.length_boundary() {
                    table.add(boundary, Part::count("(length)"));
                }
                table.pad(record.framing.alternative_boundary());
                for Alternative { name, values, layout } in &record.alternatives {
                    let Some(layout) = layout else { continue };
                    let condition = Some(record.condition(values.as_deref()));
                    table.0.push(Part { offset: table.1, condition, ..Part::of(name, layout) });
                }
            }
            _ => {}
        }
        table.0
    }
}

impl VariantRecord {
    fn condition(&self, values: Option<&[i128]>) -> String {
        let name = |&value: &i128| match &self.discriminant.shape {
            Shape::Enumeration(it) => it.name_of(value).map_or(value.to_string(), str::to_owned),
            _ => (value == 1).to_string(),
        };
        values.map_or("otherwise".into(), |values| {
            format!("when {}", values.iter().map(name).collect::<Vec<_>>().join(", "))
        })
    }
}
