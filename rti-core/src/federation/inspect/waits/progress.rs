//! Waits for all members to get through a synchronization point, a save or a restore.

use rti_protocol::{admin::WaitKind, *};

use super::{super::progress::Stages, Blockage, Federation};
use crate::saves::Restore;

impl Federation {
    /// Nobody waits at a point until somebody has achieved it.
    pub(super) fn synchronization_waits(&self) -> impl Iterator<Item = Blockage> {
        let reached =
            self.synchronization.open().filter(|(_, [achieved, _], _)| !achieved.is_empty());
        reached.map(|(label, [achieved, awaited], since)| {
            let object = format!("at synchronization point \"{label}\"");
            let mut wait = Blockage::new(WaitKind::Synchronization, &achieved, since, object);
            wait.blame(&awaited, format!("{} not achieved it", self.who(&awaited, "has", "have")));
            wait
        })
    }

    /// Nobody waits for a timed save until somebody has reached it.
    pub(super) fn save_wait(&self) -> Option<Blockage> {
        let save =
            self.saves.save.as_ref().filter(|it| it.time.is_none() || !it.told.is_empty())?;
        let Stages { label, time, untold, working, done } = self.saving()?;
        let mut wait =
            Blockage::new(WaitKind::Save, &done, save.since, format!("for save \"{label}\""));
        let (told, begun): (Vec<_>, Vec<_>) =
            working.iter().partition(|it| save.told[it] == SaveStatus::InstructedToSave);
        wait.blame(
            &told,
            format!("{} been told to save and not begun", self.who(&told, "has", "have")),
        );
        wait.blame(
            &begun,
            format!("{} begun to save and not finished", self.who(&begun, "has", "have")),
        );

        // The unconstrained are told as soon as all of these have been.
        let late =
            Vec::from_iter(untold.into_iter().filter(|&it| self.time[it].clock().is_constrained()));
        match time {
            None => {
                let are = self.who(&late, "is", "are");
                wait.blame(
                    &late,
                    format!("{are} time-constrained, and so told to save only while advancing"),
                );
            }
            Some(time) => {
                let (ready, short): (Vec<_>, Vec<_>) =
                    late.iter().partition(|&&it| self.time[it].asks_to_pass(time));
                let (have, at) = (self.who(&short, "has", "have"), self.logical(time));
                wait.blame(&short, format!("{have} not asked to advance as far as its time, {at}"));
                if !ready.is_empty() {
                    let are = self.who(&ready, "is", "are");
                    wait.note(format!("{are} told to save once time {at} is safe"));
                    self.blame_regulators(&mut wait, time, time.next(), &self.promises());
                }
            }
        }
        if save.storing {
            wait.note("the RTI is writing it to disk");
        }
        Some(wait)
    }

    pub(super) fn restore_wait(&self) -> Option<Blockage> {
        let Stages { label, working, done, .. } = self.restoring()?;
        let object = format!("for the restore of \"{label}\"");
        let mut wait = Blockage::new(WaitKind::Restore, &done, self.saves.restore_since, object);
        wait.blame(
            &working,
            format!("{} not finished restoring", self.who(&working, "has", "have")),
        );
        if let Some(Restore::Loading { requester, .. }) = self.saves.restore {
            wait.waiting.extend(Some(requester).filter(|&it| self.members.contains(it)));
            wait.note("the RTI is reading it from disk");
        }
        Some(wait)
    }
}
