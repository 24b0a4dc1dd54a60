//! A member's connection, and its part in flow control.
//!
//! A reader that falls behind must slow those who send to it, and nobody else. So when a call adds
//! to a congested member's output, its credit is withheld from the caller until that has drained.
//! The Federate Protocol has no credit, so there the caller's further calls wait.

use std::{
    collections::BTreeSet,
    task::{Context, Poll, Waker, ready},
};

use bytes::BytesMut;
use rti_protocol::{Call, FederateHandle, wire::Mode};
use tokio::time::Instant;

use crate::connection::{Connection, End, OVERFULL, Request, WINDOW};

/// A member is congested from when this much output is left after a write, until half has gone.
const CONGESTED: usize = 1 << 20;

/// With this much withheld a sender may have no credit, as up to a quarter is not returned at once.
const EXHAUSTED: usize = WINDOW / 4 * 3;

/// A seat may be reused, which at worst makes its next holder look for work once too often.
pub type SeatId = usize;

/// Stands for the federation's taps where they act like a member: they wake it, and can be congested.
pub const TAPS: SeatId = SeatId::MAX;

pub struct Seat {
    pub federate: FederateHandle,
    pub connection: Connection,
    pub waker: Waker,
    /// It is on the list of those to write to at the end of this turn.
    pub dirty: bool,
    pub congested: bool,
    /// The senders whose credit this member holds up.
    pub stalls: BTreeSet<SeatId>,
    /// The congested members that hold up this one's credit.
    stalled_by: BTreeSet<SeatId>,
    withheld: usize,
    /// When that reached [`EXHAUSTED`].
    exhausted: Option<Instant>,
    /// A call that came without credit, or from a member that does not read.
    parked: Option<Request>,
}

impl Seat {
    pub fn new(federate: FederateHandle, connection: Connection, waker: Waker) -> Self {
        Self {
            federate,
            connection,
            waker,
            dirty: false,
            congested: false,
            stalls: BTreeSet::new(),
            stalled_by: BTreeSet::new(),
            withheld: 0,
            exhausted: None,
            parked: None,
        }
    }

    #[inline]
    pub fn poll_request(&mut self) -> Poll<Result<Request, End>> {
        let request = match self.parked.take() {
            Some(request) => request,
            None => ready!(self.connection.poll_request(&mut Context::from_waker(&self.waker)))?,
        };
        if !self.admits(&request) {
            self.parked = Some(request);
            self.connection.read_ahead(&mut Context::from_waker(&self.waker));
            return Poll::Pending;
        }
        Poll::Ready(Ok(request))
    }

    /// The calls that have been read, if native ones that spend credit may be handled now.
    #[inline]
    pub fn admitted_input(&mut self) -> Option<&mut BytesMut> {
        self.connection.native_input().filter(|_| self.parked.is_none() && self.withheld < WINDOW)
    }

    #[inline]
    fn admits(&self, &Request { mode, ref call, cost }: &Request) -> bool {
        // The SDK sends calls of this group whether or not it has credit.
        let paid = self.withheld < WINDOW || cost == 0 || matches!(call, Call::Federation(_));
        paid && (mode == Mode::Tell || self.connection.unwritten() < OVERFULL)
    }

    /// Writes what the stream takes. Returns true if that changes whether the member is congested.
    pub fn write(&mut self) -> bool {
        self.dirty = false;
        let _ = self.connection.poll_write(&mut Context::from_waker(&self.waker));
        let limit = if self.congested { CONGESTED / 2 } else { CONGESTED };
        // One that is held up itself cannot catch up, and holding up others could close a circle.
        let behind = self.connection.is_behind() && self.stalled_by.is_empty();
        let changed = self.congested != (behind || self.connection.unwritten() > limit);
        self.congested ^= changed;
        if self.parked.as_ref().is_some_and(|request| self.admits(request)) {
            self.waker.wake_by_ref();
        }
        changed
    }

    /// Keeps back the credit of a call that has fed congested `readers`.
    pub fn withhold(&mut self, cost: usize, readers: impl Iterator<Item = SeatId>) {
        self.withheld += cost;
        self.stalled_by.extend(readers);
        if self.withheld >= EXHAUSTED {
            self.exhausted.get_or_insert_with(Instant::now);
        }
    }

    /// Since when the member has been out of credit, and the readers that it waits for.
    pub fn stall(&self) -> Option<(Instant, impl Iterator<Item = SeatId>)> {
        Some((self.exhausted?, self.stalled_by.iter().copied()))
    }

    /// `reader` has drained or left.
    pub fn release(&mut self, reader: SeatId) {
        if self.stalled_by.remove(&reader) && self.stalled_by.is_empty() {
            self.connection.refund(std::mem::take(&mut self.withheld));
            self.exhausted = None;
            self.waker.wake_by_ref();
        }
    }

    pub fn into_connection(mut self) -> Connection {
        self.connection.left_federation();
        self.connection.refund(self.withheld);
        if let Some(Request { mode, cost, .. }) = self.parked {
            self.connection.refund(cost);
            self.connection.answer(mode, Err(rti_protocol::rules::not_joined()));
        }
        self.connection
    }
}
