//! What a joined federate remembers for its typed services.

use std::{any::TypeId, collections::VecDeque, hash::Hash, sync::Arc};

use rti_protocol::{rules::Table, *};

use super::{Event, binding::Binding, support::Description};

/// It lasts as long as one membership.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// The generated classes that the program has used, and their superclasses.
    used: Table<TypeId, &'static Description>,
    bindings: Recall<TypeId, Arc<Binding>>,
    pub(super) known_classes: Recall<AnyClass, Arc<KnownClass>>,
    writer: ValuesWriter,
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
        self.bindings.table.clear();
        self.known_classes.table.clear();
    }

    #[inline]
    pub(super) fn binding(&mut self, class: &Description) -> Option<&Arc<Binding>> {
        self.bindings.get(class.id)
    }

    /// Sends go by this, because sharing the binding would cost each two atomic operations.
    #[inline]
    pub(super) fn encoder(&mut self, class: &Description) -> Option<(&Binding, &mut ValuesWriter)> {
        Some((self.bindings.get(class.id)?, &mut self.writer))
    }

    pub(super) fn insert(&mut self, binding: Arc<Binding>) {
        for class in binding.description.lineage() {
            if self.used.insert(class.id, class).is_none() {
                self.known_classes.table.retain(|_, known| !class.includes(&known.path));
            }
        }
        self.bindings.table.insert(binding.description.id, binding);
    }

    /// The classes in use that are the one at `path` or superclasses of it.
    pub(super) fn including(&self, path: &str) -> Vec<&'static Description> {
        self.used.values().copied().filter(|class| class.includes(path)).collect()
    }
}

/// A table that tries the entry it last gave before it hashes, as messages come in runs of a class.
#[derive(Debug)]
pub(super) struct Recall<K, V> {
    pub table: Table<K, V>,
    latest: usize,
}

impl<K: Copy + Eq + Hash, V> Recall<K, V> {
    #[inline]
    pub fn get(&mut self, key: K) -> Option<&V> {
        if self.table.get_index(self.latest).is_none_or(|(latest, _)| *latest != key) {
            self.latest = self.table.get_index_of(&key)?;
        }
        Some(&self.table.as_slice()[self.latest])
    }
}

impl<K, V> Default for Recall<K, V> {
    fn default() -> Self {
        Self { table: Table::default(), latest: 0 }
    }
}
