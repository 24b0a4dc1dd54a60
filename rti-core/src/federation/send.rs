//! Turning updates, interactions and deletions into messages.

use std::{collections::BTreeSet, sync::Arc};

use rti_protocol::{rules::Manner, *};

use super::Federation;
use crate::{
    Outbox,
    message::{Content, Message},
    objects::Fate,
};

impl Federation {
    pub(super) fn update(
        &mut self,
        sender: FederateHandle,
        object: ObjectInstanceHandle,
        values: AttributeValues,
        tag: Tag,
        stamp: Option<Stamp>,
        out: &mut dyn Outbox,
    ) -> Result<Option<MessageRetractionHandle>> {
        let (found, class) = self.objects.known(sender, object)?;
        if let Fate::Deleted = found.fate() {
            // The sender's removal is held back, so it has done nothing wrong.
            return Ok(self.stamp(sender, stamp, OrderType::TimeStamp)?.1);
        }
        let owned = found.owned_by(sender).cloned().unwrap_or_default();
        let order = owned.check(&self.fdd, class, values.handles())?;
        if let Some((stamp, deletion)) = stamp.zip(found.deletion())
            && deletion.sender == sender
        {
            self.time[sender].clock().check_not_after(stamp.time, deletion.time)?;
        }
        let (time, retraction) = self.stamp(sender, stamp, order)?;

        // An update is split only where its attributes travel differently.
        let manner_of = |attribute| {
            let manner = owned.manner(attribute)?;
            Some(if retraction.is_some() {
                manner
            } else {
                Manner { order: OrderType::Receive, ..manner }
            })
        };
        let message = |values, tag, Manner { order, transportation }| Message {
            content: Content::Update { object, values },
            retraction: retraction.filter(|_| order == OrderType::TimeStamp),
            tag,
            sender,
            transportation,
            time,
        };
        let mut manners = values.handles().filter_map(manner_of);
        let Some(first) = manners.next() else { return Ok(retraction) };
        let uniform = manners.all(|manner| manner == first);
        drop(manners);
        if uniform {
            self.dispatch(message(values, tag, first), out);
        } else {
            for manner in values.handles().filter_map(manner_of).collect::<BTreeSet<_>>() {
                let part = values.filter(|attribute| manner_of(attribute) == Some(manner));
                self.dispatch(message(part, tag.clone(), manner), out);
            }
        }
        Ok(retraction)
    }

    pub(super) fn interact(
        &mut self,
        sender: FederateHandle,
        class: InteractionClassHandle,
        values: ParameterValues,
        tag: Tag,
        stamp: Option<Stamp>,
        out: &mut dyn Outbox,
    ) -> Result<Option<MessageRetractionHandle>> {
        let Manner { order, transportation } =
            self.declarations.publications(sender).interaction(&self.fdd, class, &values)?;
        let (time, retraction) = self.stamp(sender, stamp, order)?;
        let content = Content::Interaction { class, values };
        self.dispatch(Message { content, tag, sender, transportation, time, retraction }, out);
        Ok(retraction)
    }

    pub(super) fn delete(
        &mut self,
        sender: FederateHandle,
        object: ObjectInstanceHandle,
        tag: Tag,
        stamp: Option<Stamp>,
        out: &mut dyn Outbox,
    ) -> Result<Option<MessageRetractionHandle>> {
        let (found, _) = self.objects.known(sender, object)?;
        let order = found.owned_by(sender).cloned().unwrap_or_default().check_privilege(object)?;
        if found.deletion().is_some() {
            return Err(rules::already_deleted(object));
        }
        let (time, retraction) = self.stamp(sender, stamp, order)?;
        self.remove(Message { tag, time, retraction, ..removal(sender, object) }, object, out);
        Ok(retraction)
    }

    /// Deletes every object whose privilege `sender` owns, as a resignation does.
    pub(super) fn delete_all(&mut self, sender: FederateHandle, out: &mut dyn Outbox) {
        for object in self.objects.known_by(sender) {
            let found = &self.objects[object];
            let privilege = AttributeHandle::PRIVILEGE_TO_DELETE;
            let privileged = found.owned_by(sender).is_some_and(|owned| owned.contains(privilege));
            if privileged && found.deletion().is_none() {
                self.remove(removal(sender, object), object, out);
            }
        }
    }

    fn remove(&mut self, removal: Message, object: ObjectInstanceHandle, out: &mut dyn Outbox) {
        let sender = removal.sender;
        if let Some(deletion) = removal.retraction {
            self.objects.doom(object, deletion, Arc::new(removal.clone()));
            self.time[sender].lingering.sent(deletion, object);
            self.dispatch(removal, out);
            self.expire(sender);
            self.time.unsettle();
        } else {
            self.objects.delete(object);
            self.dispatch(removal, out);
            self.objects.forget(sender, object);
        }
    }

    /// Checks a stamp. Gives the time as receivers see it, and the message's retraction handle if
    /// it goes in timestamp order.
    fn stamp(
        &mut self,
        sender: FederateHandle,
        stamp: Option<Stamp>,
        order: OrderType,
    ) -> Result<(Option<LogicalTime>, Option<MessageRetractionHandle>)> {
        let Some(stamp) = stamp else { return Ok((None, None)) };
        let time_type = self.time.time_type();
        let time = time_type.time(time_type.tick(stamp.time)?);
        Ok((Some(time), self.time[sender].stamp(sender, stamp, order)?))
    }
}

fn removal(sender: FederateHandle, object: ObjectInstanceHandle) -> Message {
    Message {
        content: Content::Removal { object },
        tag: Tag::default(),
        sender,
        transportation: TransportationTypeHandle::RELIABLE,
        time: None,
        retraction: None,
    }
}
