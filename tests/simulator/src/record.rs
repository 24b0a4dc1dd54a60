//! What a run leaves behind: counts of what it reached, a digest of its bytes, and its last events.

use std::{
    collections::{BTreeMap, VecDeque},
    fmt,
    hash::{DefaultHasher, Hasher},
    ops::AddAssign,
};

use rustc_hash::FxHashMap;

/// How often each thing happened. Accepted calls and callbacks are counted under their names in the
/// service table.
#[derive(Debug, Default)]
pub struct Tally(FxHashMap<&'static str, u64>);

impl Tally {
    /// How often `what` happened.
    pub fn of(&self, what: &str) -> u64 {
        self.0.get(what).copied().unwrap_or(0)
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        for (what, count) in other.0 {
            *self.0.entry(what).or_default() += count;
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sorted = BTreeMap::from_iter(&self.0);
        sorted.into_iter().try_for_each(|(what, count)| writeln!(f, "{count:>12} {what}"))
    }
}

#[derive(Default)]
pub struct Record {
    pub tally: Tally,
    digest: DefaultHasher,
    story: VecDeque<String>,
    /// How many events the story keeps.
    tail: usize,
}

impl Record {
    pub fn new(tail: usize) -> Self {
        Self { tail, ..Self::default() }
    }

    pub fn count(&mut self, what: &'static str) {
        *self.tally.0.entry(what).or_default() += 1;
    }

    pub fn absorb(&mut self, bytes: &[u8]) {
        self.digest.write(bytes);
    }

    pub fn digest(&self) -> u64 {
        self.digest.finish()
    }

    pub fn note(&mut self, event: fmt::Arguments<'_>) {
        if self.tail == 0 {
            return;
        }
        if self.story.len() == self.tail {
            self.story.pop_front();
        }
        let line = format!("{:>7} {event}", self.tally.of("step"));
        self.story.push_back(CLUTTER.iter().fold(line, |line, word| line.replace(word, "")));
    }

    pub fn into_story(self) -> Vec<String> {
        self.story.into()
    }
}

/// What `Debug` prints that the names of the fields have said already.
const CLUTTER: [&str; 14] = [
    "ObjectInstanceHandle ",
    "MessageRetractionHandle ",
    "RegionHandle ",
    "FederateHandle",
    "AttributeHandle",
    "ObjectClassHandle",
    "InteractionClassHandle",
    "DimensionHandle",
    "TransportationTypeHandle",
    "registrar: ",
    "creator: ",
    "serial: ",
    "Float64",
    "Integer64",
];
