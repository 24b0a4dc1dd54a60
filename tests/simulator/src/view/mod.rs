//! What follows for one federate from its accepted calls and its callbacks, worked out with none of
//! the engine's or the SDK's rules.
//!
//! Each federate has two views. One follows the engine, call by call. The other follows the
//! federate itself, which hears of things later.

mod advice;
mod declarations;
mod objects;
mod space;
mod time;

use std::{collections::BTreeMap, rc::Rc};

use rti_protocol::*;

use self::{advice::Advice, declarations::Declarations, space::Regions, time::Time};
pub use self::{
    objects::Known,
    space::{Footprint, Space},
    time::Role,
};
use crate::model::Model;

#[derive(Clone)]
pub struct View {
    pub model: Rc<Model>,
    pub handle: FederateHandle,
    pub declared: Declarations,
    pub regions: Regions,
    pub objects: BTreeMap<ObjectInstanceHandle, Known>,
    pub time: Time,
    pub advice: Advice,
    /// The open synchronization points, and whether the federate has achieved each.
    pub points: BTreeMap<String, bool>,
    /// Its latest timestamp-order messages.
    pub sent: Vec<MessageRetractionHandle>,
    pub automatic_resign: ResignAction,
    pub phase: Phase,
}

/// The federate's part in a save or a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Running,
    ToldToSave,
    Saving,
    ToldToRestore,
    Waiting,
}

impl View {
    pub fn new(model: Rc<Model>, handle: FederateHandle) -> Self {
        Self {
            advice: Advice::new(&model.switches),
            model,
            handle,
            declared: Declarations::default(),
            regions: Regions::default(),
            objects: BTreeMap::new(),
            time: Time::default(),
            points: BTreeMap::new(),
            sent: Vec::new(),
            automatic_resign: ResignAction::CancelThenDeleteThenDivest,
            phase: Phase::Running,
        }
    }

    pub fn is_paused(&self) -> bool {
        self.phase != Phase::Running
    }

    pub fn did(&mut self, call: &Call, reply: &Reply) {
        use {FederationCall::*, SaveCall::*};
        match call {
            Call::Publish(call) => self.published(call),
            Call::Subscribe(call) => self.declared.subscribed(call),
            Call::Object(call) => self.did_to_object(call, reply),
            Call::Ownership(call) => self.divested(call, reply),
            Call::Region(call) => self.did_to_region(call, reply),
            Call::Time(TimeCall::Retract { message }) => self.reprieve(*message),
            Call::Time(call) => {
                self.time.did(call);
                self.expire();
            }
            Call::Federation(SynchronizationPointAchieved { label, .. }) => {
                self.points.insert(label.clone(), true);
            }
            Call::Federation(SetAutomaticResignDirective { action }) => {
                self.automatic_resign = *action
            }
            Call::Save(FederateSaveBegun {}) => self.phase = Phase::Saving,
            Call::Save(FederateSaveEnded { .. } | FederateRestoreEnded { .. }) => {
                self.phase = Phase::Waiting
            }
            _ => {}
        }
        if let Reply::Retraction(Some(message)) = *reply {
            self.sent.insert(0, message);
            self.sent.truncate(4);
        }
        self.revise_advice(call);
    }

    pub fn heard(&mut self, callback: &Callback) {
        use Callback::*;
        match callback {
            AnnounceSynchronizationPoint { label, .. } => {
                self.points.entry(label.clone()).or_default();
            }
            FederationSynchronized { label, .. } => drop(self.points.remove(label)),
            InitiateFederateSave { .. } => self.phase = Phase::ToldToSave,
            FederationRestoreBegun {} => self.phase = Phase::Waiting,
            InitiateFederateRestore { .. } => self.phase = Phase::ToldToRestore,
            FederationSaved {}
            | FederationNotSaved { .. }
            | FederationRestored {}
            | FederationNotRestored { .. } => self.phase = Phase::Running,
            _ => {
                self.heard_of_object(callback);
                self.heard_advice(callback);
                if self.time.heard(callback) {
                    self.expire();
                }
            }
        }
    }
}
