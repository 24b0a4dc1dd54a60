//! The federates of a replay: a stand-in for each recorded sender, and a conductor.
//!
//! The conductor waits for other federates on behalf of all: for time, as the only one that is
//! constrained, and at synchronization points.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use federate_sdk::{blocking::Federate, *};

use super::{Args, player::Player, survey::Survey};

const CONDUCTOR: &str = "rtictl-replay";

/// An operator may have paused the federation.
const FOREVER: Duration = Duration::MAX;

/// How long callbacks may lie unattended.
const ATTEND_EVERY: Duration = Duration::from_millis(10);

/// A stand-in's place in the cast.
pub type Role = usize;

pub struct Cast {
    conductor: Player,
    stand_ins: Vec<Player>,
    roles: HashMap<Arc<str>, Role>,
    /// The stand-in whose calls may still be on their way.
    speaking: Option<Role>,
    /// The federation's name, if the replay has created it.
    created: Option<String>,
    /// Where the stand-ins are, for as long as they regulate.
    time: Option<LogicalTime>,
    /// Nothing more is to be sent in timestamp order.
    is_spent: bool,
    attended: Instant,
}

impl Cast {
    /// Joins everybody, and waits for the start.
    pub fn assemble(args: &Args, survey: &Survey) -> Result<Self> {
        let federation = args.federation.as_ref().unwrap_or(&survey.federation);
        let mut conductor = Federate::connect(&*args.rti)?;
        let spec = FederationSpec::new(federation).time_type(survey.time_type);
        let spec = survey.modules.iter().cloned().fold(spec, FederationSpec::module);
        let spec = survey.mim.iter().cloned().fold(spec, FederationSpec::mim);
        let created = match conductor.create_federation_execution(&spec) {
            Err(Error::FederationExecutionAlreadyExists(_)) => None,
            outcome => outcome.map(|()| Some(federation.clone()))?,
        };
        let modules = survey.modules.clone();
        conductor
            .join_federation_execution_with_modules(CONDUCTOR, "replay", federation, modules)?;
        let join = |(name, federate_type): &(Arc<str>, String)| {
            let mut stand_in = Federate::connect(&*args.rti)?;
            let joined = stand_in.join_federation_execution(name, federate_type, federation);
            joined.with_context(|| format!("cannot join in the place of {name:?}"))?;
            Ok(Player::new(stand_in))
        };
        let recorded = survey.points.iter().filter(|_| args.synchronize);
        let mut conductor = Player::new(conductor);
        conductor.appointments.extend(recorded.chain(&args.start_point).cloned());
        let mut cast = Self {
            conductor,
            stand_ins: survey.senders.iter().map(join).collect::<Result<_>>()?,
            roles: survey.senders.iter().map(|sender| sender.0.clone()).zip(0..).collect(),
            speaking: None,
            created,
            time: None,
            is_spent: false,
            attended: Instant::now(),
        };
        if args.timed && !cast.stand_ins.is_empty() {
            let regulate = |_, it: &mut Player| it.federate.become_regulating(0, FOREVER).map(Some);
            let time = cast.players().try_fold(None, regulate)?;
            cast.time = time;
            cast.conductor.federate.become_constrained(FOREVER)?;
        }
        cast.conductor.federate.wait_for_federates(&args.wait_for, FOREVER)?;
        args.start_point.iter().try_for_each(|label| cast.meet(label))?;
        Ok(cast)
    }

    pub fn model(&self) -> Result<Arc<Fdd>> {
        let model = self.conductor.federate.object_model();
        model.cloned().context("the RTI has not told its object model")
    }

    pub fn time(&self) -> Option<LogicalTime> {
        self.time
    }

    pub fn role(&self, name: Option<&str>) -> Result<Role> {
        name.and_then(|name| self.roles.get(name)).copied().context("the sender is unknown")
    }

    /// A stand-in, whose next call the RTI handles after all earlier ones of the others.
    pub fn cue(&mut self, role: Role) -> Result<&mut Federate> {
        if let Some(other) = self.speaking.replace(role).filter(|&other| other != role) {
            self.stand_ins[other].federate.flush()?;
        }
        Ok(&mut self.stand_ins[role].federate)
    }

    /// Has a stand-in take the callbacks that all calls so far have caused.
    pub fn catch_up(&mut self, role: Role) -> Result<&mut Federate> {
        self.cue(role)?.flush()?;
        self.stand_ins[role].attend()?;
        self.settle()?;
        self.cue(role)
    }

    /// Waits until `due` has passed since `began`.
    pub fn idle_until(&mut self, began: Instant, due: Duration) -> Result<()> {
        loop {
            let now = Instant::now();
            if self.attend(now)? {
                self.settle()?;
            }
            match due.checked_sub(now - began) {
                Some(left) => std::thread::sleep(left.min(ATTEND_EVERY)),
                None => return Ok(()),
            }
        }
    }

    /// Under time management, goes as far as the earliest timestamp that is still to be sent.
    pub fn advance(&mut self, bound: Option<LogicalTime>) -> Result<()> {
        let Some((time, _)) = bound.zip(self.time).filter(|(bound, now)| bound > now) else {
            self.is_spent = bound.is_none();
            return Ok(());
        };
        self.time = Some(time);
        self.players().try_for_each(|it| it.request(time))?;
        self.settle()
    }

    /// Waits for everybody at a synchronization point.
    pub fn meet(&mut self, label: &str) -> Result<()> {
        // Others may have to pass the last timestamp to get there.
        if self.is_spent && self.time.take().is_some() {
            let end = self.conductor.federate.membership().map(|it| it.time_type.final_time());
            let end = end.context("the conductor has been resigned")?;
            self.stand_ins.iter_mut().try_for_each(|it| it.request(end))?;
            self.settle()?;
            self.conductor.federate.disable_time_regulation()?;
        }
        self.conductor.achieve(label)?;
        for stand_in in &mut self.stand_ins {
            stand_in.federate.flush()?;
            stand_in.attend()?;
        }
        self.settle()
    }

    fn players(&mut self) -> impl Iterator<Item = &mut Player> {
        self.stand_ins.iter_mut().chain([&mut self.conductor])
    }

    /// Takes callbacks until nobody waits for one.
    fn settle(&mut self) -> Result<()> {
        loop {
            let Some(player) = self.players().find(|it| it.is_waiting()) else { return Ok(()) };
            player.listen(ATTEND_EVERY)?;
            self.attend(Instant::now())?;
        }
    }

    /// Has everybody answer their callbacks if that is due, and says whether it was.
    fn attend(&mut self, now: Instant) -> Result<bool> {
        let is_due = now - self.attended > ATTEND_EVERY;
        if is_due {
            self.attended = now;
            self.players().try_for_each(Player::attend)?;
        }
        Ok(is_due)
    }

    pub fn dismiss(mut self) -> Result<()> {
        let action = ResignAction::CancelThenDeleteThenDivest;
        self.players().try_for_each(|it| it.federate.resign_federation_execution(action))?;
        // That fails if others have joined, and then it is theirs to end.
        self.created.map(|it| self.conductor.federate.destroy_federation_execution(it));
        Ok(())
    }
}
