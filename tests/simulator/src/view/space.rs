//! Regions by brute force: a range is the set of its coordinates, and overlap is having one in
//! common.

use std::collections::BTreeMap;

use rti_protocol::*;

use super::View;
use crate::model::{DIMENSIONS, Dimension, Model};

/// For each of the model's dimensions, one bit for each coordinate. None means that it is omitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Space([u32; DIMENSIONS]);

/// Where something is sent to. `None` is the default region.
pub type Footprint = Option<Vec<Space>>;

impl Space {
    /// The default region.
    pub const ALL: Self = Self([u32::MAX; DIMENSIONS]);

    pub fn of(model: &Model, extent: &Extent) -> Self {
        Self(model.dimensions.each_ref().map(|it| extent.get(it.handle).map_or(0, coordinates)))
    }

    pub fn meets(self, other: Self) -> bool {
        let shared = || self.0.into_iter().zip(other.0).filter(|&(a, b)| a != 0 && b != 0);
        shared().count() > 0 && shared().all(|(a, b)| a & b != 0)
    }

    pub fn hears(self, sent: &Footprint) -> bool {
        sent.as_deref().unwrap_or(&[Self::ALL]).iter().any(|&sent| self.meets(sent))
    }

    /// The dimensions that it has.
    pub fn dimensions(self, model: &Model) -> impl Iterator<Item = &Dimension> + Clone {
        model.dimensions.iter().zip(self.0).filter(|pair| pair.1 != 0).map(|pair| pair.0)
    }
}

fn coordinates(range: RangeBounds) -> u32 {
    (range.lower..range.upper).map(|coordinate| 1 << coordinate).sum()
}

#[derive(Clone, Default)]
pub struct Regions {
    drafts: BTreeMap<RegionHandle, Space>,
    pub committed: BTreeMap<RegionHandle, Space>,
    /// The serial of the latest.
    pub created: u32,
}

impl Regions {
    /// What `region`, or with `None` the default region, covers for a class with these dimensions.
    pub fn space(&self, region: Option<RegionHandle>, available: &[Dimension]) -> Space {
        let Some(region) = region else { return Space::ALL };
        let mut space = self.committed[&region];
        for (set, dimension) in space.0.iter_mut().zip(available).filter(|pair| *pair.0 == 0) {
            *set = dimension.default.map_or(0, coordinates);
        }
        space
    }
}

impl View {
    pub(super) fn did_to_region(&mut self, call: &RegionCall, reply: &Reply) {
        use RegionCall::*;
        let Regions { drafts, committed, created } = &mut self.regions;
        match (call, reply) {
            (CreateRegion { .. }, &Reply::Region(region)) => {
                drafts.insert(region, Space::default());
                *created = region.serial;
            }
            (&SetRangeBounds { region, dimension, bounds }, _) => {
                let index = self.model.dimensions.iter().position(|it| it.handle == dimension);
                drafts.get_mut(&region).unwrap().0[index.unwrap()] = coordinates(bounds);
            }
            (CommitRegionModifications { regions }, _) => {
                committed.extend(regions.iter().map(|region| (region, drafts[&region])));
            }
            (DeleteRegion { region }, _) => {
                drafts.remove(region);
                committed.remove(region);
                let known = self.objects.values_mut();
                known.for_each(|it| it.associations.retain(|pair| pair.1 != *region));
            }
            (AssociateRegionsForUpdates { object, regions }, _) => {
                self.change(*object, |known| known.associations.extend(each_pair(regions)));
            }
            (UnassociateRegionsForUpdates { object, regions }, _) => {
                self.change(*object, |known| {
                    known.associations.retain(|&old| each_pair(regions).all(|pair| pair != old))
                })
            }
            _ => {}
        }
    }

    /// Where the federate sends an attribute of a known object.
    pub fn footprint(&self, object: ObjectInstanceHandle, attribute: AttributeHandle) -> Footprint {
        let known = &self.objects[&object];
        let available = self.model.object_dimensions(known.class);
        let regions = known.associations.iter().filter(|pair| pair.0 == attribute);
        let spaces = regions.map(|pair| self.regions.space(Some(pair.1), available));
        Some(Vec::from_iter(spaces)).filter(|spaces| !spaces.is_empty())
    }
}

pub fn each_pair(
    pairs: &AttributeRegions,
) -> impl Iterator<Item = (AttributeHandle, RegionHandle)> {
    pairs.0.iter().flat_map(|(attributes, regions)| {
        attributes.iter().flat_map(|attribute| regions.iter().map(move |it| (attribute, it)))
    })
}
