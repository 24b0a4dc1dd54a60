//! One federation execution: the parts of its state, and the way in for each input.

mod advice;
mod checkpoint;
mod declaration;
mod delivery;
mod discovery;
mod inspect;
mod lifecycle;
mod membership;
mod mom;
mod object;
mod ownership;
mod region;
mod repeats;
mod restore;
mod routing;
mod save;
mod send;
mod steering;
mod switches;
mod tapping;
mod time;
mod transportation;

use std::sync::Arc;

use fom::Fom;
use rti_protocol::*;
use serde::{Deserialize, Serialize};

pub use self::{
    inspect::{Connection, Connections, Outage, Reader, Search, Stall},
    membership::Applicant,
};
use crate::{
    Outbox,
    advisories::Advisories,
    ddm::Associations,
    declarations::Declarations,
    members::Members,
    mom::{Catalog, Mom},
    objects::Objects,
    outbox::{Deferred, Post},
    ownership::Transfers,
    rates::Meters,
    routes::Routes,
    saves::Saves,
    synchronization::Synchronization,
    tap::Tap,
    time::{Hold, Timelines},
};

/// Choices that are the operator's and not the FOM's.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    /// Tell a time-constrained federate of an untimed save at once. The standard has it wait until
    /// the federate asks to advance, but programs written for some other RTIs do not expect that.
    pub save_without_advance: bool,
}

/// What the MOM says of a federation that only the RTI around it knows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Identity {
    /// The federation's name.
    pub name: String,
    /// Where the lines of [`Storage::Report`](crate::Storage::Report) can be found.
    pub report_file: String,
}

/// A federation execution.
///
/// Every input runs to completion: when a method returns, all the callbacks that it causes are in
/// the outbox. An input that fails has changed nothing.
#[derive(Debug)]
pub struct Federation {
    identity: Identity,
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
    routes: Routes,
    tap: Tap,
    /// It changes with everything that could change who wants a held message.
    era: u64,
    time: Timelines,
    /// The operator's, so a restore does not change it.
    hold: Hold,
    mom: Mom,
    /// Follows `fdd`.
    catalog: Catalog,
    /// Lent to the [`Post`] while an input is handled.
    deferred: Deferred,
}

impl Federation {
    /// A federation with no members.
    pub fn new(identity: Identity, model: Fom, time_type: TimeType, settings: Settings) -> Self {
        let mut federation = Self {
            identity,
            mom: Mom::default(),
            catalog: Catalog::new(model.fdd()),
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
            routes: Routes::default(),
            tap: Tap::default(),
            era: 0,
            time: Timelines::new(time_type),
            hold: Hold::default(),
            deferred: Deferred::new(),
        };
        federation.register_federation_object();
        federation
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
        let send = call.as_plain_send();
        if let Some(send) = send
            && self.repeat(federate, &send, |to, part, how| {
                outbox.broadcast(to, &part.callback(how.clone()))
            })
        {
            return Ok(Reply::Retraction(None));
        }
        let is_inert = self.is_inert(&call);
        self.routes.is_learning = is_inert && send.is_some();
        if !self.routes.is_learning {
            self.forget_routes();
        }
        self.era += u64::from(!is_inert);
        let outcome = self.reported(outbox, |this, out| this.invoke(federate, call, out));
        self.routes.is_learning = false;
        outcome
    }

    /// Tells the federation whether a member's reader has fallen behind. While it has, best-effort
    /// data for it is dropped.
    pub fn set_congested(&mut self, federate: FederateHandle, congested: bool) {
        self.forget_routes();
        if self.members.contains(federate) {
            self.members[federate].congested = congested;
        }
    }

    /// Runs an input other than a call.
    fn input<T>(
        &mut self,
        outbox: &mut dyn Outbox,
        work: impl FnOnce(&mut Self, &mut Post<'_>) -> T,
    ) -> T {
        self.forget_routes();
        self.era += 1;
        self.reported(outbox, work)
    }

    /// Runs an input, with the service reports that it calls for.
    #[inline]
    fn reported<T>(
        &mut self,
        outbox: &mut dyn Outbox,
        work: impl FnOnce(&mut Self, &mut Post<'_>) -> T,
    ) -> T {
        // A restore may bring back a switch for service reports.
        let result = match self.mom.audited.is_empty() && self.saves.restore.is_none() {
            true => self.run(outbox, work),
            false => self.audit(outbox, work),
        };
        if self.mom.audited_is_stale {
            self.review_audits();
        }
        result
    }

    /// Does some work, and then whatever it has made possible.
    #[inline]
    fn run<T>(
        &mut self,
        outbox: &mut dyn Outbox,
        work: impl FnOnce(&mut Self, &mut Post<'_>) -> T,
    ) -> T {
        let mut out = Post { outbox, deferred: std::mem::take(&mut self.deferred) };
        let result = work(self, &mut out);
        // A request that is granted at once changes the time manager's state twice.
        self.announce_changes(&mut out);
        self.settle(&mut out);
        self.announce_changes(&mut out);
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
        if let Some(Err(paused)) = self.pause_of(federate).map(|pause| pause.check(&call))
            && !self.is_exempt(federate, &call)
        {
            return self.obey_in_pause(federate, &call, out).unwrap_or(Err(paused));
        }
        match call {
            Call::Execution(call) => {
                Err(Error::RTIinternalError(format!("{} was sent to a federation", call.name())))
            }
            Call::Federation(call) => self.federation_call(federate, call, out),
            Call::Save(call) => self.save_call(federate, call, out).map(Reply::from),
            Call::Publish(call) => self.publish_call(federate, &call, out).map(Reply::from),
            Call::Subscribe(call) => {
                self.check_subscription(federate, &call)?;
                self.mom.audited_is_stale = true;
                self.subscribe_call(federate, call, out).map(Reply::from)
            }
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
