//! Joining, the ways of leaving, and the calls about other members.

use fom::Module;
use rti_protocol::{tap::Event, *};
use serde::{Deserialize, Serialize};

use super::Federation;
use crate::{Outbox, members::Member, model, mom::Catalog, outbox::Post, unseen::Item};

/// A federate that asks to join.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Applicant {
    /// The name that it wants, if any.
    pub name: Option<String>,
    /// Its type.
    pub federate_type: String,
    /// The computer that it connects from.
    pub host: String,
    /// What it adds to the object model.
    pub modules: Vec<Module>,
    /// The API that it was written for.
    pub edition: Edition,
}

impl Federation {
    /// Adds a member, and its modules to the object model.
    pub fn join(&mut self, applicant: Applicant, outbox: &mut dyn Outbox) -> Result<Admission> {
        let Applicant { name, federate_type, host, modules, edition } = applicant;
        if let Some(pause) = self.saves.pause() {
            return Err(pause.exception());
        }
        let name = self.members.choose_name(name)?;
        self.forget_routes();
        if !modules.is_empty() {
            let known = self.modules().len();
            self.model = self.model.extend(&modules).map_err(model::exception)?;
            let is_extended = self.modules().len() > known;
            if *self.model.fdd() != self.fdd {
                self.fdd = self.model.fdd().clone();
                self.catalog = Catalog::new(&self.fdd);
                outbox.notify(
                    &self.members.handles(),
                    &Notice::FomExtended { fdd: self.fdd.clone() },
                );
            }
            self.show(|this| is_extended.then(|| this.model_event()));
        }
        let call = ExecutionCall::JoinFederationExecution {
            name: Some(name.clone()),
            federate_type: federate_type.clone(),
            federation: self.identity.name.clone(),
            modules: modules.iter().map(|module| FomModule::new(module.name(), "")).collect(),
        };
        Ok(self.audit(outbox, |this, out| {
            let federate = this.members.add(Member::new(name, federate_type, &this.switches), out);
            this.show(|this| [this.join_event(federate)]);
            this.declarations.joined(federate);
            this.objects.joined(federate);
            this.time.joined(federate);
            this.time[federate].edition = edition;
            this.synchronization.joined(federate, out);
            this.mom.joined(federate, &modules, this.meters.now);
            this.mom[federate].host = host;
            this.convey_producer(federate, this.switches.convey_producing_federate, out);
            if this.switches.service_reporting || this.switches.exception_reporting {
                this.reporting_changed(federate, out);
            }
            this.register_federate_object(federate, out);
            // Only now is it known whether the new member's services are reported.
            this.review_audits();
            let admission =
                Admission { membership: this.membership(federate).into(), fdd: this.fdd.clone() };
            this.note_call(federate, &call.into(), &Ok(admission.clone().into()));
            admission
        }))
    }

    pub(super) fn membership(&self, federate: FederateHandle) -> Membership {
        let name = self.members[federate].name.clone();
        let federation = self.identity.name.clone();
        Membership { federate, name, federation, time_type: self.time.time_type() }
    }

    /// Resigns a member whose session has ended, by its automatic resign directive. Whatever that
    /// leaves it acquiring or owning is cancelled and divested, so this cannot fail.
    pub fn lose(&mut self, federate: FederateHandle, reason: &str, outbox: &mut dyn Outbox) {
        if self.members.contains(federate) {
            self.input(outbox, |this, out| {
                out.defer(federate);
                this.report_loss(federate, reason, out);
                this.depart(federate, this.members[federate].automatic_resign, out)
            });
        }
    }

    /// Resigns the member called `name` as if it were lost, and tells it why.
    pub fn evict(
        &mut self,
        name: &str,
        reason: String,
        outbox: &mut dyn Outbox,
    ) -> Result<FederateHandle> {
        let federate = self.members.handle_of(name)?;
        self.input(outbox, |this, out| {
            out.send_now(federate, Callback::FederateResigned { reason });
            this.depart(federate, this.members[federate].automatic_resign, out)
        });
        Ok(federate)
    }

    /// The merged object model.
    pub fn fdd(&self) -> &std::sync::Arc<Fdd> {
        &self.fdd
    }

    /// The same with every table.
    pub fn model(&self) -> &fom::Fom {
        &self.model
    }

    /// The modules that have added to it.
    pub fn modules(&self) -> &[Module] {
        self.model.modules()
    }

    /// Whether `federate` is joined.
    pub fn is_member(&self, federate: FederateHandle) -> bool {
        self.members.contains(federate)
    }

    /// Checks that nobody is joined.
    pub fn check_destroyable(&self) -> Result<()> {
        let names: Vec<_> =
            self.members.iter().map(|(_, member)| format!("{:?}", member.name)).collect();
        if !names.is_empty() {
            return Err(Error::FederatesCurrentlyJoined(format!(
                "{} must resign",
                abridge(&names, ", ")
            )));
        }
        Ok(())
    }

    /// Checks that this federation will do for a federate that was about to create one.
    pub fn check_provides(&self, wanted: &Fdd, time_type: TimeType) -> Result<()> {
        let mut differences = self.fdd.differences(wanted);
        if time_type != self.time.time_type() {
            let (running, wanted) = (self.time.time_type().name(), time_type.name());
            differences.insert(0, format!("it uses {running}, not {wanted}"));
        }
        if !differences.is_empty() {
            return Err(Error::InconsistentFOM(format!(
                "a federation of that name is running with another object model: {}. Destroy it, \
                 or join it with the modules that it lacks",
                abridge(&differences, "; ")
            )));
        }
        Ok(())
    }

    pub(super) fn federation_call(
        &mut self,
        federate: FederateHandle,
        call: FederationCall,
        out: &mut Post<'_>,
    ) -> Result<Reply> {
        use FederationCall::*;
        Ok(match call {
            ResignFederationExecution { action } => {
                self.check_resign(federate, action)?;
                self.depart(federate, action, out);
                Reply::Done(())
            }
            RegisterFederationSynchronizationPoint { label, tag, set } => self
                .showing_points(|this| {
                    this.synchronization.register(&this.members, federate, label, tag, &set, out)
                })?
                .into(),
            SynchronizationPointAchieved { label, successfully } => {
                self.showing_points(|this| {
                    this.synchronization.achieve(
                        federate,
                        &label,
                        successfully,
                        this.meters.now,
                        out,
                    )?;
                    this.tap.note(|| Event::Achieved { federate, label: label.clone() });
                    Ok(Reply::Done(()))
                })?
            }
            GetFederateHandle { name } => self.members.handle_of(&name)?.into(),
            GetFederateName { federate } => self.members.name_of(federate)?.into(),
            GetAutomaticResignDirective {} => self.members[federate].automatic_resign.into(),
            SetAutomaticResignDirective { action } => {
                self.members[federate].automatic_resign = action;
                self.mom.stale = true;
                Reply::Done(())
            }
            WatchFederates { names } => self.members.watch(federate, names).into(),
            NormalizeFederateHandle { federate } => {
                self.members.check_issued(federate).map(|()| federate.0)?.into()
            }
            GetFederateSwitch { switch } => self.members[federate].switches.get(switch).into(),
            SetFederateSwitch { switch, on } => self.set_switch(federate, switch, on, out)?.into(),
            ReportSettledCall { call, outcome } => {
                if let Some(call) = call.call() {
                    self.note_call(federate, &call, &outcome);
                    if let Err(error) = &outcome {
                        self.report_exception(federate, call.service(), error, out);
                    }
                }
                Reply::Done(())
            }
            GetFederationSwitch { switch } => self.federation_switch(switch).into(),
            Acknowledge { count } => {
                for _ in 0..count {
                    let Some(item) = self.members[federate].unseen.pop() else { break };
                    self.seen(federate, item);
                }
                Reply::Done(())
            }
        })
    }

    /// Applies what a callback changes at the moment that its federate takes it.
    pub(super) fn seen(&mut self, federate: FederateHandle, item: Item) {
        match item {
            // The federate's defaults may have changed while the callback was on its way.
            Item::Outcome { object, attributes, outcome } if outcome.acquired => {
                let owned = self
                    .objects
                    .get(object)
                    .map(|found| found.owned_by(federate))
                    .unwrap_or_default();
                self.own(
                    federate,
                    object,
                    attributes.iter().filter(|&attribute| owned.contains(attribute)),
                );
            }
            Item::AttributeTransportation { object, attributes, to } => {
                self.objects.change_owned(federate, object, |owned| {
                    owned.changed(&attributes, |manner| manner.transportation = to)
                });
            }
            Item::InteractionTransportation { class, to } => {
                // If it has been unpublished meanwhile, there is nothing to change.
                let publications = &mut self.declarations[federate].publications;
                let _ = publications
                    .change_interaction(&self.fdd, class, |manner| manner.transportation = to);
            }
            Item::Outcome { .. } | Item::Initiation => {}
        }
    }

    /// A resignation must account for every attribute that the federate owns or is acquiring.
    fn check_resign(&self, federate: FederateHandle, action: ResignAction) -> Result<()> {
        if !cancels(action) {
            self.check_pursues_none(federate, |_, _| true)?;
        }
        if divests(action) {
            return Ok(());
        }
        for handle in self.objects.known_by(federate) {
            let object = &self.objects[handle];
            let owned = self.known_owned(federate, handle);
            let deleted = object.deletion().is_some()
                || (deletes(action) && owned.contains(AttributeHandle::PRIVILEGE_TO_DELETE));
            if !deleted && !owned.is_empty() {
                return Err(Error::FederateOwnsAttributes(format!(
                    "{action:?} would leave this federate owning attributes of {:?}",
                    object.name(handle)
                )));
            }
        }
        Ok(())
    }

    fn depart(&mut self, federate: FederateHandle, action: ResignAction, out: &mut Post<'_>) {
        // Nothing that its departure causes is for the federate itself.
        out.defer(federate);
        self.declarations.unsubscribe_all(federate);
        if deletes(action) {
            self.delete_all(federate, out);
        }
        for object in self.owned_objects(federate) {
            self.abandon(federate, object, |_| true, out);
        }
        for object in self.objects.known_by(federate) {
            self.forget(federate, object);
        }
        self.delete_federate_object(federate, out);
        self.objects.left(federate);
        self.objects.names.left(federate);
        self.declarations.left(federate);
        self.advisories.left(federate);
        self.time.left(federate);
        self.members.remove(federate, out);
        out.deferred.remove(&federate);

        self.leave_save(out);
        self.fail_restore(RestoreFailureReason::FederateResigned, out);
        self.tap.note(|| Event::Resigned { federate });
        self.showing_points(|this| this.synchronization.left(federate, out));
        self.advise_all_registration(ObjectClassHandle::ROOT, out);
        self.advise_all_interactions(InteractionClassHandle::ROOT, out);
        self.advisories
            .wanted_objects()
            .into_iter()
            .for_each(|object| self.advise_updates(object, out));
    }
}

fn cancels(action: ResignAction) -> bool {
    use ResignAction::*;
    matches!(action, CancelPendingOwnershipAcquisitions | CancelThenDeleteThenDivest)
}

fn deletes(action: ResignAction) -> bool {
    use ResignAction::*;
    matches!(action, DeleteObjects | DeleteObjectsThenDivest | CancelThenDeleteThenDivest)
}

fn divests(action: ResignAction) -> bool {
    use ResignAction::*;
    matches!(
        action,
        UnconditionallyDivestAttributes | DeleteObjectsThenDivest | CancelThenDeleteThenDivest
    )
}

/// Joins the first few of `items`, to keep a message readable.
fn abridge(items: &[String], separator: &str) -> String {
    match items.split_at_checked(5) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{}{separator}and {} more", first.join(separator), rest.len())
        }
        _ => items.join(separator),
    }
}
