//! The federate's side of the protocol as a state machine, with no I/O. Both APIs drive it, and so
//! can a simulation. Programs use [`Federate`](crate::Federate) instead: this may change freely.

mod fedpro;
mod inbox;
mod known;
mod member;
mod mirror;
mod native;
mod outline;
mod points;
mod requests;
mod sends;

use std::{
    collections::{BTreeSet, VecDeque},
    time::Duration,
};

use rti_protocol::{fedpro::Number, wire::Intake, *};
use uuid::Uuid;

use self::inbox::Arrival;
pub use self::{
    fedpro::Exchange, member::Member, mirror::Mirror, outline::Outline, points::Points,
    requests::Requests,
};
use crate::typed::Catalogue;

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
    /// Present in the Federate Protocol.
    pub exchange: Option<Box<Exchange>>,
    /// In the native protocol, how many of the federate's bytes the RTI has.
    acknowledged: u64,
    member: Option<Member>,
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
    /// The latest object whose removal has been taken, and the class that it was known as.
    removed: Option<(ObjectInstanceHandle, ObjectClassHandle)>,
    pub(crate) typed: Catalogue,
}

#[derive(Debug, Default)]
enum Session {
    #[default]
    Greeting,
    Open(Ticket),
    Lost(String),
}

/// What it takes to resume a session.
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    /// Which session.
    pub session: SessionId,
    /// For how long that is worth trying.
    pub grace: Duration,
}

/// The id that the RTI has given a session.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the variants are the two protocols")]
pub enum SessionId {
    Native(Uuid),
    Federate(u64),
}

/// How far the two sides have come, as far as has been decoded.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the variants are the two protocols")]
pub enum Progress {
    Native { acknowledged: u64 },
    Federate { received: Number, acknowledged: Number },
}

impl Client {
    /// A session in the IEEE Federate Protocol. The default is a native one.
    pub fn for_federate_protocol() -> Self {
        Self { exchange: Some(Exchange::new().into()), ..Self::default() }
    }

    /// Present once the RTI has welcomed the federate, and while it is still there.
    pub fn ticket(&self) -> Option<Ticket> {
        if let Session::Open(ticket) = self.session { Some(ticket) } else { None }
    }

    /// What the link needs to know in order to resume.
    pub fn progress(&self) -> Progress {
        match self.exchange.as_deref() {
            None => Progress::Native { acknowledged: self.acknowledged },
            Some(&Exchange { received, acknowledged, .. }) => {
                Progress::Federate { received, acknowledged }
            }
        }
    }

    /// Whether the RTI has welcomed the federate, and is still there.
    pub fn is_open(&self) -> bool {
        self.ticket().is_some()
    }

    /// Checks that the session has not ended.
    #[inline]
    pub fn check_connected(&self) -> Result<()> {
        match &self.session {
            Session::Lost(reason) => Err(Error::NotConnected(reason.clone())),
            Session::Greeting | Session::Open(_) => Ok(()),
        }
    }

    /// Who the federate is, if it is joined.
    pub fn membership(&self) -> Option<&Membership> {
        self.member.as_ref().map(Member::membership)
    }

    /// The class of a known object, or of one whose removal has just been taken. In the Federate
    /// Protocol, those from before a restore are missing until the RTI has been asked.
    #[inline]
    pub fn class_of(&self, object: ObjectInstanceHandle) -> Option<ObjectClassHandle> {
        let removed = || self.removed.filter(|it| it.0 == object).map(|it| it.1);
        self.member.as_ref()?.class_of(object).or_else(removed)
    }

    /// The mirror, if the federate is joined over the native protocol.
    pub fn joined(&self) -> Option<&Mirror> {
        if let Some(Member::Mirrored(mirror)) = &self.member { Some(mirror) } else { None }
    }

    #[inline]
    fn mirrored(&mut self) -> Option<&mut Mirror> {
        if let Some(Member::Mirrored(mirror)) = &mut self.member { Some(mirror) } else { None }
    }

    /// The federate's state, for a call that needs membership.
    #[inline]
    pub fn member(&mut self) -> Result<&mut Member> {
        self.check_connected()?;
        if let Some(reason) = &self.resigned {
            return Err(resigned(reason));
        }
        self.member.as_mut().ok_or_else(rules::not_joined)
    }

    /// The same in the native protocol.
    #[inline]
    pub fn mirror(&mut self) -> Result<&mut Mirror> {
        self.member()?;
        self.mirrored().ok_or_else(rules::not_joined)
    }

    /// The call that must go out before any other, if there is one.
    #[inline]
    pub fn take_acknowledgement(&mut self) -> Option<Call> {
        self.mirrored()?.take_acknowledgement()
    }

    /// The call that tells the RTI of a change in whether the federate is far behind.
    ///
    /// Waiting for an answer or for credit moves callbacks from the socket to the inbox, so a slow
    /// federate that makes calls looks quick to the RTI unless it says otherwise. One that is
    /// `listening` for what others do must not hold them up, however far behind it is.
    pub fn report_backlog(&mut self, listening: bool) -> Option<Call> {
        let is_far = !self.inbox.is_empty() && self.backlog >= BACKLOG;
        let behind = is_far && !listening && self.exchange.is_none();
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
            _ => self.member()?.check(call),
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
            exchange: self.exchange.take(),
            ..Self::default()
        };
    }

    /// What to tell the RTI of a call that has been answered or refused here, if anything.
    pub fn report_of(&self, call: &Call, outcome: Result<&Reply, &Error>) -> Option<Call> {
        let (services, exceptions) = self.reporting;
        if self.member.is_none() || !(services || exceptions && outcome.is_err()) {
            return None;
        }
        let call = wire::Packed::new(call);
        wire::check_payload(call.size()).ok()?;
        let outcome = outcome.cloned().map_err(Error::clone);
        Some(FederationCall::ReportSettledCall { call, outcome }.into())
    }

    /// `None` if no whole frame is there, and otherwise the callback if the frame was one.
    #[inline]
    fn decode(&mut self) -> Option<Option<Callback>> {
        let decoded =
            if self.exchange.is_some() { self.decode_fedpro() } else { self.decode_native() };
        decoded.unwrap_or_else(|error| {
            let protocol = if self.exchange.is_some() {
                "the Federate Protocol"
            } else {
                "Partita's protocol"
            };
            self.lose(format!("the other side does not speak {protocol}: {error}"));
            Some(None)
        })
    }

    fn open(&mut self, ticket: Ticket, credit: u32) {
        (self.session, self.credit) = (Session::Open(ticket), credit.into());
    }

    /// Deals with the callbacks that count from when they are decoded.
    #[inline]
    fn arrived(&mut self, callback: Callback) -> Option<Callback> {
        match callback {
            Callback::ConnectionLost { reason } => {
                self.lose(reason);
                return None;
            }
            Callback::FederateResigned { ref reason } => self.resigned = Some(reason.clone()),
            Callback::ObjectInstanceNameReservationSucceeded { ref name } => {
                self.reserved(std::slice::from_ref(name))
            }
            Callback::MultipleObjectInstanceNameReservationSucceeded { ref names } => {
                self.reserved(names)
            }
            _ => {}
        }
        Some(callback)
    }

    fn reserved(&mut self, names: &[String]) {
        self.mirrored().into_iter().for_each(|it| it.unused_names.extend(names.iter().cloned()));
    }

    fn refused(&mut self, error: Error) -> Callback {
        self.refusal.get_or_insert_with(|| error.clone());
        Callback::CallRefused { error }
    }

    fn answered(&mut self, outcome: Result<Reply>) {
        if let (Some(call), Ok(reply)) = (self.asked.take(), &outcome) {
            self.commit(&call, reply);
        }
        self.answer = Some(match (outcome, &self.resigned) {
            (Err(Error::FederateNotExecutionMember(_)), Some(reason)) => Err(resigned(reason)),
            (outcome, _) => outcome,
        });
    }

    /// Takes note of a call that has succeeded.
    fn commit(&mut self, call: &Call, reply: &Reply) {
        match (call, reply) {
            (_, Reply::Joined(admission)) => {
                let mirror = rules::Standing::new(admission.clone()).into();
                self.change_membership(Some(Member::Mirrored(mirror)))
            }
            (Call::Federation(FederationCall::ResignFederationExecution { .. }), _) => {
                self.change_membership(None);
            }
            // The notice of this comes behind the answer, too late for the next call.
            (&Call::Federation(FederationCall::SetFederateSwitch { switch, on }), _)
                if self.exchange.is_none() =>
            {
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
                self.member.iter_mut().for_each(|member| member.commit(call, reply));
                self.discard(self.inbox.len(), |callback| callback.discovers(object));
            }
            _ => self.member.iter_mut().for_each(|member| member.commit(call, reply)),
        }
    }

    /// Callbacks from the federation that was left would mean nothing, or the wrong thing.
    fn change_membership(&mut self, member: Option<Member>) {
        use Callback::*;
        (self.member, self.resigned, self.reporting) = (member, None, (false, false));
        (self.removed, self.typed) = Default::default();
        self.exchange.iter_mut().for_each(|exchange| exchange.abandon());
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
}

fn resigned(reason: &str) -> Error {
    Error::FederateNotExecutionMember(format!("the RTI has resigned this federate: {reason}"))
}
