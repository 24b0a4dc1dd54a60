//! Small maps from attributes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{AttributeHandle, AttributeHandleSet};

/// An immutable map from attributes. Clones share their entries, so a million objects that are
/// owned alike need only one list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ByAttribute<V>(Arc<[(AttributeHandle, V)]>);

impl<V: Clone> ByAttribute<V> {
    /// The value for `attribute`.
    #[inline]
    pub fn get(&self, attribute: AttributeHandle) -> Option<&V> {
        let index = self.0.binary_search_by_key(&attribute, |entry| entry.0).ok()?;
        Some(&self.0[index].1)
    }

    /// Whether `attribute` is in the map.
    #[inline]
    pub fn contains(&self, attribute: AttributeHandle) -> bool {
        self.get(attribute).is_some()
    }

    /// Whether the map is empty.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entries, by ascending attribute.
    pub fn iter(&self) -> impl Iterator<Item = (AttributeHandle, &V)> {
        self.0.iter().map(|(attribute, value)| (*attribute, value))
    }

    /// The attributes, in ascending order.
    pub fn attributes(&self) -> impl Iterator<Item = AttributeHandle> {
        self.0.iter().map(|entry| entry.0)
    }

    /// The map with `entries` added or replaced.
    pub fn with(&self, entries: impl IntoIterator<Item = (AttributeHandle, V)>) -> Self {
        entries.into_iter().chain(self.0.iter().cloned()).collect()
    }

    /// The map without `attributes`.
    pub fn without(&self, attributes: &AttributeHandleSet) -> Self {
        Self(self.0.iter().filter(|entry| !attributes.contains(entry.0)).cloned().collect())
    }

    /// The map with `change` applied to those of `attributes` that are in it.
    pub fn changed(&self, attributes: &AttributeHandleSet, change: impl Fn(&mut V)) -> Self {
        let mut entries = self.0.to_vec();
        let chosen = entries.iter_mut().filter(|entry| attributes.contains(entry.0));
        chosen.for_each(|entry| change(&mut entry.1));
        Self(entries.into())
    }
}

impl<V> Default for ByAttribute<V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

/// Where an attribute is repeated, its first value counts.
impl<V> FromIterator<(AttributeHandle, V)> for ByAttribute<V> {
    fn from_iter<I: IntoIterator<Item = (AttributeHandle, V)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        Self(entries.into())
    }
}
