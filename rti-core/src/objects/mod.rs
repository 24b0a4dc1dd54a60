//! Object instances: who knows each, as what class, and who owns its attributes.
//!
//! An object stays here until nobody knows it, which can be long after its deletion: time
//! management holds removals back like any other message.

mod set;
mod stored;

use std::{collections::BTreeMap, sync::Arc};

use rti_protocol::{
    rules::{Owned, Table},
    *,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::set::ObjectSet;
use crate::{ByFederate, message::Message, names::Names};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Objects {
    #[serde(with = "stored")]
    all: Table<ObjectInstanceHandle, Object>,
    by_class: BTreeMap<ObjectClassHandle, ObjectSet>,
    by_federate: ByFederate<Acquaintance>,
    /// Objects with a timestamped deletion, in the order of those deletions.
    doomed: BTreeMap<MessageRetractionHandle, ObjectInstanceHandle>,
    /// The coordinate of the latest object.
    numbered: u32,
    pub names: Names,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Acquaintance {
    known: ObjectSet,
    /// The highest serial among the objects that the federate has registered.
    registered: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Object {
    class: ObjectClassHandle,
    /// Its place on the dimension `HLAobjectInstance`.
    coordinate: u32,
    name: Option<Arc<str>>,
    /// Sorted by federate, each with its known class.
    knowers: SmallVec<(FederateHandle, ObjectClassHandle), 2>,
    /// For each of `knowers`, the bits of every [`Use`] that it has made of the object.
    uses: SmallVec<u8, 16>,
    /// Sorted by federate.
    #[serde(skip)]
    owners: SmallVec<Owner, 1>,
    fate: Fate,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Owner {
    pub federate: FederateHandle,
    /// An owner that has had the removal of a doomed object needs this if that is retracted.
    pub known_class: ObjectClassHandle,
    pub owned: Owned,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Fate {
    Live,
    /// Deleted at a logical time that some federate has not reached. That federate can still
    /// discover the object, and then gets this removal too.
    Doomed(Arc<Message>),
    /// Deleted, and kept for those whose removal is held back.
    Deleted,
}

/// All about a live object that decides where its updates go and how they are counted.
#[derive(Debug)]
pub struct Shape(Object);

impl Shape {
    pub fn class(&self) -> ObjectClassHandle {
        self.0.class
    }
}

/// What the MOM counts once for each object.
#[derive(Clone, Copy, Debug)]
pub enum Use {
    Updated = 1,
    Reflected = 2,
}

impl Object {
    /// Notes a use by a federate that knows the object. Returns whether it is its first.
    #[inline]
    pub fn is_first(&mut self, federate: FederateHandle, made: Use) -> bool {
        self.position(federate).is_ok_and(|index| {
            let before = self.uses[index];
            self.uses[index] |= made as u8;
            before != self.uses[index]
        })
    }

    pub fn class(&self) -> ObjectClassHandle {
        self.class
    }

    pub fn shape(&self) -> Option<Shape> {
        matches!(self.fate, Fate::Live).then(|| Shape(Self { name: None, ..self.clone() }))
    }

    #[inline]
    pub fn has(&self, Shape(model): &Shape) -> bool {
        // These lists are too short for a call to `memcmp` to pay.
        matches!(self.fate, Fate::Live)
            && self.class == model.class
            && self.knowers == model.knowers
            && self.uses.iter().eq(&model.uses)
            && self.owners == model.owners
    }

    pub fn coordinate(&self) -> u32 {
        self.coordinate
    }

    pub fn name(&self, handle: ObjectInstanceHandle) -> String {
        self.name.as_deref().map_or_else(|| handle.generated_name(), str::to_owned)
    }

    /// The name that it was registered with, if any.
    pub fn given_name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn fate(&self) -> &Fate {
        &self.fate
    }

    /// Those who still know a deleted object have not heard of it. Their calls about it do nothing.
    pub fn is_deleted(&self) -> bool {
        matches!(self.fate, Fate::Deleted)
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

    pub fn owners(&self) -> &[Owner] {
        &self.owners
    }

    pub fn owned_by(&self, federate: FederateHandle) -> Owned {
        let owner = self.owners.iter().find(|owner| owner.federate == federate);
        owner.map(|owner| owner.owned.clone()).unwrap_or_default()
    }

    pub fn owner_of(&self, attribute: AttributeHandle) -> Option<&Owner> {
        self.owners.iter().find(|owner| owner.owned.contains(attribute))
    }
}

impl Objects {
    pub fn joined(&mut self, federate: FederateHandle) {
        self.by_federate.insert(federate, Acquaintance::default());
    }

    /// `federate` must have forgotten every object.
    pub fn left(&mut self, federate: FederateHandle) {
        self.by_federate.shift_remove(&federate);
    }

    pub fn register(
        &mut self,
        handle: ObjectInstanceHandle,
        class: ObjectClassHandle,
        name: Option<&str>,
        owned: Owned,
    ) -> Result<()> {
        let federate = handle.registrar;
        let registrar = &mut self.by_federate[&federate];
        if handle.serial <= registrar.registered {
            return Err(Error::RTIinternalError(format!("object handle {handle} is not fresh")));
        }
        let name = name.map(|name| self.names.assign(name, handle)).transpose()?;
        registrar.registered = handle.serial;
        registrar.known.insert(handle);
        // Coordinates lie below the dimension's upper bound, which is the greatest 32-bit number.
        self.numbered = (self.numbered + 1) % u32::MAX;
        let knowers = SmallVec::from([(federate, class)]);
        let owners = SmallVec::from([Owner { federate, known_class: class, owned }]);
        self.all.insert(
            handle,
            Object {
                class,
                coordinate: self.numbered,
                name,
                knowers,
                uses: SmallVec::from([0]),
                owners,
                fate: Fate::Live,
            },
        );
        self.by_class.entry(class).or_default().insert(handle);
        Ok(())
    }

    pub fn registered_by(&self, federate: FederateHandle) -> u32 {
        self.by_federate[&federate].registered
    }

    pub fn get(&self, handle: ObjectInstanceHandle) -> Option<&Object> {
        self.all.get(&handle)
    }

    #[inline]
    pub fn get_mut(&mut self, handle: ObjectInstanceHandle) -> Option<&mut Object> {
        self.all.get_mut(&handle)
    }

    /// The object, and the class that `federate` knows it as.
    #[inline]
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
        let mut candidates = bearer.into_iter().chain(known.iter());
        candidates
            .find(|&handle| known.contains(handle) && self[handle].name(handle) == name)
            .ok_or_else(|| rules::name_not_known(name))
    }

    pub fn known_by(&self, federate: FederateHandle) -> Vec<ObjectInstanceHandle> {
        self.by_federate[&federate].known.iter().collect()
    }

    /// The objects that were registered as exactly `class`.
    pub fn of_class(&self, class: ObjectClassHandle) -> impl Iterator<Item = ObjectInstanceHandle> {
        self.by_class.get(&class).into_iter().flat_map(ObjectSet::iter)
    }

    /// How many those are.
    pub fn count(&self, class: ObjectClassHandle) -> usize {
        self.by_class.get(&class).map_or(0, ObjectSet::count)
    }

    /// All but the first `skipped`. The order changes only when one goes: the last takes its place.
    pub fn after(&self, skipped: usize) -> impl Iterator<Item = (ObjectInstanceHandle, &Object)> {
        self.all
            .get_range(skipped..)
            .into_iter()
            .flatten()
            .map(|(&handle, object)| (handle, object))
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
            object.uses.insert(index, 0);
            self.by_federate[&federate].known.insert(handle);
        }
    }

    /// `federate` no longer knows the object. Returns true if that is the end of it: an object that
    /// nobody knows has no owner, so nobody could ever discover it.
    pub fn forget(&mut self, federate: FederateHandle, handle: ObjectInstanceHandle) -> bool {
        let Some(object) = self.all.get_mut(&handle) else { return false };
        if let Ok(index) = object.position(federate) {
            object.knowers.remove(index);
            object.uses.remove(index);
            self.by_federate[&federate].known.remove(handle);
        }
        object.knowers.is_empty() && object.deletion().is_none()
    }

    /// Changes what `federate` owns in the object. It must own something already, or know it.
    pub fn change_owned(
        &mut self,
        federate: FederateHandle,
        handle: ObjectInstanceHandle,
        change: impl FnOnce(&Owned) -> Owned,
    ) {
        let Some(object) = self.all.get_mut(&handle) else { return };
        let owned = change(&object.owned_by(federate));
        match object.owners.binary_search_by_key(&federate, |owner| owner.federate) {
            Ok(index) if owned.is_empty() => drop(object.owners.remove(index)),
            Ok(index) => object.owners[index].owned = owned,
            Err(index) => {
                if let Some(known_class) =
                    object.known_class(federate).filter(|_| !owned.is_empty())
                {
                    object.owners.insert(index, Owner { federate, known_class, owned });
                }
            }
        }
    }

    /// Ends the object's life, everybody's ownership and its hold on its name.
    pub fn delete(&mut self, handle: ObjectInstanceHandle) {
        let Some(object) = self.all.get_mut(&handle) else { return };
        if let Some(deletion) = object.deletion() {
            self.doomed.remove(&deletion);
        }
        if let (Some(name), false) = (&object.name, object.is_deleted()) {
            self.names.vacate(name);
        }
        object.fate = Fate::Deleted;
        object.owners.clear();
        if object.knowers.is_empty() {
            self.by_class.entry(object.class).or_default().remove(handle);
            self.all.swap_remove(&handle);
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

    /// Takes the earliest timestamped deletion off the list if it `is_due`, and gives its object.
    pub fn pop_doomed_if(
        &mut self,
        is_due: impl FnOnce(MessageRetractionHandle) -> bool,
    ) -> Option<ObjectInstanceHandle> {
        Some(self.doomed.first_entry().filter(|first| is_due(*first.key()))?.remove())
    }

    /// The timestamped deletions that are under way, earliest first.
    pub fn doomed(&self) -> impl Iterator<Item = (MessageRetractionHandle, ObjectInstanceHandle)> {
        self.doomed.iter().map(|(&deletion, &handle)| (deletion, handle))
    }
}

impl std::ops::Index<ObjectInstanceHandle> for Objects {
    type Output = Object;

    fn index(&self, handle: ObjectInstanceHandle) -> &Object {
        &self.all[&handle]
    }
}
