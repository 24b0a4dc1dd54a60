//! A federate's time requests whose answers it has not taken.

use rti_protocol::{
    rules::{Advance, Clock},
    *,
};

/// What a waiting method needs to know in order to go on with a wait.
#[derive(Clone, Copy, Debug, Default)]
pub struct Requests {
    /// To advance.
    pub advance: Option<Advance>,
    /// To regulate, with this lookahead.
    pub regulation: Option<Tick>,
    /// To be constrained.
    pub constraint: bool,
}

impl From<&Clock> for Requests {
    fn from(clock: &Clock) -> Self {
        let (advance, regulation) = (clock.advance(), clock.requested_lookahead());
        Self { advance, regulation, constraint: clock.awaits_constraint() }
    }
}

impl Requests {
    /// Refuses what an open request rules out. The RTI may have answered it, and would not.
    pub(super) fn check(&self, call: &TimeCall) -> Result<()> {
        use TimeCall::*;
        let pending = |is: bool, error: fn(String) -> Error, answer: &str| match is {
            true => Err(error(format!("wait for {answer} first"))),
            false => Ok(()),
        };
        let advance = || pending(self.advance.is_some(), Error::InTimeAdvancingState, "the grant");
        let regulation = || {
            let error = Error::RequestForTimeRegulationPending;
            pending(self.regulation.is_some(), error, "TimeRegulationEnabled")
        };
        let constraint = || {
            let error = Error::RequestForTimeConstrainedPending;
            pending(self.constraint, error, "TimeConstrainedEnabled")
        };
        let unregulated = || {
            let error = Error::TimeRegulationIsNotEnabled;
            pending(self.regulation.is_some(), error, "TimeRegulationEnabled")
        };
        match call {
            RequestAdvance { .. } => advance().and(regulation()).and(constraint()),
            EnableTimeRegulation { .. } => regulation().and(advance()),
            EnableTimeConstrained {} => constraint().and(advance()),
            ModifyLookahead { .. } => unregulated().and(advance()),
            DisableTimeRegulation {} | QueryLookahead {} | Retract { .. } => unregulated(),
            DisableTimeConstrained {} => pending(
                self.constraint,
                Error::TimeConstrainedIsNotEnabled,
                "TimeConstrainedEnabled",
            ),
            _ => Ok(()),
        }
    }
}
