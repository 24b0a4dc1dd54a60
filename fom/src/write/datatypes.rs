//! The datatype tables.

use super::{Element, rows};
use crate::omt::*;

pub(super) fn tables(datatypes: &Table<Datatype>) -> Element {
    let all = |kind| {
        let rows = datatypes.iter().filter(move |(_, it)| row_name(&it.kind) == kind);
        rows.map(|(name, datatype)| row(name, datatype))
    };
    DATATYPE_TABLES.iter().fold(Element::new("dataTypes"), |tables, &(table, kind)| {
        tables.table(Element::new(table).children(all(kind)))
    })
}

fn row_name(kind: &DatatypeKind) -> &'static str {
    match kind {
        DatatypeKind::Basic(_) => "basicData",
        DatatypeKind::Simple(_) => "simpleData",
        DatatypeKind::Reference(_) => "referenceDataType",
        DatatypeKind::Enumerated(_) => "enumeratedData",
        DatatypeKind::Array(_) => "arrayData",
        DatatypeKind::FixedRecord(_) => "fixedRecordData",
        DatatypeKind::VariantRecord(_) => "variantRecordData",
    }
}

fn row(name: &str, Datatype { about, kind }: &Datatype) -> Element {
    let row = Element::row(row_name(kind), name);
    match kind {
        DatatypeKind::Basic(basic) => row
            .cell("size", basic.bits)
            .cell("interpretation", &basic.interpretation)
            .cell("endian", basic.endian)
            .cell("encoding", &basic.encoding)
            .about(about),
        DatatypeKind::Simple(simple) => row
            .cell("representation", &simple.representation)
            .cell("units", &simple.units)
            .cell("resolution", &simple.resolution)
            .cell("accuracy", &simple.accuracy)
            .about(about),
        DatatypeKind::Reference(reference) => row
            .cell("representation", &reference.representation)
            .cell("referenceClass", &reference.class)
            .cell("referencedAttribute", &reference.attribute)
            .about(about),
        DatatypeKind::Enumerated(enumerated) => row
            .cell("representation", &enumerated.representation)
            .about(about)
            .children(rows(&enumerated.enumerators, enumerator)),
        DatatypeKind::Array(array) => row
            .cell("dataType", &array.element)
            .cell("cardinality", cardinality(&array.cardinality))
            .cell("encoding", array.encoding.as_ref().map(Encoding::name))
            .about(about),
        DatatypeKind::FixedRecord(record) => row
            .cell("encoding", record.encoding.as_ref().map(Encoding::name))
            .about(about)
            .children(rows(&record.fields, |name, field| {
                Element::row("field", name).cell("dataType", &field.datatype).about(&field.about)
            })),
        DatatypeKind::VariantRecord(record) => row
            .cell("discriminant", &record.discriminant)
            .cell("dataType", &record.discriminant_datatype)
            .children(rows(&record.alternatives, alternative))
            .cell("encoding", record.encoding.as_ref().map(Encoding::name))
            .about(about),
    }
}

fn enumerator(name: &str, enumerator: &Enumerator) -> Element {
    let values = enumerator.values.iter().map(|value| match value {
        EnumeratorValue::Integer(number) => number.to_string(),
        EnumeratorValue::Text(text) => text.clone(),
    });
    Element::row("enumerator", name).cell("value", values).about(&enumerator.about)
}

fn cardinality(axes: &[Cardinality]) -> Option<String> {
    let axis = |axis: &Cardinality| match axis {
        Cardinality::Fixed(length) => length.to_string(),
        Cardinality::Bounded(range) => format!("[{}..{}]", range.start(), range.end()),
        Cardinality::Dynamic => "Dynamic".to_owned(),
    };
    axes.iter().map(axis).reduce(|all, next| format!("{all},{next}"))
}

fn alternative(enumerators: &str, alternative: &Alternative) -> Element {
    Element::new("alternative")
        .cell("enumerator", [enumerators])
        .cell("name", &alternative.name)
        .cell("dataType", &alternative.datatype)
        .about(&alternative.about)
}
