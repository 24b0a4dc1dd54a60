//! What all members must get through together: synchronization points, saves and restores.

use serde::{Deserialize, Serialize};

use super::Time;

/// An open synchronization point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PointStatus {
    /// Its label.
    pub label: String,
    /// The federates that have achieved it.
    pub achieved: Vec<String>,
    /// The rest of its set.
    pub awaited: Vec<String>,
}

/// A federation's saves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavesStatus {
    /// The save that has been requested and has not ended.
    pub saving: Option<Progress>,
    /// The restore that has been requested and has not ended.
    pub restoring: Option<Progress>,
    /// The saves on disk, oldest first.
    pub stored: Vec<StoredSave>,
}

/// How far a save or a restore has got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The save's label.
    pub label: String,
    /// The logical time of the save, if it has one.
    pub time: Option<Time>,
    /// The federates that have not been told yet.
    pub untold: Vec<String>,
    /// Those that have been told, and have not reported that they are done.
    pub working: Vec<String>,
    /// Those that have.
    pub done: Vec<String>,
}

/// A save on disk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredSave {
    /// Its label, unless the file is too damaged to tell.
    pub label: Option<String>,
    /// The file, within the daemon's data folder. In a cluster, the object's name.
    pub file: String,
    /// The file's size.
    pub bytes: u64,
    /// How long ago it was written.
    pub seconds_ago: f64,
}
