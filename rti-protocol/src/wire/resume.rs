//! The opening of a connection that goes on with a session. Its numbers are little-endian.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::session::Refusal;

/// Each side tells the other how far it has received after this many bytes.
pub const ACKNOWLEDGE_EVERY: u64 = 256 << 10;

/// What the federate says.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Resume {
    /// From the welcome. Knowing it is the only proof of identity.
    pub session: Uuid,
    /// How many of the RTI's bytes the federate has.
    pub received: u64,
}

impl Resume {
    /// It stands where a new session has its [`GREETING`](super::GREETING).
    pub const GREETING: [u8; 8] = *b"PRTR\x01\0\0\0";

    /// The greeting and what follows it.
    pub fn encode(self) -> Vec<u8> {
        [&Self::GREETING[..], self.session.as_bytes(), &self.received.to_le_bytes()].concat()
    }

    /// Reads what follows the greeting.
    pub fn decode(bytes: [u8; 24]) -> Self {
        let [session @ .., a, b, c, d, e, f, g, h] = bytes;
        let received = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        Self { session: Uuid::from_bytes(session), received }
    }
}

/// What the RTI answers: how many of the federate's bytes it has.
#[derive(Clone, Copy, Debug)]
pub struct Resumed(pub Result<u64, Refusal>);

impl Resumed {
    /// A status and the count.
    pub fn encode(self) -> Vec<u8> {
        [&[Refusal::status(&self.0) as u8][..], &self.0.unwrap_or(0).to_le_bytes()].concat()
    }

    /// The reverse of `encode`.
    pub fn decode([status, received @ ..]: [u8; 9]) -> Self {
        Self(Refusal::check(status.into()).map(|()| u64::from_le_bytes(received)))
    }
}
