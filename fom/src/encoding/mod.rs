//! Values to bytes and back, by the encoding rules of IEEE 1516.2 and the RPR FOM.
//!
//! An [`Encoding`] names a wire form. Plain Rust types stand for the standard's big-endian forms,
//! markers for the others, and `#[derive(Encoding)]` makes records and enumerations of them.
//! [`dynamic`] does the same for datatypes that are known only at run time.
//!
//! ```
//! # extern crate fom as federate_sdk;
//! use federate_sdk::encoding::{AsciiString, Encoding, LittleEndian};
//!
//! #[derive(Debug, PartialEq, Encoding)]
//! struct Buoy {
//!     lit: bool,
//!     #[hla(with = AsciiString)]
//!     name: String,
//!     #[hla(with = Vec<LittleEndian<f32>>)]
//!     depths: Vec<f32>,
//! }
//!
//! let buoy = Buoy { lit: true, name: "N".into(), depths: vec![1.0] };
//! let bytes = Buoy::to_bytes(&buoy)?;
//! assert_eq!(bytes, b"\0\0\0\x01\0\0\0\x01N\0\0\0\0\0\0\x01\0\0\x80\x3f");
//! assert_eq!(Buoy::from_bytes(&bytes)?, buoy);
//!
//! let error = Buoy::from_bytes(&bytes[..18]).unwrap_err();
//! assert_eq!(error.to_string(), "depths[0] at byte 16: needs 4 bytes, with 2 left");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | In the object model | Encoding | Value |
//! |---|---|---|
//! | `HLAoctet`, `HLAinteger32BE`, `HLAfloat64BE`, ... | `u8`, `i32`, `f64`, ... | the same |
//! | `HLAinteger16LE`, `HLAfloat64LE`, ... | [`LittleEndian<i16>`], ... | `i16`, ... |
//! | `HLAoctetPairBE`, `HLAoctetPairLE` | `u16`, [`LittleEndian<u16>`] | `u16` |
//! | `HLAboolean`; `RPRboolean` | `bool`; [`Boolean<u8>`] | `bool` |
//! | `HLAunicodeChar`; `HLAASCIIchar` | `char`; [`AsciiChar`] | `char` |
//! | `HLAunicodeString`; `HLAASCIIstring` | `String`; [`AsciiString`] | `String` |
//! | `HLAfixedArray` of characters | [`FixedUnicodeString<N>`], [`FixedAsciiString<N>`] | `String` |
//! | `HLAvariableArray`; `HLAopaqueData` | `Vec<E>`; `Vec<u8>` | `Vec<E::Value>` |
//! | `HLAvariableArray` with a cardinality such as `[0..8]` | [`AtMost<Vec<E>, 8>`], `AtMost<String, 8>` | as without |
//! | `HLAfixedArray` | `[E; N]` | `[E::Value; N]` |
//! | `RPRlengthlessArray` | [`LengthlessArray<E>`] | `Vec<E::Value>` |
//! | `RPRnullTerminatedArray` | [`NullTerminatedString`] | `String` |
//! | `RPRpaddingTo32Array`, `RPRpaddingTo64Array` | [`PaddingTo32`], [`PaddingTo64`] | `()` |
//!
//! # Enumerations and variant records
//!
//! ```
//! # extern crate fom as federate_sdk;
//! use federate_sdk::encoding::{Encoding, LengthlessArray};
//!
//! #[derive(Debug, PartialEq, Encoding)]
//! #[hla(representation = u8)]
//! enum Shape {
//!     #[hla(when = 0)]
//!     Point,
//!     #[hla(when = 1)]
//!     Circle,
//!     #[hla(when = 2)]
//!     Square,
//!     #[hla(when = 3)]
//!     Diamond,
//!     #[hla(other)]
//!     Unlisted(u8),
//! }
//!
//! #[derive(Debug, PartialEq, Encoding)]
//! #[hla(discriminant = Shape, extendable)]
//! enum Area {
//!     #[hla(when = Shape::Point)]
//!     Point,
//!     #[hla(when = Shape::Circle)]
//!     Radius(f32),
//!     #[hla(any_of = Shape::Square | Shape::Diamond)]
//!     Side(Shape, f32),
//!     #[hla(other)]
//!     Unknown(Shape, #[hla(with = LengthlessArray<u8>)] Vec<u8>),
//! }
//!
//! assert_eq!(Area::to_bytes(&Area::Radius(2.0))?, [1, 0, 0, 0, 0, 0, 0, 4, 0x40, 0, 0, 0]);
//! let newer = Area::from_bytes(&[9, 0, 0, 0, 0, 0, 0, 1, 7])?;
//! assert_eq!(newer, Area::Unknown(Shape::Unlisted(9), vec![7]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | `#[hla(...)]` | On | Meaning |
//! |---|---|---|
//! | `representation = E` | enum | An enumeration whose values are encoded as `E` |
//! | `discriminant = E` | enum | An `HLAvariantRecord`. `E::Value` must be `Debug` |
//! | `extendable`, `rpr_extended` | enum | An `HLAextendableVariantRecord` or `RPRextendedVariantRecord` instead |
//! | `inline` | type | Always inlined, which pays for a record of a few numbers |
//! | `crate = path` | type | Where this module is, if not at `federate_sdk::encoding` |
//! | `when = value` | variant | Chosen by this value. `Name = 3` says the same |
//! | `any_of = pattern` | variant | Chosen by these values. Its first field holds the one at hand |
//! | `other` | variant | Chosen by all remaining values, which without it are errors. Its first field holds the one at hand |
//! | `with = E` | field | Encoded as `E` rather than as its own type |
//! | `count = formula` | field | A [`LengthlessArray`] whose length is a sum or product of earlier fields |
//!
//! The other fields of a variant are its alternative; with none, it has no alternative. A type that
//! contains itself has no alignment, and does not compile, so no input can nest without end:
//!
//! ```compile_fail,E0391
//! # extern crate fom as federate_sdk;
//! # use federate_sdk::encoding::Encoding;
//! #[derive(Encoding)]
//! struct Tree(Vec<Tree>);
//! Tree::from_bytes(&[]);
//! ```
//!
//! # Bad input
//!
//! A value that the wire form cannot hold is an [`EncodeError`], and bad bytes are a
//! [`DecodeError`]. Decoding never panics, and allocates in proportion to the input, whatever counts
//! it claims. It does not look into padding. At the end of a value, zeros up to the value's
//! alignment may be there or not, since implementations differ on them.

mod arrays;
mod basic;
pub mod dynamic;
mod error;
mod framing;
mod reader;
mod text;
mod writer;

pub use arrays::{AtMost, Counted, LengthlessArray, PaddingTo, PaddingTo32, PaddingTo64};
pub use basic::{Boolean, LittleEndian};
pub use error::{DecodeError, EncodeError};
pub use fom_derive::Encoding;
pub use framing::{Framing, VariantForm, largest};
pub use reader::Reader;
pub use text::{
    AsciiChar, AsciiString, FixedAsciiString, FixedUnicodeString, NullTerminatedString,
};
pub use writer::Writer;

/// A wire form for values of the type [`Value`](Self::Value).
pub trait Encoding {
    /// What programs hold.
    type Value;

    /// The octet boundary: inside another value, this one starts at a multiple of it.
    const ALIGNMENT: usize;

    /// Writes `value` just where `writer` is. [`Writer::component`] pads first.
    fn encode(value: &Self::Value, writer: &mut Writer<'_>) -> Result<(), EncodeError>;

    /// Reads a value from just where `reader` is. [`Reader::component`] skips padding first.
    fn decode(reader: &mut Reader<'_>) -> Result<Self::Value, DecodeError>;

    /// The bytes of `value`.
    #[inline]
    fn to_bytes(value: &Self::Value) -> Result<Vec<u8>, EncodeError> {
        // A value is about as large on the wire as in memory, unless it has arrays or strings.
        let mut bytes = Vec::with_capacity(size_of::<Self::Value>());
        Self::append_to(value, &mut bytes)?;
        Ok(bytes)
    }

    /// Adds the bytes of `value` to `buffer`, which stays as it was if that fails. What the buffer
    /// already holds makes no difference to padding.
    #[inline]
    fn append_to(value: &Self::Value, buffer: &mut Vec<u8>) -> Result<(), EncodeError> {
        Writer::whole(buffer, |writer| Self::encode(value, writer))
    }

    /// The value that is all of `bytes`.
    #[inline]
    fn from_bytes(bytes: &[u8]) -> Result<Self::Value, DecodeError> {
        Reader::whole(bytes, Self::ALIGNMENT, Self::decode)
    }

    /// The elements of an array. Octets replace this with a copy.
    #[doc(hidden)]
    #[inline]
    fn encode_many(values: &[Self::Value], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.elements(values, Self::ALIGNMENT, Self::encode)
    }

    /// The elements of an array: `count`, or as many as there are. Octets replace this with a copy.
    #[doc(hidden)]
    #[inline]
    fn decode_many(
        count: Option<usize>,
        reader: &mut Reader<'_>,
    ) -> Result<Vec<Self::Value>, DecodeError> {
        reader.elements(count, Self::ALIGNMENT, Self::decode)
    }
}
