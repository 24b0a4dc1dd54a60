//! Which regions the attributes of each object are updated with.

use std::collections::{BTreeMap, BTreeSet};

use rti_protocol::{rules::Table, *};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Index;

type Key = (ObjectInstanceHandle, RegionHandle);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Associations {
    /// Sorted by region.
    by_object: Table<ObjectInstanceHandle, SmallVec<Association, 1>>,
    by_region: Table<RegionHandle, BTreeSet<ObjectInstanceHandle>>,
    /// By registered class.
    #[serde(skip)]
    index: BTreeMap<ObjectClassHandle, Index<Key>>,
    /// Associations that are not in the index as they are now, with how they are in it. The index is
    /// needed only when a subscription region changes, so it is brought up to date only then.
    #[serde(skip)]
    unindexed: BTreeMap<Key, Option<Extent>>,
    /// Objects come in runs with the same attributes, and can share one set.
    #[serde(skip)]
    latest: AttributeHandleSet,
}

/// One region's use for one object. It counts for those of its attributes that the region's creator
/// owns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Association {
    pub region: RegionHandle,
    pub attributes: AttributeHandleSet,
    /// What the region covers for `known_class`.
    pub extent: Extent,
    pub known_class: ObjectClassHandle,
    pub registered_class: ObjectClassHandle,
    #[serde(skip)]
    pub indexed: bool,
}

impl Associations {
    #[inline]
    pub fn of(&self, object: ObjectInstanceHandle) -> &[Association] {
        self.by_object.get(&object).map_or(&[], |associations| associations)
    }

    pub fn uses(&self, region: RegionHandle) -> bool {
        self.by_region.contains_key(&region)
    }

    /// How many objects are updated with `region`.
    pub fn users(&self, region: RegionHandle) -> usize {
        self.by_region.get(&region).map_or(0, BTreeSet::len)
    }

    pub fn add(&mut self, object: ObjectInstanceHandle, new: Association) {
        if new.attributes.is_empty() {
            return;
        }
        let all = self.by_object.entry(object).or_default();
        match all.binary_search_by_key(&new.region, |association| association.region) {
            Ok(found) => all[found].attributes = all[found].attributes.union(&new.attributes),
            Err(place) => {
                self.by_region.entry(new.region).or_default().insert(object);
                self.unindexed.insert((object, new.region), None);
                if self.latest != new.attributes {
                    self.latest = new.attributes;
                }
                all.insert(place, Association { attributes: self.latest.clone(), ..new });
            }
        }
    }

    /// Keeps, of each of the object's associations, the attributes that `keep` accepts.
    pub fn retain(
        &mut self,
        object: ObjectInstanceHandle,
        keep: impl Fn(RegionHandle, AttributeHandle) -> bool,
    ) {
        let Some(all) = self.by_object.get_mut(&object) else { return };
        all.retain_mut(|association| {
            let region = association.region;
            association.attributes =
                association.attributes.filter(|attribute| keep(region, attribute));
            if !association.attributes.is_empty() {
                return true;
            }
            let indexed_as = self.unindexed.remove(&(object, region));
            if let Some(extent) =
                indexed_as.as_ref().map_or(Some(&association.extent), Option::as_ref)
            {
                self.index
                    .entry(association.registered_class)
                    .or_default()
                    .remove(extent, (object, region));
            }
            if self
                .by_region
                .get_mut(&region)
                .is_some_and(|users| users.remove(&object) && users.is_empty())
            {
                self.by_region.swap_remove(&region);
            }
            false
        });
        if all.is_empty() {
            self.by_object.swap_remove(&object);
        }
    }

    /// Gives each use of `region` its new extent, and adds the objects concerned to `moved`.
    pub fn move_region(
        &mut self,
        region: RegionHandle,
        extent_for: impl Fn(ObjectClassHandle) -> Extent,
        moved: &mut impl Extend<ObjectInstanceHandle>,
    ) {
        for &object in self.by_region.get(&region).into_iter().flatten() {
            let Some(association) = find(&mut self.by_object, (object, region)) else { continue };
            let old =
                std::mem::replace(&mut association.extent, extent_for(association.known_class));
            if std::mem::take(&mut association.indexed) {
                self.unindexed.insert((object, region), Some(old));
            }
            moved.extend([object]);
        }
    }

    /// Adds to `found` all objects registered as `class` that have a region which is
    /// [swept](Index::swept) by `extents`.
    pub fn swept(
        &mut self,
        fdd: &Fdd,
        class: ObjectClassHandle,
        extents: &[Extent],
        found: &mut Vec<ObjectInstanceHandle>,
    ) {
        while let Some((key, old)) = self.unindexed.pop_first() {
            let Some(association) = find(&mut self.by_object, key) else { continue };
            let index = self.index.entry(association.registered_class).or_default();
            old.inspect(|old| index.remove(old, key));
            index.insert(fdd, &association.extent, key);
            association.indexed = true;
        }
        if let Some(index) = self.index.get(&class) {
            index.swept(extents, |(object, _)| found.push(object));
        }
    }

    /// Makes up for what a save leaves out.
    pub fn reindex(&mut self) {
        let keys = self
            .by_object
            .iter()
            .flat_map(|(&object, all)| all.iter().map(move |it| (object, it.region)));
        self.unindexed = keys.map(|key| (key, None)).collect();
    }
}

fn find(
    by_object: &mut Table<ObjectInstanceHandle, SmallVec<Association, 1>>,
    (object, region): Key,
) -> Option<&mut Association> {
    let all = by_object.get_mut(&object)?;
    let place = all.binary_search_by_key(&region, |association| association.region).ok()?;
    Some(&mut all[place])
}
