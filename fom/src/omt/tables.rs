//! The small tables: dimensions, time, tags, synchronizations, transportations, rates, switches.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::{About, Capability, ResignAction, Stated};
use crate::Switch;

/// The rows of the tags table.
pub(crate) const TAGS: [&str; 7] = [
    "updateReflectTag",
    "sendReceiveTag",
    "deleteRemoveTag",
    "divestitureRequestTag",
    "divestitureCompletionTag",
    "acquisitionRequestTag",
    "requestUpdateTag",
];

/// A dimension. A merged model always has its upper bound and default range.
#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    /// Place and notes. The semantics are those of the normalized value.
    pub about: About,
    /// The datatypes that go into the normalization. Before 2025 there is at most one.
    pub input_datatypes: Vec<String>,
    /// What goes into the normalization, in prose.
    pub input_description: Option<String>,
    /// The normalization function, in prose.
    pub normalization: Option<String>,
    /// Coordinates lie below this.
    pub upper_bound: Option<Stated<u32>>,
    /// What a region that leaves the dimension out covers.
    pub default_range: Option<Stated<DefaultRange>>,
}

impl Dimension {
    pub(crate) fn new(about: About) -> Self {
        Self {
            about,
            input_datatypes: Vec::new(),
            input_description: None,
            normalization: None,
            upper_bound: None,
            default_range: None,
        }
    }
}

/// What a region covers along a dimension that it leaves out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DefaultRange {
    /// The dimension plays no part in matching that region.
    Excluded,
    /// This range, which is never empty.
    Range(Range<u32>),
}

impl fmt::Display for DefaultRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Excluded => f.write_str("Excluded"),
            Self::Range(range) => write!(f, "[{}..{})", range.start, range.end),
        }
    }
}

/// A row of the time table or the tags table.
#[derive(Clone, Debug, PartialEq)]
pub struct Representation {
    /// Place, semantics and notes.
    pub about: About,
    /// The datatype of the time or tag.
    pub datatype: Option<String>,
}

/// A synchronization point.
#[derive(Clone, Debug, PartialEq)]
pub struct Synchronization {
    /// Place, semantics and notes.
    pub about: About,
    /// The datatype of its tag.
    pub datatype: Option<String>,
    /// What a federate can do with it.
    pub capability: Option<Capability>,
}

/// A transportation type. A merged model always says whether it is reliable.
#[derive(Clone, Debug, PartialEq)]
pub struct Transportation {
    /// Place, semantics and notes.
    pub about: About,
    /// Whether every message must arrive.
    pub reliable: Option<Stated<bool>>,
}

/// An update rate. A merged model always has its value.
#[derive(Clone, Debug, PartialEq)]
pub struct UpdateRate {
    /// Place, semantics and notes.
    pub about: About,
    /// Updates a second: finite, and not negative.
    pub rate: Option<Stated<f64>>,
}

/// The switches that modules state. [`Switches`](crate::Switches) has the defaults too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SwitchTable {
    /// Those that are on or off.
    pub flags: BTreeMap<Switch, Stated<bool>>,
    /// The automatic resign action.
    pub automatic_resign_action: Option<Stated<ResignAction>>,
}
