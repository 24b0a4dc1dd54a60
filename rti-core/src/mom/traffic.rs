//! What one member has sent and received. Every message is counted, so counting is an array index.

use rti_protocol::{FederateHandle, TransportationTypeHandle};
use serde::{Deserialize, Serialize};

use crate::routes::{Kind, Route};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Traffic {
    /// Calls, however many messages each became.
    pub updates: u64,
    pub updates_sent: Tally,
    pub reflections_received: Tally,
    pub interactions_sent: Tally,
    pub interactions_received: Tally,
    pub directed_sent: Tally,
    pub directed_received: Tally,
    pub objects_updated: Counts,
    pub objects_reflected: Counts,
    pub registered: u64,
    pub discovered: u64,
    pub deleted: u64,
    pub removed: u64,
}

/// A count for each class, by the number of its handle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Counts(Vec<u64>);

/// Counts for either of the transportation types that messages travel by.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally([Counts; 2]);

impl Traffic {
    /// Counts the messages that have taken a route from or to `federate`, whose traffic this is.
    pub fn add_route(&mut self, federate: FederateHandle, route: &Route) {
        let (tally, class) = match (&route.kind, federate == route.delivery.producer) {
            (Kind::Update(shape), true) => {
                self.updates += route.taken;
                (&mut self.updates_sent, shape.class().0)
            }
            (Kind::Update(shape), false) => (&mut self.reflections_received, shape.class().0),
            (Kind::Interaction(class), true) => (&mut self.interactions_sent, class.0),
            (Kind::Interaction(class), false) => (&mut self.interactions_received, class.0),
        };
        tally.by(route.delivery.transportation).add_many(class, route.taken);
    }
}

impl Counts {
    #[inline]
    pub fn add(&mut self, class: u32) {
        self.add_many(class, 1);
    }

    #[inline]
    pub fn add_many(&mut self, class: u32, count: u64) {
        let class = class as usize;
        if class >= self.0.len() {
            // A file may name any class, and a failed allocation would end every federation.
            assert!(class < 1 << 22, "no model has a class {class}");
            self.0.resize(class + 1, 0);
        }
        self.0[class] += count;
    }

    /// The classes that have a count, each with it.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u64)> {
        (0..).zip(self.0.iter().copied()).filter(|entry| entry.1 > 0)
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl Tally {
    #[inline]
    pub fn add(&mut self, transportation: TransportationTypeHandle, class: u32) {
        self.by(transportation).add(class);
    }

    #[inline]
    pub fn by(&mut self, transportation: TransportationTypeHandle) -> &mut Counts {
        &mut self.0[usize::from(transportation == TransportationTypeHandle::BEST_EFFORT)]
    }

    pub fn iter(&self) -> impl Iterator<Item = (TransportationTypeHandle, &Counts)> {
        [TransportationTypeHandle::RELIABLE, TransportationTypeHandle::BEST_EFFORT]
            .into_iter()
            .zip(&self.0)
    }

    /// The count for one class, by either transportation type.
    pub fn of(&self, class: u32) -> u64 {
        self.0.iter().filter_map(|counts| counts.0.get(class as usize)).sum()
    }

    pub fn total(&self) -> u64 {
        self.0.iter().map(Counts::total).sum()
    }
}

#[test]
#[should_panic = "no model has a class"]
fn no_room_is_made_for_a_class_that_cannot_be() {
    Counts::default().add(u32::MAX);
}
