//! A federate's logical time. Runs stay far below 2^53, so a double holds either time type exactly.

use rti_protocol::*;

#[derive(Clone, Debug, Default)]
pub struct Time {
    pub now: f64,
    pub advance: Option<(AdvanceKind, f64)>,
    pub regulating: Role,
    pub constrained: Role,
    pub asynchronous: bool,
    /// The time of the last grant that promised no more messages at it.
    closed: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Off,
    Asked,
    On,
}

impl Time {
    pub fn is_constrained(&self) -> bool {
        self.constrained == Role::On
    }

    /// Becoming regulating may move the federate's time, so it counts.
    pub fn is_advancing(&self) -> bool {
        self.advance.is_some() || self.regulating == Role::Asked
    }

    pub fn is_flushing(&self) -> bool {
        matches!(self.advance, Some((AdvanceKind::FlushQueue, _)))
    }

    pub fn takes_receive_order(&self) -> bool {
        !self.is_constrained() || self.asynchronous || self.is_advancing()
    }

    pub fn has_passed(&self, time: f64) -> bool {
        time < self.now || self.closed == Some(time)
    }

    pub fn did(&mut self, call: &TimeCall) {
        use TimeCall::*;
        match *call {
            EnableTimeRegulation { .. } => self.regulating = Role::Asked,
            DisableTimeRegulation {} => self.regulating = Role::Off,
            EnableTimeConstrained {} => self.constrained = Role::Asked,
            DisableTimeConstrained {} => self.constrained = Role::Off,
            EnableAsynchronousDelivery {} => self.asynchronous = true,
            DisableAsynchronousDelivery {} => self.asynchronous = false,
            RequestAdvance { kind, time } => self.advance = Some((kind, time.as_f64())),
            _ => {}
        }
    }

    /// Returns whether the callback was about time.
    pub fn heard(&mut self, callback: &Callback) -> bool {
        use {AdvanceKind::*, Callback::*};
        match *callback {
            TimeRegulationEnabled { time } => {
                (self.regulating, self.now) = (Role::On, time.as_f64())
            }
            TimeConstrainedEnabled { .. } => (self.constrained, self.closed) = (Role::On, None),
            TimeAdvanceGrant { time } | FlushQueueGrant { time, .. } => {
                self.now = time.as_f64();
                if let Some((TimeAdvance | NextMessage, _)) = self.advance.take() {
                    self.closed = Some(self.now);
                }
            }
            _ => return false,
        }
        true
    }
}
