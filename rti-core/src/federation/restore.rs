//! Restoring a federation. The saved state replaces the present one only when every federate has
//! restored its own, so a restore that fails changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use rti_protocol::{
    rules::{KnownObject, Pause, Standing, Table},
    *,
};

use super::Federation;
use crate::{
    Outbox, Saved, Storage,
    members::Members,
    outbox::Post,
    saves::{Restore, Successor},
    snapshot::Snapshot,
};

impl Federation {
    /// Tells the federation how a [`Storage::Load`] has ended.
    pub fn loaded(&mut self, outcome: Result<Saved, String>, outbox: &mut dyn Outbox) {
        let loading =
            self.saves.restore.take_if(|restore| matches!(restore, Restore::Loading { .. }));
        let Some(Restore::Loading { requester, label }) = loading else { return };
        self.input(outbox, |this, out| {
            // A save may have been waiting for this.
            this.time.unsettle();
            // An operator is no member, and learns the outcome by looking.
            let told = Vec::from_iter(this.members.contains(requester).then_some(requester));
            if told.is_empty() && requester != FederateHandle::RTI {
                return;
            }
            let pair = |Saved(saved)| crate::guarded(|| Ok((this.successors(&saved)?, saved)));
            match outcome.and_then(pair) {
                Ok((members, snapshot)) => {
                    out.broadcast(
                        &told,
                        &Callback::RequestFederationRestoreSucceeded { label: label.clone() },
                    );
                    this.begin_restore(&label, snapshot, members, out);
                }
                Err(cause) => {
                    // The Federate Protocol does not convey the cause.
                    tracing::warn!(label, cause, "cannot restore");
                    this.saves.end(&label, Some(cause.clone()));
                    out.broadcast(&told, &Callback::RequestFederationRestoreFailed { label, cause })
                }
            }
        });
    }

    pub(super) fn request_restore(
        &mut self,
        requester: FederateHandle,
        label: String,
        out: &mut Post<'_>,
    ) -> Result<()> {
        if self.saves.initiated().is_some() {
            return Err(Pause::Save.exception());
        }
        if self.saves.restore.is_some() {
            let cause = "another restore is under way".into();
            out.send_now(requester, Callback::RequestFederationRestoreFailed { label, cause });
        } else {
            self.saves.restore = Some(Restore::Loading { requester, label: label.clone() });
            self.saves.restore_since = self.meters.now;
            out.outbox.storage(Storage::Load { label });
        }
        Ok(())
    }

    /// Pairs each member with a saved federate of its type: equal names first, the rest in the
    /// order of joining.
    fn successors(
        &self,
        saved: &Snapshot<'_>,
    ) -> Result<BTreeMap<FederateHandle, Successor>, String> {
        if saved.time.time_type() != self.time.time_type() {
            return Err(format!("the save uses {}", saved.time.time_type().name()));
        }
        if saved.fdd != self.fdd {
            let difference = self.fdd.differences(&saved.fdd).into_iter().next();
            let difference = difference
                .unwrap_or_else(|| "this one has more, or got its modules in another order".into());
            return Err(format!("the save has another object model: {difference}"));
        }
        let count = |members: &Members| {
            let mut by_type = BTreeMap::<String, usize>::new();
            members.iter().for_each(|(_, member)| {
                *by_type.entry(member.federate_type.clone()).or_default() += 1
            });
            by_type
        };
        let (then, now) = (count(&saved.members), count(&self.members));
        if then != now {
            return Err(format!(
                "the save has federates of these types: {then:?}; joined now are: {now:?}"
            ));
        }
        let mut free: Vec<_> = saved.members.iter().collect();
        let mut pairs = BTreeMap::new();
        for by_name in [true, false] {
            for (federate, member) in self.members.iter() {
                let fits = |saved: &crate::members::Member| {
                    saved.federate_type == member.federate_type
                        && (!by_name || saved.name == member.name)
                };
                if !pairs.contains_key(&federate)
                    && let Some(place) = free.iter().position(|entry| fits(entry.1))
                {
                    pairs.insert(federate, Successor { of: free.remove(place).0, done: false });
                }
            }
        }
        Ok(pairs)
    }

    fn begin_restore(
        &mut self,
        label: &str,
        snapshot: Box<Snapshot<'static>>,
        members: BTreeMap<FederateHandle, Successor>,
        out: &mut Post<'_>,
    ) {
        out.broadcast(&self.members.handles(), &Callback::FederationRestoreBegun {});
        for (&federate, &Successor { of: handle, .. }) in &members {
            let (label, name) = (label.to_owned(), snapshot.members[handle].name.clone());
            self.freeze(federate, Callback::InitiateFederateRestore { label, name, handle }, out);
        }
        self.saves.restore = Some(Restore::Begun { snapshot, members });
    }

    pub(super) fn federate_restored(
        &mut self,
        federate: FederateHandle,
        complete: bool,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let told = self.pause_of(federate) == Some(Pause::Restore);
        let all_done = match &mut self.saves.restore {
            Some(Restore::Begun { members, .. }) if told && !members[&federate].done => {
                members.entry(federate).and_modify(|member| member.done = true);
                members.values().all(|member| member.done)
            }
            _ => {
                return Err(Error::RestoreNotRequested(
                    "this federate has not been told to restore, or has reported already".into(),
                ));
            }
        };
        if !complete {
            self.fail_restore(RestoreFailureReason::FederateReportedFailure, out);
        } else if let Some(Restore::Begun { snapshot, members }) =
            self.saves.restore.take_if(|_| all_done)
        {
            let handles: Vec<_> =
                members.into_iter().map(|(federate, successor)| (federate, successor.of)).collect();
            self.adopt(*snapshot, &handles, out);
        }
        Ok(())
    }

    /// Returns whether a restore had begun.
    pub(super) fn fail_restore(
        &mut self,
        reason: RestoreFailureReason,
        out: &mut Post<'_>,
    ) -> bool {
        let begun = self.saves.restore.take_if(|restore| matches!(restore, Restore::Begun { .. }));
        let Some(Restore::Begun { snapshot, .. }) = begun else { return false };
        self.saves.end(snapshot.label().unwrap_or_default(), Some(reason.to_string()));
        for federate in self.members.handles() {
            self.thaw(federate, Callback::FederationNotRestored { reason }, out);
        }
        true
    }

    fn adopt(
        &mut self,
        saved: Snapshot<'_>,
        handles: &[(FederateHandle, FederateHandle)],
        out: &mut Post<'_>,
    ) {
        self.saves.end(saved.label().unwrap_or_default(), None);
        self.hold.restored();
        let program = |&(old, new)| (new, self.time[old].edition, self.members[old].congested);
        let programs = Vec::from_iter(handles.iter().map(program));
        let mom;
        (mom, out.deferred) = self.take_on(saved);
        for (federate, edition, congested) in programs {
            self.time[federate].restored_for(edition);
            self.members[federate].congested = congested;
        }
        self.members.forget_watches();
        self.mom.restore(mom, handles, self.meters.now);
        self.meters.clear();
        self.saves.save = None;
        self.saves.restored = self.meters.now;

        self.review_audits();
        self.show(Self::overview);
        out.outbox.rebind(handles);
        for federate in self.members.handles() {
            self.resume_mom(federate, out);
            self.convey_producer(federate, self.mom[federate].conveys_producer, out);
            let deferred = out.deferred.get(&federate).map_or(&[][..], Vec::as_slice);
            let standing = Box::new(self.standing(federate, deferred));
            out.outbox.notify(&[federate], &Notice::Restored { standing });
            self.thaw(federate, Callback::FederationRestored {}, out);
        }
    }

    /// The federate's state as it saved it: before the `deferred` callbacks, which it gets again.
    fn standing(&self, federate: FederateHandle, deferred: &[Callback]) -> Standing {
        let mut objects = BTreeSet::from_iter(self.objects.known_by(federate));
        let mut achieved = self.synchronization.achieved_by(federate);
        for callback in deferred {
            match callback {
                Callback::DiscoverObjectInstance { object, .. } => objects.remove(object),
                Callback::FederationSynchronized { label, .. } => achieved.insert(label.clone()),
                _ => continue,
            };
        }
        let (declared, timeline) = (&self.declarations[federate], &self.time[federate]);
        let mut by_owned = Table::<_, Vec<_>>::default();
        for object in objects {
            let Ok((found, class)) = self.objects.known(federate, object) else { continue };
            let group = by_owned.entry(self.known_owned(federate, object)).or_default();
            group.push(KnownObject { object, class, name: found.name(object) });
        }
        Standing {
            membership: self.membership(federate),
            fdd: self.fdd.clone(),
            clock: timeline.clock().clone(),
            publications: declared.publications.clone(),
            regions: declared.regions.clone(),
            objects: by_owned.into_iter().collect(),
            lingering: timeline.lingering.clone(),
            achieved,
            registered: self.objects.registered_by(federate),
            sent: timeline.sent(),
        }
    }

    pub(super) fn report_restore_status(&self, federate: FederateHandle, out: &mut Post<'_>) {
        let status_of = |before| {
            let (after, status) = match &self.saves.restore {
                Some(Restore::Loading { requester, .. }) if *requester == before => {
                    (None, RestoreStatus::RestoreRequestPending)
                }
                Some(Restore::Begun { members, .. }) => match members[&before] {
                    Successor { of, done: false } => (Some(of), RestoreStatus::Restoring),
                    Successor { of, done: true } => {
                        (Some(of), RestoreStatus::WaitingForFederationToRestore)
                    }
                },
                _ => (None, RestoreStatus::NoRestoreInProgress),
            };
            FederateRestoreStatus { before, after, status }
        };
        let response = self.members.handles().into_iter().map(status_of).collect();
        out.send_now(federate, Callback::FederationRestoreStatusResponse { response });
    }
}
