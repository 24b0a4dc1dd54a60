//! The blocking API. It needs no runtime.

use std::{
    pin::pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use rti_protocol::{Callback, Fdd, Membership, Result};

pub use crate::handler::BlockingHandler as Handler;
use crate::{Address, link::Link};

/// A connection to an RTI, joined to at most one federation.
///
/// Dropping a federate resigns it with
/// [`CancelThenDeleteThenDivest`](crate::ResignAction::CancelThenDeleteThenDivest) and waits for
/// the RTI to confirm, unless that stalls for five seconds. During a panic it counts as lost instead.
#[derive(Debug)]
pub struct Federate(pub(crate) crate::Federate);

/// Runs a method of the async federate. Its link blocks instead of yielding, so one poll does.
#[inline]
pub(crate) fn finish<T>(method: impl Future<Output = T>) -> T {
    match pin!(method).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("a blocking link never yields"),
    }
}

impl Federate {
    /// Connects to an RTI.
    pub fn connect(address: impl Into<Address>) -> Result<Self> {
        let address = address.into();
        finish(crate::Federate::greet(Link::open(address.clone()), &address)).map(Self)
    }

    /// The federate's handle and name, and its federation's name and time type. `None` unless it is
    /// joined.
    pub fn membership(&self) -> Option<&Membership> {
        self.0.membership()
    }

    /// The federation's merged object model. `None` unless the federate is joined over Partita's
    /// own protocol: the Federate Protocol does not convey it.
    pub fn object_model(&self) -> Option<&Arc<Fdd>> {
        self.0.object_model()
    }

    /// Ends the session without resigning. The RTI treats the federate as lost at once, and
    /// applies its automatic resign directive.
    pub fn abort(self) {
        self.0.abort();
    }

    /// The next callback, if one has arrived. It never waits.
    pub fn try_next_callback(&mut self) -> Result<Option<Callback>> {
        self.0.try_next_callback()
    }

    /// The callbacks that have arrived so far. It never waits, and it ends however fast more come.
    pub fn pending_callbacks(&mut self) -> Result<Vec<Callback>> {
        self.0.pending_callbacks()
    }

    /// All callbacks from now on, waiting for each. It ends after `ConnectionLost`.
    pub fn callbacks(&mut self) -> impl Iterator<Item = Result<Callback>> {
        std::iter::from_fn(|| (!self.0.is_finished()).then(|| self.next_callback()))
    }

    /// Makes the evoke methods deliver nothing until `enable_callbacks`. No callback is lost.
    pub fn disable_callbacks(&mut self) {
        self.0.disable_callbacks();
    }

    /// Undoes `disable_callbacks`.
    pub fn enable_callbacks(&mut self) {
        self.0.enable_callbacks();
    }
}
