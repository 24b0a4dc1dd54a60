//! What the channels of a trunk have to say, as the bytes of its link.

use std::collections::BTreeSet;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use rti_protocol::session::Output;
use serde::{Deserialize, Serialize};

use super::payloads::{Framing, Payloads, Piece, Sharer};

pub type ChannelId = u64;

/// What one end of a channel tells the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Signal<Data = Bytes> {
    Open,
    Note(Bytes),
    Data(Data),
    /// This much more data has been taken.
    Credit(usize),
    /// There will be no more data.
    End,
    Close,
}

/// What a channel hands to its trunk.
pub struct Posted {
    pub channel: ChannelId,
    /// With one, its data may be the same as other channels'.
    pub framing: Option<Framing>,
    pub signal: Signal,
}

#[derive(Serialize, Deserialize)]
enum Record {
    /// The payloads that it is the first to refer to, and its channels, each as a step from the last.
    Signal { fresh: Bytes, steps: Vec<ChannelId>, signal: Signal<Vec<Piece>> },
    /// No payload that has crossed will be referred to again.
    Forget,
}

#[derive(Default)]
pub struct Packer {
    sharer: Sharer,
    /// The open channels that have a framing.
    receivers: BTreeSet<ChannelId>,
}

impl Packer {
    /// Appends a 64-bit size, and the records.
    pub fn pack(&mut self, mut posts: Vec<Posted>, out: &mut Output) {
        // Only the order within a channel matters, and this brings equal deliveries together.
        posts.sort_by_key(|post| post.channel);
        let framed = || posts.iter().filter(|post| post.framing.is_some());
        self.receivers.extend(framed().map(|post| post.channel));
        let closed =
            Vec::from_iter(framed().filter(|it| it.signal == Signal::Close).map(|it| it.channel));
        let (mut records, mut latest) = (Vec::new(), 0);
        let is_data = |post: &Posted| matches!(post.signal, Signal::Data(_));
        for run in posts.chunk_by(|a, b| a.channel == b.channel && is_data(a) && is_data(b)) {
            let (signal, channel) = (self.signal(run), run[0].channel);
            let fresh = self.sharer.fresh.split().freeze();
            match records.last_mut() {
                Some(Record::Signal { steps, signal: same, .. })
                    if *same == signal && fresh.is_empty() =>
                {
                    steps.push(channel - latest)
                }
                _ => records.push(Record::Signal { fresh, steps: vec![channel], signal }),
            }
            latest = channel;
        }
        for channel in closed {
            if self.receivers.remove(&channel) && self.receivers.is_empty() {
                self.sharer = Sharer::default();
                records.push(Record::Forget);
            }
        }
        let batch = postcard::to_vec(&records).expect("plain data always encodes");
        out.tail.put_u64(batch.len() as u64);
        out.share(batch.into());
    }

    /// `run` is one post, or one channel's data.
    fn signal(&mut self, run: &[Posted]) -> Signal<Vec<Piece>> {
        let mut pieces = Vec::new();
        for Posted { framing, signal, .. } in run {
            match (signal, framing.filter(|_| self.receivers.len() > 1)) {
                (Signal::Data(bytes), Some(framing)) => {
                    self.sharer.share(framing, bytes, &mut pieces)
                }
                (Signal::Data(bytes), None) => pieces.push(Piece::Own(bytes.clone())),
                (other, _) => return other.clone().map(|_| None).expect("it has no data"),
            }
        }
        Signal::Data(pieces)
    }
}

impl<T> Signal<T> {
    fn map<U>(self, convert: impl FnOnce(T) -> Option<U>) -> Option<Signal<U>> {
        Some(match self {
            Self::Open => Signal::Open,
            Self::Note(note) => Signal::Note(note),
            Self::Data(data) => Signal::Data(convert(data)?),
            Self::Credit(bytes) => Signal::Credit(bytes),
            Self::End => Signal::End,
            Self::Close => Signal::Close,
        })
    }
}

#[derive(Default)]
pub struct Unpacker(Payloads);

impl Unpacker {
    /// Takes the whole batches off `input`. `None` if one is malformed.
    pub fn unpack(
        &mut self,
        input: &mut BytesMut,
        mut deliver: impl FnMut(ChannelId, Signal),
    ) -> Option<()> {
        while let Some((size, rest)) = input.split_first_chunk()
            && let Some(batch) = rest.get(..u64::from_be_bytes(*size) as usize)
        {
            let records: Vec<Record> = postcard::from_bytes(batch).ok()?;
            input.advance(size.len() + batch.len());
            for record in records {
                let Record::Signal { fresh, steps, signal } = record else {
                    self.0 = Payloads::default();
                    continue;
                };
                self.0.add(&fresh);
                let (signal, mut channel) = (signal.map(|it| self.0.resolve(it))?, 0);
                for step in steps {
                    channel += step;
                    deliver(channel, signal.clone());
                }
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_further_receiver_costs_one_byte() {
        let update = Signal::Data([&1020_u32.to_le_bytes()[..], &[7; 1020]].concat().into());
        let cost = |receivers: ChannelId| {
            let channels = (0..receivers).map(|index| 1000 + 2 * index);
            let framing = Some(Framing::Native);
            let post = |channel| Posted { channel, framing, signal: update.clone() };
            let (mut out, mut heard) = (Output::default(), Vec::new());
            Packer::default().pack(channels.clone().rev().map(post).collect(), &mut out);
            let mut bytes = BytesMut::from_iter(out.unwritten().flatten());
            let cost = bytes.len();
            Unpacker::default().unpack(&mut bytes, |to, signal| heard.push((to, signal))).unwrap();
            assert!(heard.into_iter().eq(channels.map(|channel| (channel, update.clone()))));
            cost
        };
        assert_eq!(cost(50), cost(2) + 48);
    }
}
