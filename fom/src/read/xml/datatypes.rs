//! The datatype tables. The RTI runs without them, so a cell that makes no sense is a warning.

use super::{Builder, Node, notation};
use crate::Error;
use crate::omt::*;

pub(super) fn read(root: &Node, builder: &mut Builder) -> Result<(), Error> {
    let rows = root
        .each("dataTypes")
        .flat_map(|all| DATATYPE_TABLES.iter().flat_map(|(table, row)| all.rows(table, row)));
    builder.model.datatypes = builder.table(rows, |builder, node| {
        Ok(Datatype { about: builder.about(node), kind: builder.datatype(node)? })
    })?;
    Ok(())
}

impl Builder {
    fn datatype(&mut self, node: &Node) -> Result<DatatypeKind, Error> {
        let encoding = || node.cell("encoding").map(|(name, _)| Encoding::from(name));
        Ok(match node.name {
            "basicData" => DatatypeKind::Basic(Basic {
                bits: self.understood(node, "size", |size| size.parse().ok()),
                endian: self.keyword(node, "endian"),
                interpretation: node.string("interpretation"),
                encoding: node.string("encoding"),
            }),
            "simpleData" => DatatypeKind::Simple(Simple {
                representation: node.string("representation"),
                units: node.string("units"),
                resolution: node.string("resolution"),
                accuracy: node.string("accuracy"),
            }),
            "referenceDataType" => DatatypeKind::Reference(ObjectReference {
                representation: node.string("representation"),
                class: node.string("referenceClass"),
                attribute: node.string("referencedAttribute"),
            }),
            "enumeratedData" => DatatypeKind::Enumerated(Enumerated {
                representation: node.string("representation"),
                enumerators: self.table(node.each("enumerator"), Self::enumerator)?,
            }),
            "arrayData" => DatatypeKind::Array(Array {
                element: node.string("dataType"),
                cardinality: self
                    .understood(node, "cardinality", notation::cardinality)
                    .unwrap_or_default(),
                encoding: encoding(),
            }),
            "fixedRecordData" => DatatypeKind::FixedRecord(FixedRecord {
                encoding: encoding(),
                fields: self.fields(node)?,
            }),
            _ => DatatypeKind::VariantRecord(VariantRecord {
                discriminant: node.string("discriminant"),
                discriminant_datatype: node.string("dataType"),
                encoding: encoding(),
                alternatives: self.alternatives(node)?,
            }),
        })
    }

    fn enumerator(&mut self, node: &Node) -> Result<Enumerator, Error> {
        let lists = node.each("value").chain(node.each("values")).filter_map(Node::value);
        Ok(Enumerator {
            about: self.about(node),
            values: lists.flat_map(notation::enumerator_values).collect(),
        })
    }

    /// Fields go by position, so two of one name are both kept, or every later one would move.
    fn fields(&mut self, record: &Node) -> Result<Table<Field>, Error> {
        let mut fields = Table::new();
        for node in record.each("field") {
            let mut name = self.name("field", super::name_of(node), node.line)?;
            if fields.contains_key(&name) {
                let numbered = format!("{name}#{}", fields.len() + 1);
                self.warn(
                    node.line,
                    format_args!("a second field \"{name}\" is kept as \"{numbered}\""),
                );
                name = numbered;
            }
            fields
                .insert(name, Field { about: self.about(node), datatype: node.string("dataType") });
        }
        Ok(fields)
    }

    fn alternatives(&mut self, record: &Node) -> Result<Table<Alternative>, Error> {
        let mut alternatives = Table::new();
        for node in record.each("alternative") {
            let enumerators: Vec<_> = node.each("enumerator").map(Node::text).collect();
            let enumerators = enumerators.join(", ");
            let alternative = Alternative {
                about: self.about(node),
                selectors: notation::selectors(&enumerators),
                name: node.string("name"),
                datatype: node.string("dataType"),
            };
            if alternative.selectors.is_empty() {
                self.warn(node.line, "an alternative without an enumerator is ignored");
            } else {
                self.union.row(&mut alternatives, enumerators, alternative, "")?;
            }
        }
        Ok(alternatives)
    }

    fn understood<T>(
        &mut self,
        node: &Node,
        property: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let (text, line) = node.cell(property)?;
        let value = parse(text);
        if value.is_none() {
            self.warn(
                line,
                format_args!("{property} \"{text}\" is not understood, and is ignored"),
            );
        }
        value
    }
}
