//! One federate's place in time: what it promises the others, and when it may take a step.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use rti_protocol::{
    rules::{Advance, Clock, Lingering},
    *,
};
use serde::{Deserialize, Serialize};

use super::queue::Queue;
use crate::message::Message;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timeline {
    clock: Clock,
    pub queue: Queue,
    pub lingering: Lingering,
    /// The lowest timestamp that the federate's grants still allow it to receive.
    open_from: Tick,
    /// Where it will stand once its request to regulate is answered.
    regulates_from: Tick,
    /// What has become of those of its messages that are still ahead, unless they are just held.
    fates: BTreeMap<MessageRetractionHandle, Fate>,
    /// Its messages up to this serial were sent before it last disabled regulation.
    released: u64,
    /// The highest serial among its timestamp-order messages.
    sent: u64,
    /// Messages at this time have been delivered ahead of a save, so a request for the next message
    /// ends here.
    woken_at: Option<Tick>,
    /// It is saving or restoring, and gets neither messages nor grants.
    frozen: bool,
    /// That of the program, so a restore does not change it.
    #[serde(default)]
    pub edition: Edition,
    /// It has been frozen or held with its request open, and others may have relied on that request.
    #[serde(default)]
    delayed: bool,
    #[serde(default)]
    stranded: bool,
    /// The wall time of its latest request.
    #[serde(skip)]
    pub asked: Duration,
}

/// What an open request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Regulation,
    Constraint,
    Time,
    /// A message that is held already.
    Message,
    /// Whatever message comes first, or else the time.
    NextMessage,
}

/// An open request: what it asks for, at what time, and the GALT from which that is safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Demand {
    pub time: Tick,
    pub goal: Goal,
    pub galt: Tick,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Fate {
    /// To these, who must be told if it is retracted.
    Delivered(Vec<FederateHandle>),
    Retracted,
}

/// The answer to a request, once it is safe to give.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Regulate(Tick),
    Constrain,
    Grant(Tick),
    /// A grant below the requested time, which stands only if a message at it is delivered.
    GrantAtMessage(Tick),
    Flush {
        requested: Tick,
        safe: Tick,
    },
    /// No answer, but a wait worth reporting: there is nobody to advance with.
    Stranded,
}

impl Step {
    /// The latest time that it can grant, if it is a grant.
    pub fn reach(self) -> Option<Tick> {
        match self {
            Self::Grant(time) | Self::GrantAtMessage(time) => Some(time),
            Self::Flush { requested, safe } => Some(requested.min(safe)),
            Self::Regulate(_) | Self::Constrain | Self::Stranded => None,
        }
    }
}

impl Timeline {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            queue: Queue::default(),
            lingering: Lingering::default(),
            open_from: Tick::ZERO,
            regulates_from: Tick::ZERO,
            fates: BTreeMap::new(),
            released: 0,
            sent: 0,
            woken_at: None,
            frozen: false,
            edition: Edition::default(),
            delayed: false,
            stranded: false,
            asked: Duration::ZERO,
        }
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(super) fn apply(&mut self, call: &TimeCall) -> Result<()> {
        self.clock.apply(call)?;
        if let TimeCall::DisableTimeRegulation {} = call {
            // Nothing it has sent holds anybody back any more, so all of it may be delivered.
            self.fates.clear();
            self.released = self.sent;
        }
        Ok(())
    }

    pub(super) fn open_from(&self) -> Option<Tick> {
        self.clock.is_constrained().then_some(self.open_from)
    }

    /// Picks the earliest time from which the federate's messages are safe for the others.
    pub(super) fn plan_regulation(&mut self, others_open_from: Tick) {
        let lookahead = self.clock.requested_lookahead().unwrap_or(Tick::ZERO);
        let earliest = self.clock.time_type().start_to_reach(others_open_from, lookahead);
        self.regulates_from = earliest.max(self.clock.time());
    }

    /// The least timestamp that a message to the federate could still have.
    pub fn lits(&self, galt: Option<Tick>) -> Option<Tick> {
        let queued = Some(self.queue.earliest()).filter(|&time| time != Tick::NEVER);
        galt.into_iter().chain(queued).min()
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen
    }

    /// A restore gives it to a program of this edition, which has been told nothing yet.
    pub fn restored_for(&mut self, edition: Edition) {
        (self.edition, self.stranded) = (edition, false);
    }

    pub fn set_frozen(&mut self, frozen: bool) {
        self.frozen = frozen;
        self.delayed = self.clock.advance().is_some();
    }

    /// Its open request is being held. Returns whether that raises its promise.
    pub fn delay_flush(&mut self) -> bool {
        self.clock.is_flushing() && !std::mem::replace(&mut self.delayed, true)
    }

    /// Whether it has asked for a flush that nothing has delayed.
    pub(super) fn flushes_at_once(&self) -> bool {
        self.clock.is_flushing() && !self.frozen && !self.delayed
    }

    pub fn sent(&self) -> u64 {
        self.sent
    }

    /// Whether `message` must wait in the queue.
    #[inline]
    pub fn holds(&self, message: &Message) -> bool {
        self.frozen
            || match message.retraction {
                Some(_) => self.clock.is_constrained(),
                None => !self.clock.takes_receive_order(),
            }
    }

    /// Queues a message. Returns true if that may allow a step.
    pub fn hold(&mut self, message: Arc<Message>) -> bool {
        self.queue.hold(message, self.clock.is_constrained()) && self.waits_for_message()
    }

    /// Takes a held message that needs no grant to be delivered.
    pub fn pop_due(&mut self) -> Option<Arc<Message>> {
        if self.frozen || !self.clock.takes_receive_order() {
            return None;
        }
        let unconstrained = !self.clock.is_constrained();
        self.queue
            .pop_receive_order()
            .or_else(|| unconstrained.then(|| self.queue.pop_through(Tick::NEVER))?)
    }

    /// Where the open request would end if no further message came.
    fn target(&self, advance: Advance) -> Tick {
        match self.waits_for_message() {
            true => advance.to.min(self.woken_at.unwrap_or(self.queue.earliest())),
            false => advance.to,
        }
    }

    /// The request that is unanswered.
    #[inline]
    pub fn demand(&self) -> Option<Demand> {
        let (goal, time, strict) = if self.clock.requested_lookahead().is_some() {
            (Goal::Regulation, self.regulates_from, false)
        } else if self.clock.awaits_constraint() {
            (Goal::Constraint, self.clock.time(), false)
        } else {
            let advance = self.clock.advance()?;
            let time = self.target(advance);
            let goal = match self.waits_for_message() {
                false => Goal::Time,
                true if time < advance.to => Goal::Message,
                true => Goal::NextMessage,
            };
            (goal, time, advance.kind.is_strict())
        };
        Some(Demand { time, goal, galt: if strict { time.next() } else { time } })
    }

    /// Whether a constrained federate is ready for a save at `time`: nothing more can arrive up to
    /// that time, and its next grant would leave none of it open.
    pub fn has_reached(&self, time: Tick, galt: Option<Tick>, non_regulated_grant: bool) -> bool {
        galt.map_or(self.advances_alone(non_regulated_grant), |galt| galt > time)
            && self.asks_to_pass(time)
    }

    /// Whether its next grant would leave nothing open up to `time`.
    pub fn asks_to_pass(&self, time: Tick) -> bool {
        self.clock.advance().and(self.demand()).is_some_and(|demand| demand.galt > time)
    }

    /// The federate has all its messages up to a save at `time`, and is `woken` if that took any.
    pub fn saves_at(&mut self, time: Tick, woken: bool) {
        self.woken_at = woken.then_some(time).or(self.woken_at);
        // Whoever begins to regulate later must not send up to that time. The message would miss the
        // save, and hold down the promise of a federate that cannot move until the save has ended.
        self.open_from = self.open_from.max(time.next());
    }

    /// Whether a message at `time`, sent long ago, can still join the queue. It must not follow later
    /// ones, nor wake the federate below what the others have been promised.
    pub fn admits(&self, time: Tick, galt: Option<Tick>) -> bool {
        let promised =
            self.clock.advance().filter(|_| self.waits_for_message() && self.clock.is_regulating());
        time > self.woken_at.unwrap_or(self.clock.time())
            && promised
                .is_none_or(|advance| time >= self.target(advance).min(galt.unwrap_or(Tick::NEVER)))
    }

    /// The 2010 edition has no switch for this: an undefined GALT never holds a federate back.
    fn advances_alone(&self, non_regulated_grant: bool) -> bool {
        non_regulated_grant || self.edition == Edition::Evolved
    }

    /// Whether a message could end the open request early.
    fn waits_for_message(&self) -> bool {
        self.clock.is_constrained()
            && self.clock.advance().is_some_and(|advance| advance.kind.stops_at_messages())
    }

    /// The lowest timestamp that the federate may yet send, given that no new message can reach it
    /// below `earliest_message`. `None` if it does not regulate.
    pub fn promise(&self, earliest_message: Tick) -> Option<Tick> {
        // A newcomer binds the others from the moment that its time is chosen.
        if let Some(lookahead) = self.clock.requested_lookahead() {
            return Some(self.clock.time_type().add(self.regulates_from, lookahead));
        }
        self.clock.is_regulating().then(|| match self.clock.advance() {
            None => self.clock.floor_after(self.clock.time(), false),
            Some(advance) if self.waits_for_message() => {
                let wakes = self.target(advance).min(earliest_message);
                self.clock.floor_after(wakes, advance.kind.is_strict())
            }
            Some(advance) => self.clock.floor_after(advance.to, advance.kind.is_strict()),
        })
    }

    pub(super) fn step(&mut self, galt: Option<Tick>, non_regulated_grant: bool) -> Option<Step> {
        if self.frozen {
            return None;
        }
        let (now, constrained) = (self.clock.time(), self.clock.is_constrained());
        let is_safe = |time: Tick, needed: Tick| match galt {
            _ if !constrained => true,
            Some(galt) => needed <= galt,
            None => self.advances_alone(non_regulated_grant) || time <= now,
        };
        if let Some(Advance { kind: AdvanceKind::FlushQueue, to }) = self.clock.advance() {
            let promised = self.delayed && self.clock.is_regulating();
            let limit = galt.unwrap_or(if promised { to } else { now });
            let safe = if is_safe(to, to) { to } else { limit.max(now) };
            return Some(Step::Flush { requested: to, safe });
        }
        let Demand { goal, time, galt: needed } = self.demand()?;
        let (step, safe) = match goal {
            Goal::Regulation => (Step::Regulate(time), is_safe(time, needed)),
            Goal::Constraint => (Step::Constrain, galt.is_none_or(|galt| needed <= galt)),
            Goal::Message if self.woken_at.is_none() => {
                (Step::GrantAtMessage(time), is_safe(time, needed))
            }
            _ => (Step::Grant(time), is_safe(time, needed)),
        };
        let was_stranded = std::mem::replace(&mut self.stranded, !safe && galt.is_none());
        if safe { Some(step) } else { (self.stranded && !was_stranded).then_some(Step::Stranded) }
    }

    /// Takes an object whose deletion the federate has reached.
    pub fn expire(&mut self) -> Option<ObjectInstanceHandle> {
        self.lingering.expire(&self.clock)
    }

    pub fn regulation_enabled(&mut self, time: Tick) {
        self.open_from = self.open_from.max(time);
        self.clock.regulation_enabled(time);
    }

    pub fn constraint_enabled(&mut self) {
        // Grants from before the constraint promised the federate nothing.
        self.open_from = self.clock.time();
        self.clock.constraint_enabled();
    }

    pub fn granted(&mut self, time: Tick, optimistic: Option<Tick>) {
        let strict = self.clock.advance().is_some_and(|advance| advance.kind.is_strict());
        self.open_from = self.open_from.max(if strict { time.next() } else { time });
        (self.woken_at, self.delayed) = (None, false);
        self.clock.granted(time, optimistic);
        while self.fates.first_key_value().is_some_and(|(&first, _)| !self.may_retract(first)) {
            self.fates.pop_first();
        }
    }

    /// Checks the stamp of a message with this preferred order. The result is the message's
    /// retraction handle if it goes in timestamp order.
    pub fn stamp(
        &mut self,
        sender: FederateHandle,
        stamp: Stamp,
        order: OrderType,
    ) -> Result<Option<MessageRetractionHandle>> {
        let order = if stamp.serial.is_some() { order } else { OrderType::Receive };
        let Some((time, serial)) = self.clock.check_timestamp(stamp.time, order)?.zip(stamp.serial)
        else {
            return Ok(None);
        };
        let serial =
            if serial == u64::from(NEXT_SERIAL) { self.sent.wrapping_add(1) } else { serial };
        if serial <= self.sent {
            return Err(Error::RTIinternalError(format!("message number {serial} is not fresh")));
        }
        self.sent = serial;
        Ok(Some(MessageRetractionHandle { time, sender, serial }))
    }

    fn may_retract(&self, message: MessageRetractionHandle) -> bool {
        let bound = self.clock.retraction_bound(self.clock.time());
        message.serial > self.released && bound.is_ok_and(|bound| message.time > bound)
    }

    pub(super) fn delivered(&mut self, message: MessageRetractionHandle, to: &[FederateHandle]) {
        if self.may_retract(message)
            && let Fate::Delivered(receivers) =
                self.fates.entry(message).or_insert(Fate::Delivered(Vec::new()))
        {
            receivers.extend_from_slice(to);
        }
    }

    /// Checks that `federate`, whose timeline this is, may retract `message`. Returns those who
    /// have got it.
    pub(super) fn take_back(
        &mut self,
        federate: FederateHandle,
        message: MessageRetractionHandle,
    ) -> Result<Vec<FederateHandle>> {
        if message.sender != federate || message.serial > self.sent {
            let cause = "this federate did not send that message";
            return Err(Error::InvalidMessageRetractionHandle(cause.into()));
        }
        self.clock.apply(&TimeCall::Retract { message })?;
        let too_late = |cause: &str| Err(Error::MessageCanNoLongerBeRetracted(cause.into()));
        if message.serial <= self.released {
            return too_late("it was sent before regulation was disabled");
        }
        match self.fates.insert(message, Fate::Retracted) {
            None => Ok(Vec::new()),
            Some(Fate::Delivered(receivers)) => Ok(receivers),
            Some(Fate::Retracted) => too_late("it has been retracted already"),
        }
    }
}
