//! Sending interactions.

use rti_protocol::*;

use super::{InteractionClass, binding::encoder};
use crate::federate::both;

both!(
    impl Federate {
        /// Sends an interaction with the parameters that have a value, in receive order.
        pub async fn send<C: InteractionClass>(&mut self, interaction: &C) -> Result<()> {
            self.send_with(interaction, "", None).await.map(drop)
        }

        /// Sends an interaction with a timestamp.
        pub async fn send_at<C: InteractionClass>(
            &mut self,
            interaction: &C,
            time: impl Into<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            self.send_with(interaction, "", Some(time.into())).await
        }

        /// Sends an interaction with a tag, and with or without a timestamp.
        pub async fn send_with<C: InteractionClass>(
            &mut self,
            interaction: &C,
            tag: impl Into<Tag>,
            time: Option<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            let (binding, writer) = encoder!(self, C);
            let class = InteractionClassHandle(binding.class);
            let values = binding.encode_all(interaction, writer)?;
            match time {
                None => self.send_interaction(class, values, tag).await.map(|()| None),
                Some(time) => self.send_interaction_with_time(class, values, tag, time).await,
            }
        }
    }
);
