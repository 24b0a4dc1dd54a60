//! Callbacks as methods of a trait, in the manner of the standard's federate ambassador.

use std::time::{Duration, Instant};

use rti_protocol::*;

use crate::{Federate, blocking};

macro_rules! handlers {
    ($(
        $(#[$doc:meta])*
        [$($number:literal),*] $name:ident($($field:ident: $type:ty),*) => $method:ident;
    )*) => {
        /// Takes an async federate's callbacks. Implement the ones that matter, as `async fn`.
        ///
        /// A handler may call any service but joining, resigning, disconnecting and taking further
        /// callbacks. An error that it returns comes out of the evoke method.
        #[expect(unused_variables, reason = "the names document the defaults")]
        pub trait Handler: Send {$(
            $(#[$doc])*
            fn $method(
                &mut self,
                federate: &mut Federate,
                $($field: $type),*
            ) -> impl Future<Output = Result<()>> + Send {
                async { Ok(()) }
            }
        )*}

        /// Takes a blocking federate's callbacks. Implement the ones that matter.
        ///
        /// A handler may call any service but joining, resigning, disconnecting and taking further
        /// callbacks. An error that it returns comes out of the evoke method.
        #[expect(unused_variables, reason = "the names document the defaults")]
        pub trait BlockingHandler {$(
            $(#[$doc])*
            fn $method(&mut self, federate: &mut blocking::Federate, $($field: $type),*) -> Result<()> {
                Ok(())
            }
        )*}

        impl Federate {
            async fn handle(&mut self, handler: &mut impl Handler, callback: Callback) -> Result<()> {
                match callback {
                    $(Callback::$name { $($field),* } => handler.$method(self, $($field),*).await,)*
                    _ => Ok(()),
                }
            }
        }

        impl blocking::Federate {
            fn handle(&mut self, handler: &mut impl BlockingHandler, callback: Callback) -> Result<()> {
                match callback {
                    $(Callback::$name { $($field),* } => handler.$method(self, $($field),*),)*
                    _ => Ok(()),
                }
            }
        }
    };
}
with_callbacks!(handlers);

impl Federate {
    /// Hands one callback to `handler`, waiting up to `timeout` for it. Returns whether more are
    /// waiting.
    pub async fn evoke_callback(
        &mut self,
        handler: &mut impl Handler,
        timeout: Duration,
    ) -> Result<bool> {
        self.evoke_multiple_callbacks(handler, timeout, Duration::ZERO).await
    }

    /// Hands callbacks to `handler`. It waits for them until `minimum` has passed, and goes on with
    /// those that have arrived until `maximum` has. Returns whether more are waiting.
    pub async fn evoke_multiple_callbacks(
        &mut self,
        handler: &mut impl Handler,
        minimum: Duration,
        maximum: Duration,
    ) -> Result<bool> {
        let start = Instant::now();
        while let Some((callback, _token)) =
            self.evoke(minimum.saturating_sub(start.elapsed())).await?
        {
            self.handle(handler, callback).await?;
            if start.elapsed() >= maximum || self.is_finished() {
                break;
            }
        }
        Ok(self.has_callback())
    }
}

impl blocking::Federate {
    /// Hands one callback to `handler`, waiting up to `timeout` for it. Returns whether more are
    /// waiting.
    pub fn evoke_callback(
        &mut self,
        handler: &mut impl BlockingHandler,
        timeout: Duration,
    ) -> Result<bool> {
        self.evoke_multiple_callbacks(handler, timeout, Duration::ZERO)
    }

    /// Hands callbacks to `handler`. It waits for them until `minimum` has passed, and goes on with
    /// those that have arrived until `maximum` has. Returns whether more are waiting.
    pub fn evoke_multiple_callbacks(
        &mut self,
        handler: &mut impl BlockingHandler,
        minimum: Duration,
        maximum: Duration,
    ) -> Result<bool> {
        let start = Instant::now();
        while let Some((callback, _token)) =
            blocking::finish(self.0.evoke(minimum.saturating_sub(start.elapsed())))?
        {
            self.handle(handler, callback)?;
            if start.elapsed() >= maximum || self.0.is_finished() {
                break;
            }
        }
        Ok(self.0.has_callback())
    }
}
