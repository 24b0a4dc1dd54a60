//! Services that do not wait for the RTI. The mirror judges them, so they still fail at once.
//!
//! The Federate Protocol has no mirror. There they wait, unless they repeat an accepted send.

use rti_protocol::{AdvanceKind::*, *};

use super::{Deadline, Federate};
use crate::link::Urgency;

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
            let (regions, serial) = (regions.into(), NEXT_SERIAL);
            let register = ObjectCall::RegisterObjectInstance { class, name: None, regions, serial };
            self.pipeline(register.into(), Urgency::Soon, Deadline::NEVER).await
        }

        /// Creates an object under a name that this federate has reserved. It need not have taken
        /// the reservation's callback first. It waits for the RTI unless the name is known to be unused.
        pub async fn register_object_instance_with_name(
            &mut self,
            class: ObjectClassHandle,
            name: impl Into<String>,
        ) -> Result<ObjectInstanceHandle> {
            self.register_object_instance_with_name_and_regions(
                class,
                AttributeRegions::default(),
                name,
            )
            .await
        }

        /// Creates an object under a reserved name, with update regions for some of its attributes.
        pub async fn register_object_instance_with_name_and_regions(
            &mut self,
            class: ObjectClassHandle,
            regions: impl Into<AttributeRegions>,
            name: impl Into<String>,
        ) -> Result<ObjectInstanceHandle> {
            // News of the reservation has usually been read, right behind the answer to it.
            while self.client.pump() {}
            let (name, regions, serial) = (Some(name.into()), regions.into(), NEXT_SERIAL);
            let register = ObjectCall::RegisterObjectInstance { class, name, regions, serial };
            self.pipeline(register.into(), Urgency::Soon, Deadline::NEVER).await
        }

        /// Sends new values of attributes that this federate owns, in receive order.
        pub async fn update_attribute_values(
            &mut self,
            object: ObjectInstanceHandle,
            values: impl Into<AttributeValues>,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            let call = update(object, values.into(), tag.into(), None);
            self.send_message(call).await.map(drop)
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
            let call = update(object, values.into(), tag.into(), Some(time.into()));
            self.send_message(call).await
        }

        /// Sends an interaction, in receive order.
        pub async fn send_interaction(
            &mut self,
            class: InteractionClassHandle,
            values: impl Into<ParameterValues>,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            let call = interaction(class, Reach::Everywhere, values.into(), tag.into(), None);
            self.send_message(call).await.map(drop)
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
            let reach = Reach::Everywhere;
            let call = interaction(class, reach, values.into(), tag.into(), Some(time.into()));
            self.send_message(call).await
        }

        /// Sends an interaction to those whose subscriptions overlap one of `regions`.
        pub async fn send_interaction_with_regions(
            &mut self,
            class: InteractionClassHandle,
            values: impl Into<ParameterValues>,
            regions: impl Into<RegionHandleSet>,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            let reach = Reach::Regions(regions.into());
            let call = interaction(class, reach, values.into(), tag.into(), None);
            self.send_message(call).await.map(drop)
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
            let call = interaction(class, reach, values.into(), tag.into(), Some(time.into()));
            self.send_message(call).await
        }

        /// Directs an interaction at a known object.
        pub async fn send_directed_interaction(
            &mut self,
            class: InteractionClassHandle,
            object: ObjectInstanceHandle,
            values: impl Into<ParameterValues>,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            let reach = Reach::Object(object);
            let call = interaction(class, reach, values.into(), tag.into(), None);
            self.send_message(call).await.map(drop)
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
            let reach = Reach::Object(object);
            let call = interaction(class, reach, values.into(), tag.into(), Some(time.into()));
            self.send_message(call).await
        }

        /// Deletes an object whose privilege to delete this federate owns.
        pub async fn delete_object_instance(
            &mut self,
            object: ObjectInstanceHandle,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            let call = deletion(object, tag.into(), None);
            self.send_message(call).await.map(drop)
        }

        /// Deletes an object at `time`. Until this federate gets there, it may send updates up to
        /// that time, or retract the deletion.
        pub async fn delete_object_instance_with_time(
            &mut self,
            object: ObjectInstanceHandle,
            tag: impl Into<Tag>,
            time: impl Into<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            let call = deletion(object, tag.into(), Some(time.into()));
            self.send_message(call).await
        }

        /// Creates a region. It can be used once each dimension has had its range set, and the
        /// region has been committed.
        pub async fn create_region(
            &mut self,
            dimensions: impl Into<DimensionHandleSet>,
        ) -> Result<RegionHandle> {
            let (dimensions, serial) = (dimensions.into(), NEXT_SERIAL);
            let create = RegionCall::CreateRegion { dimensions, serial };
            self.pipeline(create.into(), Urgency::Soon, Deadline::NEVER).await
        }

        /// Sets a region's range on one dimension. It takes effect with the next commit.
        pub async fn set_range_bounds(
            &mut self,
            region: RegionHandle,
            dimension: DimensionHandle,
            bounds: impl Into<RangeBounds>,
        ) -> Result<()> {
            let set = RegionCall::SetRangeBounds { region, dimension, bounds: bounds.into() };
            self.pipeline(set.into(), Urgency::WithNext, Deadline::NEVER).await
        }

        /// Puts the ranges that have been set into effect, for all of `regions` in one step.
        pub async fn commit_region_modifications(
            &mut self,
            regions: impl Into<RegionHandleSet>,
        ) -> Result<()> {
            let commit = RegionCall::CommitRegionModifications { regions: regions.into() };
            self.pipeline(commit.into(), Urgency::WithSequel, Deadline::NEVER).await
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
    async fn wait_for_credit(&mut self, deadline: Deadline) -> Result<()> {
        if !self.client.may_send() {
            let credit = self.until(deadline, |client| client.may_send().then_some(())).await?;
            credit.ok_or_else(|| deadline.missed("a federate that has fallen behind to read"))?;
            self.report_backlog(false);
        }
        Ok(())
    }

    async fn pipeline<T: TryFrom<Reply, Error = Error>>(
        &mut self,
        mut call: Call,
        urgency: Urgency,
        deadline: Deadline,
    ) -> Result<T> {
        if !self.is_fedpro() {
            self.wait_for_credit(deadline).await?;
            let verdict = self.client.mirror()?.judge(&mut call);
            if let Some(reply) = verdict.inspect_err(|error| self.report(&call, Err(error)))? {
                self.tell(&call, urgency)?;
                return reply.try_into();
            }
        }
        self.ask_by(deadline, call).await?.try_into()
    }

    #[inline]
    async fn send_message(&mut self, mut call: Call) -> Result<Option<MessageRetractionHandle>> {
        if !self.client.may_send() {
            self.wait_for_credit(Deadline::NEVER).await?;
        }
        if self.is_fedpro() {
            return self.send_in_frame(call).await;
        }
        match self.client.mirror()?.judge_message(&mut call) {
            Ok(None) => self.tell(&call, Urgency::Soon).map(|()| None),
            Ok(retraction) => self.tell(&call, Urgency::WithAdvance).map(|()| retraction),
            Err(error) => {
                self.report(&call, Err(&error));
                Err(error)
            }
        }
    }

    pub(super) async fn request_advance(
        &mut self,
        kind: AdvanceKind,
        time: LogicalTime,
        deadline: Deadline,
    ) -> Result<()> {
        self.pipeline(TimeCall::RequestAdvance { kind, time }.into(), Urgency::Now, deadline).await
    }
}

#[inline]
fn update(
    object: ObjectInstanceHandle,
    values: AttributeValues,
    tag: Tag,
    time: Option<LogicalTime>,
) -> Call {
    ObjectCall::UpdateAttributeValues { object, values, tag, stamp: time.map(unnumbered) }.into()
}

#[inline]
fn interaction(
    class: InteractionClassHandle,
    reach: Reach,
    values: ParameterValues,
    tag: Tag,
    time: Option<LogicalTime>,
) -> Call {
    ObjectCall::SendInteraction { class, reach, values, tag, stamp: time.map(unnumbered) }.into()
}

fn deletion(object: ObjectInstanceHandle, tag: Tag, time: Option<LogicalTime>) -> Call {
    ObjectCall::DeleteObjectInstance { object, tag, stamp: time.map(unnumbered) }.into()
}

#[inline]
fn unnumbered(time: LogicalTime) -> Stamp {
    Stamp { time, serial: None }
}
