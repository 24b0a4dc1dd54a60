//! Services that do not wait for the RTI. The mirror judges them, so they still fail at once.
//!
//! The Federate Protocol has no mirror. There they wait, unless they repeat an accepted send.

use rti_protocol::{AdvanceKind::*, *};

use super::{Deadline, Federate};
use crate::{
    client::{Mirror, Sent},
    link::Urgency,
};

type Attempt = Option<Box<Call>>;

both!(
    impl Federate {
        /// Creates an object. This federate owns the attributes that it publishes at `class`.
        pub async fn register_object_instance(
            &mut self,
            class: ObjectClassHandle,
        ) -> Result<ObjectInstanceHandle> {
            self.register_object_instance_with_regions(class, AttributeRegions::default()).await
        }

        /// Creates an object, with update regions for some of its attributes.
        pub async fn register_object_instance_with_regions(
            &mut self,
            class: ObjectClassHandle,
            regions: impl Into<AttributeRegions>,
        ) -> Result<ObjectInstanceHandle> {
            let regions = regions.into();
            let attempt = self.attempt(|| {
                let regions = regions.clone();
                ObjectCall::RegisterObjectInstance { class, name: None, regions, serial: NEXT_SERIAL }
            });
            self.pipeline(Urgency::Soon, attempt, |mirror| mirror.register(class, regions)).await
        }

        /// Sends new values of attributes that this federate owns, in receive order.
        pub async fn update_attribute_values(
            &mut self,
            object: ObjectInstanceHandle,
            values: impl Into<AttributeValues>,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            self.update(object, values.into(), tag.into(), None).await.map(drop)
        }

        /// Sends new values with a timestamp. They go in timestamp order, and can be retracted, if
        /// that is their preferred order and this federate is regulating.
        pub async fn update_attribute_values_with_time(
            &mut self,
            object: ObjectInstanceHandle,
            values: impl Into<AttributeValues>,
            tag: impl Into<Tag>,
            time: impl Into<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            self.update(object, values.into(), tag.into(), Some(time.into())).await
        }

        /// Sends an interaction, in receive order.
        pub async fn send_interaction(
            &mut self,
            class: InteractionClassHandle,
            values: impl Into<ParameterValues>,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            self.interact(class, Reach::Everywhere, values.into(), tag.into(), None).await.map(drop)
        }

        /// Sends an interaction with a timestamp. It goes in timestamp order, and can be retracted,
        /// if that is its preferred order and this federate is regulating.
        pub async fn send_interaction_with_time(
            &mut self,
            class: InteractionClassHandle,
            values: impl Into<ParameterValues>,
            tag: impl Into<Tag>,
            time: impl Into<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            self.interact(class, Reach::Everywhere, values.into(), tag.into(), Some(time.into()))
                .await
        }

        /// Sends an interaction to those whose subscriptions overlap one of `regions`.
        pub async fn send_interaction_with_regions(
            &mut self,
            class: InteractionClassHandle,
            values: impl Into<ParameterValues>,
            regions: impl Into<RegionHandleSet>,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            self.interact(class, Reach::Regions(regions.into()), values.into(), tag.into(), None)
                .await
                .map(drop)
        }

        /// Sends an interaction with regions and a timestamp.
        pub async fn send_interaction_with_regions_and_time(
            &mut self,
            class: InteractionClassHandle,
            values: impl Into<ParameterValues>,
            regions: impl Into<RegionHandleSet>,
            tag: impl Into<Tag>,
            time: impl Into<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            let reach = Reach::Regions(regions.into());
            self.interact(class, reach, values.into(), tag.into(), Some(time.into())).await
        }

        /// Directs an interaction at a known object.
        pub async fn send_directed_interaction(
            &mut self,
            class: InteractionClassHandle,
            object: ObjectInstanceHandle,
            values: impl Into<ParameterValues>,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            self.interact(class, Reach::Object(object), values.into(), tag.into(), None)
                .await
                .map(drop)
        }

        /// Directs an interaction at a known object, with a timestamp.
        pub async fn send_directed_interaction_with_time(
            &mut self,
            class: InteractionClassHandle,
            object: ObjectInstanceHandle,
            values: impl Into<ParameterValues>,
            tag: impl Into<Tag>,
            time: impl Into<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            self.interact(
                class,
                Reach::Object(object),
                values.into(),
                tag.into(),
                Some(time.into()),
            )
            .await
        }

        /// Deletes an object whose privilege to delete this federate owns.
        pub async fn delete_object_instance(
            &mut self,
            object: ObjectInstanceHandle,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            self.delete(object, tag.into(), None).await.map(drop)
        }

        /// Deletes an object at `time`. Until this federate gets there, it may send updates up to
        /// that time, or retract the deletion.
        pub async fn delete_object_instance_with_time(
            &mut self,
            object: ObjectInstanceHandle,
            tag: impl Into<Tag>,
            time: impl Into<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            self.delete(object, tag.into(), Some(time.into())).await
        }

        /// Creates a region. It can be used once each dimension has had its range set, and the
        /// region has been committed.
        pub async fn create_region(
            &mut self,
            dimensions: impl Into<DimensionHandleSet>,
        ) -> Result<RegionHandle> {
            let dimensions = dimensions.into();
            let attempt = self
                .attempt(|| RegionCall::CreateRegion { dimensions: dimensions.clone(), serial: NEXT_SERIAL });
            self.pipeline(Urgency::Soon, attempt, |mirror| mirror.create_region(dimensions)).await
        }

        /// Sets a region's range on one dimension. It takes effect with the next commit.
        pub async fn set_range_bounds(
            &mut self,
            region: RegionHandle,
            dimension: DimensionHandle,
            bounds: impl Into<RangeBounds>,
        ) -> Result<()> {
            let bounds = bounds.into();
            let attempt = self.attempt(|| RegionCall::SetRangeBounds { region, dimension, bounds });
            let set = |mirror: &mut Mirror| mirror.set_range(region, dimension, bounds);
            self.pipeline(Urgency::WithNext, attempt, set).await
        }

        /// Puts the ranges that have been set into effect, for all of `regions` in one step.
        pub async fn commit_region_modifications(
            &mut self,
            regions: impl Into<RegionHandleSet>,
        ) -> Result<()> {
            let regions = regions.into();
            let attempt =
                self.attempt(|| RegionCall::CommitRegionModifications { regions: regions.clone() });
            self.pipeline(Urgency::Soon, attempt, |mirror| mirror.commit_regions(regions)).await
        }

        /// Asks to advance to `time`. All messages up to and at that time come before the grant.
        pub async fn time_advance_request(&mut self, time: impl Into<LogicalTime>) -> Result<()> {
            self.request_advance(TimeAdvance, time.into(), Deadline::NEVER).await
        }

        /// Asks to advance to `time`, accepting that more messages at that time may follow.
        pub async fn time_advance_request_available(
            &mut self,
            time: impl Into<LogicalTime>,
        ) -> Result<()> {
            self.request_advance(TimeAdvanceAvailable, time.into(), Deadline::NEVER).await
        }

        /// Asks to advance to the next message, or to `time` if none comes before it. All messages
        /// at the granted time come before the grant.
        pub async fn next_message_request(&mut self, time: impl Into<LogicalTime>) -> Result<()> {
            self.request_advance(NextMessage, time.into(), Deadline::NEVER).await
        }

        /// Asks to advance to the next message or to `time`, accepting that more messages at the
        /// granted time may follow.
        pub async fn next_message_request_available(
            &mut self,
            time: impl Into<LogicalTime>,
        ) -> Result<()> {
            self.request_advance(NextMessageAvailable, time.into(), Deadline::NEVER).await
        }

        /// Asks for every queued message, whatever its time, and to advance as far towards `time`
        /// as is safe now. `FlushQueueGrant` follows.
        pub async fn flush_queue_request(&mut self, time: impl Into<LogicalTime>) -> Result<()> {
            self.request_advance(FlushQueue, time.into(), Deadline::NEVER).await
        }
    }
);

impl Federate {
    /// The only point at which a send waits, and it comes before anything has changed.
    #[inline]
    pub(super) async fn wait_for_credit(&mut self, deadline: Deadline) -> Result<()> {
        if !self.client.may_send() {
            let credit = self.until(deadline, |client| client.may_send().then_some(())).await?;
            credit.ok_or_else(|| deadline.missed("a federate that has fallen behind to read"))?;
            self.report_backlog(false);
        }
        Ok(())
    }

    #[inline]
    async fn ready_to_send(&mut self, deadline: Deadline) -> Result<&mut Mirror> {
        self.wait_for_credit(deadline).await?;
        self.client.mirror()
    }

    /// A copy of a call, in case there is no mirror, or it refuses and the MOM must be told.
    #[inline]
    fn attempt<C: Into<Call>>(&self, call: impl FnOnce() -> C) -> Attempt {
        (self.client.is_reported() || self.is_fedpro()).then(|| Box::new(call().into()))
    }

    #[inline]
    fn judged<T>(&mut self, attempt: Attempt, verdict: Result<T>) -> Result<T> {
        if let (Some(call), Err(error)) = (attempt, &verdict) {
            self.report(&call, Err(error));
        }
        verdict
    }

    async fn pipeline<T: TryFrom<Reply, Error = Error>>(
        &mut self,
        urgency: Urgency,
        mut attempt: Attempt,
        call: impl FnOnce(&mut Mirror) -> Result<(Call, T)>,
    ) -> Result<T> {
        if let Some(call) = attempt.take_if(|_| self.is_fedpro()) {
            return self.ask(*call).await;
        }
        let verdict = call(self.ready_to_send(Deadline::NEVER).await?);
        let (call, reply) = self.judged(attempt, verdict)?;
        self.tell(&call, urgency).map(|()| reply)
    }

    async fn update(
        &mut self,
        object: ObjectInstanceHandle,
        values: AttributeValues,
        tag: Tag,
        time: Option<LogicalTime>,
    ) -> Result<Option<MessageRetractionHandle>> {
        if self.is_fedpro() {
            let stamp = time.map(unnumbered);
            return self
                .send_in_frame(ObjectCall::UpdateAttributeValues { object, values, tag, stamp })
                .await;
        }
        let attempt = self.attempt(|| ObjectCall::UpdateAttributeValues {
            object,
            values: values.clone(),
            tag: tag.clone(),
            stamp: time.map(unnumbered),
        });
        let sent = self.ready_to_send(Deadline::NEVER).await?.update(object, values, tag, time);
        let sent = self.judged(attempt, sent)?;
        self.send(&sent)
    }

    async fn interact(
        &mut self,
        class: InteractionClassHandle,
        reach: Reach,
        values: ParameterValues,
        tag: Tag,
        time: Option<LogicalTime>,
    ) -> Result<Option<MessageRetractionHandle>> {
        if self.is_fedpro() {
            let stamp = time.map(unnumbered);
            return self
                .send_in_frame(ObjectCall::SendInteraction { class, reach, values, tag, stamp })
                .await;
        }
        let attempt = self.attempt(|| ObjectCall::SendInteraction {
            class,
            reach: reach.clone(),
            values: values.clone(),
            tag: tag.clone(),
            stamp: time.map(unnumbered),
        });
        let sent =
            self.ready_to_send(Deadline::NEVER).await?.interact(class, reach, values, tag, time);
        let sent = self.judged(attempt, sent)?;
        self.send(&sent)
    }

    async fn delete(
        &mut self,
        object: ObjectInstanceHandle,
        tag: Tag,
        time: Option<LogicalTime>,
    ) -> Result<Option<MessageRetractionHandle>> {
        if self.is_fedpro() {
            let stamp = time.map(unnumbered);
            return self
                .send_in_frame(ObjectCall::DeleteObjectInstance { object, tag, stamp })
                .await;
        }
        let attempt = self.attempt(|| ObjectCall::DeleteObjectInstance {
            object,
            tag: tag.clone(),
            stamp: time.map(unnumbered),
        });
        let sent = self.ready_to_send(Deadline::NEVER).await?.delete(object, tag, time);
        let sent = self.judged(attempt, sent)?;
        self.send(&sent)
    }

    #[inline]
    fn send(&mut self, (call, retraction): &Sent) -> Result<Option<MessageRetractionHandle>> {
        let urgency = if retraction.is_some() { Urgency::WithAdvance } else { Urgency::Soon };
        self.tell(call, urgency).map(|()| *retraction)
    }

    pub(super) async fn request_advance(
        &mut self,
        kind: AdvanceKind,
        time: LogicalTime,
        deadline: Deadline,
    ) -> Result<()> {
        if self.is_fedpro() {
            return self
                .ask_by(deadline, TimeCall::RequestAdvance { kind, time }.into())
                .await
                .map(drop);
        }
        let attempt = self.attempt(|| TimeCall::RequestAdvance { kind, time });
        let verdict = self.ready_to_send(deadline).await?.request_advance(kind, time);
        let (call, ()) = self.judged(attempt, verdict)?;
        self.tell(&call, Urgency::Now)
    }
}

fn unnumbered(time: LogicalTime) -> Stamp {
    Stamp { time, serial: None }
}
