//! Sets of handles.

use std::{fmt, ops::Deref, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize};

use crate::{
    AttributeHandle, DimensionHandle, FederateHandle, InteractionClassHandle, RegionHandle,
};

/// An immutable set of handles, cheap to clone. It reads as a sorted slice.
///
/// Services take `impl Into<HandleSet<_>>`, so an array, a slice or a `Vec` will do.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct HandleSet<H>(Arc<[H]>);

/// A set of attributes.
pub type AttributeHandleSet = HandleSet<AttributeHandle>;
/// A set of dimensions.
pub type DimensionHandleSet = HandleSet<DimensionHandle>;
/// A set of federates.
pub type FederateHandleSet = HandleSet<FederateHandle>;
/// A set of interaction classes.
pub type InteractionClassHandleSet = HandleSet<InteractionClassHandle>;
/// A set of regions.
pub type RegionHandleSet = HandleSet<RegionHandle>;

impl<H: Copy + Ord> HandleSet<H> {
    /// Whether `handle` is in the set.
    pub fn contains(&self, handle: H) -> bool {
        self.0.binary_search(&handle).is_ok()
    }

    /// The handles, in ascending order.
    pub fn iter(&self) -> std::iter::Copied<std::slice::Iter<'_, H>> {
        self.0.iter().copied()
    }

    /// The handles for which `keep` holds.
    pub fn filter(&self, mut keep: impl FnMut(H) -> bool) -> Self {
        Self(self.iter().filter(|&handle| keep(handle)).collect())
    }

    /// The handles in either set.
    pub fn union(&self, other: &Self) -> Self {
        self.iter().chain(other).collect()
    }

    /// The handles that are not in `other`.
    pub fn difference(&self, other: &Self) -> Self {
        self.filter(|handle| !other.contains(handle))
    }
}

impl<H> Default for HandleSet<H> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<H> Deref for HandleSet<H> {
    type Target = [H];

    fn deref(&self) -> &[H] {
        &self.0
    }
}

impl<H: fmt::Debug> fmt::Debug for HandleSet<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.iter()).finish()
    }
}

impl<H: Ord> From<Vec<H>> for HandleSet<H> {
    fn from(mut handles: Vec<H>) -> Self {
        handles.sort_unstable();
        handles.dedup();
        Self(handles.into())
    }
}

impl<H: Ord, const N: usize> From<[H; N]> for HandleSet<H> {
    fn from(handles: [H; N]) -> Self {
        Vec::from(handles).into()
    }
}

impl<H: Copy + Ord> From<&[H]> for HandleSet<H> {
    fn from(handles: &[H]) -> Self {
        handles.to_vec().into()
    }
}

impl<H: Clone> From<&Self> for HandleSet<H> {
    fn from(set: &Self) -> Self {
        set.clone()
    }
}

impl<H: Ord> FromIterator<H> for HandleSet<H> {
    fn from_iter<I: IntoIterator<Item = H>>(handles: I) -> Self {
        Vec::from_iter(handles).into()
    }
}

impl<'a, H: Copy + Ord> IntoIterator for &'a HandleSet<H> {
    type Item = H;
    type IntoIter = std::iter::Copied<std::slice::Iter<'a, H>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

// By way of `Vec`, because the order on the wire is the peer's word.
impl<'de, H: Deserialize<'de> + Ord> Deserialize<'de> for HandleSet<H> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}
