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
    /// The deletions in both, by object.
    #[serde(default)]
    by_object: BTreeMap<ObjectInstanceHandle, Vec<MessageRetractionHandle>>,
}

impl Lingering {
    /// The federate has sent `deletion`.
    pub fn sent(&mut self, deletion: MessageRetractionHandle, object: ObjectInstanceHandle) {
        self.sent.insert(deletion, object);
        self.by_object.entry(object).or_default().push(deletion);
    }

    /// The federate has received `deletion` in a flush.
    pub fn flushed(&mut self, deletion: MessageRetractionHandle, object: ObjectInstanceHandle) {
        self.flushed.insert(deletion, object);
        self.by_object.entry(object).or_default().push(deletion);
    }

    /// The time at which the federate itself has deleted `object`.
    #[inline]
    pub fn deleted_at(&self, object: ObjectInstanceHandle) -> Option<Tick> {
        let mut deletions = self.by_object.get(&object)?.iter();
        deletions.find(|deletion| self.sent.contains_key(deletion)).map(|deletion| deletion.time)
    }

    /// The federate no longer knows `object`. If it discovers it again, it starts afresh.
    pub fn forgotten(&mut self, object: ObjectInstanceHandle) {
        for deletion in self.by_object.remove(&object).unwrap_or_default() {
            self.remove(deletion);
        }
    }

    /// `deletion` no longer counts. Any other message changes nothing.
    pub fn remove(&mut self, deletion: MessageRetractionHandle) -> Option<ObjectInstanceHandle> {
        let object = self.sent.remove(&deletion).or_else(|| self.flushed.remove(&deletion))?;
        let mut others = self.by_object.remove(&object).unwrap_or_default();
        others.retain(|&other| other != deletion);
        self.by_object.extend((!others.is_empty()).then_some((object, others)));
        Some(object)
    }

    /// Takes an object that the federate now forgets: it has reached the deletion's time, or has
    /// sent the deletion and stopped regulating.
    ///
    /// Ceasing to be constrained ends nothing, as that call could cross the removal's retraction.
    pub fn expire(&mut self, clock: &Clock) -> Option<ObjectInstanceHandle> {
        let reached = |deletion: &&MessageRetractionHandle| deletion.time <= clock.time();
        let sent = self.sent.keys().next().filter(|it| reached(it) || !clock.is_regulating());
        self.remove(*sent.or(self.flushed.keys().next().filter(reached))?)
    }
}
