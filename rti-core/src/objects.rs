//! Object instances: who knows each, as what class, and who owns its attributes.
//!
//! An object stays here until nobody knows it, which can be long after its deletion: time
//! management holds removals back like any other message.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rti_protocol::{rules::Owned, *};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{ByFederate, message::Message, names::Names};

#[derive(Debug, Default)]
pub struct Objects {
    all: FxHashMap<ObjectInstanceHandle, Object>,
    by_class: BTreeMap<ObjectClassHandle, BTreeSet<ObjectInstanceHandle>>,
    by_federate: ByFederate<Acquaintance>,
    /// Objects with a timestamped deletion, in the order of those deletions.
    doomed: BTreeMap<MessageRetractionHandle, ObjectInstanceHandle>,
    pub names: Names,
}

#[derive(Debug, Default)]
struct Acquaintance {
    known: BTreeSet<ObjectInstanceHandle>,
    /// The highest serial among the objects that the federate has registered.
    registered: u32,
}

#[derive(Debug)]
pub struct Object {
    class: ObjectClassHandle,
    name: Option<Arc<str>>,
    /// Sorted by federate, each with its known class.
    knowers: SmallVec<[(FederateHandle, ObjectClassHandle); 2]>,
    owners: SmallVec<[(FederateHandle, Owned); 1]>,
    fate: Fate,
}

#[derive(Debug)]
pub enum Fate {
    Live,
    /// Deleted at a logical time that some federate has not reached. That federate can still
    /// discover the object, and then gets this removal too.
    Doomed(Arc<Message>),
    /// Deleted, and kept for those whose removal is held back.
    Deleted,
}

impl Object {
    pub fn class(&self) -> ObjectClassHandle {
        self.class
    }

    pub fn name(&self, handle: ObjectInstanceHandle) -> String {
        self.name.as_deref().map_or_else(|| handle.generated_name(), str::to_owned)
    }

    pub fn fate(&self) -> &Fate {
        &self.fate
    }

    /// The timestamped deletion that is under way.
    pub fn deletion(&self) -> Option<MessageRetractionHandle> {
        match &self.fate {
            Fate::Doomed(removal) => removal.retraction,
            Fate::Live | Fate::Deleted => None,
        }
    }

    pub fn knowers(&self) -> &[(FederateHandle, ObjectClassHandle)] {
        &self.knowers
    }

    pub fn known_class(&self, federate: FederateHandle) -> Option<ObjectClassHandle> {
        self.position(federate).ok().map(|index| self.knowers[index].1)
    }

    fn position(&self, federate: FederateHandle) -> Result<usize, usize> {
        self.knowers.binary_search_by_key(&federate, |knower| knower.0)
    }

    pub fn owners(&self) -> &[(FederateHandle, Owned)] {
        &self.owners
    }

    pub fn owned_by(&self, federate: FederateHandle) -> Option<&Owned> {
        self.owners.iter().find(|owner| owner.0 == federate).map(|owner| &owner.1)
    }

    /// Whether somebody but `federate` owns any of `attributes`.
    pub fn others_own_any(
        &self,
        federate: FederateHandle,
        attributes: &AttributeHandleSet,
    ) -> bool {
        let mut others = self.owners.iter().filter(|owner| owner.0 != federate);
        others.any(|(_, owned)| attributes.iter().any(|attribute| owned.contains(attribute)))
    }
}

impl Objects {
    pub fn joined(&mut self, federate: FederateHandle) {
        self.by_federate.insert(federate, Acquaintance::default());
    }

    /// Ends all that `federate` knows and owns.
    pub fn left(&mut self, federate: FederateHandle) {
        for handle in self.known_by(federate) {
            self.forget(federate, handle);
        }
        for handle in Vec::from_iter(self.doomed.values().copied()) {
            self.change_owned(federate, handle, |_| Owned::default());
        }
        self.by_federate.shift_remove(&federate);
    }

    pub fn register(
        &mut self,
        handle: ObjectInstanceHandle,
        class: ObjectClassHandle,
        name: Option<&str>,
        owned: Owned,
    ) -> Result<()> {
        let registrar = &mut self.by_federate[&handle.registrar];
        if handle.serial <= registrar.registered {
            return Err(Error::RTIinternalError(format!("object handle {handle} is not fresh")));
        }
        let name = name.map(|name| self.names.assign(name, handle)).transpose()?;
        registrar.registered = handle.serial;
        registrar.known.insert(handle);
        let knowers = smallvec![(handle.registrar, class)];
        let owners = smallvec![(handle.registrar, owned)];
        self.all.insert(handle, Object { class, name, knowers, owners, fate: Fate::Live });
        self.by_class.entry(class).or_default().insert(handle);
        Ok(())
    }

    pub fn get(&self, handle: ObjectInstanceHandle) -> Option<&Object> {
        self.all.get(&handle)
    }

    /// The object, and the class that `federate` knows it as.
    pub fn known(
        &self,
        federate: FederateHandle,
        handle: ObjectInstanceHandle,
    ) -> Result<(&Object, ObjectClassHandle)> {
        let known =
            self.get(handle).and_then(|object| Some((object, object.known_class(federate)?)));
        known.ok_or_else(|| rules::not_known(handle))
    }

    /// The object with this name, among those that `federate` knows.
    pub fn known_as(&self, federate: FederateHandle, name: &str) -> Result<ObjectInstanceHandle> {
        let known = &self.by_federate[&federate].known;
        let bearer = ObjectInstanceHandle::from_generated_name(name).or(self.names.bearer(name));
        // A deleted object has vacated its name, but may still be known by it.
        let mut candidates = bearer.into_iter().chain(known.iter().copied());
        candidates
            .find(|&handle| known.contains(&handle) && self[handle].name(handle) == name)
            .ok_or_else(|| rules::name_not_known(name))
    }

    pub fn known_by(&self, federate: FederateHandle) -> Vec<ObjectInstanceHandle> {
        self.by_federate[&federate].known.iter().copied().collect()
    }

    /// The objects that were registered as exactly `class`.
    pub fn of_class(&self, class: ObjectClassHandle) -> impl Iterator<Item = ObjectInstanceHandle> {
        self.by_class.get(&class).into_iter().flatten().copied()
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn discover(
        &mut self,
        federate: FederateHandle,
        handle: ObjectInstanceHandle,
        class: ObjectClassHandle,
    ) {
        let Some(object) = self.all.get_mut(&handle) else { return };
        if let Err(index) = object.position(federate) {
            object.knowers.insert(index, (federate, class));
            self.by_federate[&federate].known.insert(handle);
        }
    }

    /// `federate` no longer knows the object. It goes on owning attributes only for the sake of a
    /// deletion that may yet be retracted.
    pub fn forget(&mut self, federate: FederateHandle, handle: ObjectInstanceHandle) {
        let Some(object) = self.all.get_mut(&handle) else { return };
        let Ok(index) = object.position(federate) else { return };
        object.knowers.remove(index);
        self.by_federate[&federate].known.remove(&handle);
        if object.deletion().is_none() {
            object.owners.retain(|owner| owner.0 != federate);
        }
        self.drop_if_unknown(handle);
    }

    /// Changes what `federate` owns in the object, if it owns anything.
    pub fn change_owned(
        &mut self,
        federate: FederateHandle,
        handle: ObjectInstanceHandle,
        change: impl FnOnce(&Owned) -> Owned,
    ) {
        let Some(object) = self.all.get_mut(&handle) else { return };
        if let Some((_, owned)) = object.owners.iter_mut().find(|owner| owner.0 == federate) {
            *owned = change(owned);
            object.owners.retain(|owner| !owner.1.is_empty());
        }
    }

    /// Ends the object's life, everybody's ownership and its hold on its name.
    pub fn delete(&mut self, handle: ObjectInstanceHandle) {
        let Some(object) = self.all.get_mut(&handle) else { return };
        if let Some(deletion) = object.deletion() {
            self.doomed.remove(&deletion);
        }
        if let (Some(name), Fate::Live | Fate::Doomed(_)) = (&object.name, &object.fate) {
            self.names.vacate(name);
        }
        object.fate = Fate::Deleted;
        object.owners.clear();
        if object.knowers.is_empty() {
            self.by_class.entry(object.class).or_default().remove(&handle);
            self.all.remove(&handle);
        }
    }

    /// An object that nobody knows has no owner either, so nobody could ever discover it.
    fn drop_if_unknown(&mut self, handle: ObjectInstanceHandle) {
        if self
            .get(handle)
            .is_some_and(|object| object.knowers.is_empty() && object.deletion().is_none())
        {
            self.delete(handle);
        }
    }

    pub fn doom(
        &mut self,
        handle: ObjectInstanceHandle,
        deletion: MessageRetractionHandle,
        removal: Arc<Message>,
    ) {
        if let Some(object) = self.all.get_mut(&handle) {
            object.fate = Fate::Doomed(removal);
            self.doomed.insert(deletion, handle);
        }
    }

    /// `message` has been retracted. If it was a deletion, its object lives again.
    pub fn reprieve(&mut self, message: MessageRetractionHandle) -> Option<ObjectInstanceHandle> {
        let handle = self.doomed.remove(&message)?;
        self.all.get_mut(&handle)?.fate = Fate::Live;
        Some(handle)
    }

    /// The earliest timestamped deletion that is under way.
    pub fn first_doomed(&self) -> Option<(MessageRetractionHandle, ObjectInstanceHandle)> {
        self.doomed.first_key_value().map(|(&deletion, &handle)| (deletion, handle))
    }
}

impl std::ops::Index<ObjectInstanceHandle> for Objects {
    type Output = Object;

    fn index(&self, handle: ObjectInstanceHandle) -> &Object {
        &self.all[&handle]
    }
}
