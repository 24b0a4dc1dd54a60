//! A dynamic value to bytes.

use std::fmt::Display;

use indexmap::IndexMap;

use super::*;
use crate::encoding::arrays::has_length;
use crate::encoding::{EncodeError, Encoding, Writer};
use crate::fdd::missing;
use crate::omt::Endian;

type Result<T = ()> = std::result::Result<T, EncodeError>;

impl Layout {
    /// The bytes of `value`.
    pub fn to_bytes(&self, value: &Value) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Writer::whole(&mut bytes, |writer| self.encode(value, None, writer))?;
        Ok(bytes)
    }

    /// `count` is the length of a lengthless array, where the record around it gives one.
    fn encode(&self, value: &Value, count: Option<usize>, writer: &mut Writer) -> Result {
        match self.most {
            Some(most) => writer.at_most(most, |writer| self.unbounded(value, count, writer)),
            None => self.unbounded(value, count, writer),
        }
    }

    fn unbounded(&self, value: &Value, count: Option<usize>, writer: &mut Writer) -> Result {
        match (&self.shape, value) {
            (Shape::Alias(layout), _) => layout.encode(value, count, writer),
            (Shape::Number(number), _) => number.encode(value, writer),
            (
                Shape::Boolean(number)
                | Shape::Enumeration(Enumeration { representation: number, .. }),
                _,
            ) => number.write(self.number_for(value)?, writer),
            (Shape::Character(charset), Value::Text(text)) if let Ok(only) = text.parse() => {
                charset.encode(only, writer)
            }
            (Shape::Character(_), _) => Err(expected("one character", value)),
            (Shape::Text(form), Value::Text(text)) => form.encode(text, writer),
            (Shape::Text(_), _) => Err(expected("a string", value)),
            (Shape::Array(array), _) => array.encode(value, count, writer),
            (Shape::Padding(boundary), Value::Nothing) => {
                writer.pad(*boundary);
                Ok(())
            }
            (Shape::Padding(_), _) => Err(expected("null", value)),
            (Shape::Record(fields), Value::Record(values)) => record(fields, values, writer),
            (Shape::Variant(record), Value::Record(values)) => record.encode(values, writer),
            (Shape::Record(_) | Shape::Variant(_), _) => Err(expected("a record", value)),
        }
    }

    /// The number that stands for a boolean or an enumerator.
    fn number_for(&self, value: &Value) -> Result<i128> {
        match (&self.shape, value) {
            (Shape::Enumeration(Enumeration { enumerators, .. }), Value::Text(name)) => {
                enumerators.get(name).copied().or_else(|| value.as_integer()).ok_or_else(|| {
                    let owner = format!("\"{}\"", self.name.as_deref().unwrap_or_default());
                    let known = enumerators.keys().map(String::as_str);
                    EncodeError::new(missing("enumerator", name, &owner, known))
                })
            }
            (Shape::Enumeration(_), _) => {
                value.as_integer().ok_or_else(|| expected("an enumerator", value))
            }
            (_, Value::Boolean(truth)) => Ok((*truth).into()),
            _ => Err(expected("true or false", value)),
        }
    }
}

impl Number {
    fn encode(self, value: &Value, writer: &mut Writer) -> Result {
        let bits = match (self.kind, self.bytes, value.as_float()) {
            (NumberKind::Float, _, None) => return Err(expected("a number", value)),
            (NumberKind::Float, 4, Some(wide)) if wide.is_finite() != (wide as f32).is_finite() => {
                return Err(expected("a number that fits a 32-bit float", value));
            }
            (NumberKind::Float, 4, Some(wide)) => (wide as f32).to_bits().into(),
            (NumberKind::Float, _, Some(float)) => float.to_bits().into(),
            _ => value.as_integer().ok_or_else(|| expected("a whole number", value))?,
        };
        self.write(bits, writer)
    }

    fn write(self, bits: i128, writer: &mut Writer) -> Result {
        let range = self.range();
        if !range.contains(&bits) {
            let due = format_args!("a number from {} to {}", range.start(), range.end());
            return Err(expected(due, &Value::Integer(bits)));
        }
        let bytes = &mut bits.to_le_bytes()[..self.bytes];
        if self.endian == Endian::Big {
            bytes.reverse();
        }
        writer.bytes(bytes);
        Ok(())
    }
}

impl Array {
    fn encode(&self, value: &Value, given: Option<usize>, writer: &mut Writer) -> Result {
        let begin = |length, writer: &mut Writer| match (self.length, given) {
            (ArrayLength::Counted, _) => writer.count(length),
            (ArrayLength::Fixed(due), _) | (_, Some(due)) => has_length(length, due),
            (ArrayLength::Lengthless, None) => Ok(()),
        };
        if let Value::Array(values) = value {
            begin(values.len(), writer)?;
            let element =
                |value: &Value, writer: &mut Writer| self.element.encode(value, None, writer);
            writer.elements(values, self.element.alignment, element)?;
        } else if self.holds_octets() {
            let bytes = value.as_bytes().ok_or_else(|| expected("pairs of hex digits", value))?;
            begin(bytes.len(), writer)?;
            writer.bytes(&bytes);
        } else {
            return Err(expected("an array", value));
        }
        if (self.length, given) == (ArrayLength::Lengthless, None) {
            writer.leave_open();
        }
        Ok(())
    }
}

fn record(fields: &[Field], values: &IndexMap<String, Value>, writer: &mut Writer) -> Result {
    has_only(values, fields.iter().map(|field| field.name.as_str()))?;
    fields.iter().try_for_each(|field @ Field { name, layout, count }| {
        let value = if field.is_padding() { &Value::Nothing } else { required(values, name)? };
        let count = count.as_ref().map(|formula| formula.evaluate(values));
        writer.pad(layout.alignment);
        layout.encode(value, count, writer).map_err(|error| error.in_field(name))
    })
}

impl VariantRecord {
    fn encode(&self, values: &IndexMap<String, Value>, writer: &mut Writer) -> Result {
        let key = self.discriminant_name.as_str();
        let number = (self.discriminant.number_for(required(values, key)?))
            .and_then(|number| self.representation().write(number, writer).map(|()| number))
            .map_err(|error| error.in_field(key))?;

        if let Some(Alternative { name, layout: Some(layout), .. }) = self.chosen_by(number) {
            let value = required(values, name)?;
            has_only(values, [key, name].into_iter())?;
            let encode = |writer: &mut Writer| layout.encode(value, None, writer);
            return writer.alternative(self.framing, encode).map_err(|error| error.in_field(name));
        }
        let unknown = self.framing.length_boundary().map(|_| Value::UNKNOWN_ALTERNATIVE);
        has_only(values, [key].into_iter().chain(unknown))?;
        let Some(value) = values.get(Value::UNKNOWN_ALTERNATIVE) else {
            return writer.no_alternative(self.framing);
        };
        let bytes = value.as_bytes().ok_or_else(|| expected("pairs of hex digits", value))?;
        writer.alternative(self.framing, |writer| u8::encode_many(&bytes, writer))
    }
}

fn required<'a>(values: &'a IndexMap<String, Value>, name: &str) -> Result<&'a Value> {
    values.get(name).ok_or_else(|| EncodeError::new("it is missing").in_field(name))
}

fn has_only<'a>(
    values: &IndexMap<String, Value>,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result {
    match values.keys().find(|key| !known.clone().any(|name| name == *key)) {
        Some(key) => Err(EncodeError::new(missing("field", key, "this record", known))),
        None => Ok(()),
    }
}

fn expected(due: impl Display, found: &Value) -> EncodeError {
    let found = match found {
        Value::Nothing => "null".into(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        Value::Text(text) => format!("{text:?}"),
        Value::Bytes(_) | Value::Array(_) => "an array".into(),
        Value::Record(_) => "a record".into(),
    };
    EncodeError::new(format_args!("expected {due}, found {found}"))
}
