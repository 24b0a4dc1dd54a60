//! One side's sequence numbers, and where they lie in its [`Output`].

use std::collections::VecDeque;

use bytes::{BufMut, Bytes, BytesMut};
use serde::{Deserialize, Serialize};

use super::{Frame, Header, Kind, Number};
use crate::session::{Output, Refusal};

/// The output is forgotten in steps of about this many bytes.
const STRIDE: u64 = 8 << 10;

/// Numbers the frames that one side of a session sends.
#[derive(Debug, Serialize, Deserialize)]
pub struct Numbering {
    /// The session's id.
    pub session: u64,
    /// What outgoing headers acknowledge.
    pub received: Number,
    next: Number,
    newest_hla: Number,
    /// Places between frames, oldest first. The output is kept from the first on.
    marks: VecDeque<Mark>,
    newest_mark: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Mark {
    position: u64,
    /// The last HLA message before it.
    after: Number,
}

impl Numbering {
    /// For an output that is still empty.
    pub fn new(session: u64, first: Number) -> Self {
        Self {
            session,
            received: Number::NONE,
            next: first,
            newest_hla: Number::NONE,
            marks: [Mark { position: 0, after: Number::NONE }].into(),
            newest_mark: 0,
        }
    }

    /// Appends a frame, and gives its number.
    #[inline]
    pub fn put(
        &mut self,
        kind: Kind,
        out: &mut Output,
        payload: impl FnOnce(&mut BytesMut),
    ) -> Number {
        let header = self.begin(kind, out);
        header.put(&mut out.tail, 0, payload);
        header.number
    }

    /// Appends a frame whose payload other outputs have too.
    pub fn share(&mut self, kind: Kind, out: &mut Output, payload: Bytes) -> Number {
        let header = self.begin(kind, out);
        header.put(&mut out.tail, payload.len(), |_| {});
        out.share(payload);
        header.number
    }

    /// Appends a frame that answers the one with the number `to`.
    #[inline]
    pub fn respond(
        &mut self,
        kind: Kind,
        to: Number,
        out: &mut Output,
        envelope: impl FnOnce(&mut BytesMut),
    ) {
        self.put(kind, out, |out| {
            out.put_u32(to.0);
            envelope(out);
        });
    }

    #[inline]
    fn begin(&mut self, kind: Kind, out: &Output) -> Header {
        let number = self.next;
        self.next = number.next();
        self.note(kind, number, out);
        Header { number, session: self.session, received: self.received, kind }
    }

    #[inline]
    fn note(&mut self, kind: Kind, number: Number, out: &Output) {
        if out.end() >= self.newest_mark + STRIDE {
            self.newest_mark = out.end();
            self.marks.push_back(Mark { position: out.end(), after: self.newest_hla });
        }
        if kind.is_hla() {
            self.newest_hla = number;
        }
    }

    /// Forgets what the other side has `acknowledged`, and what is too old to keep.
    pub fn trim(&mut self, acknowledged: Number, out: &mut Output) {
        while self.marks.get(1).is_some_and(|mark| {
            mark.position <= out.horizon()
                || (mark.position <= out.written() && !mark.after.follows(acknowledged))
        }) {
            self.marks.pop_front();
        }
        out.forget(self.marks[0].position);
    }

    /// The number from which on every HLA message can be sent again. That of the oldest one held
    /// would not do: the other side cannot tell that the frames before it were lost heartbeats.
    pub fn oldest(&self) -> Number {
        match self.forgotten() {
            _ if self.newest_hla.is_none() => Number::NONE,
            // Number 0 opens the session.
            none if none.is_none() => Number(1),
            forgotten => forgotten.next(),
        }
    }

    /// The newest HLA message that cannot be sent again.
    pub fn forgotten(&self) -> Number {
        self.marks[0].after
    }

    /// Whether it could go on after the HLA message `received`.
    pub fn reaches(&self, received: Number) -> bool {
        !self.forgotten().follows(received) && !received.follows(self.newest_hla)
    }

    /// Makes the HLA messages after `received` all that is unwritten, for a new connection.
    pub fn rewind(&mut self, received: Number, out: &mut Output) -> Result<(), Refusal> {
        if !self.reaches(received) {
            return Err(Refusal::HistoryTooShort);
        }
        let kept = std::mem::take(out).kept().collect::<Vec<_>>().concat();
        self.marks = [Mark { position: 0, after: received }].into();
        (self.newest_hla, self.newest_mark) = (received, 0);
        for Frame { header, payload } in Frame::all(&kept) {
            if header.kind.is_hla() && header.number.follows(received) {
                self.note(header.kind, header.number, out);
                header.put(&mut out.tail, 0, |out| out.extend_from_slice(payload));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes up to `limit` bytes, and gives the HLA messages that arrive whole.
    fn deliver(out: &mut Output, wire: &mut Vec<u8>, limit: usize) -> Vec<(Number, u32)> {
        let bytes = Vec::from_iter(out.unwritten().flatten().copied().take(limit));
        out.advance(bytes.len());
        wire.extend(bytes);
        let frames = Vec::from_iter(Frame::all(wire));
        let taken: usize = frames.iter().map(Frame::size).sum();
        let hla = frames.iter().filter(|frame| frame.header.kind.is_hla());
        let hla =
            hla.map(|frame| (frame.header.number, frame.words::<1>().unwrap().0[0])).collect();
        wire.drain(..taken);
        hla
    }

    #[test]
    fn nothing_is_lost_or_repeated_across_cuts_and_the_wrap() {
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut numbering = Numbering::new(1, Number(Number::RANGE - 300));
            let (mut out, mut wire) = (Output::default(), Vec::new());
            let (mut sent, mut expected, mut received) = (0, 0, Number::NONE);
            while expected < 600 {
                match random.u8(..20) {
                    0 => {
                        let lost = random.usize(..=out.len());
                        out.advance(lost);
                        wire.clear();
                        numbering.rewind(received, &mut out).unwrap();
                    }
                    1..3 => numbering.trim(received, &mut out),
                    3..5 => _ = numbering.put(Kind::Heartbeat, &mut out, |_| {}),
                    5..10 => {
                        for (number, serial) in deliver(&mut out, &mut wire, random.usize(..5000)) {
                            assert_eq!(serial, expected, "seed {seed}");
                            (received, expected) = (number, expected + 1);
                        }
                    }
                    _ => {
                        let payload = [&u32::to_be_bytes(sent)[..], &vec![0; random.usize(..900)]];
                        numbering.share(Kind::Callback, &mut out, payload.concat().into());
                        sent += 1;
                    }
                }
            }
            assert!(received.0 < 1000, "the numbers have wrapped");
            numbering.trim(received, &mut out);
            assert_eq!(numbering.rewind(Number::NONE, &mut out), Err(Refusal::HistoryTooShort));
        }
    }
}
