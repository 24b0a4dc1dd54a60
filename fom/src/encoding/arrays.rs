//! Arrays of anything but characters.

use std::array;
use std::marker::PhantomData;

use super::framing::COUNT;
use super::{DecodeError, EncodeError, Encoding, Reader, Writer, largest};

/// `HLAvariableArray`.
impl<E: Encoding> Encoding for Vec<E> {
    type Value = Vec<E::Value>;
    const ALIGNMENT: usize = largest(&[COUNT, E::ALIGNMENT]);

    #[inline]
    fn encode(values: &Self::Value, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.count(values.len())?;
        E::encode_many(values, writer)
    }

    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Result<Self::Value, DecodeError> {
        E::decode_many(Some(reader.count()?), reader)
    }
}

/// A wire form that opens with the count of its elements.
pub trait Counted: Encoding {}

impl<E: Encoding> Counted for Vec<E> {}

/// A variable array or a string whose cardinality ends at `N`, as `[0..20]` does.
///
/// A longer one is not encoded. It is decoded, since other implementations do not look at bounds.
pub struct AtMost<E, const N: usize>(PhantomData<E>);

impl<E: Counted, const N: usize> Encoding for AtMost<E, N> {
    type Value = E::Value;
    const ALIGNMENT: usize = E::ALIGNMENT;

    #[inline]
    fn encode(value: &Self::Value, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.at_most(N, |writer| E::encode(value, writer))
    }

    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Result<Self::Value, DecodeError> {
        E::decode(reader)
    }
}

/// `HLAfixedArray`.
impl<E: Encoding, const N: usize> Encoding for [E; N] {
    type Value = [E::Value; N];
    const ALIGNMENT: usize = E::ALIGNMENT;

    #[inline]
    fn encode(values: &Self::Value, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        E::encode_many(values, writer)
    }

    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Result<Self::Value, DecodeError> {
        let mut values = array::from_fn(|_| None);
        for (index, value) in values.iter_mut().enumerate() {
            *value = Some(reader.component::<E>().map_err(|error| error.in_element(index))?);
        }
        Ok(values.map(|value| value.expect("the loop filled every slot")))
    }
}

/// `RPRlengthlessArray`: elements without a count.
///
/// It runs to the end of the value, or of the alternative of an extendable variant record, so
/// nothing may follow it. With `#[hla(count = ...)]`, other fields give its length instead.
pub struct LengthlessArray<E>(PhantomData<E>);

impl<E: Encoding> Encoding for LengthlessArray<E> {
    type Value = Vec<E::Value>;
    const ALIGNMENT: usize = E::ALIGNMENT;

    #[inline]
    fn encode(values: &Self::Value, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        E::encode_many(values, writer)?;
        writer.leave_open();
        Ok(())
    }

    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Result<Self::Value, DecodeError> {
        E::decode_many(None, reader)
    }
}

impl<E: Encoding> LengthlessArray<E> {
    /// Writes a field, after its padding, whose length the reader will take to be `count`.
    pub fn encode_counted(
        values: &[E::Value],
        count: usize,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        has_length(values.len(), count)?;
        writer.pad(E::ALIGNMENT);
        E::encode_many(values, writer)
    }

    /// Reads a field, after its padding, whose length is known to be `count`.
    pub fn decode_counted(
        count: usize,
        reader: &mut Reader<'_>,
    ) -> Result<Vec<E::Value>, DecodeError> {
        reader.pad(E::ALIGNMENT);
        E::decode_many(Some(count), reader)
    }
}

pub(super) fn has_length(length: usize, due: usize) -> Result<(), EncodeError> {
    if length != due {
        return Err(EncodeError::new(format_args!("its length is {length}, but must be {due}")));
    }
    Ok(())
}

/// No data, only zeros up to the next multiple of `BYTES`.
pub struct PaddingTo<const BYTES: usize>;

/// `RPRpaddingTo32Array`.
pub type PaddingTo32 = PaddingTo<4>;

/// `RPRpaddingTo64Array`.
pub type PaddingTo64 = PaddingTo<8>;

impl<const BYTES: usize> Encoding for PaddingTo<BYTES> {
    type Value = ();
    const ALIGNMENT: usize = 1;

    #[inline]
    fn encode((): &(), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.pad(BYTES);
        Ok(())
    }

    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Result<(), DecodeError> {
        reader.pad(BYTES);
        Ok(())
    }
}
