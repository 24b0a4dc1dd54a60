//! Messages as lists of fields. The protocol numbers every message's fields from 1 without gaps, so
//! a field's place in a list is its number.

use bytes::{BufMut, BytesMut};
use prost::encoding::{self, DecodeContext, WireType};

use super::Terms;
use crate::{Error, Result};

/// A value that can be a field of a message.
pub(super) trait Proto: Sized {
    /// Appends the value as the next field.
    fn put(&self, out: &mut Writer<'_>);

    /// An absent field gives the type's zero value, as in all of proto3.
    fn get(field: Field<'_>, terms: &mut Terms) -> Result<Self>;
}

/// One field of a received message. Whatever it does not hold is zero or empty.
#[derive(Clone, Copy, Default)]
pub(super) struct Field<'a> {
    pub is_present: bool,
    pub integer: u64,
    pub bytes: &'a [u8],
    /// The message that it is part of, for a field that is repeated.
    pub message: &'a [u8],
}

pub(super) fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::RTIinternalError(format!("malformed message: {cause}"))
}

/// Takes the first field off `rest`, with its number.
#[inline]
pub(super) fn split_field<'a>(rest: &mut &'a [u8]) -> Result<(u32, Field<'a>)> {
    let (number, kind) = encoding::decode_key(rest).map_err(malformed)?;
    let mut field = Field { is_present: true, ..Field::default() };
    match kind {
        WireType::LengthDelimited => {
            let length = encoding::decode_varint(rest).map_err(malformed)?;
            let bytes = usize::try_from(length).ok().and_then(|length| rest.split_off(..length));
            field.bytes = bytes.ok_or_else(|| malformed("a field is longer than its message"))?;
        }
        WireType::Varint => field.integer = encoding::decode_varint(rest).map_err(malformed)?,
        WireType::SixtyFourBit => {
            encoding::fixed64::merge(kind, &mut field.integer, rest, DecodeContext::default())
                .map_err(malformed)?
        }
        _ => {
            encoding::skip_field(kind, number, rest, DecodeContext::default()).map_err(malformed)?
        }
    }
    Ok((number, field))
}

/// The first `N` fields of `message`. Others are those of a later edition.
#[inline]
pub(super) fn fields<const N: usize>(message: &[u8]) -> Result<[Field<'_>; N]> {
    let (mut fields, mut rest) = ([Field { message, ..Field::default() }; N], message);
    while !rest.is_empty() {
        let (number, field) = split_field(&mut rest)?;
        if let Some(place) = fields.get_mut(number as usize - 1) {
            *place = Field { message, ..field };
        }
    }
    Ok(fields)
}

/// Each occurrence of the first field of `message`. No other field is ever repeated.
#[inline]
pub(super) fn repeated(mut message: &[u8]) -> impl Iterator<Item = Result<Field<'_>>> {
    std::iter::from_fn(move || {
        while !message.is_empty() {
            match split_field(&mut message) {
                Ok((1, field)) => return Some(Ok(field)),
                Ok(_) => {}
                Err(error) => {
                    message = &[];
                    return Some(Err(error));
                }
            }
        }
        None
    })
}

/// Binds each of the names to the field in its place.
macro_rules! read {
    ($message:expr, $terms:expr => $($name:ident),*) => {
        let [$($name),*] = $crate::fedpro::protobuf::fields($message)?;
        $(let $name = $crate::fedpro::protobuf::Proto::get($name, $terms)?;)*
    };
}
pub(super) use read;

/// Appends the fields of one message.
pub(super) struct Writer<'a> {
    out: &'a mut BytesMut,
    pub terms: &'a Terms,
    /// The number of the last field.
    number: u32,
}

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut BytesMut, terms: &'a Terms) -> Self {
        Self { out, terms, number: 0 }
    }

    /// Makes `number` that of the next field.
    #[inline]
    pub fn at(&mut self, number: u16) -> &mut Self {
        self.number = u32::from(number) - 1;
        self
    }

    #[inline]
    pub fn put(&mut self, value: &impl Proto) -> &mut Self {
        value.put(self);
        self
    }

    #[inline]
    pub fn optional(&mut self, value: Option<&impl Proto>) -> &mut Self {
        match value {
            Some(value) => self.put(value),
            None => self.skip(),
        }
    }

    #[inline]
    pub fn skip(&mut self) -> &mut Self {
        self.number += 1;
        self
    }

    #[inline]
    fn key(&mut self, kind: WireType) {
        self.number += 1;
        encoding::encode_key(self.number, kind, self.out);
    }

    #[inline]
    pub fn integer(&mut self, value: u64) -> &mut Self {
        if value == 0 {
            return self.skip();
        }
        self.key(WireType::Varint);
        encoding::encode_varint(value, self.out);
        self
    }

    pub fn double(&mut self, value: f64) -> &mut Self {
        self.key(WireType::SixtyFourBit);
        self.out.put_f64_le(value);
        self
    }

    #[inline]
    pub fn bytes(&mut self, value: &[u8]) -> &mut Self {
        if value.is_empty() { self.skip() } else { self.bytes_even_if_empty(value) }
    }

    #[inline]
    pub fn bytes_even_if_empty(&mut self, value: &[u8]) -> &mut Self {
        self.key(WireType::LengthDelimited);
        encoding::encode_varint(value.len() as u64, self.out);
        self.out.extend_from_slice(value);
        self
    }

    /// Appends a field that is a message itself.
    #[inline]
    pub fn message(&mut self, fields: impl FnOnce(&mut Writer<'_>)) -> &mut Self {
        self.key(WireType::LengthDelimited);
        // Most lengths take one byte. Making room for a longer one is cheaper than a pass to measure.
        let start = self.out.len();
        self.out.put_u8(0);
        fields(&mut Writer::new(self.out, self.terms));
        let end = self.out.len();
        let length = end - start - 1;
        let width = prost::length_delimiter_len(length);
        if width > 1 {
            self.out.put_bytes(0, width - 1);
            self.out.copy_within(start + 1..end, start + width);
        }
        encoding::encode_varint(length as u64, &mut &mut self.out[start..]);
        self
    }

    /// Appends a message whose only field is repeated.
    #[inline]
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        put: impl Fn(T, &mut Writer<'_>),
    ) -> &mut Self {
        self.message(|out| items.into_iter().for_each(|item| put(item, out.at(1))))
    }
}
