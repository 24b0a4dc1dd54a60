//! The other services that wait for their answer and come in more than one form.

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
            self.ask(FederationCall::RegisterFederationSynchronizationPoint { label, tag, set })
                .await
        }

        /// Asks for a save as soon as possible. A time-constrained federate takes part only while it
        /// is advancing.
        pub async fn request_federation_save(&mut self, label: impl Into<String>) -> Result<()> {
            self.ask(SaveCall::RequestFederationSave { label: label.into(), time: None }).await
        }

        /// Asks for a save once every constrained federate has had all messages up to `time`.
        pub async fn request_federation_save_with_time(
            &mut self,
            label: impl Into<String>,
            time: impl Into<LogicalTime>,
        ) -> Result<()> {
            self.ask(SaveCall::RequestFederationSave {
                label: label.into(),
                time: Some(time.into()),
            })
            .await
        }

        /// Reports that this federate has saved its own state.
        pub async fn federate_save_complete(&mut self) -> Result<()> {
            self.ask(SaveCall::FederateSaveEnded { complete: true }).await
        }

        /// Reports that this federate could not save its own state, which fails the save.
        pub async fn federate_save_not_complete(&mut self) -> Result<()> {
            self.ask(SaveCall::FederateSaveEnded { complete: false }).await
        }

        /// Reports that this federate has restored its own state.
        pub async fn federate_restore_complete(&mut self) -> Result<()> {
            self.ask(SaveCall::FederateRestoreEnded { complete: true }).await
        }

        /// Reports that this federate could not restore its own state, which fails the restore.
        pub async fn federate_restore_not_complete(&mut self) -> Result<()> {
            self.ask(SaveCall::FederateRestoreEnded { complete: false }).await
        }

        /// Asks for several object names. Each succeeds or fails by itself.
        pub async fn reserve_multiple_object_instance_names(
            &mut self,
            names: impl IntoIterator<Item: Into<String>>,
        ) -> Result<()> {
            let names = names.into_iter().map(Into::into).collect();
            self.ask(ObjectCall::ReserveMultipleObjectInstanceNames { names }).await
        }

        /// Gives up several reserved names: all of them, or none.
        pub async fn release_multiple_object_instance_names(
            &mut self,
            names: impl IntoIterator<Item: Into<String>>,
        ) -> Result<()> {
            let names = names.into_iter().map(Into::into).collect();
            self.ask(ObjectCall::ReleaseMultipleObjectInstanceNames { names }).await
        }
    }
);
