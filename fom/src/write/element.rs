//! A tree of XML elements, and its text.

use std::fmt::{self, Display};

use crate::diagnostic::is_control;
use crate::omt::About;

pub(super) struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new(), text: String::new(), children: Vec::new() }
    }

    /// A row of a table, which begins with the name of what it defines.
    pub fn row(kind: &'static str, name: &str) -> Self {
        Self::new(kind).cell("name", Some(name))
    }

    pub fn attribute(mut self, name: &'static str, value: impl Display) -> Self {
        self.attributes.push((name, value.to_string()));
        self
    }

    /// Adds an element for each of `values`, which is usually an `Option`.
    pub fn cell(self, name: &'static str, values: impl IntoIterator<Item: Display>) -> Self {
        let cell = |text| Self { text, ..Self::new(name) };
        self.children(values.into_iter().map(|value| cell(value.to_string())))
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Adds `table`, unless it is empty.
    pub fn table(self, table: Self) -> Self {
        self.children((!table.children.is_empty()).then_some(table))
    }

    /// Adds the semantics, and the references to notes for this row and the cells it has so far.
    pub fn about(self, about: &About) -> Self {
        self.cell("semantics", &about.semantics).notes(about)
    }

    pub fn notes(mut self, about: &About) -> Self {
        for reference in &about.notes {
            let annotated = match &reference.property {
                None => Some(&mut self),
                Some(property) => self.children.iter_mut().find(|cell| cell.name == property),
            };
            let Some(Self { attributes, .. }) = annotated else { continue };
            let labels = reference.labels.join(" ");
            match attributes.iter_mut().find(|attribute| attribute.0 == "noteReferences") {
                Some((_, earlier)) => *earlier = format!("{earlier} {labels}"),
                None => attributes.push(("noteReferences", labels)),
            }
        }
        self
    }

    fn write(&self, indent: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, attributes, text, children } = self;
        write!(f, "{:indent$}<{name}", "")?;
        attributes
            .iter()
            .try_for_each(|(name, value)| write!(f, " {name}=\"{}\"", escape(value)))?;
        if children.is_empty() {
            return writeln!(f, ">{}</{name}>", escape(text));
        }
        writeln!(f, ">")?;
        children.iter().try_for_each(|child| child.write(indent + 1, f))?;
        writeln!(f, "{:indent$}</{name}>", "")
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(0, f)
    }
}

/// XML has no way to write most control characters. The others become references, so that a
/// terminal does not obey them.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in quick_xml::escape::escape(text).chars() {
        match c {
            '\t' | '\n' => escaped.push(c),
            '\0'..='\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push('\u{fffd}'),
            _ if is_control(c) => escaped += &format!("&#{};", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    escaped
}
