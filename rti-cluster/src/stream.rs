//! A JetStream stream, used only in ways that are safe on a cluster of NATS 2.9.
//!
//! - A server there that restarts replays a purge without its filter, and empties its whole copy. So
//!   nothing is ever purged: messages are rolled up, or deleted one by one.
//! - It checks a subject's last message only before it replicates a write, so two rivals can both pass.
//!   Duplicates are found afterwards, so rivals also bear the same message id.

use std::{ops::Range, sync::Arc, time::Duration};

use async_nats::{
    Error, HeaderMap,
    jetstream::{
        Context,
        context::PublishErrorKind,
        message::{PublishMessage, StreamMessage},
        stream::{self, RawMessageError, RawMessageErrorKind},
    },
};
use bytes::Bytes;
use futures_util::{
    TryStreamExt,
    future::{join_all, try_join_all},
};
use tokio::sync::Semaphore;

/// How long a message id is remembered. It need only outlast the replication of one write.
pub const RIVALRY: Duration = Duration::from_secs(30);

/// What a message has beside its payload counts toward NATS's limit.
const HEADERS: usize = 512;

/// Larger parts would keep a slow link busy for longer than an answer is waited for.
const LARGEST_PART: usize = 512 << 10;

/// How many parts are written at once.
const PARTS_UNDER_WAY: usize = 8;

/// How many requests read one subject at once, each a stretch of the stream.
const READERS: u64 = 32;

/// How many bytes all reads of a stream may expect at once. With more, each would time out on a slow link.
const READ_AHEAD: usize = 4 * LARGEST_PART;

#[derive(Clone, Debug)]
pub struct Stream {
    context: Context,
    stream: stream::Stream,
    /// What is left of [`READ_AHEAD`].
    room: Arc<Semaphore>,
}

/// The header of a message that removes all earlier ones on its subject.
pub fn rollup() -> HeaderMap {
    let mut headers = HeaderMap::new();
    headers.insert("Nats-Rollup", "sub");
    headers
}

fn found<T>(read: Result<T, RawMessageError>) -> Result<Option<T>, Error> {
    match read {
        Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
        read => Ok(Some(read?)),
    }
}

impl Stream {
    /// Its requests wait for as long as those of `context` do.
    pub async fn open(context: &Context, name: String) -> Result<Self, Error> {
        let (stream, room) = (context.get_stream(name).await?, Semaphore::new(READ_AHEAD).into());
        Ok(Self { context: context.clone(), stream, room })
    }

    /// The most bytes in one message.
    pub fn part_size(&self) -> usize {
        LARGEST_PART.min(self.context.client().max_payload() - HEADERS)
    }

    /// The first message on `subject` from `sequence` on, which may have about `size` bytes.
    async fn next(
        &self,
        subject: &str,
        sequence: u64,
        size: usize,
    ) -> Result<Option<StreamMessage>, Error> {
        let _room = self.room.acquire_many(size.min(READ_AHEAD) as u32).await?;
        found(self.stream.get_first_raw_message_by_subject(subject, sequence).await)
    }

    /// Like all reads of messages, it is answered by the leader.
    pub async fn last(&self, subject: &str) -> Result<Option<StreamMessage>, Error> {
        found(self.stream.get_last_raw_message_by_subject(subject).await)
    }

    /// The sequence of the newest message that there has been.
    pub async fn end(&self) -> Result<u64, Error> {
        Ok(self.stream.get_info().await?.state.last_sequence)
    }

    /// The messages on `subject`, in order.
    pub async fn all(&self, subject: &str) -> Result<Vec<StreamMessage>, Error> {
        let room = self.room.acquire_many(LARGEST_PART as u32).await?;
        let Some(last) = self.last(subject).await? else { return Ok(Vec::new()) };
        drop(room);
        let first = self.next(subject, 1, LARGEST_PART).await?;
        let Some(first) = first.filter(|it| it.sequence < last.sequence) else {
            return Ok(vec![last]);
        };
        let between = self.within(subject, first.sequence + 1..last.sequence, LARGEST_PART).await?;
        Ok([first].into_iter().chain(between).chain([last]).collect())
    }

    /// Those with these sequences. Each is expected to be as large as the one before it, or else `size`.
    pub async fn within(
        &self,
        subject: &str,
        sequences: Range<u64>,
        size: usize,
    ) -> Result<Vec<StreamMessage>, Error> {
        let Range { start, end } = sequences;
        let stride = end.saturating_sub(start).div_ceil(READERS).max(1);
        let read = |mut from: u64| async move {
            let (mut messages, mut size, end) = (Vec::new(), size, end.min(from + stride));
            while from < end
                && let Some(message) =
                    self.next(subject, from, size).await?.filter(|it| it.sequence < end)
            {
                (from, size) = (message.sequence + 1, message.payload.len());
                messages.push(message);
            }
            Ok::<_, Error>(messages)
        };
        let stretches = try_join_all(sequences.step_by(stride as usize).map(read)).await?;
        Ok(stretches.into_iter().flatten().collect())
    }

    /// Adds a message if the last on `subject` is `last`, or if there is none and that is 0. Gives its
    /// sequence, or `None` if another has come between. After an error it can be tried again.
    pub async fn follow(
        &self,
        subject: &str,
        last: u64,
        headers: HeaderMap,
        payload: Bytes,
    ) -> Result<Option<u64>, Error> {
        let message = PublishMessage::build().headers(headers).payload(payload.clone());
        let message = match last {
            0 => message.expected_last_subject_sequence(0),
            _ => message.expected_last_subject_sequence(last).message_id(last.to_string()),
        };
        match self.context.send_publish(subject.to_owned(), message).await?.await {
            Ok(stored) if !stored.duplicate => return Ok(Some(stored.sequence)),
            Err(error) if error.kind() != PublishErrorKind::WrongLastSequence => Err(error)?,
            _ => {}
        }
        // What has come between may be an attempt whose answer was lost.
        let now = self.last(subject).await?;
        if now.as_ref().map_or(0, |it| it.sequence) == last {
            return Err("an earlier write is still under way".into());
        }
        Ok(now.filter(|it| it.payload == payload).map(|it| it.sequence))
    }

    /// Adds a message that removes all earlier ones on `subject`, and gives its sequence.
    pub async fn replace(&self, subject: &str, payload: Bytes) -> Result<u64, Error> {
        let sent = self.context.publish_with_headers(subject.to_owned(), rollup(), payload).await?;
        Ok(sent.await?.sequence)
    }

    /// Writes `bytes` in parts on a subject that nothing else uses, and tells how many there are.
    pub async fn scatter(&self, subject: &str, bytes: &[u8]) -> Result<usize, Error> {
        let (size, mut stored, mut failure) = (self.part_size(), Vec::new(), None);
        for parts in bytes.chunks(PARTS_UNDER_WAY * size) {
            let mut answers = Vec::new();
            for part in parts.chunks(size).map(Bytes::copy_from_slice) {
                answers.push(self.context.publish(subject.to_owned(), part).await?.into_future());
            }
            for answer in join_all(answers).await {
                match answer {
                    Ok(answer) => stored.push(answer.sequence),
                    Err(error) => failure = Some(error),
                }
            }
            if let Some(error) = failure {
                // If they have filled the store, this is the only way to free it.
                _ = try_join_all(stored.into_iter().map(|sequence| self.delete(sequence))).await;
                _ = self.erase(subject).await;
                return Err(error.into());
            }
        }
        Ok(stored.len())
    }

    /// Removes all that is on a subject which is never used again.
    pub async fn erase(&self, subject: &str) -> Result<(), Error> {
        self.delete(self.replace(subject, Bytes::new()).await?).await
    }

    pub async fn delete(&self, sequence: u64) -> Result<(), Error> {
        Ok(self.stream.delete_message(sequence).await.map(drop)?)
    }

    /// The subjects with messages that fit `filter`.
    pub async fn subjects(&self, filter: &str) -> Result<Vec<String>, Error> {
        Ok(self.stream.info_with_subjects(filter).await?.map_ok(|it| it.0).try_collect().await?)
    }
}
