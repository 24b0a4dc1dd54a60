//! One federate's session. It moves between the lobby and a room with all its buffers, because
//! calls can be pipelined behind a join or a resign.

use std::{
    future::poll_fn,
    io,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use rti_protocol::{
    wire::{self, Control, FederateCodec, FromFederate, Intake, Mode, WireError},
    *,
};
use tokio::io::AsyncWriteExt;
use tokio_util::{codec::Decoder, io::poll_read_buf};
use uuid::Uuid;

use crate::{Directory, output::Output, stream::Stream};

/// How many bytes of unanswered calls a federate may have under way.
pub const WINDOW: usize = 1 << 20;

/// How much is read from one connection before the others get their turn.
const TURN: usize = 256 << 10;

/// How long a connection that is being closed gets to take its last bytes.
const FAREWELL: Duration = Duration::from_secs(5);

type Errand = Pin<Box<dyn Future<Output = Result<Option<Callback>>> + Send>>;

pub struct Connection {
    pub peer: String,
    stream: Stream,
    input: Intake,
    pub output: Output,
    directory: Directory,
    /// A call that the directory is working on. Later calls wait for it, to stay in order.
    errand: Option<(Mode, Errand)>,
    /// Credit that has been spent and is free to go back.
    refund: usize,
    read_this_turn: usize,
    /// The federate says that it has read far more than it has handled.
    pub behind: bool,
}

/// A call that only a federation can answer.
pub struct Request {
    pub mode: Mode,
    pub call: Call,
    /// The credit it used.
    pub cost: usize,
}

impl Connection {
    pub fn new(stream: Stream, peer: String, directory: Directory) -> Self {
        let (input, output) = Default::default();
        Self {
            peer,
            stream,
            input,
            output,
            directory,
            errand: None,
            refund: 0,
            read_this_turn: 0,
            behind: false,
        }
    }

    pub fn welcome(&mut self) {
        let welcome = Control::Welcome { session: Uuid::new_v4(), credit: WINDOW as u32 };
        wire::put_control(&welcome, &mut self.output.tail);
    }

    pub fn directory(&self) -> &Directory {
        &self.directory
    }

    pub fn rehome(self) -> io::Result<Self> {
        Ok(Self { stream: self.stream.rehome()?, ..self })
    }

    /// The next call for a federation, or `None` once the federate has closed the connection.
    /// Calls for the directory are dealt with on the way.
    #[inline]
    pub fn poll_request(
        &mut self,
        cx: &mut Context<'_>,
    ) -> Poll<Result<Option<Request>, WireError>> {
        loop {
            if self.errand.is_some() {
                ready!(self.poll_errand(cx));
            }
            let Some(FromFederate { mode, call, size }) =
                FederateCodec.decode(&mut self.input.bytes)?
            else {
                if ready!(self.poll_read(cx))? == 0 {
                    return Poll::Ready(Ok(None));
                }
                continue;
            };
            let cost = if mode == Mode::Tell { size } else { 0 };
            match call {
                Ok(Call::Execution(ExecutionCall::Flush {})) => self.answer(mode, Ok(().into())),
                Ok(Call::Execution(ExecutionCall::ReportBacklog { behind })) => {
                    self.behind = behind;
                    self.answer(mode, Ok(().into()));
                }
                Ok(Call::Execution(call))
                    if !matches!(call, ExecutionCall::JoinFederationExecution { .. }) =>
                {
                    self.errand = Some((mode, Box::pin(self.directory.clone().answer(call))));
                }
                Ok(call) => return Poll::Ready(Ok(Some(Request { mode, call, cost }))),
                Err(tag) => {
                    let cause = format!("this RTI has no service {tag}; it is older than the SDK");
                    self.answer(mode, Err(Error::RTIinternalError(cause)));
                }
            }
            self.refund(cost);
        }
    }

    fn poll_errand(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if let Some((mode, errand)) = &mut self.errand {
            let (mode, outcome) = (*mode, ready!(errand.as_mut().poll(cx)));
            self.errand = None;
            self.answer(mode, outcome.as_ref().map(|_| ().into()).map_err(Error::clone));
            if let Ok(Some(report)) = outcome {
                wire::put_callback(&report, &mut self.output.tail);
            }
        }
        Poll::Ready(())
    }

    fn poll_read(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<usize>> {
        let earlier = std::mem::take(&mut self.read_this_turn);
        if earlier >= TURN {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        self.input.prepare();
        let count = ready!(poll_read_buf(self.stream.io(), cx, &mut self.input.bytes))?;
        self.input.received(count);
        self.read_this_turn = earlier + count;
        Poll::Ready(Ok(count))
    }

    /// A failed write only discards the output. The session ends when reading does, because the
    /// last calls of a federate that has exited may still be on their way in.
    pub fn poll_write(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if ready!(self.output.poll_write(self.stream.io(), cx)).is_err() {
            self.output = Output::default();
        }
        Poll::Ready(())
    }

    #[inline]
    pub fn answer(&mut self, mode: Mode, outcome: Result<Reply>) {
        let out = &mut self.output.tail;
        match (mode, outcome) {
            (Mode::Tell, Ok(_)) => {}
            (Mode::Tell, Err(error)) => wire::put_callback(&Callback::CallRefused { error }, out),
            (Mode::Ask, outcome) => wire::put_control(&Control::Answer { outcome }, out),
        }
    }

    /// Gives spent credit back, in a few large steps.
    #[inline]
    pub fn refund(&mut self, cost: usize) {
        self.refund += cost;
        if self.refund >= WINDOW / 4 {
            let bytes = std::mem::take(&mut self.refund) as u64;
            wire::put_control(&Control::Credit { bytes }, &mut self.output.tail);
        }
    }

    /// Ends the session, and tries to tell the federate why.
    pub async fn close(mut self, reason: String) {
        wire::put_callback(&Callback::ConnectionLost { reason }, &mut self.output.tail);
        // Closing a socket with unread input resets it, and a reset can discard the reason. So
        // this reads until the federate has closed its side too.
        let farewell = async {
            poll_fn(|cx| self.poll_write(cx)).await;
            let mut stream = self.stream.io();
            stream.shutdown().await?;
            tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
        };
        let _ = tokio::time::timeout(FAREWELL, farewell).await;
    }
}
