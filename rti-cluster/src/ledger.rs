//! Replicated journals. Each is one subject of a stream, and has one writer: every message names the
//! one that it follows, so once another node has written, nothing more of the old writer's is taken.
//!
//! A message is the format version (1), a byte of flags, 16 bytes that tell it from all others, and a
//! part of a record.

use async_nats::jetstream::{context::PublishErrorKind, message::PublishMessage, stream::Stream};
use bytes::{BufMut, Bytes, BytesMut};

use crate::{
    Cluster, Expelled, digest,
    settings::{found, next_message},
};

const VERSION: u8 = 1;
const HEAD: usize = 18;

/// What a message has beside its payload counts toward NATS's limit.
const HEADERS: usize = 256;
/// Larger parts would keep a slow link busy for longer than an answer is waited for.
const MOST: usize = 512 << 10;

/// The first part of a record.
const FIRST: u8 = 1;
/// The last part of one.
const LAST: u8 = 2;
/// The record is a checkpoint, which replaces all before it.
const CHECKPOINT: u8 = 4;

/// What a journal is of.
#[derive(Clone, Copy, Debug)]
pub enum Shelf {
    /// A federation.
    Federations,
    /// A session that is no member of one.
    Sessions,
}

/// One journal: a checkpoint and the records since.
#[derive(Debug)]
pub struct Ledger {
    cluster: Cluster,
    shelf: Shelf,
    subject: String,
    /// The message that the next one follows, or 0 for none. Unless read, it is whichever is last.
    last: Option<u64>,
}

impl Cluster {
    /// The journal with this name, whether or not there is one.
    pub fn ledger(&self, shelf: Shelf, name: &[u8]) -> Ledger {
        let subjects = &self.stream(shelf).cached_info().config.subjects;
        let subject = format!("{}{}", subjects[0].trim_end_matches('*'), digest(name));
        Ledger { cluster: self.clone(), shelf, subject, last: None }
    }

    fn stream(&self, shelf: Shelf) -> &Stream {
        match shelf {
            Shelf::Federations => &self.0.nats.federations,
            Shelf::Sessions => &self.0.nats.sessions,
        }
    }
}

impl Ledger {
    /// The latest whole checkpoint and the whole records behind it, or why they cannot be had.
    pub async fn read(&mut self) -> Result<Result<Vec<Bytes>, String>, Expelled> {
        let (mut records, stream) = (Records::default(), self.cluster.stream(self.shelf));
        let (mut last, subject) = (0, self.subject.as_str());
        let next = |last| move || next_message(stream, subject, last + 1);
        while let Some(message) = self.cluster.persist("read a journal", next(last)).await? {
            if let Err(cause) = records.add(&message.payload) {
                return Ok(Err(cause));
            }
            last = message.sequence;
        }
        self.last = Some(last);
        Ok(Ok(records.whole))
    }

    /// Shuts out the earlier writer. False if that has written since the journal was read.
    pub async fn fence(&mut self) -> Result<bool, Expelled> {
        self.put(FIRST, &[]).await
    }

    /// Adds a record. Returns once a majority of the replicas has it.
    pub async fn append(&mut self, record: &[u8]) -> Result<(), Expelled> {
        self.write(0, record).await
    }

    /// Replaces all with a checkpoint.
    pub async fn restart(&mut self, checkpoint: &[u8]) -> Result<(), Expelled> {
        let earlier = self.last().await?;
        self.write(CHECKPOINT, checkpoint).await?;
        let (stream, subject) = (self.cluster.stream(self.shelf).clone(), self.subject.clone());
        if earlier > 0 {
            // If this fails, the next one does its work.
            let purge = async move { stream.purge().filter(subject).sequence(earlier + 1).await };
            self.cluster.runtime().spawn(purge);
        }
        Ok(())
    }

    /// Removes it.
    pub async fn discard(&mut self) -> Result<(), Expelled> {
        // What a later writer adds stays.
        let last @ 1.. = self.last().await? else { return Ok(()) };
        let purge = || self.cluster.stream(self.shelf).purge().filter(&self.subject);
        let purge = || async { Ok(purge().sequence(last + 1).await?) };
        self.cluster.persist("remove a journal", purge).await.map(drop)
    }

    async fn last(&mut self) -> Result<u64, Expelled> {
        if let Some(last) = self.last {
            return Ok(last);
        }
        let stream = self.cluster.stream(self.shelf);
        let read = || async { found(stream.get_last_raw_message_by_subject(&self.subject).await) };
        let last = self.cluster.persist("read a journal", read).await?;
        Ok(*self.last.insert(last.map_or(0, |message| message.sequence)))
    }

    async fn write(&mut self, kind: u8, record: &[u8]) -> Result<(), Expelled> {
        let size = MOST.min(self.cluster.0.nats.data.max_payload() - HEAD - HEADERS);
        let count = record.len().div_ceil(size);
        for (index, part) in record.chunks(size).enumerate() {
            let flags = (FIRST * u8::from(index == 0)) | (LAST * u8::from(index + 1 == count));
            if !self.put(kind | flags, part).await? {
                tracing::warn!("another node has taken over one of this node's journals");
                self.cluster.abdicate();
                return Err(Expelled);
            }
        }
        Ok(())
    }

    /// False if another writer has come between.
    async fn put(&mut self, flags: u8, part: &[u8]) -> Result<bool, Expelled> {
        let (last, mut payload) = (self.last().await?, BytesMut::with_capacity(HEAD + part.len()));
        payload.put_slice(&[VERSION, flags]);
        payload.put_u128(fastrand::u128(..));
        payload.put_slice(part);
        let (Self { cluster, shelf, subject, .. }, payload) = (&*self, payload.freeze());
        let attempt = || async {
            let message = PublishMessage::build().payload(payload.clone());
            let message = message.expected_last_subject_sequence(last);
            match cluster.0.nats.storage.send_publish(subject.clone(), message).await?.await {
                Ok(stored) => Ok(Some(stored.sequence)),
                // What has come between may be an attempt whose answer was lost.
                Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => {
                    let next = next_message(cluster.stream(*shelf), subject, last + 1).await?;
                    Ok(next.filter(|it| it.payload == payload).map(|it| it.sequence))
                }
                Err(error) => Err(error.into()),
            }
        };
        let stored = cluster.persist("write a journal", attempt).await?;
        Ok(stored.inspect(|&sequence| self.last = Some(sequence)).is_some())
    }
}

/// Puts records together from their parts.
#[derive(Default)]
struct Records {
    whole: Vec<Bytes>,
    /// A writer that dies may leave one unfinished, and a purge one without its start.
    begun: Option<BytesMut>,
}

impl Records {
    fn add(&mut self, message: &[u8]) -> Result<(), String> {
        let Some((&[VERSION, flags, ..], part)) = message.split_first_chunk::<HEAD>() else {
            return Err(
                "its journal has another format; a newer Partita may have written it".into()
            );
        };
        if flags & FIRST != 0 {
            self.begun = Some(BytesMut::new());
        }
        self.begun.iter_mut().for_each(|record| record.put_slice(part));
        if let Some(record) = self.begun.take_if(|_| flags & LAST != 0) {
            if flags & CHECKPOINT != 0 {
                self.whole = vec![record.freeze()];
            } else if !self.whole.is_empty() {
                self.whole.push(record.freeze());
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(parts: &[(u8, &str)]) -> Vec<Bytes> {
        let mut records = Records::default();
        for (flags, part) in parts {
            records.add(&[&[1, *flags][..], &[7; 16], part.as_bytes()].concat()).unwrap();
        }
        records.whole
    }

    /// The flags are spelt out, because stored journals have them.
    #[test]
    fn only_whole_records_from_the_latest_whole_checkpoint_on_count() {
        let old = [(3, "stray"), (5, "o"), (4, "l"), (6, "d"), (3, "one"), (1, "t"), (2, "wo")];
        assert_eq!(read(&old), ["old", "one", "two"]);
        let cut = [(1, "cut"), (1, ""), (5, "cut too")];
        assert_eq!(read(&[&old[..], &cut].concat()), ["old", "one", "two"]);
        assert_eq!(read(&[&old[..], &cut, &[(7, "new"), (3, "three")]].concat()), ["new", "three"]);
        assert_eq!(read(&old[2..]), [""; 0]);
        assert!(Records::default().add(&[2; 20]).unwrap_err().contains("newer Partita"));
    }
}
