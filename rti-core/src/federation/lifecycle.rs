//! An object's beginning, and the ways in which it ends for one federate or for all.

use std::sync::Arc;

use rti_protocol::{tap::Event, *};

use super::Federation;
use crate::{
    message::{Content, Message},
    objects::{Fate, Object, Owner},
    outbox::Post,
};

impl Federation {
    pub(super) fn register(
        &mut self,
        object: ObjectInstanceHandle,
        class: ObjectClassHandle,
        name: Option<&str>,
        regions: &AttributeRegions,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let declared = &self.declarations[object.registrar];
        let owned =
            declared.publications.check_object_class(&self.fdd, class, regions.attributes())?;
        let uses = declared.regions.for_attributes(&self.fdd, class, regions)?;
        self.objects.register(object, class, name, owned.clone())?;
        self.show(|this| [this.registration_event(object)]);
        self.mom[object.registrar].traffic.registered += 1;
        self.associate(object, class, uses);
        self.review(object, None, out);
        Ok(())
    }

    pub(super) fn delete(
        &mut self,
        sender: FederateHandle,
        object: ObjectInstanceHandle,
        tag: Tag,
        stamp: Option<Stamp>,
        out: &mut Post<'_>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let (found, _) = self.objects.known(sender, object)?;
        let member = self.members.contains(sender);
        // Only a call that has crossed the object's removal and its return can rest on a privilege
        // that the sender has not heard of.
        if member
            && self.mom.acting_for != Some(sender)
            && self.members[sender]
                .unseen
                .has_acquired(object, AttributeHandle::PRIVILEGE_TO_DELETE)
        {
            return Err(rules::not_known(object));
        }
        let order = match found.is_deleted() {
            true => OrderType::TimeStamp,
            false => found.owned_by(sender).check_privilege(object)?,
        };
        if member && self.time[sender].lingering.deleted_at(object).is_some() {
            return Err(rules::already_deleted(object));
        }
        let (time, retraction) = self.stamp(sender, stamp, order)?;
        if let Some(traffic) = self.mom.traffic(sender) {
            traffic.deleted += 1;
        }
        self.remove(
            object,
            Message { tag, time, retraction, ..untagged_removal(sender, object) },
            out,
        );
        Ok(retraction)
    }

    /// Deletes every object whose privilege `sender` owns, as a resignation does.
    pub(super) fn delete_all(&mut self, sender: FederateHandle, out: &mut Post<'_>) {
        for object in self.objects.known_by(sender) {
            if self.objects[object].owned_by(sender).contains(AttributeHandle::PRIVILEGE_TO_DELETE)
            {
                self.remove(object, untagged_removal(sender, object), out);
            }
        }
    }

    /// An earlier deletion that the sender has not heard of stands, and this one concerns it alone.
    fn remove(&mut self, object: ObjectInstanceHandle, removal: Message, out: &mut Post<'_>) {
        let Message { sender, retraction, .. } = removal;
        if let Fate::Live = self.objects[object].fate() {
            self.show_message(&removal);
            match retraction {
                Some(deletion) => self.objects.doom(object, deletion, Arc::new(removal.clone())),
                None => self.end(object),
            }
            self.dispatch(removal, out);
        }
        match retraction {
            Some(deletion) => {
                self.time[sender].lingering.sent(deletion, object);
                self.expire(sender, out);
                self.time.unsettle();
            }
            None => self.forget(sender, object),
        }
    }

    /// Has the federate forget the objects whose deletion it has reached.
    pub(super) fn expire(&mut self, federate: FederateHandle, out: &mut Post<'_>) {
        while let Some(object) = self.time[federate].expire() {
            match self.objects.get(object).map(Object::fate) {
                // Its deletion gave way to an earlier one, which has been retracted since.
                Some(Fate::Live) => self.remove(object, untagged_removal(federate, object), out),
                _ => self.forget(federate, object),
            }
        }
    }

    pub(super) fn local_delete(
        &mut self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let (found, _) = self.objects.known(federate, object)?;
        // The call has crossed a removal, and a save keeps back the discovery that followed.
        if out.deferred.get(&federate).into_iter().flatten().any(|it| it.discovers(object)) {
            return Err(rules::not_known(object));
        }
        let acquiring =
            self.transfers.of(object).any(|key| self.transfers.pursuit(federate, key).is_some());
        if acquiring || self.members[federate].unseen.pursues(object) {
            return Err(self.acquisition_pending(object));
        }
        if !found.owned_by(federate).is_empty() {
            return Err(Error::FederateOwnsAttributes(format!(
                "this federate owns attributes of {:?}, so it cannot forget the object",
                found.name(object)
            )));
        }
        self.forget(federate, object);
        self.review(object, Some(federate), out);
        Ok(())
    }

    /// `federate` no longer knows the object. In a doomed one it goes on owning what it did, as the
    /// deletion may yet be retracted.
    pub(super) fn forget(&mut self, federate: FederateHandle, object: ObjectInstanceHandle) {
        self.era += 1;
        for key in Vec::from_iter(self.transfers.of(object)) {
            self.transfers.withdraw(key, federate);
        }
        self.associations.retain(object, |region, _| region.creator != federate);
        self.time.forget(federate, object);
        self.advisories.forget(federate, object);
        self.meters.forget(federate, object);
        if self.objects.forget(federate, object) {
            self.end(object);
        }
    }

    /// Ends the object for good. Those who have not had its removal go on knowing it until then.
    pub(super) fn end(&mut self, object: ObjectInstanceHandle) {
        self.era += 1;
        self.tap.note(|| Event::Ended { object });
        self.transfers.end(object);
        self.associations.retain(object, |_, _| false);
        self.objects.delete(object);
    }

    /// `message` has been retracted. If it was a deletion, the object and its owners are back.
    pub(super) fn reprieve(&mut self, message: MessageRetractionHandle, out: &mut Post<'_>) {
        let Some(object) = self.objects.reprieve(message) else { return };
        for Owner { federate, known_class, owned } in self.objects[object].owners().to_vec() {
            if self.objects[object].known_class(federate).is_none() {
                self.discover(&[federate], object, known_class, out);
                self.regain(federate, object, &owned, out);
            }
        }
        if self.objects[object].knowers().is_empty() {
            return self.end(object);
        }
        self.review(object, None, out);
    }

    /// The objects in which `federate` owns anything.
    pub(super) fn owned_objects(&self, federate: FederateHandle) -> Vec<ObjectInstanceHandle> {
        let mut all = self.objects.known_by(federate);
        let doomed = self.objects.doomed().map(|entry| entry.1);
        all.extend(doomed.filter(|&object| self.objects[object].known_class(federate).is_none()));
        all.retain(|&object| {
            self.objects[object].owners().iter().any(|owner| owner.federate == federate)
        });
        all
    }
}

fn untagged_removal(sender: FederateHandle, object: ObjectInstanceHandle) -> Message {
    Message::plain(sender, Content::Removal { object })
}
