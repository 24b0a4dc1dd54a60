//! Who comes to know an object. Discovery is not a message: time management never holds it back.

use rti_protocol::*;

use super::Federation;
use crate::{
    Federates, Outbox,
    objects::{Fate, Object},
};

impl Federation {
    /// Offers one object to all who subscribe to its class or a superclass.
    pub(super) fn announce(&mut self, handle: ObjectInstanceHandle, out: &mut dyn Outbox) {
        let Some(object) = self.objects.get(handle) else { return };
        let mut audience = self.declarations.object_audience(&self.fdd, object.class());
        audience.retain(|&mut (federate, class)| {
            let subscribed = self.declarations.subscription(federate, class);
            subscribed.is_some_and(|subscribed| self.would_discover(federate, object, subscribed))
        });
        audience.sort_by_key(|entry| entry.1);
        for same_class in audience.chunk_by(|a, b| a.1 == b.1) {
            let federates: Federates = same_class.iter().map(|entry| entry.0).collect();
            self.discover(&federates, handle, same_class[0].1, out);
        }
    }

    /// Offers all objects of `class` and its subclasses to one federate.
    pub(super) fn discover_subtree(
        &mut self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        out: &mut dyn Outbox,
    ) {
        for registered in self.subtree(class) {
            let Some((known, subscribed)) =
                self.declarations.discovery_class(&self.fdd, federate, registered)
            else {
                continue;
            };
            let found: Vec<_> = (self.objects.of_class(registered))
                .filter(|&handle| self.would_discover(federate, &self.objects[handle], subscribed))
                .collect();
            for handle in found {
                self.discover(&[federate], handle, known, out);
            }
        }
    }

    fn would_discover(
        &self,
        federate: FederateHandle,
        object: &Object,
        subscribed: &AttributeHandleSet,
    ) -> bool {
        let exists_for_it = object.deletion().is_none_or(|deletion| {
            let clock = self.time[federate].clock();
            federate != deletion.sender && clock.is_constrained() && clock.time() < deletion.time
        });
        exists_for_it
            && object.known_class(federate).is_none()
            && object.others_own_any(federate, subscribed)
    }

    pub(super) fn discover(
        &mut self,
        federates: &[FederateHandle],
        object: ObjectInstanceHandle,
        class: ObjectClassHandle,
        out: &mut dyn Outbox,
    ) {
        let (name, producer) = (self.objects[object].name(object), object.registrar);
        out.broadcast(
            federates,
            &Callback::DiscoverObjectInstance { object, class, name, producer },
        );
        for &federate in federates {
            self.objects.discover(federate, object, class);
            if let Fate::Doomed(removal) = self.objects[object].fate() {
                self.hold(federate, removal.clone());
            }
        }
    }
}
