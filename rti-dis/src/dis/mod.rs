//! DIS on the wire.

mod bundle;
mod inlet;
mod outlet;
mod pdu;
mod stamp;

pub use bundle::split;
pub use inlet::{Datagram, Inlet};
pub use outlet::Outlet;
pub use pdu::{Header, Pdu, content};
pub use stamp::Stamp;

/// What is asked of the system for each socket.
const SOCKET_BUFFER: usize = 8 << 20;
