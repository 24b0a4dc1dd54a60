//! Replicated journals. Each is one subject of a stream, and has one writer: every message names the
//! one that it follows, so once another node has written, nothing more of the old writer's is taken.
//!
//! A message is the format version (1), its [`Kind`] and 16 bytes that tell it from all others. Then
//! comes a 0 and the record, or for a large one a 1, its size in 64 bits, big-endian, and the last token
//! of a subject below the journal's, where it lies in parts. A checkpoint removes all before it.

use std::sync::Arc;

use async_nats::HeaderMap;
use bytes::{Buf, BufMut, Bytes, BytesMut};
use futures_util::{StreamExt, TryStreamExt};

use crate::{
    Cluster, Expelled, digest,
    stream::{Stream, rollup},
};

const VERSION: u8 = 1;
const HEAD: usize = 19;

const INLINE: u8 = 0;
const IN_PARTS: u8 = 1;

/// How many large records are read at once.
const GATHERED_AT_ONCE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Checkpoint = 1,
    Entries = 2,
    /// A new writer has come.
    Fence = 3,
    /// The journal is being removed.
    End = 4,
}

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
    stream: Arc<Stream>,
    subject: String,
    /// The message that the next one follows, or 0 for none. Unless read, it is whichever is last.
    last: Option<u64>,
}

#[derive(Debug, PartialEq)]
enum Record {
    Inline(Bytes),
    InParts { size: u64, token: String },
}

impl Cluster {
    /// The journal with this name, whether or not there is one.
    pub fn ledger(&self, shelf: Shelf, name: &[u8]) -> Ledger {
        let nats = &self.0.nats;
        let (stream, shelf) = match shelf {
            Shelf::Federations => (nats.federations.clone(), "federations"),
            Shelf::Sessions => (nats.sessions.clone(), "sessions"),
        };
        let subject = format!("{}.{shelf}.{}", nats.name, digest(name));
        Ledger { cluster: self.clone(), stream, subject, last: None }
    }
}

impl Ledger {
    /// The checkpoint and the records behind it, or why they cannot be had.
    pub async fn read(&mut self) -> Result<Result<Vec<Bytes>, String>, Expelled> {
        loop {
            let messages = self.persist("read", || self.stream.all(&self.subject)).await?;
            let last = messages.last().map_or(0, |message| message.sequence);
            let whole = match records(messages.into_iter().map(|message| message.payload)) {
                Ok(records) => {
                    let whole = futures_util::stream::iter(records).map(|it| self.gather(it));
                    let whole: Vec<_> = whole.buffered(GATHERED_AT_ONCE).try_collect().await?;
                    whole.into_iter().collect()
                }
                Err(cause) => Err(cause),
            };
            // Something may be missing because the writer has just made a checkpoint.
            if whole.is_ok() || self.latest().await? == last {
                self.last = Some(last);
                return Ok(whole);
            }
        }
    }

    /// Shuts out the earlier writer. False if that has written since the journal was read.
    pub async fn fence(&mut self) -> Result<bool, Expelled> {
        self.put(Kind::Fence, &[]).await
    }

    /// Adds a record. Returns once a majority of the replicas has it.
    pub async fn append(&mut self, record: &[u8]) -> Result<(), Expelled> {
        self.write(Kind::Entries, record).await
    }

    /// Replaces all with a checkpoint.
    pub async fn restart(&mut self, checkpoint: &[u8]) -> Result<(), Expelled> {
        let earlier = self.last().await?;
        self.write(Kind::Checkpoint, checkpoint).await?;
        if earlier > 0 {
            self.sweep(earlier);
        }
        Ok(())
    }

    /// Removes it.
    pub async fn discard(&mut self) -> Result<(), Expelled> {
        if self.last().await? > 0 {
            self.write(Kind::End, &[]).await?;
            let end = self.last().await?;
            self.sweep(end);
            // It must not go later, between another writer's reading and writing.
            self.persist("remove", || async {
                match self.stream.last(&self.subject).await? {
                    Some(message) if message.sequence == end => self.stream.delete(end).await,
                    _ => Ok(()),
                }
            })
            .await?;
            self.last = Some(0);
        }
        Ok(())
    }

    /// Has the parts erased that were written before the message `end` was. If that fails, the next
    /// checkpoint does it.
    fn sweep(&self, end: u64) {
        let (stream, below) = (self.stream.clone(), format!("{}.", self.subject));
        self.cluster.runtime().spawn(async move {
            for subject in stream.subjects(&format!("{below}*")).await? {
                let follows = subject[below.len()..].split('-').next().unwrap_or_default();
                if follows.parse::<u64>()? < end {
                    stream.erase(&subject).await?;
                }
            }
            Ok::<_, async_nats::Error>(())
        });
    }

    async fn persist<T, F: Future<Output = Result<T, async_nats::Error>>>(
        &self,
        verb: &str,
        attempt: impl FnMut() -> F,
    ) -> Result<T, Expelled> {
        self.cluster.persist([verb, "a journal"], attempt).await
    }

    async fn latest(&self) -> Result<u64, Expelled> {
        let last = self.persist("read", || self.stream.last(&self.subject)).await?;
        Ok(last.map_or(0, |message| message.sequence))
    }

    async fn last(&mut self) -> Result<u64, Expelled> {
        let last = match self.last {
            Some(last) => last,
            None => self.latest().await?,
        };
        Ok(*self.last.insert(last))
    }

    async fn gather(&self, record: Record) -> Result<Result<Bytes, String>, Expelled> {
        let (size, subject) = match record {
            Record::Inline(bytes) => return Ok(Ok(bytes)),
            Record::InParts { size, token } => (size, format!("{}.{token}", self.subject)),
        };
        let parts = self.persist("read", || self.stream.all(&subject)).await?;
        let bytes = Vec::from_iter(parts.into_iter().map(|part| part.payload)).concat();
        let whole = (bytes.len() as u64 == size).then(|| bytes.into());
        Ok(whole.ok_or_else(|| "a part of its journal is missing".into()))
    }

    async fn write(&mut self, kind: Kind, record: &[u8]) -> Result<(), Expelled> {
        if !self.put(kind, record).await? {
            tracing::warn!("another node has taken over one of this node's journals");
            self.cluster.abdicate();
            return Err(Expelled);
        }
        Ok(())
    }

    /// False if another writer has come between.
    async fn put(&mut self, kind: Kind, record: &[u8]) -> Result<bool, Expelled> {
        let (last, mut message) = (self.last().await?, BytesMut::new());
        message.put_slice(&[VERSION, kind as u8]);
        message.put_u128(fastrand::u128(..));
        if HEAD + record.len() <= self.stream.part_size() {
            message.put_u8(INLINE);
            message.put_slice(record);
        } else {
            // A late sweep of an earlier journal must spare it, also if it follows no message.
            let follows = match last {
                0 => self.persist("read", || self.stream.end()).await?,
                _ => last,
            };
            let scatter = || async {
                let token = format!("{follows}-{:x}", fastrand::u64(..));
                self.stream
                    .scatter(&format!("{}.{token}", self.subject), record)
                    .await
                    .map(|_| token)
            };
            message.put_u8(IN_PARTS);
            message.put_u64(record.len() as u64);
            message.put_slice(self.persist("write", scatter).await?.as_bytes());
        }
        let (message, replaces) = (message.freeze(), matches!(kind, Kind::Checkpoint | Kind::End));
        let headers = || if replaces { rollup() } else { HeaderMap::new() };
        let follow = || self.stream.follow(&self.subject, last, headers(), message.clone());
        let stored = self.persist("write", follow).await?;
        Ok(stored.inspect(|&sequence| self.last = Some(sequence)).is_some())
    }
}

/// The records that count, of a journal's messages.
fn records(messages: impl IntoIterator<Item = Bytes>) -> Result<Vec<Record>, String> {
    let mut records = Vec::new();
    for mut message in messages {
        let unknown =
            || "its journal has another format; a newer Partita may have written it".into();
        let Some(&[VERSION, kind, .., form]) = message.first_chunk::<HEAD>() else {
            return Err(unknown());
        };
        message.advance(HEAD);
        let record = match form {
            INLINE => Record::Inline(message),
            _ => Record::InParts {
                size: message.try_get_u64().map_err(|_| unknown())?,
                token: String::from_utf8_lossy(&message).into(),
            },
        };
        let is = |it: Kind| kind == it as u8;
        if is(Kind::Checkpoint) || is(Kind::End) {
            records.clear();
        }
        if is(Kind::Entries) && records.is_empty() {
            return Err("the checkpoint of its journal is missing".into());
        }
        records.extend((is(Kind::Checkpoint) || is(Kind::Entries)).then_some(record));
    }
    Ok(records)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(messages: &[(u8, &[u8])]) -> Result<Vec<Record>, String> {
        records(
            messages.iter().map(|(kind, rest)| [&[1, *kind][..], &[7; 16], rest].concat().into()),
        )
    }

    /// The numbers are spelt out, because stored journals have them.
    #[test]
    fn the_records_from_the_latest_checkpoint_on_count() {
        let large = b"\x01\0\0\0\0\0\x10\0\x005-ab";
        let journal = [(1, &b"\0old"[..]), (1, b"\0new"), (3, b"\0"), (2, large), (2, b"\0two")];
        let parts = Record::InParts { size: 1 << 20, token: "5-ab".into() };
        let inline = |text: &'static str| Record::Inline(text.into());
        assert_eq!(read(&journal), Ok(vec![inline("new"), parts, inline("two")]));
        assert_eq!(read(&[&journal[..], &[(4, b"\0")]].concat()), Ok(Vec::new()));
        assert!(read(&journal[2..]).unwrap_err().contains("checkpoint"));
        assert!(records([vec![2; 20].into()]).unwrap_err().contains("newer Partita"));
    }
}
