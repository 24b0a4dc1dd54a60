//! The daemon's part: frames into the engine, and its answers and callbacks out as frames.

use rti_protocol::{
    wire::{Control, FederateCodec, FromFederate, Mode},
    *,
};
use tokio_util::codec::Decoder;

use super::{NAMES, Seat, World};
use crate::{
    engine::{Effects, Input, Output},
    view::View,
};

impl World<'_> {
    /// Lets `count` bytes reach the RTI, which handles the calls that they complete.
    pub(super) fn carry_up(&mut self, seat: usize, count: usize) {
        let Seat { federate, arrived, .. } = &mut self.seats[seat];
        arrived.extend_from_slice(&federate.outgoing.split_to(count));
        while let Some(FromFederate { mode, call, .. }) =
            FederateCodec.decode(&mut self.seats[seat].arrived).expect("a call can be read")
        {
            self.serve(seat, mode, call.expect("the engine has every service"));
        }
    }

    fn serve(&mut self, seat: usize, mode: Mode, call: Call) {
        let Seat { member, incoming, federate, .. } = &mut self.seats[seat];
        let promised = (mode == Mode::Tell).then(|| federate.promised.pop_front()).flatten();
        let input = match (*member, call) {
            (Some(member), call) => Input::Call(member, call),
            (
                None,
                Call::Execution(ExecutionCall::JoinFederationExecution {
                    name, federate_type, ..
                }),
            ) => Input::Join { name, federate_type },
            (None, _) => return answer(mode, Err(rules::not_joined()), &mut self.seats[seat]),
        };
        if !incoming.is_empty() {
            self.record.count("call crossing a callback");
        }
        let Effects { outcome, outputs } = self.apply(&input);
        match (&input, &outcome) {
            (
                Input::Join { federate_type, .. },
                Ok(Reply::Joined(Admission { membership, .. })),
            ) => {
                let Membership { federate, name, .. } = &**membership;
                self.record.note(format_args!("        {} is {federate}", NAMES[seat]));
                self.record.count("join");
                self.seats[seat].member = Some(*federate);
                let view = View::new(self.model.clone(), *federate);
                self.ledger.joined(view, name.clone(), federate_type.clone());
            }
            (Input::Call(member, call), Ok(reply)) => {
                self.record.count(call.name());
                self.ledger.accepted(*member, call, reply, self.record);
                if let Call::Federation(FederationCall::ResignFederationExecution { .. }) = call {
                    self.seats[seat].member = None;
                }
            }
            (_, Err(error)) => self.record.note(format_args!("        refused: {error:?}")),
            (_, Ok(_)) => {}
        }
        match (promised, &outcome) {
            (None, _) => {}
            (Some(_), Err(Error::ObjectInstanceNotKnown(_))) => {
                self.record.count("send crossing a removal")
            }
            (Some(promised), _) => {
                assert_eq!(Ok(promised), outcome, "the SDK has promised otherwise")
            }
        }
        answer(mode, outcome, &mut self.seats[seat]);
        self.distribute(outputs);
    }

    /// Handles an input that is not a call.
    pub(super) fn input(&mut self, input: Input) {
        let outputs = self.apply(&input).outputs;
        let (Input::Lose(member) | Input::Evict(member)) = input else {
            return self.distribute(outputs);
        };
        self.ledger.left(member, None);
        self.distribute(outputs);
        self.seat_of(member).member = None;
    }

    pub(super) fn apply(&mut self, input: &Input) -> Effects {
        match input {
            Input::Call(member, call) => {
                self.record.note(format_args!("    RTI <- {member} {call:?}"))
            }
            Input::Lose(member) => self.record.note(format_args!("    RTI loses {member}")),
            _ => {}
        }
        let effects = self.engine.apply(input);
        if let Some(twin) = &mut self.twin {
            twin.follow(input, &effects);
            self.record.count("input compared after a restore");
        }
        self.twin.take_if(|twin| twin.life == 0);
        if let Some(heir) = &mut self.heir {
            heir.follow(input, &effects);
            self.record.count("input compared after a checkpoint");
        }
        self.heir.take_if(|heir| heir.life == 0);
        effects
    }

    pub(super) fn distribute(&mut self, outputs: Vec<Output>) {
        for output in outputs {
            match output {
                Output::Callback(to, callback) => {
                    self.record.note(format_args!("    RTI -> {to} {callback:?}"));
                    self.record.count(callback.name());
                    self.ledger.sent(to, &callback, self.record);
                    wire::put_callback(&callback, &mut self.seat_of(to).incoming);
                }
                Output::Notice(to, notice) => {
                    wire::put_notice(&notice, &mut self.seat_of(to).incoming)
                }
                Output::Rebind(handles) => self.rebind(&handles),
                Output::Storage(request) => self.ask_disk(request),
            }
        }
        self.ledger.settled();
    }

    fn seat_of(&mut self, member: FederateHandle) -> &mut Seat {
        let seat = self.seats.iter_mut().find(|seat| seat.member == Some(member));
        seat.expect("the engine sends to members only")
    }
}

fn answer(mode: Mode, outcome: Result<Reply>, seat: &mut Seat) {
    match (mode, outcome) {
        (Mode::Ask, outcome) => wire::put_control(&Control::Answer { outcome }, &mut seat.incoming),
        (Mode::Tell, Err(error)) => {
            wire::put_callback(&Callback::CallRefused { error }, &mut seat.incoming)
        }
        (Mode::Tell, Ok(_)) => {}
    }
}
