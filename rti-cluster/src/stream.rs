//! A JetStream stream, used only in ways that are safe on a cluster of NATS 2.9.
//!
//! - A server there that restarts replays a purge without its filter, and empties its whole copy. So
//!   nothing is ever purged: messages are rolled up, or deleted one by one.
//! - It checks a subject's last message only before it replicates a write, so two rivals can both pass.
//!   Duplicates are found afterwards, so rivals also bear the same message id.

use std::time::Duration;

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

#[derive(Clone, Debug)]
pub struct Stream {
    context: Context,
    stream: stream::Stream,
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
        Ok(Self { context: context.clone(), stream: context.get_stream(name).await? })
    }

    /// The most bytes in one message.
    pub fn part_size(&self) -> usize {
        LARGEST_PART.min(self.context.client().max_payload() - HEADERS)
    }

    /// The first message on `subject` from `sequence` on. All reads are answered by the leader.
    pub async fn next(&self, subject: &str, sequence: u64) -> Result<Option<StreamMessage>, Error> {
        found(self.stream.get_first_raw_message_by_subject(subject, sequence).await)
    }

    pub async fn last(&self, subject: &str) -> Result<Option<StreamMessage>, Error> {
        found(self.stream.get_last_raw_message_by_subject(subject).await)
    }

    /// The sequence of the newest message that there has been.
    pub async fn end(&self) -> Result<u64, Error> {
        Ok(self.stream.get_info().await?.state.last_sequence)
    }

    /// The messages on `subject`, in order.
    pub async fn all(&self, subject: &str) -> Result<Vec<StreamMessage>, Error> {
        let Some(last) = self.last(subject).await? else { return Ok(Vec::new()) };
        let first = self.next(subject, 1).await?.filter(|first| first.sequence < last.sequence);
        let Some(first) = first else { return Ok(vec![last]) };
        let (start, end) = (first.sequence + 1, last.sequence);
        let stride = (end - start).div_ceil(READERS).max(1);
        let read = |mut from: u64| async move {
            let (mut messages, end) = (Vec::new(), end.min(from + stride));
            while from < end
                && let Some(message) =
                    self.next(subject, from).await?.filter(|it| it.sequence < end)
            {
                from = message.sequence + 1;
                messages.push(message);
            }
            Ok::<_, Error>(messages)
        };
        let between = try_join_all((start..end).step_by(stride as usize).map(read)).await?;
        Ok([first].into_iter().chain(between.into_iter().flatten()).chain([last]).collect())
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
