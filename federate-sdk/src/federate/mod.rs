//! [`Federate`]: its life, and the two ways in which it makes a call.

/// Defines methods on the async federate, and their twins on the blocking one.
macro_rules! both {
    (impl Federate {$(
        $(#[$meta:meta])*
        pub async fn $name:ident$(<$generic:ident: $bound:ident>)?
        (&mut $this:ident $(, $arg:ident: $type:ty)* $(,)?) -> $result:ty
        $body:block
    )*}) => {
        impl $crate::Federate {$(
            $(#[$meta])*
            pub async fn $name$(<$generic: $bound>)?(&mut $this $(, $arg: $type)*) -> $result $body
        )*}

        impl $crate::blocking::Federate {$(
            $(#[$meta])*
            pub fn $name$(<$generic: $bound>)?(&mut self $(, $arg: $type)*) -> $result {
                $crate::blocking::finish(self.0.$name$(::<$generic>)?($($arg),*))
            }
        )*}
    };
}
pub(crate) use both;

mod callbacks;
mod clock;
mod declarations;
mod execution;
mod fedpro;
mod overloads;
mod plain;
mod send;
mod switches;
mod wait;

use std::{
    fmt, io,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::BytesMut;
pub use callbacks::Callbacks;
use rti_protocol::{wire::Mode, *};

use crate::{
    Address, blocking,
    client::{Client, Mirror},
    link::{FAREWELL, HANDSHAKE, Link, Urgency},
};

/// A connection to an RTI, joined to at most one federation. It needs a Tokio runtime with I/O and
/// time enabled.
///
/// Every method can be cancelled without losing a callback or confusing the federate; a call that
/// had already gone out still takes effect. The exception is an evoke method whose handler is
/// running: cancelling it cancels the handler.
///
/// Dropping a federate resigns it with [`ResignAction::CancelThenDeleteThenDivest`] and waits for
/// the RTI to confirm, unless that stalls for five seconds. During a panic it counts as lost instead.
pub struct Federate {
    pub(crate) client: Client,
    link: Link,
    /// Where a call of the Federate Protocol is encoded, before it is given a number.
    envelope: BytesMut,
    /// A handler holds a clone while it runs, so even a cancelled one gives it back.
    handling: Arc<()>,
    callbacks_enabled: bool,
}

/// When a wait gives up, if ever.
#[derive(Clone, Copy)]
struct Deadline {
    at: Option<Instant>,
    timeout: Duration,
}

impl Deadline {
    const NEVER: Self = Self { at: None, timeout: Duration::MAX };

    fn after(timeout: Duration) -> Self {
        Self { at: Instant::now().checked_add(timeout), timeout }
    }

    fn has_passed(self) -> bool {
        self.at.is_some_and(|at| Instant::now() >= at)
    }

    fn missed(self, what: impl fmt::Display) -> Error {
        Error::TimedOut(format!("waited {:?} for {what}", self.timeout))
    }
}

impl Federate {
    /// Connects to an RTI.
    pub async fn connect(address: impl Into<Address>) -> Result<Self> {
        let address = address.into();
        Self::greet(Link::open_async(address.clone()).await, &address).await
    }

    pub(crate) async fn greet(link: io::Result<Link>, address: &Address) -> Result<Self> {
        let failed = |cause: &str| Error::ConnectionFailed(format!("no RTI at {address}: {cause}"));
        let link = link.map_err(|error| failed(&error.to_string()))?;
        let is_fedpro = address.is_federate_protocol();
        let mut federate = Self {
            client: if is_fedpro { Client::for_federate_protocol() } else { Client::default() },
            link,
            envelope: BytesMut::new(),
            handling: Arc::default(),
            callbacks_enabled: true,
        };
        let deadline = Deadline::after(HANDSHAKE);
        match federate.until(deadline, |client| client.ticket()).await {
            Ok(Some(ticket)) => federate.link.outlet.admit(ticket),
            Ok(None) => return Err(failed("something accepted the connection but did not answer")),
            Err(error) => return Err(failed(error.details())),
        }
        let credentials = address.credentials().clone();
        match is_fedpro {
            true => federate.connect_in_session(deadline, &credentials).await?,
            false => {
                _ = federate.ask_by(deadline, ExecutionCall::Connect { credentials }.into()).await?
            }
        }
        Ok(federate)
    }

    /// The federate's handle and name, and its federation's name and time type. `None` unless it is
    /// joined.
    pub fn membership(&self) -> Option<&Membership> {
        self.client.membership()
    }

    /// The federation's merged object model. `None` unless the federate is joined over Partita's
    /// own protocol: the Federate Protocol does not convey it.
    pub fn object_model(&self) -> Option<&Arc<Fdd>> {
        self.client.joined().map(Mirror::fdd)
    }

    /// Ends the session without resigning. The RTI treats the federate as lost at once, and
    /// applies its automatic resign directive.
    pub fn abort(mut self) {
        self.link.outlet.finish();
        self.link.outlet.close(Instant::now() + FAREWELL);
        self.client.lose("aborted".into());
    }

    /// Reads until `done` gives something, or the deadline has passed. Callbacks are queued
    /// meanwhile: if a waiting federate did not read, two could wait for each other for ever.
    async fn until<T>(
        &mut self,
        deadline: Deadline,
        mut done: impl FnMut(&mut Client) -> Option<T>,
    ) -> Result<Option<T>> {
        let mut last_chance = false;
        loop {
            if let done @ Some(_) = done(&mut self.client) {
                return Ok(done);
            }
            if self.client.pump() {
                continue;
            }
            self.client.check_connected()?;
            // A steady stream of other callbacks must not keep the deadline from being noticed.
            if last_chance || !self.receive(deadline).await {
                return Ok(None);
            }
            last_chance = deadline.has_passed();
        }
    }

    /// Reads once. False if the deadline came first.
    async fn receive(&mut self, deadline: Deadline) -> bool {
        self.link.receive(&mut self.client, deadline.at).await
    }

    async fn until_rti<T>(
        &mut self,
        deadline: Deadline,
        done: impl FnMut(&mut Client) -> Option<T>,
    ) -> Result<T> {
        self.until(deadline, done).await?.ok_or_else(|| deadline.missed("the RTI to answer"))
    }

    /// Waits for the answer to a call whose future was dropped, if there is one.
    async fn catch_up(&mut self, deadline: Deadline) -> Result<()> {
        self.until_rti(deadline, |client| client.is_answered().then_some(())).await
    }

    /// Makes a call and waits for its answer.
    async fn ask<T: TryFrom<Reply, Error = Error>>(&mut self, call: impl Into<Call>) -> Result<T> {
        self.ask_by(Deadline::NEVER, call.into()).await?.try_into()
    }

    async fn ask_by(&mut self, deadline: Deadline, call: Call) -> Result<Reply> {
        self.catch_up(deadline).await?;
        if let Some(outcome) = self.client.check(&call).transpose() {
            self.report(&call, outcome.as_ref());
            return outcome;
        }
        if self.is_fedpro() {
            self.ask_in_frame(deadline, &call).await?;
        } else {
            self.acknowledge()?;
            self.link.outlet.send(Mode::Ask, &call, Urgency::Now)?;
        }
        self.client.asked(call);
        let answer = self.until_rti(deadline, Client::take_answer).await?;
        self.report_backlog(false);
        answer
    }

    /// A connection that has failed is for the next call to find.
    fn report_backlog(&mut self, listening: bool) {
        if let Some(call) = self.client.report_backlog(listening) {
            let _ = self.tell(&call, Urgency::Now);
        }
    }

    /// Makes a call that the mirror has accepted, without waiting for an answer.
    #[inline]
    fn tell(&mut self, call: &Call, urgency: Urgency) -> Result<()> {
        if self.is_fedpro() {
            return self.tell_in_frame(call, urgency);
        }
        self.acknowledge()?;
        self.link.outlet.send(Mode::Tell, call, urgency).map(|size| self.client.spend(size))
    }

    /// Lets the MOM know of a call that has not gone to the RTI. A connection that has failed is for
    /// the next call to find.
    fn report(&mut self, call: &Call, outcome: Result<&Reply, &Error>) {
        if let Some(report) = self.client.report_of(call, outcome) {
            let _ = self.tell(&report, Urgency::Soon);
        }
    }

    #[inline]
    fn acknowledge(&mut self) -> Result<()> {
        let Some(call) = self.client.take_acknowledgement() else { return Ok(()) };
        self.link
            .outlet
            .send(Mode::Tell, &call, Urgency::WithNext)
            .map(|size| self.client.spend(size))
    }

    #[inline]
    fn is_handling(&self) -> bool {
        Arc::strong_count(&self.handling) > 1
    }

    fn check_outside_callback(&self, service: &str) -> Result<()> {
        if self.is_handling() {
            let cause = format!("{service} must wait until the handler has returned");
            return Err(Error::CallNotAllowedFromWithinCallback(cause));
        }
        Ok(())
    }
}

// Derived, it would print the whole object model and every buffer.
impl fmt::Debug for Federate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Federate")
            .field("connected", &self.client.is_open())
            .field("joined_as", &self.membership().map(|membership| &membership.name))
            .finish_non_exhaustive()
    }
}

impl Drop for Federate {
    fn drop(&mut self) {
        if !self.client.is_open() {
            return self.link.outlet.abandon();
        }
        self.link.outlet.drain();
        let deadline = Deadline::after(FAREWELL);
        self.link.block_from_now_on();
        if !std::thread::panicking() {
            let action = ResignAction::CancelThenDeleteThenDivest;
            let resign = FederationCall::ResignFederationExecution { action };
            match blocking::finish(self.ask_by(deadline, resign.into())) {
                Ok(_) | Err(Error::FederateNotExecutionMember(_)) => {}
                Err(error) => tracing::warn!("a dropped federate could not resign: {error}"),
            }
            if let Err(error) = self.client.take_refusal() {
                tracing::warn!("the RTI refused a call of a federate that is gone: {error}");
            }
        }
        self.link.outlet.terminate();
        if self.membership().is_some()
            && let Some(deadline) = deadline.at
        {
            self.link.outlet.close(deadline);
        }
    }
}
