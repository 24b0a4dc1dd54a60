//! The layout rules, on the way out.

use super::framing::COUNT;
use super::{EncodeError, Encoding, Framing};

type Result<T = ()> = std::result::Result<T, EncodeError>;

/// The end of a value that is being encoded.
#[derive(Debug)]
pub struct Writer<'a> {
    buffer: &'a mut Vec<u8>,
    /// Where the value starts. Padding counts from here.
    origin: usize,
    /// Where the first array ended that only the end of the value delimits.
    open_end: Option<usize>,
}

impl Writer<'_> {
    /// Appends a value that stands on its own: one whose length a reader is told.
    #[inline]
    pub(super) fn whole(
        buffer: &mut Vec<u8>,
        encode: impl FnOnce(&mut Writer) -> Result,
    ) -> Result {
        let origin = buffer.len();
        let mut writer = Writer { buffer, origin, open_end: None };
        let outcome = encode(&mut writer).and_then(|()| match writer.open_end {
            Some(end) if end < writer.buffer.len() => Err(EncodeError::new(
                "more follows a lengthless array, and would be read as its elements",
            )),
            _ => Ok(()),
        });
        outcome.inspect_err(|_| buffer.truncate(origin))
    }

    /// Writes `bytes` as they are.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// Writes zeros up to the next multiple of `boundary`.
    #[inline]
    pub fn pad(&mut self, boundary: usize) {
        let offset = self.buffer.len() - self.origin;
        if !offset.is_multiple_of(boundary) {
            self.buffer.resize(self.origin + offset.next_multiple_of(boundary), 0);
        }
    }

    /// Writes a field of a record, after the padding that it needs.
    #[inline]
    pub fn component<E: Encoding>(&mut self, value: &E::Value) -> Result {
        self.pad(E::ALIGNMENT);
        E::encode(value, self)
    }

    /// Writes the count of a variable array.
    #[inline]
    pub(super) fn count(&mut self, count: usize) -> Result {
        self.bytes(&count_bytes(count)?);
        Ok(())
    }

    /// Writes a value that opens with a count, which may not pass `most`.
    #[inline]
    pub(super) fn at_most(
        &mut self,
        most: usize,
        encode: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let start = self.buffer.len();
        encode(self)?;
        match self.buffer[start..].first_chunk().map(|&count| u32::from_be_bytes(count)) {
            Some(count) if count as usize > most => Err(EncodeError::new(format_args!(
                "its length is {count}, but must be at most {most}"
            ))),
            _ => Ok(()),
        }
    }

    /// Writes the elements of an array, each after the padding that it needs.
    #[inline]
    pub(super) fn elements<T>(
        &mut self,
        values: &[T],
        alignment: usize,
        mut encode: impl FnMut(&T, &mut Self) -> Result,
    ) -> Result {
        values.iter().enumerate().try_for_each(|(index, value)| {
            self.pad(alignment);
            encode(value, self).map_err(|error| error.in_element(index))
        })
    }

    /// Notes that a reader will take whatever comes next for more elements.
    #[inline]
    pub(super) fn leave_open(&mut self) {
        self.open_end.get_or_insert(self.buffer.len());
    }

    /// Writes what follows the discriminant of a variant record.
    #[inline]
    pub fn alternative(
        &mut self,
        framing: Framing,
        encode: impl FnOnce(&mut Writer) -> Result,
    ) -> Result {
        let Some(boundary) = framing.length_boundary() else {
            self.pad(framing.alternative_boundary());
            return encode(self);
        };
        self.pad(boundary);
        let length_at = self.buffer.len();
        self.bytes(&[0; COUNT]);
        self.pad(framing.alternative_boundary());

        let start = self.buffer.len();
        Self::whole(self.buffer, encode)?;
        let length = count_bytes(self.buffer.len() - start)?;
        self.buffer[length_at..][..COUNT].copy_from_slice(&length);
        Ok(())
    }

    /// Writes what follows a discriminant that has no alternative.
    #[inline]
    pub fn no_alternative(&mut self, framing: Framing) -> Result {
        framing.length_boundary().map_or(Ok(()), |_| self.alternative(framing, |_| Ok(())))
    }
}

#[inline]
fn count_bytes(count: usize) -> Result<[u8; COUNT]> {
    match i32::try_from(count) {
        Ok(count) => Ok(count.to_be_bytes()),
        Err(_) => Err(EncodeError::new(format_args!("a length of {count} does not fit 32 bits"))),
    }
}
