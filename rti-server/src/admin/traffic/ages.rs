//! How old each object's `Spatial` is, in its owner's seconds.

use rti_protocol::{tap::*, *};
use rustc_hash::FxHashMap;

use super::positions::SPATIAL;

/// An entity whose owner has been silent for longer than this many seconds stands still.
const OLDEST: f64 = 30.0;

#[derive(Default)]
pub struct Ages {
    sent: FxHashMap<ObjectInstanceHandle, Sent>,
    granted: FxHashMap<FederateHandle, LogicalTime>,
}

struct Sent {
    sender: FederateHandle,
    wall: u64,
    time: Option<LogicalTime>,
}

impl Ages {
    pub fn see(&mut self, Sighting { wall, event, model, .. }: &Sighting) {
        match *event {
            Event::Begun { .. } => *self = Self::default(),
            Event::Ended { object } => _ = self.sent.remove(&object),
            Event::Advanced { federate, time } => _ = self.granted.insert(federate, time),
            Event::Resigned { federate } => _ = self.granted.remove(&federate),
            Event::Sent(Message {
                sender,
                time,
                content: Content::Update { object, ref values },
                ..
            }) => {
                let name = |handle| Some(model.as_ref()?.fdd.attribute(handle)?.name.as_str());
                if values.iter().any(|(handle, _)| name(handle) == Some(SPATIAL)) {
                    self.sent.insert(object, Sent { sender, wall: *wall, time });
                }
            }
            _ => {}
        }
    }

    /// A value with a timestamp ages as its sender advances, so it waits out a pause and keeps up
    /// with a fast run. The unit of integer time could be anything, so there it does not age.
    pub fn of(&self, object: ObjectInstanceHandle, now: u64) -> f64 {
        let Some(Sent { sender, wall, time }) = self.sent.get(&object) else { return 0.0 };
        let age = match (time, self.granted.get(sender)) {
            (None, _) => seconds(now.saturating_sub(*wall)),
            (Some(LogicalTime::Float64(sent)), Some(granted)) => granted.as_f64() - sent,
            (Some(_), _) => 0.0,
        };
        // A timestamp is ahead of its sender at first.
        age.clamp(-OLDEST, OLDEST)
    }
}
