//! A federation's whole state between two inputs.
//!
//! A save holds what a restore brings back. A checkpoint also holds all else that later outputs depend
//! on, so a federation that is reopened from one answers the same inputs with the same bytes. It must
//! open in every later release: a field that is added needs a default.

use std::borrow::Cow;

use fom::Fom;
use serde::{Deserialize, Serialize};

use super::{Federation, Identity, Settings};
use crate::{
    mom::Mom, outbox::Deferred, rates::Meters, saves::Saves, snapshot::Snapshot, time::Hold,
};

/// Its parts are lent for writing, and owned after reading.
#[derive(Serialize, Deserialize)]
struct Checkpoint<'a, S = Saves, M = Meters, H = Hold> {
    identity: Identity,
    settings: Settings,
    model: Fom,
    state: Snapshot<'a>,
    saves: S,
    meters: M,
    hold: H,
}

impl Federation {
    /// The state, as MessagePack with named fields.
    pub fn checkpoint(&mut self) -> Vec<u8> {
        self.forget_routes();
        let Self { identity, settings, model, saves, meters, hold, .. } = &*self;
        let (identity, settings, model) = (identity.clone(), *settings, model.clone());
        let state = self.snapshot(Cow::Borrowed(&self.mom), &self.deferred);
        let checkpoint = Checkpoint { identity, settings, model, state, saves, meters, hold };
        rmp_serde::to_vec_named(&checkpoint).expect("plain data always encodes")
    }

    /// The federation that made `checkpoint`.
    pub fn reopen(checkpoint: &[u8]) -> Result<Self, String> {
        let Checkpoint { identity, settings, model, state, saves, meters, hold }: Checkpoint<'_> =
            crate::unpack(checkpoint)?;
        let mut this = Self::new(identity, model, state.time.time_type(), settings);
        (this.mom, this.deferred) = this.take_on(state);
        // When the present waits began is not kept.
        this.saves = Saves { restored: meters.now, ..saves };
        (this.meters, this.hold) = (meters, hold);
        Ok(this)
    }

    /// Replaces the operator's choices.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
    }

    /// What a save and a checkpoint have in common.
    pub(super) fn snapshot<'a>(
        &'a self,
        mom: Cow<'a, Mom>,
        deferred: &'a Deferred,
    ) -> Snapshot<'a> {
        Snapshot {
            fdd: self.fdd.clone(),
            switches: self.switches,
            members: Cow::Borrowed(&self.members),
            synchronization: Cow::Borrowed(&self.synchronization),
            declarations: Cow::Borrowed(&self.declarations),
            objects: Cow::Borrowed(&self.objects),
            transfers: Cow::Borrowed(&self.transfers),
            associations: Cow::Borrowed(&self.associations),
            advisories: Cow::Borrowed(&self.advisories),
            time: Cow::Borrowed(&self.time),
            mom,
            deferred: Cow::Borrowed(deferred),
        }
    }

    /// The reverse of [`snapshot`](Self::snapshot).
    pub(super) fn take_on(&mut self, saved: Snapshot<'_>) -> (Mom, Deferred) {
        self.switches = saved.switches;
        self.members = saved.members.into_owned();
        self.synchronization = saved.synchronization.into_owned();
        self.declarations = saved.declarations.into_owned();
        self.objects = saved.objects.into_owned();
        self.transfers = saved.transfers.into_owned();
        self.associations = saved.associations.into_owned();
        self.advisories = saved.advisories.into_owned();
        self.time = saved.time.into_owned();
        self.declarations.objects.reindex(&self.fdd);
        self.declarations.interactions.reindex(&self.fdd);
        self.associations.reindex();
        (saved.mom.into_owned(), saved.deferred.into_owned())
    }
}
