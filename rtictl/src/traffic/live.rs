//! Reading a daemon's tap.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, Result};
use rti_protocol::tap::{Batch, FORMAT};

use crate::admin::Admin;

#[derive(Clone, Copy, PartialEq)]
pub enum Fidelity {
    Lossless,
    Lossy,
}

pub struct Live {
    stream: BufReader<ureq::BodyReader<'static>>,
    events: Vec<u8>,
}

/// A batch, not decoded. One comes several times a second, if need be an empty one.
pub struct Encoded<'a> {
    pub wall: u64,
    pub messages: u64,
    pub events: &'a [u8],
}

impl Live {
    pub fn open(admin: &Admin, federation: &str, fidelity: Fidelity) -> Result<Self> {
        let (lossless, format) = ((fidelity == Fidelity::Lossless).to_string(), FORMAT.to_string());
        let query = [("federation", federation), ("lossless", &lossless), ("format", &format)];
        let stream = BufReader::new(admin.stream("tap", &query)?);
        Ok(Self { stream, events: Vec::new() })
    }

    /// `None` once the federation has ended.
    pub fn next(&mut self) -> Result<Option<Encoded<'_>>> {
        self.read().context("the connection to the daemon is lost")
    }

    fn read(&mut self) -> io::Result<Option<Encoded<'_>>> {
        while let Err(error) = self.stream.fill_buf() {
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        if self.stream.buffer().is_empty() {
            return Ok(None);
        }
        let mut header = [0; Batch::HEADER];
        self.stream.read_exact(&mut header)?;
        let [wall, messages, size] =
            [0, 1, 2].map(|at| u64::from_le_bytes(header.as_chunks().0[at]));
        self.events.clear();
        if self.stream.by_ref().take(size).read_to_end(&mut self.events)? as u64 != size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Some(Encoded { wall, messages, events: &self.events }))
    }
}

impl Encoded<'_> {
    pub fn is_empty(&self) -> bool {
        // MessagePack for an empty list.
        self.events == [0x90]
    }
}
