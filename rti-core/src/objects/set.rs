//! A set of objects. Handles come in runs, so one takes about a bit.

use roaring::RoaringTreemap;
use rti_protocol::{FederateHandle, ObjectInstanceHandle};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ObjectSet(RoaringTreemap);

fn number(object: ObjectInstanceHandle) -> u64 {
    u64::from(object.registrar.0) << 32 | u64::from(object.serial)
}

impl ObjectSet {
    pub fn insert(&mut self, object: ObjectInstanceHandle) {
        self.0.insert(number(object));
    }

    pub fn remove(&mut self, object: ObjectInstanceHandle) {
        self.0.remove(number(object));
    }

    pub fn contains(&self, object: ObjectInstanceHandle) -> bool {
        self.0.contains(number(object))
    }

    pub fn count(&self) -> usize {
        self.0.len() as usize
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = ObjectInstanceHandle> {
        self.0.iter().map(|number| ObjectInstanceHandle {
            registrar: FederateHandle((number >> 32) as u32),
            serial: number as u32,
        })
    }
}
