//! Federations and their members.

use serde::{Deserialize, Serialize};

use super::Time;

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
    /// The updates and interactions that it has sent since it joined.
    pub sent: u64,
    /// The reflections and interactions that it has been given since it joined.
    pub received: u64,
    /// The state of its connection.
    pub link: Link,
    /// The output that its connection has not taken yet.
    pub unwritten_bytes: usize,
    /// The latest of its calls that the RTI has refused, oldest first.
    pub exceptions: Vec<Exception>,
}

/// The state of a member's connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// It keeps up with what it is sent.
    #[default]
    Up,
    /// It has fallen behind, which slows those who send it reliable data.
    Congested,
    /// It has dropped, and may yet be resumed.
    Dropped,
}

/// A call that the RTI has refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exception {
    /// The service that was called.
    pub service: String,
    /// The standard's name for the exception.
    pub exception: String,
    /// Its cause.
    pub details: String,
    /// How long ago it was.
    pub seconds_ago: f64,
}
