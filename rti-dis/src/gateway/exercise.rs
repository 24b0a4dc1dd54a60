//! The DIS side: which PDUs are for the gateway, and sending its own.

use std::{io, net::SocketAddr, time::Instant};

use bytes::BytesMut;
use dis_rs::{comment::model::Comment, model::EntityId};

use super::recent::Recent;
use crate::{
    Settings,
    counts::{Skip, Tally},
    dis::{Header, Outlet, Pdu, Stamp},
    rpr::Key,
};

pub struct Exercise {
    outlet: Outlet,
    id: u8,
    version: u8,
    /// The gateway itself, as an application.
    identifier: EntityId,
    bytes: BytesMut,
    sent: Recent,
    /// Only events: the states of objects have owners to tell echoes by.
    heard: Recent,
}

impl Exercise {
    pub fn new(outlet: Outlet, settings: &Settings) -> Self {
        let (id, version) = (settings.exercise, settings.dis_version);
        let (bytes, sent, heard) = Default::default();
        let identifier = EntityId::new(settings.site, settings.application, 0);
        Self { outlet, id, version, identifier, bytes, sent, heard }
    }

    pub fn source(&self) -> SocketAddr {
        self.outlet.address
    }

    /// The time of a PDU that somebody else has sent in this exercise.
    pub fn admit(&self, bytes: &[u8], source: SocketAddr) -> Result<Stamp, Skip> {
        if source == self.source() {
            return Err(Skip::Echo);
        }
        match Header::read(bytes)? {
            Header { exercise, stamp, .. } if exercise == self.id => Ok(stamp),
            Header { exercise, .. } => Err(Skip::OtherExercise(exercise)),
        }
    }

    pub fn read(&mut self, bytes: &[u8]) -> Result<Pdu, Skip> {
        let pdu = Pdu::read(bytes)?;
        if Key::of_pdu(&pdu).is_none() {
            self.heard.insert(bytes);
        }
        // A relay gives it another source.
        if self.sent.contains(bytes) { Err(Skip::Echo) } else { Ok(pdu) }
    }

    pub fn send(&mut self, pdu: Pdu, stamp: Stamp, tally: &mut Tally) {
        self.write(pdu, stamp);
        self.push(tally);
    }

    /// Sends an event that another gateway has passed on, unless it had it from this very network.
    pub fn relay(&mut self, pdu: Pdu, stamp: Stamp, tally: &mut Tally) -> Result<(), Skip> {
        self.write(pdu, stamp);
        if self.heard.contains(&self.bytes) {
            return Err(Skip::Echo);
        }
        self.push(tally);
        Ok(())
    }

    /// Makes the gateway heard by another on this network, with an empty comment to itself.
    pub fn announce(&mut self, tally: &mut Tally) {
        let (originating_id, receiving_id) = (self.identifier, self.identifier);
        let comment = Comment { originating_id, receiving_id, variable_datum_records: Vec::new() };
        self.send(Pdu::Plain(comment.into()), Stamp::now(), tally);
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
