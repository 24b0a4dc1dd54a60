//! One federation execution: the parts of its state, and the way in for each input.

mod advice;
mod declaration;
mod delivery;
mod discovery;
mod lifecycle;
mod membership;
mod object;
mod ownership;
mod region;
mod restore;
mod routing;
mod save;
mod send;
mod status;
mod switches;
mod time;
mod transportation;

use std::{sync::Arc, time::Duration};

use fom::Fom;
use rti_protocol::*;

use crate::{
    Outbox,
    advisories::Advisories,
    ddm::Associations,
    declarations::Declarations,
    members::Members,
    objects::Objects,
    outbox::{Deferred, Post},
    ownership::Transfers,
    rates::Meters,
    saves::Saves,
    synchronization::Synchronization,
    time::Timelines,
};

/// Choices that are the operator's and not the FOM's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Tell a time-constrained federate of an untimed save at once. The standard has it wait until
    /// the federate asks to advance, but programs written for some other RTIs do not expect that.
    pub save_without_advance: bool,
}

/// A federation execution.
///
/// Every input runs to completion: when a method returns, all the callbacks that it causes are in
/// the outbox. An input that fails has changed nothing.
#[derive(Debug)]
pub struct Federation {
    settings: Settings,
    model: Fom,
    /// The run-time view of `model`.
    fdd: Arc<Fdd>,
    /// Later modules do not change them.
    switches: fom::Switches,
    members: Members,
    synchronization: Synchronization,
    saves: Saves,
    declarations: Declarations,
    objects: Objects,
    transfers: Transfers,
    associations: Associations,
    advisories: Advisories,
    meters: Meters,
    time: Timelines,
    /// Lent to the [`Post`] while an input is handled.
    deferred: Deferred,
}

impl Federation {
    /// A federation with no members.
    pub fn new(model: Fom, time_type: TimeType, settings: Settings) -> Self {
        Self {
            settings,
            fdd: model.fdd().clone(),
            switches: model.fdd().switches(),
            model,
            members: Members::default(),
            synchronization: Synchronization::default(),
            saves: Saves::default(),
            declarations: Declarations::default(),
            objects: Objects::default(),
            transfers: Transfers::default(),
            associations: Associations::default(),
            advisories: Advisories::default(),
            meters: Meters::default(),
            time: Timelines::new(time_type),
            deferred: Deferred::new(),
        }
    }

    /// Handles a call from `federate`. Calls of the [`Call::Execution`] group concern the whole
    /// RTI and are not for a federation to answer.
    #[inline]
    pub fn call(
        &mut self,
        federate: FederateHandle,
        call: Call,
        outbox: &mut dyn Outbox,
    ) -> Result<Reply> {
        if !self.members.contains(federate) {
            return Err(rules::not_joined());
        }
        self.input(outbox, |this, out| this.handle(federate, call, out))
    }

    /// Tells the federation whether a member's reader has fallen behind. While it has, best-effort
    /// data for it is dropped.
    pub fn set_congested(&mut self, federate: FederateHandle, congested: bool) {
        if self.members.contains(federate) {
            self.members[federate].congested = congested;
        }
    }

    /// Tells the federation the wall time, counted from any fixed start.
    pub fn tick(&mut self, now: Duration) {
        self.meters.now = now;
    }

    /// Runs one input, and then whatever it has made possible.
    #[inline]
    fn input<T>(
        &mut self,
        outbox: &mut dyn Outbox,
        work: impl FnOnce(&mut Self, &mut Post<'_>) -> T,
    ) -> T {
        let mut out = Post { outbox, deferred: std::mem::take(&mut self.deferred) };
        let result = work(self, &mut out);
        self.settle(&mut out);
        self.deferred = out.deferred;
        result
    }

    #[inline]
    fn handle(
        &mut self,
        federate: FederateHandle,
        call: Call,
        out: &mut Post<'_>,
    ) -> Result<Reply> {
        if let Some(pause) = self.pause_of(federate) {
            pause.check(&call)?;
        }
        match call {
            Call::Execution(call) => {
                Err(Error::RTIinternalError(format!("{} was sent to a federation", call.name())))
            }
            Call::Federation(call) => self.federation_call(federate, call, out),
            Call::Save(call) => self.save_call(federate, call, out).map(Reply::from),
            Call::Publish(call) => self.publish_call(federate, &call, out).map(Reply::from),
            Call::Subscribe(call) => self.subscribe_call(federate, call, out).map(Reply::from),
            Call::Object(call) => self.object_call(federate, call, out),
            Call::Ownership(call) => self.ownership_call(federate, call, out),
            Call::Region(call) => self.region_call(federate, call, out),
            Call::Time(call) => self.time_call(federate, &call, out),
            Call::Lookup(call) => rules::look_up(&self.fdd, &call),
        }
    }

    /// `class` and all its subclasses.
    fn subtree(&self, class: ObjectClassHandle) -> Vec<ObjectClassHandle> {
        let (mut classes, mut next) = (vec![class], 0);
        while let Some(class) = classes.get(next).and_then(|&class| self.fdd.object_class(class)) {
            classes.extend(&class.children);
            next += 1;
        }
        classes
    }

    /// All objects of `class` and its subclasses.
    fn objects_under(&self, class: ObjectClassHandle) -> Vec<ObjectInstanceHandle> {
        self.subtree(class).into_iter().flat_map(|class| self.objects.of_class(class)).collect()
    }
}
