//! What lets a session outlive its connection, on either side and in either protocol.
//!
//! Each side keeps what it has written until the other acknowledges it. On a new connection each
//! says how far it has received, and the other goes on from there. The native protocol counts
//! bytes. The Federate Protocol counts frames, which [`Numbering`](crate::fedpro::Numbering) turns
//! into bytes.

use std::{collections::VecDeque, time::Duration};

use bytes::{Buf, Bytes, BytesMut};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::wire::Spares;

/// How long a session waits for a new connection, unless the operator chooses otherwise.
pub const DEFAULT_GRACE: Duration = Duration::from_secs(10);

/// The most written bytes that are kept. A cut loses only what the kernels' buffers hold, so older
/// bytes have arrived even if the peer is slow to say so.
const HISTORY: u64 = 64 << 20;

/// Why a session cannot be resumed. The numbers are the Federate Protocol's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    /// It has ended, or never was.
    #[error("the RTI has ended the session")]
    UnknownSession = 1,
    /// One side no longer has what the other lacks.
    #[error("messages that were under way can no longer be sent again")]
    HistoryTooShort = 2,
}

impl Refusal {
    /// The status that stands for `outcome` on the wire.
    pub fn status<T>(outcome: &Result<T, Self>) -> u32 {
        outcome.as_ref().map_or_else(|&refusal| refusal as u32, |_| 0)
    }

    /// The outcome that `status` stands for.
    pub fn check(status: u32) -> Result<(), Self> {
        match status {
            0 => Ok(()),
            2 => Err(Self::HistoryTooShort),
            _ => Err(Self::UnknownSession),
        }
    }
}

/// The bytes that one side sends: those that wait to be written, and those that may have to be
/// written again. A position counts the bytes before it.
///
/// Small frames are copied into one buffer, so that a write covers many. Large ones are shared with
/// the other outputs that they go to.
#[derive(Debug, Default)]
pub struct Output {
    /// Written, from `forgotten` on.
    history: VecDeque<Bytes>,
    forgotten: u64,
    written: u64,
    /// Unwritten, and ahead of `tail`.
    chunks: VecDeque<Bytes>,
    in_chunks: usize,
    /// Where frames are appended.
    pub tail: BytesMut,
    spares: Spares,
}

impl Output {
    /// One whose first byte will be at `position`.
    pub fn at(position: u64) -> Self {
        Self { forgotten: position, written: position, ..Self::default() }
    }

    /// How many bytes wait to be written.
    #[inline]
    pub fn len(&self) -> usize {
        self.in_chunks + self.tail.len()
    }

    /// Whether all has been written.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The position up to which all has been written.
    pub fn written(&self) -> u64 {
        self.written
    }

    /// The position of the next frame.
    #[inline]
    pub fn end(&self) -> u64 {
        self.written + self.len() as u64
    }

    /// The position before which nothing is worth keeping.
    pub fn horizon(&self) -> u64 {
        self.written.saturating_sub(HISTORY)
    }

    /// Appends bytes without copying them.
    pub fn share(&mut self, bytes: Bytes) {
        let earlier = (!self.tail.is_empty()).then(|| self.tail.split().freeze());
        for chunk in earlier.into_iter().chain([bytes]).filter(|it| !it.is_empty()) {
            self.in_chunks += chunk.len();
            self.chunks.push_back(chunk);
        }
    }

    /// What waits to be written, in pieces that are not empty.
    #[inline]
    pub fn unwritten(&self) -> impl Iterator<Item = &[u8]> {
        let pieces = self.chunks.iter().map(|chunk| &chunk[..]).chain([&self.tail[..]]);
        pieces.filter(|piece| !piece.is_empty())
    }

    /// All that has not been forgotten, in pieces.
    pub fn kept(&self) -> impl Iterator<Item = &[u8]> {
        self.history.iter().map(|piece| &piece[..]).chain(self.unwritten())
    }

    /// Takes note that `count` more bytes have been written.
    pub fn advance(&mut self, count: usize) {
        self.written += count as u64;
        let in_chunks = count.min(self.in_chunks);
        self.in_chunks -= in_chunks;
        take_front(&mut self.chunks, in_chunks, |piece| self.history.push_back(piece));
        let in_tail = count - in_chunks;
        if in_tail > 0 {
            self.history.push_back(self.tail.split_to(in_tail).freeze());
            if self.tail.is_empty() {
                self.spares.renew(&mut self.tail, in_tail);
            }
        }
    }

    /// Gives at most `most` bytes of the first unwritten piece, which then count as written.
    pub fn take(&mut self, most: usize) -> Option<Bytes> {
        let count @ 1.. = self.unwritten().next()?.len().min(most) else { return None };
        self.advance(count);
        self.history.back().cloned()
    }

    /// Drops the written bytes before `position`.
    pub fn forget(&mut self, position: u64) {
        let position = position.clamp(self.forgotten, self.written);
        take_front(&mut self.history, (position - self.forgotten) as usize, drop);
        self.forgotten = position;
    }

    /// Whether it could go on from `position`.
    pub fn reaches(&self, position: u64) -> bool {
        (self.forgotten..=self.end()).contains(&position)
    }

    /// Goes back to `position`, for a new connection to a peer that has all before it.
    pub fn rewind(&mut self, position: u64) -> Result<(), Refusal> {
        self.seek(position).map(|()| self.forget(position))
    }

    /// Goes on from `position`, and keeps what is before it.
    pub fn seek(&mut self, position: u64) -> Result<(), Refusal> {
        if !self.reaches(position) {
            return Err(Refusal::HistoryTooShort);
        }
        // An earlier connection may have brought more than its peer knew at the last resume.
        self.advance(position.saturating_sub(self.written) as usize);
        let mut again = std::mem::take(&mut self.history);
        take_front(&mut again, (position - self.forgotten) as usize, |it| {
            self.history.push_back(it)
        });
        self.in_chunks += (self.written - position) as usize;
        self.written = position;
        again.append(&mut self.chunks);
        self.chunks = again;
        Ok(())
    }
}

/// An [`Output`] in a journal.
#[derive(Serialize, Deserialize)]
struct Stored {
    forgotten: u64,
    written: u64,
    kept: Bytes,
}

impl Serialize for Output {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kept = Vec::from_iter(self.kept()).concat().into();
        Stored { forgotten: self.forgotten, written: self.written, kept }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Output {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { forgotten, written, kept } = Stored::deserialize(deserializer)?;
        let end = forgotten.saturating_add(kept.len() as u64);
        if !(forgotten..=end).contains(&written) {
            return Err(serde::de::Error::custom("an output's positions do not fit its bytes"));
        }
        let mut output = Self::at(forgotten);
        output.share(kept);
        output.advance((written - forgotten) as usize);
        Ok(output)
    }
}

fn take_front(pieces: &mut VecDeque<Bytes>, mut count: usize, mut take: impl FnMut(Bytes)) {
    while count > 0
        && let Some(first) = pieces.front_mut()
    {
        if first.remaining() > count {
            return take(first.split_to(count));
        }
        count -= first.len();
        pieces.pop_front().into_iter().for_each(&mut take);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewind_goes_on_from_the_very_byte() {
        let mut out = Output::default();
        out.tail.extend_from_slice(b"one ");
        out.share("two ".into());
        out.tail.extend_from_slice(b"three four");
        out.advance(13);
        out.forget(2);
        assert_eq!(out.rewind(1), Err(Refusal::HistoryTooShort));
        assert_eq!(out.rewind(19), Err(Refusal::HistoryTooShort));
        out.seek(9).unwrap();
        assert_eq!(out.unwritten().collect::<Vec<_>>().concat(), b"hree four");
        out.rewind(5).unwrap();
        assert!(!out.reaches(4));
        assert_eq!(out.unwritten().collect::<Vec<_>>().concat(), b"wo three four");
        assert_eq!((out.len(), out.end()), (13, 18));
        out.rewind(13).unwrap();
        assert_eq!(out.unwritten().collect::<Vec<_>>().concat(), b" four");
    }
}
