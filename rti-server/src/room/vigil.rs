//! Logging the waits that have grown long, each once.
//!
//! A wait can begin only in a turn, so a turn sets an alarm unless one is set. A busy federation is
//! thus looked at about once in each period, and an idle one not at all.

use std::time::Duration;

use rti_protocol::admin::{Printable, Wait};
use tokio::runtime::Handle;

use super::{Door, door::Mail};
use crate::Directory;

/// The room also looks for dead hosts at each review, so they are never further apart than this.
const LONGEST: Duration = Duration::from_secs(10);

pub struct Vigil {
    long: Duration,
    door: Door,
    alarms: Handle,
    is_set: bool,
    /// The wall time of the latest review. Whatever was long by then has been logged.
    reviewed: Duration,
}

impl Vigil {
    pub fn new(directory: &Directory, door: Door) -> Self {
        let (long, alarms) = (directory.config().long_wait, directory.threads().alarms().clone());
        Self { long, door, alarms, is_set: false, reviewed: Duration::ZERO }
    }

    /// The federation has taken a turn.
    #[inline]
    pub fn stir(&mut self) {
        if !self.is_set {
            self.set(self.long);
        }
    }

    #[cold]
    fn set(&mut self, delay: Duration) {
        self.is_set = true;
        let door = self.door.clone();
        self.alarms.spawn(async move {
            tokio::time::sleep(delay.min(LONGEST)).await;
            door.post(Mail::Review);
        });
    }

    /// The alarm has gone off. `waits` come longest first.
    pub fn review(&mut self, now: Duration, waits: Vec<Wait>) {
        let unreviewed = now - std::mem::replace(&mut self.reviewed, now);
        self.is_set = false;
        for Wait { kind, seconds, explanation, .. } in waits {
            let waited = Duration::from_secs_f64(seconds);
            if waited < self.long {
                // Many waits that began one after another are reviewed together.
                return self.set((self.long - waited).max(self.long / 10));
            }
            if waited < self.long + unreviewed {
                tracing::warn!(kind = kind.name(), "{}", Printable(&explanation));
            }
        }
    }
}
