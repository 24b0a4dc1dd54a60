//! Time management: every member's timeline, and which of them may move.
//!
//! All of it is computed here, in one place, so there are no null messages and a federation
//! crosses empty time in one step.

mod bounds;
mod hold;
mod queue;
mod timeline;

use std::{collections::BTreeSet, sync::Arc};

use rti_protocol::{rules::Clock, *};
use serde::{Deserialize, Serialize};

pub use self::{
    bounds::Bounds,
    hold::{Hold, Pace, Stop},
    queue::{MOST_BYTES, MOST_MESSAGES},
    timeline::{Demand, Goal, Step, Timeline},
};
use crate::{ByFederate, Federates, message::Message};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timelines {
    time_type: TimeType,
    all: ByFederate<Timeline>,
    /// Something has happened that may allow a step.
    unsettled: bool,
    /// Those whose queue has been full. Some may have drained since.
    #[serde(default)]
    filled: BTreeSet<FederateHandle>,
}

impl Timelines {
    pub fn new(time_type: TimeType) -> Self {
        Self { time_type, all: ByFederate::default(), unsettled: false, filled: BTreeSet::new() }
    }

    pub fn time_type(&self) -> TimeType {
        self.time_type
    }

    pub fn joined(&mut self, federate: FederateHandle) {
        self.all.insert(federate, Timeline::new(Clock::new(self.time_type)));
    }

    pub fn left(&mut self, federate: FederateHandle) {
        self.all.shift_remove(&federate);
        self.unsettle();
    }

    pub fn unsettle(&mut self) {
        self.unsettled = true;
    }

    /// Whether steps need looking for. Asking counts as having looked.
    pub fn take_unsettled(&mut self) -> bool {
        std::mem::take(&mut self.unsettled)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.all.iter().map(|(&federate, timeline)| (federate, timeline)))
    }

    /// The steps that can be taken now. Taking one never makes another unsafe, because no step
    /// lowers a promise.
    pub fn steps(&mut self, non_regulated_grant: bool) -> Vec<(FederateHandle, Step)> {
        let bounds = self.bounds();
        let step = |(&federate, timeline): (&FederateHandle, &mut Timeline)| {
            Some((federate, timeline.step(bounds.galt(federate), non_regulated_grant)?))
        };
        self.all.iter_mut().filter_map(step).collect()
    }

    /// Checks and applies a request.
    pub fn apply(&mut self, federate: FederateHandle, call: &TimeCall) -> Result<()> {
        self[federate].apply(call)?;
        if let TimeCall::EnableTimeRegulation { .. } = call {
            let others = self.all.iter().filter(|(other, _)| **other != federate);
            let open_from = others.clone().filter_map(|(_, other)| other.open_from()).max();
            let open_from = open_from.unwrap_or(Tick::ZERO);
            // Its message could wake a waiting federate, whose answer must not land in its own past.
            let message = open_from.max(self[federate].clock().time());
            let answer = others.filter_map(|(_, other)| other.promise(message)).min();
            let own = self[federate].open_from().filter(|&own| answer.is_some_and(|it| it < own));
            self[federate].plan_regulation(open_from.max(own.unwrap_or(Tick::ZERO)));
        }
        self.unsettle();
        Ok(())
    }

    pub fn hold(&mut self, federate: FederateHandle, message: Arc<Message>) {
        let timeline = &mut self.all[&federate];
        self.unsettled |= timeline.hold(message);
        if timeline.queue.is_full() {
            self.filled.insert(federate);
        }
    }

    /// How many messages the queues have in all.
    pub fn held(&self) -> usize {
        self.all.values().map(|timeline| timeline.queue.len()).sum()
    }

    /// The members whose queue is full.
    #[inline]
    pub fn full(&mut self) -> Vec<FederateHandle> {
        if self.filled.is_empty() {
            return Vec::new();
        }
        self.filled.retain(|federate| self.all.get(federate).is_some_and(|it| it.queue.is_full()));
        self.filled.iter().copied().collect()
    }

    /// Notes that `receivers` have got a message that its sender may still take back.
    pub fn delivered(&mut self, message: MessageRetractionHandle, receivers: &[FederateHandle]) {
        if let Some(sender) = self.all.get_mut(&message.sender) {
            sender.delivered(message, receivers);
        }
    }

    /// `federate`, which may be the RTI itself, no longer knows `object`.
    pub fn forget(&mut self, federate: FederateHandle, object: ObjectInstanceHandle) {
        if let Some(timeline) = self.all.get_mut(&federate) {
            timeline.lingering.forgotten(object);
        }
    }

    /// Removes a message from every queue, and returns the members that have got it already.
    pub fn retract(
        &mut self,
        federate: FederateHandle,
        message: MessageRetractionHandle,
    ) -> Result<Federates> {
        let mut receivers = self[federate].take_back(federate, message)?;
        // An update may have reached a federate in several parts.
        receivers.sort_unstable();
        receivers.dedup();
        for timeline in self.all.values_mut() {
            timeline.queue.retract(message);
            timeline.lingering.remove(message);
        }
        self.unsettle();
        Ok(receivers.into_iter().filter(|receiver| self.all.contains_key(receiver)).collect())
    }

    /// Whether a deletion still lies ahead of somebody: of its sender, who might retract it, or of
    /// a constrained federate, who might discover the object.
    pub fn lies_ahead(&self, deletion: MessageRetractionHandle) -> bool {
        self.all.iter().any(|(&federate, timeline)| {
            let clock = timeline.clock();
            let sender = federate == deletion.sender && clock.is_regulating();
            clock.time() < deletion.time && (sender || clock.is_constrained())
        })
    }
}

impl std::ops::Index<FederateHandle> for Timelines {
    type Output = Timeline;

    fn index(&self, federate: FederateHandle) -> &Timeline {
        &self.all[&federate]
    }
}

impl std::ops::IndexMut<FederateHandle> for Timelines {
    fn index_mut(&mut self, federate: FederateHandle) -> &mut Timeline {
        &mut self.all[&federate]
    }
}
