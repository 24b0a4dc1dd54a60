//! The RTI's clock.

use rti_protocol::{Error, Result};

use crate::{client::SessionId, real_time::Clock};

both!(
    impl Federate {
        /// Measures the RTI's clock, and goes on doing so in the background. Call it once, and
        /// clone the result. The federate need not be joined.
        ///
        /// The Federate Protocol has no such service, so there it fails with `RTIinternalError`.
        pub async fn common_clock(&mut self) -> Result<Clock> {
            self.client.check_connected()?;
            let Some(SessionId::Native(session)) = self.client.ticket().map(|it| it.session) else {
                let cause = "the Federate Protocol cannot tell the RTI's time; connect with \
                             tcp://, tls:// or shm://, or keep to this machine's with `Pacer::new`";
                return Err(Error::RTIinternalError(cause.into()));
            };
            let failed = |error| format!("cannot read the RTI's clock: {error}");
            self.link.follow_clock(session).await.map_err(failed).map_err(Error::ConnectionFailed)
        }
    }
);
