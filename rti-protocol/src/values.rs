//! What federates send each other. The RTI never looks inside a value or a tag.

use std::{fmt, marker::PhantomData, ops::Deref};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use smallvec::SmallVec;
use triomphe::{Arc, UniqueArc};

use crate::{AttributeHandle, ParameterHandle};

/// An immutable map from attributes or parameters to their encoded values, cheap to clone.
///
/// Services take `impl Into<Values<_>>`, so an array, a slice or a `Vec` of pairs will do. Where a
/// handle is repeated, its last value counts.
#[derive(Clone, PartialEq, Eq)]
pub struct Values<H> {
    /// Handle, length and value of each entry, by ascending handle. This is also the wire form,
    /// so passing a message on is one copy. This `Arc` has one count to keep, where the usual has two.
    entries: Arc<[u8]>,
    handle: PhantomData<H>,
}

/// The attribute values of an update.
pub type AttributeValues = Values<AttributeHandle>;
/// The parameter values of an interaction.
pub type ParameterValues = Values<ParameterHandle>;

const ENTRY_HEADER: usize = 8;

/// A handle that can key a [`Values`] map.
pub trait Key: Copy + Ord {
    /// The handle with this number.
    fn from_number(number: u32) -> Self;
    /// The handle's number.
    fn number(self) -> u32;
}

macro_rules! keys {
    ($($handle:ident),*) => {$(
        impl Key for $handle {
            fn from_number(number: u32) -> Self {
                Self(number)
            }

            fn number(self) -> u32 {
                self.0
            }
        }
    )*};
}
keys!(AttributeHandle, ParameterHandle);

/// Takes the first entry off `entries`, if a whole one is there.
#[inline]
pub(crate) fn split_entry<'a>(entries: &mut &'a [u8]) -> Option<(u32, &'a [u8])> {
    let (handle, rest) = entries.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (value, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    *entries = rest;
    Some((u32::from_le_bytes(*handle), value))
}

/// Whether `entries` are whole and in order.
#[inline]
pub(crate) fn is_well_formed(mut entries: &[u8]) -> bool {
    let mut previous = None;
    while !entries.is_empty() {
        let handle = split_entry(&mut entries).map(|(handle, _)| handle);
        if handle <= previous {
            return false;
        }
        previous = handle;
    }
    true
}

impl<H: Key> Values<H> {
    /// The value for `handle`.
    pub fn get(&self, handle: H) -> Option<&[u8]> {
        self.iter().find(|&(found, _)| found == handle).map(|(_, value)| value)
    }

    /// The entries, by ascending handle.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (H, &[u8])> + Clone {
        let mut rest = &*self.entries;
        std::iter::from_fn(move || split_entry(&mut rest))
            .map(|(number, value)| (H::from_number(number), value))
    }

    /// The handles, in ascending order.
    pub fn handles(&self) -> impl Iterator<Item = H> + Clone {
        self.iter().map(|(handle, _)| handle)
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The bytes that the map takes in a message.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// The entries whose handle `keep` accepts.
    pub fn filter(&self, mut keep: impl FnMut(H) -> bool) -> Self {
        self.iter().filter(|&(handle, _)| keep(handle)).collect()
    }
}

impl<H> Values<H> {
    pub(crate) fn entries(&self) -> &[u8] {
        &self.entries
    }

    #[inline]
    pub(crate) fn of(entries: &[u8]) -> Self {
        Self { entries: entries.into(), handle: PhantomData }
    }
}

impl<H> Default for Values<H> {
    fn default() -> Self {
        Self::of(&[])
    }
}

impl<H: Key> Values<H> {
    #[inline]
    fn of_pairs<B: AsRef<[u8]>>(pairs: &mut [(H, B)]) -> Self {
        if !pairs.is_sorted_by(|a, b| a.0 <= b.0) {
            pairs.sort_by_key(|pair| pair.0);
        }
        let lasts = || pairs.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
        let size = lasts().map(|(_, value)| ENTRY_HEADER + value.as_ref().len()).sum();
        // Filled in place: going through a `Vec` would allocate and copy twice.
        let mut entries: UniqueArc<[u8]> = std::iter::repeat_n(0, size).collect();
        let mut rest = &mut *entries;
        for (handle, value) in lasts() {
            let value = value.as_ref();
            let (entry, after) = rest.split_at_mut(ENTRY_HEADER + value.len());
            entry[..ENTRY_HEADER].copy_from_slice(header(*handle, value.len()).as_flattened());
            entry[ENTRY_HEADER..].copy_from_slice(value);
            rest = after;
        }
        Self { entries: entries.shareable(), handle: PhantomData }
    }
}

/// Makes one map after another from values that are encoded in place.
#[derive(Debug, Default)]
pub struct ValuesWriter(Vec<u8>);

impl ValuesWriter {
    /// The map of `entries`. `write` appends an entry's value, or says that it has none.
    #[inline]
    pub fn write<H: Key, T, E>(
        &mut self,
        entries: impl IntoIterator<Item = (H, T)>,
        mut write: impl FnMut(T, &mut Vec<u8>) -> Result<bool, E>,
    ) -> Result<Values<H>, E> {
        let (bytes, mut previous, mut is_sorted) = (&mut self.0, None, true);
        bytes.clear();
        for (handle, entry) in entries {
            let start = bytes.len();
            bytes.extend_from_slice(&[0; ENTRY_HEADER]);
            if write(entry, bytes)? {
                let header = header(handle, bytes.len() - start - ENTRY_HEADER);
                bytes[start..][..ENTRY_HEADER].copy_from_slice(header.as_flattened());
                is_sorted &= previous.replace(handle) < Some(handle);
            } else {
                bytes.truncate(start);
            }
        }
        let values = Values::of(bytes);
        Ok(if is_sorted { values } else { values.iter().collect() })
    }
}

/// A length beyond 32 bits is far past the message limit, so it is never sent.
#[inline]
fn header(handle: impl Key, length: usize) -> [[u8; 4]; 2] {
    [handle.number(), u32::try_from(length).unwrap_or(u32::MAX)].map(u32::to_le_bytes)
}

impl<H: Key, B: AsRef<[u8]>> FromIterator<(H, B)> for Values<H> {
    fn from_iter<I: IntoIterator<Item = (H, B)>>(pairs: I) -> Self {
        Self::of_pairs(&mut SmallVec::<(H, B), 8>::from_iter(pairs))
    }
}

impl<H: Key, B: AsRef<[u8]>, const N: usize> From<[(H, B); N]> for Values<H> {
    #[inline]
    fn from(mut pairs: [(H, B); N]) -> Self {
        Self::of_pairs(&mut pairs)
    }
}

impl<H: Key, B: AsRef<[u8]>> From<Vec<(H, B)>> for Values<H> {
    fn from(mut pairs: Vec<(H, B)>) -> Self {
        Self::of_pairs(&mut pairs)
    }
}

impl<H: Key, B: AsRef<[u8]>> From<&[(H, B)]> for Values<H> {
    fn from(pairs: &[(H, B)]) -> Self {
        pairs.iter().map(|(handle, value)| (*handle, value)).collect()
    }
}

impl<H: Key> From<&Self> for Values<H> {
    fn from(values: &Self) -> Self {
        values.clone()
    }
}

impl<H: Key + fmt::Debug> fmt::Debug for Values<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(handle, value)| (handle, Quoted(value)))).finish()
    }
}

impl<H> Serialize for Values<H> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.entries)
    }
}

impl<'de, H> Deserialize<'de> for Values<H> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = Some(<&[u8]>::deserialize(deserializer)?).filter(|it| is_well_formed(it));
        entries
            .map(Self::of)
            .ok_or_else(|| D::Error::custom("a value map is cut short or out of order"))
    }
}

/// The user-supplied tag of a service: bytes that reach the other side untouched.
///
/// Services take `impl Into<Tag>`; pass `""` for none.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Tag(#[serde(with = "serde_bytes")] Box<[u8]>);

// By way of a slice, which costs next to nothing for the empty tag that most messages have.
impl<'de> Deserialize<'de> for Tag {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(Self::from)
    }
}

impl Deref for Tag {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Tag {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<B: AsRef<[u8]> + ?Sized> From<&B> for Tag {
    #[inline]
    fn from(bytes: &B) -> Self {
        // Most tags are empty, and this spares them the calls that copying makes.
        if bytes.as_ref().is_empty() { Self::default() } else { Self(bytes.as_ref().into()) }
    }
}

impl From<Vec<u8>> for Tag {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Quoted(self).fmt(f)
    }
}

struct Quoted<'a>(&'a [u8]);

impl fmt::Debug for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "b\"{}\"", self.0.escape_ascii())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_sorted_and_the_last_value_of_a_handle_counts() {
        let [a, b] = [AttributeHandle(2), AttributeHandle(7)];
        let values = Values::from([(b, "old"), (a, ""), (b, "new")]);
        assert_eq!(values.iter().collect::<Vec<_>>(), [(a, &b""[..]), (b, b"new")]);
        assert_eq!(values.filter(|handle| handle == b), [(b, "new")].into());
        assert_eq!(values.get(AttributeHandle(3)), None);
    }

    #[test]
    fn a_writer_sorts_its_entries_and_leaves_out_those_without_a_value() {
        let [a, b, c] = [2, 7, 9].map(AttributeHandle);
        let mut writer = ValuesWriter::default();
        for entries in [[(b, "new"), (c, ""), (a, "x")], [(a, "x"), (b, "new"), (c, "")]] {
            let written = writer.write(entries, |text, out| {
                out.extend(text.bytes());
                Ok::<_, ()>(!text.is_empty())
            });
            assert_eq!(written, Ok([(a, "x"), (b, "new")].into()));
        }
    }
}
