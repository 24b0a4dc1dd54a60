//! The federate's side of the protocol as a state machine, with no I/O. Both APIs drive it, and so
//! can a simulation. Programs use [`Federate`](crate::Federate) instead: this may change freely.

mod inbox;
mod known;
mod mirror;
mod sends;

use std::collections::{BTreeSet, VecDeque};

use inbox::{Arrival, Change};
pub use mirror::Mirror;
use rti_protocol::{
    wire::{Control, FromRti, Intake, RtiCodec},
    *,
};
pub use sends::Sent;
use tokio_util::codec::Decoder;

/// With this much in its inbox, a federate has the RTI slow those who send to it.
const BACKLOG: usize = 8 << 20;

/// One session.
#[derive(Debug, Default)]
pub struct Client {
    /// Frames are decoded only as they are needed, so a backlog stays compact.
    pub input: Intake,
    /// What was decoded on the way to something else. It never begins with a change.
    inbox: VecDeque<Arrival>,
    session: Session,
    mirror: Option<Mirror>,
    /// The call that awaits its answer. It outlives a future that is dropped.
    asked: Option<Call>,
    answer: Option<Result<Reply>>,
    credit: i64,
    /// The first late refusal since the last flush.
    refusal: Option<Error>,
    /// Why the RTI has resigned the federate, from when that arrives until the federate hears it.
    resigned: Option<String>,
    /// The bytes that have gone into the inbox since it was last empty.
    backlog: usize,
    /// What the RTI was last told about that.
    backlogged: bool,
    /// The watched federates that are not members.
    missing: BTreeSet<String>,
    /// The refusals of sends that cross a deletion made in the federate's name. No removal will tell
    /// it of that, so these are not absorbed.
    unforeseen: BTreeSet<String>,
    /// Whether the MOM reports the federate's services, and whether its exceptions.
    reporting: (bool, bool),
}

#[derive(Debug, Default)]
enum Session {
    #[default]
    Greeting,
    Open,
    Lost(String),
}

impl Client {
    /// Whether the RTI has welcomed the federate, and is still there.
    pub fn is_open(&self) -> bool {
        matches!(self.session, Session::Open)
    }

    /// Checks that the session has not ended.
    #[inline]
    pub fn check_connected(&self) -> Result<()> {
        match &self.session {
            Session::Lost(reason) => Err(Error::NotConnected(reason.clone())),
            Session::Greeting | Session::Open => Ok(()),
        }
    }

    /// The mirror, if the federate is joined.
    pub fn joined(&self) -> Option<&Mirror> {
        self.mirror.as_ref()
    }

    /// The mirror, for a call that needs membership.
    #[inline]
    pub fn mirror(&mut self) -> Result<&mut Mirror> {
        self.check_connected()?;
        if let Some(reason) = &self.resigned {
            return Err(resigned(reason));
        }
        self.mirror.as_mut().ok_or_else(rules::not_joined)
    }

    /// The call that must go out before any other, if there is one.
    #[inline]
    pub fn take_acknowledgement(&mut self) -> Option<Call> {
        self.mirror.as_mut()?.take_acknowledgement()
    }

    /// The call that tells the RTI of a change in whether the federate is far behind.
    ///
    /// Waiting for an answer or for credit moves callbacks from the socket to the inbox, so a slow
    /// federate that makes calls looks quick to the RTI unless it says otherwise. One that is
    /// `listening` for what others do must not hold them up, however far behind it is.
    pub fn report_backlog(&mut self, listening: bool) -> Option<Call> {
        let behind = !listening && !self.inbox.is_empty() && self.backlog >= BACKLOG;
        (std::mem::replace(&mut self.backlogged, behind) != behind)
            .then(|| ExecutionCall::ReportBacklog { behind }.into())
    }

    /// Whether the mirror is up to date with every call made.
    pub fn is_answered(&self) -> bool {
        self.asked.is_none()
    }

    /// Whether a call that does not wait for its answer may go out.
    #[inline]
    pub fn may_send(&self) -> bool {
        self.credit > 0 && self.is_answered()
    }

    /// A call that does not wait for its answer has gone out.
    pub fn spend(&mut self, frame_size: usize) {
        self.credit -= frame_size as i64;
    }

    /// Checks a call against what the federate has seen, and answers it from that if possible.
    pub fn check(&mut self, call: &Call) -> Result<Option<Reply>> {
        match call {
            Call::Execution(_) => self.check_connected().map(|()| None),
            _ => self.mirror()?.check(call),
        }
    }

    /// A call has gone out that waits for its answer.
    pub fn asked(&mut self, call: Call) {
        (self.asked, self.answer) = (Some(call), None);
    }

    /// The answer, once it has come.
    pub fn take_answer(&mut self) -> Option<Result<Reply>> {
        self.answer.take()
    }

    /// Reports the first late refusal since this was last asked.
    pub fn take_refusal(&mut self) -> Result<()> {
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// The watched federates that are not members.
    pub fn missing_federates(&self) -> &BTreeSet<String> {
        &self.missing
    }

    /// Ends the session, behind the callbacks that have arrived.
    pub fn lose(&mut self, reason: String) {
        if self.check_connected().is_ok() {
            self.session = Session::Lost(reason.clone());
            self.input = Intake::default();
            self.inbox.push_back(Arrival::Callback(Callback::ConnectionLost { reason }));
        }
    }

    /// Ends the session at the federate's own wish.
    pub fn disconnect(&mut self) {
        *self = Self {
            session: Session::Lost("this federate has disconnected".into()),
            ..Self::default()
        };
    }

    /// Decodes one frame, and queues it if it is a callback. False if no whole frame is there.
    pub fn pump(&mut self) -> bool {
        let unread = self.input.bytes.len();
        let Some(callback) = self.decode() else { return false };
        let earlier = if self.inbox.is_empty() { 0 } else { self.backlog };
        self.backlog = earlier + (unread - self.input.bytes.len());
        // A program that only sends would otherwise pile up one refusal for each send.
        let last = self.inbox.back().and_then(Arrival::callback);
        if !matches!(callback, Some(Callback::CallRefused { .. })) || callback.as_ref() != last {
            self.inbox.extend(callback.map(Arrival::Callback));
        }
        true
    }

    /// Delivers the next callback that has arrived.
    #[inline]
    pub fn next_callback(&mut self) -> Option<Callback> {
        loop {
            let delivered = match self.inbox.is_empty() {
                true => {
                    self.mirror.iter_mut().for_each(Mirror::caught_up);
                    self.decode()?.and_then(|callback| self.deliver(callback))
                }
                false => self.take(0),
            };
            if delivered.is_some() {
                return delivered;
            }
        }
    }

    /// Whether a callback has arrived.
    pub fn has_callback(&mut self) -> bool {
        while self.inbox.is_empty() && self.pump() {}
        !self.inbox.is_empty()
    }

    /// Delivers the first queued callback that `wanted` maps to something, ahead of the others.
    /// `from` is how many have been looked at already.
    pub fn pluck<T>(
        &mut self,
        from: &mut usize,
        wanted: impl Fn(&Callback) -> Option<T>,
    ) -> Option<Result<T>> {
        if let Some(Err(paused)) = self.joined().map(Mirror::check_running) {
            return Some(Err(paused));
        }
        while let Some(callback) = self.inbox.get(*from).map(Arrival::callback) {
            if let Some(error) = callback.and_then(interruption) {
                return Some(Err(error));
            }
            if let Some(found) = callback.and_then(&wanted) {
                // A grant must find the clock as the RTI had it.
                while let Some(earlier) = self.clock_change_before(*from) {
                    self.take(earlier);
                    *from -= 1;
                }
                self.mirror.iter_mut().filter(|_| *from > 0).for_each(Mirror::overtake);
                self.take(*from);
                return Some(Ok(found));
            }
            *from += 1;
        }
        None
    }

    /// Drops those of the first `count` queued callbacks that `spent` accepts.
    pub fn discard(&mut self, count: usize, spent: impl Fn(&Callback) -> bool) {
        let mut earlier = 0..count;
        self.inbox.retain(|it| earlier.next().is_none() || !it.callback().is_some_and(&spent));
        self.apply_due_changes();
    }

    fn clock_change_before(&self, index: usize) -> Option<usize> {
        use Callback::*;
        let moves_clock = matches!(
            self.inbox[index].callback()?,
            TimeAdvanceGrant { .. }
                | FlushQueueGrant { .. }
                | TimeRegulationEnabled { .. }
                | TimeConstrainedEnabled { .. }
        );
        self.inbox.range(..if moves_clock { index } else { 0 }).position(Arrival::changes_clock)
    }

    /// Takes one arrival out of the inbox, and gives it if it is a callback for the program.
    #[inline]
    fn take(&mut self, index: usize) -> Option<Callback> {
        let delivered = match self.inbox.remove(index)? {
            Arrival::Callback(callback) => self.deliver(callback),
            Arrival::Change(change) => {
                self.apply(*change);
                None
            }
        };
        self.apply_due_changes();
        delivered
    }

    #[inline]
    fn apply_due_changes(&mut self) {
        while let Some(Arrival::Change(change)) =
            self.inbox.pop_front_if(|first| first.callback().is_none())
        {
            self.apply(*change);
        }
    }

    fn apply(&mut self, change: Change) {
        let Some(mirror) = &mut self.mirror else { return };
        match change {
            Change::Call(call, reply) => mirror.commit(&call, &reply),
            Change::Ownership { object, attribute, owned: true } => {
                mirror.own(object, &[attribute].into())
            }
            Change::Ownership { object, attribute, owned: false } => {
                mirror.disown(object, &[attribute].into())
            }
        }
    }

    fn queue(&mut self, change: Change) {
        self.inbox.push_back(Arrival::Change(Box::new(change)));
        self.apply_due_changes();
    }

    fn imposed(&mut self, call: Call, reply: Reply) {
        use ObjectCall::*;
        match call {
            // Publications follow the answers to the federate's own calls, which do not queue.
            Call::Publish(_) => return self.apply(Change::Call(call, reply)),
            Call::Object(
                DeleteObjectInstance { object, .. } | LocalDeleteObjectInstance { object },
            ) => {
                self.unforeseen.insert(rules::not_known(object).details().to_owned());
            }
            _ => {}
        }
        self.queue(Change::Call(call, reply));
    }

    /// Whether the MOM may want to hear of calls that never reach the RTI.
    #[inline]
    pub fn is_reported(&self) -> bool {
        self.reporting != (false, false)
    }

    /// What to tell the RTI of a call that has been answered or refused here, if anything.
    pub fn report_of(&self, call: &Call, outcome: Result<&Reply, &Error>) -> Option<Call> {
        let (services, exceptions) = self.reporting;
        if self.mirror.is_none() || !(services || exceptions && outcome.is_err()) {
            return None;
        }
        let call = wire::Packed::new(call);
        wire::check_payload(call.size()).ok()?;
        let outcome = outcome.cloned().map_err(Error::clone);
        Some(FederationCall::ReportSettledCall { call, outcome }.into())
    }

    #[inline]
    fn deliver(&mut self, callback: Callback) -> Option<Callback> {
        if let Callback::FederateResigned { .. } | Callback::ConnectionLost { .. } = callback {
            (self.mirror, self.resigned) = (None, None);
        }
        match &mut self.mirror {
            Some(mirror) => mirror.deliver(callback),
            None => Some(callback),
        }
    }

    /// `None` if no whole frame is there, and otherwise the callback if the frame was one.
    #[inline]
    fn decode(&mut self) -> Option<Option<Callback>> {
        match RtiCodec.decode(&mut self.input.bytes) {
            Ok(frame) => match frame? {
                FromRti::Callback(Callback::ConnectionLost { reason }) => self.lose(reason),
                FromRti::Callback(Callback::CallRefused { error }) => {
                    return Some(self.refused(error));
                }
                FromRti::Callback(Callback::FederateResigned { reason }) => {
                    self.resigned = Some(reason.clone());
                    return Some(Some(Callback::FederateResigned { reason }));
                }
                FromRti::Callback(callback) => return Some(Some(callback)),
                FromRti::Control(control) => self.control(control),
                FromRti::Notice(notice) => self.notice(notice),
            },
            Err(error) => {
                self.lose(format!("the other side does not speak Partita's protocol: {error}"))
            }
        }
        Some(None)
    }

    fn refused(&mut self, error: Error) -> Option<Callback> {
        // The object was known when the call was made, so the call has crossed its removal.
        if matches!(&error, Error::ObjectInstanceNotKnown(cause) if !self.unforeseen.contains(cause))
        {
            return None;
        }
        self.refusal.get_or_insert_with(|| error.clone());
        Some(Callback::CallRefused { error })
    }

    fn control(&mut self, control: Control) {
        match control {
            Control::Welcome { session, credit } => {
                tracing::debug!(%session, "connected");
                (self.session, self.credit) = (Session::Open, credit.into());
            }
            Control::Credit { bytes } => self.credit = self.credit.saturating_add_unsigned(bytes),
            Control::Answer { outcome } => {
                if let (Some(call), Ok(reply)) = (self.asked.take(), &outcome) {
                    self.commit(&call, reply);
                }
                self.answer = Some(outcome);
                // Every earlier send has been judged, and the mirror will judge the later ones.
                if self.inbox.is_empty() {
                    self.unforeseen.clear();
                }
            }
        }
    }

    /// Takes note of a call that has succeeded.
    fn commit(&mut self, call: &Call, reply: &Reply) {
        match (call, reply) {
            (_, Reply::Joined(membership)) => {
                self.change_membership(Some(rules::Standing::new(membership.clone()).into()))
            }
            (Call::Federation(FederationCall::ResignFederationExecution { .. }), _) => {
                self.change_membership(None);
            }
            // The notice of this comes behind the answer, too late for the next call.
            (&Call::Federation(FederationCall::SetFederateSwitch { switch, on }), _) => {
                match switch {
                    FederateSwitch::ServiceReporting => self.reporting.0 = on,
                    FederateSwitch::ExceptionReporting => self.reporting.1 = on,
                    _ => {}
                }
            }
            (Call::Federation(FederationCall::WatchFederates { .. }), Reply::Names(missing)) => {
                self.missing = missing.iter().cloned().collect();
            }
            // It may have crossed a removal and a new discovery, and has then undone that discovery.
            (&Call::Object(ObjectCall::LocalDeleteObjectInstance { object }), _) => {
                self.mirror.iter_mut().for_each(|mirror| mirror.commit(call, reply));
                self.discard(self.inbox.len(), |callback| callback.discovers(object));
            }
            _ => self.mirror.iter_mut().for_each(|mirror| mirror.commit(call, reply)),
        }
    }

    /// Callbacks from the federation that was left would mean nothing, or the wrong thing.
    fn change_membership(&mut self, mirror: Option<Mirror>) {
        use Callback::*;
        (self.mirror, self.resigned, self.reporting) = (mirror, None, (false, false));
        self.inbox.retain(|arrival| {
            matches!(
                arrival.callback(),
                Some(
                    ReportFederationExecutions { .. }
                        | ReportFederationExecutionMembers { .. }
                        | ReportFederationExecutionDoesNotExist { .. }
                        | CallRefused { .. }
                )
            )
        });
    }

    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::FomExtended { fdd } => {
                if let Some(mirror) = &mut self.mirror {
                    mirror.membership.fdd = fdd;
                }
            }
            Notice::Restored { standing } => {
                if let Some(mirror) = &mut self.mirror {
                    mirror.restored = Some(standing);
                }
            }
            Notice::Imposed { call, reply } => {
                call.call().into_iter().for_each(|call| self.imposed(call, reply.clone()))
            }
            Notice::Ownership { object, attribute, owned } => {
                self.queue(Change::Ownership { object, attribute, owned })
            }
            Notice::Reporting { services, exceptions } => self.reporting = (services, exceptions),
            // Once all have been there together, the wait is over whoever leaves.
            Notice::Presence { .. } if self.missing.is_empty() => {}
            Notice::Presence { name, joined: true } => drop(self.missing.remove(&name)),
            Notice::Presence { name, joined: false } => drop(self.missing.insert(name)),
        }
    }
}

/// Why no wait can end until the federate has taken `callback`.
fn interruption(callback: &Callback) -> Option<Error> {
    let advice = "take this federate's callbacks and do its part, then wait again";
    Some(match callback {
        Callback::FederateResigned { reason } => resigned(reason),
        Callback::InitiateFederateSave { .. } => Error::SaveInProgress(advice.into()),
        Callback::FederationRestoreBegun {} => Error::RestoreInProgress(advice.into()),
        _ => return None,
    })
}

fn resigned(reason: &str) -> Error {
    Error::FederateNotExecutionMember(format!("the RTI has resigned this federate: {reason}"))
}
