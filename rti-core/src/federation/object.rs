//! The object management calls.

use rti_protocol::{rules::check_attributes, *};

use super::Federation;
use crate::{declarations::Rate, outbox::Post};

impl Federation {
    #[inline]
    pub(super) fn object_call(
        &mut self,
        federate: FederateHandle,
        call: ObjectCall,
        out: &mut Post<'_>,
    ) -> Result<Reply> {
        use ObjectCall::*;
        Ok(match call {
            UpdateAttributeValues { object, values, tag, stamp } => {
                let outcome = self.update(federate, object, values, tag, stamp, out);
                self.absorb(federate, stamp, outcome)?
            }
            SendInteraction { class, reach, values, tag, stamp } => {
                let outcome = self.interact(federate, (class, reach), values, tag, stamp, out);
                self.absorb(federate, stamp, outcome)?
            }
            DeleteObjectInstance { object, tag, stamp } => {
                let outcome = self.delete(federate, object, tag, stamp, out);
                self.absorb(federate, stamp, outcome)?
            }
            RegisterObjectInstance { class, name, regions, serial } => {
                let serial = match serial {
                    NEXT_SERIAL => self.objects.registered_by(federate).wrapping_add(1),
                    chosen => chosen,
                };
                let object = ObjectInstanceHandle { registrar: federate, serial };
                self.register(object, class, name.as_deref(), &regions, out)?;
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
                check_attributes(&self.fdd, self.objects.known(federate, object)?.1, &attributes)?;
                self.ask_owners(Some(federate), object, &attributes, &tag, out);
                Reply::Done(())
            }
            RequestClassAttributeValueUpdate { class, attributes, tag } => {
                check_attributes(&self.fdd, class, &attributes)?;
                for object in self.objects_under(class) {
                    self.ask_owners(Some(federate), object, &attributes, &tag, out);
                }
                Reply::Done(())
            }
            RequestAttributeValueUpdateWithRegions { class, regions, tag } => {
                self.request_with_regions(federate, class, &regions, &tag, out)?.into()
            }
            RequestAttributeTransportationTypeChange { object, attributes, transportation } => self
                .change_attribute_transportation(federate, object, attributes, transportation, out)?
                .into(),
            QueryAttributeTransportationType { object, attribute } => {
                self.report_attribute_transportation(federate, object, attribute, out)?.into()
            }
            RequestInteractionTransportationTypeChange { class, transportation } => {
                self.change_interaction_transportation(federate, class, transportation, out)?.into()
            }
            QueryInteractionTransportationType { federate: sender, class } => {
                self.report_interaction_transportation(federate, sender, class, out)?.into()
            }
            ChangeAttributeOrderType { object, attributes, order } => {
                self.check_owns(federate, object, &attributes)?;
                self.objects.change_owned(federate, object, |owned| {
                    owned.changed(&attributes, |manner| manner.order = order)
                });
                Reply::Done(())
            }
            GetKnownObjectClassHandle { object } => self.objects.known(federate, object)?.1.into(),
            GetObjectInstanceHandle { name } => self.objects.known_as(federate, &name)?.into(),
            GetObjectInstanceName { object } => {
                self.objects.known(federate, object)?.0.name(object).into()
            }
            GetUpdateRateValueForAttribute { object, attribute } => {
                let (_, class) = self.objects.known(federate, object)?;
                check_attributes(&self.fdd, class, [attribute])?;
                let interests = self
                    .declarations
                    .objects
                    .all(federate, class)
                    .filter_map(|it| it.get(attribute));
                match interests.map(|interest| &interest.rate).reduce(Rate::faster) {
                    Some(&Rate::Limited { hertz, .. }) => hertz.into(),
                    Some(Rate::Full) | None => 0.0.into(),
                }
            }
            NormalizeObjectInstanceHandle { object } => match self.objects.get(object) {
                Some(found) => found.coordinate().into(),
                None => {
                    return Err(Error::InvalidObjectInstanceHandle(format!(
                        "there is no object {object}"
                    )));
                }
            },
        })
    }

    fn reserve_one(
        &mut self,
        federate: FederateHandle,
        name: String,
        out: &mut Post<'_>,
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
        out: &mut Post<'_>,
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
}
