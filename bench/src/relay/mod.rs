//! The bare relay: the same messages through a process that does no HLA work, as a ceiling.
//!
//! A frame is a 32-bit length, a kind and a value.

pub mod client;
pub mod server;

use std::{io, net::TcpStream};

use rustix::net::{RecvFlags, recv};

const HEADER: usize = 5;

/// Goes to all other clients at once.
const UNTIMED: u8 = 0;
/// Goes to all other clients with the next grant.
const TIMED: u8 = 1;
/// A request to advance, or the grant that follows once all have asked. It also greets a client.
const ADVANCE: u8 = 2;

fn append_frame(output: &mut Vec<u8>, kind: u8, value: &[u8]) {
    output.extend((value.len() as u32).to_ne_bytes());
    output.push(kind);
    output.extend(value);
}

/// The receiving side of a connection.
struct Input {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
}

impl Input {
    fn new() -> Self {
        Self { bytes: vec![0; 256 << 10], start: 0, end: 0 }
    }

    /// Reads once, and returns whether that filled the buffer, so that more may be waiting.
    fn fill(&mut self, socket: &TcpStream, flags: RecvFlags) -> io::Result<bool> {
        self.bytes.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        if self.end == self.bytes.len() {
            self.bytes.resize(2 * self.end, 0);
        }
        match recv(socket, &mut self.bytes[self.end..], flags)?.0 {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => self.end += read,
        }
        Ok(self.end == self.bytes.len())
    }

    /// Takes the next frame, if it is whole. Gives its kind and its place in `bytes`.
    fn take(&mut self) -> Option<(u8, std::ops::Range<usize>)> {
        let &[length @ .., kind] = self.bytes[self.start..self.end].first_chunk::<HEADER>()?;
        let frame = self.start..self.start + HEADER + u32::from_ne_bytes(length) as usize;
        (frame.end <= self.end).then(|| {
            self.start = frame.end;
            (kind, frame)
        })
    }
}
