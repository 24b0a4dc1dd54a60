//! The objects that a federate has registered or has been told of.

use std::{collections::HashMap, sync::Arc};

use rti_protocol::{
    rules::{KnownObject, Owned, Table},
    *,
};

#[derive(Debug, Default)]
pub struct KnownObjects {
    all: Table<ObjectInstanceHandle, Known>,
    /// Only names that federates chose. A generated name spells out its handle.
    by_name: HashMap<Arc<str>, ObjectInstanceHandle>,
}

#[derive(Debug)]
pub struct Known {
    pub class: ObjectClassHandle,
    pub owned: Owned,
    name: Option<Arc<str>>,
}

impl KnownObjects {
    pub fn insert(
        &mut self,
        object: ObjectInstanceHandle,
        class: ObjectClassHandle,
        name: Option<&str>,
        owned: Owned,
    ) {
        let name = name.filter(|name| !name.starts_with("HLA")).map(Arc::<str>::from);
        self.by_name.extend(name.clone().map(|name| (name, object)));
        self.all.insert(object, Known { class, owned, name });
    }

    pub fn remove(&mut self, object: ObjectInstanceHandle) {
        // A newer object may have taken the name while this one's removal was held back.
        if let Some(name) = self.all.swap_remove(&object).and_then(|known| known.name)
            && self.by_name.get(&name) == Some(&object)
        {
            self.by_name.remove(&name);
        }
    }

    #[inline]
    pub fn contains(&self, object: ObjectInstanceHandle) -> bool {
        self.all.contains_key(&object)
    }

    #[inline]
    pub fn get(&self, object: ObjectInstanceHandle) -> Result<&Known> {
        self.all.get(&object).ok_or_else(|| rules::not_known(object))
    }

    #[inline]
    pub fn class_of(&self, object: ObjectInstanceHandle) -> Option<ObjectClassHandle> {
        self.all.get(&object).map(|known| known.class)
    }

    pub fn change(&mut self, object: ObjectInstanceHandle, change: impl FnOnce(&mut Known)) {
        self.all.get_mut(&object).map(change);
    }

    pub fn of_class(&mut self, class: ObjectClassHandle) -> impl Iterator<Item = &mut Known> {
        self.all.values_mut().filter(move |known| known.class == class)
    }

    pub fn name(&self, object: ObjectInstanceHandle) -> Result<String> {
        Ok(self.get(object)?.name.as_deref().map_or_else(|| object.generated_name(), str::to_owned))
    }

    pub fn named(&self, name: &str) -> Result<ObjectInstanceHandle> {
        let generated = ObjectInstanceHandle::from_generated_name(name)
            .filter(|object| self.all.get(object).is_some_and(|known| known.name.is_none()));
        generated.or(self.by_name.get(name).copied()).ok_or_else(|| rules::name_not_known(name))
    }
}

impl From<Vec<(Owned, Vec<KnownObject>)>> for KnownObjects {
    fn from(groups: Vec<(Owned, Vec<KnownObject>)>) -> Self {
        let mut all = Self::default();
        for (owned, objects) in groups {
            for KnownObject { object, class, name } in objects {
                all.insert(object, class, Some(&name), owned.clone());
            }
        }
        all
    }
}
