//! DIS on the wire.

mod bundle;
mod pdu;
mod sockets;
mod stamp;

pub use bundle::split;
pub use pdu::{Header, Pdu, content};
pub use sockets::{Datagram, Inlet, Outlet};
pub use stamp::Stamp;
