//! Getting a message to its receivers: at once, or by way of their queues.

use std::sync::Arc;

use rti_protocol::*;
use smallvec::SmallVec;

use super::Federation;
use crate::{
    Federates, Outbox,
    message::{Content, Message, View},
};

/// Those whom a message is for.
#[derive(Default)]
struct Receivers {
    /// Get all of it, now. This is the common case, and needs no sorting.
    whole: Federates,
    /// Get a part of it, now.
    part: Vec<(View, FederateHandle)>,
    /// Get it when they advance.
    later: Federates,
}

impl Federation {
    pub(super) fn dispatch(&mut self, message: Message, out: &mut dyn Outbox) {
        let mut receivers = Receivers::default();
        self.find_receivers(&message, &mut receivers);
        let Receivers { whole, part, later } = &mut receivers;
        if !whole.is_empty() {
            self.deliver(whole, &message, &View::Whole, OrderType::Receive, out);
        }
        part.sort();
        for same_view in part.chunk_by(|a, b| a.0 == b.0) {
            let federates: SmallVec<[_; 16]> = same_view.iter().map(|entry| entry.1).collect();
            self.deliver(&federates, &message, &same_view[0].0, OrderType::Receive, out);
        }
        if !later.is_empty() {
            let message = Arc::new(message);
            later.iter().for_each(|&federate| self.hold(federate, message.clone()));
        }
    }

    fn find_receivers(&self, message: &Message, receivers: &mut Receivers) {
        let droppable =
            self.fdd.transportation(message.transportation).is_some_and(|t| !t.reliable);
        let mut add = |federate, view| {
            if federate == message.sender {
                return;
            }
            match view {
                _ if self.time[federate].holds(message) => receivers.later.push(federate),
                _ if droppable && self.members[federate].congested => {}
                View::Whole => receivers.whole.push(federate),
                _ => receivers.part.push((view, federate)),
            }
        };
        match message.content {
            Content::Update { object, ref values } => {
                for &(federate, class) in self.objects[object].knowers() {
                    let subscribed = self.declarations.subscription(federate, class);
                    if let Some(view) =
                        subscribed.and_then(|wanted| View::of_update(values, wanted))
                    {
                        add(federate, view);
                    }
                }
            }
            Content::Interaction { class, .. } => {
                for (federate, received) in self.declarations.interaction_audience(&self.fdd, class)
                {
                    add(federate, View::of_interaction(class, received));
                }
            }
            Content::Removal { object } => {
                return self.objects[object]
                    .knowers()
                    .iter()
                    .for_each(|knower| add(knower.0, View::Whole));
            }
        }
        if self.switches.delay_subscription_evaluation {
            // Anybody may have subscribed by the time that the message leaves its queue.
            receivers.later = self.members.handles();
            receivers
                .later
                .retain(|&mut other| other != message.sender && self.time[other].holds(message));
        }
    }

    pub(super) fn hold(&mut self, federate: FederateHandle, message: Arc<Message>) {
        let timeline = &mut self.time[federate];
        if timeline.queue.hold(message) && timeline.waits_for_message() {
            self.time.unsettle();
        }
    }

    /// Delivers the held receive-order messages, if the federate takes them now.
    pub(super) fn release_receive_order(&mut self, federate: FederateHandle, out: &mut dyn Outbox) {
        if self.time[federate].clock().takes_receive_order() {
            while let Some(message) = self.time[federate].queue.pop_receive_order() {
                self.release(federate, &message, OrderType::Receive, out);
            }
        }
    }

    /// Delivers the timestamp-order messages up to `time`. Returns the first one's timestamp.
    pub(super) fn release_through(
        &mut self,
        federate: FederateHandle,
        time: Tick,
        order: OrderType,
        out: &mut dyn Outbox,
    ) -> Option<Tick> {
        let mut first = None;
        while let Some(message) = self.time[federate].queue.pop_through(time) {
            if self.release(federate, &message, order, out) {
                first = first.or(message.retraction.map(|sent| sent.time));
            }
        }
        first
    }

    /// Delivers what the federate still wants of a held message. Returns whether that is anything.
    fn release(
        &mut self,
        federate: FederateHandle,
        message: &Message,
        order: OrderType,
        out: &mut dyn Outbox,
    ) -> bool {
        let view = self.view(federate, &message.content);
        view.map(|view| self.deliver(&[federate], message, &view, order, out)).is_some()
    }

    fn view(&self, federate: FederateHandle, content: &Content) -> Option<View> {
        let known_class = |object| self.objects.get(object)?.known_class(federate);
        match *content {
            Content::Update { object, ref values } => View::of_update(
                values,
                self.declarations.subscription(federate, known_class(object)?)?,
            ),
            Content::Interaction { class, .. } => {
                let received = self.declarations.received_class(&self.fdd, federate, class)?;
                Some(View::of_interaction(class, received))
            }
            Content::Removal { object } => known_class(object).map(|_| View::Whole),
        }
    }

    fn deliver(
        &mut self,
        receivers: &[FederateHandle],
        message: &Message,
        view: &View,
        order: OrderType,
        out: &mut dyn Outbox,
    ) {
        out.broadcast(receivers, &message.callback(&self.fdd, view, order));
        if let Some(sent) = message.retraction {
            self.time.delivered(sent, receivers);
        }
        let Some(object) = message.removed_object() else { return };
        for &federate in receivers {
            let timeline = &mut self.time[federate];
            match message.retraction {
                Some(deletion) if timeline.clock().is_flushing() => {
                    timeline.lingering.flushed(deletion, object);
                }
                _ => self.objects.forget(federate, object),
            }
        }
    }
}
