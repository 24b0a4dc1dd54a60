//! Listening to the pulse of a cluster's node.

use std::{
    io,
    time::{Duration, Instant},
};

use bytes::BytesMut;
use rti_protocol::wire::pulse::{GREETING, PERIOD};

use super::{Address, address::IMPATIENCE, transport::Transport};

pub struct Pulse(Transport);

impl Pulse {
    /// That of a node which has just shown it.
    pub fn of(address: &Address, node: usize) -> io::Result<Self> {
        Self::on(address.dial_node(node)?)
    }

    /// The same over a new connection to it.
    pub fn on(transport: Transport) -> io::Result<Self> {
        let pulse = Self(transport);
        pulse.0.open_with(&GREETING)?;
        pulse.beat_within(IMPATIENCE).map(|()| pulse)
    }

    /// Waits for the next beat.
    pub fn beat(&self) -> io::Result<()> {
        self.beat_within(2 * PERIOD)
    }

    fn beat_within(&self, time: Duration) -> io::Result<()> {
        self.0.read_more(&mut BytesMut::new(), Instant::now() + time)
    }
}
