//! Taking callbacks.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};

use rti_protocol::{Callback, Result};

use super::{Deadline, Federate};

both!(
    impl Federate {
        /// Waits for the next callback. After `ConnectionLost` it fails with `NotConnected`.
        #[inline]
        pub async fn next_callback(&mut self) -> Result<Callback> {
            if let Some(message) = self.queued_message() {
                return Ok(message);
            }
            loop {
                if let Some(callback) = self.queued_callback()? {
                    return Ok(callback);
                }
                self.receive(Deadline::NEVER).await;
            }
        }

        /// Waits for the next callback, and gives `None` if the time runs out.
        pub async fn next_callback_within(
            &mut self,
            timeout: Duration,
        ) -> Result<Option<Callback>> {
            // Most calls in a busy federation end here, without reading the clock.
            if let queued @ Some(_) = self.queued_callback()? {
                return Ok(queued);
            }
            let deadline = Deadline::after(timeout);
            while self.receive(deadline).await {
                if let queued @ Some(_) = self.queued_callback()? {
                    return Ok(queued);
                }
            }
            self.try_next_callback()
        }
    }
);

impl Federate {
    /// The next callback, if one has arrived. It never waits.
    pub fn try_next_callback(&mut self) -> Result<Option<Callback>> {
        loop {
            if let queued @ Some(_) = self.queued_callback()? {
                return Ok(queued);
            }
            if !self.receive_now() {
                return Ok(None);
            }
        }
    }

    /// The callbacks that have arrived so far. It never waits, and it ends however fast more come.
    pub fn pending_callbacks(&mut self) -> Result<Vec<Callback>> {
        let mut reads = 0;
        let mut pending = Vec::from_iter(self.queued_callback()?);
        pending.extend(std::iter::from_fn(|| self.next_pending(&mut reads)));
        Ok(pending)
    }

    /// The next of the callbacks that have arrived so far. `reads` starts at 0.
    pub(crate) fn next_pending(&mut self, reads: &mut usize) -> Option<Callback> {
        /// Enough to empty a full socket.
        const READS: usize = 64;
        loop {
            if let queued @ Some(_) = self.client.next_callback() {
                return queued;
            }
            self.report_backlog(true);
            if *reads == READS || self.is_finished() || !self.receive_now() {
                return None;
            }
            *reads += 1;
        }
    }

    /// All callbacks from now on, as a stream. It ends after `ConnectionLost`.
    pub fn callbacks(&mut self) -> Callbacks<'_> {
        Callbacks(self)
    }

    /// Makes the evoke methods deliver nothing until `enable_callbacks`. No callback is lost.
    pub fn disable_callbacks(&mut self) {
        self.callbacks_enabled = false;
    }

    /// Undoes `disable_callbacks`.
    pub fn enable_callbacks(&mut self) {
        self.callbacks_enabled = true;
    }

    fn receive_now(&mut self) -> bool {
        self.link.receive_blocking(&mut self.client, Some(Instant::now()))
    }

    #[inline(always)]
    pub(crate) fn queued_message(&mut self) -> Option<Callback> {
        if self.is_handling() { None } else { self.client.next_message() }
    }

    pub(crate) fn queued_callback(&mut self) -> Result<Option<Callback>> {
        if let queued @ Some(_) = self.queued_message() {
            return Ok(queued);
        }
        self.check_outside_callback("taking a callback")?;
        match self.client.next_callback() {
            None => {
                self.report_backlog(true);
                self.client.check_connected().map(|()| None)
            }
            queued => Ok(queued),
        }
    }

    /// The next callback for a handler, with a token to hold while the handler runs.
    pub(crate) async fn evoke(&mut self, timeout: Duration) -> Result<Option<(Callback, Arc<()>)>> {
        self.check_outside_callback("evoking")?;
        if !self.callbacks_enabled {
            // Sitting out the time keeps a loop around this from spinning.
            return self.until(Deadline::after(timeout), |_| None).await;
        }
        Ok(self
            .next_callback_within(timeout)
            .await?
            .map(|callback| (callback, self.handling.clone())))
    }

    /// Whether evoking again would deliver something at once.
    pub(crate) fn has_callback(&mut self) -> bool {
        self.callbacks_enabled && self.client.has_callback()
    }

    pub(crate) fn is_finished(&mut self) -> bool {
        self.client.check_connected().is_err() && !self.client.has_callback()
    }
}

/// The stream of a federate's callbacks.
#[derive(Debug)]
pub struct Callbacks<'a>(&'a mut Federate);

impl futures_core::Stream for Callbacks<'_> {
    type Item = Result<Callback>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let federate = &mut *self.0;
        while !federate.is_finished() {
            if let next @ Some(_) = federate.queued_callback().transpose() {
                return Poll::Ready(next);
            }
            ready!(federate.link.poll_receive(cx, &mut federate.client));
        }
        Poll::Ready(None)
    }
}
