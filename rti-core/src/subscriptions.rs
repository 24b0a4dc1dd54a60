//! Who subscribes to each class, with and without regions. It serves objects and interactions alike.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::Hash,
};

use rti_protocol::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    ByFederate,
    ddm::{self, Footprint, Index},
};

/// Up to this many regions, testing each of a federate's is quicker than asking the index.
const FEW: usize = 8;

/// Subscriptions to classes of type `C`, each described by a `T`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subscriptions<C: Ord + Hash, T> {
    classes: FxHashMap<C, Subscribers<T>>,
    by_region: FxHashMap<RegionHandle, BTreeSet<C>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Subscribers<T> {
    /// With the default region. The two kinds are kept apart, and a federate may hold both.
    plain: ByFederate<T>,
    regional: ByFederate<BTreeMap<RegionHandle, (Extent, T)>>,
    #[serde(skip)]
    index: Index<RegionHandle>,
}

impl<C: Copy + Ord + Hash, T> Subscriptions<C, T> {
    /// Changes a subscription without regions. `None` is no subscription.
    pub fn change(
        &mut self,
        federate: FederateHandle,
        class: C,
        change: impl FnOnce(Option<&T>) -> Option<T>,
    ) {
        let plain = &mut self.classes.entry(class).or_default().plain;
        match change(plain.get(&federate)) {
            Some(subscription) => plain.insert(federate, subscription),
            None => plain.shift_remove(&federate),
        };
    }

    /// Makes or changes the subscription with one region, which covers `extent`.
    pub fn add_regional(
        &mut self,
        fdd: &Fdd,
        class: C,
        (region, extent): (RegionHandle, Extent),
        change: impl FnOnce(Option<&T>) -> Option<T>,
    ) {
        let Subscribers { regional, index, .. } = self.classes.entry(class).or_default();
        if regional.get(&region.creator).is_some_and(|regions| regions.contains_key(&region)) {
            return self.change_regional(class, region, change);
        }
        let Some(subscription) = change(None) else { return };
        index.insert(fdd, &extent, region);
        regional.entry(region.creator).or_default().insert(region, (extent, subscription));
        self.by_region.entry(region).or_default().insert(class);
    }

    /// Changes the subscription with one region, if there is one.
    pub fn change_regional(
        &mut self,
        class: C,
        region: RegionHandle,
        change: impl FnOnce(Option<&T>) -> Option<T>,
    ) {
        let Subscribers { regional, index, .. } = self.classes.entry(class).or_default();
        let Some(regions) = regional.get_mut(&region.creator) else { return };
        let Some((extent, old)) = regions.remove(&region) else { return };
        if let Some(new) = change(Some(&old)) {
            regions.insert(region, (extent, new));
            return;
        }
        index.remove(&extent, region);
        if regions.is_empty() {
            regional.shift_remove(&region.creator);
        }
        if self
            .by_region
            .get_mut(&region)
            .is_some_and(|classes| classes.remove(&class) && classes.is_empty())
        {
            self.by_region.remove(&region);
        }
    }

    /// Gives each subscription with `region` its new extent. Returns the class, the old extent and
    /// the new one of each.
    pub fn move_region(
        &mut self,
        fdd: &Fdd,
        region: RegionHandle,
        extent_for: impl Fn(C) -> Extent,
    ) -> Vec<(C, [Extent; 2])> {
        let move_one = |&class: &C| {
            let Subscribers { regional, index, .. } = self.classes.get_mut(&class)?;
            let (extent, _) = regional.get_mut(&region.creator)?.get_mut(&region)?;
            let old = std::mem::replace(extent, extent_for(class));
            index.remove(&old, region);
            index.insert(fdd, extent, region);
            Some((class, [old, extent.clone()]))
        };
        self.by_region.get(&region).into_iter().flatten().filter_map(move_one).collect()
    }

    pub fn uses(&self, region: RegionHandle) -> bool {
        self.by_region.contains_key(&region)
    }

    pub fn left(&mut self, federate: FederateHandle) {
        for Subscribers { plain, regional, index } in self.classes.values_mut() {
            plain.shift_remove(&federate);
            for (region, (extent, _)) in regional.shift_remove(&federate).into_iter().flatten() {
                index.remove(&extent, region);
                self.by_region.remove(&region);
            }
        }
    }

    /// Makes up for what a save leaves out.
    pub fn reindex(&mut self, fdd: &Fdd) {
        for Subscribers { regional, index, .. } in self.classes.values_mut() {
            regional
                .values()
                .flatten()
                .for_each(|(&region, (extent, _))| index.insert(fdd, extent, region));
        }
    }

    /// All of `federate`'s subscriptions at exactly `class`, whatever their regions.
    pub fn all(&self, federate: FederateHandle, class: C) -> impl Iterator<Item = &T> {
        self.classes.get(&class).into_iter().flat_map(move |subscribers| {
            let regional = subscribers.regional.get(&federate).into_iter().flatten();
            subscribers.plain.get(&federate).into_iter().chain(regional.map(|(_, (_, it))| it))
        })
    }

    pub fn is_subscribed(&self, federate: FederateHandle, class: C) -> bool {
        self.all(federate, class).next().is_some()
    }

    /// Visits those of `federate`'s subscriptions at exactly `class` that hear what is `sent`.
    #[inline]
    pub fn matching<'a>(
        &'a self,
        federate: FederateHandle,
        class: C,
        sent: Footprint<'_>,
        mut visit: impl FnMut(&'a T),
    ) {
        let Some(Subscribers { plain, regional, index }) = self.classes.get(&class) else { return };
        plain.get(&federate).filter(|_| ddm::overlaps(sent, None)).map(&mut visit);
        let Some(regions) = regional.get(&federate) else { return };
        let mut test = |(extent, subscription): &'a (Extent, T)| {
            if ddm::overlaps(sent, Some(extent)) {
                visit(subscription);
            }
        };
        match sent {
            Some(sent) if regions.len() > FEW => {
                for extent in sent {
                    index.near(extent, |region| {
                        regions.get(&region).into_iter().for_each(&mut test)
                    });
                }
            }
            _ => regions.values().for_each(test),
        }
    }

    /// Visits all who subscribe at exactly `class` and hear what is `sent`, some of them repeatedly,
    /// and possibly others.
    #[inline]
    pub fn candidates(&self, class: C, sent: Footprint<'_>, mut visit: impl FnMut(FederateHandle)) {
        let Some(Subscribers { plain, regional, index }) = self.classes.get(&class) else { return };
        plain.keys().copied().for_each(&mut visit);
        match sent {
            None => regional.keys().copied().for_each(visit),
            Some(sent) => {
                sent.iter().for_each(|extent| index.near(extent, |region| visit(region.creator)))
            }
        }
    }

    /// Everybody with a subscription at exactly `class`, some of them twice.
    pub fn subscribers(&self, class: C) -> impl Iterator<Item = FederateHandle> {
        let both = self.classes.get(&class).into_iter();
        both.flat_map(|subscribers| {
            subscribers.plain.keys().chain(subscribers.regional.keys()).copied()
        })
    }
}

impl<C: Ord + Hash, T> Default for Subscriptions<C, T> {
    fn default() -> Self {
        Self { classes: FxHashMap::default(), by_region: FxHashMap::default() }
    }
}

impl<T> Default for Subscribers<T> {
    fn default() -> Self {
        Self {
            plain: ByFederate::default(),
            regional: ByFederate::default(),
            index: Index::default(),
        }
    }
}
