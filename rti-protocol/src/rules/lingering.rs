//! Objects that are deleted at a time that the federate has not reached.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Clock;
use crate::*;

/// The objects that one federate still knows although it has sent their timestamped deletion, or
/// received it early by flushing its queue.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lingering {
    sent: BTreeMap<MessageRetractionHandle, ObjectInstanceHandle>,
    flushed: BTreeMap<MessageRetractionHandle, ObjectInstanceHandle>,
}

impl Lingering {
    /// The federate has sent `deletion`.
    pub fn sent(&mut self, deletion: MessageRetractionHandle, object: ObjectInstanceHandle) {
        self.sent.insert(deletion, object);
    }

    /// The federate has received `deletion` in a flush.
    pub fn flushed(&mut self, deletion: MessageRetractionHandle, object: ObjectInstanceHandle) {
        self.flushed.insert(deletion, object);
    }

    /// The federate has deleted `object` locally. If it discovers it again, a new removal follows.
    pub fn forgotten(&mut self, object: ObjectInstanceHandle) {
        self.flushed.retain(|_, lingering| *lingering != object);
    }

    /// `message` has been retracted. If it was a deletion, its object stays.
    pub fn retracted(&mut self, message: MessageRetractionHandle) -> Option<ObjectInstanceHandle> {
        self.sent.remove(&message).or_else(|| self.flushed.remove(&message))
    }

    /// Takes an object that the federate now forgets: it has reached the deletion's time, or has
    /// left the part of time management that kept the object.
    pub fn expire(&mut self, clock: &Clock) -> Option<ObjectInstanceHandle> {
        [(&mut self.sent, clock.is_regulating()), (&mut self.flushed, clock.is_constrained())]
            .into_iter()
            .find_map(|(deletions, kept)| {
                let first = deletions.first_entry()?;
                (!kept || first.key().time <= clock.time()).then(|| first.remove())
            })
    }
}
