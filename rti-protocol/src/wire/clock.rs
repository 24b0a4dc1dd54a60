//! A connection on which a federate reads the RTI's clock.
//!
//! It is no part of the session, so a reading waits behind no message, and neither the engine nor
//! the journal learns of it. The federate opens with [`opening`], and the RTI repeats [`GREETING`]
//! if it has that session. Then it answers each [`QUESTION`] with the nanoseconds since 1970, in 64
//! bits and little-endian, and closes the connection after [`READINGS`] of them.

use std::time::Duration;

use uuid::Uuid;

/// It stands where a new session has its [`GREETING`](super::GREETING).
pub const GREETING: [u8; 8] = *b"PRTC\x01\0\0\0";

/// Asks for one reading.
pub const QUESTION: u8 = b'?';

/// How many readings one connection gives.
pub const READINGS: usize = 8;

/// The greeting and the id of the federate's session.
pub fn opening(session: Uuid) -> Vec<u8> {
    [&GREETING[..], session.as_bytes()].concat()
}

/// A time since 1970, as the RTI sends it.
pub fn encode(time: Duration) -> [u8; 8] {
    (time.as_nanos() as u64).to_le_bytes()
}

/// The reverse of `encode`.
pub fn decode(bytes: [u8; 8]) -> Duration {
    Duration::from_nanos(u64::from_le_bytes(bytes))
}
