//! The calls that go out without waiting for an answer.
//!
//! The mirror checks such a call by the RTI's own rules, numbers what it creates, and takes note of
//! it. The call must then be sent.

use rti_protocol::{rules::already_deleted, *};

use super::Mirror;

impl Mirror {
    fn next_object(&mut self) -> Result<u32> {
        self.registered = self.registered.checked_add(1).ok_or_else(|| {
            Error::RTIinternalError("this federate has used up its object handles; rejoin".into())
        })?;
        Ok(self.registered)
    }

    /// Gives the reply that the RTI will give, or `None` for a call that must wait for the RTI. Either
    /// way the call is numbered.
    pub fn judge(&mut self, call: &mut Call) -> Result<Option<Reply>> {
        use {ObjectCall::*, RegionCall::*};
        let running = self.check_running();
        Ok(Some(match call {
            Call::Object(
                UpdateAttributeValues { .. } | SendInteraction { .. } | DeleteObjectInstance { .. },
            ) => self.judge_message(call)?.into(),
            // Only the RTI can tell whether this name may be used.
            Call::Object(RegisterObjectInstance { name: Some(name), serial, .. })
                if !self.unused_names.contains(name) =>
            {
                *serial = self.next_object()?;
                return Ok(None);
            }
            Call::Object(RegisterObjectInstance { class, name, regions, serial }) => {
                running?;
                let object = self.register(*class, name.as_ref(), regions)?;
                *serial = object.serial;
                object.into()
            }
            Call::Region(CreateRegion { dimensions, serial }) => {
                running?;
                *serial = self.regions.next_serial();
                self.regions.create(&self.fdd, dimensions, *serial)?.into()
            }
            &mut Call::Region(SetRangeBounds { region, dimension, bounds }) => running
                .and_then(|()| self.regions.set_range(&self.fdd, region, dimension, bounds))?
                .into(),
            Call::Region(CommitRegionModifications { regions }) => {
                running.and_then(|()| self.regions.commit(regions))?.into()
            }
            Call::Time(call @ TimeCall::RequestAdvance { .. }) => {
                running.and_then(|()| self.clock.apply(call))?.into()
            }
            _ => return Ok(None),
        }))
    }

    fn register(
        &mut self,
        class: ObjectClassHandle,
        name: Option<&String>,
        regions: &AttributeRegions,
    ) -> Result<ObjectInstanceHandle> {
        let owned =
            self.publications.check_object_class(&self.fdd, class, regions.attributes())?.clone();
        self.regions.for_attributes(&self.fdd, class, regions)?;
        let object = ObjectInstanceHandle {
            registrar: self.membership.federate,
            serial: self.next_object()?,
        };
        self.objects.insert(object, class, name.map(String::as_str), owned);
        self.spend_names(name);
        Ok(object)
    }

    /// The same for an update, an interaction or a deletion. It gives the retraction handle of one
    /// that goes in timestamp order.
    #[inline]
    pub fn judge_message(&mut self, call: &mut Call) -> Result<Option<MessageRetractionHandle>> {
        use ObjectCall::*;
        match *call {
            Call::Object(UpdateAttributeValues { object, ref values, ref tag, ref mut stamp }) => {
                self.check_message(values.size() + tag.len())?;
                let known = self.objects.get(object)?;
                let order = known.owned.check(&self.fdd, known.class, values.handles())?;
                if let Some(Stamp { time, .. }) = *stamp
                    && let Some(deletion) = self.lingering.deleted_at(object)
                {
                    self.clock.check_not_after(time, deletion)?;
                }
                self.stamp(stamp, order)
            }
            Call::Object(SendInteraction {
                class,
                ref reach,
                ref values,
                ref tag,
                ref mut stamp,
            }) => {
                let fdd = &self.fdd;
                self.check_running()
                    .or_else(|paused| is_save_step(fdd, class).then_some(()).ok_or(paused))?;
                wire::check_payload(values.size() + tag.len())?;
                let target =
                    reach.target().map(|object| Ok(self.objects.get(object)?.class)).transpose()?;
                let manner = self.publications.check_interaction(fdd, class, target, values)?;
                reach
                    .regions()
                    .map(|regions| self.regions.for_interaction(fdd, class, regions))
                    .transpose()?;
                self.stamp(stamp, manner.order)
            }
            Call::Object(DeleteObjectInstance { object, ref tag, ref mut stamp }) => {
                self.check_message(tag.len())?;
                let order = self.objects.get(object)?.owned.check_privilege(object)?;
                if self.lingering.deleted_at(object).is_some() {
                    return Err(already_deleted(object));
                }
                self.stamp(stamp, order).inspect(|&retraction| self.deleted(object, retraction))
            }
            _ => unreachable!("{} is no message", call.name()),
        }
    }

    /// Checks that no save or restore is under way.
    #[inline]
    pub fn check_running(&self) -> Result<()> {
        self.pause.map_or(Ok(()), |pause| Err(pause.exception()))
    }

    #[inline]
    fn check_message(&self, payload: usize) -> Result<()> {
        self.check_running().and_then(|()| wire::check_payload(payload))
    }

    #[inline]
    fn stamp(
        &mut self,
        stamp: &mut Option<Stamp>,
        order: OrderType,
    ) -> Result<Option<MessageRetractionHandle>> {
        let Some(Stamp { time, serial }) = stamp else { return Ok(None) };
        let retraction = self.clock.check_timestamp(*time, order)?.map(|time| {
            self.sent += 1;
            MessageRetractionHandle { time, sender: self.membership.federate, serial: self.sent }
        });
        *serial = retraction.map(|message| message.serial);
        Ok(retraction)
    }
}
