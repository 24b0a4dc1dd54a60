//! Services that do not wait for the RTI. The mirror judges them, so they still fail at once.

use rti_protocol::{AdvanceKind::*, *};

use super::{Deadline, Federate};
use crate::{client::Mirror, link::Urgency};

both!(
    impl Federate {
        /// Creates an object. This federate owns the attributes that it publishes at `class`.
        pub async fn register_object_instance(
            &mut self,
            class: ObjectClassHandle,
        ) -> Result<ObjectInstanceHandle> {
            let mirror = self.ready_to_send(0).await?;
            let object = mirror.next_object(class)?;
            let call = ObjectCall::RegisterObjectInstance { class, name: None, serial: object.serial }.into();
            mirror.commit(&call);
            self.tell(&call, Urgency::Soon).map(|()| object)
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
            self.interact(class, values.into(), tag.into(), None).await.map(drop)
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
            self.interact(class, values.into(), tag.into(), Some(time.into())).await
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

        /// Asks to advance to `time`. All messages up to and at that time come before the grant.
        pub async fn time_advance_request(&mut self, time: impl Into<LogicalTime>) -> Result<()> {
            self.request_advance(TimeAdvance, time.into(), Deadline::NEVER).await
        }

        /// Asks to advance to `time`, accepting that more messages at that time may follow.
        pub async fn time_advance_request_available(&mut self, time: impl Into<LogicalTime>) -> Result<()> {
            self.request_advance(TimeAdvanceAvailable, time.into(), Deadline::NEVER).await
        }

        /// Asks to advance to the next message, or to `time` if none comes before it. All messages
        /// at the granted time come before the grant.
        pub async fn next_message_request(&mut self, time: impl Into<LogicalTime>) -> Result<()> {
            self.request_advance(NextMessage, time.into(), Deadline::NEVER).await
        }

        /// Asks to advance to the next message or to `time`, accepting that more messages at the
        /// granted time may follow.
        pub async fn next_message_request_available(&mut self, time: impl Into<LogicalTime>) -> Result<()> {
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
    async fn ready_to_send(&mut self, payload: usize) -> Result<&mut Mirror> {
        wire::check_payload(payload)?;
        if !self.client.may_send() {
            self.until(Deadline::NEVER, |client| client.may_send().then_some(())).await?;
        }
        self.client.mirror()
    }

    async fn update(
        &mut self,
        object: ObjectInstanceHandle,
        values: AttributeValues,
        tag: Tag,
        time: Option<LogicalTime>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let mirror = self.ready_to_send(values.size() + tag.len()).await?;
        let (stamp, retraction) = mirror.update(object, &values, time)?;
        self.send(ObjectCall::UpdateAttributeValues { object, values, tag, stamp }, retraction)
    }

    async fn interact(
        &mut self,
        class: InteractionClassHandle,
        values: ParameterValues,
        tag: Tag,
        time: Option<LogicalTime>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let mirror = self.ready_to_send(values.size() + tag.len()).await?;
        let (stamp, retraction) = mirror.interact(class, &values, time)?;
        self.send(ObjectCall::SendInteraction { class, values, tag, stamp }, retraction)
    }

    async fn delete(
        &mut self,
        object: ObjectInstanceHandle,
        tag: Tag,
        time: Option<LogicalTime>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let (stamp, retraction) = self.ready_to_send(tag.len()).await?.delete(object, time)?;
        self.send(ObjectCall::DeleteObjectInstance { object, tag, stamp }, retraction)
    }

    #[inline]
    fn send(
        &mut self,
        call: ObjectCall,
        retraction: Option<MessageRetractionHandle>,
    ) -> Result<Option<MessageRetractionHandle>> {
        let urgency = if retraction.is_some() { Urgency::WithAdvance } else { Urgency::Soon };
        self.tell(&call.into(), urgency).map(|()| retraction)
    }

    pub(super) async fn request_advance(
        &mut self,
        kind: AdvanceKind,
        time: LogicalTime,
        deadline: Deadline,
    ) -> Result<()> {
        if !self.client.may_send() {
            let credit = self.until(deadline, |client| client.may_send().then_some(())).await?;
            credit.ok_or_else(|| deadline.missed("a federate that has fallen behind to read"))?;
        }
        let call = TimeCall::RequestAdvance { kind, time };
        self.client.mirror()?.clock.apply(&call)?;
        self.tell(&call.into(), Urgency::Now)
    }
}
