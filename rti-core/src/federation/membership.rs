//! Joining, the ways of leaving, and the calls about other members.

use fom::Module;
use rti_protocol::*;

use super::Federation;
use crate::{Outbox, members::Member, model};

impl Federation {
    /// Adds a member, and its modules to the object model.
    pub fn join(
        &mut self,
        name: Option<String>,
        federate_type: String,
        modules: &[Module],
        out: &mut dyn Outbox,
    ) -> Result<Membership> {
        let name = self.members.choose_name(name)?;
        if !modules.is_empty() {
            self.model = self.model.extend(modules).map_err(model::exception)?;
            if *self.model.fdd() != self.fdd {
                self.fdd = self.model.fdd().clone();
                out.notify(&self.members.handles(), &Notice::FomExtended { fdd: self.fdd.clone() });
            }
        }
        let automatic_resign = self.switches.automatic_resign_action;
        let member =
            Member { name: name.clone(), federate_type, automatic_resign, congested: false };
        let federate = self.members.add(member, out);
        self.declarations.joined(federate);
        self.objects.joined(federate);
        self.time.joined(federate);
        self.synchronization.joined(federate, out);
        Ok(Membership { federate, name, time_type: self.time.time_type(), fdd: self.fdd.clone() })
    }

    /// Resigns a member whose session has ended, by its automatic resign directive. Whatever that
    /// leaves it owning is divested, so this cannot fail.
    pub fn lose(&mut self, federate: FederateHandle, out: &mut dyn Outbox) {
        if self.members.contains(federate) {
            self.depart(federate, self.members[federate].automatic_resign, out);
            self.settle(out);
        }
    }

    /// Resigns the member called `name` as if it were lost, and tells it why.
    pub fn evict(
        &mut self,
        name: &str,
        reason: String,
        out: &mut dyn Outbox,
    ) -> Result<FederateHandle> {
        let federate = self.members.handle_of(name)?;
        out.send(federate, Callback::FederateResigned { reason });
        self.lose(federate, out);
        Ok(federate)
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
        out: &mut dyn Outbox,
    ) -> Result<Reply> {
        use FederationCall::*;
        Ok(match call {
            ResignFederationExecution { action } => {
                self.check_resign(federate, action)?;
                self.depart(federate, action, out);
                Reply::Done(())
            }
            RegisterFederationSynchronizationPoint { label, tag, set } => self
                .synchronization
                .register(&self.members, federate, label, tag, &set, out)?
                .into(),
            SynchronizationPointAchieved { label, successfully } => {
                self.synchronization.achieve(federate, &label, successfully, out)?.into()
            }
            GetFederateHandle { name } => self.members.handle_of(&name)?.into(),
            GetFederateName { federate } => self.members.name_of(federate)?.into(),
            GetAutomaticResignDirective {} => self.members[federate].automatic_resign.into(),
            SetAutomaticResignDirective { action } => {
                self.members[federate].automatic_resign = action;
                Reply::Done(())
            }
            WatchFederates { names } => self.members.watch(federate, names).into(),
        })
    }

    /// A resignation must account for every attribute that the federate owns.
    fn check_resign(&self, federate: FederateHandle, action: ResignAction) -> Result<()> {
        if divests(action) {
            return Ok(());
        }
        for handle in self.objects.known_by(federate) {
            let object = &self.objects[handle];
            let Some(owned) = object.owned_by(federate) else { continue };
            let deleted = object.deletion().is_some()
                || (deletes(action) && owned.contains(AttributeHandle::PRIVILEGE_TO_DELETE));
            if !deleted {
                return Err(Error::FederateOwnsAttributes(format!(
                    "{action:?} would leave this federate owning attributes of {:?}",
                    object.name(handle)
                )));
            }
        }
        Ok(())
    }

    fn depart(&mut self, federate: FederateHandle, action: ResignAction, out: &mut dyn Outbox) {
        if deletes(action) {
            self.delete_all(federate, out);
        }
        self.objects.left(federate);
        self.objects.names.left(federate);
        self.declarations.left(federate);
        self.time.left(federate);
        self.members.remove(federate, out);
        self.synchronization.left(federate, out);
    }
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
