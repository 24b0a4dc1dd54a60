//! Saving a federation.
//!
//! A federate that has been told to save is frozen: its messages and other callbacks are kept back,
//! and it gets no grant. Once all have begun, nothing changes any more, so the RTI's own state and
//! every federate's describe the same moment.

use std::{borrow::Cow, collections::BTreeMap};

use rti_protocol::{rules::Pause, *};

use super::Federation;
use crate::{Outbox, Storage, outbox::Post, saves::Save, unseen::Item};

impl Federation {
    /// Tells the federation how a [`Storage::Store`] has ended.
    pub fn stored(&mut self, outcome: Result<(), String>, outbox: &mut dyn Outbox) {
        if self.saves.save.as_ref().is_some_and(|save| save.storing) {
            self.input(outbox, |this, out| {
                this.end_save(outcome.err().map(SaveFailureReason::RtiUnableToSave), out)
            });
        }
    }

    /// What `federate` knows to be under way. Calls that it made before it knew are served.
    #[inline]
    pub(super) fn pause_of(&self, federate: FederateHandle) -> Option<Pause> {
        self.saves.pause().filter(|_| {
            // A call that the MOM makes in its name has crossed no callback.
            let knows = !self.members[federate].unseen.has_initiation()
                || self.mom.acting_for == Some(federate);
            self.time[federate].is_frozen() && knows
        })
    }

    /// The 2010 edition allows two more calls during a save or a restore.
    pub(super) fn is_exempt(&self, federate: FederateHandle, call: &Call) -> bool {
        use FederationCall::{
            GetAutomaticResignDirective as Get, SetAutomaticResignDirective as Set,
        };
        matches!(call, Call::Federation(Get {} | Set { .. }))
            && self.edition(federate) == Edition::Evolved
    }

    pub(super) fn save_call(
        &mut self,
        federate: FederateHandle,
        call: SaveCall,
        out: &mut Post<'_>,
    ) -> Result<()> {
        use SaveCall::*;
        let told = self.pause_of(federate) == Some(Pause::Save);
        let status =
            self.saves.initiated().and_then(|save| save.told.get_mut(&federate)).filter(|_| told);
        match call {
            RequestFederationSave { label, time } => self.request_save(federate, label, time)?,
            FederateSaveBegun {} => match status {
                Some(status @ SaveStatus::InstructedToSave) => *status = SaveStatus::Saving,
                _ => {
                    return Err(Error::SaveNotInitiated(
                        "this federate has not been told to save, or has begun already".into(),
                    ));
                }
            },
            FederateSaveEnded { complete } => {
                let Some(status @ SaveStatus::Saving) = status else {
                    return Err(Error::FederateHasNotBegunSave(
                        "call federate_save_begun first".into(),
                    ));
                };
                *status = SaveStatus::WaitingForFederationToSave;
                if complete {
                    self.store_if_all_saved(out)
                } else {
                    self.fail_save(SaveFailureReason::FederateReportedFailure, out)
                }
            }
            AbortFederationSave {} => {
                self.saves.initiated().ok_or_else(|| {
                    Error::SaveNotInProgress("no federate has been told to save".into())
                })?;
                self.fail_save(SaveFailureReason::Aborted, out);
            }
            QueryFederationSaveStatus {} => {
                let told = self.saves.save.as_ref().map(|save| &save.told);
                let status = |member| {
                    told.and_then(|told| told.get(&member).copied())
                        .unwrap_or(SaveStatus::NoSaveInProgress)
                };
                let response = self
                    .members
                    .handles()
                    .into_iter()
                    .map(|member| (member, status(member)))
                    .collect();
                out.send_now(federate, Callback::FederationSaveStatusResponse { response });
            }
            RequestFederationRestore { label } => self.request_restore(federate, label, out)?,
            FederateRestoreEnded { complete } => self.federate_restored(federate, complete, out)?,
            AbortFederationRestore {} => {
                if !self.fail_restore(RestoreFailureReason::Aborted, out) {
                    return Err(Error::RestoreNotInProgress("no restore has begun".into()));
                }
            }
            QueryFederationRestoreStatus {} => self.report_restore_status(federate, out),
        }
        Ok(())
    }

    pub(super) fn request_save(
        &mut self,
        federate: FederateHandle,
        label: String,
        time: Option<LogicalTime>,
    ) -> Result<()> {
        if let Some(pause) = self.saves.pause() {
            return Err(pause.exception());
        }
        let time = time.map(|time| self.check_save_time(federate, time)).transpose()?;
        self.saves.save = Some(Save {
            label,
            time,
            told: BTreeMap::new(),
            storing: false,
            since: self.meters.now,
        });
        self.time.unsettle();
        Ok(())
    }

    /// No constrained federate may be past a save's time, so it must be one that messages could have.
    fn check_save_time(&self, federate: FederateHandle, time: LogicalTime) -> Result<Tick> {
        let time_type = self.time.time_type();
        let tick = time_type.tick(time)?;
        // An operator has no clock.
        let clock = self.members.contains(federate).then(|| self.time[federate].clock());
        let earliest =
            match (clock.filter(|it| it.is_regulating()), self.time.bounds().galt(federate)) {
                (Some(clock), _) => clock.lowest_timestamp(),
                (None, Some(galt)) => galt.next(),
                (None, None) => {
                    return Err(Error::FederateUnableToUseTime(
                        "a timed save needs a regulating federate".into(),
                    ));
                }
            };
        if tick < earliest {
            let cause =
                format!("cannot save at {time}: the earliest time is {}", time_type.time(earliest));
            return Err(Error::LogicalTimeAlreadyPassed(cause));
        }
        Ok(tick)
    }

    /// Tells those who are ready for the pending save.
    pub(super) fn initiate_saves(&mut self, out: &mut Post<'_>) {
        let Some(&Save { time, .. }) = self.saves.pending() else { return };
        let (bounds, non_regulated_grant) = (self.time.bounds(), self.switches.non_regulated_grant);
        let mut waiting = self.members.handles();
        waiting.retain(|&federate| !self.time[federate].is_frozen());
        let (constrained, free): (Vec<_>, Vec<_>) =
            waiting.into_iter().partition(|&it| self.time[it].clock().is_constrained());
        let mut all_ready = true;
        for federate in constrained {
            let timeline = &self.time[federate];
            let ready = match time {
                None => timeline.clock().advance().is_some() || self.settings.save_without_advance,
                Some(time) => {
                    timeline.has_reached(time, bounds.galt(federate), non_regulated_grant)
                }
            };
            if let (true, Some(time)) = (ready, time) {
                let woken = self.release_through(federate, time, out).is_some();
                self.time[federate].saves_at(time, woken);
            }
            if ready { self.initiate_save(federate, out) } else { all_ready = false }
        }
        if all_ready || time.is_none() {
            free.into_iter().for_each(|federate| self.initiate_save(federate, out));
        }
    }

    fn initiate_save(&mut self, federate: FederateHandle, out: &mut Post<'_>) {
        let Some(save) = &mut self.saves.save else { return };
        if save.time.is_some() && save.told.is_empty() {
            save.since = self.meters.now;
        }
        save.told.insert(federate, SaveStatus::InstructedToSave);
        let (label, time) =
            (save.label.clone(), save.time.map(|time| self.time.time_type().time(time)));
        self.freeze(federate, Callback::InitiateFederateSave { label, time }, out);
    }

    pub(super) fn freeze(
        &mut self,
        federate: FederateHandle,
        initiation: Callback,
        out: &mut Post<'_>,
    ) {
        out.send_now(federate, initiation);
        self.members[federate].unseen.push(Item::Initiation);
        self.time[federate].set_frozen(true);
        // A flush that is held back counts as a promise.
        self.time.unsettle();
        out.defer(federate);
    }

    pub(super) fn thaw(&mut self, federate: FederateHandle, outcome: Callback, out: &mut Post<'_>) {
        out.send_now(federate, outcome);
        out.resume(federate);
        self.time[federate].set_frozen(false);
        self.release_due(federate, out);
        self.time.unsettle();
    }

    fn store_if_all_saved(&mut self, out: &mut Post<'_>) {
        let Some(save) = &mut self.saves.save else { return };
        let saved =
            |member| save.told.get(&member) == Some(&SaveStatus::WaitingForFederationToSave);
        if !self.members.handles().into_iter().all(saved) {
            return;
        }
        save.storing = true;
        let label = save.label.clone();
        let mom = Cow::Owned(self.mom.saved_as((label.clone(), save.time)));
        match self.snapshot(mom, &out.deferred).encode() {
            Ok(bytes) => out.outbox.storage(Storage::Store { label, bytes }),
            Err(cause) => self.end_save(Some(SaveFailureReason::RtiUnableToSave(cause)), out),
        }
    }

    /// A member has left. A request that nobody has been told of waits only while others remain.
    pub(super) fn leave_save(&mut self, out: &mut Post<'_>) {
        self.fail_save(SaveFailureReason::FederateResigned, out);
        self.saves.save.take_if(|save| !save.storing && self.members.iter().next().is_none());
    }

    /// Once the save is on its way to the disk it may have replaced an older one, so it is too late
    /// to call it failed.
    fn fail_save(&mut self, reason: SaveFailureReason, out: &mut Post<'_>) {
        if self.saves.initiated().is_some_and(|save| !save.storing) {
            self.end_save(Some(reason), out);
        }
    }

    pub(super) fn end_save(&mut self, failure: Option<SaveFailureReason>, out: &mut Post<'_>) {
        let Some(Save { label, time, told, .. }) = self.saves.save.take() else { return };
        self.saves.end(&label, failure.as_ref().map(ToString::to_string));
        if failure.is_none() {
            self.mom.last_save = Some((label, time));
        }
        let outcome = failure
            .map_or(Callback::FederationSaved {}, |reason| Callback::FederationNotSaved { reason });
        for federate in told.into_keys() {
            if self.members.contains(federate) {
                self.thaw(federate, outcome.clone(), out);
            }
        }
    }
}
