//! Services that wait for their answer and come in more than one form.

use rti_protocol::*;

both!(
    impl Federate {
        /// Opens a synchronization point for everybody, including those who join before it
        /// completes. A callback tells whether that succeeded.
        pub async fn register_federation_synchronization_point(
            &mut self,
            label: impl Into<String>,
            tag: impl Into<Tag>,
        ) -> Result<()> {
            self.register_federation_synchronization_point_with_set(label, tag, []).await
        }

        /// Opens a synchronization point for the federates in `set`. An empty set means everybody.
        pub async fn register_federation_synchronization_point_with_set(
            &mut self,
            label: impl Into<String>,
            tag: impl Into<Tag>,
            set: impl Into<FederateHandleSet>,
        ) -> Result<()> {
            let (label, tag, set) = (label.into(), tag.into(), set.into());
            self.ask(FederationCall::RegisterFederationSynchronizationPoint { label, tag, set }).await
        }

        /// Adds to the attributes subscribed to at `class`. Objects of the class and its subclasses
        /// are discovered, old ones too; their values come with the next update.
        pub async fn subscribe_object_class_attributes(
            &mut self,
            class: ObjectClassHandle,
            attributes: impl Into<AttributeHandleSet>,
        ) -> Result<()> {
            let attributes = attributes.into();
            self.ask(DeclarationCall::SubscribeObjectClassAttributes { class, attributes, active: true }).await
        }

        /// Subscribes to attributes without publishers being advised of it.
        pub async fn subscribe_object_class_attributes_passively(
            &mut self,
            class: ObjectClassHandle,
            attributes: impl Into<AttributeHandleSet>,
        ) -> Result<()> {
            let attributes = attributes.into();
            self.ask(DeclarationCall::SubscribeObjectClassAttributes { class, attributes, active: false }).await
        }

        /// Subscribes to an interaction class. Interactions of its subclasses arrive as this class.
        pub async fn subscribe_interaction_class(&mut self, class: InteractionClassHandle) -> Result<()> {
            self.ask(DeclarationCall::SubscribeInteractionClass { class, active: true }).await
        }

        /// Subscribes to an interaction class without publishers being advised of it.
        pub async fn subscribe_interaction_class_passively(
            &mut self,
            class: InteractionClassHandle,
        ) -> Result<()> {
            self.ask(DeclarationCall::SubscribeInteractionClass { class, active: false }).await
        }

        /// Creates an object under a name that this federate has reserved.
        pub async fn register_object_instance_with_name(
            &mut self,
            class: ObjectClassHandle,
            name: impl Into<String>,
        ) -> Result<ObjectInstanceHandle> {
            self.catch_up(super::Deadline::NEVER).await?;
            let serial = self.client.mirror()?.next_object(class)?.serial;
            self.ask(ObjectCall::RegisterObjectInstance { class, name: Some(name.into()), serial }).await
        }
    }
);
