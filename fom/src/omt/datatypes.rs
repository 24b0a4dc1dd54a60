//! Datatypes.

use std::ops::RangeInclusive;

use super::{About, Endian, Table};

/// Each table's name in XML, and that of its rows.
pub(crate) const DATATYPE_TABLES: [(&str, &str); 7] = [
    ("basicDataRepresentations", "basicData"),
    ("simpleDataTypes", "simpleData"),
    ("referenceDataTypes", "referenceDataType"),
    ("enumeratedDataTypes", "enumeratedData"),
    ("arrayDataTypes", "arrayData"),
    ("fixedRecordDataTypes", "fixedRecordData"),
    ("variantRecordDataTypes", "variantRecordData"),
];

/// A datatype of any kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Datatype {
    /// Place, semantics and notes.
    pub about: About,
    /// What it is made of.
    pub kind: DatatypeKind,
}

/// The kinds of datatype.
#[derive(Clone, Debug, PartialEq)]
pub enum DatatypeKind {
    /// Bits.
    Basic(Basic),
    /// A basic datatype with a meaning.
    Simple(Simple),
    /// A pointer to an object instance (2025).
    Reference(ObjectReference),
    /// One of a set of named values.
    Enumerated(Enumerated),
    /// Elements of one datatype.
    Array(Array),
    /// Named fields.
    FixedRecord(FixedRecord),
    /// One of several alternatives, chosen by a discriminant.
    VariantRecord(VariantRecord),
}

impl DatatypeKind {
    /// The names of the datatypes that this one is made of.
    pub fn components(&self) -> Vec<&str> {
        let names = match self {
            Self::Basic(_) => vec![],
            Self::Simple(simple) => vec![&simple.representation],
            Self::Reference(reference) => vec![&reference.representation],
            Self::Enumerated(enumerated) => vec![&enumerated.representation],
            Self::Array(array) => vec![&array.element],
            Self::FixedRecord(record) => record.fields.values().map(|f| &f.datatype).collect(),
            Self::VariantRecord(record) => {
                let alternatives = record.alternatives.values().map(|a| &a.datatype);
                [&record.discriminant_datatype].into_iter().chain(alternatives).collect()
            }
        };
        names.into_iter().filter_map(Option::as_deref).collect()
    }
}

/// A basic data representation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Basic {
    /// Its size in bits.
    pub bits: Option<u32>,
    /// Its byte order.
    pub endian: Option<Endian>,
    /// What its values are, in prose.
    pub interpretation: Option<String>,
    /// How its bits are laid out, in prose.
    pub encoding: Option<String>,
}

/// A simple datatype.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Simple {
    /// The basic datatype that carries it.
    pub representation: Option<String>,
    /// Its units.
    pub units: Option<String>,
    /// The smallest step between values, as written.
    pub resolution: Option<String>,
    /// The largest error of a value, as written.
    pub accuracy: Option<String>,
}

/// A reference datatype.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectReference {
    /// The datatype that carries it.
    pub representation: Option<String>,
    /// The class of the instance pointed to.
    pub class: Option<String>,
    /// The attribute whose value identifies that instance.
    pub attribute: Option<String>,
}

/// An enumerated datatype.
#[derive(Clone, Debug, PartialEq)]
pub struct Enumerated {
    /// The datatype that carries it.
    pub representation: Option<String>,
    /// Its enumerators.
    pub enumerators: Table<Enumerator>,
}

/// One name of an enumerated datatype.
#[derive(Clone, Debug, PartialEq)]
pub struct Enumerator {
    /// Place and notes.
    pub about: About,
    /// The values that go by this name; nearly always one.
    pub values: Vec<EnumeratorValue>,
}

/// The value of an enumerator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum EnumeratorValue {
    /// A whole number, wide enough for signed and unsigned 64-bit representations.
    Integer(i128),
    /// Anything else, such as a character, as written.
    Text(String),
}

/// An array datatype.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// The datatype of its elements.
    pub element: Option<String>,
    /// Its length along each axis. Empty where none is given or it cannot be understood.
    pub cardinality: Vec<Cardinality>,
    /// How it is laid out.
    pub encoding: Option<Encoding>,
}

/// The length of an array along one axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cardinality {
    /// Exactly this.
    Fixed(u64),
    /// Anything in this range.
    Bounded(RangeInclusive<u64>),
    /// Anything.
    Dynamic,
}

/// A fixed record datatype.
#[derive(Clone, Debug, PartialEq)]
pub struct FixedRecord {
    /// How it is laid out.
    pub encoding: Option<Encoding>,
    /// Its fields, in order.
    pub fields: Table<Field>,
}

/// A field of a fixed record.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Place, semantics and notes.
    pub about: About,
    /// Its datatype.
    pub datatype: Option<String>,
}

/// A variant record datatype.
#[derive(Clone, Debug, PartialEq)]
pub struct VariantRecord {
    /// The name of its discriminant.
    pub discriminant: Option<String>,
    /// The enumerated datatype of its discriminant.
    pub discriminant_datatype: Option<String>,
    /// How it is laid out.
    pub encoding: Option<Encoding>,
    /// Its alternatives, by their enumerators as written, since an empty one has no name.
    pub alternatives: Table<Alternative>,
}

/// An alternative of a variant record.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    /// Place, semantics and notes.
    pub about: About,
    /// The values of the discriminant that choose it.
    pub selectors: Vec<Selector>,
    /// Its name.
    pub name: Option<String>,
    /// Its datatype, unless it holds nothing.
    pub datatype: Option<String>,
}

/// Values of a discriminant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// The enumerator of this name.
    Enumerator(String),
    /// The enumerators from the first to the second, both included.
    Range(String, String),
    /// Those that no other alternative names (`HLAother`).
    Other,
}

/// The layout of an array or a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// `HLAfixedArray`.
    FixedArray,
    /// `HLAvariableArray`.
    VariableArray,
    /// `HLAfixedRecord`.
    FixedRecord,
    /// `HLAvariantRecord`.
    VariantRecord,
    /// `HLAextendableVariantRecord`.
    ExtendableVariantRecord,
    /// A model's own: a name such as `RPRlengthlessArray`, or prose.
    Custom(String),
}

impl Encoding {
    /// Its name in an object model.
    pub fn name(&self) -> &str {
        match self {
            Self::FixedArray => "HLAfixedArray",
            Self::VariableArray => "HLAvariableArray",
            Self::FixedRecord => "HLAfixedRecord",
            Self::VariantRecord => "HLAvariantRecord",
            Self::ExtendableVariantRecord => "HLAextendableVariantRecord",
            Self::Custom(name) => name,
        }
    }
}

impl From<&str> for Encoding {
    fn from(name: &str) -> Self {
        use Encoding::*;
        let standard =
            [FixedArray, VariableArray, FixedRecord, VariantRecord, ExtendableVariantRecord];
        standard.into_iter().find(|it| it.name() == name).unwrap_or_else(|| Custom(name.to_owned()))
    }
}
