//! Where the engine's output goes.

use rti_protocol::{Callback, FederateHandle, Notice};

/// Takes what a federation has to tell its members, and keeps each member's share in order.
pub trait Outbox {
    /// Sends the same callback to all of `receivers`, so that it need be encoded only once.
    fn broadcast(&mut self, receivers: &[FederateHandle], callback: &Callback);

    /// Sends the same notice to all of `receivers`.
    fn notify(&mut self, receivers: &[FederateHandle], notice: &Notice);

    /// Sends a callback to one member.
    fn send(&mut self, receiver: FederateHandle, callback: Callback) {
        self.broadcast(&[receiver], &callback);
    }
}
