//! What has arrived for a federate and has not been taken yet.

use rti_protocol::*;

#[derive(Debug)]
pub(super) enum Arrival {
    Callback(Callback),
    /// It takes effect once the callbacks ahead of it have been taken.
    Change(Box<Change>),
}

/// What another federate has done to this one through the MOM.
#[derive(Debug)]
pub(super) enum Change {
    Call(Call, Reply),
    Ownership { object: ObjectInstanceHandle, attribute: AttributeHandle, owned: bool },
}

impl Arrival {
    pub fn callback(&self) -> Option<&Callback> {
        if let Self::Callback(callback) = self { Some(callback) } else { None }
    }

    pub fn changes_clock(&self) -> bool {
        matches!(self, Self::Change(change) if matches!(**change, Change::Call(Call::Time(_), _)))
    }
}
