//! What the RTI keeps for the management object model (MOM) alone. Most of what the MOM tells is
//! read from the other parts of a federation when somebody asks.

mod catalog;
pub mod encoding;
mod invocation;
mod traffic;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use fom::Module;
use rti_protocol::*;
use serde::{Deserialize, Serialize};

pub use self::{
    catalog::Catalog,
    invocation::Invocation,
    traffic::{Counts, Tally, Traffic},
};
use crate::ByFederate;

/// The object that stands for the federation.
pub const FEDERATION: ObjectInstanceHandle =
    ObjectInstanceHandle { registrar: FederateHandle::RTI, serial: 1 };

/// The object that stands for a member.
pub fn object_of(federate: FederateHandle) -> ObjectInstanceHandle {
    ObjectInstanceHandle { serial: FEDERATION.serial + federate.0, ..FEDERATION }
}

/// The member that one of the RTI's objects stands for.
pub fn federate_of(object: ObjectInstanceHandle) -> Option<FederateHandle> {
    (object != FEDERATION).then(|| FederateHandle(object.serial - FEDERATION.serial))
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mom {
    ledgers: ByFederate<Ledger>,
    /// The text of every module that anybody has joined with, once.
    texts: Vec<Arc<str>>,
    pub last_save: Option<SavePoint>,
    /// The conditional attributes as last told, of the members whose objects somebody knows.
    pub told_of_federates: BTreeMap<FederateHandle, Conditions>,
    pub told_of_federation: Option<Outline>,
    /// How many timestamped messages the RTI has sent in members' names.
    pub stamped: u64,
    /// The number of each federate's next service report.
    pub serials: BTreeMap<FederateHandle, u64>,
    /// When each periodic report is due.
    #[serde(default)]
    schedule: BTreeSet<(Duration, FederateHandle)>,
    /// A conditional attribute may have changed.
    #[serde(default)]
    pub stale: bool,
    /// The members whose service reports somebody reads. Only a join or a restore changes it
    /// within an input.
    #[serde(default)]
    pub audited: BTreeMap<FederateHandle, Sink>,
    #[serde(default)]
    pub audited_is_stale: bool,
    /// The present input's calls that are to be reported.
    #[serde(skip)]
    pub invoked: Vec<(FederateHandle, Invocation)>,
    /// The member in whose name the present call is made.
    #[serde(skip)]
    pub acting_for: Option<FederateHandle>,
}

/// What the MOM knows of one member.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub host: String,
    /// The modules that it joined with: each designator, and the number of its text.
    pub modules: Vec<(String, usize)>,
    pub traffic: Traffic,
    pub stopwatch: Stopwatch,
    /// A switch of the 2010 edition. Later federates always learn the producer.
    pub conveys_producer: bool,
    pub has_report_file: bool,
    /// Between periodic reports. Zero for none.
    period: Duration,
    #[serde(default)]
    due: Duration,
}

/// The wall time that a member has spent in either state of its time manager.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stopwatch {
    /// Granted, and advancing.
    spent: [Duration; 2],
    advancing: bool,
    #[serde(default)]
    since: Duration,
}

/// The label and time of a save.
pub type SavePoint = (String, Option<Tick>);

/// The values of a member's conditional attributes.
pub type Conditions = [i32; 16];

/// What the federation's conditional attributes follow from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// How many there are, and the latest. No change leaves both the same.
    pub members: (usize, Option<FederateHandle>),
    pub modules: usize,
    pub last_save: Option<SavePoint>,
    pub next_save: Option<SavePoint>,
    pub auto_provide: bool,
}

/// Where a member's service reports go.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Sink {
    Subscribers,
    File,
}

impl Stopwatch {
    pub fn set(&mut self, advancing: bool, now: Duration) {
        self.spent[usize::from(self.advancing)] += now.saturating_sub(self.since);
        (self.advancing, self.since) = (advancing, now);
    }

    /// The time spent in one state since it was last taken.
    pub fn take(&mut self, advancing: bool, now: Duration) -> Duration {
        self.set(self.advancing, now);
        std::mem::take(&mut self.spent[usize::from(advancing)])
    }
}

impl Mom {
    pub fn joined(&mut self, federate: FederateHandle, modules: &[Module], now: Duration) {
        let mut ledger = Ledger::default();
        ledger.stopwatch.since = now;
        for module in modules {
            let known = self.texts.iter().position(|text| **text == *module.text());
            let text = known.unwrap_or_else(|| {
                self.texts.push(module.text().into());
                self.texts.len() - 1
            });
            if ledger.modules.iter().all(|earlier| earlier.1 != text) {
                ledger.modules.push((module.name().to_owned(), text));
            }
        }
        self.ledgers.insert(federate, ledger);
        self.members_changed();
    }

    pub fn left(&mut self, federate: FederateHandle) {
        self.set_period(federate, Duration::ZERO, Duration::ZERO);
        self.told_of_federates.remove(&federate);
        self.ledgers.shift_remove(&federate);
        self.members_changed();
    }

    fn members_changed(&mut self) {
        (self.stale, self.audited_is_stale) = (true, true);
    }

    /// The state to save, in which the save itself is the last one.
    pub fn saved_as(&self, save: SavePoint) -> Self {
        Self { last_save: Some(save), ..self.clone() }
    }

    /// Takes on a saved state. Each of `handles` is a member's old one and its new one.
    pub fn restore(
        &mut self,
        saved: Self,
        handles: &[(FederateHandle, FederateHandle)],
        now: Duration,
    ) {
        let mut old = std::mem::replace(self, saved);
        for &(before, federate) in handles {
            self[federate].host = std::mem::take(&mut old[before].host);
            self[federate].stopwatch.since = now;
            self.set_period(federate, self[federate].period, now);
        }
        self.members_changed();
    }

    pub fn module_text(&self, federate: FederateHandle, index: usize) -> Option<&str> {
        self[federate].modules.get(index).map(|module| &*self.texts[module.1])
    }

    /// Has the member's periodic attributes sent every `period` from now on, or never if it is zero.
    pub fn set_period(&mut self, federate: FederateHandle, period: Duration, now: Duration) {
        let ledger = &mut self.ledgers[&federate];
        self.schedule.remove(&(ledger.due, federate));
        (ledger.period, ledger.due) = (period, now + period);
        if !period.is_zero() {
            self.schedule.insert((ledger.due, federate));
        }
    }

    pub fn next_due(&self) -> Option<Duration> {
        self.schedule.first().map(|entry| entry.0)
    }

    /// A member whose report is due. Periods that have been missed are not made up for.
    pub fn pop_due(&mut self, now: Duration) -> Option<FederateHandle> {
        let &(due, federate) = self.schedule.first().filter(|entry| entry.0 <= now)?;
        self.schedule.pop_first();
        let period = self[federate].period;
        self.set_period(federate, period, if now < due + period { due } else { now });
        Some(federate)
    }

    /// `None` for the RTI, whose own traffic is not counted.
    #[inline]
    pub fn traffic(&mut self, federate: FederateHandle) -> Option<&mut Traffic> {
        self.ledgers.get_mut(&federate).map(|ledger| &mut ledger.traffic)
    }
}

impl std::ops::Index<FederateHandle> for Mom {
    type Output = Ledger;

    fn index(&self, federate: FederateHandle) -> &Ledger {
        &self.ledgers[&federate]
    }
}

impl std::ops::IndexMut<FederateHandle> for Mom {
    fn index_mut(&mut self, federate: FederateHandle) -> &mut Ledger {
        &mut self.ledgers[&federate]
    }
}

#[test]
fn a_stray_entry_in_a_stored_schedule_is_due_only_once() {
    let (mut mom, federate, now) = (Mom::default(), FederateHandle(1), Duration::from_secs(1));
    mom.joined(federate, &[], Duration::ZERO);
    mom.schedule.insert((now, federate));
    assert_eq!([mom.pop_due(now), mom.pop_due(now)], [Some(federate), None]);
}
