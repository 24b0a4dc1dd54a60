//! Characters, and arrays of them as strings.

use super::framing::COUNT;
use super::{Counted, DecodeError, EncodeError, Encoding, Reader, Writer, largest};

/// The characters that text may hold, and their units on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charset {
    /// `HLAASCIIchar`: one byte, below 128.
    Ascii,
    /// `HLAunicodeChar`: big-endian UTF-16.
    Unicode,
}

/// How a reader knows where text ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextLength {
    /// A count of units comes first.
    Counted,
    /// It has this many units. Shorter text is filled up with NULs.
    Fixed(usize),
    /// A NUL follows it.
    NullTerminated,
}

/// The wire form of a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text {
    /// Its characters.
    pub charset: Charset,
    /// Its end.
    pub length: TextLength,
}

impl Charset {
    /// The size and the boundary of a unit.
    pub const fn unit(self) -> usize {
        match self {
            Self::Ascii => 1,
            Self::Unicode => 2,
        }
    }

    #[inline]
    fn units_in(self, text: &str) -> Result<usize, EncodeError> {
        match self {
            _ if text.is_ascii() => Ok(text.len()),
            Self::Ascii => Err(EncodeError::new(format_args!("{text:?} is not ASCII"))),
            Self::Unicode => Ok(text.encode_utf16().count()),
        }
    }

    #[inline]
    fn write(self, text: &str, writer: &mut Writer<'_>) {
        match self {
            Self::Ascii => writer.bytes(text.as_bytes()),
            Self::Unicode => text.encode_utf16().for_each(|unit| writer.bytes(&unit.to_be_bytes())),
        }
    }

    fn read(self, units: usize, reader: &mut Reader<'_>) -> Result<String, DecodeError> {
        let (start, bytes) = (reader.offset(), reader.bytes(units.saturating_mul(self.unit()))?);
        let (text, name) = match self {
            Self::Ascii => {
                (str::from_utf8(bytes).ok().filter(|text| text.is_ascii()).map(Into::into), "ASCII")
            }
            Self::Unicode => {
                let units = bytes.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit));
                (char::decode_utf16(units).map(Result::ok).collect(), "UTF-16")
            }
        };
        text.ok_or_else(|| DecodeError::new(start, format_args!("the text is not {name}")))
    }

    pub(super) fn encode(self, value: char, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let mut utf8 = [0; 4];
        let text = value.encode_utf8(&mut utf8);
        if self.units_in(text)? > 1 {
            return Err(EncodeError::new(format_args!("{value:?} does not fit 16 bits")));
        }
        self.write(text, writer);
        Ok(())
    }

    pub(super) fn decode(self, reader: &mut Reader<'_>) -> Result<char, DecodeError> {
        Ok(self.read(1, reader)?.chars().next().unwrap_or_default())
    }
}

impl Text {
    pub(super) const fn alignment(self) -> usize {
        match self.length {
            TextLength::Counted => largest(&[COUNT, self.charset.unit()]),
            TextLength::Fixed(_) | TextLength::NullTerminated => self.charset.unit(),
        }
    }

    #[inline]
    pub(super) fn encode(self, text: &str, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let units = self.charset.units_in(text)?;
        let refuse = |cause| Err(EncodeError::new(format_args!("{text:?} {cause}")));
        let nuls = match self.length {
            TextLength::Counted => writer.count(units).map(|()| 0)?,
            TextLength::Fixed(room) if units > room => {
                return refuse(format_args!("is longer than {room}"));
            }
            TextLength::Fixed(_) if text.ends_with('\0') => {
                return refuse(format_args!("ends in a NUL, which would be taken for filling"));
            }
            TextLength::Fixed(room) => room - units,
            TextLength::NullTerminated if text.contains('\0') => {
                return refuse(format_args!("holds a NUL, which would end it"));
            }
            TextLength::NullTerminated => 1,
        };
        self.charset.write(text, writer);
        (0..nuls).for_each(|_| self.charset.write("\0", writer));
        Ok(())
    }

    pub(super) fn decode(self, reader: &mut Reader<'_>) -> Result<String, DecodeError> {
        let units = match self.length {
            TextLength::Counted => return self.charset.read(reader.count()?, reader),
            TextLength::Fixed(units) => units,
            TextLength::NullTerminated => {
                let mut units = reader.rest().chunks_exact(self.charset.unit());
                let nul = units.position(|unit| unit.iter().all(|&byte| byte == 0));
                1 + nul.ok_or_else(|| DecodeError::new(reader.offset(), "no NUL ends the text"))?
            }
        };
        let mut text = self.charset.read(units, reader)?;
        text.truncate(text.trim_end_matches('\0').len());
        Ok(text)
    }
}

/// `HLAASCIIchar`. A plain `char` is `HLAunicodeChar`.
pub struct AsciiChar;

/// `HLAASCIIstring`. A plain `String` is `HLAunicodeString`.
pub struct AsciiString;

/// A fixed array of `N` `HLAASCIIchar`, as a string without the NULs that fill it up.
pub struct FixedAsciiString<const N: usize>;

/// A fixed array of `N` `HLAunicodeChar`, as a string without the NULs that fill it up.
pub struct FixedUnicodeString<const N: usize>;

/// `RPRnullTerminatedArray` of `HLAASCIIchar`.
pub struct NullTerminatedString;

macro_rules! characters {
    ($($encoding:ty: $charset:ident;)*) => {$(
        impl Encoding for $encoding {
            type Value = char;
            const ALIGNMENT: usize = Charset::$charset.unit();

            fn encode(value: &char, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                Charset::$charset.encode(*value, writer)
            }

            fn decode(reader: &mut Reader<'_>) -> Result<char, DecodeError> {
                Charset::$charset.decode(reader)
            }
        }
    )*};
}

macro_rules! strings {
    ($($encoding:ident $(<$n:ident>)?: $charset:ident, $length:ident;)*) => {$(
        strings!(impl $encoding $(<$n>)?,
            Text { charset: Charset::$charset, length: TextLength::$length $(($n))? });
    )*};
    (impl $encoding:ident $(<$n:ident>)?, $text:expr) => {
        impl $(<const $n: usize>)? Encoding for $encoding $(<$n>)? {
            type Value = String;
            const ALIGNMENT: usize = $text.alignment();

            #[inline]
            fn encode(value: &String, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                $text.encode(value, writer)
            }

            #[inline]
            fn decode(reader: &mut Reader<'_>) -> Result<String, DecodeError> {
                $text.decode(reader)
            }
        }
    };
}

characters! {
    char: Unicode;
    AsciiChar: Ascii;
}

strings! {
    String: Unicode, Counted;
    AsciiString: Ascii, Counted;
    FixedUnicodeString<N>: Unicode, Fixed;
    FixedAsciiString<N>: Ascii, Fixed;
    NullTerminatedString: Ascii, NullTerminated;
}

impl Counted for String {}

impl Counted for AsciiString {}
