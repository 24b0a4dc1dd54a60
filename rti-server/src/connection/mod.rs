//! A federate's session with all its I/O. It moves between the lobby and a room with its buffers,
//! because calls can be pipelined behind a join or a resign.
//!
//! Each method that does I/O tells what it has done to the session, for a room to journal.

mod encodings;
mod fedpro;
mod line;
mod native;
mod resuming;
mod session;
mod sessions;
mod taken;

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, Waker, ready},
    time::Duration,
};

use rti_cluster::NodeId;
use rustls::pki_types::CertificateDer;

pub use self::{
    encodings::{Encodings, Frames},
    line::{Graces, Line},
    session::{Buffers, End, Halt, Joining, Origin, Outcome, Request, Session},
    sessions::{Claim, Leftovers, Place, Resumption, SessionId, Sessions},
};
use self::{session::Protocol, sessions::Registration};
use crate::{Directory, directory::Caller, journal::Storing, stream::Stream};

/// How many bytes of unanswered calls a federate may have under way.
pub const WINDOW: usize = 1 << 20;

/// With this much output, a federate's calls for still more wait until it reads.
pub const OVERFULL: usize = 64 << 20;

/// How much longer the SDK tries to resume if the RTI can come back from a journal.
const RESTART: Duration = Duration::from_secs(60);

/// However short the grace period is, an edge gets this long to find a session that has moved.
const MOVE: Duration = Duration::from_secs(10);

pub struct Connection {
    pub session: Session,
    line: Line,
    /// While it has one, the session can be resumed.
    registration: Option<Registration>,
    directory: Directory,
    /// The directory's work on the session's errand.
    errand: Option<Pin<Box<dyn Future<Output = Outcome> + Send>>>,
    /// Where the output ends in the session's own journal.
    kept: Option<u64>,
    /// The change of that which is under way.
    storing: Option<Storing>,
}

impl Connection {
    pub fn new(session: Session, stream: Stream, directory: Directory) -> Self {
        let mut connection = Self::unattached(session, directory);
        connection.line.go_on(stream, Vec::new());
        connection
    }

    /// For a session from a journal. It does no I/O until it [awaits](Self::await_resume) some.
    pub fn unattached(session: Session, directory: Directory) -> Self {
        let socket = directory.config().resume_grace;
        // A pipe in memory breaks only when its federate is gone, unless that has other nodes to go to.
        let pipe = if directory.cluster().is_some() { socket } else { Duration::ZERO };
        let line = Line::new(Graces { socket, pipe });
        Self {
            session,
            line,
            registration: None,
            directory,
            errand: None,
            kept: None,
            storing: None,
        }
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

    /// Starts the grace period of a session that has been recovered, or has come from another node.
    pub fn await_resume(&mut self) {
        let (cause, least) = match self.directory.cluster() {
            Some(_) => ("its session has moved to another node", MOVE),
            None => ("the RTI was restarted", Duration::ZERO),
        };
        self.line.extend_grace(least);
        self.line.await_resume(cause.into());
        self.registration = Some(self.directory.sessions().register(self.session.id()));
    }

    pub fn directory(&self) -> &Directory {
        &self.directory
    }

    /// The one that the federate has shown.
    pub fn certificate(&mut self) -> Option<CertificateDer<'static>> {
        self.line.stream()?.certificate().cloned()
    }

    /// The other node that its federate is connected to.
    pub fn edge(&mut self) -> Option<NodeId> {
        let Stream::Relayed(relayed) = self.line.stream()? else { return None };
        (!relayed.channel.is_closed()).then(|| relayed.channel.peer())
    }

    /// The session has moved to another node. Gives the federate's connection if that ends here, with
    /// what must go ahead of the session's output.
    pub fn let_go(&mut self) -> Option<(Stream, Vec<u8>)> {
        self.registration = None;
        self.line.let_go().filter(|(stream, _)| !matches!(stream, Stream::Relayed(_)))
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

    /// Writes until nothing is left, or no more can go now.
    #[inline]
    pub fn poll_write(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if self.directory.is_expelled() {
            return Poll::Pending;
        }
        self.line.poll_write(cx, &mut self.session.buffers)
    }

    /// Begins to store a session that is no member, if it has something to say that its journal lacks.
    pub fn keep(&mut self) -> &mut Self {
        if self.kept != Some(self.session.buffers.output.end()) {
            self.keep_anyway();
        }
        self
    }

    pub fn keep_anyway(&mut self) -> &mut Self {
        if let Some(journals) = self.directory.journals() {
            self.kept = Some(self.session.buffers.output.end());
            self.storing = journals.keep_session(self.session.id(), &self.session);
        }
        self
    }

    /// Begins to remove that journal.
    pub fn forget(&mut self) -> &mut Self {
        self.kept = None;
        self.storing =
            self.directory.journals().and_then(|it| it.forget_session(self.session.id()));
        self
    }

    /// Finishes what has been begun.
    pub fn poll_stored(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if let Some(storing) = &mut self.storing {
            ready!(storing.as_mut().poll(cx));
            self.storing = None;
        }
        Poll::Ready(())
    }

    pub async fn stored(&mut self) {
        std::future::poll_fn(|cx| self.poll_stored(cx)).await
    }

    /// The same, for a room, whose turn cannot wait in any other way.
    pub fn block_until_stored(&mut self) {
        if let Some((cluster, storing)) = self.directory.cluster().zip(self.storing.take()) {
            cluster.wait(storing);
        }
    }

    /// Ends the session, and tries to tell the federate why.
    pub async fn close(mut self, end: End) {
        self.registration = None;
        if let End::Failed(reason) = end {
            self.session.dismiss(reason);
        }
        if !self.directory.is_expelled() {
            self.line.close(&mut self.session.buffers).await;
        }
    }
}

// Without this, the federates of an RTI that will not come back would go on trying to resume.
impl Drop for Connection {
    fn drop(&mut self) {
        let reason = match (std::thread::panicking(), self.directory.journals()) {
            _ if self.registration.is_none() => return,
            (_, Some(_)) if self.directory.is_expelled() => return,
            (true, _) => "the RTI has failed in this federation; its log has the cause",
            (false, None) if self.directory.is_expelled() => {
                "its node was cut off from the cluster"
            }
            (false, None) => "the RTI has stopped",
            (false, Some(_)) => return,
        };
        self.session.dismiss(reason.into());
        // This needs no runtime.
        let _ = self.line.write(&mut Context::from_waker(Waker::noop()), &mut self.session.buffers);
    }
}
