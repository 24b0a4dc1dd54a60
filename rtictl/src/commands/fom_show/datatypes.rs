//! Byte layouts, one level to a datatype.

use std::collections::BTreeMap;
use std::fmt;

use fom::encoding::dynamic::{Layout, Layouts, Part, Shape, Value};
use serde::Serialize;

use crate::text::{self, Printable};

/// Some enumerations run to thousands.
const ENUMERATORS_UNASKED: usize = 8;

#[derive(Serialize)]
pub struct Datatype {
    name: String,
    #[serde(flatten)]
    content: Content,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content {
    Layout {
        form: String,
        size: Option<usize>,
        boundary: usize,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        parts: Vec<Part>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        enumerators: Vec<Enumerator>,
        #[serde(skip)]
        is_asked_for: bool,
    },
    Faulty {
        error: String,
    },
}

#[derive(Serialize)]
struct Enumerator {
    name: String,
    value: Value,
}

/// The datatypes that were `asked` for or are `used`, and their components. Those asked for come
/// first, and the rest by name.
pub fn describe<'a>(
    asked: &'a [String],
    used: impl Iterator<Item = &'a String>,
    layouts: &mut Layouts,
) -> Vec<Datatype> {
    let mut described = BTreeMap::new();
    let mut pending: Vec<_> = asked.iter().chain(used).cloned().collect();
    while let Some(name) = pending.pop() {
        let is_asked_for = asked.contains(&name);
        described.entry((!is_asked_for, name)).or_insert_with_key(|(_, name)| {
            match layouts.get(name) {
                Ok(layout) => {
                    pending.extend(named_components(&layout));
                    Content::of(&layout, is_asked_for)
                }
                Err(error) => Content::Faulty { error: error.to_string() },
            }
        });
    }
    described.into_iter().map(|((_, name), content)| Datatype { name, content }).collect()
}

/// An alias is described as what it stands for, so that needs no entry of its own.
fn named_components(layout: &Layout) -> Vec<String> {
    let names =
        |part: &Layout| part.name.clone().map_or_else(|| named_components(part), |it| vec![it]);
    layout.underlying().components().into_iter().flat_map(|part| names(part)).collect()
}

impl Content {
    fn of(layout: &Layout, is_asked_for: bool) -> Self {
        let mut enumerators = Vec::new();
        if let Shape::Enumeration(enumeration) = layout.underlying() {
            for (name, &value) in &enumeration.enumerators {
                enumerators.push(Enumerator { name: name.clone(), value: Value::Integer(value) });
            }
        }
        let (form, size, boundary) = (layout.form(), layout.size, layout.alignment);
        Self::Layout { form, size, boundary, parts: layout.parts(), enumerators, is_asked_for }
    }
}

impl fmt::Display for Datatype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", Printable(&self.name))?;
        let (parts, enumerators, is_asked_for) = match &self.content {
            Content::Faulty { error } => return write!(f, "no layout: {error}"),
            Content::Layout { form, size, boundary, parts, enumerators, is_asked_for } => {
                write!(f, "{}; size {}, boundary {boundary}", Printable(form), number(*size))?;
                (parts, enumerators, *is_asked_for)
            }
        };
        if !parts.is_empty() {
            let rows = parts.iter().map(|Part { offset, size, name, datatype, condition }| {
                let [datatype, condition] =
                    [datatype, condition].map(|it| it.clone().unwrap_or_default());
                [format!("  {}", number(*offset)), number(*size), name.clone(), datatype, condition]
            });
            writeln!(f)?;
            text::table(f, ["  OFFSET", "SIZE", "NAME", "DATATYPE", ""], rows)?;
        }
        let listed = if is_asked_for { enumerators.len() } else { ENUMERATORS_UNASKED };
        for Enumerator { name, value } in enumerators.iter().take(listed) {
            write!(f, "\n  {} {}", value.as_integer().unwrap_or_default(), Printable(name))?;
        }
        if enumerators.len() > listed {
            write!(f, "\n  and {} more, which --datatype lists", enumerators.len() - listed)?;
        }
        Ok(())
    }
}

fn number(number: Option<usize>) -> String {
    number.map_or("varies".into(), |number| number.to_string())
}
