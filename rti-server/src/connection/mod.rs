//! One federate's session, in either protocol. It moves between the lobby and a room with all its
//! buffers, because calls can be pipelined behind a join or a resign.

mod encodings;
mod fedpro;
mod line;
mod native;
mod sessions;
mod taken;

use std::{
    fmt, io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::BytesMut;
use rti_protocol::{
    session::Refusal,
    wire::{self, FromRti, Mode, RtiCodec, WireError},
    *,
};
use tokio_util::codec::Decoder;

pub use self::{
    encodings::{Encodings, Frames},
    sessions::{Claim, Resumption, Sessions},
};
use self::{line::Line, sessions::Registration};
use crate::{Directory, stream::Stream};

/// How many bytes of unanswered calls a federate may have under way.
pub const WINDOW: usize = 1 << 20;

/// With this much output, a federate's calls for still more wait until it reads.
pub const OVERFULL: usize = 64 << 20;

type Errand = Pin<Box<dyn Future<Output = Result<Option<Callback>>> + Send>>;

pub struct Connection {
    pub peer: String,
    line: Line,
    protocol: Protocol,
    /// While it has one, the session can be resumed.
    registration: Option<Registration>,
    directory: Directory,
    /// A call that the directory is working on. Later calls wait for it, to stay in order.
    errand: Option<(Mode, Errand)>,
    /// An answer that was given here, and not by a federation, has left the output overfull.
    is_held: bool,
}

enum Protocol {
    Native(native::Session),
    Federate(Box<fedpro::Session>),
}

/// A call that only a federation can answer.
pub struct Request {
    pub mode: Mode,
    pub call: Call,
    /// The credit it used.
    pub cost: usize,
}

/// What has come of looking at the input.
enum Step {
    Request(Request),
    Handled,
    Starved,
}

/// Why a session is over.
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

impl Connection {
    pub fn native(stream: Stream, peer: String, directory: Directory) -> Self {
        Self::new(stream, peer, directory, Protocol::Native(native::Session::new()))
    }

    pub fn fedpro(stream: Stream, peer: String, directory: Directory, version: u32) -> Self {
        Self::new(stream, peer, directory, Protocol::Federate(fedpro::Session::new(version).into()))
    }

    fn new(stream: Stream, peer: String, directory: Directory, protocol: Protocol) -> Self {
        let line = Line::new(stream, directory.config().resume_grace);
        Self { peer, line, protocol, registration: None, directory, errand: None, is_held: false }
    }

    /// Opens the session.
    pub fn welcome(&mut self) {
        let id = match &mut self.protocol {
            Protocol::Native(session) => {
                session.welcome(&mut self.line);
                session.id.as_u128()
            }
            Protocol::Federate(session) => {
                session.welcome(&mut self.line.output);
                session.id().into()
            }
        };
        self.registration = Some(self.directory.sessions().register(id));
    }

    pub fn directory(&self) -> &Directory {
        &self.directory
    }

    pub fn edition(&self) -> Edition {
        match &self.protocol {
            Protocol::Native(_) => Edition::Hla4,
            Protocol::Federate(session) => session.edition(),
        }
    }

    #[inline]
    pub fn unwritten(&self) -> usize {
        self.line.output.len()
    }

    /// Whether the federate says that it has read far more than it has handled.
    pub fn is_behind(&self) -> bool {
        matches!(&self.protocol, Protocol::Native(session) if session.behind)
    }

    pub fn is_dropped(&self) -> bool {
        !self.line.is_up()
    }

    pub fn outage(&self) -> Option<std::ops::Range<tokio::time::Instant>> {
        self.line.outage()
    }

    pub fn rehome(&mut self) -> io::Result<()> {
        self.line.stream().map_or(Ok(()), Stream::rehome)
    }

    /// The next call for a federation. Calls for the directory are dealt with on the way.
    #[inline]
    pub fn poll_request(&mut self, cx: &mut Context<'_>) -> Poll<Result<Request, End>> {
        loop {
            if self.errand.is_some() {
                ready!(self.poll_errand(cx));
            }
            if self.is_held {
                return Poll::Pending;
            }
            let unwritten = self.unwritten();
            let step = match &mut self.protocol {
                Protocol::Native(session) => session.next(&mut self.line)?,
                Protocol::Federate(session) => session.next(&mut self.line)?,
            };
            match step {
                Step::Request(Request { mode, call: Call::Execution(call), cost })
                    if !matches!(call, ExecutionCall::JoinFederationExecution { .. }) =>
                {
                    self.errand = Some((mode, Box::pin(self.directory.clone().answer(call))));
                    self.refund(cost);
                }
                Step::Request(request) => return Poll::Ready(Ok(request)),
                Step::Handled => self.is_held = self.unwritten() > unwritten.max(OVERFULL),
                Step::Starved => ready!(self.line.poll_read(cx)).map_err(End::Failed)?,
            }
        }
    }

    /// Takes in what the SDK may have under way behind a call that must wait. Left in the kernels'
    /// buffers, that would be lost if its sender exits meanwhile.
    #[cold]
    pub fn read_ahead(&mut self, cx: &mut Context<'_>) {
        while self.line.input.bytes.len() < 2 * WINDOW
            && matches!(self.line.poll_read(cx), Poll::Ready(Ok(())))
        {}
    }

    fn poll_errand(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if let Some((mode, errand)) = &mut self.errand {
            let (mode, outcome) = (*mode, ready!(errand.as_mut().poll(cx)));
            self.errand = None;
            self.answer(mode, outcome.as_ref().map(|_| ().into()).map_err(Error::clone));
            if let Ok(Some(report)) = outcome {
                self.call_back(&report, None);
            }
            self.is_held = self.unwritten() > OVERFULL;
        }
        Poll::Ready(())
    }

    /// Also takes over a new connection that has come for this session.
    pub fn poll_write(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        while let Some(resumption) = self.registration.as_mut().and_then(|it| it.poll(cx)) {
            self.resume(resumption);
            cx.waker().wake_by_ref();
        }
        let written = self.line.poll_write(cx);
        if self.is_held && self.unwritten() <= OVERFULL {
            self.is_held = false;
            cx.waker().wake_by_ref();
        }
        let output = &mut self.line.output;
        match &mut self.protocol {
            Protocol::Native(_) => output.forget(output.horizon()),
            Protocol::Federate(session) => session.trim(output),
        }
        written
    }

    #[cold]
    fn resume(&mut self, mut resumption: Resumption) {
        // The federate tries again, for as long as the session lasts.
        let Ok(()) = resumption.stream.rehome() else { return };
        self.line.hang_up();
        let answer = match (&mut self.protocol, resumption.claim) {
            _ if self.line.is_given_up() => Err(Refusal::UnknownSession),
            (Protocol::Native(_), Claim::Native(it)) => native::resume(it.received, &mut self.line),
            (Protocol::Federate(session), Claim::FederateProtocol { received, oldest, .. }) => {
                session.resume(received, oldest, &mut self.line)
            }
            _ => Err(Refusal::UnknownSession),
        };
        match answer {
            Ok(answer) => {
                tracing::info!(peer = self.peer, "resumed");
                self.line.go_on(resumption.stream, answer);
            }
            Err(refusal) => {
                self.line.give_up(format!("it could not resume: {refusal}"));
                tokio::spawn(resumption.refuse(refusal));
            }
        }
    }

    #[inline]
    pub fn answer(&mut self, mode: Mode, outcome: Result<Reply>) {
        match &mut self.protocol {
            Protocol::Native(_) => native::answer(mode, outcome, &mut self.line.output),
            Protocol::Federate(session) => session.answer(mode, outcome, &mut self.line.output),
        }
    }

    /// `encodings` are those of a callback that goes to other members as well.
    #[inline]
    pub fn call_back(&mut self, callback: &Callback, encodings: Option<&mut Encodings>) {
        let out = &mut self.line.output;
        match &mut self.protocol {
            Protocol::Native(_) => native::call_back(callback, encodings, out),
            Protocol::Federate(session) => session.call_back(callback, encodings, out),
        }
    }

    pub fn is_native(&self) -> bool {
        matches!(self.protocol, Protocol::Native(_))
    }

    /// Appends frames of the native protocol.
    pub fn append(&mut self, frames: Frames<'_>) {
        frames.append_to(&mut self.line.output);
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

    /// The calls that have been read, if they are native ones and may be handled now.
    #[inline]
    pub fn native_input(&mut self) -> Option<&mut BytesMut> {
        (self.is_native() && self.errand.is_none()).then_some(&mut self.line.input.bytes)
    }

    pub fn notify(&mut self, notice: &Notice) {
        match &mut self.protocol {
            Protocol::Native(_) => wire::put_notice(notice, &mut self.line.output.tail),
            Protocol::Federate(session) => session.notify(notice),
        }
    }

    #[inline]
    pub fn refund(&mut self, cost: usize) {
        if let Protocol::Native(session) = &mut self.protocol {
            session.refund(cost, &mut self.line.output);
        }
    }

    pub fn left_federation(&mut self) {
        if let Protocol::Federate(session) = &mut self.protocol {
            session.left_federation();
        }
    }

    /// Ends the session, and tries to tell the federate why.
    pub async fn close(mut self, end: End) {
        self.registration = None;
        if let End::Failed(reason) = end {
            self.dismiss(reason);
        }
        self.line.close().await;
    }

    fn dismiss(&mut self, reason: String) {
        match &mut self.protocol {
            Protocol::Native(_) => self.call_back(&Callback::ConnectionLost { reason }, None),
            Protocol::Federate(session) => session.dismiss(reason, &mut self.line.output),
        }
    }
}

// Without this, the federates of an RTI that has stopped would go on trying to resume.
impl Drop for Connection {
    fn drop(&mut self) {
        if self.registration.is_some() {
            self.dismiss("the RTI has stopped".into());
            self.line.write_now();
        }
    }
}
