//! The RTI's side of a session in the IEEE Federate Protocol.

use bytes::{Buf, BufMut, BytesMut};
use rti_protocol::{
    fedpro::{self, Frame, Header, Kind, Number, Numbering, Terms},
    session::{Output, Refusal},
    wire::{MAX_FRAME, Mode, WireError},
    *,
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{
    End, Request,
    encodings::{Encodings, Form, Frames},
    session::{Buffers, Step},
    taken::Taken,
};

/// Pitch's clients for the 2010 API put this among their additional settings.
const EVOLVED: &str = "API.version=IEEE 1516-2010";

#[derive(Serialize, Deserialize)]
pub struct Session {
    numbering: Numbering,
    terms: Terms,
    /// The one that the federate has asked for.
    version: u32,
    standing: Standing,
    /// The newest of the federate's frames, of any kind.
    newest: Number,
    /// What the federate last said that it has received.
    acknowledged: Number,
    /// The call that awaits its response: its sequence number and its service.
    open_call: (Number, u16),
    /// It waits for the engine to hear which callbacks have been taken.
    postponed: Option<Box<Request>>,
    taken: Taken,
    /// The federate has done something that of Pitch's two 2010 clients only the C++ one does.
    is_cpp: bool,
    /// The last frame gets no response that could carry TCP's acknowledgement.
    #[serde(skip)]
    pub unanswered: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Standing {
    Refused,
    Disconnected,
    Connected,
    Joined,
}

impl Session {
    pub fn new(version: u32) -> Self {
        // The id is the only proof of identity. Each half of a UUID has fixed bits where the other
        // has random ones.
        let (high, low) = Uuid::new_v4().as_u64_pair();
        Self {
            // MAK's client hangs unless the first frame is number 1.
            numbering: Numbering::new((high ^ low).max(1), Number(1)),
            terms: Terms::default(),
            version,
            standing: Standing::Refused,
            newest: Number(0),
            acknowledged: Number::NONE,
            open_call: (Number::NONE, 0),
            postponed: None,
            taken: Taken::default(),
            is_cpp: false,
            unanswered: false,
        }
    }

    pub fn id(&self) -> u64 {
        self.numbering.session
    }

    pub fn edition(&self) -> Edition {
        self.terms.edition
    }

    pub fn welcome(&mut self, out: &mut Output) {
        self.standing = Standing::Disconnected;
        self.numbering.put(Kind::NewSessionStatus, out, |out| out.put_u32(0));
    }

    /// Tells the federate why its session ends, as far as the protocol allows.
    pub fn dismiss(&mut self, reason: String, out: &mut Output) {
        const UNSUPPORTED_VERSION: u32 = 1;
        const OTHER_ERROR: u32 = 99;
        if self.standing != Standing::Refused {
            return self.call_back(&Callback::ConnectionLost { reason }, None, out);
        }
        let status =
            if self.version == fedpro::VERSION { OTHER_ERROR } else { UNSUPPORTED_VERSION };
        self.numbering.put(Kind::NewSessionStatus, out, |out| out.put_u32(status));
    }

    #[inline]
    pub fn next(&mut self, buffers: &mut Buffers) -> Result<Step, End> {
        if let Some(request) = self.postponed.take() {
            return Ok(Step::Request(*request));
        }
        let Some(frame) = Frame::peek(&buffers.input.bytes, MAX_FRAME)? else {
            return Ok(Step::Starved);
        };
        let (Header { number, kind, received, .. }, size) = (frame.header, frame.size());
        self.note(frame.header);
        self.acknowledged = received;
        self.unanswered = kind == Kind::CallbackResponse;
        let (out, mut step) = (&mut buffers.output, Step::Handled);
        match kind {
            Kind::Call => step = self.call(frame, out),
            // MAK's have no payload.
            Kind::CallbackResponse => frame.words().into_iter().for_each(|([to], result)| {
                self.taken.responded(Number(to));
                if let Some(failure) = fedpro::callback_failure(result) {
                    tracing::debug!(failure, "a federate has failed to handle a callback");
                }
            }),
            Kind::Heartbeat => self.numbering.respond(Kind::HeartbeatResponse, number, out, |_| {}),
            Kind::Terminate => {
                self.numbering.put(Kind::Terminated, out, |_| {});
                return Err(End::Terminated);
            }
            _ => return Err(WireError::Malformed(format!("{kind:?} in an open session")).into()),
        }
        buffers.input.bytes.advance(size);
        Ok(step)
    }

    #[inline]
    fn note(&mut self, header: Header) {
        self.newest = header.number;
        if header.kind.is_hla() {
            self.numbering.received = header.number;
        }
    }

    #[inline]
    fn call(&mut self, frame: Frame<'_>, out: &mut Output) -> Step {
        let envelope = fedpro::open_envelope(frame.payload);
        self.open_call = (frame.header.number, envelope.as_ref().map_or(0, |it| it.0));
        let request = envelope
            .and_then(|(service, message)| fedpro::get_request(service, message, &mut self.terms));
        let outcome = match (request, self.standing) {
            (Ok(fedpro::Request::Connect { settings, credentials }), Standing::Disconnected) => {
                self.configure(&settings);
                let call = ExecutionCall::Connect { credentials }.into();
                return Step::Request(Request { mode: Mode::Ask, call, cost: 0 });
            }
            (Ok(fedpro::Request::Connect { .. }), _) => {
                Err(Error::AlreadyConnected("disconnect first".into()))
            }
            (Ok(fedpro::Request::Disconnect), Standing::Joined) => {
                Err(Error::FederateIsExecutionMember("resign before disconnecting".into()))
            }
            (Ok(fedpro::Request::Disconnect), _) => {
                self.standing = Standing::Disconnected;
                Ok(().into())
            }
            (Ok(_), Standing::Disconnected) => Err(Error::NotConnected("connect first".into())),
            (Ok(fedpro::Request::Call(call)), _) => return self.pass_on(call, frame.size()),
            (Err(error), _) => Err(error),
        };
        self.answer(Mode::Ask, outcome, out);
        Step::Handled
    }

    fn configure(&mut self, settings: &str) {
        let has = |setting| settings.lines().any(|line| line.trim() == setting);
        self.terms.edition = if has(EVOLVED) { Edition::Evolved } else { Edition::Hla4 };
        self.taken.responds_first = has(fedpro::RESPONDS_FIRST);
    }

    #[inline]
    fn pass_on(&mut self, call: Call, cost: usize) -> Step {
        match &call {
            Call::Save(_) => self.taken.takes_part_in_save(),
            Call::Execution(call) => self.is_cpp = gives_modules_as_cpp_does(call),
            _ => {}
        }
        let request = Request { mode: Mode::Ask, call, cost };
        Step::Request(match self.taken.report() {
            0 => request,
            count => {
                self.postponed = Some(Box::new(request));
                let call = FederationCall::Acknowledge { count }.into();
                Request { mode: Mode::Tell, call, cost: 0 }
            }
        })
    }

    #[inline]
    pub fn answer(&mut self, mode: Mode, outcome: Result<Reply>, out: &mut Output) {
        // Only this session's own reports to the engine are told.
        if mode == Mode::Tell {
            return;
        }
        if let Ok(Reply::Joined(Admission { membership, .. })) = &outcome {
            (self.standing, self.terms.time_type) = (Standing::Joined, membership.time_type);
        }
        let ((call, service), terms) = (self.open_call, &self.terms);
        let connects = outcome.is_ok() && fedpro::is_connect(service);
        if connects {
            self.standing = Standing::Connected;
        }
        let has_settings = terms.edition == Edition::Evolved || self.taken.responds_first;
        self.numbering.respond(Kind::CallResponse, call, out, |out| match &outcome {
            Ok(_) if connects => fedpro::put_connected(service, has_settings, out),
            Ok(reply) => fedpro::put_reply(service, reply, terms, out),
            Err(error) => match fedpro::declared_name(error, service, terms.edition, self.is_cpp) {
                Some(name) => fedpro::put_exception(name, error.details(), out),
                None => fedpro::put_exception("RTIinternalError", &error.to_string(), out),
            },
        });
    }

    #[inline]
    pub fn call_back(
        &mut self,
        callback: &Callback,
        encodings: Option<&mut Encodings>,
        out: &mut Output,
    ) {
        if self.terms.edition == Edition::Evolved {
            match callback {
                // The session stays open, because Pitch's C++ client aborts if one ends during a call.
                Callback::FederateResigned { reason } => {
                    self.standing = Standing::Disconnected;
                    let lost = Callback::ConnectionLost { reason: reason.clone() };
                    return self.call_back(&lost, None, out);
                }
                // Another federate has subscribed in its name.
                Callback::ReceiveDirectedInteraction { .. } => return,
                _ => {}
            }
        }
        let (numbering, terms) = (&mut self.numbering, &self.terms);
        let form = if terms.names_producer() { Form::WithProducer } else { Form::WithoutProducer };
        let encode = |out: &mut BytesMut| fedpro::put_callback(callback, terms, out);
        let number = match encodings.map(|encodings| encodings.get(form, encode)) {
            None => numbering.put(Kind::Callback, out, encode),
            Some(Frames::Small(it)) => {
                numbering.put(Kind::Callback, out, |out| out.extend_from_slice(it))
            }
            Some(Frames::Large(it)) => numbering.share(Kind::Callback, out, it),
        };
        self.taken.sent(callback, number);
    }

    /// The protocol has no place for notices.
    pub fn notify(&mut self, notice: &Notice) {
        if let Notice::ConveyProducer { on } = *notice {
            self.terms.conveys_producer = on;
        }
    }

    pub fn left_federation(&mut self) {
        if self.standing == Standing::Joined {
            self.standing = Standing::Connected;
        }
        self.taken.clear();
    }

    pub fn trim(&mut self, out: &mut Output) {
        self.numbering.trim(self.acknowledged, out);
    }

    pub fn reaches(&self, received: Number) -> bool {
        self.numbering.reaches(received)
    }

    /// Gives the answer for a federate that has `received` so much and still holds its `oldest`.
    pub fn resume(
        &mut self,
        received: Number,
        oldest: Number,
        buffers: &mut Buffers,
    ) -> Result<Vec<u8>, Refusal> {
        // Frames that wait for their turn have been received too. One that was cut short has not.
        let (mut whole, mut newest, mut last) = (0, self.newest, self.numbering.received);
        for frame @ Frame { header, .. } in Frame::all(&buffers.input.bytes) {
            (whole, newest) = (whole + frame.size(), header.number);
            last = if header.kind.is_hla() { header.number } else { last };
        }
        buffers.input.bytes.truncate(whole);
        if oldest.follows(newest.next()) && !last.is_none() {
            return Err(Refusal::HistoryTooShort);
        }
        self.numbering.rewind(received, &mut buffers.output)?;
        self.acknowledged = received;
        // Pitch's clients hang on a number that they no longer hold. None asks for all that they do.
        Ok(resumed(self.id(), Ok(if oldest.follows(last) { Number::NONE } else { last })))
    }
}

pub fn resumed(session: u64, outcome: Result<Number, Refusal>) -> Vec<u8> {
    let received = outcome.unwrap_or(Number::NONE);
    let header = Header { number: Number::NONE, session, received, kind: Kind::ResumeStatus };
    header.with([Refusal::status(&outcome), received.0]).into()
}

/// The Java client zips all but tiny files, gives those their base names, and opens files itself.
fn gives_modules_as_cpp_does(call: &ExecutionCall) -> bool {
    use ExecutionCall::{CreateFederationExecution as Create, JoinFederationExecution as Join};
    const ZIPPED_ABOVE: usize = 1024;
    let (Create { modules, .. } | Join { modules, .. }) = call else { return false };
    modules.iter().any(|FomModule { name, content, form }| match form {
        ModuleForm::Text => content.len() > ZIPPED_ABOVE || name.contains(['/', '\\']),
        ModuleForm::Zip => false,
        ModuleForm::Reference => !name.contains("://"),
    })
}
