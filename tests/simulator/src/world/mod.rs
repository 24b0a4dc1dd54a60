//! The federates, the engine and all that lies between them, moved one random step at a time.

mod daemon;
mod disk;
mod progress;
mod quiet;

use std::{rc::Rc, time::Duration};

use bytes::BytesMut;
use rti_core::Settings;
use rti_protocol::*;

use self::disk::Disk;
use crate::{
    behaviour::{Temper, Turn},
    dice::Dice,
    engine::{Engine, Input},
    federate::Federate,
    model::Model,
    oracle::{Heir, Ledger, Twin, objects},
    record::Record,
};

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

pub struct World<'a> {
    dice: Dice,
    model: Rc<Model>,
    settings: Settings,
    temper: Temper,
    seats: Vec<Seat>,
    engine: Engine,
    disk: Disk,
    wall_time: Duration,
    /// An operator holds all grants.
    paused: bool,
    ledger: Ledger,
    twin: Option<Twin>,
    heir: Option<Heir>,
    record: &'a mut Record,
}

/// A federate, and the RTI's end of its connection.
#[derive(Default)]
struct Seat {
    federate: Federate,
    /// Who the engine takes it to be.
    member: Option<FederateHandle>,
    /// Bytes that have reached the RTI, and are less than a frame.
    arrived: BytesMut,
    /// Bytes on their way to the federate.
    incoming: BytesMut,
    /// One step in this many delivers bytes to it, so that some federates lag far behind.
    lag: u32,
}

impl<'a> World<'a> {
    pub fn new(seed: u64, record: &'a mut Record) -> Self {
        let mut dice = Dice::new(seed);
        let model = Rc::new(Model::new(&mut dice));
        let settings = Settings { save_without_advance: dice.one_in(4) };
        record.note(format_args!("{:?}, {settings:?}, {:?}", model.time_type, model.switches));
        let seat = |_| Seat { lag: dice.one_of(&[1, 1, 2, 6]), ..Seat::default() };
        let mut seats = Vec::from(NAMES.map(seat));
        seats.truncate(2 + dice.index(4));
        Self {
            temper: Temper::new(&model, &mut dice),
            engine: Engine::new(&model, settings),
            disk: Disk::default(),
            wall_time: Duration::ZERO,
            paused: false,
            ledger: Ledger::default(),
            twin: None,
            heir: None,
            dice,
            model,
            settings,
            seats,
            record,
        }
    }

    pub fn run(mut self, steps: u64) {
        for _ in 0..steps {
            self.record.count("step");
            self.step();
        }
        self.check_progress();
    }

    fn step(&mut self) {
        let seat = self.dice.index(self.seats.len());
        match self.dice.within(0..10_000) {
            0..4000 => self.act(seat),
            4000..6500 => {
                let count = self.portion(self.seats[seat].federate.outgoing.len());
                self.carry_up(seat, count);
            }
            6500..9750 if self.dice.one_in(self.seats[seat].lag) => {
                let count = self.portion(self.seats[seat].incoming.len());
                self.carry_down(seat, count);
                while !self.dice.one_in(8) && self.take_callback(seat) {}
            }
            6500..9750 => {}
            9750..9900 => drop(self.work_disk()),
            9900..9930 => {
                let paused = self.dice.one_in(6);
                self.pause(paused);
            }
            9930..9950 => self.pass_time(Duration::from_millis(200)),
            9950..9960 => {
                let congested = self.dice.one_in(4);
                self.befall(seat, |member| Input::Congest(member, congested));
            }
            9960..9995 => self.check_quiet(),
            9995 => self.check_progress(),
            9996 => self.befall(seat, Input::Evict),
            9997 => self.crash(seat),
            9998.. => self.heir = Some(Heir::of(&mut self.engine)),
        }
    }

    /// Usually all of `count` bytes, and otherwise any part, whatever the frames.
    fn portion(&mut self, count: usize) -> usize {
        if self.dice.one_in(4) { self.dice.index(count + 1) } else { count }
    }

    fn turn(&mut self, seat: usize) -> Option<Turn<'_>> {
        let (view, clock, plan) = self.seats[seat].federate.mind()?;
        Some(Turn {
            dice: &mut self.dice,
            temper: &mut self.temper,
            model: &self.model,
            view,
            clock,
            plan,
        })
    }

    fn act(&mut self, seat: usize) {
        if self.seats[seat].federate.asking.is_some() {
            return;
        }
        let call = match self.turn(seat) {
            Some(mut turn) => turn.next_call(),
            None => self.dice.one_in(10).then(|| self.join_call(seat)),
        };
        if let Some(mut call) = call {
            let _ = self.call(seat, &mut call);
        }
    }

    /// Without a name, a federate takes the place of any saved one of its type.
    fn join_call(&mut self, seat: usize) -> Call {
        let name = self.dice.flip().then(|| NAMES[seat].into());
        let (federate_type, federation) = (format!("type {}", seat % 2), "simulation".into());
        ExecutionCall::JoinFederationExecution {
            name,
            federate_type,
            federation,
            modules: Vec::new(),
        }
        .into()
    }

    fn call(&mut self, seat: usize, call: &mut Call) -> Result<Option<Reply>> {
        let (name, federate) = (NAMES[seat], &mut self.seats[seat].federate);
        let verdict = federate.call(call);
        match &verdict {
            Ok(_) => self.record.note(format_args!("{name} calls {call:?}")),
            Err(error) => {
                self.record.note(format_args!("{name} may not call {call:?}: {}", error.name()))
            }
        }
        verdict
    }

    fn carry_down(&mut self, seat: usize, count: usize) {
        let Seat { federate, incoming, .. } = &mut self.seats[seat];
        let bytes = incoming.split_to(count);
        self.record.absorb(&bytes);
        let Some(answer) = federate.receive(&bytes, &self.model) else { return };
        self.record.note(format_args!("{} has its answer", NAMES[seat]));
        if let (Ok(Reply::Joined(_)), Some(mut turn)) = (answer, self.turn(seat)) {
            turn.settle_in();
        }
    }

    /// Returns whether there was one.
    fn take_callback(&mut self, seat: usize) -> bool {
        let Some(callback) = self.seats[seat].federate.next_callback() else { return false };
        self.record.note(format_args!("{} takes {callback:?}", NAMES[seat]));
        let taker = &self.seats[seat];
        if let Some(view) = &taker.federate.view {
            objects::check_life_cycle(view, &callback);
        }
        if taker.is_current() {
            let others =
                self.seats.iter().filter(|it| it.is_current() && !it.federate.may_be_divesting());
            objects::check_sole_owner(&callback, others.flat_map(|it| &it.federate.view));
        }
        self.seats[seat].federate.hear(&callback);
        if let Some(mut turn) = self.turn(seat) {
            turn.react(&callback);
        }
        true
    }

    /// Whatever is on its way in either direction is lost.
    fn crash(&mut self, seat: usize) {
        self.befall(seat, Input::Lose);
        self.seats[seat] = Seat { lag: self.seats[seat].lag, ..Seat::default() };
    }

    fn befall(&mut self, seat: usize, input: impl FnOnce(FederateHandle) -> Input) {
        if let Some(member) = self.seats[seat].member {
            self.input(input(member));
        }
    }

    fn pause(&mut self, paused: bool) {
        if std::mem::replace(&mut self.paused, paused) != paused {
            self.record.note(format_args!("paused: {paused}"));
            self.input(Input::Pause(paused));
        }
    }

    fn pass_time(&mut self, time: Duration) {
        self.wall_time += time;
        self.input(Input::Tick(self.wall_time));
    }
}

impl Seat {
    /// Whether the federate is a member, and has no restore to hear of.
    fn is_current(&self) -> bool {
        self.member.is_some() && self.federate.restored.is_none()
    }
}
