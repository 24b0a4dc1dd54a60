//! The session's end of a connection that an edge passes on.

use std::{
    io,
    task::{Context, Poll},
};

use bytes::Bytes;
use rti_cluster::Channel;
use rti_protocol::session::Refusal;
use rustls::pki_types::CertificateDer;
use serde::{Deserialize, Serialize};

use crate::{
    cluster::encode,
    connection::{Buffers, Place},
};

/// The edge is told what it may forget in steps of at least this many bytes.
const STEP: u64 = 32 << 10;

#[derive(Debug)]
pub struct Relayed {
    pub channel: Channel,
    /// The one that the federate has shown to the edge.
    pub certificate: Option<CertificateDer<'static>>,
    /// It waits for the first write, and so for the journal.
    first_word: Option<Word>,
    kept: u64,
}

/// What the session tells the edge.
#[derive(Debug, Serialize, Deserialize)]
pub enum Word {
    /// The output goes on from `place`, behind `answer`. The session has `taken` so much of the input.
    Attached {
        place: Place,
        taken: u64,
        answer: Bytes,
    },
    Refused(Refusal),
    /// This much of the input will never be asked for again.
    Kept(u64),
}

impl Relayed {
    pub fn new(channel: Channel, certificate: Option<Bytes>) -> Self {
        let certificate = certificate.map(|it| Vec::from(it).into());
        Self { channel, certificate, first_word: None, kept: 0 }
    }

    pub fn attach(&mut self, place: Place, taken: u64, answer: Vec<u8>) {
        self.channel.share_payloads(place.framing());
        self.first_word = Some(Word::Attached { place, taken, answer: answer.into() });
        self.kept = taken;
    }

    pub fn refuse(&self, refusal: Refusal) {
        self.channel.send_note(encode(&Word::Refused(refusal)));
    }

    pub fn poll_send(
        &mut self,
        cx: &mut Context<'_>,
        buffers: &mut Buffers,
    ) -> Poll<io::Result<()>> {
        // Output leaves only once the journal has all the input before it.
        let is_kept = !buffers.output.is_empty() && buffers.received >= self.kept + STEP;
        let kept = is_kept.then(|| {
            self.kept = buffers.received;
            Word::Kept(self.kept)
        });
        let words = self.first_word.take().into_iter().chain(kept);
        words.for_each(|word| self.channel.send_note(encode(&word)));
        self.channel.poll_send(cx, &mut buffers.output)
    }
}
