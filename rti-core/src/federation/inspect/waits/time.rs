//! Waits for logical time.
//!
//! A request waits for every regulating federate whose promise falls short of it. One of those that
//! has a request open itself asks for less, so all who are in its way are among them too. The roots
//! of every chain are therefore simply those that have asked for nothing. A federate that could be
//! woken early by a message is in the way only while that message could be sent, so it is enough to
//! compare the promises that hold if none is.

use std::collections::BTreeMap;

use rti_protocol::{admin::WaitKind, *};

use super::{Blockage, Federation, SPELLED};
use crate::time::{Demand, Goal, Stop};

/// The regulating federates, by the lowest timestamp that each may yet send.
pub type Promises = Vec<(Tick, FederateHandle)>;

impl Federation {
    pub(super) fn time_waits(&self) -> Vec<Blockage> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        let held = BTreeMap::from_iter(self.hold.held.iter().copied());
        // A frozen federate waits for the save or the restore.
        for (federate, _) in self.members.iter().filter(|it| !self.time[it.0].is_frozen()) {
            if let Some(demand) = self.time[federate].demand() {
                groups.entry((demand, held.get(&federate).copied())).or_default().push(federate);
            }
        }
        let promises = self.promises();
        let wait = |((demand, held), waiting): ((Demand, Option<Tick>), Vec<FederateHandle>)| {
            let since = waiting.iter().map(|&it| self.time[it].asked).min().unwrap_or_default();
            let kind = if held.is_some() { WaitKind::Hold } else { WaitKind::Time };
            let mut wait = Blockage::new(kind, &waiting, since, self.object_of(demand));
            match held {
                Some(grant) => wait.note(self.hold_on(grant)),
                None => self.blame_regulators(&mut wait, demand.time, demand.galt, &promises),
            }
            wait
        };
        groups.into_iter().map(wait).collect()
    }

    /// Why a grant that is safe is not given.
    fn hold_on(&self, grant: Tick) -> String {
        match (self.hold.stop, &self.hold.pace) {
            (Stop::After(last), _) if grant > last => {
                format!("an operator has set a break at time {}", self.logical(last))
            }
            (Stop::Nowhere | Stop::After(_), Some(pace)) => {
                format!("an operator has paced logical time to {} a second", pace.rate)
            }
            _ => "an operator has paused logical time".into(),
        }
    }

    pub(super) fn promises(&self) -> Promises {
        let promise = |(federate, _)| Some((self.time[federate].promise(Tick::NEVER)?, federate));
        let mut promises: Promises = self.members.iter().filter_map(promise).collect();
        promises.sort_unstable();
        promises
    }

    fn object_of(&self, Demand { goal, time, .. }: Demand) -> String {
        let time = self.logical(time);
        match goal {
            Goal::Regulation => format!("to become regulating at time {time}"),
            Goal::Constraint => format!("to become constrained at time {time}"),
            Goal::Time => format!("for time {time}"),
            Goal::Message => format!("for a message at time {time}"),
            Goal::NextMessage if time == self.time.time_type().final_time() => {
                "for the next message".into()
            }
            Goal::NextMessage => format!("for the next message or time {time}"),
        }
    }

    /// Says who keeps a constrained federate from the `galt` that it needs in order to reach `time`.
    pub(super) fn blame_regulators(
        &self,
        wait: &mut Blockage,
        time: Tick,
        galt: Tick,
        promises: &Promises,
    ) {
        let behind =
            promises.iter().take_while(|promise| promise.0 < galt).map(|promise| promise.1);
        let (idle, waiting): (Vec<_>, Vec<_>) =
            behind.partition(|&it| self.time[it].demand().is_none());
        let (spelled, others) = idle.split_at(idle.len().min(SPELLED - 1));
        for &federate in spelled {
            let mut cause = format!("{} and has asked for no advance", self.position(federate));
            if self.time[federate].promise(Tick::NEVER) == Some(time) {
                cause += &format!(", so it may still send at exactly {}", self.logical(time));
            }
            wait.blame(&[federate], cause);
        }
        wait.blame(others, format!("{} asked for none either", self.who(others, "has", "have")));
        match (&idle[..], &waiting[..]) {
            ([], []) => wait
                .note("no other federate regulates, and the FOM's nonRegulatedGrant switch is off"),
            // Something other than a federate holds up the first of them.
            ([], &[first, ..]) => wait.blame(&[first], self.position(first)),
            (_, []) => {}
            (_, waiting) => {
                wait.note(format!("{} in between, waiting too", self.who(waiting, "is", "are")))
            }
        }
    }

    /// "laggard stands at 0 with lookahead 1"
    fn position(&self, federate: FederateHandle) -> String {
        let clock = self.time[federate].clock();
        let lookahead = clock.lookahead().map(|it| format!(" with lookahead {it}"));
        let time = self.logical(clock.time());
        format!("{} stands at {time}{}", self.name(federate), lookahead.unwrap_or_default())
    }
}
