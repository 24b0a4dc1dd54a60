//! A connection on which a node of a cluster shows that it is alive.
//!
//! The session's own connection cannot tell: a node that is suspended or cut off from its cluster looks
//! just like a quiet federation. After [`GREETING`], the node sends a [`BEAT`] at once and then every
//! [`PERIOD`], for as long as it holds its lease. A daemon on its own closes the connection.

use std::time::Duration;

/// It stands where a new session has its [`GREETING`](super::GREETING).
pub const GREETING: [u8; 8] = *b"PRTP\x01\0\0\0";

/// All that the node sends.
pub const BEAT: u8 = b'.';

/// The time between two beats.
pub const PERIOD: Duration = Duration::from_secs(1);
