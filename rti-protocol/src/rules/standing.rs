//! What a federate's SDK must be told when a restore puts it in a saved federate's place.

use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Clock, Lingering, Owned, Publications, Regions};
use crate::*;

/// All of one federate's state that its SDK keeps a copy of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// Who it is.
    pub membership: Membership,
    /// The merged object model.
    pub fdd: Arc<Fdd>,
    /// Its time state.
    pub clock: Clock,
    /// What it publishes.
    pub publications: Publications,
    /// Its regions.
    pub regions: Regions,
    /// The objects that it knows, grouped by what it owns of them.
    pub objects: Vec<(Owned, Vec<KnownObject>)>,
    /// Those of them that are deleted at a time that it has not reached.
    pub lingering: Lingering,
    /// The open synchronization points that it has achieved.
    pub achieved: BTreeSet<String>,
    /// The highest serial among the objects that it has registered.
    pub registered: u32,
    /// The highest serial among its timestamp-order messages.
    pub sent: u64,
}

/// An object as one federate knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownObject {
    /// The object.
    pub object: ObjectInstanceHandle,
    /// Its known class.
    pub class: ObjectClassHandle,
    /// Its name.
    pub name: String,
}

impl Standing {
    /// The standing of a federate that has just joined.
    pub fn new(Admission { membership, fdd }: Admission) -> Self {
        Self {
            clock: Clock::new(membership.time_type),
            regions: Regions::new(membership.federate),
            membership: *membership,
            fdd,
            publications: Publications::default(),
            objects: Vec::new(),
            lingering: Lingering::default(),
            achieved: BTreeSet::new(),
            registered: 0,
            sent: 0,
        }
    }
}
