//! The RTI's side of a session in the native protocol.

use rti_protocol::{
    session::{Output, Refusal},
    wire::{self, ACKNOWLEDGE_EVERY, Control, FederateCodec, FromFederate, Mode, Resumed},
    *,
};
use tokio_util::codec::Decoder;
use uuid::Uuid;

use super::{
    End, Request, Step, WINDOW,
    encodings::{Encodings, Form},
    line::Line,
};

pub struct Session {
    pub id: Uuid,
    /// Credit that has been spent and is free to go back.
    refund: usize,
    /// How many received bytes the federate has been told of.
    acknowledged: u64,
    /// The federate says that it has read far more than it has handled.
    pub behind: bool,
}

impl Session {
    pub fn new() -> Self {
        Self { id: Uuid::new_v4(), refund: 0, acknowledged: 0, behind: false }
    }

    pub fn welcome(&self, line: &mut Line) {
        let (session, credit, grace) = (self.id, WINDOW as u32, line.grace());
        wire::put_control(&Control::Welcome { session, credit, grace }, &mut line.output.tail);
    }

    #[inline]
    pub fn next(&mut self, line: &mut Line) -> Result<Step, End> {
        use ExecutionCall::*;
        let Some(FromFederate { mode, call, size }) =
            FederateCodec.decode(&mut line.input.bytes)?
        else {
            self.acknowledge(line);
            return Ok(Step::Starved);
        };
        let cost = if mode == Mode::Tell { size } else { 0 };
        let outcome = match call {
            Ok(Call::Execution(Terminate {})) => return Err(End::Terminated),
            Ok(Call::Execution(ReportReceived { bytes })) => {
                line.output.forget(bytes);
                return Ok(Step::Handled);
            }
            Ok(Call::Execution(Flush {})) => Ok(()),
            Ok(Call::Execution(ReportBacklog { behind })) => {
                self.behind = behind;
                Ok(())
            }
            Ok(call) => return Ok(Step::Request(Request { mode, call, cost })),
            Err(tag) => Err(Error::RTIinternalError(format!(
                "this RTI has no service {tag}; it is older than the SDK"
            ))),
        };
        answer(mode, outcome.map(Reply::from), &mut line.output);
        self.refund(cost, &mut line.output);
        Ok(Step::Handled)
    }

    fn acknowledge(&mut self, line: &mut Line) {
        if line.received >= self.acknowledged + ACKNOWLEDGE_EVERY {
            self.acknowledged = line.received;
            wire::put_control(&Control::Received { bytes: line.received }, &mut line.output.tail);
        }
    }

    /// Gives spent credit back, in a few large steps.
    #[inline]
    pub fn refund(&mut self, cost: usize, out: &mut Output) {
        self.refund += cost;
        if self.refund >= WINDOW / 4 {
            let bytes = std::mem::take(&mut self.refund) as u64;
            wire::put_control(&Control::Credit { bytes }, &mut out.tail);
        }
    }
}

#[inline]
pub fn answer(mode: Mode, outcome: Result<Reply>, out: &mut Output) {
    let out = &mut out.tail;
    match (mode, outcome) {
        (Mode::Tell, Ok(_)) => {}
        (Mode::Tell, Err(error)) => wire::put_callback(&Callback::CallRefused { error }, out),
        (Mode::Ask, outcome) => wire::put_control(&Control::Answer { outcome }, out),
    }
}

#[inline]
pub fn call_back(callback: &Callback, encodings: Option<&mut Encodings>, out: &mut Output) {
    let encode = |out: &mut _| wire::put_callback(callback, out);
    match encodings.map(|encodings| encodings.get(Form::Native, encode)) {
        None => encode(&mut out.tail),
        Some(frame) => frame.append_to(out),
    }
}

/// Gives the answer for the federate.
pub fn resume(received: u64, line: &mut Line) -> Result<Vec<u8>, Refusal> {
    line.output.rewind(received).map(|()| Resumed(Ok(line.received)).encode())
}
