//! A federate's session with all its I/O. It moves between the lobby and a room with its buffers,
//! because calls can be pipelined behind a join or a resign.
//!
//! Each method that does I/O tells what it has done to the session, for a room to journal.

mod encodings;
mod fedpro;
mod line;
mod native;
mod session;
mod sessions;
mod taken;

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, Waker, ready},
    time::Duration,
};

use rti_protocol::session::Refusal;
use rustls::pki_types::CertificateDer;

pub use self::{
    encodings::{Encodings, Frames},
    session::{End, Halt, Origin, Outcome, Request, Session},
    sessions::{Claim, Resumption, SessionId, Sessions},
};
use self::{line::Line, session::Protocol, sessions::Registration};
use crate::{Directory, directory::Caller, stream::Stream};

/// How many bytes of unanswered calls a federate may have under way.
pub const WINDOW: usize = 1 << 20;

/// With this much output, a federate's calls for still more wait until it reads.
pub const OVERFULL: usize = 64 << 20;

/// How much longer the SDK tries to resume if the RTI can come back from a journal.
const RESTART: Duration = Duration::from_secs(60);

pub struct Connection {
    pub session: Session,
    line: Line,
    /// While it has one, the session can be resumed.
    registration: Option<Registration>,
    directory: Directory,
    /// The directory's work on the session's errand.
    errand: Option<Pin<Box<dyn Future<Output = Outcome> + Send>>>,
    /// Where the output ends in the session's own file.
    kept: Option<u64>,
}

impl Connection {
    pub fn new(session: Session, stream: Stream, directory: Directory) -> Self {
        let mut connection = Self::unattached(session, directory);
        connection.line.go_on(stream, Vec::new());
        connection
    }

    /// For a session from a journal. It does no I/O until it [awaits](Self::await_resume) some.
    pub fn unattached(session: Session, directory: Directory) -> Self {
        let line = Line::new(directory.config().resume_grace);
        Self { session, line, registration: None, directory, errand: None, kept: None }
    }

    /// Opens the session.
    pub fn welcome(&mut self) {
        let restart = self.directory.journals().map_or(Duration::ZERO, |_| RESTART);
        let (grace, output) = (self.line.grace() + restart, &mut self.session.buffers.output);
        match &mut self.session.protocol {
            Protocol::Native(session) => session.welcome(grace, output),
            Protocol::Federate(session) => session.welcome(output),
        }
        self.registration = Some(self.directory.sessions().register(self.session.id()));
    }

    /// Starts the grace period of a session that has been recovered.
    pub fn await_resume(&mut self) {
        self.line.await_resume("the RTI was restarted".into());
        self.registration = Some(self.directory.sessions().register(self.session.id()));
    }

    pub fn directory(&self) -> &Directory {
        &self.directory
    }

    /// The one that the federate has shown.
    pub fn certificate(&mut self) -> Option<CertificateDer<'static>> {
        self.line.stream()?.certificate().cloned()
    }

    pub fn caller(&self) -> Caller {
        Caller::Federate { origin: self.session.origin(), login: self.session.login.clone() }
    }

    pub fn is_dropped(&self) -> bool {
        !self.line.is_up()
    }

    pub fn is_given_up(&self) -> bool {
        self.line.is_given_up()
    }

    /// The federate has said who it is.
    pub fn trust(&mut self) {
        self.line.stream().into_iter().for_each(Stream::trust);
    }

    pub fn outage(&self) -> Option<std::ops::Range<tokio::time::Instant>> {
        self.line.outage()
    }

    /// Drops a connection whose host has died. Returns true if another look is needed.
    pub fn take_pulse(&mut self) -> bool {
        self.line.take_pulse()
    }

    pub fn rehome(&mut self) -> io::Result<()> {
        self.line.stream().map_or(Ok(()), Stream::rehome)
    }

    /// Adds to the session's input, and gives the new bytes.
    #[inline]
    pub fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<Result<&[u8], End>> {
        // Pitch's C++ client leaves Nagle's algorithm on, so its next call waits for this.
        if let Protocol::Federate(session) = &mut self.session.protocol
            && std::mem::take(&mut session.unanswered)
        {
            self.line.stream().into_iter().for_each(Stream::acknowledge);
        }
        let input = &mut self.session.buffers;
        let count = ready!(self.line.poll_read(cx, input)).map_err(End::Failed)?;
        Poll::Ready(Ok(&input.input.bytes[input.input.bytes.len() - count..]))
    }

    /// Takes in what the SDK may have under way behind a call that must wait. Left in the kernels'
    /// buffers, that would be lost if its sender exits meanwhile.
    #[cold]
    pub fn read_ahead(&mut self, cx: &mut Context<'_>) -> &[u8] {
        let buffers = &mut self.session.buffers;
        let earlier = buffers.input.bytes.len();
        while buffers.input.bytes.len() < 2 * WINDOW
            && matches!(self.line.poll_read(cx, buffers), Poll::Ready(Ok(_)))
        {}
        &buffers.input.bytes[earlier..]
    }

    /// Has the directory work on the session's errand.
    pub fn poll_errand(&mut self, cx: &mut Context<'_>) -> Poll<Outcome> {
        let Some((_, call)) = &self.session.errand else { return Poll::Pending };
        let caller = self.caller();
        let start = || Box::pin(self.directory.clone().answer(call.clone(), caller)) as _;
        let outcome = ready!(self.errand.get_or_insert_with(start).as_mut().poll(cx));
        self.errand = None;
        Poll::Ready(outcome)
    }

    /// Takes over a new connection that has come for this session. Gives the last bytes of the old
    /// one, and the claim that the session has then been given.
    #[inline]
    pub fn poll_resumption(&mut self, cx: &mut Context<'_>) -> Option<(Vec<u8>, Option<Claim>)> {
        let resumption = self.registration.as_mut()?.poll(cx)?;
        Some(self.resume(resumption))
    }

    #[cold]
    fn resume(&mut self, mut resumption: Resumption) -> (Vec<u8>, Option<Claim>) {
        // The federate tries again, for as long as the session lasts.
        let Ok(()) = resumption.stream.rehome() else { return Default::default() };
        let (callers, login) = (&self.directory.config().callers, self.session.login.as_ref());
        if !callers.may_resume(login, resumption.stream.certificate()) {
            tracing::warn!(peer = self.session.peer, "refused a resume that is not its user's");
            tokio::spawn(resumption.refuse(Refusal::UnknownSession));
            return Default::default();
        }
        resumption.stream.trust();
        // The answer tells how much has been read.
        self.kept = None;
        let last = self.line.hang_up(&mut self.session.buffers);
        let claim = Some(resumption.claim).filter(|_| !self.line.is_given_up());
        match claim.map_or(Err(Refusal::UnknownSession), |claim| self.session.resume(claim)) {
            Ok(answer) => {
                tracing::info!(peer = self.session.peer, "resumed");
                self.line.go_on(resumption.stream, answer);
            }
            Err(refusal) => {
                self.line.give_up(format!("it could not resume: {refusal}"));
                tokio::spawn(resumption.refuse(refusal));
            }
        }
        (last, claim)
    }

    /// Writes until nothing is left, or no more can go now.
    #[inline]
    pub fn poll_write(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.line.poll_write(cx, &mut self.session.buffers.output)
    }

    /// Stores a session that is no member, if it has something to say that its file lacks.
    pub fn keep(&mut self) {
        let end = self.session.buffers.output.end();
        if let Some(journals) = self.directory.journals()
            && self.kept.replace(end) != Some(end)
        {
            journals.keep_session(self.session.id(), &self.session);
        }
    }

    /// Removes that file.
    pub fn forget(&mut self) {
        self.kept = None;
        self.directory.journals().into_iter().for_each(|it| it.forget_session(self.session.id()));
    }

    /// Ends the session, and tries to tell the federate why.
    pub async fn close(mut self, end: End) {
        self.registration = None;
        if let End::Failed(reason) = end {
            self.session.dismiss(reason);
        }
        self.line.close(&mut self.session.buffers.output).await;
    }
}

// Without this, the federates of an RTI that will not come back would go on trying to resume.
impl Drop for Connection {
    fn drop(&mut self) {
        let reason = match (std::thread::panicking(), self.directory.journals()) {
            _ if self.registration.is_none() => return,
            (true, _) => "the RTI has failed in this federation; its log has the cause",
            (false, None) => "the RTI has stopped",
            (false, Some(_)) => return,
        };
        self.session.dismiss(reason.into());
        // This needs no runtime.
        let _ = self
            .line
            .write(&mut Context::from_waker(Waker::noop()), &mut self.session.buffers.output);
    }
}
