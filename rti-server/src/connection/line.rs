//! A session's bytes in and out, over one connection after another.

use std::{
    future::poll_fn,
    io::{self, IoSlice},
    ops::Range,
    pin::Pin,
    task::{Context, Poll, Waker, ready},
    time::Duration,
};

use bytes::{Buf, Bytes};
use rti_protocol::{session::Output, wire::Intake};
use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    time::{Instant, Sleep, sleep, timeout},
};
use tokio_util::io::poll_read_buf;

use crate::stream::Stream;

/// How much is read from one connection before the others get their turn.
const TURN: usize = 256 << 10;

/// How long a connection that is being closed gets to take its last bytes.
const FAREWELL: Duration = Duration::from_secs(5);

pub struct Line {
    pub input: Intake,
    pub output: Output,
    /// All the bytes that have been read since the session's opening.
    pub received: u64,
    /// It outlives a failed write, because the last calls of a federate that has exited may still
    /// be on their way in.
    stream: Option<Stream>,
    /// The answer to a resume, which goes ahead of the output and is no part of it.
    preamble: Bytes,
    health: Health,
    grace: Duration,
    read_this_turn: usize,
}

enum Health {
    Up,
    /// Output waits for a new connection.
    Dropped {
        cause: String,
        grace: Pin<Box<Sleep>>,
    },
    /// Output is discarded.
    GivenUp {
        cause: String,
    },
}

impl Line {
    pub fn new(mut stream: Stream, grace: Duration) -> Self {
        Self {
            input: Intake::default(),
            output: Output::default(),
            received: 0,
            // A pipe in memory breaks only when its federate is gone.
            grace: if stream.socket().is_some() { grace } else { Duration::ZERO },
            stream: Some(stream),
            preamble: Bytes::new(),
            health: Health::Up,
            read_this_turn: 0,
        }
    }

    pub fn grace(&self) -> Duration {
        self.grace
    }

    pub fn is_up(&self) -> bool {
        matches!(self.health, Health::Up)
    }

    /// From when the connection dropped to when it will be given up.
    pub fn outage(&self) -> Option<Range<Instant>> {
        let Health::Dropped { grace, .. } = &self.health else { return None };
        Some(grace.deadline() - self.grace..grace.deadline())
    }

    pub fn is_given_up(&self) -> bool {
        matches!(self.health, Health::GivenUp { .. })
    }

    pub fn stream(&mut self) -> Option<&mut Stream> {
        self.stream.as_mut()
    }

    /// Adds to the input. The error is why there will never be more.
    pub fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), String>> {
        let earlier = std::mem::take(&mut self.read_this_turn);
        if earlier >= TURN {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        if let Some(read) = self.read(cx) {
            let cause = match ready!(read) {
                Ok(count @ 1..) => {
                    self.read_this_turn = earlier + count;
                    return Poll::Ready(Ok(()));
                }
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => error.to_string(),
                _ => "it closed its connection".into(),
            };
            // A peer that has only shut its sending side still gets the answers so far.
            let _ = self.poll_write(cx);
            self.stream = None;
            self.dropped(cause);
        }
        self.poll_grace(cx);
        match &self.health {
            Health::GivenUp { cause } => Poll::Ready(Err(cause.clone())),
            _ => Poll::Pending,
        }
    }

    fn read(&mut self, cx: &mut Context<'_>) -> Option<Poll<io::Result<usize>>> {
        let stream = Pin::new(self.stream.as_mut()?);
        self.input.prepare();
        Some(poll_read_buf(stream, cx, &mut self.input.bytes).map_ok(|count| {
            self.input.received(count);
            self.received += count as u64;
            count
        }))
    }

    /// Writes until nothing is left, or no more can go now.
    pub fn poll_write(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if self.is_up() {
            match ready!(self.write(cx)) {
                Ok(()) => return Poll::Ready(()),
                Err(error) => self.dropped(error.to_string()),
            }
        }
        self.poll_grace(cx);
        if self.is_given_up() {
            self.output.advance(self.output.len());
            self.output.forget(self.output.written());
        }
        if self.output.is_empty() { Poll::Ready(()) } else { Poll::Pending }
    }

    fn write(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut stream = Pin::new(self.stream.as_mut().ok_or(io::ErrorKind::NotConnected)?);
        let progress = |count| if count > 0 { Ok(count) } else { Err(io::ErrorKind::WriteZero) };
        while !self.preamble.is_empty() {
            let count = ready!(stream.as_mut().poll_write(cx, &self.preamble))?;
            self.preamble.advance(progress(count)?);
        }
        loop {
            let Some(first) = self.output.unwritten().next() else { return stream.poll_flush(cx) };
            let written = if first.len() == self.output.len() {
                stream.as_mut().poll_write(cx, first)
            } else {
                let pieces = Vec::from_iter(self.output.unwritten().take(64).map(IoSlice::new));
                stream.as_mut().poll_write_vectored(cx, &pieces)
            };
            self.output.advance(progress(ready!(written)?)?);
        }
    }

    fn dropped(&mut self, cause: String) {
        if self.is_up() {
            self.health = match self.grace {
                Duration::ZERO => Health::GivenUp { cause },
                grace => Health::Dropped { cause, grace: Box::pin(sleep(grace)) },
            };
        }
    }

    fn poll_grace(&mut self, cx: &mut Context<'_>) {
        if let Health::Dropped { cause, grace } = &mut self.health
            && grace.as_mut().poll(cx).is_ready()
        {
            let cause = format!("{cause}, and it did not resume within {:?}", self.grace);
            self.health = Health::GivenUp { cause };
            // Calls may have been waiting for the output to drain.
            cx.waker().wake_by_ref();
        }
    }

    /// Ends the old connection, which may still look alive. What it has ready is taken first,
    /// because a client keeps only so much to send again.
    pub fn hang_up(&mut self) {
        const READS: usize = 256;
        let cx = &mut Context::from_waker(Waker::noop());
        (0..READS).all(|_| matches!(self.read(cx), Some(Poll::Ready(Ok(1..)))));
        self.stream = None;
    }

    pub fn go_on(&mut self, stream: Stream, answer: Vec<u8>) {
        (self.stream, self.preamble, self.health) = (Some(stream), answer.into(), Health::Up);
    }

    pub fn give_up(&mut self, cause: String) {
        self.health = Health::GivenUp { cause };
    }

    /// Writes what is left and ends the connection.
    pub async fn close(&mut self) {
        self.grace = Duration::ZERO;
        if self.is_up() {
            let _ = timeout(FAREWELL, poll_fn(|cx| self.poll_write(cx))).await;
        }
        if let Some(stream) = self.stream.take() {
            farewell(stream, &[]).await;
        }
    }

    /// Writes what the socket takes at once. It needs no runtime.
    pub fn write_now(&mut self) {
        let _ = self.write(&mut Context::from_waker(Waker::noop()));
    }
}

/// Closing a socket with unread input resets it, and a reset can discard the `last` bytes. So this
/// reads until the federate has closed its side too.
pub async fn farewell(mut stream: Stream, last: &[u8]) {
    let farewell = async {
        stream.write_all(last).await?;
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = timeout(FAREWELL, farewell).await;
}
