//! Bytes to a dynamic value.

use indexmap::IndexMap;

use super::*;
use crate::encoding::basic::truth;
use crate::encoding::{DecodeError, Encoding, LengthlessArray, Reader};
use crate::omt::Endian;

type Result<T = Value> = std::result::Result<T, DecodeError>;

impl Layout {
    /// The value that is all of `bytes`.
    pub fn from_bytes(&self, bytes: &[u8]) -> Result {
        Reader::whole(bytes, self.alignment, |reader| self.decode(None, reader))
    }

    /// `count` is the length of a lengthless array, where the record around it gives one.
    fn decode(&self, count: Option<usize>, reader: &mut Reader) -> Result {
        match &self.shape {
            Shape::Alias(layout) => layout.decode(count, reader),
            Shape::Number(number) => number.decode(reader),
            Shape::Boolean(number)
            | Shape::Enumeration(Enumeration { representation: number, .. }) => {
                self.enumerator(*number, reader).map(|(_, value)| value)
            }
            Shape::Character(charset) => charset.decode(reader).map(|it| Value::Text(it.into())),
            Shape::Text(text) => text.decode(reader).map(Value::Text),
            Shape::Array(array) => array.decode(count, reader),
            Shape::Padding(boundary) => {
                reader.pad(*boundary);
                Ok(Value::Nothing)
            }
            Shape::Record(fields) => record(fields, reader),
            Shape::Variant(record) => record.decode(reader),
        }
    }

    /// A boolean or an enumerator, with the number that stands for it.
    fn enumerator(&self, representation: Number, reader: &mut Reader) -> Result<(i128, Value)> {
        let (start, number) = (reader.offset(), representation.read(reader)?);
        let value = match &self.shape {
            Shape::Enumeration(enumeration) => (enumeration.name_of(number))
                .map_or(Value::Integer(number), |name| Value::Text(name.into())),
            _ => Value::Boolean(truth(number, start)?),
        };
        Ok((number, value))
    }
}

impl Number {
    fn decode(self, reader: &mut Reader) -> Result {
        let bits = self.read(reader)?;
        Ok(match (self.kind, self.bytes) {
            (NumberKind::Float, 4) => Value::Float(widen(f32::from_bits(bits as u32))),
            (NumberKind::Float, _) => Value::Float(f64::from_bits(bits as u64)),
            _ => Value::Integer(bits),
        })
    }

    fn read(self, reader: &mut Reader) -> Result<i128> {
        let bytes = reader.bytes(self.bytes)?.iter();
        let append = |bits: i128, &byte: &u8| bits << 8 | i128::from(byte);
        let bits = match self.endian {
            Endian::Big => bytes.fold(0, append),
            Endian::Little => bytes.rfold(0, append),
        };
        Ok(if self.range().contains(&bits) { bits } else { bits - (1 << (8 * self.bytes)) })
    }
}

/// 0.1 rather than 0.10000000149011612, wherever that narrows to `float` again.
fn widen(float: f32) -> f64 {
    float.to_string().parse().ok().filter(|short| *short as f32 == float).unwrap_or(float.into())
}

impl Array {
    fn decode(&self, given: Option<usize>, reader: &mut Reader) -> Result {
        let count = match self.length {
            ArrayLength::Fixed(length) => Some(length),
            ArrayLength::Counted => Some(reader.count()?),
            ArrayLength::Lengthless => given,
        };
        if self.holds_octets() {
            return u8::decode_many(count, reader).map(Value::Bytes);
        }
        let element = |reader: &mut Reader| self.element.decode(None, reader);
        reader.elements(count, self.element.alignment, element).map(Value::Array)
    }
}

fn record(fields: &[Field], reader: &mut Reader) -> Result {
    let mut values = IndexMap::with_capacity(fields.len());
    for field @ Field { name, layout, count } in fields {
        let count = count.as_ref().map(|formula| formula.evaluate(&values));
        let value = reader.padded(layout.alignment, |reader| layout.decode(count, reader));
        let value = value.map_err(|error| error.in_field(name))?;
        if !field.is_padding() {
            values.insert(name.clone(), value);
        }
    }
    Ok(Value::Record(values))
}

impl VariantRecord {
    fn decode(&self, reader: &mut Reader) -> Result {
        let (number, discriminant) = (self.discriminant.enumerator(self.representation(), reader))
            .map_err(|error| error.in_field(&self.discriminant_name))?;
        let mut values = IndexMap::from([(self.discriminant_name.clone(), discriminant)]);

        if let Some(Alternative { name, layout: Some(layout), .. }) = self.chosen_by(number) {
            let value = reader.alternative(self.framing, |reader| layout.decode(None, reader));
            values.insert(name.clone(), value.map_err(|error| error.in_field(name))?);
        } else if self.framing.length_boundary().is_some() {
            let bytes = reader.alternative(self.framing, LengthlessArray::<u8>::decode)?;
            if !bytes.is_empty() {
                values.insert(Value::UNKNOWN_ALTERNATIVE.into(), Value::Bytes(bytes));
            }
        }
        Ok(Value::Record(values))
    }
}
