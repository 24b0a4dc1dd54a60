//! The declarations that come in more than one form.

use rti_protocol::*;

use super::Federate;

both!(
    impl Federate {
        /// Adds to the attributes subscribed to at `class`. Objects of the class and its subclasses
        /// are discovered, old ones too; their values come with the next update.
        pub async fn subscribe_object_class_attributes(
            &mut self,
            class: ObjectClassHandle,
            attributes: impl Into<AttributeHandleSet>,
        ) -> Result<()> {
            self.subscribe_as(class, attributes.into(), true, "").await
        }

        /// Subscribes to attributes, and thins their best-effort updates to a rate that the FOM names.
        pub async fn subscribe_object_class_attributes_with_rate(
            &mut self,
            class: ObjectClassHandle,
            attributes: impl Into<AttributeHandleSet>,
            rate: &str,
        ) -> Result<()> {
            self.subscribe_as(class, attributes.into(), true, rate).await
        }

        /// Subscribes to attributes without publishers being advised of it.
        pub async fn subscribe_object_class_attributes_passively(
            &mut self,
            class: ObjectClassHandle,
            attributes: impl Into<AttributeHandleSet>,
        ) -> Result<()> {
            self.subscribe_as(class, attributes.into(), false, "").await
        }

        /// Subscribes to attributes at a named rate, without publishers being advised of it.
        pub async fn subscribe_object_class_attributes_passively_with_rate(
            &mut self,
            class: ObjectClassHandle,
            attributes: impl Into<AttributeHandleSet>,
            rate: &str,
        ) -> Result<()> {
            self.subscribe_as(class, attributes.into(), false, rate).await
        }

        /// Subscribes to attributes where their update regions overlap these. Unless it is
        /// `active`, publishers are not advised of it.
        pub async fn subscribe_object_class_attributes_with_regions(
            &mut self,
            class: ObjectClassHandle,
            regions: impl Into<AttributeRegions>,
            active: bool,
        ) -> Result<()> {
            self.subscribe_object_class_attributes_with_regions_and_rate(class, regions, active, "")
                .await
        }

        /// Subscribes to attributes with regions, at a rate that the FOM names.
        pub async fn subscribe_object_class_attributes_with_regions_and_rate(
            &mut self,
            class: ObjectClassHandle,
            regions: impl Into<AttributeRegions>,
            active: bool,
            rate: &str,
        ) -> Result<()> {
            let (regions, rate) = (regions.into(), rate.to_owned());
            self.ask(SubscribeCall::SubscribeObjectClassAttributesWithRegions {
                class,
                regions,
                active,
                rate,
            })
            .await
        }

        /// Subscribes to an interaction class. Interactions of its subclasses arrive as this class.
        pub async fn subscribe_interaction_class(
            &mut self,
            class: InteractionClassHandle,
        ) -> Result<()> {
            self.ask(SubscribeCall::SubscribeInteractionClass { class, active: true }).await
        }

        /// Subscribes to an interaction class without publishers being advised of it.
        pub async fn subscribe_interaction_class_passively(
            &mut self,
            class: InteractionClassHandle,
        ) -> Result<()> {
            self.ask(SubscribeCall::SubscribeInteractionClass { class, active: false }).await
        }

        /// Subscribes to interactions directed at objects that this federate knows as `class` and
        /// owns an attribute of.
        pub async fn subscribe_object_class_directed_interactions(
            &mut self,
            class: ObjectClassHandle,
            interactions: impl Into<InteractionClassHandleSet>,
        ) -> Result<()> {
            self.subscribe_directed(class, interactions.into(), false).await
        }

        /// Subscribes to interactions directed at any object that this federate knows as `class`.
        pub async fn subscribe_object_class_directed_interactions_universally(
            &mut self,
            class: ObjectClassHandle,
            interactions: impl Into<InteractionClassHandleSet>,
        ) -> Result<()> {
            self.subscribe_directed(class, interactions.into(), true).await
        }

        /// Ends all subscriptions to directed interactions at `class`.
        pub async fn unsubscribe_object_class_directed_interactions(
            &mut self,
            class: ObjectClassHandle,
        ) -> Result<()> {
            self.ask(SubscribeCall::UnsubscribeObjectClassDirectedInteractions {
                class,
                interactions: None,
            })
            .await
        }

        /// Ends the subscription to these directed interactions at `class`.
        pub async fn unsubscribe_object_class_directed_interactions_with_set(
            &mut self,
            class: ObjectClassHandle,
            interactions: impl Into<InteractionClassHandleSet>,
        ) -> Result<()> {
            let interactions = Some(interactions.into());
            self.ask(SubscribeCall::UnsubscribeObjectClassDirectedInteractions {
                class,
                interactions,
            })
            .await
        }

        /// Stops publishing all directed interactions at `class`.
        pub async fn unpublish_object_class_directed_interactions(
            &mut self,
            class: ObjectClassHandle,
        ) -> Result<()> {
            self.ask(PublishCall::UnpublishObjectClassDirectedInteractions {
                class,
                interactions: None,
            })
            .await
        }

        /// Stops publishing these directed interactions at `class`.
        pub async fn unpublish_object_class_directed_interactions_with_set(
            &mut self,
            class: ObjectClassHandle,
            interactions: impl Into<InteractionClassHandleSet>,
        ) -> Result<()> {
            let interactions = Some(interactions.into());
            self.ask(PublishCall::UnpublishObjectClassDirectedInteractions { class, interactions })
                .await
        }
    }
);

impl Federate {
    async fn subscribe_as(
        &mut self,
        class: ObjectClassHandle,
        attributes: AttributeHandleSet,
        active: bool,
        rate: &str,
    ) -> Result<()> {
        let rate = rate.to_owned();
        self.ask(SubscribeCall::SubscribeObjectClassAttributes { class, attributes, active, rate })
            .await
    }

    async fn subscribe_directed(
        &mut self,
        class: ObjectClassHandle,
        interactions: InteractionClassHandleSet,
        universal: bool,
    ) -> Result<()> {
        self.ask(SubscribeCall::SubscribeObjectClassDirectedInteractions {
            class,
            interactions,
            universal,
        })
        .await
    }
}
