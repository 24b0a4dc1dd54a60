//! How far a save or a restore has got.

use std::{collections::BTreeMap, time::Duration};

use rti_protocol::{rules::Pause, *};
use serde::{Deserialize, Serialize};

use crate::snapshot::Snapshot;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Saves {
    /// It outlives a restore that fails.
    pub save: Option<Save>,
    pub restore: Option<Restore>,
    /// How the latest of either ended, for an operator who waits for that.
    pub ended: Option<admin::Ended>,
    /// The wall time of the latest request to restore.
    pub restore_since: Duration,
    /// That of the latest restore or reopening. The waits that it brought back count from then.
    pub restored: Duration,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Save {
    pub label: String,
    pub time: Option<Tick>,
    /// Those who have been told. Until there is one, another request replaces this one.
    pub told: BTreeMap<FederateHandle, SaveStatus>,
    /// The disk has the last word from here on.
    pub storing: bool,
    /// The wall time of the request or, for a timed save, at which the first federate was told.
    pub since: Duration,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Restore {
    Loading { requester: FederateHandle, label: String },
    Begun { snapshot: Box<Snapshot<'static>>, members: BTreeMap<FederateHandle, Successor> },
}

/// A member's part in a restore.
#[derive(Debug, Serialize, Deserialize)]
pub struct Successor {
    /// The saved federate whose place it takes.
    pub of: FederateHandle,
    pub done: bool,
}

impl Saves {
    pub fn end(&mut self, label: &str, failure: Option<String>) {
        self.ended = Some(admin::Ended { label: label.into(), failure });
    }

    /// The save, once somebody has been told of it.
    pub fn initiated(&mut self) -> Option<&mut Save> {
        self.save.as_mut().filter(|save| !save.told.is_empty())
    }

    /// What the federation as a whole is in the middle of.
    #[inline]
    pub fn pause(&self) -> Option<Pause> {
        match (&self.restore, &self.save) {
            (Some(Restore::Begun { .. }), _) => Some(Pause::Restore),
            (_, Some(save)) if !save.told.is_empty() => Some(Pause::Save),
            _ => None,
        }
    }

    /// The save that is still to be announced to somebody, unless a restore is in the way.
    pub fn pending(&self) -> Option<&Save> {
        self.save.as_ref().filter(|save| self.restore.is_none() && !save.storing)
    }
}
