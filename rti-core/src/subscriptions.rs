//! Who subscribes to each class, with and without regions. It serves objects and interactions alike.

use std::{collections::BTreeSet, hash::Hash};

use rti_protocol::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    ByFederate,
    ddm::{self, Footprint, Index, Kinds, Regional},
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
    regional: ByFederate<Regional<T>>,
    #[serde(skip)]
    index: Index<RegionHandle>,
    /// Of all of `regional`.
    #[serde(skip, default = "Kinds::default")]
    kinds: Kinds<T>,
}

impl<C: Copy + Ord + Hash, T: Clone + PartialEq> Subscriptions<C, T> {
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

    /// Makes or changes the subscription with one region, which covers `extent`. Returns where that
    /// can make a difference.
    pub fn add_regional(
        &mut self,
        fdd: &Fdd,
        class: C,
        (region, extent): (RegionHandle, Extent),
        change: impl FnOnce(Option<&T>) -> Option<T>,
    ) -> Option<Extent> {
        if self.by_region.get(&region).is_some_and(|classes| classes.contains(&class)) {
            return self.change_regional(class, region, change);
        }
        let subscription = change(None)?;
        let Subscribers { regional, index, kinds, .. } = self.classes.entry(class).or_default();
        index.insert(fdd, &extent, region);
        kinds.add(&extent, &subscription);
        regional.entry(region.creator).or_default().insert(region, extent.clone(), subscription);
        self.by_region.entry(region).or_default().insert(class);
        Some(extent)
    }

    /// Changes the subscription with one region, if there is one, and returns what it covers.
    pub fn change_regional(
        &mut self,
        class: C,
        region: RegionHandle,
        change: impl FnOnce(Option<&T>) -> Option<T>,
    ) -> Option<Extent> {
        let Subscribers { regional, index, kinds, .. } = self.classes.get_mut(&class)?;
        let own = regional.get_mut(&region.creator)?;
        let (extent, old) = own.remove(region)?;
        kinds.remove(&extent, &old);
        if let Some(new) = change(Some(&old)) {
            kinds.add(&extent, &new);
            own.insert(region, extent.clone(), new);
            return Some(extent);
        }
        index.remove(&extent, region);
        if own.regions().is_empty() {
            regional.shift_remove(&region.creator);
        }
        if self
            .by_region
            .get_mut(&region)
            .is_some_and(|classes| classes.remove(&class) && classes.is_empty())
        {
            self.by_region.remove(&region);
        }
        Some(extent)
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
            let Subscribers { regional, index, kinds, .. } = self.classes.get_mut(&class)?;
            let own = regional.get_mut(&region.creator)?;
            let ((old, subscription), new) = (own.remove(region)?, extent_for(class));
            kinds.add(&new, &subscription);
            kinds.remove(&old, &subscription);
            own.insert(region, new.clone(), subscription);
            index.remove(&old, region);
            index.insert(fdd, &new, region);
            Some((class, [old, new]))
        };
        self.by_region.get(&region).into_iter().flatten().filter_map(move_one).collect()
    }

    pub fn uses(&self, region: RegionHandle) -> bool {
        self.by_region.contains_key(&region)
    }

    /// The classes that are subscribed to with `region`.
    pub fn classes_with(&self, region: RegionHandle) -> impl Iterator<Item = C> {
        self.by_region.get(&region).into_iter().flatten().copied()
    }

    /// What each of the regions covers that `federate` subscribes to exactly `class` with.
    pub fn extents(
        &self,
        federate: FederateHandle,
        class: C,
    ) -> impl ExactSizeIterator<Item = &Extent> {
        let own = self.classes.get(&class).and_then(|it| it.regional.get(&federate));
        own.map(|own| own.regions().values()).unwrap_or_default().map(|entry| &entry.0)
    }

    pub fn left(&mut self, federate: FederateHandle) {
        for Subscribers { plain, regional, index, kinds } in self.classes.values_mut() {
            plain.shift_remove(&federate);
            let own = regional.shift_remove(&federate).unwrap_or_default();
            for (&region, (extent, subscription)) in own.regions() {
                kinds.remove(extent, subscription);
                index.remove(extent, region);
                self.by_region.remove(&region);
            }
        }
    }

    /// Makes up for what a save leaves out.
    pub fn reindex(&mut self, fdd: &Fdd) {
        for Subscribers { regional, index, kinds, .. } in self.classes.values_mut() {
            regional.values_mut().for_each(Regional::recount);
            for (&region, (extent, subscription)) in regional.values().flat_map(Regional::regions) {
                index.insert(fdd, extent, region);
                kinds.add(extent, subscription);
            }
        }
    }

    /// All of `federate`'s subscriptions at exactly `class`, whatever their regions. Equal ones may
    /// come as one.
    pub fn all(&self, federate: FederateHandle, class: C) -> impl Iterator<Item = &T> {
        self.classes.get(&class).into_iter().flat_map(move |subscribers| {
            let regional = subscribers.regional.get(&federate).into_iter();
            subscribers
                .plain
                .get(&federate)
                .into_iter()
                .chain(regional.flat_map(|own| own.kinds().distinct()))
        })
    }

    pub fn is_subscribed(&self, federate: FederateHandle, class: C) -> bool {
        self.all(federate, class).next().is_some()
    }

    /// Visits those of `federate`'s subscriptions at exactly `class` that hear what is `sent`. Equal
    /// ones may come as one.
    #[inline]
    pub fn matching<'a>(
        &'a self,
        federate: FederateHandle,
        class: C,
        sent: Footprint<'_>,
        mut visit: impl FnMut(&'a T),
    ) {
        let Some(Subscribers { plain, regional, index, .. }) = self.classes.get(&class) else {
            return;
        };
        plain.get(&federate).filter(|_| ddm::overlaps(sent, None)).map(&mut visit);
        let Some(own) = regional.get(&federate) else { return };
        let Some(extents) = sent else { return own.kinds().meeting_default().for_each(visit) };
        let regions = own.regions();
        let mut test = |(extent, subscription): &'a (Extent, T)| {
            if ddm::overlaps(sent, Some(extent)) {
                visit(subscription);
            }
        };
        if regions.len() <= FEW {
            return regions.values().for_each(test);
        }
        for extent in extents {
            index.near(extent, |region| regions.get(&region).into_iter().for_each(&mut test));
        }
    }

    /// Visits all who hear what is `sent` through a subscription at exactly `class` that `wants` it,
    /// some of them repeatedly, and possibly others.
    #[inline]
    pub fn candidates(
        &self,
        class: C,
        sent: Footprint<'_>,
        wants: impl Fn(&T) -> bool,
        mut visit: impl FnMut(FederateHandle),
    ) {
        let Some(Subscribers { plain, regional, index, kinds }) = self.classes.get(&class) else {
            return;
        };
        plain.iter().filter(|entry| wants(entry.1)).for_each(|entry| visit(*entry.0));
        let is_wanted = |kinds: &Kinds<T>| kinds.meeting_default().any(&wants);
        match sent {
            Some(sent) => {
                sent.iter().for_each(|extent| index.near(extent, |region| visit(region.creator)))
            }
            // Most objects have only their privilege to delete there, which nobody wants.
            None if !is_wanted(kinds) => {}
            None => {
                regional.iter().filter(|it| is_wanted(it.1.kinds())).for_each(|it| visit(*it.0))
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
            kinds: Kinds::default(),
        }
    }
}
