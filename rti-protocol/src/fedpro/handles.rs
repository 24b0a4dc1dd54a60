//! Handles, which the protocol treats as bytes of the RTI's choosing.
//!
//! Partita's are the same bytes as in the MOM's values, because clients copy them from one to the
//! other. The SDK gives another RTI's handles aliases.

use indexmap::IndexSet;

use super::{
    Terms,
    protobuf::{Field, Proto, Writer, fields},
};
use crate::*;

/// Another RTI's handles, by their aliases.
#[derive(Debug, Default)]
pub struct Aliases(IndexSet<Box<[u8]>>);

/// The least alias. No handle of Partita's own has so high a number.
const ALIAS: u32 = 1 << 31;

// A handle with room for two numbers says in its first how to read the second. Objects and messages
// come without end, so the usual forms of their handles take no room among the aliases.
const BARE: u32 = u32::MAX;
const COUNTED: u32 = u32::MAX - 1;
const LISTED: u32 = u32::MAX - 2;

impl Aliases {
    fn of(&mut self, bytes: &[u8]) -> u32 {
        let index =
            self.0.get_index_of(bytes).unwrap_or_else(|| self.0.insert_full(bytes.into()).0);
        ALIAS + index as u32
    }

    fn pair_of(&mut self, bytes: &[u8]) -> [u32; 2] {
        match (words(bytes), words(bytes)) {
            (Some([number]), _) => [BARE, number],
            (_, Some([4, number])) => [COUNTED, number],
            _ => [LISTED, self.of(bytes)],
        }
    }
}

#[inline]
fn words<const N: usize>(bytes: &[u8]) -> Option<[u32; N]> {
    let (words, []) = bytes.as_chunks() else { return None };
    Some(<[_; N]>::try_from(words).ok()?.map(u32::from_be_bytes))
}

#[inline]
fn put_words<const N: usize>(words: [u32; N], out: &mut Writer<'_>) {
    out.message(|out| _ = out.bytes(words.map(u32::to_be_bytes).as_flattened()));
}

#[inline]
fn data(field: Field<'_>) -> Result<&[u8]> {
    fields(field.bytes).map(|[data]| data.bytes)
}

/// False if `alias` is none.
#[inline]
fn put_alias(alias: u32, out: &mut Writer<'_>) -> bool {
    let index = alias.checked_sub(ALIAS).zip(out.terms.aliases.as_ref());
    let bytes = index.and_then(|(index, aliases)| aliases.0.get_index(index as usize));
    bytes.map(|bytes| out.message(|out| _ = out.bytes(bytes))).is_some()
}

/// False if `pair` is no alias.
#[inline]
fn put_alias_pair(pair: [u32; 2], out: &mut Writer<'_>) -> bool {
    match pair {
        [BARE, number] => put_words([number], out),
        [COUNTED, number] => put_words([4, number], out),
        [LISTED, alias] => return put_alias(alias, out),
        _ => return false,
    }
    true
}

// The RTI reads bytes that are no handle as one that it never issues. The engine then raises what
// the service declares for an unknown handle, in the usual order of its checks.
macro_rules! numbered {
    ($($handle:ident as [$($count:literal)?], else $unknown:expr;)*) => {$(
        impl Proto for $handle {
            #[inline]
            fn put(&self, out: &mut Writer<'_>) {
                if !put_alias(self.0, out) {
                    put_words([$($count,)? self.0], out);
                }
            }

            #[inline]
            fn get(field: Field<'_>, terms: &mut Terms) -> Result<Self> {
                let bytes = data(field)?;
                Ok(Self(match words(bytes) {
                    Some([$($count,)? number @ ..ALIAS]) => number,
                    _ => terms.aliases.as_mut().map_or($unknown, |aliases| aliases.of(bytes)),
                }))
            }
        }
    )*};
}

numbered! {
    FederateHandle as [4], else u32::MAX;
    ObjectClassHandle as [4], else 0;
    AttributeHandle as [4], else 0;
    InteractionClassHandle as [4], else 0;
    ParameterHandle as [4], else 0;
    DimensionHandle as [4], else 0;
    // Pitch's Java client has the bytes of the two standard types built in.
    TransportationTypeHandle as [], else 0;
}

macro_rules! serially_numbered {
    ($($handle:ident by $federate:ident;)*) => {$(
        impl Proto for $handle {
            #[inline]
            fn put(&self, out: &mut Writer<'_>) {
                if !put_alias_pair([self.$federate.0, self.serial], out) {
                    put_words([8, self.$federate.0, self.serial], out);
                }
            }

            #[inline]
            fn get(field: Field<'_>, terms: &mut Terms) -> Result<Self> {
                let bytes = data(field)?;
                let [federate, serial] = match words(bytes) {
                    Some([8, federate @ ..LISTED, serial]) => [federate, serial],
                    _ => terms.aliases.as_mut().map_or([0, 0], |aliases| aliases.pair_of(bytes)),
                };
                Ok(Self { $federate: FederateHandle(federate), serial })
            }
        }
    )*};
}

serially_numbered! {
    ObjectInstanceHandle by registrar;
    RegionHandle by creator;
}

/// Pitch's Java client tells retraction handles apart by their second word alone. Steps of the golden
/// ratio keep the senders' runs of numbers as far from each other as 32 bits allow.
fn fingerprint(sender: u32, serial: u64) -> u32 {
    sender.wrapping_mul(0x9e37_79b9).wrapping_add(serial as u32)
}

impl Proto for MessageRetractionHandle {
    fn put(&self, out: &mut Writer<'_>) {
        let Self { time: Tick(time), sender: FederateHandle(sender), serial } = *self;
        if !put_alias_pair([sender, serial as u32], out) {
            let [[a, b], [c, d]] = [time, serial].map(|it| [(it >> 32) as u32, it as u32]);
            put_words([24, fingerprint(sender, serial), sender, a, b, c, d], out);
        }
    }

    fn get(field: Field<'_>, terms: &mut Terms) -> Result<Self> {
        let bytes = data(field)?;
        let join = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let (time, sender, serial) = match words(bytes) {
            Some([24, check, sender @ ..LISTED, a, b, c, d])
                if check == fingerprint(sender, join(c, d)) =>
            {
                (join(a, b), sender, join(c, d))
            }
            _ => {
                let aliases = terms.aliases.as_mut();
                let [form, number] = aliases.map_or([0, 0], |aliases| aliases.pair_of(bytes));
                (0, form, number.into())
            }
        };
        Ok(Self { time: Tick(time), sender: FederateHandle(sender), serial })
    }
}

#[cfg(test)]
mod tests {
    use bytes::BytesMut;

    use super::*;

    fn there_and_back<H: Proto>(handle: &[u8], terms: &mut Terms) {
        let mut theirs = BytesMut::new();
        Writer::new(&mut theirs, terms).message(|out| _ = out.bytes(handle));
        let [field] = fields(&theirs).unwrap();
        let alias = H::get(field, terms).unwrap();
        let mut ours = BytesMut::new();
        Writer::new(&mut ours, terms).put(&alias);
        assert_eq!(ours, theirs, "{}", std::any::type_name::<H>());
    }

    #[test]
    fn any_bytes_that_another_rti_chooses_go_back_to_it_unchanged() {
        let terms = &mut Terms::of_federate();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let words = [0, 1, 4, 8, 24, ALIAS, LISTED, COUNTED, BARE];
            let words = std::iter::repeat_with(|| random.choice(words).unwrap().to_be_bytes());
            let bytes = words.take(8).collect::<Vec<_>>().concat();
            let handle = &bytes[..random.usize(..=bytes.len())];
            there_and_back::<FederateHandle>(handle, terms);
            there_and_back::<TransportationTypeHandle>(handle, terms);
            there_and_back::<ObjectInstanceHandle>(handle, terms);
            there_and_back::<MessageRetractionHandle>(handle, terms);
        }
    }

    #[test]
    fn a_hundred_senders_share_no_fingerprint_for_twenty_million_messages_each() {
        let mut starts = Vec::from_iter((1..=100).map(|sender| fingerprint(sender, 0)));
        starts.sort_unstable();
        starts.push(starts[0]);
        assert!(starts.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) > 20_000_000));
    }
}
