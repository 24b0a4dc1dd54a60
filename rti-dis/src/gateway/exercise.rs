//! The DIS side: which PDUs are for the gateway, and sending its own.

use std::{io, net::SocketAddr, time::Instant};

use bytes::BytesMut;

use super::recent::Recent;
use crate::{
    Settings,
    counts::{Skip, Tally},
    dis::{Header, Outlet, Pdu, Stamp},
};

pub struct Exercise {
    outlet: Outlet,
    id: u8,
    version: u8,
    bytes: BytesMut,
    sent: Recent,
    /// Only events: the states of objects have owners to tell echoes by.
    heard: Recent,
}

impl Exercise {
    pub fn new(outlet: Outlet, settings: &Settings) -> Self {
        let (id, version) = (settings.exercise, settings.dis_version);
        let (bytes, sent, heard) = Default::default();
        Self { outlet, id, version, bytes, sent, heard }
    }

    pub fn source(&self) -> SocketAddr {
        self.outlet.address
    }

    pub fn admit(&mut self, bytes: &[u8], source: SocketAddr) -> Result<(Pdu, Stamp), Skip> {
        let own = self.source();
        if (source.ip().to_canonical(), source.port()) == (own.ip(), own.port()) {
            return Err(Skip::Echo);
        }
        let header = Header::read(bytes)?;
        if header.exercise != self.id {
            return Err(Skip::OtherExercise(header.exercise));
        }
        let pdu = Pdu::read(bytes)?;
        if !matches!(pdu, Pdu::EntityState { .. } | Pdu::Transmitter { .. }) {
            self.heard.insert(bytes);
        }
        // A relay, or a second gateway, gives it another source.
        if self.sent.contains(bytes) { Err(Skip::Echo) } else { Ok((pdu, header.stamp)) }
    }

    pub fn send(&mut self, pdu: Pdu, stamp: Stamp, tally: &mut Tally) {
        self.write(pdu, stamp);
        self.push(tally);
    }

    /// Sends an event that another gateway has passed on, unless it had it from this very network.
    pub fn relay(&mut self, pdu: Pdu, stamp: Stamp, tally: &mut Tally) {
        self.write(pdu, stamp);
        if self.heard.contains(&self.bytes) {
            tally.counts.echoes += 1;
        } else {
            self.push(tally);
        }
    }

    pub fn flush(&mut self, tally: &mut Tally) {
        note(self.outlet.flush(), tally);
    }

    pub fn age(&mut self, now: Instant) {
        self.sent.age(now);
        self.heard.age(now);
    }

    fn write(&mut self, pdu: Pdu, stamp: Stamp) {
        pdu.write(Header { version: self.version, exercise: self.id, stamp }, &mut self.bytes);
    }

    fn push(&mut self, tally: &mut Tally) {
        self.sent.insert(&self.bytes);
        tally.counts.to_dis += 1;
        note(self.outlet.push(&self.bytes), tally);
    }
}

fn note(sent: io::Result<()>, tally: &mut Tally) {
    if let Err(error) = sent {
        tally.skip(Skip::Dropped(error.to_string()), "sending");
    }
}
