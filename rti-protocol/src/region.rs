//! What the data distribution services take and return.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    AttributeHandle, AttributeHandleSet, DimensionHandle, Fdd, RegionHandle, RegionHandleSet,
};

/// A half-open range on one dimension. Services take `impl Into<RangeBounds>`, so `0..5` will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RangeBounds {
    /// The first coordinate in the range.
    pub lower: u32,
    /// The first coordinate beyond it.
    pub upper: u32,
}

impl From<Range<u32>> for RangeBounds {
    fn from(range: Range<u32>) -> Self {
        Self { lower: range.start, upper: range.end }
    }
}

/// The space that a region covered at one moment: a range on each of its dimensions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent(SmallVec<(DimensionHandle, RangeBounds), 2>);

impl Extent {
    /// The ranges, by ascending dimension.
    pub fn ranges(&self) -> &[(DimensionHandle, RangeBounds)] {
        &self.0
    }

    /// The range on `dimension`, if the region has one.
    pub fn get(&self, dimension: DimensionHandle) -> Option<RangeBounds> {
        self.0.iter().find(|range| range.0 == dimension).map(|range| range.1)
    }

    /// Whether the two share a dimension, and overlap in every one that they share.
    pub fn overlaps(&self, other: &Self) -> bool {
        let shared = self.0.iter().filter_map(|&(dimension, a)| Some((a, other.get(dimension)?)));
        let mut overlaps = shared.map(|(a, b)| a.lower < b.upper && b.lower < a.upper).peekable();
        overlaps.peek().is_some() && overlaps.all(|overlap| overlap)
    }

    /// The extent with the FOM's default range on each of the `available` dimensions that it omits.
    pub fn completed(&self, fdd: &Fdd, available: &[DimensionHandle]) -> Self {
        let default = |dimension| Some(fdd.dimension(dimension)?.default_range.clone()?.into());
        let range =
            |&dimension| Some((dimension, self.get(dimension).or_else(|| default(dimension))?));
        available.iter().filter_map(range).collect()
    }
}

impl FromIterator<(DimensionHandle, RangeBounds)> for Extent {
    fn from_iter<I: IntoIterator<Item = (DimensionHandle, RangeBounds)>>(ranges: I) -> Self {
        let mut ranges = SmallVec::from_iter(ranges);
        ranges.sort_by_key(|range: &(DimensionHandle, _)| range.0);
        Self(ranges)
    }
}

/// Sets of attributes, each with a set of regions.
///
/// Services take `impl Into<AttributeRegions>`, so `[([position], [region])]` will do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttributeRegions(pub Vec<(AttributeHandleSet, RegionHandleSet)>);

impl AttributeRegions {
    /// All the attributes that are named.
    pub fn attributes(&self) -> impl Iterator<Item = AttributeHandle> + Clone {
        self.0.iter().flat_map(|pair| &pair.0)
    }

    /// All the regions that are named.
    pub fn regions(&self) -> impl Iterator<Item = RegionHandle> {
        self.0.iter().flat_map(|pair| &pair.1)
    }
}

impl<A: Into<AttributeHandleSet>, R: Into<RegionHandleSet>> From<Vec<(A, R)>> for AttributeRegions {
    fn from(pairs: Vec<(A, R)>) -> Self {
        Self(
            pairs
                .into_iter()
                .map(|(attributes, regions)| (attributes.into(), regions.into()))
                .collect(),
        )
    }
}

impl<A: Into<AttributeHandleSet>, R: Into<RegionHandleSet>, const N: usize> From<[(A, R); N]>
    for AttributeRegions
{
    fn from(pairs: [(A, R); N]) -> Self {
        Vec::from(pairs).into()
    }
}

/// The groups that the standard sorts its services into, in the order of their coordinates on the
/// dimension `HLAserviceGroup`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum ServiceGroup {
    FederationManagement,
    DeclarationManagement,
    ObjectManagement,
    OwnershipManagement,
    TimeManagement,
    DataDistributionManagement,
    SupportServices,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extent<const N: usize>(ranges: [(u32, Range<u32>); N]) -> Extent {
        ranges
            .into_iter()
            .map(|(dimension, range)| (DimensionHandle(dimension), range.into()))
            .collect()
    }

    #[test]
    fn regions_overlap_in_all_shared_dimensions_and_need_one() {
        let square = extent([(1, 0..5), (2, 0..5)]);
        assert!(square.overlaps(&extent([(2, 4..9), (3, 70..80)])));
        assert!(!square.overlaps(&extent([(1, 0..5), (2, 5..9)])));
        assert!(!square.overlaps(&extent([(3, 0..5)])));
        assert!(!square.overlaps(&extent([])));
    }
}
