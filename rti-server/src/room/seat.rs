//! A member's connection, and its part in flow control.
//!
//! A reader that falls behind must slow those who send to it, and nobody else. So when a call adds
//! to a congested member's output, its credit is withheld from the caller until that has drained.
//! The Federate Protocol has no credit, so there the caller's further calls wait.

use std::{
    collections::BTreeSet,
    task::{Context, Waker},
};

use bytes::BytesMut;
use rti_protocol::{Call, FederateHandle, wire::Mode};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::connection::{Connection, End, Halt, OVERFULL, Request, WINDOW};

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
    pub flow: Flow,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Flow {
    pub congested: bool,
    /// When that last changed. It is only for an operator's deadline.
    #[serde(skip)]
    pub since: Option<Instant>,
    /// Its connection has been given up. Its last calls do not wait, so that it can be lost.
    #[serde(default)]
    pub is_forsaken: bool,
    /// The senders whose credit this member holds up.
    pub stalls: BTreeSet<SeatId>,
    /// The congested members that hold up this one's credit.
    stalled_by: BTreeSet<SeatId>,
    withheld: usize,
    /// When that reached [`EXHAUSTED`]. It is only for operators to see.
    #[serde(skip)]
    exhausted: Option<Instant>,
    /// A call that came without credit, or from a member that does not read.
    parked: Option<Request>,
}

/// What a member needs before more of its calls can be handled.
pub enum Need {
    Input,
    /// Credit, or room in its output, for a call that has been parked.
    Admission,
    /// The outcome of its errand.
    Errand,
    /// Nothing that reading could bring.
    Nothing,
}

impl Seat {
    pub fn new(federate: FederateHandle, connection: Connection, waker: Waker) -> Self {
        Self { federate, connection, waker, dirty: false, flow: Flow::default() }
    }

    /// The next call that may be handled.
    #[inline]
    pub fn next(&mut self) -> Result<Result<Request, Need>, End> {
        let next = self.flow.parked.take().map_or_else(|| self.connection.session.next(), Ok);
        Ok(Err(match next {
            Ok(request) if self.admits(&request) => return Ok(Ok(request)),
            Ok(request) => {
                self.flow.parked = Some(request);
                Need::Admission
            }
            Err(Halt::Starved) => Need::Input,
            Err(Halt::Errand) => Need::Errand,
            Err(Halt::Held) => Need::Nothing,
            Err(Halt::Over(end)) => return Err(end),
        }))
    }

    /// The calls that have been read, if native ones that spend credit may be handled now.
    #[inline]
    pub fn admitted_input(&mut self) -> Option<&mut BytesMut> {
        let is_admitted = self.flow.parked.is_none() && self.flow.withheld < WINDOW;
        self.connection.session.native_input().filter(|_| is_admitted)
    }

    #[inline]
    fn admits(&self, &Request { mode, ref call, cost }: &Request) -> bool {
        // The SDK sends calls of this group whether or not it has credit.
        let paid = self.flow.withheld < WINDOW || cost == 0 || matches!(call, Call::Federation(_));
        let has_room = || mode == Mode::Tell || self.connection.session.unwritten() < OVERFULL;
        (paid && has_room()) || self.flow.is_forsaken
    }

    /// Writes what the stream takes, and tells how much that is.
    #[inline]
    pub fn write(&mut self) -> usize {
        self.dirty = false;
        let unwritten = self.connection.session.unwritten();
        let _ = self.connection.poll_write(&mut Context::from_waker(&self.waker));
        unwritten - self.connection.session.unwritten()
    }

    /// Follows a write. Returns true if it changes whether the member is congested.
    #[inline]
    pub fn written(&mut self) -> bool {
        let (session, flow) = (&mut self.connection.session, &mut self.flow);
        let is_released = session.written();
        let limit = if flow.congested { CONGESTED / 2 } else { CONGESTED };
        // One that is held up itself cannot catch up, and holding up others could close a circle.
        let behind = session.is_behind() && flow.stalled_by.is_empty();
        let changed = flow.congested != (behind || session.unwritten() > limit);
        if changed {
            (flow.congested, flow.since) = (!flow.congested, Some(Instant::now()));
        }
        if is_released || self.flow.parked.as_ref().is_some_and(|request| self.admits(request)) {
            self.waker.wake_by_ref();
        }
        changed
    }

    /// Keeps back the credit of a call that has fed congested `readers`.
    pub fn withhold(&mut self, cost: usize, readers: impl Iterator<Item = SeatId>) {
        self.flow.withheld += cost;
        self.flow.stalled_by.extend(readers);
        if self.flow.withheld >= EXHAUSTED {
            self.flow.exhausted.get_or_insert_with(Instant::now);
        }
    }

    /// Since when the member has been out of credit, and the readers that it waits for.
    pub fn stall(&self) -> Option<(Instant, impl Iterator<Item = SeatId>)> {
        Some((self.flow.exhausted?, self.flow.stalled_by.iter().copied()))
    }

    /// `reader` has drained or left.
    pub fn release(&mut self, reader: SeatId) {
        if self.flow.stalled_by.remove(&reader) && self.flow.stalled_by.is_empty() {
            self.connection.session.refund(std::mem::take(&mut self.flow.withheld));
            self.flow.exhausted = None;
            self.waker.wake_by_ref();
        }
    }

    pub fn into_connection(mut self) -> Connection {
        self.connection.session.left_federation();
        self.connection.session.refund(self.flow.withheld);
        if let Some(Request { mode, cost, .. }) = self.flow.parked {
            self.connection.session.refund(cost);
            self.connection.session.answer(mode, Err(rti_protocol::rules::not_joined()));
        }
        self.connection
    }
}
