//! The sending half of a link, which decides when bytes leave.
//!
//! A system call costs far more than a message, so a burst should share one. But a lone message
//! must not wait for company, and nothing may wait for the program's next call, which might come a
//! minute later. So a message that follows a pause is written at once, one that follows closely on
//! another is buffered, and the flusher thread writes whatever is left over.

mod resume;
mod watch;

use std::{
    io,
    net::Shutdown,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use bytes::BytesMut;
use parking_lot::Mutex;
use rti_protocol::{
    Call, Error, Result,
    fedpro::{self, Kind, Number},
    session::Output,
    wire::{self, Mode},
};

use self::resume::Health;
pub use self::resume::Leg;
use super::{Address, FAREWELL, flusher, framing::Framing, transport::Transport};
use crate::client::{Client, SessionId, Ticket};

pub const CLOSED: &str = "the RTI closed the connection";

pub fn failed(error: &io::Error) -> String {
    format!("the connection to the RTI failed: {error}")
}

/// An RTI on the Federate Protocol may give up on a federate that is silent for much longer.
const HEARTBEAT: Duration = Duration::from_secs(20);

/// A burst is written in pieces of this size.
const BATCH: usize = 64 << 10;

/// How long a message may be held back while its sender is busy sending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// Not at all: the sender is about to wait for the outcome.
    Now,
    /// Somebody may be waiting for it.
    Soon,
    /// The same, but a message usually follows at once, as an update does on a move.
    WithSequel,
    /// It is in timestamp order, so constrained federates get it only after the sender's next
    /// request to advance. In a fast federation the two share a write.
    WithAdvance,
    /// It matters only to a later call, and leaves with that.
    WithNext,
}

impl Urgency {
    fn patience(self) -> Duration {
        match self {
            Self::Now | Self::Soon | Self::WithSequel => Duration::from_micros(200),
            Self::WithAdvance | Self::WithNext => Duration::from_millis(5),
        }
    }
}

#[derive(Debug)]
pub struct Outlet {
    /// It also keeps an embedded RTI running.
    address: Address,
    state: Mutex<State>,
}

/// How far the federate has come in ending its session. Until the RTI has heard of that, a cut is
/// still resumed, because it may have swallowed the last messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    No,
    Terminated,
    /// The present connection takes no more.
    Shut,
}

#[derive(Debug)]
struct State {
    leg: Leg,
    /// Which of the address's nodes it is connected to, or is to try first.
    node: usize,
    health: Health,
    /// Present once the RTI has opened the session.
    ticket: Option<Ticket>,
    ending: Ending,
    framing: Framing,
    output: Output,
    /// The length at which the buffer is written without further ado.
    full: usize,
    /// The most urgent of what is buffered, and when it is due.
    waiting: Option<(Urgency, Instant)>,
    last_write: Instant,
    /// The federate has listened since its last write, so its next message may be a response.
    listened: bool,
    /// When the flusher will next look.
    visit: Option<Instant>,
    /// Set when part of a burst has been buffered since the flusher last looked. It then keeps coming by
    /// itself, which spares a busy sender the cost of waking it.
    pace: Option<Duration>,
    /// The last write has left something that the socket would not take.
    is_stuck: bool,
}

impl Outlet {
    pub fn open(address: Address, node: usize, transport: Arc<Transport>) -> io::Result<Arc<Self>> {
        let mut output = Output::default();
        let state = State {
            framing: Framing::open(address.is_federate_protocol(), &transport, &mut output)?,
            leg: Leg { transport, from: None, first: BytesMut::new() },
            node,
            health: Health::Up,
            ticket: None,
            ending: Ending::No,
            output,
            full: BATCH,
            waiting: None,
            last_write: Instant::now(),
            listened: true,
            visit: None,
            pace: None,
            is_stuck: false,
        };
        let outlet = Arc::new(Self { address, state: Mutex::new(state) });
        flusher::enlist(&outlet)?;
        outlet.watch_node()?;
        Ok(outlet)
    }

    /// Opens another connection to the RTI, to the present node if that answers.
    pub(super) fn dial(&self, timeout: Duration) -> io::Result<(Transport, usize)> {
        let node = self.state.lock().node;
        self.address.dial(node, timeout)
    }

    /// The RTI has opened the session.
    pub fn admit(&self, ticket: Ticket) {
        let state = &mut *self.state.lock();
        state.ticket = Some(ticket);
        if let (Framing::Federate(numbering), SessionId::Federate(id)) =
            (&mut state.framing, ticket.session)
        {
            numbering.session = id;
        }
    }

    /// Sends a call in the native protocol, and returns the size of its frame.
    #[inline]
    pub fn send(self: &Arc<Self>, mode: Mode, call: &Call, urgency: Urgency) -> Result<usize> {
        let state = &mut *self.state.lock();
        let tail = &mut state.output.tail;
        let start = tail.len();
        wire::put_call(mode, call, tail);
        let size = tail.len() - start;
        wire::check_frame(size).inspect_err(|_| tail.truncate(start))?;
        self.dispatch(state, urgency).map(|()| size)
    }

    /// Sends a frame of the Federate Protocol behind the responses that are `owed`, and returns its
    /// number.
    #[inline]
    pub fn send_frame(
        self: &Arc<Self>,
        owed: &mut Vec<Number>,
        (kind, payload): (Kind, &[u8]),
        urgency: Urgency,
    ) -> Result<Number> {
        let state = &mut *self.state.lock();
        state.respond(owed);
        let Framing::Federate(numbering) = &mut state.framing else {
            unreachable!("a client and its link speak the same protocol")
        };
        let number = numbering.put(kind, &mut state.output, |out| out.extend_from_slice(payload));
        self.dispatch(state, urgency).map(|()| number)
    }

    #[inline]
    fn dispatch(self: &Arc<Self>, state: &mut State, urgency: Urgency) -> Result<()> {
        if urgency == Urgency::Now || state.output.len() >= state.full {
            self.write(state);
        } else if urgency != Urgency::WithNext
            && state.waiting.is_none_or(|(waiting, _)| urgency < waiting)
        {
            let now = Instant::now();
            let responding = state.listened && urgency == Urgency::Soon;
            let is_lone = now >= state.last_write + urgency.patience();
            if responding || is_lone && urgency != Urgency::WithSequel {
                self.write(state);
            } else {
                self.defer(state, urgency, now);
            }
        }
        match &state.health {
            Health::Down(cause) => Err(Error::NotConnected(cause.clone())),
            _ => Ok(()),
        }
    }

    /// The federate is about to listen, so there is no reason to hold anything back. It has read
    /// `received` bytes so far.
    pub(super) fn listen(self: &Arc<Self>, received: u64, client: &mut Client) {
        let state = &mut *self.state.lock();
        if !matches!(state.health, Health::Down(_)) {
            state.framing.note(received, client.progress(), &mut state.output);
        }
        client.exchange.iter_mut().for_each(|exchange| state.respond(&mut exchange.owed));
        if !state.output.is_empty() {
            self.write(state);
        }
        state.listened = true;
    }

    fn write(self: &Arc<Self>, state: &mut State) {
        state.is_stuck = false;
        match state.health {
            Health::Up if state.ending == Ending::Shut => {}
            Health::Up => match state.write() {
                Ok(()) => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => state.is_stuck = true,
                Err(error) => self.dropped(state, failed(&error)),
            },
            Health::Resuming(_) => {}
            Health::Down(_) => state.output = Output::default(),
        }
        (state.last_write, state.listened, state.waiting) = (Instant::now(), false, None);
        state.full = state.output.len() + BATCH;
        if state.is_stuck {
            self.defer(state, Urgency::Soon, state.last_write);
        }
    }

    fn defer(self: &Arc<Self>, state: &mut State, urgency: Urgency, now: Instant) {
        let due = now + urgency.patience();
        state.waiting = Some((urgency, due));
        state.pace = (now < state.last_write + urgency.patience()).then(|| urgency.patience());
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

    /// The flusher's regular look at a link, which its program may have left alone for long.
    pub(super) fn tend(self: &Arc<Self>) {
        let state = &mut *self.state.lock();
        if !state.is_open() || !matches!(state.health, Health::Up) {
            return;
        }
        if state.leg.transport.is_hung_up() {
            self.dropped(state, CLOSED.into());
        } else if let Framing::Federate(numbering) = &mut state.framing
            && state.last_write.elapsed() >= HEARTBEAT
        {
            numbering.put(Kind::Heartbeat, &mut state.output, |_| {});
            self.write(state);
        }
    }

    pub(super) fn is_in_memory(&self) -> bool {
        matches!(*self.state.lock().leg.transport, Transport::Memory(_))
    }

    /// Blocks until the buffer is empty, for as long as the RTI keeps taking some of it. False if
    /// it has not.
    pub fn drain(self: &Arc<Self>) -> bool {
        let (mut least, mut progress) = (usize::MAX, Instant::now());
        while progress.elapsed() < FAREWELL {
            let mut state = self.state.lock();
            self.write(&mut state);
            let may_repeat =
                state.ending != Ending::No && matches!(state.health, Health::Resuming(_));
            match state.output.len() {
                0 if !state.is_stuck && !may_repeat => return true,
                left if left < least => (least, progress) = (left, Instant::now()),
                _ => {}
            }
            drop(state);
            thread::sleep(Urgency::Soon.patience());
        }
        false
    }

    /// Tells the RTI that the session is over, so that it does not wait for a resume.
    pub fn terminate(self: &Arc<Self>) {
        let state = &mut *self.state.lock();
        if state.is_open() {
            // Later, a closed connection looks like the RTI's answer.
            if state.leg.transport.is_hung_up() {
                self.dropped(state, CLOSED.into());
            }
            state.terminate();
            self.write(state);
        }
    }

    /// Terminates, and gets everything out.
    pub fn finish(self: &Arc<Self>) {
        self.terminate();
        self.drain();
    }

    /// Gives up the session without a word, because the RTI has.
    pub fn abandon(&self) {
        self.state.lock().give_up(CLOSED.into());
    }

    /// Ends the connection once the RTI has taken all that was written, or at the deadline.
    ///
    /// Closing a socket with unread input resets it, and a reset discards unsent output. So this
    /// reads until the RTI has closed its side.
    pub fn close(self: &Arc<Self>, deadline: Instant) {
        while self.close_leg(deadline) && Instant::now() < deadline && self.drain() {}
    }

    /// True if the connection was cut, and the session goes on over another.
    fn close_leg(self: &Arc<Self>, deadline: Instant) -> bool {
        let transport = {
            let state = &mut *self.state.lock();
            state.ending = Ending::Shut;
            state.leg.transport.clone()
        };
        transport.shut(Shutdown::Write);
        let (mut unread, mut read) = (BytesMut::new(), Ok(Some(1)));
        while Instant::now() < deadline && matches!(read, Ok(Some(1..))) {
            unread.clear();
            unread.reserve(BATCH);
            read = transport.read_until(&mut unread, BATCH, Some(deadline));
        }
        let state = &mut *self.state.lock();
        let is_replaced = !Arc::ptr_eq(&state.leg.transport, &transport);
        if let (Err(error), false) = (read, is_replaced) {
            self.dropped(state, failed(&error));
        }
        is_replaced || matches!(state.health, Health::Resuming(_))
    }
}

impl State {
    fn is_open(&self) -> bool {
        self.ticket.is_some() && self.ending == Ending::No
    }

    fn terminate(&mut self) {
        self.ending = Ending::Terminated;
        self.framing.terminate(&mut self.output);
    }

    fn write(&mut self) -> io::Result<()> {
        loop {
            let Some(piece) = self.output.unwritten().next() else {
                return self.leg.transport.flush();
            };
            let count = self.leg.transport.write(piece)?;
            self.output.advance(count);
        }
    }

    #[inline]
    fn respond(&mut self, owed: &mut Vec<Number>) {
        if let Framing::Federate(numbering) = &mut self.framing {
            for callback in owed.drain(..) {
                numbering.respond(Kind::CallbackResponse, callback, &mut self.output, |out| {
                    out.extend_from_slice(&fedpro::CALLBACK_SUCCEEDED)
                });
            }
        }
    }
}
