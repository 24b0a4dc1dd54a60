//! The length of a lengthless array, which RPR gives in a note: `Order*Order+2*Order+1`.

use indexmap::IndexMap;

use super::{Field, NumberKind, Shape, Value};

/// A sum of products of whole numbers and of a record's earlier fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula(Vec<Vec<Factor>>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Factor {
    Constant(u32),
    Field(String),
}

impl Formula {
    /// What a note that holds a formula starts with.
    pub(super) const PREFIX: &str = "RPRlengthlessArrayLength=";

    pub(super) fn parse(text: &str, earlier: &[Field]) -> Option<Self> {
        let factor = |text: &str| {
            let text = text.trim();
            text.parse().ok().map(Factor::Constant).or_else(|| {
                let shape = earlier.iter().find(|field| field.name == text)?.layout.underlying();
                matches!(shape, Shape::Number(number) if number.kind != NumberKind::Float)
                    .then(|| Factor::Field(text.into()))
            })
        };
        let terms = text.split('+').map(|term| term.split('*').map(factor).collect());
        terms.collect::<Option<_>>().map(Self)
    }

    /// The formula as text that is also Rust, with each field's name put through `spell`.
    pub fn spelled(&self, spell: impl Fn(&str) -> String) -> String {
        let factor = |factor: &Factor| match factor {
            Factor::Constant(number) => number.to_string(),
            Factor::Field(name) => spell(name),
        };
        let term = |term: &Vec<Factor>| term.iter().map(factor).collect::<Vec<_>>().join(" * ");
        self.0.iter().map(term).collect::<Vec<_>>().join(" + ")
    }

    /// Its value for a record with these `fields`. Whatever is no length counts as the largest.
    pub fn evaluate(&self, fields: &IndexMap<String, Value>) -> usize {
        let factor = |factor: &Factor| {
            let number = match factor {
                Factor::Constant(number) => Some(i128::from(*number)),
                Factor::Field(name) => fields.get(name).and_then(Value::as_integer),
            };
            number.and_then(|number| number.try_into().ok()).unwrap_or(usize::MAX)
        };
        let term = |term: &Vec<Factor>| term.iter().map(factor).fold(1, usize::saturating_mul);
        self.0.iter().map(term).fold(0, usize::saturating_add)
    }
}
