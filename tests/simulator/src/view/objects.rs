//! The objects that a federate knows, and what it owns of them.

use std::collections::BTreeSet;

use rti_protocol::*;

use super::{Role, View, space::each_pair};

#[derive(Clone, Debug)]
pub struct Known {
    pub class: ObjectClassHandle,
    pub owned: AttributeHandleSet,
    pub associations: BTreeSet<(AttributeHandle, RegionHandle)>,
    /// Deletions at times that the federate has not reached: its own, or one that it has flushed.
    pub deletions: Vec<MessageRetractionHandle>,
    /// What it has been advised is in scope.
    pub in_scope: AttributeHandleSet,
    /// What it has been advised to update.
    pub turned_on: AttributeHandleSet,
}

impl Known {
    fn new(class: ObjectClassHandle) -> Self {
        Self {
            class,
            owned: HandleSet::default(),
            associations: BTreeSet::new(),
            deletions: Vec::new(),
            in_scope: HandleSet::default(),
            turned_on: HandleSet::default(),
        }
    }

    pub(super) fn disown(&mut self, lost: &AttributeHandleSet) {
        self.owned = self.owned.difference(lost);
        self.turned_on = self.turned_on.difference(lost);
        self.associations.retain(|pair| !lost.contains(pair.0));
    }
}

impl View {
    pub fn owns(&self, object: ObjectInstanceHandle, attribute: AttributeHandle) -> bool {
        self.objects.get(&object).is_some_and(|known| known.owned.contains(attribute))
    }

    pub(super) fn change(&mut self, object: ObjectInstanceHandle, change: impl FnOnce(&mut Known)) {
        self.objects.get_mut(&object).map(change);
    }

    pub(super) fn did_to_object(&mut self, call: &ObjectCall, reply: &Reply) {
        use ObjectCall::*;
        match (call, reply) {
            (&RegisterObjectInstance { class, ref regions, .. }, &Reply::Object(object)) => {
                let (owned, associations) =
                    (self.declared.published(class), each_pair(regions).collect());
                self.objects.insert(object, Known { owned, associations, ..Known::new(class) });
            }
            (&DeleteObjectInstance { object, .. }, &Reply::Retraction(Some(deletion))) => {
                self.change(object, |known| known.deletions.push(deletion));
                self.expire();
            }
            (DeleteObjectInstance { object, .. } | LocalDeleteObjectInstance { object }, _) => {
                self.objects.remove(object);
            }
            _ => {}
        }
    }

    pub(super) fn divested(&mut self, call: &OwnershipCall, reply: &Reply) {
        use OwnershipCall::*;
        if let (
            UnconditionalAttributeOwnershipDivestiture { object, attributes, .. }
            | ConfirmDivestiture { object, attributes, .. },
            _,
        )
        | (
            AttributeOwnershipDivestitureIfWanted { object, .. },
            Reply::Attributes(attributes),
        ) = (call, reply)
        {
            self.change(*object, |known| known.disown(attributes));
        }
    }

    pub(super) fn heard_of_object(&mut self, callback: &Callback) {
        use Callback::*;
        match *callback {
            DiscoverObjectInstance { object, class, .. } => {
                self.objects.insert(object, Known::new(class));
            }
            RemoveObjectInstance { object, ref delivery, .. } => {
                let ordered =
                    delivery.timestamp.filter(|it| it.received_order == OrderType::TimeStamp);
                match ordered.and_then(|it| it.retraction).filter(|_| self.time.is_flushing()) {
                    Some(deletion) => self.change(object, |known| known.deletions.push(deletion)),
                    None => drop(self.objects.remove(&object)),
                }
                self.expire();
            }
            AttributeOwnershipAcquisitionNotification { object, ref attributes, .. } => {
                self.change(object, |known| {
                    known.owned = known.owned.union(attributes);
                    known.in_scope = known.in_scope.difference(attributes);
                });
            }
            RequestRetraction { message } => self.reprieve(message),
            _ => {}
        }
    }

    pub(super) fn reprieve(&mut self, message: MessageRetractionHandle) {
        self.objects.values_mut().for_each(|known| known.deletions.retain(|&it| it != message));
    }

    /// Forgets the objects whose deletion the federate has reached, or no longer waits for.
    pub(super) fn expire(&mut self) {
        let lies_ahead = |deletion: &MessageRetractionHandle| {
            let waits = deletion.sender != self.handle || self.time.regulating == Role::On;
            waits && self.model.time_type.time(deletion.time) > self.time.now
        };
        self.objects.retain(|_, known| known.deletions.iter().all(lies_ahead));
    }
}
