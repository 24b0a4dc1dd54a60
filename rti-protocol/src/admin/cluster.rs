//! The nodes of a cluster.

use serde::{Deserialize, Serialize};

/// The daemons that are one RTI.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterStatus {
    /// The id of the node that was asked.
    pub asked: String,
    /// All of them, by id.
    pub nodes: Vec<NodeStatus>,
    /// The federations whose home has gone, and that no other node has taken over yet.
    pub homeless: Vec<String>,
}

/// One of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeStatus {
    /// It has a new one at each start.
    pub id: String,
    /// Its machine's name.
    pub host: String,
    /// Where it accepts federates.
    pub listen: Option<String>,
    /// Whether it has been told to be no federation's home.
    pub draining: bool,
    /// The federations whose home it is, by name.
    pub federations: Vec<String>,
}
