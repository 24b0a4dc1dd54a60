//! Remembering PDUs for a moment, to know them when they come back.

use std::{
    hash::BuildHasher,
    time::{Duration, Instant},
};

use foldhash::{HashSet, quality::RandomState};

use crate::dis;

/// The PDUs of the last one or two periods. Headers do not count: another gateway writes its own.
pub struct Recent {
    hasher: RandomState,
    periods: [HashSet<u64>; 2],
    since: Instant,
}

impl Default for Recent {
    fn default() -> Self {
        Self { hasher: RandomState::default(), periods: Default::default(), since: Instant::now() }
    }
}

impl Recent {
    const PERIOD: Duration = Duration::from_secs(1);

    pub fn insert(&mut self, pdu: &[u8]) {
        self.periods[0].insert(self.print(pdu));
    }

    pub fn contains(&self, pdu: &[u8]) -> bool {
        let print = self.print(pdu);
        self.periods.iter().any(|period| period.contains(&print))
    }

    pub fn age(&mut self, now: Instant) {
        if now - self.since >= Self::PERIOD {
            self.since = now;
            self.periods.reverse();
            self.periods[0].clear();
        }
    }

    fn print(&self, pdu: &[u8]) -> u64 {
        self.hasher.hash_one(dis::content(pdu))
    }
}
