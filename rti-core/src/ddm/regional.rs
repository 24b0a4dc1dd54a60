//! One federate's subscriptions with regions to one class.

use rti_protocol::{Extent, RegionHandle, rules::Table};
use serde::{Deserialize, Serialize};

use super::Kinds;

/// Each subscription is described by a `T`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Regional<T> {
    regions: Table<RegionHandle, (Extent, T)>,
    #[serde(skip, default = "Kinds::default")]
    kinds: Kinds<T>,
}

impl<T: Clone + PartialEq> Regional<T> {
    /// There must be no subscription with `region` yet.
    pub fn insert(&mut self, region: RegionHandle, extent: Extent, subscription: T) {
        self.kinds.add(&extent, &subscription);
        self.regions.insert(region, (extent, subscription));
    }

    pub fn remove(&mut self, region: RegionHandle) -> Option<(Extent, T)> {
        let (extent, subscription) = self.regions.swap_remove(&region)?;
        self.kinds.remove(&extent, &subscription);
        Some((extent, subscription))
    }

    /// Makes up for what a save leaves out.
    pub fn recount(&mut self) {
        for (region, (extent, subscription)) in std::mem::take(self).regions {
            self.insert(region, extent, subscription);
        }
    }

    pub fn regions(&self) -> &Table<RegionHandle, (Extent, T)> {
        &self.regions
    }

    pub fn kinds(&self) -> &Kinds<T> {
        &self.kinds
    }
}

impl<T> Default for Regional<T> {
    fn default() -> Self {
        Self { regions: Table::default(), kinds: Kinds::default() }
    }
}
