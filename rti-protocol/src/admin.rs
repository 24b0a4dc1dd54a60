//! What the admin API reports. These types are its JSON.

use serde::{Deserialize, Serialize};

use crate::LogicalTime;

/// A running federation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FederationStatus {
    /// The federation's name.
    pub name: String,
    /// `HLAfloat64Time` or `HLAinteger64Time`.
    pub time_type: String,
    /// How many federates are joined.
    pub federates: usize,
    /// How many object instances some federate knows.
    pub objects: usize,
}

/// A member of a federation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FederateStatus {
    /// Its handle.
    pub handle: u32,
    /// Its name.
    pub name: String,
    /// The type it joined with.
    #[serde(rename = "type")]
    pub federate_type: String,
    /// Whether it is time-regulating.
    pub regulating: bool,
    /// Whether it is time-constrained.
    pub constrained: bool,
    /// The time it was last granted.
    pub time: Time,
    /// The time it has asked for and not been granted.
    pub requested_time: Option<Time>,
    /// Its lookahead, if it is regulating.
    pub lookahead: Option<Time>,
    /// The bound that the others put on it, if any of them regulates.
    pub galt: Option<Time>,
    /// How many messages wait for it to advance.
    pub held_messages: usize,
}

/// A logical time or interval as a plain JSON number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Time {
    /// In a federation with integer time.
    Integer(i64),
    /// In a federation with floating-point time.
    Float(f64),
}

impl From<LogicalTime> for Time {
    fn from(time: LogicalTime) -> Self {
        match time {
            LogicalTime::Integer64(value) => Self::Integer(value),
            LogicalTime::Float64(value) => Self::Float(value),
        }
    }
}

impl From<Time> for LogicalTime {
    fn from(time: Time) -> Self {
        match time {
            Time::Integer(value) => Self::Integer64(value),
            Time::Float(value) => Self::Float64(value),
        }
    }
}
