//! Having a payload cross a trunk once, however many channels deliver it and whenever each does.
//!
//! Both ends keep the payloads that have crossed, in the order in which they did. A payload's place in
//! that order is its id, so one delivery can name a whole run of them.

use std::{hash::BuildHasher, ops::Range};

use bytes::{BufMut, Bytes, BytesMut};
use rti_protocol::fedpro;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

/// How far back a delivery may refer. It is as much as a federate may have held for it.
const REACH: u64 = 128 << 20;

/// The margin is for what one delivery adds before its references are followed.
const KEPT: usize = REACH as usize + (16 << 20);

/// The most payloads in each half of the index.
const INDEXED: usize = 900_000;

/// A reference to less would save too little.
const LEAST: usize = 24;

/// How the bytes of a channel fall into frames.
#[derive(Clone, Copy, Debug)]
pub enum Framing {
    /// All of a frame is the same for each receiver.
    Native,
    /// The header is each receiver's own.
    FederateProtocol,
}

impl Framing {
    /// Where the first payload lies. Bytes that do not begin with a whole frame are one payload, which
    /// is right for a large one and harmless otherwise.
    fn payload(self, bytes: &[u8]) -> Range<usize> {
        let frame = bytes.first_chunk().map(|&length| match self {
            Self::Native => 0..4 + u32::from_le_bytes(length) as usize,
            Self::FederateProtocol => fedpro::HEADER..u32::from_be_bytes(length) as usize,
        });
        frame.filter(|it| it.start <= it.end && it.end <= bytes.len()).unwrap_or(0..bytes.len())
    }
}

/// A part of a delivery.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Own(Bytes),
    Shared { id: u64, size: usize },
}

/// The latest payloads, in a ring.
#[derive(Default)]
pub struct Payloads {
    ring: Vec<u8>,
    end: u64,
}

impl Payloads {
    pub fn add(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let at = (self.end % KEPT as u64) as usize;
            let now = bytes.split_off(..bytes.len().min(KEPT - at)).unwrap_or_default();
            match self.ring.get_mut(at..at + now.len()) {
                Some(place) => place.copy_from_slice(now),
                None => self.ring.extend_from_slice(now),
            }
            self.end += now.len() as u64;
        }
    }

    /// The bytes from `id` on, if they are at most `reach` old.
    fn get(&self, id: u64, size: usize, reach: u64) -> Option<[&[u8]; 2]> {
        self.end.checked_sub(id).filter(|age| (size as u64..=reach).contains(age))?;
        let later = &self.ring[(id % KEPT as u64) as usize..];
        let first = &later[..size.min(later.len())];
        Some([first, &self.ring[..size - first.len()]])
    }

    fn has(&self, id: u64, payload: &[u8]) -> bool {
        let parts = self.get(id, payload.len(), REACH);
        parts.is_some_and(|[first, second]| payload.split_at(first.len()) == (first, second))
    }

    /// The bytes that `pieces` stand for.
    pub fn resolve(&self, mut pieces: Vec<Piece>) -> Option<Bytes> {
        if let [Piece::Own(bytes)] = &mut pieces[..] {
            return Some(std::mem::take(bytes));
        }
        let parts = pieces.iter().map(|piece| match *piece {
            Piece::Own(ref bytes) => Some([&bytes[..], &[]]),
            Piece::Shared { id, size } => self.get(id, size, KEPT as u64),
        });
        Some(parts.collect::<Option<Vec<_>>>()?.as_flattened().concat().into())
    }
}

/// The sending end.
#[derive(Default)]
pub struct Sharer {
    payloads: Payloads,
    /// From hashes to ids. When the first is full it takes the second's place.
    index: [FxHashMap<u64, u64>; 2],
    /// Where the first began.
    indexed_from: u64,
    /// Payloads that the other end has yet to be given.
    pub fresh: BytesMut,
}

impl Sharer {
    /// Adds to `pieces` what stands for `bytes`.
    pub fn share(&mut self, framing: Framing, bytes: &Bytes, pieces: &mut Vec<Piece>) {
        let (mut at, mut own) = (0, 0);
        while at < bytes.len() {
            let range = framing.payload(&bytes[at..]);
            let (start, payload) = (at + range.start, &bytes[at..][range]);
            at = start + payload.len();
            if payload.len() < LEAST {
                continue;
            }
            pieces.extend((own < start).then(|| Piece::Own(bytes.slice(own..start))));
            own = at;
            let next = match pieces.last() {
                Some(&Piece::Shared { id, size }) => Some(id + size as u64),
                _ => None,
            };
            // Receivers mostly get payloads in the same order, which spares the index.
            let id = next.filter(|&id| self.payloads.has(id, payload));
            let id = id.unwrap_or_else(|| self.identify(payload));
            match pieces.last_mut() {
                Some(Piece::Shared { size, .. }) if next == Some(id) => *size += payload.len(),
                _ => pieces.push(Piece::Shared { id, size: payload.len() }),
            }
        }
        pieces.extend((own < at).then(|| Piece::Own(bytes.slice(own..))));
    }

    fn identify(&mut self, payload: &[u8]) -> u64 {
        let (hash, end) = (FxBuildHasher.hash_one(payload), self.payloads.end);
        let mut known = self.index.iter().filter_map(|half| half.get(&hash).copied());
        if let Some(id) = known.find(|&id| self.payloads.has(id, payload)) {
            return id;
        }
        if self.index[0].len() >= INDEXED || end >= self.indexed_from + REACH {
            self.index.swap(0, 1);
            self.index[0].clear();
            self.indexed_from = end;
        }
        self.index[0].insert(hash, end);
        self.payloads.add(payload);
        self.fresh.put_slice(payload);
        end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Ends(Sharer, Payloads);

    impl Ends {
        /// Gives how many bytes have crossed for it, and in how many pieces.
        fn deliver(&mut self, framing: Framing, bytes: &[u8]) -> (usize, usize) {
            let mut pieces = Vec::new();
            self.0.share(framing, &Bytes::copy_from_slice(bytes), &mut pieces);
            let own = pieces.iter().map(|it| if let Piece::Own(it) = it { it.len() } else { 0 });
            let cost = (self.0.fresh.len() + own.sum::<usize>(), pieces.len());
            self.1.add(&self.0.fresh.split());
            assert!(self.1.resolve(pieces).unwrap() == bytes);
            cost
        }
    }

    fn native(serial: u8, size: usize) -> Vec<u8> {
        [&(size as u32 - 4).to_le_bytes()[..], &vec![serial; size - 4]].concat()
    }

    #[test]
    fn a_payload_crosses_once_in_any_order_and_company() {
        let mut ends = Ends::default();
        let mut deliver = |serials: &[u8]| {
            let frames = serials.iter().flat_map(|&it| native(it, if it == 0 { 10 } else { 100 }));
            ends.deliver(Framing::Native, &Vec::from_iter(frames))
        };
        assert_eq!(deliver(&[1, 2, 3]), (300, 1));
        assert_eq!(deliver(&[1, 2, 3, 4]), (100, 1));
        assert_eq!(deliver(&[3, 0, 0, 1, 2, 0]), (30, 4));
    }

    #[test]
    fn only_the_header_of_the_federate_protocol_crosses_again() {
        let frame = |header: u8| [&124_u32.to_be_bytes()[..], &[header; 20], &[9; 100]].concat();
        let mut ends = Ends::default();
        assert_eq!(ends.deliver(Framing::FederateProtocol, &frame(1)), (124, 2));
        assert_eq!(ends.deliver(Framing::FederateProtocol, &frame(2)), (24, 2));
    }

    #[test]
    fn bytes_that_are_no_frames_arrive_all_the_same() {
        let (mut ends, mut dice) = (Ends::default(), fastrand::Rng::with_seed(1));
        for framing in [Framing::Native, Framing::FederateProtocol].repeat(2000) {
            let byte = |dice: &mut fastrand::Rng| [0, 0, 0, 0, 1, 30][dice.usize(..6)];
            ends.deliver(framing, &Vec::from_iter((0..dice.u8(..)).map(|_| byte(&mut dice))));
        }
    }

    #[test]
    fn a_payload_across_the_ring_s_end_is_shared_and_one_out_of_reach_is_not() {
        const SIZE: usize = 1 << 10;
        let (mut ends, old) = (Ends::default(), native(1, SIZE));
        ends.deliver(Framing::Native, &old);
        let others = vec![0; KEPT - SIZE - SIZE / 2];
        [&mut ends.0.payloads, &mut ends.1].into_iter().for_each(|it| it.add(&others));
        assert_eq!(ends.deliver(Framing::Native, &native(2, SIZE)), (SIZE, 1));
        assert_eq!(ends.deliver(Framing::Native, &native(2, SIZE)), (0, 1));
        assert_eq!(ends.deliver(Framing::Native, &old), (SIZE, 1));
    }
}
