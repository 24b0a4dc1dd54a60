//! Making calls in the IEEE Federate Protocol, and what stands in for the services that it lacks.

use std::time::Duration;

use bytes::BytesMut;
use rti_protocol::{
    fedpro::{self, Kind, Number},
    *,
};

use super::{Deadline, Federate};
use crate::{
    FederationSpec,
    client::{Client, Exchange},
    link::Urgency,
};

/// How often the RTI is asked whether a federate has joined.
const POLL: Duration = Duration::from_millis(20);

impl Federate {
    #[inline]
    pub(super) fn is_fedpro(&self) -> bool {
        self.client.exchange.is_some()
    }

    #[inline]
    fn exchange(client: &mut Client) -> &mut Exchange {
        client.exchange.as_mut().expect("only a federate on the Federate Protocol comes here")
    }

    /// Sends what is in `envelope`.
    #[inline]
    fn send_frame(&mut self, kind: Kind, urgency: Urgency) -> Result<Number> {
        let owed = &mut Self::exchange(&mut self.client).owed;
        let sent = wire::check_frame(fedpro::HEADER + self.envelope.len())
            .and_then(|()| self.link.outlet.send_frame(owed, (kind, &self.envelope), urgency));
        self.envelope.clear();
        wire::release_if_large(&mut self.envelope);
        sent
    }

    #[inline]
    fn encode(&mut self, call: &Call) -> Result<()> {
        let terms = &Self::exchange(&mut self.client).terms;
        fedpro::put_call(call, terms, &mut self.envelope).map(drop).ok_or_else(|| {
            Error::RTIinternalError(format!("the Federate Protocol has no {}", call.name()))
        })
    }

    /// Sends a call whose response is the next answer.
    pub(super) async fn ask_in_frame(&mut self, deadline: Deadline, call: &Call) -> Result<()> {
        if let Call::Execution(ExecutionCall::Flush {}) = call {
            // An RTI may answer a heartbeat ahead of earlier calls.
            let settled = |client: &mut _| Self::exchange(client).is_settled().then_some(());
            self.until_rti(deadline, settled).await?;
            return self.send_awaited(Kind::Heartbeat);
        }
        self.encode(call)?;
        self.send_awaited(Kind::Call)
    }

    fn send_awaited(&mut self, kind: Kind) -> Result<()> {
        let number = self.send_frame(kind, Urgency::Now)?;
        Self::exchange(&mut self.client).asked(kind, number);
        Ok(())
    }

    #[inline]
    pub(super) fn tell_in_frame(&mut self, call: &Call, urgency: Urgency) -> Result<()> {
        self.encode(call)?;
        let size = fedpro::HEADER + self.envelope.len();
        let number = self.send_frame(Kind::Call, urgency)?;
        Self::exchange(&mut self.client).told(call, number, size);
        self.client.spend(size);
        Ok(())
    }

    /// Makes one of the calls that concern only the session.
    async fn ask_session(
        &mut self,
        deadline: Deadline,
        put: impl FnOnce(&mut BytesMut),
    ) -> Result<()> {
        put(&mut self.envelope);
        self.send_awaited(Kind::Call)?;
        self.client.asked(ExecutionCall::Flush {}.into());
        self.until_rti(deadline, Client::take_answer).await?.map(drop)
    }

    pub(super) async fn connect_in_session(
        &mut self,
        deadline: Deadline,
        credentials: &Credentials,
    ) -> Result<()> {
        self.ask_session(deadline, |out| {
            fedpro::put_connect(fedpro::RESPONDS_FIRST, credentials, out)
        })
        .await
    }

    pub(super) async fn disconnect_in_session(&mut self) -> Result<()> {
        self.ask_session(Deadline::NEVER, fedpro::put_disconnect).await
    }

    /// Sends an update or an interaction, without waiting if the RTI has accepted one like it.
    #[inline]
    pub(super) async fn send_in_frame(
        &mut self,
        call: Call,
    ) -> Result<Option<MessageRetractionHandle>> {
        use ObjectCall::*;
        wire::check_payload(match &call {
            Call::Object(UpdateAttributeValues { values, tag, .. }) => values.size() + tag.len(),
            Call::Object(SendInteraction { values, tag, .. }) => values.size() + tag.len(),
            _ => 0,
        })?;
        self.client.member()?;
        match self.client.outline().is_some_and(|outline| outline.is_proven(&call)) {
            true => self.tell_in_frame(&call, Urgency::Soon).map(|()| None),
            false => self.ask(call).await,
        }
    }

    /// The protocol cannot compare object models. Joining with the modules makes sure that the
    /// federation has them.
    pub(super) async fn create_or_extend(
        &mut self,
        spec: &FederationSpec,
        name: &str,
        federate_type: &str,
    ) -> Result<FederateHandle> {
        use Error::{
            FederationExecutionAlreadyExists, FederationExecutionDoesNotExist, Unauthorized,
        };
        let created = self.create_federation_execution(spec).await;
        let modules = match &created {
            Err(FederationExecutionAlreadyExists(_) | Unauthorized(_)) => spec.modules.clone(),
            created => created.clone().map(|()| Vec::new())?,
        };
        let join =
            self.join_federation_execution_with_modules(name, federate_type, spec.name(), modules);
        let federate = match (join.await, created) {
            (Err(FederationExecutionDoesNotExist(_)), Err(denial @ Unauthorized(_))) => Err(denial),
            (joined, _) => joined,
        }?;
        let running = self.client.member()?.membership().time_type;
        if running != spec.time_type {
            self.resign_federation_execution(ResignAction::NoAction).await?;
            let (running, wanted) = (running.name(), spec.time_type.name());
            return Err(Error::InconsistentFOM(format!(
                "a federation of that name is running, and it uses {running}, not {wanted}"
            )));
        }
        Ok(federate)
    }

    /// Gives those who are still missing at the deadline.
    pub(super) async fn poll_for_federates(
        &mut self,
        names: Vec<String>,
        deadline: Deadline,
    ) -> Result<Vec<String>> {
        let mut passed = 0;
        loop {
            let mut missing = Vec::new();
            for name in &names {
                match self.get_federate_handle(name).await {
                    Err(Error::NameNotFound(_)) => missing.push(name.clone()),
                    found => drop(found?),
                }
            }
            if missing.is_empty() || deadline.has_passed() {
                return Ok(missing);
            }
            let interruption = |client: &mut Client| client.pluck(&mut passed, |_| None::<()>);
            self.until(Deadline::after(POLL), interruption).await?.transpose()?;
        }
    }
}
