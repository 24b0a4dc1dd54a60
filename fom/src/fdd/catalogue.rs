//! Items by handle and by name.

use serde::{Deserialize, Serialize};

use crate::handle::Handle;

/// An item that can be looked up. Its key is a scope and a name, and is unique in its catalogue.
pub(super) trait Keyed {
    fn key(&self) -> (u32, &str);
}

/// The index holds handles and not names, so each name crosses the wire once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Catalogue<H, T> {
    items: Vec<T>,
    by_key: Vec<H>,
}

impl<H: Handle, T: Keyed> Catalogue<H, T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), by_key: Vec::new() }
    }

    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        self.items.get(handle.index())
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (H::at(index), item))
    }

    pub fn find(&self, scope: u32, name: &str) -> Option<H> {
        let key = Some((scope, name));
        let found = self.by_key.binary_search_by(|&h| self.get(h).map(T::key).cmp(&key));
        found.ok().map(|position| self.by_key[position])
    }

    /// Appends the items that are not there yet, in order of their keys.
    pub fn grow(&mut self, items: impl IntoIterator<Item = T>) {
        let is_new = |item: &T| self.find(item.key().0, item.key().1).is_none();
        let mut new: Vec<_> = items.into_iter().filter(is_new).collect();
        new.sort_by(|a, b| a.key().cmp(&b.key()));
        self.items.append(&mut new);
        self.by_key = (0..self.items.len()).map(H::at).collect();
        self.by_key.sort_by_key(|handle| self.items[handle.index()].key());
    }

    /// For changes that leave the key alone.
    pub fn get_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}
