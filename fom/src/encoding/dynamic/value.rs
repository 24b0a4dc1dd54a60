//! A value of any datatype, and its form in JSON.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value of any datatype. Serde takes it to and from JSON; whether one that was read suits a
/// datatype shows when it is encoded.
///
/// JSON has no bytes, no NaN and, for many readers, no exact integer above 2^53, so those are
/// written as strings. They come back as [`Text`](Self::Text), which encodes to the same bytes;
/// only the sign and payload of a NaN are lost. To read every float exactly, `serde_json` needs its
/// `float_roundtrip` feature.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// Padding.
    Nothing,
    /// A boolean.
    Boolean(bool),
    /// An integer, or a value that its enumeration does not list.
    #[serde(deserialize_with = "integer")]
    Integer(i128),
    /// A float. In JSON also `"NaN"`, `"inf"` or `"-inf"`.
    Float(f64),
    /// A string, a character or an enumerator.
    Text(String),
    /// An array of octets. In JSON, pairs of hex digits.
    #[serde(skip)]
    Bytes(Vec<u8>),
    /// Any other array.
    Array(Vec<Value>),
    /// The fields of a fixed record but for padding, or a discriminant and its alternative.
    Record(IndexMap<String, Value>),
}

impl Value {
    /// The key under which a variant record keeps the bytes of an alternative that the model lacks.
    pub const UNKNOWN_ALTERNATIVE: &str = "#bytes";

    /// The integer that this is, or spells. JSON's `2.0` and `1e3` are integers too, as far as a
    /// float holds them exactly.
    pub fn as_integer(&self) -> Option<i128> {
        match self {
            Self::Integer(number) => Some(*number),
            Self::Float(number) if number.fract() == 0.0 => {
                Some(*number as i128).filter(|&whole| is_exact_as_float(whole))
            }
            Self::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// The number that this is, or spells.
    pub fn as_float(&self) -> Option<f64> {
        match self {
            Self::Float(number) => Some(*number),
            Self::Integer(number) => Some(*number as f64),
            // Digits that overflow would parse as infinity.
            Self::Text(text) => (text.parse().ok())
                .filter(|number: &f64| number.is_finite() || !text.contains(char::is_numeric)),
            _ => None,
        }
    }

    /// The bytes that this is, or spells.
    pub fn as_bytes(&self) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Some(bytes.into()),
            Self::Text(digits) => hex::decode(digits).ok().map(Cow::Owned),
            _ => None,
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Nothing => serializer.serialize_unit(),
            Self::Boolean(value) => value.serialize(serializer),
            Self::Integer(exact) if is_exact_as_float(*exact) => {
                serializer.serialize_i64(*exact as i64)
            }
            Self::Integer(wide) => serializer.collect_str(wide),
            Self::Float(finite) if finite.is_finite() => finite.serialize(serializer),
            Self::Float(other) => serializer.collect_str(other),
            Self::Text(text) => text.serialize(serializer),
            Self::Bytes(bytes) => hex::encode(bytes).serialize(serializer),
            Self::Array(elements) => elements.serialize(serializer),
            Self::Record(fields) => fields.serialize(serializer),
        }
    }
}

fn is_exact_as_float(integer: i128) -> bool {
    integer.unsigned_abs() < 1 << f64::MANTISSA_DIGITS
}

/// An untagged enum cannot ask for an `i128` itself.
fn integer<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i128, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Integer {
        Signed(i64),
        Unsigned(u64),
    }
    Ok(match Integer::deserialize(deserializer)? {
        Integer::Signed(number) => number.into(),
        Integer::Unsigned(number) => number.into(),
    })
}
