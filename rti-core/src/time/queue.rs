//! The messages that are held back for one federate.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use rti_protocol::{AttributeHandle, MessageRetractionHandle, Tick};
use serde::{Deserialize, Serialize};

use crate::message::Message;

/// From this many bytes of values and tags, or this many messages, nothing more may be sent into a
/// queue. Only an advance drains it, and that may be waiting for the sender, so the sender cannot be
/// made to wait instead.
pub const MOST_BYTES: usize = 128 << 20;
pub const MOST_MESSAGES: usize = 1_250_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Queue {
    timestamp_order: BTreeMap<Place, Arc<Message>>,
    receive_order: VecDeque<Arc<Message>>,
    /// Some of `receive_order` may have been sent in timestamp order, as happens during a save.
    demoted: bool,
    bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Place {
    time: Tick,
    /// Removals come last at their time, or they would cut off updates that bear the same one.
    removal: bool,
    message: MessageRetractionHandle,
    /// The parts of a split update share their handle, and differ in their first attribute.
    part: Option<AttributeHandle>,
}

impl Queue {
    /// Adds a message that will be received in timestamp order if it was sent so and the receiver
    /// is `constrained`. Returns true if it is the new earliest of those.
    pub fn hold(&mut self, held: Arc<Message>, constrained: bool) -> bool {
        self.bytes += held.size();
        let Some(message) = held.retraction.filter(|_| constrained) else {
            self.demoted |= held.retraction.is_some();
            self.receive_order.push_back(held);
            return false;
        };
        let earliest = message.time < self.earliest();
        let (removal, part) = (held.removed_object().is_some(), held.first_attribute());
        let place = Place { time: message.time, removal, message, part };
        let replaced = self.timestamp_order.insert(place, held);
        self.taken(replaced);
        earliest
    }

    pub fn retract(&mut self, message: MessageRetractionHandle) {
        for removal in [false, true] {
            let place = |part| Place { time: message.time, removal, message, part };
            let parts = place(None)..=place(Some(AttributeHandle(u32::MAX)));
            let parts = self.timestamp_order.extract_if(parts, |_, _| true);
            self.bytes -= parts.map(|(_, held)| held.size()).sum::<usize>();
        }
        if self.demoted {
            while let Some(index) =
                self.receive_order.iter().position(|held| held.retraction == Some(message))
            {
                let held = self.receive_order.remove(index);
                self.taken(held);
            }
        }
    }

    /// The least timestamp, or [`Tick::NEVER`].
    pub fn earliest(&self) -> Tick {
        self.timestamp_order.first_key_value().map_or(Tick::NEVER, |(place, _)| place.time)
    }

    pub fn pop_through(&mut self, time: Tick) -> Option<Arc<Message>> {
        self.pop_if(time, |_| true)
    }

    #[inline]
    pub fn pop_if(
        &mut self,
        time: Tick,
        wanted: impl FnOnce(&Message) -> bool,
    ) -> Option<Arc<Message>> {
        let first = self.timestamp_order.first_entry()?;
        let held = (first.key().time <= time && wanted(first.get())).then(|| first.remove());
        self.taken(held)
    }

    pub fn pop_receive_order(&mut self) -> Option<Arc<Message>> {
        self.demoted &= !self.receive_order.is_empty();
        let held = self.receive_order.pop_front();
        self.taken(held)
    }

    fn taken(&mut self, held: Option<Arc<Message>>) -> Option<Arc<Message>> {
        held.inspect(|held| self.bytes -= held.size())
    }

    /// Those in receive order, then the others by timestamp.
    pub fn iter(&self) -> impl Iterator<Item = &Message> {
        self.receive_order.iter().chain(self.timestamp_order.values()).map(Arc::as_ref)
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= MOST_BYTES + self.len() * Message::OVERHEAD || self.len() >= MOST_MESSAGES
    }

    /// How many will be received in timestamp order.
    pub fn timestamped(&self) -> usize {
        self.timestamp_order.len()
    }

    pub fn len(&self) -> usize {
        self.timestamp_order.len() + self.receive_order.len()
    }
}

#[cfg(test)]
mod tests {
    use rti_protocol::{FederateHandle, InteractionClassHandle, Tag};

    use super::*;
    use crate::message::Content;

    #[test]
    fn a_queue_is_full_by_its_bytes_or_by_its_messages() {
        for (size, most) in [(1 << 20, 128), (0, MOST_MESSAGES)] {
            let (class, values) = (InteractionClassHandle(1), Default::default());
            let content = Content::Interaction { class, target: None, values };
            let tag = Tag::from(&vec![0; size]);
            let message = Arc::new(Message { tag, ..Message::plain(FederateHandle(1), content) });
            let mut queue = Queue::default();
            while !queue.is_full() {
                queue.hold(message.clone(), true);
            }
            assert_eq!(queue.len(), most);
        }
    }
}
