//! What the two protocols add to a federate's output so that its session can be resumed.

use std::{io, time::Instant};

use bytes::{BufMut, BytesMut};
use rti_protocol::{
    ExecutionCall,
    fedpro::{self, Frame, Header, Kind, Number, Numbering},
    session::{Output, Refusal},
    wire::{self, ACKNOWLEDGE_EVERY, Mode, Resume, Resumed},
};

use super::transport::Transport;
use crate::client::{Progress, SessionId};

#[derive(Debug)]
pub enum Framing {
    Native {
        /// How many of the RTI's bytes the federate has.
        received: u64,
        /// How many the RTI has been told of.
        reported: u64,
    },
    Federate(Numbering),
}

/// How far the RTI says, at a resume, that it has received.
pub enum Position {
    Bytes(u64),
    Frame(Number),
}

impl Framing {
    /// Opens a session on a new connection.
    pub fn open(is_fedpro: bool, transport: &Transport, out: &mut Output) -> io::Result<Self> {
        if !is_fedpro {
            transport.open_with(&wire::GREETING)?;
            return Ok(Self::Native { received: 0, reported: 0 });
        }
        let mut numbering = Numbering::new(0, Number(0));
        numbering.put(Kind::NewSession, out, |out| out.put_u32(fedpro::VERSION));
        Ok(Self::Federate(numbering))
    }

    /// Forgets what the RTI has, and lets it know what the federate has: `bytes`, as they were read.
    pub fn note(&mut self, bytes: u64, progress: Progress, out: &mut Output) {
        match (self, progress) {
            (Self::Native { received, reported }, Progress::Native { acknowledged }) => {
                out.forget(acknowledged.max(out.horizon()));
                *received = bytes;
                if bytes >= *reported + ACKNOWLEDGE_EVERY {
                    *reported = bytes;
                    tell(ExecutionCall::ReportReceived { bytes }, out);
                }
            }
            (Self::Federate(numbering), Progress::Federate { received, acknowledged }) => {
                numbering.received = received;
                numbering.trim(acknowledged, out);
            }
            _ => unreachable!("a client and its link speak the same protocol"),
        }
    }

    pub fn terminate(&mut self, out: &mut Output) {
        match self {
            Self::Native { .. } => tell(ExecutionCall::Terminate {}, out),
            Self::Federate(numbering) => _ = numbering.put(Kind::Terminate, out, |_| {}),
        }
    }

    /// What asks for `session` to go on, and the position in the RTI's bytes that it goes on from.
    pub fn claim(&self, session: SessionId) -> (Vec<u8>, Option<u64>) {
        match (self, session) {
            (&Self::Native { received, .. }, SessionId::Native(session)) => {
                (Resume { session, received }.encode(), Some(received))
            }
            (Self::Federate(numbering), SessionId::Federate(session)) => {
                let received = numbering.received;
                let header = Header { number: Number::NONE, session, received, kind: Kind::Resume };
                (header.with([received.0, numbering.oldest().0]).into(), None)
            }
            _ => unreachable!("a client and its link speak the same protocol"),
        }
    }

    pub fn rewind(&mut self, position: Position, out: &mut Output) -> Result<(), Refusal> {
        match (self, position) {
            (Self::Native { .. }, Position::Bytes(position)) => out.rewind(position),
            // The RTI has checked that all that is held will do.
            (Self::Federate(numbering), Position::Frame(number)) if number.is_none() => {
                numbering.rewind(numbering.forgotten(), out)
            }
            (Self::Federate(numbering), Position::Frame(number)) => numbering.rewind(number, out),
            _ => unreachable!("an answer is read in the protocol of its claim"),
        }
    }
}

fn tell(call: ExecutionCall, out: &mut Output) {
    wire::put_call(Mode::Tell, &call.into(), &mut out.tail);
}

/// Reads the answer to a claim. What has come behind it is left in `input`.
pub fn read_answer(
    session: SessionId,
    transport: &Transport,
    input: &mut BytesMut,
    deadline: Instant,
) -> io::Result<Result<Position, Refusal>> {
    loop {
        match session {
            SessionId::Native(_) => {
                if let Some(&answer) = input.first_chunk() {
                    drop(input.split_to(answer.len()));
                    return Ok(Resumed::decode(answer).0.map(Position::Bytes));
                }
            }
            SessionId::Federate(_) => {
                if let Some(frame) = Frame::peek(input, 1 << 10).map_err(io::Error::other)? {
                    let ([status, received], _) = frame.words().map_err(io::Error::other)?;
                    drop(input.split_to(frame.size()));
                    return Ok(Refusal::check(status).map(|()| Position::Frame(Number(received))));
                }
            }
        }
        transport.read_more(input, deadline)?;
    }
}
