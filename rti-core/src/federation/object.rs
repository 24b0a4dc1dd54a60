//! Object management calls, other than sending.

use rti_protocol::{rules::check_attributes, *};

use super::Federation;
use crate::{Outbox, objects::Fate};

impl Federation {
    pub(super) fn object_call(
        &mut self,
        federate: FederateHandle,
        call: ObjectCall,
        out: &mut dyn Outbox,
    ) -> Result<Reply> {
        use ObjectCall::*;
        Ok(match call {
            UpdateAttributeValues { object, values, tag, stamp } => {
                self.update(federate, object, values, tag, stamp, out)?.into()
            }
            SendInteraction { class, values, tag, stamp } => {
                self.interact(federate, class, values, tag, stamp, out)?.into()
            }
            DeleteObjectInstance { object, tag, stamp } => {
                self.delete(federate, object, tag, stamp, out)?.into()
            }
            RegisterObjectInstance { class, name, serial } => {
                let object = ObjectInstanceHandle { registrar: federate, serial };
                let published =
                    self.declarations.publications(federate).object_class(&self.fdd, class)?;
                self.objects.register(object, class, name.as_deref(), published.clone())?;
                self.announce(object, out);
                object.into()
            }
            ReserveObjectInstanceName { name } => self.reserve_one(federate, name, out)?.into(),
            ReserveMultipleObjectInstanceNames { names } => {
                self.reserve_many(federate, names, out)?.into()
            }
            ReleaseObjectInstanceName { name } => {
                self.objects.names.release(federate, &[name])?.into()
            }
            ReleaseMultipleObjectInstanceNames { names } => {
                self.objects.names.release(federate, &names)?.into()
            }
            LocalDeleteObjectInstance { object } => {
                self.local_delete(federate, object, out)?.into()
            }
            RequestInstanceAttributeValueUpdate { object, attributes, tag } => {
                let (_, class) = self.objects.known(federate, object)?;
                check_attributes(&self.fdd, class, &attributes)?;
                self.ask_owners(federate, object, &attributes, &tag, out);
                Reply::Done(())
            }
            RequestClassAttributeValueUpdate { class, attributes, tag } => {
                check_attributes(&self.fdd, class, &attributes)?;
                let classes = self.subtree(class).into_iter();
                for object in classes.flat_map(|class| self.objects.of_class(class)) {
                    self.ask_owners(federate, object, &attributes, &tag, out);
                }
                Reply::Done(())
            }
            ChangeAttributeOrderType { object, attributes, order } => {
                let (found, class) = self.objects.known(federate, object)?;
                if !matches!(found.fate(), Fate::Deleted) {
                    let owned = found.owned_by(federate).cloned().unwrap_or_default();
                    owned.check(&self.fdd, class, &attributes)?;
                }
                self.objects
                    .change_owned(federate, object, |owned| owned.with_order(&attributes, order));
                Reply::Done(())
            }
            GetKnownObjectClassHandle { object } => self.objects.known(federate, object)?.1.into(),
            GetObjectInstanceHandle { name } => self.objects.known_as(federate, &name)?.into(),
            GetObjectInstanceName { object } => {
                self.objects.known(federate, object)?.0.name(object).into()
            }
        })
    }

    fn reserve_one(
        &mut self,
        federate: FederateHandle,
        name: String,
        out: &mut dyn Outbox,
    ) -> Result<()> {
        let (_, taken) = self.objects.names.reserve(federate, vec![name.clone()])?;
        let verdict = match taken.is_empty() {
            true => Callback::ObjectInstanceNameReservationSucceeded { name },
            false => Callback::ObjectInstanceNameReservationFailed { name },
        };
        out.send(federate, verdict);
        Ok(())
    }

    fn reserve_many(
        &mut self,
        federate: FederateHandle,
        names: Vec<String>,
        out: &mut dyn Outbox,
    ) -> Result<()> {
        let (names, taken) = self.objects.names.reserve(federate, names)?;
        if !names.is_empty() {
            out.send(federate, Callback::MultipleObjectInstanceNameReservationSucceeded { names });
        }
        if !taken.is_empty() {
            out.send(
                federate,
                Callback::MultipleObjectInstanceNameReservationFailed { names: taken },
            );
        }
        Ok(())
    }

    fn local_delete(
        &mut self,
        federate: FederateHandle,
        handle: ObjectInstanceHandle,
        out: &mut dyn Outbox,
    ) -> Result<()> {
        let (object, _) = self.objects.known(federate, handle)?;
        if object.owned_by(federate).is_some() {
            return Err(Error::FederateOwnsAttributes(format!(
                "this federate owns attributes of {:?}, so it cannot forget the object",
                object.name(handle)
            )));
        }
        self.objects.forget(federate, handle);
        self.announce(handle, out);
        Ok(())
    }

    /// Asks each owner but the requester for its share of `wanted`.
    fn ask_owners(
        &self,
        requester: FederateHandle,
        object: ObjectInstanceHandle,
        wanted: &AttributeHandleSet,
        tag: &Tag,
        out: &mut dyn Outbox,
    ) {
        let found = &self.objects[object];
        for (owner, owned) in found.owners() {
            let attributes = wanted.filter(|attribute| owned.contains(attribute));
            if *owner != requester && !attributes.is_empty() && found.known_class(*owner).is_some()
            {
                let tag = tag.clone();
                out.send(*owner, Callback::ProvideAttributeValueUpdate { object, attributes, tag });
            }
        }
    }
}
