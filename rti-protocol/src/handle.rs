//! Handles for what comes into being while a federation runs. Those of the FOM are in `fom`.
//!
//! Whatever a federate creates is numbered by that federate, under its own handle. It therefore
//! needs no answer from the RTI, and no handle is ever used twice.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Tick;

/// In place of a serial, this has the RTI pick the next one, as the Federate Protocol needs.
pub const NEXT_SERIAL: u32 = 0;

/// A federate's membership of one federation execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FederateHandle(pub u32);

impl FederateHandle {
    /// Stands for the RTI itself, as the producer and owner of the MOM.
    pub const RTI: Self = Self(0);
}

/// An object instance. It is the same at every federate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectInstanceHandle {
    /// The federate that registered the object.
    pub registrar: FederateHandle,
    /// Which of that federate's registrations it was.
    pub serial: u32,
}

impl ObjectInstanceHandle {
    /// The name of an object that was registered without one. Names that begin with `HLA` cannot
    /// be reserved, so it never clashes.
    pub fn generated_name(self) -> String {
        format!("HLAobject{self}")
    }

    /// The object that would bear `name` if it was registered without one.
    pub fn from_generated_name(name: &str) -> Option<Self> {
        let (registrar, serial) = name.strip_prefix("HLAobject")?.split_once('-')?;
        let registrar = FederateHandle(registrar.parse().ok()?);
        let object = Self { registrar, serial: serial.parse().ok()? };
        (object.generated_name() == name).then_some(object)
    }
}

/// A region. Only its creator can use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RegionHandle {
    /// The federate that created the region.
    pub creator: FederateHandle,
    /// Which of that federate's regions it is.
    pub serial: u32,
}

/// A message sent in timestamp order. Handles sort in the order of delivery: by time, then by
/// sender, then by order of sending, so that runs repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MessageRetractionHandle {
    /// The message's timestamp.
    pub time: Tick,
    /// The federate that sent it.
    pub sender: FederateHandle,
    /// Which of that federate's timestamp-order messages it was.
    pub serial: u64,
}

impl fmt::Display for FederateHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for ObjectInstanceHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.registrar, self.serial)
    }
}

impl fmt::Display for RegionHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.creator, self.serial)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_exact_generated_name_leads_back_to_its_object() {
        let object = ObjectInstanceHandle { registrar: FederateHandle(3), serial: 17 };
        assert_eq!(ObjectInstanceHandle::from_generated_name("HLAobject3-17"), Some(object));
        for other in ["HLAobject03-17", "HLAobject3-+17", "HLAobject3", "object3-17"] {
            assert_eq!(ObjectInstanceHandle::from_generated_name(other), None);
        }
    }
}
