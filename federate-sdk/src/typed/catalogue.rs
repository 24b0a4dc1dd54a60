//! What a joined federate remembers for its typed services.

use std::{any::TypeId, collections::VecDeque, sync::Arc};

use rti_protocol::{rules::Table, *};

use super::{
    Event,
    binding::{Binding, Scratch},
    support::Description,
};

/// It lasts as long as one membership.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// The generated classes that the program has used, and their superclasses.
    used: Table<TypeId, &'static Description>,
    bindings: Table<TypeId, Arc<Binding>>,
    pub(super) known_classes: Table<AnyClass, Arc<KnownClass>>,
    scratch: Scratch,
    /// Events wait here while a class is looked up, so that cancelling the call loses none.
    pub(super) held: VecDeque<Event>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum AnyClass {
    Object(ObjectClassHandle),
    Interaction(InteractionClassHandle),
}

/// A class as the RTI delivers it, and the generated classes that it can be read as.
#[derive(Debug)]
pub(super) struct KnownClass {
    pub path: String,
    pub readings: Vec<Arc<Binding>>,
}

impl Catalogue {
    /// A restore brings back the saved object model, whose handles may be different.
    pub fn forget_handles(&mut self) {
        self.bindings.clear();
        self.known_classes.clear();
    }

    #[inline]
    pub(super) fn binding(&self, class: &Description) -> Option<&Arc<Binding>> {
        self.bindings.get(&class.id)
    }

    #[inline]
    pub(super) fn encoder(&mut self, class: &Description) -> Option<(&Binding, &mut Scratch)> {
        Some((self.bindings.get(&class.id)?, &mut self.scratch))
    }

    pub(super) fn insert(&mut self, binding: Arc<Binding>) {
        for class in binding.description.lineage() {
            if self.used.insert(class.id, class).is_none() {
                self.known_classes.retain(|_, known| !class.includes(&known.path));
            }
        }
        self.bindings.insert(binding.description.id, binding);
    }

    /// The classes in use that are the one at `path` or superclasses of it.
    pub(super) fn including(&self, path: &str) -> Vec<&'static Description> {
        self.used.values().copied().filter(|class| class.includes(path)).collect()
    }
}
