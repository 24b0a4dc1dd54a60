//! A stream of bytes each way between two nodes, over messages that may be dropped, repeated or
//! overtaken. It numbers bytes as a native session does, and has no I/O.
//!
//! A receiver that finds a gap says so, and the sender goes back. A sender that hears nothing asks.

use bytes::{Buf, BufMut, BytesMut};
use rti_protocol::{session::Output, wire::ACKNOWLEDGE_EVERY};

/// The bytes before a message's data.
pub const HEADER: usize = 8 + 8 + 2 + 2 + 1;

/// The most bytes under way. NATS drops a client that is 64 MiB behind, and several may send to one.
const WINDOW: u64 = 8 << 20;

/// After this many ticks without an acknowledgement, each tick asks for one.
const PATIENCE: u32 = 3;

#[derive(Default)]
pub struct Link {
    pub output: Output,
    pub input: BytesMut,
    acknowledged: u64,
    /// How often the output has gone back. All complaints about one round are answered by the next.
    round: u16,
    unanswered_ticks: u32,
    received: u64,
    /// How much the peer has been told of.
    reported: u64,
    /// The peer's round that had a gap.
    missed: Option<u16>,
    must_answer: bool,
    must_ask: bool,
}

const MISSED: u8 = 1;
const ASKS: u8 = 2;

impl Link {
    /// Whether ticks can stop.
    pub fn is_idle(&self) -> bool {
        self.acknowledged == self.output.end() && self.reported == self.received
    }

    pub fn tick(&mut self) {
        self.must_answer |= self.reported < self.received;
        if self.acknowledged < self.output.written() {
            self.unanswered_ticks += 1;
            self.must_ask = self.unanswered_ticks >= PATIENCE;
        }
    }

    /// The next message, which is `start`, a header and at most `most` bytes.
    pub fn send(&mut self, start: &[u8], most: usize) -> Option<BytesMut> {
        let room = WINDOW - (self.output.written() - self.acknowledged);
        let count = self.output.len().min(most).min(room as usize);
        let owes = self.must_answer || self.received >= self.reported + ACKNOWLEDGE_EVERY;
        if count == 0 && !owes && !self.must_ask && self.missed.is_none() {
            return None;
        }
        let mut message = BytesMut::with_capacity(start.len() + HEADER + count);
        message.put_slice(start);
        message.put_u64(self.output.written());
        message.put_u64(self.received);
        message.put_u16(self.round);
        message.put_u16(self.missed.unwrap_or_default());
        let (missed, asks) = (self.missed.take().is_some(), std::mem::take(&mut self.must_ask));
        message.put_u8((MISSED * u8::from(missed)) | (ASKS * u8::from(asks)));
        let mut left = count;
        while let Some(piece) = self.output.take(left) {
            left -= piece.len();
            message.put_slice(&piece);
        }
        (self.reported, self.must_answer) = (self.received, false);
        Some(message)
    }

    pub fn receive(&mut self, mut message: &[u8]) {
        if message.len() < HEADER {
            return;
        }
        let (position, acknowledged) = (message.get_u64(), message.get_u64());
        let (round, missed, flags) = (message.get_u16(), message.get_u16(), message.get_u8());
        if (self.acknowledged + 1..=self.output.end()).contains(&acknowledged) {
            (self.acknowledged, self.unanswered_ticks) = (acknowledged, 0);
            // An earlier round may have brought more than this one has sent.
            self.output.advance(acknowledged.saturating_sub(self.output.written()) as usize);
            self.output.forget(acknowledged);
        }
        if flags & MISSED != 0 && missed == self.round {
            self.output.rewind(self.acknowledged).expect("all that is unacknowledged is kept");
            self.round = self.round.wrapping_add(1);
        }
        self.must_answer |= flags & ASKS != 0;
        match self.received.checked_sub(position) {
            None => self.missed = Some(round),
            Some(known) => {
                let new = message.get(known as usize..).unwrap_or_default();
                self.input.put_slice(new);
                self.received += new.len() as u64;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_arrives_once_and_in_order_whatever_happens_to_messages() {
        for seed in 0..40 {
            let mut dice = fastrand::Rng::with_seed(seed);
            let texts = [(); 2].map(|()| Vec::from_iter((0..20_000).map(|_| dice.u8(..))));
            let (mut links, mut given) = ([Link::default(), Link::default()], [0; 2]);
            let mut under_way = [Vec::<BytesMut>::new(), Vec::new()];
            let mut steps = 0..1_000_000;
            while given != [20_000; 2] || !links.iter().all(Link::is_idle) {
                assert!(steps.next().is_some(), "seed {seed} is stuck");
                let side = dice.usize(..2);
                let (link, waiting) = (&mut links[side], under_way[side].len());
                match dice.u8(..12) {
                    0 => {
                        let end = 20_000.min(given[side] + dice.usize(..900));
                        link.output.tail.put_slice(&texts[side][given[side]..end]);
                        given[side] = end;
                    }
                    1 => link.tick(),
                    2..6 => under_way[1 - side].extend(link.send(&[], 300)),
                    _ if waiting == 0 => {}
                    6 => drop(under_way[side].remove(0)),
                    7 => link.receive(&under_way[side][dice.usize(..waiting)]),
                    _ => link.receive(&under_way[side].remove(0)),
                }
            }
            assert!(links[0].input == texts[1] && links[1].input == texts[0], "seed {seed}");
        }
    }

    #[test]
    fn a_peer_that_does_not_acknowledge_gets_only_a_window() {
        let mut link = Link::default();
        link.output.tail.resize(2 * WINDOW as usize, 0);
        let sent = std::iter::from_fn(|| link.send(&[], 1 << 20)).map(|it| it.len() - HEADER);
        assert_eq!(sent.sum::<usize>(), WINDOW as usize);
    }
}
