//! The members' connections, as the engine's outbox.

use bytes::BytesMut;
use rti_core::Outbox;
use rti_protocol::{
    wire::{self, Mode},
    *,
};
use rustc_hash::FxHashMap;

use super::seat::Seat;
use crate::output::Output;

/// From this size a frame is shared between its receivers instead of copied to each.
const SHARE: usize = 8 << 10;

#[derive(Default)]
pub struct Seats {
    all: FxHashMap<FederateHandle, Seat>,
    /// Those to write to at the end of this turn.
    dirty: Vec<FederateHandle>,
    /// The call that the engine is handling.
    call: Option<Handling>,
    /// Callbacks that must follow the answer to that call.
    staged: Output,
    scratch: BytesMut,
}

struct Handling {
    caller: FederateHandle,
    mode: Mode,
    fed_congested: bool,
    newly_stalled_by: usize,
}

impl Seats {
    pub fn get(&mut self, federate: FederateHandle) -> Option<&mut Seat> {
        self.all.get_mut(&federate)
    }

    /// Seats a new member, whose answer is in its output already.
    pub fn insert(&mut self, federate: FederateHandle, mut seat: Seat) {
        seat.connection.output.append(std::mem::take(&mut self.staged));
        seat.waker.wake_by_ref();
        self.all.insert(federate, seat);
    }

    pub fn remove(&mut self, federate: FederateHandle) -> Option<Seat> {
        self.release_stalled(federate);
        self.all.remove(&federate)
    }

    /// Runs the engine for one call, and answers it ahead of the callbacks that it causes.
    #[inline]
    pub fn handle(
        &mut self,
        caller: FederateHandle,
        mode: Mode,
        cost: usize,
        engine: impl FnOnce(&mut Self) -> Result<Reply>,
    ) {
        self.call = Some(Handling { caller, mode, fed_congested: false, newly_stalled_by: 0 });
        let outcome = engine(self);
        let (Some(call), Some(seat)) = (self.call.take(), self.all.get_mut(&caller)) else {
            return;
        };
        seat.connection.answer(mode, outcome);
        if mode == Mode::Ask {
            seat.connection.output.append(std::mem::take(&mut self.staged));
        }
        if call.fed_congested {
            seat.withhold(cost, call.newly_stalled_by);
        } else {
            seat.connection.refund(cost);
        }
    }

    /// Has `federate` written to at the end of this turn.
    pub fn touch(&mut self, federate: FederateHandle) {
        if let Some(seat) = self.all.get_mut(&federate)
            && !std::mem::replace(&mut seat.dirty, true)
        {
            self.dirty.push(federate);
        }
    }

    /// Writes once to each member that has output, and reports changes of congestion.
    pub fn write(&mut self, mut congestion: impl FnMut(FederateHandle, bool)) {
        let mut dirty = std::mem::take(&mut self.dirty);
        for federate in dirty.drain(..) {
            let Some(seat) = self.all.get_mut(&federate) else { continue };
            if seat.write() {
                congestion(federate, seat.congested);
                self.release_stalled(federate);
            }
        }
        self.dirty = dirty;
    }

    fn release_stalled(&mut self, reader: FederateHandle) {
        let stalled = self.get(reader).map(|reader| std::mem::take(&mut reader.stalls));
        for sender in stalled.into_iter().flatten() {
            if let Some(sender) = self.get(sender) {
                sender.release();
            }
        }
    }

    #[inline]
    fn output(&mut self, receiver: FederateHandle) -> &mut Output {
        // The engine sends to members only, so one without a seat is just joining.
        let Some(seat) = self.all.get_mut(&receiver) else { return &mut self.staged };
        if !std::mem::replace(&mut seat.dirty, true) {
            self.dirty.push(receiver);
        }
        match &mut self.call {
            Some(Handling { caller, mode: Mode::Ask, .. }) if *caller == receiver => {
                return &mut self.staged;
            }
            Some(call) if seat.congested => {
                call.fed_congested = true;
                call.newly_stalled_by += usize::from(seat.stalls.insert(call.caller));
            }
            _ => {}
        }
        &mut seat.connection.output
    }

    #[inline]
    fn put(&mut self, receivers: &[FederateHandle], encode: impl FnOnce(&mut BytesMut)) {
        match *receivers {
            [] => {}
            [only] => encode(&mut self.output(only).tail),
            _ => {
                let mut frame = std::mem::take(&mut self.scratch);
                encode(&mut frame);
                if frame.len() >= SHARE {
                    let frame = frame.freeze();
                    return receivers.iter().for_each(|&to| self.output(to).share(frame.clone()));
                }
                receivers.iter().for_each(|&to| self.output(to).tail.extend_from_slice(&frame));
                frame.clear();
                self.scratch = frame;
            }
        }
    }
}

impl Outbox for Seats {
    fn broadcast(&mut self, receivers: &[FederateHandle], callback: &Callback) {
        self.put(receivers, |out| wire::put_callback(callback, out));
    }

    fn notify(&mut self, receivers: &[FederateHandle], notice: &Notice) {
        self.put(receivers, |out| wire::put_notice(notice, out));
    }
}
