//! What an operator can have a federation do.

use std::collections::BTreeMap;

use fom::encoding::dynamic::Value;
use serde::{Deserialize, Serialize};

use super::Time;
use crate::TimeType;

/// The body of a request to steer.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase", deny_unknown_fields)]
pub enum Order {
    /// Creates the federation.
    Create {
        /// Its FOM modules.
        modules: Vec<ModuleFile>,
        /// A MIM other than the standard one.
        mim: Option<ModuleFile>,
        /// `Float64`, which is the default, or `Integer64`.
        #[serde(default)]
        time_type: TimeType,
    },
    /// Destroys the federation.
    Destroy {
        /// Evicts its members first. Otherwise it must have none.
        #[serde(default)]
        evict: bool,
    },
    /// Resigns a member by its automatic resign directive.
    Evict {
        /// Its name.
        federate: String,
        /// What it is told.
        reason: Option<String>,
    },
    /// Begins a save.
    Save {
        /// Its label.
        label: String,
        /// The logical time to save at.
        time: Option<Time>,
    },
    /// Begins a restore.
    Restore {
        /// The save's label.
        label: String,
    },
    /// Gives up the restore or the save that is under way, or a save that is yet to begin.
    Abort {},
    /// Holds every grant.
    Pause {},
    /// Lets the earliest of the held grants go, and holds those beyond it.
    Step {},
    /// Holds the grants beyond a time.
    Break {
        /// The last time that is granted.
        time: Time,
    },
    /// Ends a pause or a break.
    Resume {},
    /// Keeps logical time from running ahead of the wall clock.
    Pace {
        /// Units of logical time in a second, or `None` for no pace.
        rate: Option<f64>,
    },
    /// Sends an interaction in receive order, with the RTI as its producer.
    Send {
        /// Its class.
        class: String,
        /// By name, in the form of [`fom::encoding::dynamic`]. Hex digits where the FOM gives no layout.
        #[serde(default)]
        parameters: BTreeMap<String, Value>,
        /// Its tag.
        #[serde(default)]
        tag: String,
    },
}

/// A FOM module as it is on disk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModuleFile {
    /// Its designator.
    pub name: String,
    /// Its bytes, in hex digits.
    #[serde(with = "hex")]
    pub content: Vec<u8>,
}

/// How a federation is being steered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Steering {
    /// No grant is given.
    pub paused: bool,
    /// No grant beyond this is given.
    pub break_at: Option<Time>,
    /// Units of logical time in a second.
    pub pace: Option<f64>,
    /// The members whose grants are held for one of those reasons.
    pub held: Vec<String>,
    /// How the latest save or restore ended. An order to save or restore clears it.
    pub ended: Option<Ended>,
    /// In the answer to [`Order::Send`], who gets the interaction.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receivers: Option<Vec<String>>,
}

/// The end of a save or a restore.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ended {
    /// The save's label.
    pub label: String,
    /// Why it failed, if it did.
    pub failure: Option<String>,
}
