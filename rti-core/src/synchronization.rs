//! Open synchronization points. They depend on nothing but membership, and block nothing.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use rti_protocol::{SynchronizationPointFailureReason::*, *};
use serde::{Deserialize, Serialize};

use crate::{Federates, members::Members, outbox::Post};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Synchronization {
    points: BTreeMap<String, Point>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Point {
    tag: Tag,
    /// Registered without a set, so whoever joins must achieve it too.
    for_everybody: bool,
    awaited: BTreeSet<FederateHandle>,
    /// Whether each of the others succeeded.
    achieved: BTreeMap<FederateHandle, bool>,
    /// The wall time at which the first of them did.
    #[serde(skip)]
    first_achieved: Duration,
}

impl Synchronization {
    pub fn register(
        &mut self,
        members: &Members,
        registrar: FederateHandle,
        label: String,
        tag: Tag,
        set: &FederateHandleSet,
        out: &mut Post<'_>,
    ) -> Result<()> {
        set.iter().try_for_each(|federate| members.check_issued(federate))?;
        let failure = if self.points.contains_key(&label) {
            Some(LabelNotUnique)
        } else {
            set.iter().any(|federate| !members.contains(federate)).then_some(SetMemberNotJoined)
        };
        if let Some(reason) = failure {
            out.send(registrar, Callback::SynchronizationPointRegistrationFailed { label, reason });
            return Ok(());
        }
        let for_everybody = set.is_empty();
        let set = if for_everybody { members.handles() } else { set.iter().collect() };
        let awaited = set.iter().copied().collect();
        let point = Point {
            tag,
            for_everybody,
            awaited,
            achieved: BTreeMap::new(),
            first_achieved: Duration::ZERO,
        };
        let succeeded =
            Callback::SynchronizationPointRegistrationSucceeded { label: label.clone() };
        out.send(registrar, succeeded);
        point.announce(&label, &set, out);
        self.points.insert(label, point);
        Ok(())
    }

    pub fn achieve(
        &mut self,
        federate: FederateHandle,
        label: &str,
        successfully: bool,
        now: Duration,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let point = self.points.get_mut(label).filter(|point| point.awaited.contains(&federate));
        let Some(point) = point else {
            return Err(Error::SynchronizationPointLabelNotAnnounced(format!(
                "no open synchronization point {label:?} waits for this federate"
            )));
        };
        if point.achieved.is_empty() {
            point.first_achieved = now;
        }
        point.awaited.remove(&federate);
        point.achieved.insert(federate, successfully);
        if point.complete(label, out) {
            self.points.remove(label);
        }
        Ok(())
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.points.keys().map(String::as_str)
    }

    /// Each open point's label, who has achieved it and who has not, and since when the first has.
    pub fn open(&self) -> impl Iterator<Item = (&str, [Federates; 2], Duration)> {
        self.points.iter().map(|(label, Point { achieved, awaited, first_achieved, .. })| {
            let sets = [achieved.keys().copied().collect(), awaited.iter().copied().collect()];
            (label.as_str(), sets, *first_achieved)
        })
    }

    /// The open points, each with its tag.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &Tag)> {
        self.points.iter().map(|(label, point)| (label.as_str(), &point.tag))
    }

    /// The set of an open point, each with whether it has achieved it.
    pub fn progress(&self, label: &str) -> BTreeMap<FederateHandle, bool> {
        let Some(point) = self.points.get(label) else { return BTreeMap::new() };
        let set = point.awaited.iter().chain(point.achieved.keys());
        set.map(|&federate| (federate, !point.awaited.contains(&federate))).collect()
    }

    /// The open points that `federate` has achieved.
    pub fn achieved_by(&self, federate: FederateHandle) -> BTreeSet<String> {
        let achieved =
            self.points.iter().filter(|(_, point)| point.achieved.contains_key(&federate));
        achieved.map(|(label, _)| label.clone()).collect()
    }

    pub fn joined(&mut self, federate: FederateHandle, out: &mut Post<'_>) {
        for (label, point) in self.points.iter_mut().filter(|(_, point)| point.for_everybody) {
            point.awaited.insert(federate);
            point.announce(label, &[federate], out);
        }
    }

    pub fn left(&mut self, federate: FederateHandle, out: &mut Post<'_>) {
        self.points.retain(|label, point| {
            point.awaited.remove(&federate);
            point.achieved.remove(&federate);
            !point.complete(label, out)
        });
    }
}

impl Point {
    fn announce(&self, label: &str, to: &[FederateHandle], out: &mut Post<'_>) {
        let (label, tag) = (label.to_owned(), self.tag.clone());
        out.broadcast(to, &Callback::AnnounceSynchronizationPoint { label, tag });
    }

    /// If nobody is awaited, tells the set so and returns true.
    fn complete(&self, label: &str, out: &mut Post<'_>) -> bool {
        if !self.awaited.is_empty() {
            return false;
        }
        let set: Federates = self.achieved.keys().copied().collect();
        let failed = set.iter().copied().filter(|federate| !self.achieved[federate]).collect();
        out.broadcast(&set, &Callback::FederationSynchronized { label: label.to_owned(), failed });
        true
    }
}
