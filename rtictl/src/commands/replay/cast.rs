//! The federates of a replay: a stand-in for each recorded sender, and a conductor.
//!
//! The stand-ins never wait. The conductor waits for all of them: for time, as the only one that is
//! constrained, and at synchronization points.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use federate_sdk::{blocking::Federate, *};

use super::{Args, survey::Survey};

const CONDUCTOR: &str = "rtictl-replay";

/// An operator may have paused the federation.
const FOREVER: Duration = Duration::MAX;

/// How long callbacks may lie unattended.
const ATTEND_EVERY: Duration = Duration::from_millis(10);

/// A stand-in's place in the cast.
pub type Role = usize;

pub struct Cast {
    conductor: Federate,
    stand_ins: Vec<Federate>,
    roles: HashMap<Arc<str>, Role>,
    /// The stand-in whose calls may still be on their way.
    speaking: Option<Role>,
    /// The federation's name, if the replay has created it.
    created: Option<String>,
    /// Where the stand-ins are, for as long as they regulate.
    time: Option<LogicalTime>,
    /// Nothing more is to be sent in timestamp order.
    is_spent: bool,
    /// The points that the conductor achieves only when the replay gets there.
    appointments: HashSet<String>,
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
            Ok(stand_in)
        };
        let recorded = survey.points.iter().filter(|_| args.synchronize);
        let mut cast = Self {
            conductor,
            stand_ins: survey.senders.iter().map(join).collect::<Result<_>>()?,
            roles: survey.senders.iter().map(|sender| sender.0.clone()).zip(0..).collect(),
            speaking: None,
            created,
            time: None,
            is_spent: false,
            appointments: recorded.chain(&args.start_point).cloned().collect(),
            attended: Instant::now(),
        };
        if args.timed && !cast.stand_ins.is_empty() {
            for federate in cast.stand_ins.iter_mut().chain([&mut cast.conductor]) {
                cast.time = Some(federate.become_regulating(0, FOREVER)?);
            }
            cast.conductor.become_constrained(FOREVER)?;
        }
        cast.conductor.wait_for_federates(&args.wait_for, FOREVER)?;
        args.start_point.iter().try_for_each(|label| cast.meet(label))?;
        Ok(cast)
    }

    pub fn model(&self) -> Result<Arc<Fdd>> {
        self.conductor.object_model().cloned().context("the RTI has not told its object model")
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
            self.stand_ins[other].flush()?;
        }
        Ok(&mut self.stand_ins[role])
    }

    /// Has a stand-in take the callbacks that all calls so far have caused.
    pub fn catch_up(&mut self, role: Role) -> Result<&mut Federate> {
        let stand_in = self.cue(role)?;
        stand_in.flush()?;
        attend(stand_in)?;
        Ok(stand_in)
    }

    /// Waits until `due` has passed since `began`.
    pub fn idle_until(&mut self, began: Instant, due: Duration) -> Result<()> {
        loop {
            let left = due.saturating_sub(began.elapsed());
            if self.attended.elapsed() > ATTEND_EVERY {
                while self.listen(Duration::ZERO)?.is_some() {}
            }
            if left.is_zero() {
                return Ok(());
            }
            std::thread::sleep(left.min(ATTEND_EVERY));
        }
    }

    /// Under time management, goes as far as the earliest timestamp that is still to be sent.
    pub fn advance(&mut self, bound: Option<LogicalTime>) -> Result<()> {
        let Some((time, _)) = bound.zip(self.time).filter(|(bound, now)| bound > now) else {
            self.is_spent = bound.is_none();
            return Ok(());
        };
        self.advance_stand_ins(time)?;
        self.conductor.time_advance_request_available(time)?;
        self.time = Some(time);
        self.wait_for(|callback| matches!(callback, Callback::TimeAdvanceGrant { .. }))
    }

    fn advance_stand_ins(&mut self, time: LogicalTime) -> Result<()> {
        self.stand_ins.iter_mut().try_for_each(|it| it.time_advance_request_available(time))?;
        Ok(self.stand_ins.iter_mut().try_for_each(|it| it.wait_for_grant(FOREVER).map(drop))?)
    }

    /// Waits for everybody at a synchronization point.
    pub fn meet(&mut self, label: &str) -> Result<()> {
        // Others may have to pass the last timestamp to get there.
        if self.is_spent && self.time.take().is_some() {
            let end = self.conductor.membership().map(|it| it.time_type.final_time());
            self.advance_stand_ins(end.context("the conductor has been resigned")?)?;
            self.conductor.disable_time_regulation()?;
        }
        // If somebody else has registered it, this only causes a callback.
        self.conductor.register_federation_synchronization_point(label, "")?;
        self.conductor.synchronization_point_achieved(label, true)?;
        (0..self.stand_ins.len()).try_for_each(|role| self.catch_up(role).map(drop))?;
        self.wait_for(
            |it| matches!(it, Callback::FederationSynchronized { label: at, .. } if at == label),
        )
    }

    fn wait_for(&mut self, is_awaited: impl Fn(&Callback) -> bool) -> Result<()> {
        while !self.listen(ATTEND_EVERY)?.is_some_and(|callback| is_awaited(&callback)) {}
        Ok(())
    }

    /// The conductor's next callback. Meanwhile no point waits for the replay, unless it is to.
    fn listen(&mut self, timeout: Duration) -> Result<Option<Callback>> {
        if self.attended.elapsed() > ATTEND_EVERY {
            self.stand_ins.iter_mut().try_for_each(attend)?;
            self.attended = Instant::now();
        }
        let callback = self.conductor.next_callback_within(timeout)?;
        match &callback {
            Some(Callback::AnnounceSynchronizationPoint { label, .. })
                if self.appointments.contains(label) => {}
            Some(callback) => answer(&mut self.conductor, callback)?,
            None => {}
        }
        Ok(callback)
    }

    pub fn dismiss(mut self) -> Result<()> {
        for federate in self.stand_ins.iter_mut().chain([&mut self.conductor]) {
            federate.resign_federation_execution(ResignAction::CancelThenDeleteThenDivest)?;
        }
        // That fails if others have joined, and then it is theirs to end.
        self.created.map(|federation| self.conductor.destroy_federation_execution(federation));
        Ok(())
    }
}

fn attend(stand_in: &mut Federate) -> Result<()> {
    stand_in.pending_callbacks()?.iter().try_for_each(|callback| answer(stand_in, callback))
}

fn answer(federate: &mut Federate, callback: &Callback) -> Result<()> {
    Ok(match callback {
        Callback::AnnounceSynchronizationPoint { label, .. } => {
            federate.synchronization_point_achieved(label, true)
        }
        Callback::FederateResigned { reason } => {
            Err(Error::FederateNotExecutionMember(reason.clone()))
        }
        _ => Ok(()),
    }?)
}
