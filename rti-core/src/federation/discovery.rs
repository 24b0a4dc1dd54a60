//! Who comes to know an object, and what follows when anything about it changes.
//!
//! Discovery is not a message: time management never holds it back.

use rti_protocol::{rules::ByAttribute, *};
use smallvec::SmallVec;

use super::Federation;
use crate::{
    Federates,
    declarations::Interest,
    objects::{Fate, Object},
    outbox::Post,
};

/// Federates, each with a class that it subscribes to.
pub type Audience = SmallVec<(FederateHandle, ObjectClassHandle), 16>;

impl Federation {
    /// Brings discoveries, advisories and offers up to date for one object. With `only`, the change
    /// lies with that federate alone, and the others need no look.
    pub(super) fn review(
        &mut self,
        handle: ObjectInstanceHandle,
        only: Option<FederateHandle>,
        out: &mut Post<'_>,
    ) {
        let Some(object) = self.objects.get(handle).filter(|object| !object.is_deleted()) else {
            return;
        };
        let mut audience = self.audience(handle, object, only);
        let concerned: Federates = audience.iter().map(|entry| entry.0).chain(only).collect();
        audience.retain(|&(federate, class)| self.would_discover(federate, class, handle, object));
        audience.sort_by_key(|entry| entry.1);
        for same_class in audience.chunk_by(|a, b| a.1 == b.1) {
            let federates: Federates = same_class.iter().map(|entry| entry.0).collect();
            self.discover(&federates, handle, same_class[0].1, out);
        }
        self.advise_scope(handle, concerned, only.is_none(), out);
        self.advise_updates(handle, out);
        self.advertise(handle, only, out);
    }

    /// All whose subscriptions could match the object, and possibly others, in order.
    pub(super) fn audience(
        &self,
        handle: ObjectInstanceHandle,
        object: &Object,
        only: Option<FederateHandle>,
    ) -> Audience {
        let subscriptions = &self.declarations.objects;
        let ancestry = self.fdd.object_class_ancestry(object.class());
        if let Some(federate) = only {
            return ancestry
                .filter(|&class| subscriptions.is_subscribed(federate, class))
                .map(|class| (federate, class))
                .collect();
        }
        let mut audience = Audience::new();
        for class in ancestry {
            self.each_source(handle, object, |_, sent, in_group| {
                let wants = |wanted: &ByAttribute<_>| wanted.attributes().any(in_group);
                subscriptions.candidates(class, sent, wants, |it| audience.push((it, class)));
            });
        }
        audience.sort_unstable();
        audience.dedup();
        audience
    }

    /// Visits each group of the object's owned attributes that goes to one place: its owner, the
    /// place, and a test for being in the group.
    pub(super) fn each_source(
        &self,
        handle: ObjectInstanceHandle,
        object: &Object,
        mut visit: impl FnMut(FederateHandle, Option<&[Extent]>, &dyn Fn(AttributeHandle) -> bool),
    ) {
        let associations = self.associations.of(handle);
        for owner in object.owners() {
            let own = associations
                .iter()
                .filter(|association| association.region.creator == owner.federate);
            for association in own.clone() {
                let sent = std::slice::from_ref(&association.extent);
                visit(owner.federate, Some(sent), &|it| {
                    association.attributes.contains(it) && owner.owned.contains(it)
                });
            }
            let has_default = |it| {
                owner.owned.contains(it)
                    && !own.clone().any(|association| association.attributes.contains(it))
            };
            if owner.owned.attributes().any(has_default) {
                visit(owner.federate, None, &has_default);
            }
        }
    }

    /// Visits the attributes that somebody else owns and that `federate` subscribes to at `class`
    /// with overlap, some of them repeatedly.
    pub(super) fn each_in_scope<'a>(
        &'a self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        handle: ObjectInstanceHandle,
        mut visit: impl FnMut(AttributeHandle, &'a Interest),
    ) {
        self.each_source(handle, &self.objects[handle], |owner, sent, in_group| {
            if owner != federate {
                self.declarations.objects.matching(federate, class, sent, |subscription| {
                    subscription
                        .iter()
                        .filter(|entry| in_group(entry.0))
                        .for_each(|(attribute, interest)| visit(attribute, interest));
                });
            }
        });
    }

    fn would_discover(
        &self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        handle: ObjectInstanceHandle,
        object: &Object,
    ) -> bool {
        let exists_for_it = |deletion: MessageRetractionHandle| {
            let timeline = &self.time[federate];
            federate != deletion.sender
                && timeline.clock().is_constrained()
                && timeline.admits(deletion.time, self.time.bounds().galt(federate))
                && object.owned_by(federate).is_empty()
        };
        let mut in_scope = false;
        // Only the nearest subscribed class counts, with no falling back to a higher one.
        if object.known_class(federate).is_none()
            && object.deletion().is_none_or(exists_for_it)
            && self.declarations.discovery_class(&self.fdd, federate, object.class()) == Some(class)
        {
            self.each_in_scope(federate, class, handle, |_, _| in_scope = true);
        }
        in_scope
    }

    pub(super) fn discover(
        &mut self,
        federates: &[FederateHandle],
        object: ObjectInstanceHandle,
        class: ObjectClassHandle,
        out: &mut Post<'_>,
    ) {
        let (name, producer) = (self.objects[object].name(object), object.registrar);
        out.broadcast(
            federates,
            &Callback::DiscoverObjectInstance { object, class, name, producer },
        );
        for &federate in federates {
            self.objects.discover(federate, object, class);
            self.count_discovery(federate, object);
            if let Fate::Doomed(removal) = self.objects[object].fate() {
                self.time.hold(federate, removal.clone());
            }
        }
    }
}
