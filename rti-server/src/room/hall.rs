//! A federation and its members' sessions, with no I/O. The same [entries](Entry) always leave it in
//! the same state, down to the bytes that each member has been sent.

use std::{sync::Arc, time::Duration};

use rti_core::{Applicant, Federation, Saved, Storage};
use rti_protocol::{admin::Steering, wire::Mode, *};

use super::{
    entry::{Entry, Intervention},
    ready::Ready,
    seat::{Need, Seat, SeatId},
    seats::Seats,
};
use crate::{
    Directory,
    connection::{Connection, End, Request, Session, SessionId},
};

pub struct Hall {
    pub federation: Federation,
    pub seats: Seats,
    pub ready: Arc<Ready>,
    /// The wall time that the federation was last told.
    pub now: Duration,
    /// Those who have no seat any more, each with its end if its session is over too.
    pub leaving: Vec<(Connection, Option<End>)>,
    /// What the disk has been asked and has not answered.
    pub awaited: Vec<Storage>,
    /// The session that a replay has joined last. Its own journal may not have been removed.
    pub newest: Option<SessionId>,
}

impl Hall {
    pub fn new(federation: Federation) -> Self {
        Self {
            federation,
            seats: Seats::default(),
            ready: Arc::default(),
            now: Duration::ZERO,
            leaving: Vec::new(),
            awaited: Vec::new(),
            newest: None,
        }
    }

    /// Does what the room did when it noted `entry`. `None` if that does not fit the state.
    pub fn replay(&mut self, entry: Entry<'_, Session>, directory: &Directory) -> Option<()> {
        match entry {
            Entry::Tick(now) => self.tick(now),
            Entry::Join(session, mode, applicant) => {
                self.newest = Some(session.id());
                self.join(Connection::unattached(session, directory.clone()), mode, applicant)
            }
            Entry::Left => self.leaving.clear(),
            Entry::Read(member, bytes) => self.session(member)?.replay_read(&bytes),
            Entry::Serve(member) => _ = self.serve(self.seats.of(member)?),
            Entry::Wrote(member, count) => {
                self.session(member)?.replay_write(count)?;
                self.written(self.seats.of(member)?);
            }
            Entry::Errand(member, outcome) => self.session(member)?.end_errand(outcome),
            Entry::Resume(member, claim) => _ = self.session(member)?.resume(claim),
            Entry::Forsake(member) => {
                self.seats.get(self.seats.of(member)?)?.flow.is_forsaken = true
            }
            Entry::Checkpoint => self.federation.forget_routes(),
            Entry::Lose(member, end) => self.seats.of(member).map(|_| self.lose(member, end))?,
            Entry::WaitForTaps(is_congested) => self.seats.wait_for_taps(is_congested),
            Entry::Intervene(intervention) => _ = self.intervene(intervention),
            Entry::Stored(outcome) => self.stored(outcome),
            Entry::Loaded(bytes) => self.loaded(bytes.and_then(|bytes| Saved::decode(&bytes))),
        }
        self.take_storage();
        Some(())
    }

    fn session(&mut self, member: FederateHandle) -> Option<&mut Session> {
        Some(&mut self.seats.get(self.seats.of(member)?)?.connection.session)
    }

    #[inline]
    pub fn tick(&mut self, now: Duration) {
        self.now = now;
        self.federation.tick(now, &mut self.seats);
    }

    pub fn join(&mut self, mut connection: Connection, mode: Mode, applicant: Applicant) {
        match self.federation.join(applicant, &mut self.seats) {
            Ok(admission) => {
                let Membership { federate, ref name, .. } = *admission.membership;
                tracing::info!(name, %federate, peer = connection.session.peer, "joined");
                connection.session.answer(mode, Ok(admission.into()));
                self.seats.insert(|seat| Seat::new(federate, connection, self.ready.waker(seat)));
            }
            Err(error) => {
                connection.session.answer(mode, Err(error));
                self.leaving.push((connection, None));
            }
        }
    }

    /// Handles the calls that one member has ready, and tells what it needs in order to go on.
    pub fn serve(&mut self, id: SeatId) -> Need {
        loop {
            if self.federation.has_routes() {
                self.seats.repeat(id, &mut self.federation);
            }
            let Some(seat) = self.seats.get(id) else { return Need::Nothing };
            let federate = seat.federate;
            let Request { mode, call, cost } = match seat.next() {
                Ok(Ok(request)) => request,
                Ok(Err(need)) => return need,
                Err(end) => {
                    self.lose(federate, end);
                    return Need::Nothing;
                }
            };
            let resigning =
                matches!(call, Call::Federation(FederationCall::ResignFederationExecution { .. }));
            let name = resigning.then(|| self.federation.name_of(federate));
            self.seats.handle(id, mode, cost, |out| match call {
                // A join is the only call of this group that a session passes on.
                Call::Execution(_) => Err(rules::already_joined()),
                _ => self.federation.call(federate, call, out),
            });
            if let Some(name) = name
                && !self.federation.is_member(federate)
            {
                tracing::info!(name, %federate, "resigned");
                self.unseat(federate, None);
            }
            while let Some(federate) = self.seats.dismissed.pop() {
                tracing::info!(%federate, "resigned through the MOM");
                self.unseat(federate, None);
            }
        }
    }

    /// Follows a write to a member.
    #[inline]
    pub fn written(&mut self, id: SeatId) {
        if let Some((federate, congested)) = self.seats.written(id) {
            self.federation.set_congested(federate, congested);
        }
    }

    pub fn lose(&mut self, federate: FederateHandle, end: End) {
        let reason = end.to_string();
        tracing::warn!(name = self.federation.name_of(federate), %federate, reason, "lost");
        self.federation.lose(federate, &reason, &mut self.seats);
        self.unseat(federate, Some(end));
    }

    fn unseat(&mut self, federate: FederateHandle, end: Option<End>) {
        if let Some(seat) = self.seats.of(federate).and_then(|id| self.seats.remove(id)) {
            let connection = if end.is_some() { seat.connection } else { seat.into_connection() };
            self.leaving.push((connection, end));
        }
    }

    pub fn intervene(&mut self, intervention: Intervention) -> Result<Steering> {
        let (federation, out, mut receivers) = (&mut self.federation, &mut self.seats, None);
        match intervention {
            Intervention::Evict { federate: name, reason } => {
                let federate = federation.evict(&name, reason, out)?;
                tracing::info!(name, %federate, "evicted");
                self.unseat(federate, None);
            }
            Intervention::Save { label, time } => federation.order_save(label, time, out)?,
            Intervention::Restore { label } => federation.order_restore(label, out)?,
            Intervention::Abort => federation.order_abort(out)?,
            Intervention::Pause => federation.pause_time(out)?,
            Intervention::Step => federation.step_time(out)?,
            Intervention::Break(time) => federation.break_time(time, out)?,
            Intervention::Resume => federation.resume_time(out)?,
            Intervention::Pace(rate) => federation.pace_time(rate, out)?,
            Intervention::Send { class, values, tag } => {
                receivers = Some(federation.inject(class, values, tag, out)?)
            }
        }
        Ok(Steering { receivers, ..self.federation.steering() })
    }

    /// What the federation has newly asked of the disk.
    #[inline]
    pub fn take_storage(&mut self) -> Vec<Storage> {
        let requests = std::mem::take(&mut self.seats.storage);
        let answered = requests.iter().filter(|it| !matches!(it, Storage::Report { .. }));
        self.awaited.extend(answered.cloned());
        requests
    }

    pub fn stored(&mut self, outcome: Result<(), String>) {
        self.awaited.retain(|request| !matches!(request, Storage::Store { .. }));
        self.federation.stored(outcome, &mut self.seats);
    }

    pub fn loaded(&mut self, outcome: Result<Saved, String>) {
        self.awaited.retain(|request| !matches!(request, Storage::Load { .. }));
        self.federation.loaded(outcome, &mut self.seats);
    }
}
