//! Creating, joining and leaving a federation.

use rti_protocol::*;

use crate::FederationSpec;

both!(
    impl Federate {
        /// Creates a federation. It runs until it is destroyed, with or without members.
        pub async fn create_federation_execution(&mut self, spec: &FederationSpec) -> Result<()> {
            self.ask(spec.create_call(false)).await
        }

        /// Joins a running federation. If `name` is empty, the RTI makes one up.
        pub async fn join_federation_execution(
            &mut self,
            name: &str,
            federate_type: &str,
            federation: &str,
        ) -> Result<FederateHandle> {
            self.join_federation_execution_with_modules(name, federate_type, federation, []).await
        }

        /// Joins a running federation and adds `modules` to its FOM: all of them, or none.
        pub async fn join_federation_execution_with_modules(
            &mut self,
            name: &str,
            federate_type: &str,
            federation: &str,
            modules: impl Into<Vec<FomModule>>,
        ) -> Result<FederateHandle> {
            self.check_outside_callback("joining")?;
            let join = ExecutionCall::JoinFederationExecution {
                name: (!name.is_empty()).then(|| name.to_owned()),
                federate_type: federate_type.to_owned(),
                federation: federation.to_owned(),
                modules: modules.into(),
            };
            self.ask_by(super::Deadline::NEVER, join.into()).await?;
            let Membership { federate, ref name, .. } = *self.client.member()?.membership();
            // The Federate Protocol does not say which name the RTI has made up.
            if name.is_empty() {
                self.get_federate_name(federate).await?;
            }
            Ok(federate)
        }

        /// Joins the federation, creating it first if it is not running.
        ///
        /// A running federation that lacks something in `spec`, defines it otherwise or has another
        /// time type is not joined: the error is `InconsistentFOM` and lists the differences. Over
        /// the Federate Protocol, what it lacks is added to it.
        pub async fn create_or_join(
            &mut self,
            spec: &FederationSpec,
            name: &str,
            federate_type: &str,
        ) -> Result<FederateHandle> {
            self.check_outside_callback("joining")?;
            if self.membership().is_some() {
                return Err(rules::already_joined());
            }
            loop {
                let joined = if self.is_fedpro() {
                    self.create_or_extend(spec, name, federate_type).await
                } else {
                    self.ask::<()>(spec.create_call(true)).await?;
                    self.join_federation_execution(name, federate_type, spec.name()).await
                };
                match joined {
                    // Its last member has destroyed it in between.
                    Err(Error::FederationExecutionDoesNotExist(_)) => {}
                    outcome => return outcome,
                }
            }
        }

        /// Leaves the federation, dropping the callbacks from it that have not been taken.
        ///
        /// If the RTI has refused an earlier call that had returned `Ok`, this reports that as
        /// `flush` does, and the federate stays joined.
        pub async fn resign_federation_execution(&mut self, action: ResignAction) -> Result<()> {
            self.check_outside_callback("resigning")?;
            self.flush().await?;
            self.ask(FederationCall::ResignFederationExecution { action }).await
        }

        /// Waits until the RTI has handled every earlier call, and reports the first one that it
        /// refused after the call had returned `Ok`. Messages leave without this.
        pub async fn flush(&mut self) -> Result<()> {
            self.ask::<()>(ExecutionCall::Flush {}).await?;
            self.client.take_refusal()
        }

        /// Closes the connection. The federate must have resigned.
        pub async fn disconnect(&mut self) -> Result<()> {
            self.check_outside_callback("disconnecting")?;
            self.catch_up(super::Deadline::NEVER).await?;
            self.client.check_connected()?;
            if self.membership().is_some() {
                return Err(Error::FederateIsExecutionMember("resign before disconnecting".into()));
            }
            if self.is_fedpro() {
                self.disconnect_in_session().await?;
            }
            self.link.outlet.terminate();
            self.client.disconnect();
            Ok(())
        }
    }
);
