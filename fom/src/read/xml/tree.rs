//! XML as a tree of local names, in which an XML attribute is a child like any other.
//!
//! The 2000 edition writes properties as XML attributes and later ones as elements, and real files
//! mix the two, so one tree serves them all. A DOCTYPE is skipped unread, and no entity is expanded
//! beyond character references and XML's own five.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::name::{PrefixDeclaration, QName};
use quick_xml::{Reader, XmlVersion};

use crate::diagnostic::Warnings;
use crate::read::lines::Lines;
use crate::{Error, Place, limits};

#[derive(Default)]
pub(super) struct Node<'a> {
    pub name: &'a str,
    pub line: u32,
    pub is_attribute: bool,
    pub children: Vec<Node<'a>>,
    text: Cow<'a, str>,
    /// Whether a reader has asked for it. What none has asked for is reported as ignored.
    visited: Cell<bool>,
}

impl<'a> Node<'a> {
    /// The children of this name.
    pub fn each(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name).map(Self::visit)
    }

    /// The first child of this name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.each(name).next()
    }

    /// The rows of every table of this name.
    pub fn rows(&self, table: &str, row: &str) -> impl Iterator<Item = &Self> {
        self.each(table).flat_map(move |table| table.each(row))
    }

    pub fn visit(&self) -> &Self {
        self.visited.set(true);
        self
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// The text, unless it is empty or says that there is none.
    pub fn value(&self) -> Option<&str> {
        Some(self.text()).filter(|text| !matches!(*text, "" | "NA" | "N/A"))
    }

    /// The value of the first child of this name, and its line.
    pub fn cell(&self, name: &str) -> Option<(&str, u32)> {
        self.child(name).and_then(|child| Some((child.value()?, child.line)))
    }

    pub fn string(&self, name: &str) -> Option<String> {
        self.cell(name).map(|(value, _)| value.to_owned())
    }

    pub fn strings(&self, name: &str) -> Vec<String> {
        self.each(name).filter_map(Self::value).map(str::to_owned).collect()
    }

    /// Calls `report` with each outermost node that was never visited, and its parent.
    pub fn unvisited(&self, report: &mut impl FnMut(&Self, &Self)) {
        for child in &self.children {
            if child.visited.get() { child.unvisited(report) } else { report(child, self) }
        }
    }

    fn append(&mut self, text: Cow<'a, str>) {
        if !self.text.is_empty() {
            self.text.to_mut().push_str(&text);
        } else if !text.trim_start().is_empty() {
            self.text = text;
        }
    }
}

pub(super) struct Document<'a> {
    pub root: Node<'a>,
    /// The namespace of the root, or nothing.
    pub namespace: String,
}

pub(super) fn parse<'a>(
    text: &'a str,
    start: &Place,
    warnings: &mut Warnings,
) -> Result<Document<'a>, Error> {
    let mut parser = Parser {
        text,
        lines: Lines::new(text, start),
        current: Node::default(),
        outer: Vec::new(),
        namespace: String::new(),
        declared_prefixes: HashSet::from(["xml"]),
        used_prefixes: BTreeMap::new(),
    };
    let root = parser.run(warnings)?;
    for (prefix, line) in parser.used_prefixes {
        if !parser.declared_prefixes.contains(prefix) {
            warnings.warn(&start.at(line), format_args!("prefix \"{prefix}\" is never declared"));
        }
    }
    Ok(Document { root, namespace: parser.namespace })
}

struct Parser<'a, 'p> {
    text: &'a str,
    lines: Lines<'p>,
    /// The innermost open element. Outside the root, a nameless one that stands for the file.
    current: Node<'a>,
    outer: Vec<Node<'a>>,
    namespace: String,
    declared_prefixes: HashSet<&'a str>,
    used_prefixes: BTreeMap<&'a str, u32>,
}

impl<'a> Parser<'a, '_> {
    fn run(&mut self, warnings: &mut Warnings) -> Result<Node<'a>, Error> {
        let mut reader = Reader::from_str(self.text);
        loop {
            let offset = reader.buffer_position() as usize;
            self.lines.advance(offset);
            let event = reader.read_event().map_err(|error| {
                self.lines.advance(reader.error_position() as usize);
                self.refused(&error)
            })?;
            match event {
                Event::Start(tag) => self.open(&tag, offset)?,
                Event::End(_) => self.close(),
                Event::Empty(tag) => self.open(&tag, offset).map(|()| self.close())?,
                Event::Text(text) if self.outer.is_empty() && !text.trim().is_empty() => {
                    self.lines.advance(offset + text.len() - text.trim_start().len());
                    return Err(self.malformed("there is text outside the root element"));
                }
                Event::Text(text) => self.current.append(text.xml10_content()),
                Event::CData(text) => self.current.append(text.xml10_content()),
                Event::GeneralRef(reference) => self.reference(&reference)?,
                Event::DocType(_) => warnings.warn(&self.lines.place(), "the DOCTYPE is ignored"),
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) => {}
                Event::Eof => return self.finish(),
            }
        }
    }

    fn open(&mut self, tag: &BytesStart, offset: usize) -> Result<(), Error> {
        let is_root = self.outer.is_empty();
        if is_root && !self.current.children.is_empty() {
            return Err(self.malformed("there is a second root element; give each module a file"));
        }
        let depth = self.outer.len() + 1;
        self.lines.admit(depth)?;
        let line = self.lines.advance(offset);

        // The event lends out its parts only briefly, so take the same bytes from the text.
        let content = &self.text[offset + 1..][..tag.len()];
        let name = QName(&content[..tag.name().0.len()]);
        if name.0.len() > limits::NAME_BYTES {
            let limit = limits::NAME_BYTES;
            return Err(self
                .lines
                .error(format!("a tag is longer than the limit of {limit} bytes")));
        }
        let prefix = self.note_prefix(name, line);
        let mut node = Node { name: name.local_name().into_inner(), line, ..Node::default() };

        for attribute in Attributes::new(content, name.0.len()) {
            self.lines.admit(depth)?;
            let attribute = attribute.map_err(|error| self.refused(&error))?;
            let text = attribute.normalized_value(XmlVersion::Implicit1_0);
            let text = text.map_err(|error| self.refused(&error))?;
            if let Some(declaration) = attribute.key.as_namespace_binding() {
                let declared = match declaration {
                    PrefixDeclaration::Default => None,
                    PrefixDeclaration::Named(_) => Some(attribute.key.local_name().into_inner()),
                };
                self.declared_prefixes.extend(declared);
                if is_root && declared == prefix {
                    self.namespace = text.into_owned();
                }
            } else if self.note_prefix(attribute.key, line).is_none_or(|own| Some(own) == prefix) {
                let name = attribute.key.local_name().into_inner();
                node.children.push(Node {
                    name,
                    line,
                    is_attribute: true,
                    text,
                    ..Node::default()
                });
            }
        }
        self.outer.push(std::mem::replace(&mut self.current, node));
        Ok(())
    }

    /// The reader has already matched the end tag with its start tag.
    fn close(&mut self) {
        if let Some(parent) = self.outer.pop() {
            let closed = std::mem::replace(&mut self.current, parent);
            self.current.children.push(closed);
        }
    }

    fn reference(&mut self, reference: &BytesRef) -> Result<(), Error> {
        if let Some(character) = reference.resolve_char_ref().map_err(|e| self.refused(&e))? {
            self.current.text.to_mut().push(character);
            return Ok(());
        }
        let name: &str = reference;
        let text = resolve_xml_entity(name).ok_or_else(|| {
            self.lines
                .error(format_args!("the entity &{name}; is not expanded; write out its text"))
        })?;
        self.current.append(text.into());
        Ok(())
    }

    fn finish(&mut self) -> Result<Node<'a>, Error> {
        if !self.outer.is_empty() {
            let Node { name, line, .. } = self.current;
            return Err(
                self.malformed(format_args!("the file ends inside <{name}> of line {line}"))
            );
        }
        self.current.children.pop().ok_or_else(|| self.malformed("there is no root element"))
    }

    fn note_prefix(&mut self, name: QName<'a>, line: u32) -> Option<&'a str> {
        let prefix = name.prefix()?.into_inner();
        self.used_prefixes.entry(prefix).or_insert(line);
        Some(prefix)
    }

    /// The parser's outer errors only name a category, and leave the cause to their source.
    fn refused(&self, error: &dyn std::error::Error) -> Error {
        match error.source() {
            Some(source) => self.refused(source),
            None => self.malformed(error),
        }
    }

    fn malformed(&self, cause: impl std::fmt::Display) -> Error {
        self.lines.error(format_args!("not well-formed XML: {cause}"))
    }
}
