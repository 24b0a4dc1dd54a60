//! One federation execution: the parts of its state, and the way in for each input.

mod declaration;
mod delivery;
mod discovery;
mod membership;
mod object;
mod send;
mod status;
mod time;

use std::sync::Arc;

use fom::Fom;
use rti_protocol::*;

use crate::{
    Outbox, declarations::Declarations, members::Members, objects::Objects,
    synchronization::Synchronization, time::Timelines,
};

/// A federation execution.
///
/// Every input runs to completion: when a method returns, all the callbacks that it causes are in
/// the outbox. An input that fails has changed nothing.
#[derive(Debug)]
pub struct Federation {
    model: Fom,
    /// The run-time view of `model`.
    fdd: Arc<Fdd>,
    /// As they were at creation. Later modules do not change them.
    switches: fom::Switches,
    members: Members,
    synchronization: Synchronization,
    declarations: Declarations,
    objects: Objects,
    time: Timelines,
}

impl Federation {
    /// A federation with no members.
    pub fn new(model: Fom, time_type: TimeType) -> Self {
        Self {
            fdd: model.fdd().clone(),
            switches: model.fdd().switches(),
            model,
            members: Members::default(),
            synchronization: Synchronization::default(),
            declarations: Declarations::default(),
            objects: Objects::default(),
            time: Timelines::new(time_type),
        }
    }

    /// Handles a call from `federate`. Calls of the [`Call::Execution`] group concern the whole
    /// RTI and are not for a federation to answer.
    pub fn call(
        &mut self,
        federate: FederateHandle,
        call: Call,
        out: &mut dyn Outbox,
    ) -> Result<Reply> {
        if !self.members.contains(federate) {
            return Err(rules::not_joined());
        }
        let reply = match call {
            Call::Execution(call) => {
                Err(Error::RTIinternalError(format!("{call:?} was sent to a federation")))
            }
            Call::Federation(call) => self.federation_call(federate, call, out),
            Call::Declaration(call) => self.declaration_call(federate, &call, out).map(Reply::from),
            Call::Object(call) => self.object_call(federate, call, out),
            Call::Time(call) => self.time_call(federate, &call, out),
            Call::Lookup(call) => rules::look_up(&self.fdd, &call),
        };
        self.settle(out);
        reply
    }

    /// Tells the federation whether a member's reader has fallen behind. While it has, best-effort
    /// data for it is dropped.
    pub fn set_congested(&mut self, federate: FederateHandle, congested: bool) {
        if self.members.contains(federate) {
            self.members[federate].congested = congested;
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
}
