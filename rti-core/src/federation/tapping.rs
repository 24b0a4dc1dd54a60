//! Showing the traffic to taps. They are not members, and change nothing.

use std::{collections::BTreeSet, time::Duration};

use fom::omt::is_in_mom;
use rti_protocol::{tap::Event, *};

use super::Federation;
use crate::{
    ByTap,
    message::{Content, Message},
};

impl Federation {
    /// What taps have seen since the last call, and which kinds are to be `open` until the next.
    pub fn tapped(&mut self, now: Duration, open: ByTap<bool>) -> ByTap<Vec<Event>> {
        self.tap.take(now, open)
    }

    /// The events that tell a new tap how things stand.
    pub fn overview(&self) -> Vec<Event> {
        let federation = self.identity.name.clone();
        let mut events =
            vec![Event::Begun { federation, time_type: self.time_type() }, self.model_event()];
        events.extend(self.members.iter().map(|(federate, _)| self.join_event(federate)));
        let mut objects = self.objects_under(ObjectClassHandle::ROOT);
        objects.retain(|&it| it.registrar != FederateHandle::RTI && !self.objects[it].is_deleted());
        objects.sort_unstable();
        events.extend(objects.into_iter().map(|object| self.registration_event(object)));
        let points = self.synchronization.tags();
        events.extend(
            points.map(|(label, tag)| Event::Announced { label: label.into(), tag: tag.clone() }),
        );
        events
    }

    /// Shows taps events that take work to make.
    #[inline]
    pub(super) fn show<E: IntoIterator<Item = Event>>(&mut self, events: impl FnOnce(&Self) -> E) {
        if self.tap.is_open() {
            events(self).into_iter().for_each(|event| self.tap.note(|| event.clone()));
        }
    }

    pub(super) fn model_event(&self) -> Event {
        let modules = self.model.modules().iter().map(Into::into).collect();
        Event::Model { fdd: self.fdd.clone(), modules, mim: self.model.mim().map(Into::into) }
    }

    pub(super) fn join_event(&self, federate: FederateHandle) -> Event {
        let member = &self.members[federate];
        let (name, federate_type) = (member.name.clone(), member.federate_type.clone());
        Event::Joined { federate, name, federate_type }
    }

    pub(super) fn registration_event(&self, object: ObjectInstanceHandle) -> Event {
        let found = &self.objects[object];
        let owner = found.owner_of(AttributeHandle::PRIVILEGE_TO_DELETE).or(found.owners().first());
        let federate = owner.map_or(object.registrar, |owner| owner.federate);
        let name = found.given_name().map(Into::into);
        Event::Registered { federate, object, class: found.class(), name }
    }

    /// Does `work`, and shows the synchronization points that it opens or completes.
    pub(super) fn showing_points<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let labels = self.synchronization.labels().filter(|_| self.tap.is_open());
        let mut before: BTreeSet<_> = labels.map(str::to_owned).collect();
        let outcome = work(self);
        self.show(|this| {
            let opened = this.synchronization.tags().filter(|(label, _)| !before.remove(*label));
            let mut events: Vec<_> = opened
                .map(|(label, tag)| Event::Announced { label: label.into(), tag: tag.clone() })
                .collect();
            events.extend(before.into_iter().map(|label| Event::Synchronized { label }));
            events
        });
        outcome
    }

    #[inline]
    pub(super) fn show_message(&mut self, message: &Message) {
        if !self.tap.is_open() {
            return;
        }
        let &Message { sender, ref content, ref tag, transportation, time, .. } = message;
        let event = || {
            let ranges = |extent: &Extent| extent.ranges().to_vec();
            Event::Sent(tap::Message {
                sender,
                content: content.clone(),
                tag: tag.clone(),
                transportation,
                regions: message.regions.as_ref().map(|all| all.iter().map(ranges).collect()),
                time,
                serial: message.retraction.map(|handle| handle.serial),
            })
        };
        let is_moms = match *content {
            Content::Update { object, .. } | Content::Removal { object } => {
                object.registrar == FederateHandle::RTI
            }
            Content::Interaction { class, .. } => {
                sender == FederateHandle::RTI
                    && self.fdd.interaction_class(class).is_some_and(|it| is_in_mom(&it.name))
            }
        };
        match content {
            _ if is_moms => {}
            Content::Removal { .. } => self.tap.note(event),
            _ => self.tap.sample(sender, content.size() + tag.len(), event),
        }
    }
}
