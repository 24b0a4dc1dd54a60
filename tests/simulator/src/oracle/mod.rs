//! What must hold, whatever the federates do.
//!
//! The [`Ledger`] sees every input and output of the engine, in the engine's order, and judges them
//! by its members' views.

mod galt;
mod heir;
mod mail;
pub mod objects;
mod relevance;
mod time;
mod twin;

use std::collections::BTreeMap;

pub use heir::Heir;
use rti_protocol::*;
pub use twin::Twin;

use self::{mail::Mailbox, objects::Object, time::Receipts};
use crate::{model::PRIVILEGE, record::Record, view::View};

#[derive(Clone, Default)]
pub struct Ledger {
    members: BTreeMap<FederateHandle, Member>,
    objects: BTreeMap<ObjectInstanceHandle, Object>,
    /// The discoveries that the present input has caused.
    discoveries: Vec<(FederateHandle, ObjectInstanceHandle)>,
    /// Somebody was paused when the present input came, so callbacks may be older than it.
    lagging: bool,
    /// A save has been asked for, and nobody has been told of it yet.
    pub save_requested: bool,
}

#[derive(Clone)]
struct Member {
    view: View,
    name: String,
    federate_type: String,
    mailbox: Mailbox,
    receipts: Receipts,
    /// The GALT that it was last given, unless somebody has asked to regulate since.
    galt: Option<f64>,
}

impl Ledger {
    pub fn views(&self) -> impl Iterator<Item = &View> + Clone {
        self.members.values().map(|member| &member.view)
    }

    fn member(&mut self, federate: FederateHandle) -> &mut Member {
        self.members.get_mut(&federate).expect("the engine deals with members only")
    }

    pub fn joined(&mut self, view: View, name: String, federate_type: String) {
        let (mut mailbox, receipts) = (Mailbox::default(), Receipts::default());
        self.objects
            .keys()
            .filter(|&&it| !self.is_live(it))
            .for_each(|&it| mailbox.note_deletion(it));
        let member = Member { view, name, federate_type, mailbox, receipts, galt: None };
        self.members.insert(member.view.handle, member);
    }

    /// `federate` has resigned with `action`, or by its automatic directive.
    pub fn left(&mut self, federate: FederateHandle, action: Option<ResignAction>) {
        use ResignAction::*;
        let Member { view, .. } = self.members.remove(&federate).expect("only a member leaves");
        self.save_requested &= !self.members.is_empty();
        let action = action.unwrap_or(view.automatic_resign);
        if let DeleteObjects | DeleteObjectsThenDivest | CancelThenDeleteThenDivest = action {
            for (&handle, object) in &mut self.objects {
                // A save may be holding back the news that the federate has the privilege.
                let perhaps = view.is_paused()
                    && self.members.values().all(|other| !other.view.owns(handle, PRIVILEGE));
                if perhaps || view.owns(handle, PRIVILEGE) {
                    object.deletions.push(None);
                    self.members.values_mut().for_each(|it| it.mailbox.note_deletion(handle));
                }
            }
        }
    }

    /// The engine has accepted a call.
    pub fn accepted(
        &mut self,
        by: FederateHandle,
        call: &Call,
        reply: &Reply,
        record: &mut Record,
    ) {
        self.check_galt(by, call, reply, record);
        match *call {
            Call::Federation(FederationCall::ResignFederationExecution { action }) => {
                return self.left(by, Some(action));
            }
            Call::Object(ref call) => {
                self.post(by, call, reply, record);
                self.track(call, reply);
            }
            Call::Time(TimeCall::Retract { message }) => {
                self.members.values_mut().for_each(|member| member.mailbox.retract(message));
                self.reprieve(message);
            }
            Call::Region(RegionCall::DeleteRegion { region }) => self.check_unassociated(region),
            Call::Save(SaveCall::RequestFederationSave { .. }) => self.save_requested = true,
            _ => {}
        }
        let Member { view, mailbox, .. } = self.member(by);
        view.did(call, reply);
        mailbox.reconsider(view, call);
    }

    /// The engine has sent a callback.
    pub fn sent(&mut self, to: FederateHandle, callback: &Callback, record: &mut Record) {
        use Callback::*;
        match *callback {
            FederateResigned { .. } => return,
            DiscoverObjectInstance { object, .. } => self.discoveries.push((to, object)),
            RemoveObjectInstance { object, .. } => {
                assert!(!self.is_live(object), "{to} is told of a deletion that nobody has made");
            }
            InitiateFederateSave { .. } => self.save_requested = false,
            _ => {}
        }
        objects::check_sole_owner(callback, self.views());
        let Member { view, mailbox, receipts, .. } = self.member(to);
        check_not_paused(view, callback);
        objects::check_life_cycle(view, callback);
        receipts.check(view, callback);
        mailbox.check(view, callback, record);
        view.heard(callback);
    }

    /// The engine has finished with an input.
    pub fn settled(&mut self) {
        self.check_discoveries();
        self.members.values_mut().for_each(|it| it.mailbox.check_nothing_due(&it.view));
        self.lagging = self.members.values().any(|member| member.view.is_paused());
    }
}

/// A federate that saves or restores hears of nothing else.
fn check_not_paused(view: &View, callback: &Callback) {
    use Callback::*;
    let allowed = matches!(
        callback,
        FederationSaved {}
            | FederationNotSaved { .. }
            | FederationSaveStatusResponse { .. }
            | RequestFederationRestoreFailed { .. }
            | InitiateFederateRestore { .. }
            | FederationRestored {}
            | FederationNotRestored { .. }
            | FederationRestoreStatusResponse { .. }
    );
    assert!(allowed || !view.is_paused(), "{} is disturbed in a save or restore", view.handle);
}

/// What accompanies a callback that is a message.
fn message(callback: &Callback) -> Option<(&Tag, &Delivery)> {
    use Callback::*;
    match callback {
        ReflectAttributeValues { tag, delivery, .. }
        | ReceiveInteraction { tag, delivery, .. }
        | ReceiveDirectedInteraction { tag, delivery, .. }
        | RemoveObjectInstance { tag, delivery, .. } => Some((tag, delivery)),
        _ => None,
    }
}
