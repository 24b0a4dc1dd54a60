//! The buffer that a connection reads into.

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

const LEAST: usize = 4 << 10;
const MOST: usize = 256 << 10;

/// Received bytes. The room for each read follows the traffic, so a quiet connection stays small
/// and a busy one needs few reads.
#[derive(Debug, Serialize, Deserialize)]
pub struct Intake {
    /// What has been read and not yet decoded.
    pub bytes: BytesMut,
    room: usize,
}

impl Intake {
    /// Makes room for a read, and tells how much.
    pub fn prepare(&mut self) -> usize {
        release_if_large(&mut self.bytes);
        self.bytes.reserve(self.room);
        self.room
    }

    /// Takes note of a read of `count` bytes.
    pub fn received(&mut self, count: usize) {
        self.room = (2 * count).clamp(LEAST.max(self.room / 2), MOST);
    }
}

impl Default for Intake {
    fn default() -> Self {
        Self { bytes: BytesMut::new(), room: LEAST }
    }
}

/// Frees an empty buffer that a large message or a backlog has blown up.
#[inline]
pub fn release_if_large(buffer: &mut BytesMut) {
    if buffer.is_empty() && buffer.try_reclaim(8 * MOST) {
        *buffer = BytesMut::new();
    }
}
