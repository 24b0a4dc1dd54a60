//! The layout rules, on the way in.

use super::framing::WIDEST;
use super::{DecodeError, Encoding, Framing};
use crate::limits::EMPTY_COMPONENTS;

type Result<T = ()> = std::result::Result<T, DecodeError>;

/// A position in a value that is being decoded.
#[derive(Debug)]
pub struct Reader<'a> {
    rest: &'a [u8],
    /// The offset at which `rest` ends.
    end: usize,
    /// The offset from which padding counts.
    origin: usize,
    empty_components: usize,
}

impl<'a> Reader<'a> {
    /// Reads a value that is all of `bytes`.
    #[inline]
    pub(super) fn whole<T>(
        bytes: &'a [u8],
        alignment: usize,
        decode: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut reader = Self { rest: bytes, end: bytes.len(), origin: 0, empty_components: 0 };
        let value = decode(&mut reader)?;
        reader.finish(alignment)?;
        Ok(value)
    }

    /// The number of bytes from the start of the whole value.
    #[inline]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    /// The bytes that have not been read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Reads `length` bytes as they are.
    #[inline]
    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(|| self.too_short(length))
    }

    /// Reads `N` bytes as they are.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (array, rest) = self.rest.split_first_chunk().ok_or_else(|| self.too_short(N))?;
        self.rest = rest;
        Ok(*array)
    }

    /// Skips to the next multiple of `boundary`, or to the end if that comes first.
    #[inline]
    pub fn pad(&mut self, boundary: usize) {
        // As a branch, this does not make each field's address wait for that of the one before.
        if !(self.offset() - self.origin).is_multiple_of(boundary) {
            std::hint::cold_path();
            self.rest = self.rest.get(self.padding(boundary)..).unwrap_or_default();
        }
    }

    /// Reads a field of a record, after its padding.
    #[inline]
    pub fn component<E: Encoding>(&mut self) -> Result<E::Value> {
        self.pad(E::ALIGNMENT);
        E::decode(self)
    }

    /// Reads the count of a variable array, or the length of an alternative.
    #[inline]
    pub(super) fn count(&mut self) -> Result<usize> {
        let (start, count) = (self.offset(), i32::decode(self)?);
        usize::try_from(count)
            .map_err(|_| DecodeError::new(start, format_args!("a length of {count} is negative")))
    }

    /// Reads the elements of an array: `count`, or else up to the end of the value.
    #[inline]
    pub(super) fn elements<T>(
        &mut self,
        count: Option<usize>,
        alignment: usize,
        mut decode: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let affordable = self.rest.len() / size_of::<T>().max(1);
        let mut values = Vec::with_capacity(count.unwrap_or(0).min(affordable));
        while count.map_or(self.rest.len() > self.padding(alignment), |count| values.len() < count)
        {
            let value = self.padded(alignment, &mut decode);
            values.push(value.map_err(|error| error.in_element(values.len()))?);
        }
        Ok(values)
    }

    /// Reads a component after its padding, and counts it if it is empty: the end of the input
    /// would never stop those.
    #[inline]
    pub(super) fn padded<T>(
        &mut self,
        alignment: usize,
        decode: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.pad(alignment);
        let start = self.offset();
        let value = decode(self)?;
        if self.offset() == start {
            self.empty_components += 1;
            if self.empty_components > EMPTY_COMPONENTS + start {
                return Err(DecodeError::new(start, "too many components are empty"));
            }
        }
        Ok(value)
    }

    /// Reads what follows the discriminant of a variant record.
    #[inline]
    pub fn alternative<T>(
        &mut self,
        framing: Framing,
        decode: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let Some(boundary) = framing.length_boundary() else {
            self.pad(framing.alternative_boundary());
            return decode(self);
        };
        self.pad(boundary);
        let length = self.count()?;
        self.pad(framing.alternative_boundary());

        let origin = self.offset();
        let mut inner = Self { rest: self.bytes(length)?, end: self.offset(), origin, ..*self };
        let value = decode(&mut inner)?;
        inner.finish(WIDEST)?;
        self.empty_components = inner.empty_components;
        Ok(value)
    }

    /// Skips what follows a discriminant that has no known alternative.
    #[inline]
    pub fn no_alternative(&mut self, framing: Framing) -> Result {
        let skip = |inner: &mut Self| inner.bytes(inner.rest.len()).map(drop);
        framing.length_boundary().map_or(Ok(()), |_| self.alternative(framing, skip))
    }

    #[inline]
    fn padding(&self, boundary: usize) -> usize {
        let offset = self.offset() - self.origin;
        offset.next_multiple_of(boundary) - offset
    }

    /// Some implementations pad after an empty array or a lone discriminant, so that may be left.
    #[inline]
    fn finish(&self, alignment: usize) -> Result {
        let left = self.rest.len();
        if left <= self.padding(alignment) && self.rest.iter().all(|&byte| byte == 0) {
            return Ok(());
        }
        Err(DecodeError::new(self.offset(), format_args!("{} left after the value", amount(left))))
    }

    #[cold]
    fn too_short(&self, length: usize) -> DecodeError {
        let cause = format!("needs {}, with {} left", amount(length), self.rest.len());
        DecodeError::new(self.offset(), cause)
    }
}

fn amount(bytes: usize) -> String {
    format!("{bytes} byte{}", if bytes == 1 { "" } else { "s" })
}
