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
use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    time::{Instant, Sleep, sleep, timeout},
};
use tokio_util::io::poll_read_buf;

use super::session::Buffers;
use crate::stream::{Pulse, Stream};

/// How much is read from one connection before the others get their turn.
const TURN: usize = 256 << 10;

/// How long a connection that is being closed gets to take its last bytes.
const FAREWELL: Duration = Duration::from_secs(5);

/// How long a connection that has dropped is waited for, by its kind.
#[derive(Clone, Copy, Default)]
pub struct Graces {
    pub socket: Duration,
    pub pipe: Duration,
}

pub struct Line {
    /// It outlives a failed write, because the last calls of a federate that has exited may still
    /// be on their way in.
    stream: Option<Stream>,
    /// The answer to a resume, which goes ahead of the output and is no part of it.
    preamble: Bytes,
    health: Health,
    graces: Graces,
    /// That for the latest stream.
    grace: Duration,
    read_this_turn: usize,
    /// As it was at the latest look.
    pulse: Pulse,
}

enum Health {
    Up,
    /// The input has ended. A peer that has only shut its sending side still gets the next write.
    Ending {
        cause: String,
    },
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
    /// One with no stream yet.
    pub fn new(graces: Graces) -> Self {
        let (stream, preamble, health) = (None, Bytes::new(), Health::Up);
        let (grace, read_this_turn) = (graces.socket, 0);
        Self { stream, preamble, health, graces, grace, read_this_turn, pulse: Pulse::Idle }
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

    /// Adds to the input, and tells how much. The error is why there will never be more.
    pub fn poll_read(
        &mut self,
        cx: &mut Context<'_>,
        buffers: &mut Buffers,
    ) -> Poll<Result<usize, String>> {
        let earlier = std::mem::take(&mut self.read_this_turn);
        if earlier >= TURN {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        if matches!(self.health, Health::Ending { .. }) {
            return Poll::Pending;
        }
        if let Some(read) = self.read(cx, buffers) {
            let cause = match ready!(read) {
                Ok(count @ 1..) => {
                    self.read_this_turn = earlier + count;
                    return Poll::Ready(Ok(count));
                }
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => error.to_string(),
                _ => "it closed its connection".into(),
            };
            if self.is_up() {
                self.health = Health::Ending { cause };
                return Poll::Pending;
            }
            self.stream = None;
        }
        self.poll_grace(cx);
        match &self.health {
            Health::GivenUp { cause } => Poll::Ready(Err(cause.clone())),
            _ => Poll::Pending,
        }
    }

    fn read(&mut self, cx: &mut Context<'_>, to: &mut Buffers) -> Option<Poll<io::Result<usize>>> {
        let stream = Pin::new(self.stream.as_mut()?);
        to.input.prepare();
        Some(poll_read_buf(stream, cx, &mut to.input.bytes).map_ok(|count| {
            to.input.received(count);
            to.received += count as u64;
            count
        }))
    }

    /// Writes until nothing is left, or no more can go now.
    pub fn poll_write(&mut self, cx: &mut Context<'_>, buffers: &mut Buffers) -> Poll<()> {
        match &mut self.health {
            Health::Up => match ready!(self.write(cx, buffers)) {
                Ok(()) => return Poll::Ready(()),
                Err(error) => self.await_resume(error.to_string()),
            },
            Health::Ending { cause } => {
                let cause = std::mem::take(cause);
                let _ = self.write(cx, buffers);
                self.stream = None;
                self.await_resume(cause);
                cx.waker().wake_by_ref();
            }
            _ => {}
        }
        self.poll_grace(cx);
        let output = &mut buffers.output;
        if self.is_given_up() {
            output.advance(output.len());
            output.forget(output.written());
        }
        if output.is_empty() { Poll::Ready(()) } else { Poll::Pending }
    }

    pub fn write(&mut self, cx: &mut Context<'_>, buffers: &mut Buffers) -> Poll<io::Result<()>> {
        let (mut stream, output) = match self.stream.as_mut().ok_or(io::ErrorKind::NotConnected)? {
            Stream::Relayed(relayed) => return relayed.poll_send(cx, buffers),
            stream => (Pin::new(stream), &mut buffers.output),
        };
        let progress = |count| if count > 0 { Ok(count) } else { Err(io::ErrorKind::WriteZero) };
        while !self.preamble.is_empty() {
            let count = ready!(stream.as_mut().poll_write(cx, &self.preamble))?;
            self.preamble.advance(progress(count)?);
        }
        loop {
            let Some(first) = output.unwritten().next() else { return stream.poll_flush(cx) };
            let written = if first.len() == output.len() {
                stream.as_mut().poll_write(cx, first)
            } else {
                let pieces = Vec::from_iter(output.unwritten().take(64).map(IoSlice::new));
                stream.as_mut().poll_write_vectored(cx, &pieces)
            };
            output.advance(progress(ready!(written)?)?);
        }
    }

    /// Drops a connection whose host has died. Returns true if another look is needed.
    pub fn take_pulse(&mut self) -> bool {
        let pulse = self.stream().and_then(Stream::socket).map_or(Pulse::Idle, |it| Pulse::of(it));
        let earlier = std::mem::replace(&mut self.pulse, pulse);
        if [earlier, pulse] == [Pulse::Silent; 2] && self.is_up() {
            self.stream = None;
            self.await_resume("its host has stopped answering".into());
        }
        pulse != Pulse::Idle
    }

    /// Starts the grace period.
    pub fn await_resume(&mut self, cause: String) {
        self.health = match self.grace {
            Duration::ZERO => Health::GivenUp { cause },
            grace => Health::Dropped { cause, grace: Box::pin(sleep(grace)) },
        };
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
    /// because a client keeps only so much to send again. Gives a copy of that.
    pub fn hang_up(&mut self, buffers: &mut Buffers) -> Vec<u8> {
        const READS: usize = 256;
        let (cx, earlier) = (&mut Context::from_waker(Waker::noop()), buffers.input.bytes.len());
        (0..READS).all(|_| matches!(self.read(cx, buffers), Some(Poll::Ready(Ok(1..)))));
        self.stream = None;
        buffers.input.bytes[earlier..].to_vec()
    }

    pub fn go_on(&mut self, mut stream: Stream, answer: Vec<u8>) {
        self.grace = if stream.socket().is_some() { self.graces.socket } else { self.graces.pipe };
        (self.stream, self.preamble, self.health) = (Some(stream), answer.into(), Health::Up);
    }

    /// Whether the input has ended just now. If so, output goes on until the line is closed.
    pub fn outlast_input(&mut self) -> bool {
        let has_ended = matches!(self.health, Health::Ending { .. });
        if has_ended {
            self.health = Health::Up;
        }
        has_ended
    }

    /// Hands the stream to somebody else, with what must go ahead of the output.
    pub fn let_go(&mut self) -> Option<(Stream, Vec<u8>)> {
        Some((self.stream.take()?, std::mem::take(&mut self.preamble).into()))
    }

    /// Until there is a stream, the grace period is at least this long.
    pub fn extend_grace(&mut self, least: Duration) {
        self.grace = self.grace.max(least);
    }

    pub fn give_up(&mut self, cause: String) {
        self.health = Health::GivenUp { cause };
    }

    /// Writes what is left and ends the connection.
    pub async fn close(&mut self, buffers: &mut Buffers) {
        self.grace = Duration::ZERO;
        if matches!(self.health, Health::Up | Health::Ending { .. }) {
            let _ = timeout(FAREWELL, poll_fn(|cx| self.poll_write(cx, buffers))).await;
        }
        if let Some(stream) = self.stream.take() {
            farewell(stream, &[]).await;
        }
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
