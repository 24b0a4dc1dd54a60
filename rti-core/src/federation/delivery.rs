//! Getting a message to its receivers: at once, or by way of their queues.

use std::sync::Arc;

use rti_protocol::{rules::Table, *};

use super::Federation;
use crate::{
    Federates,
    message::{Message, Part, View},
    outbox::Post,
    time::{MOST_BYTES, MOST_MESSAGES, Step},
};

impl Federation {
    pub(super) fn dispatch(&mut self, mut message: Message, out: &mut Post<'_>) {
        // A removal has been shown already, ahead of its object's end.
        if message.removed_object().is_none() {
            self.show_message(&message);
        }
        // Most receivers get all of a message, and need no sorting into groups.
        let (mut plain, mut others, mut later) = (Federates::new(), Vec::new(), Federates::new());
        let object = self.subject(&message);
        let mut is_whole = !message.is_best_effort() && message.removed_object().is_none();
        self.each_candidate(&message, object, |federate| {
            if federate == message.sender {
                return;
            }
            match self.view(federate, &message, object) {
                None => {}
                Some(view) if self.time[federate].holds(&message) => {
                    is_whole &= matches!(view, View { part: Part::Whole, with_regions: false });
                    later.push(federate)
                }
                Some(View { part: Part::Whole, with_regions: false })
                    if !message.is_best_effort() || self.spares(federate, &message, object) =>
                {
                    plain.push(federate)
                }
                Some(view) => others.push((view, federate)),
            }
        });
        if self.switches.delay_subscription_evaluation && message.removed_object().is_none() {
            // Anybody may have subscribed by the time that the message leaves its queue.
            (later, is_whole) = (self.members.handles(), false);
            later.retain(|&other| other != message.sender && self.time[other].holds(&message));
        }

        let repeats = self.routes.is_learning
            && later.is_empty()
            && others.iter().all(|&(_, other)| {
                !message.is_best_effort() || self.spares(other, &message, object)
            });
        if !plain.is_empty() {
            self.deliver(&plain, &message, &View::PLAIN, OrderType::Receive, out);
        }
        if !others.is_empty() {
            self.deliver_each(&mut others, &message, out);
        }
        if repeats {
            return self.learn(&message, plain, &others);
        }
        if !later.is_empty() {
            // Nobody could be refused in the RTI's place, so its news is lost on a full queue.
            if message.sender == FederateHandle::RTI && message.removed_object().is_none() {
                later.retain(|&federate| !self.time[federate].queue.is_full());
            }
            message.whole_in = is_whole.then_some(self.era);
            let message = Arc::new(message);
            later.iter().for_each(|&federate| self.time.hold(federate, message.clone()));
        }
    }

    /// Delivers once for each distinct view.
    fn deliver_each(
        &mut self,
        receivers: &mut Vec<(View, FederateHandle)>,
        message: &Message,
        out: &mut Post<'_>,
    ) {
        if message.is_best_effort() {
            let thin = |(view, federate)| Some((self.thin(federate, message, view)?, federate));
            *receivers = receivers.drain(..).filter_map(thin).collect();
        }
        receivers.sort();
        for same_view in receivers.chunk_by(|a, b| a.0 == b.0) {
            let federates: Federates = same_view.iter().map(|entry| entry.1).collect();
            self.deliver(&federates, message, &same_view[0].0, OrderType::Receive, out);
        }
    }

    /// Refuses a message that would go into a full queue.
    #[inline]
    pub(super) fn check_room(&mut self, message: &Message) -> Result<()> {
        let would_hold = |this: &Self, federate| {
            federate != message.sender
                && this.time[federate].holds(message)
                && (this.switches.delay_subscription_evaluation
                    || this.view(federate, message, this.subject(message)).is_some())
        };
        match self.time.full().into_iter().find(|&federate| would_hold(self, federate)) {
            None => Ok(()),
            Some(federate) => Err(Error::RTIinternalError(format!(
                "{:?} has reached the limit of {} MiB or {MOST_MESSAGES} held messages, and must advance before it is sent more",
                self.members[federate].name,
                MOST_BYTES >> 20
            ))),
        }
    }

    /// Delivers the held messages that no longer need a grant.
    pub(super) fn release_due(&mut self, federate: FederateHandle, out: &mut Post<'_>) {
        while let Some(message) = self.time[federate].pop_due() {
            self.release(federate, &message, OrderType::Receive, out);
        }
    }

    /// Delivers the timestamp-order messages up to `time`. Returns the first one's timestamp.
    pub(super) fn release_through(
        &mut self,
        federate: FederateHandle,
        time: Tick,
        out: &mut Post<'_>,
    ) -> Option<Tick> {
        let mut first = None;
        while let Some(message) = self.time[federate].queue.pop_through(time) {
            if self.release(federate, &message, OrderType::TimeStamp, out) {
                first = first.or(message.retraction.map(|sent| sent.time));
            }
        }
        first
    }

    /// Begins the deliveries for grants that fall together, so that a message is encoded once for all
    /// who get it. Each federate's part ends at the first message that needs a closer look.
    pub(super) fn release_together(
        &mut self,
        steps: &[(FederateHandle, Step)],
        out: &mut Post<'_>,
    ) {
        let mut shared = Table::<_, (Arc<Message>, Federates)>::default();
        for &(federate, step) in steps.iter().filter(|_| steps.len() > 1) {
            let (Step::Grant(time), queue) = (step, &mut self.time[federate].queue) else {
                continue;
            };
            while let Some(message) = queue.pop_if(time, |it| it.whole_in == Some(self.era)) {
                let entry = shared.entry(Arc::as_ptr(&message));
                entry.or_insert_with(|| (message, Federates::new())).1.push(federate);
            }
        }
        // The order of the queues. Removals, which they put last, are never among these.
        shared
            .sort_by_cached_key(|_, (message, _)| (message.retraction, message.first_attribute()));
        for (message, receivers) in shared.values() {
            self.deliver(receivers, message, &View::PLAIN, OrderType::TimeStamp, out);
        }
    }

    /// Delivers what the federate still wants of a held message. Returns whether that is anything.
    fn release(
        &mut self,
        federate: FederateHandle,
        message: &Message,
        order: OrderType,
        out: &mut Post<'_>,
    ) -> bool {
        let mut view = match message.whole_in == Some(self.era) {
            true => Some(View::PLAIN),
            false => self.view(federate, message, self.subject(message)),
        };
        if message.is_best_effort() {
            view = view.and_then(|view| self.thin(federate, message, view));
        }
        view.map(|view| self.deliver(&[federate], message, &view, order, out)).is_some()
    }

    #[inline]
    fn deliver(
        &mut self,
        receivers: &[FederateHandle],
        message: &Message,
        view: &View,
        order: OrderType,
        out: &mut Post<'_>,
    ) {
        out.broadcast(receivers, &message.callback(&self.fdd, view, order));
        self.count_delivery(receivers, message);
        if let Some(sent) = message.retraction {
            self.time.delivered(sent, receivers);
        }
        let Some(object) = message.removed_object() else { return };
        for &federate in receivers {
            let timeline = &mut self.time[federate];
            match message.retraction {
                Some(deletion)
                    if order == OrderType::TimeStamp
                        && timeline.clock().is_flushing()
                        && deletion.time > timeline.clock().time() =>
                {
                    timeline.lingering.flushed(deletion, object);
                }
                _ => self.forget(federate, object),
            }
        }
    }
}
