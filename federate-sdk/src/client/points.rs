//! The synchronization points that a federate has achieved.

use std::collections::BTreeSet;

use rti_protocol::FederateHandleSet;

/// A federate's part in the open synchronization points.
#[derive(Clone, Debug, Default)]
pub struct Points {
    achieved: BTreeSet<String>,
    /// The point that `synchronize` waits for, and its outcome once that has been taken.
    awaited: Option<(String, Option<FederateHandleSet>)>,
}

impl From<BTreeSet<String>> for Points {
    fn from(achieved: BTreeSet<String>) -> Self {
        Self { achieved, awaited: None }
    }
}

impl Points {
    /// Whether it has achieved an open synchronization point.
    pub fn has_achieved(&self, label: &str) -> bool {
        self.achieved.contains(label)
    }

    /// Begins or goes on with a wait for a synchronization point. Gives the point's outcome if the
    /// program has taken that callback itself since the wait began, and that ends the wait.
    pub fn await_point(&mut self, label: &str) -> Option<FederateHandleSet> {
        let outcome =
            self.awaited.take().filter(|awaited| awaited.0 == label).and_then(|awaited| awaited.1);
        self.awaited = outcome.is_none().then(|| (label.to_owned(), None));
        outcome
    }

    pub(super) fn achieved(&mut self, label: &str) {
        self.achieved.insert(label.to_owned());
    }

    pub(super) fn synchronized(&mut self, label: &str, failed: &FederateHandleSet) {
        self.achieved.remove(label);
        if let Some((_, outcome)) = self.awaited.as_mut().filter(|awaited| awaited.0 == label) {
            *outcome = Some(failed.clone());
        }
    }
}
