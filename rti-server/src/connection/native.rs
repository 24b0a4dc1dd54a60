//! The RTI's side of a session in the native protocol.

use std::time::Duration;

use rti_protocol::{
    session::{Output, Refusal},
    wire::{self, ACKNOWLEDGE_EVERY, Control, FederateCodec, FromFederate, Mode, Resumed},
    *,
};
use serde::{Deserialize, Serialize};
use tokio_util::codec::Decoder;
use uuid::Uuid;

use super::{
    End, Request, WINDOW,
    encodings::{Encodings, Form},
    session::{Buffers, Step},
};

#[derive(Serialize, Deserialize)]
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

    pub fn welcome(&self, grace: Duration, out: &mut Output) {
        let (session, credit) = (self.id, WINDOW as u32);
        wire::put_control(&Control::Welcome { session, credit, grace }, &mut out.tail);
    }

    #[inline]
    pub fn next(&mut self, buffers: &mut Buffers) -> Result<Step, End> {
        use ExecutionCall::*;
        let Some(FromFederate { mode, call, size }) =
            FederateCodec.decode(&mut buffers.input.bytes)?
        else {
            self.acknowledge(buffers);
            return Ok(Step::Starved);
        };
        let cost = if mode == Mode::Tell { size } else { 0 };
        let outcome = match call {
            Ok(Call::Execution(Terminate {})) => return Err(End::Terminated),
            Ok(Call::Execution(ReportReceived { bytes })) => {
                buffers.output.forget(bytes);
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
        answer(mode, outcome.map(Reply::from), &mut buffers.output);
        self.refund(cost, &mut buffers.output);
        Ok(Step::Handled)
    }

    /// A part of a frame is left out, or a journal would have to take each part as it comes.
    fn acknowledge(&mut self, Buffers { input, output, received }: &mut Buffers) {
        let bytes = *received - input.bytes.len() as u64;
        if bytes >= self.acknowledged + ACKNOWLEDGE_EVERY {
            self.acknowledged = bytes;
            wire::put_control(&Control::Received { bytes }, &mut output.tail);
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

/// Gives the answer for a federate that has `received` so much.
pub fn resume(received: u64, buffers: &mut Buffers) -> Result<Vec<u8>, Refusal> {
    buffers.output.rewind(received).map(|()| Resumed(Ok(buffers.received)).encode())
}
