//! Thinning best-effort updates to the rate that each subscriber asked for.

use std::{collections::BTreeMap, time::Duration};

use rti_protocol::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::declarations::Rate;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Meters {
    /// The wall time, from any fixed start.
    pub now: Duration,
    /// When each attribute was last let through.
    passed: FxHashMap<(FederateHandle, ObjectInstanceHandle), BTreeMap<AttributeHandle, Duration>>,
}

impl Meters {
    /// Whether an update of `attribute` may go to `federate` now. If so, it counts as gone.
    pub fn pass(
        &mut self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
        attribute: AttributeHandle,
        rate: &Rate,
    ) -> bool {
        let Rate::Limited { hertz, .. } = *rate else { return true };
        let passed = self.passed.entry((federate, object)).or_default();
        let since = |&last: &Duration| self.now.saturating_sub(last).as_secs_f64();
        let due = passed.get(&attribute).is_none_or(|last| since(last) >= hertz.recip());
        if due {
            passed.insert(attribute, self.now);
        }
        due
    }

    pub fn forget(&mut self, federate: FederateHandle, object: ObjectInstanceHandle) {
        self.passed.remove(&(federate, object));
    }

    pub fn clear(&mut self) {
        self.passed.clear();
    }
}
