//! One federate's session, in either protocol, with no I/O. The same bytes read and written always
//! leave it in the same state, so it can be stored and replayed.

use std::fmt;

use bytes::BytesMut;
use rti_protocol::{
    session::{Output, Refusal},
    wire::{self, FromRti, Intake, Mode, RtiCodec, WireError},
    *,
};
use serde::{Deserialize, Serialize};
use tokio_util::codec::Decoder;

use super::{Claim, Encodings, Frames, OVERFULL, Place, SessionId, fedpro, native};
use crate::users::Login;

#[derive(Serialize, Deserialize)]
pub struct Session {
    pub peer: String,
    /// Who it is, if the RTI has users.
    #[serde(default)]
    pub(crate) login: Option<Login>,
    pub(super) buffers: Buffers,
    pub(super) protocol: Protocol,
    /// A call that is for the directory. Later calls wait for it, to stay in order.
    pub(super) errand: Option<(Mode, ExecutionCall)>,
    /// How many there have been.
    errands: u64,
    /// An answer that was given here, and not by a federation, has left the output overfull.
    is_held: bool,
    /// A join that has yet to reach its federation. Later calls wait for it too.
    #[serde(default)]
    pub joining: Option<Joining>,
    /// How often the federate has resumed.
    #[serde(default)]
    leg: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Joining {
    pub mode: Mode,
    pub name: Option<String>,
    pub federate_type: String,
    pub federation: String,
    pub modules: Vec<FomModule>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Buffers {
    pub input: Intake,
    pub output: Output,
    /// All the bytes that have been read since the session's opening.
    pub received: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Protocol {
    Native(native::Session),
    Federate(Box<fedpro::Session>),
}

/// A call that only a federation can answer.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub mode: Mode,
    pub call: Call,
    /// The credit it used.
    pub cost: usize,
}

/// Which call of which session. One that is made again after a restart has the same.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin(SessionId, u64);

/// What the directory answers, with the report that the call asks for.
pub type Outcome = Result<Option<Callback>>;

/// What has come of looking at the input.
pub(super) enum Step {
    Request(Request),
    Handled,
    Starved,
}

/// Why a session has no call to hand on.
pub enum Halt {
    /// It needs more input.
    Starved,
    /// It needs the outcome of its errand.
    Errand,
    /// It needs its federate to read.
    Held,
    Over(End),
}

/// Why a session is over.
#[derive(Clone, Serialize, Deserialize)]
pub enum End {
    Terminated,
    Failed(String),
}

impl From<WireError> for End {
    fn from(error: WireError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Terminated => "it ended its session".fmt(f),
            Self::Failed(cause) => cause.fmt(f),
        }
    }
}

impl fmt::Debug for Origin {
    /// The id is a secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Origin").finish_non_exhaustive()
    }
}

impl Session {
    pub fn native(peer: String) -> Self {
        Self::new(peer, Protocol::Native(native::Session::new()))
    }

    pub fn fedpro(peer: String, version: u32) -> Self {
        Self::new(peer, Protocol::Federate(fedpro::Session::new(version).into()))
    }

    fn new(peer: String, protocol: Protocol) -> Self {
        Self {
            peer,
            login: None,
            buffers: Buffers::default(),
            protocol,
            errand: None,
            errands: 0,
            is_held: false,
            joining: None,
            leg: 0,
        }
    }

    pub fn id(&self) -> SessionId {
        match &self.protocol {
            Protocol::Native(session) => session.id.as_u128(),
            Protocol::Federate(session) => session.id().into(),
        }
    }

    /// That of the present errand.
    pub(super) fn origin(&self) -> Origin {
        Origin(self.id(), self.errands)
    }

    /// What the federate has shown, if its errand is to connect.
    pub fn credentials(&self) -> Option<&Credentials> {
        let Some((_, ExecutionCall::Connect { credentials })) = &self.errand else { return None };
        Some(credentials)
    }

    pub fn received(&self) -> u64 {
        self.buffers.received
    }

    /// How far its output has come.
    pub fn place(&self) -> Place {
        Place { session: self.id(), leg: self.leg, received: self.buffers.output.written() }
    }

    pub fn edition(&self) -> Edition {
        match &self.protocol {
            Protocol::Native(_) => Edition::Hla4,
            Protocol::Federate(session) => session.edition(),
        }
    }

    pub fn is_native(&self) -> bool {
        matches!(self.protocol, Protocol::Native(_))
    }

    #[inline]
    pub fn unwritten(&self) -> usize {
        self.buffers.output.len()
    }

    /// Whether the federate says that it has read far more than it has handled.
    pub fn is_behind(&self) -> bool {
        matches!(&self.protocol, Protocol::Native(session) if session.behind)
    }

    /// The next call for a federation.
    #[inline]
    pub fn next(&mut self) -> Result<Request, Halt> {
        loop {
            if self.errand.is_some() {
                return Err(Halt::Errand);
            }
            if self.is_held {
                return Err(Halt::Held);
            }
            let unwritten = self.unwritten();
            let step = match &mut self.protocol {
                Protocol::Native(session) => session.next(&mut self.buffers),
                Protocol::Federate(session) => session.next(&mut self.buffers),
            };
            let mut step = step.map_err(Halt::Over)?;
            if let Step::Request(Request { mode, ref call, cost }) = step
                && let Err(error) = rules::check_names(call)
            {
                self.answer(mode, Err(error));
                self.refund(cost);
                step = Step::Handled;
            }
            match step {
                Step::Request(Request { mode, call: Call::Execution(call), cost })
                    if !matches!(call, ExecutionCall::JoinFederationExecution { .. }) =>
                {
                    (self.errand, self.errands) = (Some((mode, call)), self.errands + 1);
                    self.refund(cost);
                }
                Step::Request(request) => return Ok(request),
                Step::Handled => self.is_held = self.unwritten() > unwritten.max(OVERFULL),
                Step::Starved => return Err(Halt::Starved),
            }
        }
    }

    /// The calls that have been read, if they are native ones and may be handled now.
    #[inline]
    pub fn native_input(&mut self) -> Option<&mut BytesMut> {
        (self.is_native() && self.errand.is_none() && !self.is_held)
            .then_some(&mut self.buffers.input.bytes)
    }

    /// Does what reading `bytes` did.
    pub fn replay_read(&mut self, bytes: &[u8]) {
        self.buffers.input.bytes.extend_from_slice(bytes);
        self.buffers.received += bytes.len() as u64;
    }

    /// Does what writing `count` bytes did, if there are as many.
    pub fn replay_write(&mut self, count: usize) -> Option<()> {
        (count <= self.unwritten()).then(|| self.buffers.output.advance(count))
    }

    /// Follows a write. Returns true if calls that were held may go on.
    #[inline]
    pub fn written(&mut self) -> bool {
        let output = &mut self.buffers.output;
        match &mut self.protocol {
            Protocol::Native(_) => output.forget(output.horizon()),
            Protocol::Federate(session) => session.trim(output),
        }
        let is_released = self.is_held && self.unwritten() <= OVERFULL;
        self.is_held &= !is_released;
        is_released
    }

    pub fn end_errand(&mut self, outcome: Outcome) {
        let Some((mode, _)) = self.errand.take() else { return };
        self.answer(mode, outcome.as_ref().map(|_| ().into()).map_err(Error::clone));
        if let Ok(Some(report)) = outcome {
            self.call_back(&report, None);
        }
        self.is_held = self.unwritten() > OVERFULL;
    }

    /// Whether its output could go on from where a federate says that it is.
    pub fn reaches(&self, claim: Claim) -> bool {
        match (&self.protocol, claim) {
            (Protocol::Native(_), Claim::Native(it)) => self.buffers.output.reaches(it.received),
            (Protocol::Federate(it), Claim::FederateProtocol { received, .. }) => {
                it.reaches(received)
            }
            _ => false,
        }
    }

    /// Goes back to where the federate is, and gives the answer for it.
    pub fn resume(&mut self, claim: Claim) -> Result<Vec<u8>, Refusal> {
        if let Claim::Edge(place) = claim {
            // The federate may have less than its edge, and may yet resume by itself.
            return self.buffers.output.seek(place.received).map(|()| Vec::new());
        }
        self.leg = self.leg.wrapping_add(1);
        match (&mut self.protocol, claim) {
            (Protocol::Native(_), Claim::Native(it)) => {
                native::resume(it.received, &mut self.buffers)
            }
            (Protocol::Federate(session), Claim::FederateProtocol { received, oldest, .. }) => {
                session.resume(received, oldest, &mut self.buffers)
            }
            _ => Err(Refusal::UnknownSession),
        }
    }

    #[inline]
    pub fn answer(&mut self, mode: Mode, outcome: Result<Reply>) {
        match &mut self.protocol {
            Protocol::Native(_) => native::answer(mode, outcome, &mut self.buffers.output),
            Protocol::Federate(session) => session.answer(mode, outcome, &mut self.buffers.output),
        }
    }

    /// `encodings` are those of a callback that goes to other members as well.
    #[inline]
    pub fn call_back(&mut self, callback: &Callback, encodings: Option<&mut Encodings>) {
        let out = &mut self.buffers.output;
        match &mut self.protocol {
            Protocol::Native(_) => native::call_back(callback, encodings, out),
            Protocol::Federate(session) => session.call_back(callback, encodings, out),
        }
    }

    /// Appends frames of the native protocol.
    pub fn append(&mut self, frames: Frames<'_>) {
        frames.append_to(&mut self.buffers.output);
    }

    /// Sends the callbacks and notices that `frames` has in the native protocol, and empties it.
    #[inline]
    pub fn unstage(&mut self, frames: &mut BytesMut) {
        if frames.is_empty() {
            return;
        }
        if self.is_native() {
            self.append(Frames::of(frames));
        } else {
            while let Ok(Some(frame)) = RtiCodec.decode(frames) {
                match frame {
                    FromRti::Callback(callback) => self.call_back(&callback, None),
                    FromRti::Notice(notice) => self.notify(&notice),
                    FromRti::Control(_) => {}
                }
            }
        }
        // A late joiner's discoveries may have blown it up.
        *frames = BytesMut::new();
    }

    pub fn notify(&mut self, notice: &Notice) {
        match &mut self.protocol {
            Protocol::Native(_) => wire::put_notice(notice, &mut self.buffers.output.tail),
            Protocol::Federate(session) => session.notify(notice),
        }
    }

    #[inline]
    pub fn refund(&mut self, cost: usize) {
        if let Protocol::Native(session) = &mut self.protocol {
            session.refund(cost, &mut self.buffers.output);
        }
    }

    pub fn left_federation(&mut self) {
        if let Protocol::Federate(session) = &mut self.protocol {
            session.left_federation();
        }
    }

    /// Tells the federate why its session ends.
    pub(super) fn dismiss(&mut self, reason: String) {
        match &mut self.protocol {
            Protocol::Native(_) => self.call_back(&Callback::ConnectionLost { reason }, None),
            Protocol::Federate(session) => session.dismiss(reason, &mut self.buffers.output),
        }
    }
}
