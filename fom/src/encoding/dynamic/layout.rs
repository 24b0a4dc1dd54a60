//! A datatype with every name in it resolved.

use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Charset, Formula, Text, TextLength};
use crate::encoding::framing::COUNT;
use crate::encoding::{Framing, largest};
use crate::omt::{Cardinality, Endian};

/// How the values of one datatype lie in bytes.
#[derive(Debug)]
pub struct Layout {
    /// Its name in the model. The rows of an array with several axes have none.
    pub name: Option<String>,
    /// What it is made of.
    pub shape: Shape,
    /// Its octet boundary.
    pub alignment: usize,
    /// The size of its values, if they all have the same.
    pub size: Option<usize>,
    /// The greatest length of a variable array or a string, if its cardinality sets one.
    pub most: Option<usize>,
    /// Levels of datatypes, this one included.
    pub(super) depth: usize,
}

/// The kinds of layout.
#[derive(Debug)]
pub enum Shape {
    /// A simple or reference datatype: its representation under another name.
    Alias(Arc<Layout>),
    /// A basic representation.
    Number(Number),
    /// An enumeration of nothing but false, 0, and true, 1.
    Boolean(Number),
    /// Any other enumeration.
    Enumeration(Enumeration),
    /// `HLAASCIIchar` or `HLAunicodeChar`.
    Character(Charset),
    /// A fixed, variable or null-terminated array of characters.
    Text(Text),
    /// Any other array that holds data.
    Array(Array),
    /// Zeros up to the next multiple of this many bytes.
    Padding(usize),
    /// A fixed record.
    Record(Vec<Field>),
    /// A variant record of any form.
    Variant(VariantRecord),
}

/// A basic representation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    /// How its bits are read.
    pub kind: NumberKind,
    /// 1, 2, 4 or 8; for a float, 4 or 8.
    pub bytes: usize,
    /// Its byte order. A single byte counts as big-endian.
    pub endian: Endian,
}

/// How the bits of a number are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    /// In two's complement.
    Signed,
    /// As they are. Octets and octet pairs are of this kind.
    Unsigned,
    /// By IEEE 754.
    Float,
}

/// Named whole numbers. Others may turn up on the wire.
#[derive(Debug)]
pub struct Enumeration {
    /// What carries them.
    pub representation: Number,
    /// Each name with the first of its values that the representation can hold. Two names may have
    /// one value.
    pub enumerators: IndexMap<String, i128>,
}

/// Elements of one datatype.
#[derive(Debug)]
pub struct Array {
    /// That datatype.
    pub element: Arc<Layout>,
    /// How many there are.
    pub length: ArrayLength,
}

/// How a reader knows where an array ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayLength {
    /// `HLAfixedArray`: it has this many elements.
    Fixed(usize),
    /// `HLAvariableArray`: a count comes first.
    Counted,
    /// `RPRlengthlessArray`: by [`Field::count`], or else by the end of the value.
    Lengthless,
}

/// A field of a fixed record.
#[derive(Debug)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its datatype.
    pub layout: Arc<Layout>,
    /// For a lengthless array, its length as a note in the model gives it.
    pub count: Option<Formula>,
}

/// A discriminant, and the alternative that it chooses.
#[derive(Debug)]
pub struct VariantRecord {
    /// The name of the discriminant.
    pub discriminant_name: String,
    /// Its datatype: an enumeration or a boolean, and never an alias.
    pub discriminant: Arc<Layout>,
    /// What stands between it and the alternative.
    pub framing: Framing,
    /// In the model's order. No value chooses two, and at most one is `HLAother`.
    pub alternatives: Vec<Alternative>,
}

/// An alternative of a variant record.
#[derive(Debug)]
pub struct Alternative {
    /// Its name, or else its enumerators as written. It differs from that of the discriminant.
    pub name: String,
    /// The values that choose it, or `None` for all that choose no other (`HLAother`).
    pub values: Option<Vec<i128>>,
    /// Its datatype, unless it holds nothing.
    pub layout: Option<Arc<Layout>>,
}

impl Layout {
    pub(super) fn new(name: Option<&str>, shape: Shape, cardinality: Option<&Cardinality>) -> Self {
        let depth = 1 + shape.components().iter().map(|layout| layout.depth).max().unwrap_or(0);
        let (alignment, size) = (shape.alignment(), shape.size());
        let most = match (&shape, cardinality) {
            (
                Shape::Array(Array { length: ArrayLength::Counted, .. })
                | Shape::Text(Text { length: TextLength::Counted, .. }),
                Some(Cardinality::Bounded(range)),
            ) if *range.end() < i32::MAX as u64 => Some(*range.end() as usize),
            _ => None,
        };
        Self { name: name.map(Into::into), shape, alignment, size, most, depth }
    }

    /// Its shape, or for an alias that of what it stands for.
    pub fn underlying(&self) -> &Shape {
        match &self.shape {
            Shape::Alias(layout) => layout.underlying(),
            shape => shape,
        }
    }
}

impl Shape {
    /// The datatypes that this one is directly made of.
    pub fn components(&self) -> Vec<&Arc<Layout>> {
        match self {
            Self::Alias(layout) | Self::Array(Array { element: layout, .. }) => vec![layout],
            Self::Record(fields) => fields.iter().map(|field| &field.layout).collect(),
            Self::Variant(record) => {
                let alternatives = record.alternatives.iter().flat_map(|it| &it.layout);
                [&record.discriminant].into_iter().chain(alternatives).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The basic representation of a number, a boolean or an enumeration.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) | Self::Boolean(number) => Some(*number),
            Self::Enumeration(enumeration) => Some(enumeration.representation),
            _ => None,
        }
    }

    fn alignment(&self) -> usize {
        match self {
            Self::Number(_) | Self::Boolean(_) | Self::Enumeration(_) | Self::Character(_) => {
                self.size().unwrap_or(1)
            }
            Self::Text(text) => text.alignment(),
            Self::Array(Array { element, length: ArrayLength::Counted }) => {
                largest(&[COUNT, element.alignment])
            }
            Self::Variant(record) => record.framing.alignment(record.discriminant.alignment),
            Self::Alias(_) | Self::Array(_) | Self::Padding(_) | Self::Record(_) => {
                widest(self.components())
            }
        }
    }

    /// Components are within the limit on sizes, but a cardinality may be anything.
    fn size(&self) -> Option<usize> {
        match self {
            Self::Alias(layout) => layout.size,
            Self::Character(charset) => Some(charset.unit()),
            Self::Text(Text { charset, length: TextLength::Fixed(units) }) => {
                Some(units.saturating_mul(charset.unit()))
            }
            Self::Array(Array { element, length: ArrayLength::Fixed(length) }) => {
                let (size, Some(others)) = (element.size?, length.checked_sub(1)) else {
                    return Some(0);
                };
                let stride = size.next_multiple_of(element.alignment);
                Some(stride.saturating_mul(others).saturating_add(size))
            }
            Self::Record(fields) => fields.iter().try_fold(0_usize, |end, Field { layout, .. }| {
                Some(end.next_multiple_of(layout.alignment) + layout.size?)
            }),
            _ => self.number().map(|number| number.bytes),
        }
    }
}

pub(super) fn widest<'a>(layouts: impl IntoIterator<Item = &'a Arc<Layout>>) -> usize {
    layouts.into_iter().map(|layout| layout.alignment).max().unwrap_or(1)
}

impl Number {
    /// The values of an integer of this size and kind.
    pub fn range(self) -> RangeInclusive<i128> {
        let values = 1 << (8 * self.bytes);
        match self.kind {
            NumberKind::Signed => -values / 2..=values / 2 - 1,
            _ => 0..=values - 1,
        }
    }

    /// The integer of this kind that has the same bits as `value`, if that fits this size with or
    /// without a sign. Models write `0x80000000` for a signed integer, and -1 for an octet.
    pub(super) fn with_bits_of(self, value: i128) -> Option<i128> {
        let (values, least) = (1 << (8 * self.bytes), *self.range().start());
        (-values / 2..values).contains(&value).then(|| (value - least).rem_euclid(values) + least)
    }
}

impl Enumeration {
    /// The first name of `value`, if it is listed.
    pub fn name_of(&self, value: i128) -> Option<&str> {
        self.enumerators.iter().find(|(_, listed)| **listed == value).map(|(name, _)| &**name)
    }
}

impl Array {
    /// Whether its elements are plain octets.
    pub fn holds_octets(&self) -> bool {
        use NumberKind::Unsigned;
        matches!(self.element.underlying(), Shape::Number(Number { kind: Unsigned, bytes: 1, .. }))
    }
}

impl Field {
    /// Whether it is only there to pad, and so has no place in a value.
    pub fn is_padding(&self) -> bool {
        matches!(self.layout.underlying(), Shape::Padding(_))
    }
}

impl VariantRecord {
    /// What carries the discriminant.
    pub fn representation(&self) -> Number {
        self.discriminant.shape.number().expect("a discriminant is an enumeration or a boolean")
    }

    /// The alternative that `discriminant` chooses.
    pub fn chosen_by(&self, discriminant: i128) -> Option<&Alternative> {
        let listed = |it: &&Alternative| it.values.iter().any(|list| list.contains(&discriminant));
        let other = || self.alternatives.iter().find(|it| it.values.is_none());
        self.alternatives.iter().find(listed).or_else(other)
    }
}
