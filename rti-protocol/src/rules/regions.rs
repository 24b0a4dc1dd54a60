//! The regions that one federate has created.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Table, check_attributes, lookup::check_dimension};
use crate::*;

/// One federate's regions, as drafted and as committed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regions {
    creator: FederateHandle,
    /// The highest serial so far.
    created: u32,
    all: Table<u32, Region>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Region {
    draft: SmallVec<(DimensionHandle, Option<RangeBounds>), 2>,
    committed: Option<Extent>,
}

impl Region {
    fn commit(&mut self) {
        self.committed =
            self.draft.iter().map(|&(dimension, range)| Some((dimension, range?))).collect();
    }
}

impl Regions {
    /// No regions yet.
    pub fn new(creator: FederateHandle) -> Self {
        Self { creator, created: 0, all: Table::default() }
    }

    /// The serial for the next region.
    pub fn next_serial(&self) -> u32 {
        self.created.wrapping_add(1)
    }

    /// Creates a region with no ranges set.
    pub fn create(
        &mut self,
        fdd: &Fdd,
        dimensions: &DimensionHandleSet,
        serial: u32,
    ) -> Result<RegionHandle> {
        dimensions.iter().try_for_each(|dimension| check_dimension(fdd, dimension).map(drop))?;
        if serial <= self.created {
            return Err(Error::RTIinternalError(
                "this federate has used up its region handles".into(),
            ));
        }
        self.created = serial;
        let draft = dimensions.iter().map(|dimension| (dimension, None)).collect();
        self.all.insert(serial, Region { draft, committed: None });
        Ok(RegionHandle { creator: self.creator, serial })
    }

    /// Commits a new region to the whole of each of its dimensions.
    pub fn span_all(&mut self, fdd: &Fdd, region: RegionHandle) {
        self.all.entry(region.serial).and_modify(|region| {
            for (dimension, range) in &mut region.draft {
                let upper = fdd.dimension(*dimension).map_or(0, |found| found.upper_bound);
                *range = (upper > 0).then_some(RangeBounds { lower: 0, upper });
            }
            region.commit();
        });
    }

    /// Drafts a range. It takes effect with the next commit.
    pub fn set_range(
        &mut self,
        fdd: &Fdd,
        region: RegionHandle,
        dimension: DimensionHandle,
        bounds: RangeBounds,
    ) -> Result<()> {
        self.check(region)?;
        let draft =
            self.all.get_mut(&region.serial).into_iter().flat_map(|region| &mut region.draft);
        let range =
            { draft }.find(|range| range.0 == dimension).ok_or_else(|| lacks(region, dimension))?;
        let fom::Dimension { name, upper_bound, .. } = check_dimension(fdd, dimension)?;
        let RangeBounds { lower, upper } = bounds;
        if lower >= upper || upper > *upper_bound {
            return Err(Error::InvalidRangeBound(format!(
                "{lower}..{upper} is not a non-empty range within 0..{upper_bound}, the span of {name:?}"
            )));
        }
        range.1 = Some(bounds);
        Ok(())
    }

    /// Puts the drafts of `regions` into effect: all of them, or none.
    pub fn commit(&mut self, regions: &RegionHandleSet) -> Result<()> {
        for region in regions {
            if let Some((dimension, _)) =
                self.get(region)?.draft.iter().find(|range| range.1.is_none())
            {
                let cause = format!("region {region} has no range yet on dimension {dimension}");
                return Err(Error::InvalidRegion(cause));
            }
        }
        for region in regions {
            self.all.entry(region.serial).and_modify(Region::commit);
        }
        Ok(())
    }

    /// Every region, with its ranges if they have been committed.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (RegionHandle, Option<&Extent>)> {
        let handle = |serial| RegionHandle { creator: self.creator, serial };
        self.all.iter().map(move |(&serial, region)| (handle(serial), region.committed.as_ref()))
    }

    /// Deletes a region.
    pub fn delete(&mut self, region: RegionHandle) {
        self.all.swap_remove(&region.serial);
    }

    /// Checks that the region is one of these.
    pub fn check(&self, region: RegionHandle) -> Result<()> {
        self.get(region).map(drop)
    }

    fn get(&self, region: RegionHandle) -> Result<&Region> {
        // No region has the serial 0, whoever is said to have created it.
        if region.creator != self.creator && region.serial != 0 {
            let cause = format!("region {region} belongs to federate {}", region.creator);
            return Err(Error::RegionNotCreatedByThisFederate(cause));
        }
        let found = self.all.get(&region.serial);
        found.ok_or_else(|| Error::InvalidRegion(format!("region {region} does not exist")))
    }

    /// The committed ranges of a region.
    pub fn extent(&self, region: RegionHandle) -> Result<&Extent> {
        self.get(region)?.committed.as_ref().ok_or_else(|| {
            Error::InvalidRegion(format!(
                "region {region} needs its ranges set and committed first"
            ))
        })
    }

    /// The dimensions that a region was created with.
    pub fn dimensions(&self, region: RegionHandle) -> Result<DimensionHandleSet> {
        Ok(self.get(region).map_err(invalid)?.draft.iter().map(|range| range.0).collect())
    }

    /// The committed range of a region on one dimension.
    pub fn range(&self, region: RegionHandle, dimension: DimensionHandle) -> Result<RangeBounds> {
        self.extent(region).map_err(invalid)?.get(dimension).ok_or_else(|| lacks(region, dimension))
    }

    /// What a region covers for a class with these `available` dimensions.
    pub fn extent_for(
        &self,
        fdd: &Fdd,
        region: RegionHandle,
        available: &[DimensionHandle],
    ) -> Result<Extent> {
        let extent = self.extent(region)?;
        if let Some(&(foreign, _)) =
            extent.ranges().iter().find(|range| !available.contains(&range.0))
        {
            return Err(Error::InvalidRegionContext(format!(
                "region {region} has dimension {:?}, which the FOM does not give that class",
                check_dimension(fdd, foreign)?.name
            )));
        }
        Ok(extent.completed(fdd, available))
    }

    /// What `regions` cover for an interaction class.
    pub fn for_interaction(
        &self,
        fdd: &Fdd,
        class: InteractionClassHandle,
        regions: &RegionHandleSet,
    ) -> Result<Vec<Extent>> {
        let available = fdd.interaction_class_dimensions(class);
        regions.iter().map(|region| self.extent_for(fdd, region, &available)).collect()
    }

    /// Checks `pairs` against an object class, and lists each use of a region with what it covers.
    pub fn for_attributes<'a>(
        &self,
        fdd: &Fdd,
        class: ObjectClassHandle,
        pairs: &'a AttributeRegions,
    ) -> Result<Vec<(RegionHandle, Extent, &'a AttributeHandleSet)>> {
        check_attributes(fdd, class, pairs.attributes())?;
        let mut uses = Vec::new();
        for (attributes, regions) in &pairs.0 {
            let available = fdd.object_class_dimensions(class);
            for region in regions {
                uses.push((region, self.extent_for(fdd, region, &available)?, attributes));
            }
        }
        Ok(uses)
    }
}

fn lacks(region: RegionHandle, dimension: DimensionHandle) -> Error {
    let cause = format!("region {region} was not created with dimension {dimension}");
    Error::RegionDoesNotContainSpecifiedDimension(cause)
}

/// The queries have one exception for every region that is not the caller's.
fn invalid(error: Error) -> Error {
    Error::InvalidRegion(error.details().to_owned())
}
