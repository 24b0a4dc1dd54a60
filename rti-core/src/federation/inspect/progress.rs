//! How far the members are with synchronization points, a save and a restore.

use rti_protocol::{admin::*, *};

use super::Federation;
use crate::{Federates, saves::Restore};

/// The members, by how far they are with a save or a restore.
pub struct Stages<'a> {
    pub label: &'a str,
    pub time: Option<Tick>,
    pub untold: Federates,
    pub working: Federates,
    pub done: Federates,
}

impl Federation {
    /// The open synchronization points, by label.
    pub fn synchronization_points(&self) -> Vec<PointStatus> {
        let points = self.synchronization.open().map(|(label, sets, _)| {
            let [achieved, awaited] = sets.map(|set| self.names(&set));
            PointStatus { label: label.to_owned(), achieved, awaited }
        });
        points.collect()
    }

    /// The save and the restore that are under way, beside the saves that the RTI has `stored`.
    pub fn saves(&self, stored: Vec<StoredSave>) -> SavesStatus {
        let progress = |Stages { label, time, untold, working, done }| Progress {
            label: label.to_owned(),
            time: time.map(|time| self.logical(time).into()),
            untold: self.names(&untold),
            working: self.names(&working),
            done: self.names(&done),
        };
        SavesStatus {
            saving: self.saving().map(progress),
            restoring: self.restoring().map(progress),
            stored,
        }
    }

    pub(super) fn saving(&self) -> Option<Stages<'_>> {
        let save = self.saves.save.as_ref()?;
        let is_done = |it| Some(*save.told.get(&it)? == SaveStatus::WaitingForFederationToSave);
        Some(self.stages(&save.label, save.time, is_done))
    }

    pub(super) fn restoring(&self) -> Option<Stages<'_>> {
        Some(match self.saves.restore.as_ref()? {
            Restore::Loading { label, .. } => self.stages(label, None, |_| None),
            Restore::Begun { snapshot, members } => {
                let (label, time) = snapshot.mom.last_save.as_ref()?;
                self.stages(label, *time, |federate| Some(members.get(&federate)?.done))
            }
        })
    }

    /// `is_done` has no answer for a member that has not been told.
    fn stages<'a>(
        &self,
        label: &'a str,
        time: Option<Tick>,
        is_done: impl Fn(FederateHandle) -> Option<bool>,
    ) -> Stages<'a> {
        let at =
            |stage| self.members.handles().into_iter().filter(|&it| is_done(it) == stage).collect();
        Stages { label, time, untold: at(None), working: at(Some(false)), done: at(Some(true)) }
    }
}
