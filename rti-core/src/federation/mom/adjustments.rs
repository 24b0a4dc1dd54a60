//! The interactions under `HLAadjust`.

use std::time::Duration;

use rti_protocol::{rules::check_attributes, *};

use super::{
    Federation, RTI,
    attributes::SWITCHES,
    commands::{Command, Fault},
};
use crate::{mom::encoding::decode, outbox::Post, ownership::Effects};

impl Federation {
    pub(super) fn adjust_federation(
        &mut self,
        command: &Command<'_>,
        out: &mut Post<'_>,
    ) -> Result<(), Fault> {
        let on = command.flag("HLAautoProvide")?;
        self.saves.pause().map_or(Ok(()), |pause| Err(pause.exception()))?;
        self.set_auto_provide(on, out);
        Ok(())
    }

    pub(super) fn adjust(
        &mut self,
        federate: FederateHandle,
        command: &Command<'_>,
        out: &mut Post<'_>,
    ) -> Result<(), Fault> {
        self.check_not_frozen(federate)?;
        let mut set = |switch| {
            Ok(self.set_switch(federate, switch, command.flag("HLAreportingState")?, out)?)
        };
        match command.name {
            "HLAsetServiceReporting" => set(FederateSwitch::ServiceReporting),
            "HLAsetExceptionReporting" => set(FederateSwitch::ExceptionReporting),
            "HLAsetSwitches" => self.set_switches(federate, command, out),
            "HLAsetTiming" => {
                let seconds = command.get("HLAreportPeriod", decode::count)?;
                self.mom.set_period(federate, Duration::from_secs(seconds as u64), self.meters.now);
                Ok(())
            }
            "HLAmodifyAttributeState" => {
                let key = (command.handle("HLAobjectInstance")?, command.handle("HLAattribute")?);
                Ok(match command.flag("HLAattributeState")? {
                    true => self.give(federate, key, out),
                    false => self.take_away(federate, key, out),
                }?)
            }
            _ => Err(command.unknown()),
        }
    }

    fn check_not_frozen(&self, federate: FederateHandle) -> Result<()> {
        let pause = self.saves.pause().filter(|_| self.time[federate].is_frozen());
        pause.map_or(Ok(()), |pause| Err(pause.exception()))
    }

    /// Sets all the switches that are given, or none.
    fn set_switches(
        &mut self,
        federate: FederateHandle,
        command: &Command<'_>,
        out: &mut Post<'_>,
    ) -> Result<(), Fault> {
        let mut flags = Vec::new();
        for (name, switch) in SWITCHES {
            flags.extend(command.optional(name, decode::flag)?.map(|on| (switch, on)));
        }
        let producer = command.optional("HLAconveyProducingFederate", decode::flag)?;
        let action = command.optional("HLAautomaticResignAction", |value| {
            decode::resign_action(value, command.edition)
        })?;
        if flags.is_empty() && producer.is_none() && action.is_none() {
            return Err(Fault::Parameter("no switch is given".into()));
        }
        flags.iter().try_for_each(|&(switch, on)| self.check_switch(federate, switch, on))?;
        flags.iter().try_for_each(|&(switch, on)| self.set_switch(federate, switch, on, out))?;
        if let Some(on) = producer {
            self.convey_producer(federate, on, out);
        }
        if let Some(action) = action {
            self.members[federate].automatic_resign = action;
        }
        Ok(())
    }

    /// Makes `federate` the owner, with no callback to it or to the previous one.
    fn give(
        &mut self,
        federate: FederateHandle,
        key @ (object, attribute): (ObjectInstanceHandle, AttributeHandle),
        out: &mut Post<'_>,
    ) -> Result<()> {
        let (found, class) = self.objects.known(federate, object)?;
        let publications = &self.declarations[federate].publications;
        publications.check_object_class(&self.fdd, class, [attribute])?;
        if found.is_deleted() || found.deletion().is_some() {
            return Err(Error::ObjectInstanceNotKnown(format!("object {object} is deleted")));
        }
        let mut effects = Effects::default();
        let previous = found.owner_of(attribute).map(|owner| owner.federate);
        match previous {
            Some(owner) if owner == federate => return Ok(()),
            Some(RTI) => {
                let name = rules::attribute_name(&self.fdd, attribute);
                return Err(Error::AttributeNotOwned(format!("the RTI never gives up {name}")));
            }
            Some(owner) => {
                self.check_not_frozen(owner)?;
                out.outbox.notify(&[owner], &Notice::Ownership { object, attribute, owned: false });
                effects.lost.push(attribute);
            }
            None => {}
        }
        out.outbox.notify(&[federate], &Notice::Ownership { object, attribute, owned: true });
        effects.gained.insert(federate, vec![attribute]);
        self.transfers.withdraw(key, federate);
        self.transfers.cancel_offer(key, federate, &mut effects);
        self.take_effect(previous.unwrap_or(federate), object, effects, out);
        self.review(object, None, out);
        Ok(())
    }

    /// To the other federates this is an unconditional divestiture.
    fn take_away(
        &mut self,
        federate: FederateHandle,
        (object, attribute): (ObjectInstanceHandle, AttributeHandle),
        out: &mut Post<'_>,
    ) -> Result<()> {
        let (found, class) = self.objects.known(federate, object)?;
        check_attributes(&self.fdd, class, [attribute])?;
        found.owned_by(federate).check(&self.fdd, class, [attribute])?;
        out.outbox.notify(&[federate], &Notice::Ownership { object, attribute, owned: false });
        self.abandon(federate, object, |it| it == attribute, out);
        Ok(())
    }
}
