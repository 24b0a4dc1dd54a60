//! The sending half of a link, which decides when bytes leave.
//!
//! A system call costs far more than a message, so a burst should share one. But a lone message
//! must not wait for company, and nothing may wait for the program's next call, which might come a
//! minute later. So a message that follows a pause is written at once, one that follows closely on
//! another is buffered, and the flusher thread writes whatever is left over.

use std::{
    io,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use bytes::{Buf, BytesMut};
use parking_lot::Mutex;
use rti_protocol::{
    Call, Error, Result,
    wire::{self, Mode},
};

use super::{FAREWELL, flusher, transport::Transport};

/// A burst is written in pieces of this size.
const BATCH: usize = 64 << 10;

/// How long a message may be held back while its sender is busy sending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// Not at all: the sender is about to wait for the outcome.
    Now,
    /// Somebody may be waiting for it.
    Soon,
    /// It is in timestamp order, so constrained federates get it only after the sender's next
    /// request to advance. In a fast federation the two share a write.
    WithAdvance,
    /// It matters only to a later call, and leaves with that.
    WithNext,
}

impl Urgency {
    fn patience(self) -> Duration {
        match self {
            Self::Now | Self::Soon => Duration::from_micros(200),
            Self::WithAdvance | Self::WithNext => Duration::from_millis(5),
        }
    }
}

#[derive(Debug)]
pub struct Outlet {
    pub transport: Transport,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    buffer: BytesMut,
    /// The length at which the buffer is written without further ado.
    full: usize,
    /// The most urgent of what is buffered, and when it is due.
    waiting: Option<(Urgency, Instant)>,
    last_write: Instant,
    /// The federate has listened since its last write, so its next message may be a response.
    listened: bool,
    /// When the flusher will next look.
    visit: Option<Instant>,
    /// Set when something has been buffered since the flusher last looked. It then keeps coming by
    /// itself, which spares a busy sender the cost of waking it.
    pace: Option<Duration>,
    broken: Option<String>,
}

impl Outlet {
    pub fn open(transport: Transport) -> io::Result<Arc<Self>> {
        let state = State {
            buffer: BytesMut::from(&wire::GREETING[..]),
            full: BATCH,
            waiting: None,
            last_write: Instant::now(),
            listened: true,
            visit: None,
            pace: None,
            broken: None,
        };
        let outlet = Arc::new(Self { transport, state: Mutex::new(state) });
        flusher::enlist(&outlet)?;
        Ok(outlet)
    }

    /// Sends a call, and returns the size of its frame.
    #[inline]
    pub fn send(self: &Arc<Self>, mode: Mode, call: &Call, urgency: Urgency) -> Result<usize> {
        let state = &mut *self.state.lock();
        let start = state.buffer.len();
        wire::put_call(mode, call, &mut state.buffer);
        let size = state.buffer.len() - start;
        if size > wire::MAX_FRAME {
            state.buffer.truncate(start);
            wire::check_payload(size)?;
        }
        if urgency == Urgency::Now || state.buffer.len() >= state.full {
            self.write(state);
        } else if urgency != Urgency::WithNext
            && state.waiting.is_none_or(|(waiting, _)| urgency < waiting)
        {
            let now = Instant::now();
            let responding = state.listened && urgency == Urgency::Soon;
            if responding || now >= state.last_write + urgency.patience() {
                self.write(state);
            } else {
                self.defer(state, urgency, now);
            }
        }
        match &state.broken {
            None => Ok(size),
            Some(cause) => Err(Error::NotConnected(cause.clone())),
        }
    }

    /// The federate is about to listen, so there is no reason to hold anything back.
    pub fn flush(self: &Arc<Self>) {
        let state = &mut *self.state.lock();
        if !state.buffer.is_empty() {
            self.write(state);
        }
        state.listened = true;
    }

    fn write(self: &Arc<Self>, state: &mut State) {
        while !state.buffer.is_empty() {
            match self.transport.write(&state.buffer) {
                Ok(count) => state.buffer.advance(count),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) => {
                    state.broken = Some(format!("the connection to the RTI failed: {error}"));
                    state.buffer.clear();
                }
            }
        }
        wire::release_if_large(&mut state.buffer);
        (state.last_write, state.listened, state.waiting) = (Instant::now(), false, None);
        state.full = state.buffer.len() + BATCH;
        if !state.buffer.is_empty() {
            self.defer(state, Urgency::Soon, state.last_write);
        }
    }

    fn defer(self: &Arc<Self>, state: &mut State, urgency: Urgency, now: Instant) {
        let due = now + urgency.patience();
        (state.waiting, state.pace) = (Some((urgency, due)), Some(urgency.patience()));
        self.expect_visit(state, due);
    }

    fn expect_visit(self: &Arc<Self>, state: &mut State, by: Instant) {
        if state.visit.is_none_or(|visit| visit > by) {
            state.visit = Some(by);
            flusher::schedule(self, by);
        }
    }

    /// The flusher's visit that was scheduled for `planned`.
    pub(super) fn visit(self: &Arc<Self>, planned: Instant) {
        let state = &mut *self.state.lock();
        if state.visit.take_if(|visit| *visit == planned).is_none() {
            return;
        }
        let now = Instant::now();
        match (state.waiting, state.pace.take()) {
            (Some((_, due)), _) if due <= now => self.write(state),
            (Some((_, due)), _) => self.expect_visit(state, due),
            (None, Some(pace)) => self.expect_visit(state, now + pace),
            (None, None) => {}
        }
    }

    /// Blocks until the buffer is empty, for as long as the RTI keeps taking some of it.
    pub fn drain(self: &Arc<Self>) {
        let (mut least, mut progress) = (usize::MAX, Instant::now());
        while progress.elapsed() < FAREWELL {
            self.flush();
            match self.state.lock().buffer.len() {
                0 => return,
                left if left < least => (least, progress) = (left, Instant::now()),
                _ => {}
            }
            thread::sleep(Urgency::Soon.patience());
        }
    }

    /// Ends the connection once the RTI has taken all that was written, or at the deadline.
    ///
    /// Closing a socket with unread input resets it, and a reset discards unsent output. So this
    /// reads until the RTI has closed its side.
    pub fn close(&self, deadline: Instant) {
        self.transport.finish();
        let mut unread = BytesMut::new();
        while Instant::now() < deadline
            && let Ok(Some(1..)) = self.transport.read_until(&mut unread, BATCH, Some(deadline))
        {
            unread.clear();
        }
    }
}
