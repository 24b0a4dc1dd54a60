//! One federate's subscriptions with regions to one class.

use rti_protocol::{Extent, RegionHandle, rules::Table};
use serde::{Deserialize, Serialize};

use super::overlaps;

/// Each subscription is described by a `T`. However many regions there are, few of those differ, so
/// a question that does not depend on the ranges is answered without going through the regions.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Regional<T> {
    regions: Table<RegionHandle, (Extent, T)>,
    #[serde(skip, default = "Vec::new")]
    kinds: Vec<Kind<T>>,
}

/// The subscriptions that differ only in their ranges.
#[derive(Clone, Debug)]
struct Kind<T> {
    subscription: T,
    meets_default: bool,
    count: usize,
}

impl<T: Clone + PartialEq> Regional<T> {
    /// There must be no subscription with `region` yet.
    pub fn insert(&mut self, region: RegionHandle, extent: Extent, subscription: T) {
        match self.kinds.iter_mut().find(|kind| kind.has(&extent, &subscription)) {
            Some(kind) => kind.count += 1,
            None => self.kinds.push(Kind {
                subscription: subscription.clone(),
                meets_default: overlaps(None, Some(&extent)),
                count: 1,
            }),
        }
        self.regions.insert(region, (extent, subscription));
    }

    pub fn remove(&mut self, region: RegionHandle) -> Option<(Extent, T)> {
        let (extent, subscription) = self.regions.swap_remove(&region)?;
        self.kinds.retain_mut(|kind| {
            kind.count -= usize::from(kind.has(&extent, &subscription));
            kind.count > 0
        });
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

    /// The subscriptions, without most repeats and in no particular order.
    pub fn distinct(&self) -> impl Iterator<Item = &T> {
        self.kinds.iter().map(|kind| &kind.subscription)
    }

    /// Those of [`distinct`](Self::distinct) that hear what is sent to the default region.
    pub fn meeting_default(&self) -> impl Iterator<Item = &T> {
        self.kinds.iter().filter(|kind| kind.meets_default).map(|kind| &kind.subscription)
    }
}

impl<T: PartialEq> Kind<T> {
    fn has(&self, extent: &Extent, subscription: &T) -> bool {
        self.meets_default == overlaps(None, Some(extent)) && self.subscription == *subscription
    }
}

impl<T> Default for Regional<T> {
    fn default() -> Self {
        Self { regions: Table::default(), kinds: Vec::new() }
    }
}
