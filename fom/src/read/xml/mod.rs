//! The XML formats of 2000, 2010 and 2025, read as one: any edition's spelling is taken anywhere.

mod classes;
mod datatypes;
mod identification;
mod notation;
mod tables;
mod tree;

use super::builder::Builder;
use crate::merge::union::Definition;
use crate::omt::{About, Identification, Keyword, NoteReference, Stated, Table};
use crate::{Error, Format, limits};
use tree::{Document, Node};

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(Format, Identification), Error> {
    let document = tree::parse(text, &builder.start, &mut builder.union.warnings)?;
    let root = &document.root;
    if root.name != "objectModel" {
        let cause = format_args!(
            "the file is not an object model: its root element is <{}>, not <objectModel>",
            root.name
        );
        return Err(builder.invalid(root.line, cause));
    }
    if list_items(root) > limits::NODES {
        let cause = format!("the file has more than the limit of {} list items", limits::NODES);
        return Err(Error::unreadable(&builder.start, cause));
    }
    let format = format(&document);
    if format != Format::Ieee2000 && !document.namespace.starts_with(IEEE_NAMESPACE) {
        builder.warn(root.line, format_args!("the namespace is not {IEEE_NAMESPACE}{format}"));
    }

    let identification = identification::read(root);
    classes::read(root, builder)?;
    tables::read(root, builder)?;
    datatypes::read(root, builder)?;

    root.unvisited(&mut |node, parent| {
        let (name, parent) = (node.name, parent.name);
        if !node.is_attribute {
            builder.warn(node.line, format_args!("unexpected <{name}> in <{parent}> is ignored"));
        } else if annotated_property(node).is_none() && name != "DTDversion" {
            builder.warn(node.line, format_args!("unexpected \"{name}\" on <{parent}> is ignored"));
        }
    });
    Ok((format, identification))
}

const IEEE_NAMESPACE: &str = "http://standards.ieee.org/IEEE1516-";

/// Goes by the namespace and, failing that, by how names are written.
fn format(document: &Document) -> Format {
    fn has_name_attribute(node: &Node) -> bool {
        (node.is_attribute && node.name == "name") || node.children.iter().any(has_name_attribute)
    }
    if document.namespace.contains("1516-202") {
        Format::Ieee2025
    } else if !document.namespace.contains("1516-2010") && has_name_attribute(&document.root) {
        Format::Ieee2000
    } else {
        Format::Ieee2010
    }
}

/// The items in cells that hold lists. Two bytes of text become an allocation each.
fn list_items(node: &Node) -> usize {
    let is_list =
        matches!(node.name, "value" | "values" | "dimensions" | "cardinality" | "enumerator")
            || annotated_property(node).is_some();
    let own = if is_list { notation::words(node.text()).count() } else { 0 };
    own + node.children.iter().map(list_items).sum::<usize>()
}

/// If `node` refers to notes, the property they are about: empty for its own element.
fn annotated_property<'a>(node: &Node<'a>) -> Option<&'a str> {
    match node.name {
        _ if !node.is_attribute => None,
        "notes" | "noteReferences" => Some(""),
        name => name.strip_suffix("Notes"),
    }
}

/// The references to notes on `node` and on its properties.
fn note_references(node: &Node) -> Vec<NoteReference> {
    let own = node.children.iter().filter_map(|marker| Some((annotated_property(marker)?, marker)));
    let properties = node.children.iter().filter(|child| !child.text().is_empty());
    let on_properties = properties.flat_map(|property| {
        let markers = property.children.iter().filter(|m| annotated_property(m).is_some());
        markers.map(|marker| (property.name, marker))
    });
    let reference = |(property, marker): (&str, &Node)| NoteReference {
        property: (!property.is_empty()).then(|| property.to_owned()),
        labels: notation::words(marker.text()).map(str::to_owned).collect(),
    };
    own.chain(on_properties).map(reference).collect()
}

/// The cells that many tables have.
impl Builder {
    fn about(&self, node: &Node) -> About {
        let semantics = ["semantics", "outputDataSemantics", "description"];
        About {
            place: self.place(node.line),
            semantics: semantics.into_iter().find_map(|name| node.string(name)),
            notes: note_references(node),
        }
    }

    /// Reads each of `rows`, and keeps it under the name it gives.
    fn table<'n, T: Definition>(
        &mut self,
        rows: impl Iterator<Item = &'n Node<'n>>,
        read: impl Fn(&mut Self, &Node) -> Result<T, Error>,
    ) -> Result<Table<T>, Error> {
        let mut table = Table::new();
        for node in rows {
            let name = self.name(T::KIND, name_of(node), node.line)?;
            let row = read(self, node)?;
            self.union.row(&mut table, name, row, "")?;
        }
        Ok(table)
    }

    /// A keyword that only describes, so that a wrong one can be passed over.
    fn keyword<K: Keyword>(&mut self, node: &Node, property: &str) -> Option<K> {
        let (word, line) = node.cell(property)?;
        let keyword = K::from_word(word);
        if keyword.is_none() {
            self.warn(line, format_args!("{}, and is ignored", K::refusal(property, word)));
        }
        keyword
    }

    /// A value that decides run-time behaviour. `expected` describes what `parse` accepts.
    fn stated<T>(
        &self,
        node: &Node,
        property: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<Stated<T>>, Error> {
        let Some((text, line)) = node.cell(property) else { return Ok(None) };
        let refusal =
            || self.invalid(line, format_args!("{property} \"{text}\" is not {expected}"));
        Ok(Some(Stated { value: parse(text).ok_or_else(refusal)?, place: self.place(line) }))
    }

    fn stated_keyword<K: Keyword>(
        &self,
        node: &Node,
        property: &str,
    ) -> Result<Option<Stated<K>>, Error> {
        node.cell(property).map(|(word, line)| self.binding(property, word, line)).transpose()
    }
}

/// Unlike in other cells, `NA` is a name like any other here.
fn name_of<'n>(node: &'n Node) -> Option<&'n str> {
    node.child("name").or_else(|| node.child("label")).map(Node::text)
}
