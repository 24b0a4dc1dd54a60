//! Discovery comes before all else about an object, removal after it, and an attribute has one
//! owner at most.

use rti_protocol::*;

use super::Ledger;
use crate::view::View;

#[derive(Clone)]
pub(super) struct Object {
    pub class: ObjectClassHandle,
    /// Each with its handle, if it can be retracted.
    pub deletions: Vec<Option<MessageRetractionHandle>>,
}

impl Ledger {
    /// Whether the object exists, and nobody has deleted it for any time.
    pub fn is_live(&self, object: ObjectInstanceHandle) -> bool {
        self.objects.get(&object).is_some_and(|object| object.deletions.is_empty())
    }

    /// Whether all that has befallen the object is one deletion at a time, by `federate`.
    pub fn is_doomed_by(&self, object: ObjectInstanceHandle, federate: FederateHandle) -> bool {
        let deletions = self.objects.get(&object).map(|object| &object.deletions[..]);
        matches!(deletions, Some([Some(only)]) if only.sender == federate)
    }

    pub(super) fn track(&mut self, call: &ObjectCall, reply: &Reply) {
        match (call, reply) {
            (&ObjectCall::RegisterObjectInstance { class, .. }, &Reply::Object(object)) => {
                let old = self.objects.insert(object, Object { class, deletions: Vec::new() });
                assert!(old.is_none(), "the handle {object} is used twice");
            }
            (&ObjectCall::DeleteObjectInstance { object, .. }, &Reply::Retraction(deletion)) => {
                self.objects.entry(object).and_modify(|object| object.deletions.push(deletion));
                self.members.values_mut().for_each(|it| it.mailbox.note_deletion(object));
            }
            _ => {}
        }
    }

    /// A deletion frees an object's regions at once, even where its removal is held back.
    pub(super) fn check_unassociated(&self, region: RegionHandle) {
        for (&object, known) in &self.members[&region.creator].view.objects {
            let used = known.associations.iter().any(|pair| pair.1 == region);
            assert!(!used || !self.is_live(object), "{region} is deleted while {object} uses it");
        }
    }

    pub(super) fn reprieve(&mut self, message: MessageRetractionHandle) {
        self.objects.values_mut().for_each(|it| it.deletions.retain(|&it| it != Some(message)));
        // An owner that has had the removal discovers the object again, whatever it subscribes to.
        self.lagging = true;
    }
}

/// Checks a callback against what its receiver knows.
pub fn check_life_cycle(view: &View, callback: &Callback) {
    use Callback::*;
    let (federate, knows) = (view.handle, |object| view.objects.contains_key(object));
    match callback {
        DiscoverObjectInstance { object, .. } => {
            assert!(!knows(object), "{federate} discovers {object}, which it knows");
        }
        ReflectAttributeValues { object, .. }
        | ReceiveDirectedInteraction { object, .. }
        | RemoveObjectInstance { object, .. } => {
            assert!(knows(object), "{federate} hears of {object}, which it does not know");
        }
        _ => {}
    }
}

/// Checks that nobody in `views` owns what a callback gives to its receiver.
pub fn check_sole_owner<'a>(callback: &Callback, views: impl Iterator<Item = &'a View>) {
    if let Callback::AttributeOwnershipAcquisitionNotification { object, attributes, .. } = callback
    {
        for view in views {
            let twice = attributes.filter(|attribute| view.owns(*object, attribute));
            assert!(twice.is_empty(), "{} still owns {twice:?} of {object}", view.handle);
        }
    }
}
