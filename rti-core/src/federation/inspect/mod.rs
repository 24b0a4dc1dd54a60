//! What an operator can see of a federation. Looking changes nothing.
//!
//! It happens between two turns, on the federation's thread. So whatever can come by the hundred
//! thousand is paged, searched in slices, or judged from a [`SAMPLE`].

mod classes;
mod members;
mod objects;
mod progress;
mod silence;
mod waits;
mod wording;

use std::{collections::BTreeMap, time::Duration};

use rti_protocol::*;

pub use self::objects::Search;
use super::Federation;
use crate::{ByFederate, mom::Traffic};

/// The most objects, regions, requests or held messages that an explanation goes through.
const SAMPLE: usize = 10_000;

/// What only the RTI around a federation knows of its members.
pub type Connections = BTreeMap<FederateHandle, Connection>;

/// A member's connection. Its wall times count from the same start as those of [`Federation::tick`].
#[derive(Clone, Debug)]
pub struct Connection {
    /// How many bytes of output it has not taken.
    pub unwritten: usize,
    /// Present while the member's sends are held up.
    pub stall: Option<Stall>,
    /// Present while it waits to be resumed.
    pub outage: Option<Outage>,
}

/// A sender that is out of credit.
#[derive(Clone, Debug)]
pub struct Stall {
    /// When it ran out.
    pub since: Duration,
    /// Those who must read for it to come back.
    pub readers: Vec<Reader>,
}

/// Somebody who can hold up senders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reader {
    /// A member that they send to.
    Member(FederateHandle),
    /// The reader of a lossless tap.
    Recorder,
}

/// A connection that has dropped.
#[derive(Clone, Debug)]
pub struct Outage {
    /// When it did.
    pub since: Duration,
    /// When its federate will count as lost.
    pub until: Duration,
}

impl Federation {
    fn name(&self, federate: FederateHandle) -> &str {
        if federate == FederateHandle::RTI { "the RTI" } else { &self.members[federate].name }
    }

    fn names(&self, federates: &[FederateHandle]) -> Vec<String> {
        federates.iter().map(|&federate| self.name(federate).to_owned()).collect()
    }

    fn attribute_names(&self, all: impl IntoIterator<Item = AttributeHandle>) -> Vec<String> {
        all.into_iter().filter_map(|it| Some(self.fdd.attribute(it)?.name.clone())).collect()
    }

    fn logical(&self, tick: Tick) -> LogicalTime {
        self.time.time_type().time(tick)
    }

    /// Each member's counts, with the messages that are still counted on their routes.
    fn traffic(&self) -> ByFederate<Traffic> {
        let settled = self.members.iter().map(|(it, _)| (it, self.mom[it].traffic.clone()));
        let mut all: ByFederate<Traffic> = settled.collect();
        for route in self.routes.iter() {
            route.parties().for_each(|federate| all[&federate].add_route(federate, route));
        }
        all
    }
}
