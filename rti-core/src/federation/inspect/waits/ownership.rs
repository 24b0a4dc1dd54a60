//! Waits for attributes to change hands.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use rti_protocol::{admin::WaitKind, *};

use super::{
    super::{
        SAMPLE,
        wording::{counted, list},
    },
    Blockage, Federation,
};
use crate::ownership::{Key, Pending};

impl Federation {
    /// One wait for all that a federate wants of one owner, or offers to the same federates.
    pub(super) fn ownership_waits(&self) -> Vec<Blockage> {
        let mut groups = BTreeMap::<_, (Vec<Key>, Duration)>::new();
        for (key, pending, made) in self.transfers.pending().take(SAMPLE) {
            if let Some(owner) = self.objects.get(key.0).and_then(|object| object.owner_of(key.1)) {
                let (keys, since) =
                    groups.entry((owner.federate, pending)).or_insert((Vec::new(), made));
                keys.push(key);
                *since = made.min(*since);
            }
        }
        let wait = |((owner, pending), (keys, since)): (_, (Vec<Key>, _))| {
            let (shares, name) = (self.shares(&keys), self.name(owner));
            let mut wait = match pending {
                Pending::Release(candidate) | Pending::Confirmation(candidate) => Blockage::new(
                    WaitKind::Ownership,
                    &[candidate],
                    since,
                    format!("to acquire {shares}"),
                ),
                Pending::Taker(_) => Blockage::new(
                    WaitKind::Ownership,
                    &[owner],
                    since,
                    format!("to divest {shares}"),
                ),
            };
            match pending {
                Pending::Release(_) => wait.blame(
                    &[owner],
                    format!("the owner, {name}, has not answered the request to release"),
                ),
                Pending::Confirmation(_) => wait.blame(
                    &[owner],
                    format!("the owner, {name}, has not confirmed its divestiture"),
                ),
                Pending::Taker(offered) => self.blame_takers(&mut wait, owner, offered),
            }
            wait
        };
        groups.into_iter().map(wait).collect()
    }

    fn blame_takers(
        &self,
        wait: &mut Blockage,
        owner: FederateHandle,
        offered: &BTreeSet<FederateHandle>,
    ) {
        let mut takers = self.members.handles();
        takers.retain(|federate| *federate != owner && offered.contains(federate));
        wait.blame(&takers, format!("{} not taken up the offer", self.who(&takers, "has", "have")));
        if takers.is_empty() {
            wait.note("no other federate both knows the object and publishes what is offered");
        }
    }

    /// "Position and Fuel of tug-1 and 2 more objects". There is at least one key, and they are sorted.
    fn shares(&self, keys: &[Key]) -> String {
        let attributes = self.attribute_names(BTreeSet::from_iter(keys.iter().map(|key| key.1)));
        let (first, objects) = (keys[0].0, keys.chunk_by(|a, b| a.0 == b.0).count() as u64);
        let shares = format!("{} of {}", list(&attributes), self.objects[first].name(first));
        match objects - 1 {
            0 => shares,
            more => format!("{shares} and {}", counted(more, "more object")),
        }
    }
}
