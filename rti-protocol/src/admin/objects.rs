//! Object instances and regions.

use serde::{Deserialize, Serialize};

/// An object instance that a federate has registered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectStatus {
    /// Its handle: that of its registrar, a dash and a serial number.
    pub handle: String,
    /// Its name.
    pub name: String,
    /// The full name of its registered class.
    pub class: String,
    /// Who owns which attributes. The rest are unowned.
    pub owners: Vec<Ownership>,
    /// The federates that know it.
    pub known_by: Vec<String>,
    /// The regions that it is updated with.
    pub regions: Vec<UpdateRegion>,
    /// It has been deleted, and some federate's removal is still held back.
    pub deleted: bool,
}

/// What one federate owns of an object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ownership {
    /// The owner's name.
    pub federate: String,
    /// The attributes' names.
    pub attributes: Vec<String>,
}

/// A region that some attributes of an object are updated with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UpdateRegion {
    /// The region's handle.
    pub handle: String,
    /// The attributes' names.
    pub attributes: Vec<String>,
    /// What it covers, with the FOM's default ranges on the class's other dimensions.
    pub ranges: Vec<DimensionRange>,
}

/// A region, and what it is used for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegionStatus {
    /// Its handle: that of its creator, a dash and a serial number.
    pub handle: String,
    /// Its creator's name.
    pub federate: String,
    /// Its ranges. There are none until they have been committed.
    pub ranges: Vec<DimensionRange>,
    /// The classes that are subscribed to with it.
    pub subscriptions: Vec<String>,
    /// How many objects are updated with it.
    pub objects: usize,
}

/// A half-open range on one dimension.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DimensionRange {
    /// The dimension's name.
    pub dimension: String,
    /// The first coordinate in the range.
    pub lower: u32,
    /// The first coordinate beyond it.
    pub upper: u32,
    /// The dimension's upper bound.
    pub bound: u32,
}

impl std::fmt::Display for DimensionRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}..{}", self.dimension, self.lower, self.upper)
    }
}
