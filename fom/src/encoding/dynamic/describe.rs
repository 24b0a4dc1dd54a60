//! Layouts in words.

use std::fmt::{self, Display, Formatter};

use super::*;
use crate::encoding::VariantForm;
use crate::omt::Endian;

/// Its name, or else its shape.
impl Display for Layout {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => f.write_str(name),
            None => f.write_str(&self.form()),
        }
    }
}

impl Layout {
    /// Its shape and any bound in words, such as `ASCII string, at most 20 long`.
    pub fn form(&self) -> String {
        match (&self.shape, self.most) {
            (Shape::Alias(layout), _) => layout.form(),
            (shape, Some(most)) => format!("{shape}, at most {most} long"),
            (shape, None) => shape.to_string(),
        }
    }
}

/// Such as `variable array of Fix`.
impl Display for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Alias(layout) => layout.shape.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Boolean(number) => write!(f, "boolean as {number}"),
            Self::Enumeration(it) => write!(f, "enumeration as {}", it.representation),
            Self::Character(charset) => write!(f, "{charset} character"),
            Self::Text(Text { charset, length }) => match length {
                TextLength::Counted => write!(f, "{charset} string"),
                TextLength::Fixed(units) => write!(f, "{charset} string of length {units}"),
                TextLength::NullTerminated => write!(f, "null-terminated {charset} string"),
            },
            Self::Array(Array { element, length }) => match length {
                ArrayLength::Fixed(length) => write!(f, "fixed array of {length} {element}"),
                ArrayLength::Counted => write!(f, "variable array of {element}"),
                ArrayLength::Lengthless => write!(f, "lengthless array of {element}"),
            },
            Self::Padding(boundary) => write!(f, "padding to a multiple of {boundary} bytes"),
            Self::Record(_) => f.write_str("fixed record"),
            Self::Variant(record) => f.write_str(match record.framing.form {
                VariantForm::Plain => "variant record",
                VariantForm::Extendable => "extendable variant record",
                VariantForm::RprExtended => "RPR extended variant record",
            }),
        }
    }
}

/// Such as `64-bit little-endian float`.
impl Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let order = match self.endian {
            _ if self.bytes == 1 => "",
            Endian::Big => " big-endian",
            Endian::Little => " little-endian",
        };
        let kind = match self.kind {
            NumberKind::Signed => "integer",
            NumberKind::Unsigned => "unsigned integer",
            NumberKind::Float => "float",
        };
        write!(f, "{}-bit{order} {kind}", 8 * self.bytes)
    }
}

impl Display for Charset {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ascii => "ASCII",
            Self::Unicode => "UTF-16",
        })
    }
}
