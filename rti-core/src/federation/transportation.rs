//! Changing and querying transportation types. A change takes effect once its confirmation is taken.
//!
//! Queries report it from the moment that it is confirmed. The RTI hears that a callback has been
//! taken only with its federate's next call, which may never come.

use rti_protocol::{rules::*, *};

use super::Federation;
use crate::{outbox::Post, unseen::Item};

impl Federation {
    pub(super) fn change_attribute_transportation(
        &mut self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
        attributes: AttributeHandleSet,
        wanted: TransportationTypeHandle,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let transportation = serving(&self.fdd, wanted)?;
        self.check_owns(federate, object, &attributes)?;
        let unseen = &mut self.members[federate].unseen;
        if let Some(attribute) =
            attributes.iter().find(|&attribute| unseen.is_changing(object, attribute))
        {
            let cause = format!(
                "wait until the last change of {} is confirmed",
                attribute_name(&self.fdd, attribute)
            );
            return Err(Error::AttributeAlreadyBeingChanged(cause));
        }
        unseen.push(Item::AttributeTransportation {
            object,
            attributes: attributes.clone(),
            to: transportation,
        });
        out.send(
            federate,
            Callback::ConfirmAttributeTransportationTypeChange {
                object,
                attributes,
                transportation,
            },
        );
        Ok(())
    }

    pub(super) fn change_interaction_transportation(
        &mut self,
        federate: FederateHandle,
        class: InteractionClassHandle,
        wanted: TransportationTypeHandle,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let transportation = serving(&self.fdd, wanted)?;
        self.declarations[federate].publications.change_interaction(&self.fdd, class, |_| {})?;
        let unseen = &mut self.members[federate].unseen;
        if unseen.class_change(class).is_some() {
            return Err(Error::InteractionClassAlreadyBeingChanged(
                "wait until the last change is confirmed".into(),
            ));
        }
        unseen.push(Item::InteractionTransportation { class, to: transportation });
        out.send(
            federate,
            Callback::ConfirmInteractionTransportationTypeChange { class, transportation },
        );
        Ok(())
    }

    pub(super) fn report_attribute_transportation(
        &self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
        attribute: AttributeHandle,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let (found, class) = self.objects.known(federate, object)?;
        check_attributes(&self.fdd, class, [attribute])?;
        let unowned = || Publications::default().newly_owned(&self.fdd, [attribute]);
        let manners = found.owner_of(attribute).map_or_else(unowned, |owner| owner.owned.clone());
        let owner = found
            .owner_of(attribute)
            .map(|owner| owner.federate)
            .filter(|&it| self.members.contains(it));
        let change =
            owner.and_then(|owner| self.members[owner].unseen.attribute_change(object, attribute));
        if let Some(transportation) = change.or(manners.get(attribute).map(|it| it.transportation))
        {
            out.send(
                federate,
                Callback::ReportAttributeTransportationType { object, attribute, transportation },
            );
        }
        Ok(())
    }

    pub(super) fn report_interaction_transportation(
        &self,
        federate: FederateHandle,
        sender: FederateHandle,
        class: InteractionClassHandle,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let mut publications = Publications::default();
        if self.members.contains(sender) {
            publications.clone_from(&self.declarations[sender].publications);
            if let Some(to) = self.members[sender].unseen.class_change(class) {
                // If it has been unpublished meanwhile, there is nothing to change.
                let _ =
                    publications.change_interaction(&self.fdd, class, |it| it.transportation = to);
            }
        }
        let Manner { transportation, .. } = publications.interaction_manner(&self.fdd, class)?;
        out.send(
            federate,
            Callback::ReportInteractionTransportationType { sender, class, transportation },
        );
        Ok(())
    }
}
