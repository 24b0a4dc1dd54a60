//! A slow disk that is sometimes full. Beside each save it keeps what the federates and the oracles
//! knew at that moment, and a restore takes them back to it.

use std::{collections::BTreeMap, rc::Rc, time::Duration};

use rti_core::Storage;
use rti_protocol::*;

use super::World;
use crate::{
    engine::{Engine, Input},
    oracle::{Ledger, Twin},
    view::View,
};

#[derive(Default)]
pub struct Disk {
    saves: BTreeMap<String, Rc<Save>>,
    job: Option<Job>,
    /// The save that was read last.
    loaded: Option<Rc<Save>>,
}

enum Job {
    Store(String, Rc<Save>),
    Load(String),
}

struct Save {
    bytes: Rc<[u8]>,
    ledger: Ledger,
    views: Vec<View>,
}

impl World<'_> {
    pub(super) fn ask_disk(&mut self, request: Storage) {
        let job = match request {
            Storage::Load { label } => Job::Load(label),
            Storage::Report { .. } => unreachable!("no federate has its services reported"),
            Storage::Store { label, bytes } => {
                self.record.absorb(&bytes);
                let members = self.seats.iter().filter(|seat| seat.member.is_some());
                let views = members.flat_map(|seat| seat.federate.view.clone()).collect();
                Job::Store(
                    label,
                    Rc::new(Save { bytes: bytes.into(), ledger: self.ledger.clone(), views }),
                )
            }
        };
        assert!(self.disk.job.replace(job).is_none(), "a save and a restore overlap");
    }

    /// Returns whether there was anything to do.
    pub(super) fn work_disk(&mut self) -> bool {
        match self.disk.job.take() {
            None => return false,
            Some(Job::Load(label)) => {
                self.disk.loaded = self.disk.saves.get(&label).cloned();
                self.input(Input::Loaded(self.disk.loaded.as_ref().map(|save| save.bytes.clone())));
            }
            Some(Job::Store(..)) if self.dice.one_in(10) => {
                self.input(Input::Stored(Err("the disk is full".into())))
            }
            Some(Job::Store(label, save)) => {
                self.store(&save);
                self.disk.saves.insert(label, save);
            }
        }
        true
    }

    fn store(&mut self, save: &Save) {
        // Rate meters and congestion are rightly not saved, so a twin needs them at rest.
        self.pass_time(Duration::from_secs(1));
        (0..self.seats.len()).for_each(|seat| self.befall(seat, |it| Input::Congest(it, false)));
        let stored = self.apply(&Input::Stored(Ok(())));
        if self.ledger.views().count() == save.views.len() {
            let mut engine = Engine::new(&self.model, self.settings);
            engine.apply(&Input::Tick(self.wall_time));
            engine.apply(&Input::Pause(self.paused));
            self.twin = Some(Twin::new(engine, &self.ledger, save.bytes.clone(), &stored));
        }
        self.distribute(stored.outputs);
    }

    pub(super) fn rebind(&mut self, handles: &[(FederateHandle, FederateHandle)]) {
        let save = self.disk.loaded.take().expect("a restore follows a load");
        self.record.note(format_args!("    RTI restores, as {handles:?}"));
        self.ledger = save.ledger.clone();
        for seat in &mut self.seats {
            seat.member =
                handles.iter().find(|pair| Some(pair.0) == seat.member).map(|pair| pair.1);
            seat.federate.restored =
                save.views.iter().find(|it| Some(it.handle) == seat.member).cloned();
        }
        if handles.iter().any(|(old, new)| old != new) {
            self.record.count("restore under other handles");
        }
    }
}
