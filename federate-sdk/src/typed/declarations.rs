//! Publishing and subscribing.

use rti_protocol::*;

use super::{Attribute, Class, ObjectClass, binding::Binding, support::Kind};
use crate::federate::both;

both!(
    impl Federate {
        /// Publishes an interaction class, or all the attributes of an object class.
        pub async fn publish<C: Class>(&mut self) -> Result<()> {
            let binding = self.bind(C::DESCRIPTION).await?;
            match C::DESCRIPTION.kind {
                Kind::Object => {
                    let class = ObjectClassHandle(binding.class);
                    self.publish_object_class_attributes(class, binding.whole_class()).await
                }
                Kind::Interaction => {
                    self.publish_interaction_class(InteractionClassHandle(binding.class)).await
                }
            }
        }

        /// Subscribes to an interaction class, or to all the attributes of an object class.
        pub async fn subscribe<C: Class>(&mut self) -> Result<()> {
            let binding = self.bind(C::DESCRIPTION).await?;
            match C::DESCRIPTION.kind {
                Kind::Object => {
                    let class = ObjectClassHandle(binding.class);
                    self.subscribe_object_class_attributes(class, binding.whole_class()).await
                }
                Kind::Interaction => {
                    self.subscribe_interaction_class(InteractionClassHandle(binding.class)).await
                }
            }
        }

        /// Adds to the attributes published at a class, as in `[Aircraft::SPATIAL]`.
        pub async fn publish_attributes<C: ObjectClass>(
            &mut self,
            attributes: impl IntoIterator<Item = Attribute<C>>,
        ) -> Result<()> {
            let handles = self.handles::<C>().await?;
            let attributes = handles.attributes(attributes);
            self.publish_object_class_attributes(handles.class(), attributes).await
        }

        /// Adds to the attributes subscribed to at a class, as in `[Aircraft::SPATIAL]`.
        pub async fn subscribe_attributes<C: ObjectClass>(
            &mut self,
            attributes: impl IntoIterator<Item = Attribute<C>>,
        ) -> Result<()> {
            let handles = self.handles::<C>().await?;
            let attributes = handles.attributes(attributes);
            self.subscribe_object_class_attributes(handles.class(), attributes).await
        }
    }
);

impl Binding {
    pub fn all_attributes(&self) -> AttributeHandleSet {
        self.members.iter().copied().map(AttributeHandle).collect()
    }

    /// Declaring no attributes does nothing, so a class without any goes by its privilege to delete.
    fn whole_class(&self) -> AttributeHandleSet {
        match self.members.is_empty() {
            true => self.privilege.into_iter().collect(),
            false => self.all_attributes(),
        }
    }
}
