//! One federate's logical time, and the lowest timestamp that it may send.

use serde::{Deserialize, Serialize};

use crate::*;

/// A request to advance that has not been granted yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advance {
    /// The service that was called.
    pub kind: AdvanceKind,
    /// The time that was asked for.
    pub to: Tick,
}

/// One federate's time state. Requests change it through [`Clock::apply`], callbacks through the
/// methods named after them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    time_type: TimeType,
    time: Tick,
    regulation: Regulation,
    constraint: Constraint,
    advance: Option<Advance>,
    /// After a flush, the time that the federate may have run ahead to.
    optimistic: Option<Tick>,
    asynchronous: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Regulation {
    Off,
    Requested { lookahead: Tick },
    On(Lookahead),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Lookahead {
    asked: Tick,
    /// Above `asked` while a decrease is taking effect.
    actual: Tick,
    /// The lowest timestamp allowed once granted. Others rely on it, so it never falls.
    floor: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Constraint {
    Off,
    Requested,
    On,
}

impl Clock {
    /// The clock of a federate that has just joined.
    pub fn new(time_type: TimeType) -> Self {
        Self {
            time_type,
            time: Tick::ZERO,
            regulation: Regulation::Off,
            constraint: Constraint::Off,
            advance: None,
            optimistic: None,
            asynchronous: false,
        }
    }

    /// How the federation represents time.
    pub fn time_type(&self) -> TimeType {
        self.time_type
    }

    /// The time last granted.
    pub fn time(&self) -> Tick {
        self.time
    }

    /// The open request to advance.
    pub fn advance(&self) -> Option<Advance> {
        self.advance
    }

    /// Whether the federate sends in timestamp order.
    pub fn is_regulating(&self) -> bool {
        matches!(self.regulation, Regulation::On(_))
    }

    /// Whether the federate receives in timestamp order.
    pub fn is_constrained(&self) -> bool {
        self.constraint == Constraint::On
    }

    /// Whether asynchronous delivery is on.
    pub fn is_asynchronous(&self) -> bool {
        self.asynchronous
    }

    /// Whether the open request is a flush, which delivers messages beyond its grant.
    pub fn is_flushing(&self) -> bool {
        self.advance.is_some_and(|advance| advance.kind == AdvanceKind::FlushQueue)
    }

    /// The lookahead of an unanswered request to regulate.
    pub fn requested_lookahead(&self) -> Option<Tick> {
        match self.regulation {
            Regulation::Requested { lookahead } => Some(lookahead),
            _ => None,
        }
    }

    /// Whether a request to be constrained is unanswered.
    pub fn awaits_constraint(&self) -> bool {
        self.constraint == Constraint::Requested
    }

    /// Whether receive-order messages reach the federate now. Becoming regulating counts as an
    /// advance, as it may move the federate's time.
    pub fn takes_receive_order(&self) -> bool {
        !self.is_constrained()
            || self.asynchronous
            || self.advance.is_some()
            || self.requested_lookahead().is_some()
    }

    /// The lookahead in force.
    pub fn lookahead(&self) -> Result<LogicalTimeInterval> {
        Ok(LogicalTimeInterval(self.time_type.time(self.regulating()?.actual)))
    }

    /// The lowest timestamp that the federate could send after a grant to `time`.
    /// [`Tick::NEVER`] if it is not regulating.
    #[inline]
    pub fn floor_after(&self, time: Tick, strict: bool) -> Tick {
        let Regulation::On(lookahead) = self.regulation else { return Tick::NEVER };
        let closed = if strict { time.next() } else { time };
        lookahead.floor.max(self.time_type.add(time, lookahead.asked)).max(closed)
    }

    /// The lowest timestamp that the federate may send now.
    #[inline]
    pub fn lowest_timestamp(&self) -> Tick {
        self.floor_after(
            self.sends_from(),
            self.advance.is_some_and(|advance| advance.kind.is_strict()),
        )
    }

    fn sends_from(&self) -> Tick {
        self.advance.map(|advance| advance.to).or(self.optimistic).unwrap_or(self.time)
    }

    /// The time that a message must lie beyond to be retracted from `time`.
    pub fn retraction_bound(&self, time: Tick) -> Result<Tick> {
        Ok(self.time_type.add(time, self.regulating()?.actual))
    }

    /// Checks the timestamp of a message with this preferred order. The result is its tick if the
    /// message goes in timestamp order.
    #[inline]
    pub fn check_timestamp(&self, time: LogicalTime, order: OrderType) -> Result<Option<Tick>> {
        let tick = self.time_type.tick(time)?;
        if order == OrderType::Receive || !self.is_regulating() {
            return Ok(None);
        }
        let (from, lowest) = (self.sends_from(), self.lowest_timestamp());
        if tick >= lowest {
            return Ok(Some(tick));
        }
        let state = if self.advance.is_some() { "advancing to" } else { "at" };
        let allowed = match lowest == from.next() {
            true => "later times only".to_owned(),
            false => format!("times from {} on", self.time_type.time(lowest)),
        };
        Err(Error::InvalidLogicalTime(format!(
            "cannot send at {time}: this federate is {state} {} with lookahead {}, which allows \
             {allowed}",
            self.time_type.time(from),
            self.lookahead()?,
        )))
    }

    /// Checks that a message at `time` does not follow its object's deletion, at `deletion`.
    pub fn check_not_after(&self, time: LogicalTime, deletion: Tick) -> Result<()> {
        let deletion = self.time_type.time(deletion);
        if time > deletion {
            return Err(Error::InvalidLogicalTime(format!(
                "cannot send at {time}: this federate has deleted the object at {deletion}"
            )));
        }
        Ok(())
    }

    /// Checks a call and applies it. Queries and retractions change nothing here.
    pub fn apply(&mut self, call: &TimeCall) -> Result<()> {
        use TimeCall::*;
        match *call {
            EnableTimeRegulation { lookahead } => {
                if self.is_regulating() {
                    let cause = "this federate is regulating already";
                    return Err(Error::TimeRegulationAlreadyEnabled(cause.into()));
                }
                self.check_regulation_answered()?;
                self.check_granted()?;
                let lookahead = self.time_type.lookahead(lookahead)?;
                self.regulation = Regulation::Requested { lookahead };
            }
            DisableTimeRegulation {} => {
                self.regulating()?;
                self.regulation = Regulation::Off;
            }
            EnableTimeConstrained {} => {
                if self.is_constrained() {
                    let cause = "this federate is constrained already";
                    return Err(Error::TimeConstrainedAlreadyEnabled(cause.into()));
                }
                self.check_constraint_answered()?;
                self.check_granted()?;
                self.constraint = Constraint::Requested;
            }
            DisableTimeConstrained {} => {
                if !self.is_constrained() {
                    let cause = "this federate is not constrained";
                    return Err(Error::TimeConstrainedIsNotEnabled(cause.into()));
                }
                self.constraint = Constraint::Off;
            }
            RequestAdvance { kind, time } => self.request_advance(kind, time)?,
            EnableAsynchronousDelivery {} if self.asynchronous => {
                let cause = "asynchronous delivery is on already";
                return Err(Error::AsynchronousDeliveryAlreadyEnabled(cause.into()));
            }
            DisableAsynchronousDelivery {} if !self.asynchronous => {
                let cause = "asynchronous delivery is off already";
                return Err(Error::AsynchronousDeliveryAlreadyDisabled(cause.into()));
            }
            EnableAsynchronousDelivery {} => self.asynchronous = true,
            DisableAsynchronousDelivery {} => self.asynchronous = false,
            ModifyLookahead { lookahead } => {
                let old = self.regulating()?;
                self.check_granted()?;
                let asked = self.time_type.lookahead(lookahead)?;
                let floor = old.floor.max(self.time_type.add(self.time, asked));
                self.regulation =
                    Regulation::On(Lookahead { asked, actual: old.actual.max(asked), floor });
            }
            Retract { message } => {
                let from = self.advance.map_or(self.time, |advance| advance.to);
                let bound = self.retraction_bound(from)?;
                if message.time <= bound {
                    return Err(Error::MessageCanNoLongerBeRetracted(format!(
                        "the message is stamped {}, and only those after {} can be retracted",
                        self.time_type.time(message.time),
                        self.time_type.time(bound)
                    )));
                }
            }
            QueryGalt {} | QueryLogicalTime {} | QueryLits {} | QueryLookahead {} => {}
        }
        Ok(())
    }

    fn request_advance(&mut self, kind: AdvanceKind, time: LogicalTime) -> Result<()> {
        let to = self.time_type.tick(time)?;
        self.check_granted()?;
        self.check_regulation_answered()?;
        self.check_constraint_answered()?;
        let reached = self.optimistic.unwrap_or(self.time);
        if to < reached {
            return Err(Error::LogicalTimeAlreadyPassed(format!(
                "cannot advance to {time}: this federate has reached {}",
                self.time_type.time(reached)
            )));
        }
        self.advance = Some(Advance { kind, to });
        Ok(())
    }

    /// The federate has become regulating, at `time`.
    pub fn regulation_enabled(&mut self, time: Tick) {
        let Regulation::Requested { lookahead: asked } = self.regulation else { return };
        let floor = self.time_type.add(time, asked);
        self.regulation = Regulation::On(Lookahead { asked, actual: asked, floor });
        self.optimistic = self.optimistic.filter(|&optimistic| optimistic > time);
        self.time = time;
    }

    /// The federate has become constrained.
    pub fn constraint_enabled(&mut self) {
        self.constraint = Constraint::On;
    }

    /// The open request is granted `time`. A flush also gives an optimistic time.
    pub fn granted(&mut self, time: Tick, optimistic: Option<Tick>) {
        let strict = self.advance.take().is_some_and(|advance| advance.kind.is_strict());
        let floor = self.floor_after(time, strict);
        if let Regulation::On(lookahead) = &mut self.regulation {
            let advanced = self.time_type.subtract(time, self.time);
            let remaining = self.time_type.subtract(lookahead.actual, advanced);
            *lookahead = Lookahead { actual: remaining.max(lookahead.asked), floor, ..*lookahead };
        }
        (self.time, self.optimistic) = (time, optimistic);
    }

    fn regulating(&self) -> Result<Lookahead> {
        match self.regulation {
            Regulation::On(lookahead) => Ok(lookahead),
            _ => Err(Error::TimeRegulationIsNotEnabled("this federate is not regulating".into())),
        }
    }

    fn check_granted(&self) -> Result<()> {
        let Some(advance) = self.advance else { return Ok(()) };
        Err(Error::InTimeAdvancingState(format!(
            "the request to advance to {} is open until its grant has been delivered",
            self.time_type.time(advance.to)
        )))
    }

    fn check_regulation_answered(&self) -> Result<()> {
        if self.requested_lookahead().is_some() {
            let cause = "wait for TimeRegulationEnabled first";
            return Err(Error::RequestForTimeRegulationPending(cause.into()));
        }
        Ok(())
    }

    fn check_constraint_answered(&self) -> Result<()> {
        if self.awaits_constraint() {
            let cause = "wait for TimeConstrainedEnabled first";
            return Err(Error::RequestForTimeConstrainedPending(cause.into()));
        }
        Ok(())
    }
}
