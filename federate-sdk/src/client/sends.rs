//! The calls that go out without waiting for an answer.
//!
//! Each method checks its call by the RTI's own rules, takes note of it, and returns it together
//! with the reply that the RTI would give. The call must then be sent.

use rti_protocol::{rules::already_deleted, *};

use super::Mirror;

/// A message's call, and its retraction handle if it goes in timestamp order.
pub type Sent = (Call, Option<MessageRetractionHandle>);

impl Mirror {
    /// Takes a serial for an object that is registered with a name, which the RTI must approve.
    pub fn next_object(&mut self) -> Result<u32> {
        self.registered = self.registered.checked_add(1).ok_or_else(|| {
            Error::RTIinternalError("this federate has used up its object handles; rejoin".into())
        })?;
        Ok(self.registered)
    }

    /// Registers an object without a name.
    pub fn register(
        &mut self,
        class: ObjectClassHandle,
        regions: AttributeRegions,
    ) -> Result<(Call, ObjectInstanceHandle)> {
        self.check_running()?;
        let fdd = &self.fdd;
        let owned = self.publications.check_object_class(fdd, class, regions.attributes())?.clone();
        self.regions.for_attributes(fdd, class, &regions)?;
        let serial = self.next_object()?;
        let object = ObjectInstanceHandle { registrar: self.membership.federate, serial };
        self.objects.insert(object, class, None, owned);
        Ok((
            ObjectCall::RegisterObjectInstance { class, name: None, regions, serial }.into(),
            object,
        ))
    }

    /// Updates attributes.
    #[inline]
    pub fn update(
        &mut self,
        object: ObjectInstanceHandle,
        values: AttributeValues,
        tag: Tag,
        time: Option<LogicalTime>,
    ) -> Result<Sent> {
        self.check_message(values.size() + tag.len())?;
        let known = self.objects.get(object)?;
        let order = known.owned.check(&self.fdd, known.class, values.handles())?;
        if let Some(time) = time
            && let Some(deletion) = self.lingering.deleted_at(object)
        {
            self.clock.check_not_after(time, deletion)?;
        }
        let (stamp, retraction) = self.stamp(time, order)?;
        Ok((ObjectCall::UpdateAttributeValues { object, values, tag, stamp }.into(), retraction))
    }

    /// Sends an interaction.
    #[inline]
    pub fn interact(
        &mut self,
        class: InteractionClassHandle,
        reach: Reach,
        values: ParameterValues,
        tag: Tag,
        time: Option<LogicalTime>,
    ) -> Result<Sent> {
        let fdd = &self.fdd;
        self.check_running()
            .or_else(|paused| is_save_step(fdd, class).then_some(()).ok_or(paused))?;
        wire::check_payload(values.size() + tag.len())?;
        let target =
            reach.target().map(|object| Ok(self.objects.get(object)?.class)).transpose()?;
        let manner = self.publications.check_interaction(fdd, class, target, &values)?;
        reach
            .regions()
            .map(|regions| self.regions.for_interaction(fdd, class, regions))
            .transpose()?;
        let (stamp, retraction) = self.stamp(time, manner.order)?;
        Ok((ObjectCall::SendInteraction { class, reach, values, tag, stamp }.into(), retraction))
    }

    /// Deletes an object.
    pub fn delete(
        &mut self,
        object: ObjectInstanceHandle,
        tag: Tag,
        time: Option<LogicalTime>,
    ) -> Result<Sent> {
        self.check_message(tag.len())?;
        let known = self.objects.get(object)?;
        let order = known.owned.check_privilege(object)?;
        if self.lingering.deleted_at(object).is_some() {
            return Err(already_deleted(object));
        }
        let (stamp, retraction) = self.stamp(time, order)?;
        self.deleted(object, retraction);
        Ok((ObjectCall::DeleteObjectInstance { object, tag, stamp }.into(), retraction))
    }

    /// Creates a region.
    pub fn create_region(
        &mut self,
        dimensions: DimensionHandleSet,
    ) -> Result<(Call, RegionHandle)> {
        self.check_running()?;
        let region = self.regions.create(&self.fdd, &dimensions, self.regions.next_serial())?;
        Ok((RegionCall::CreateRegion { dimensions, serial: region.serial }.into(), region))
    }

    /// Sets a region's range on one dimension.
    pub fn set_range(
        &mut self,
        region: RegionHandle,
        dimension: DimensionHandle,
        bounds: RangeBounds,
    ) -> Result<(Call, ())> {
        self.check_running()?;
        self.regions.set_range(&self.fdd, region, dimension, bounds)?;
        Ok((RegionCall::SetRangeBounds { region, dimension, bounds }.into(), ()))
    }

    /// Commits regions.
    pub fn commit_regions(&mut self, regions: RegionHandleSet) -> Result<(Call, ())> {
        self.check_running()?;
        self.regions.commit(&regions)?;
        Ok((RegionCall::CommitRegionModifications { regions }.into(), ()))
    }

    /// Asks to advance.
    pub fn request_advance(&mut self, kind: AdvanceKind, time: LogicalTime) -> Result<(Call, ())> {
        self.check_running()?;
        let call = TimeCall::RequestAdvance { kind, time };
        self.clock.apply(&call).map(|()| (call.into(), ()))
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
        time: Option<LogicalTime>,
        order: OrderType,
    ) -> Result<(Option<Stamp>, Option<MessageRetractionHandle>)> {
        let Some(time) = time else { return Ok((None, None)) };
        let retraction = self.clock.check_timestamp(time, order)?.map(|time| {
            self.sent += 1;
            MessageRetractionHandle { time, sender: self.membership.federate, serial: self.sent }
        });
        Ok((Some(Stamp { time, serial: retraction.map(|message| message.serial) }), retraction))
    }
}
