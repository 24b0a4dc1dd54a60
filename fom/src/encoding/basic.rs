//! Numbers and booleans.

use std::marker::PhantomData;

use super::{DecodeError, EncodeError, Encoding, Reader, Writer};

/// The number `T` with its least significant byte first, as in `HLAfloat64LE`.
pub struct LittleEndian<T>(PhantomData<T>);

/// A `bool` as 0 or 1 in the representation `R`. `RPRboolean` is `Boolean<u8>`.
pub struct Boolean<R>(PhantomData<R>);

macro_rules! number {
    ($encoding:ty: $number:ty, $to_bytes:ident, $from_bytes:ident $(, $($more:item)*)?) => {
        impl Encoding for $encoding {
            type Value = $number;
            const ALIGNMENT: usize = size_of::<$number>();

            #[inline]
            fn encode(value: &$number, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                writer.bytes(&value.$to_bytes());
                Ok(())
            }

            #[inline]
            fn decode(reader: &mut Reader<'_>) -> Result<$number, DecodeError> {
                reader.array().map(<$number>::$from_bytes)
            }

            $($($more)*)?
        }
    };
}

macro_rules! in_both_orders {
    ($($number:ty),*) => {$(
        number!($number: $number, to_be_bytes, from_be_bytes);
        number!(LittleEndian<$number>: $number, to_le_bytes, from_le_bytes);
    )*};
}

in_both_orders!(i16, i32, i64, u16, u32, u64, f32, f64);
number!(i8: i8, to_be_bytes, from_be_bytes);
number!(u8: u8, to_be_bytes, from_be_bytes,
    #[inline]
    fn encode_many(values: &[u8], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.bytes(values);
        Ok(())
    }

    #[inline]
    fn decode_many(count: Option<usize>, reader: &mut Reader<'_>) -> Result<Vec<u8>, DecodeError> {
        reader.bytes(count.unwrap_or(reader.rest().len())).map(<[u8]>::to_vec)
    }
);

impl<R: Encoding<Value: From<bool> + Into<i128>>> Encoding for Boolean<R> {
    type Value = bool;
    const ALIGNMENT: usize = R::ALIGNMENT;

    #[inline]
    fn encode(value: &bool, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        R::encode(&(*value).into(), writer)
    }

    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Result<bool, DecodeError> {
        let start = reader.offset();
        truth(R::decode(reader)?.into(), start)
    }
}

/// The boolean that `number`, read at `offset`, stands for.
#[inline]
pub(super) fn truth(number: i128, offset: usize) -> Result<bool, DecodeError> {
    match number {
        0 | 1 => Ok(number == 1),
        _ => Err(DecodeError::new(offset, format_args!("{number} is neither 0 nor 1"))),
    }
}

/// `HLAboolean`.
impl Encoding for bool {
    type Value = Self;
    const ALIGNMENT: usize = Boolean::<i32>::ALIGNMENT;

    #[inline]
    fn encode(value: &Self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        Boolean::<i32>::encode(value, writer)
    }

    #[inline]
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        Boolean::<i32>::decode(reader)
    }
}
