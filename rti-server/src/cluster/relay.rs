//! An edge's part in a session: passing bytes between the federate's connection and the node that has
//! the session, and going on from the very byte when that changes.

use std::{
    future::poll_fn,
    sync::atomic::Ordering::Relaxed,
    task::{Context, Poll},
};

use bytes::Bytes;
use rti_cluster::{Channel, Framing, NodeId};
use rti_protocol::{
    session::{Output, Refusal},
    wire::KEEPALIVE,
};
use tokio::time::timeout;

use super::{
    Node,
    requests::{Request, decode},
};
use crate::{
    connection::{Buffers, Claim, Connection, Graces, Leftovers, Line, Resumption},
    stream::{Stream, Word},
};

/// No more is taken from the session while this much waits for the federate.
const BACKLOG: usize = 256 << 10;

struct Relay {
    node: Node,
    /// The federate's connection. If that breaks, it resumes by itself.
    line: Line,
    /// Their output is numbered as the session's is.
    buffers: Buffers,
    /// What the federate has sent, until the session's journal has it.
    input: Output,
    /// The federate's own until that is answered, and then the edge's.
    claim: Claim,
    /// The federate's side has ended.
    has_ended: bool,
}

/// Why a channel is of no more use.
enum Parting {
    /// The session is done with this connection.
    Over,
    Refused(Refusal),
    /// The session may be somewhere else.
    Broken,
}

impl Node {
    /// Becomes the edge of a session that has left for `destination`, or for some other node.
    pub fn relay(&self, connection: &mut Connection, destination: Option<NodeId>) {
        let Some((stream, ahead)) = connection.let_go() else { return };
        let session = &connection.session;
        let mut relay = Relay::new(self, stream, ahead, Claim::Edge(session.place()));
        relay.input = Output::at(session.received());
        relay.buffers.output = Output::at(session.place().received);
        self.cluster.runtime().spawn(relay.run(destination));
    }

    /// Finds the session that a federate wants to go on with.
    pub fn resume(&self, Resumption { stream, claim, .. }: Resumption) {
        self.cluster.runtime().spawn(Relay::new(self, stream, Vec::new(), claim).run(None));
    }

    /// How many connections are passed on.
    pub fn relay_count(&self) -> usize {
        self.relays.load(Relaxed)
    }
}

impl Relay {
    fn new(node: &Node, stream: Stream, ahead: Vec<u8>, claim: Claim) -> Self {
        let mut line = Line::new(Graces::default());
        line.go_on(stream, ahead);
        node.relays.fetch_add(1, Relaxed);
        let (node, buffers, input) = (node.clone(), Buffers::default(), Output::default());
        Self { node, line, buffers, input, claim, has_ended: false }
    }

    async fn run(mut self, mut known: Option<NodeId>) {
        // One that stays with the old runtime works all the same, through a thread hop.
        _ = self.line.stream().map(Stream::rehome);
        let refusal = loop {
            let holder = match known.take() {
                Some(node) => node,
                None => match self.node.seek(self.claim.session()).await {
                    Ok(Some(node)) => node,
                    Ok(None) => break Refusal::UnknownSession,
                    Err(_expelled) => return,
                },
            };
            match &mut self.claim {
                Claim::Edge(place) => place.received = self.buffers.output.end(),
                // The federate has tired of waiting, and may have come much further by another way.
                _ if self.line.stream().is_none_or(Stream::is_abandoned) => return,
                _ => {}
            }
            if holder == self.node.cluster.id() {
                match self.node.directory.sessions().reach(self.claim.session()).await {
                    Some(session) => return drop(session.send(self.resumption())),
                    None => continue,
                }
            }
            match self.carry(holder).await {
                Parting::Over => return self.line.close(&mut self.buffers).await,
                Parting::Refused(refusal) => break refusal,
                Parting::Broken => {}
            }
        };
        self.resumption().refuse(refusal).await;
    }

    /// The connection, for a session on this node to have directly.
    fn resumption(&mut self) -> Resumption {
        let ended = || (Stream::Ended(tokio::io::empty()), Vec::new());
        let (stream, mut output) = self.line.let_go().unwrap_or_else(ended);
        self.buffers.output.unwritten().for_each(|piece| output.extend(piece));
        let leftovers = Leftovers { input: std::mem::take(&mut self.input), output };
        let leftovers = matches!(self.claim, Claim::Edge(_)).then(|| leftovers.into());
        Resumption { stream, claim: self.claim, leftovers }
    }

    async fn carry(&mut self, holder: NodeId) -> Parting {
        let certificate = self.line.stream().and_then(|it| it.certificate());
        let certificate = certificate.map(|it| Bytes::copy_from_slice(it));
        let attach = Request::Attach { claim: self.claim, certificate };
        let mut channel = self.node.open(holder, &attach);
        match channel.note().await.and_then(|note| decode(&note)) {
            Some(Word::Attached { place, taken, answer }) => {
                if !matches!(std::mem::replace(&mut self.claim, Claim::Edge(place)), Claim::Edge(_))
                {
                    (self.input, self.buffers.output) =
                        (Output::at(taken), Output::at(place.received));
                    if let Some((mut stream, _)) = self.line.let_go() {
                        stream.trust();
                        self.line.go_on(stream, answer.into());
                    }
                }
                if let Err(refusal) = self.input.rewind(taken) {
                    return Parting::Refused(refusal);
                }
            }
            Some(Word::Refused(refusal)) => return Parting::Refused(refusal),
            _ => return Parting::Broken,
        }
        let mut has_told_of_end = false;
        loop {
            let pass_on = poll_fn(|cx| {
                self.pass_input(cx, &mut channel, &mut has_told_of_end);
                self.pass_output(cx, &mut channel)
            });
            match timeout(KEEPALIVE, pass_on).await {
                Ok(parting) => return parting,
                Err(_) => _ = self.line.take_pulse(),
            }
        }
    }

    fn pass_input(
        &mut self,
        cx: &mut Context<'_>,
        channel: &mut Channel,
        has_told_of_end: &mut bool,
    ) {
        while let Poll::Ready(Some(note)) = channel.poll_note(cx) {
            if let Some(Word::Kept(position)) = decode(&note) {
                self.input.forget(position);
            }
        }
        while let Poll::Ready(Ok(())) = channel.poll_send(cx, &mut self.input) {
            if self.has_ended {
                if !std::mem::replace(has_told_of_end, true) {
                    channel.end();
                }
                return;
            }
            self.has_ended = match self.line.poll_read(cx, &mut self.buffers) {
                Poll::Ready(read) => read.is_err(),
                // A federate that leaves takes the close for a sign that all it sent has been handled.
                Poll::Pending if self.line.outlast_input() => true,
                Poll::Pending => return,
            };
            self.input.share(self.buffers.input.bytes.split().freeze());
            // Pitch's C++ client leaves Nagle's algorithm on, so its next call may wait for this.
            if matches!(self.claim, Claim::Edge(it) if matches!(it.framing(), Framing::FederateProtocol))
            {
                self.line.stream().into_iter().for_each(Stream::acknowledge);
            }
        }
    }

    fn pass_output(&mut self, cx: &mut Context<'_>, channel: &mut Channel) -> Poll<Parting> {
        loop {
            let mut outcome = None;
            // A federate that does not read must not keep its edge from following the session.
            while outcome.is_none() && (self.buffers.output.len() < BACKLOG || channel.is_closed())
            {
                match channel.poll_data(cx, usize::MAX) {
                    Poll::Ready(Ok(Some(data))) => self.buffers.output.share(data),
                    Poll::Ready(Ok(None)) => outcome = Some(Poll::Ready(Parting::Over)),
                    Poll::Ready(Err(_)) => outcome = Some(Poll::Ready(Parting::Broken)),
                    Poll::Pending => outcome = Some(Poll::Pending),
                }
            }
            let written = self.line.poll_write(cx, &mut self.buffers);
            let output = &mut self.buffers.output;
            output.forget(output.written());
            match outcome {
                Some(outcome) => return outcome,
                None if written.is_pending() => return Poll::Pending,
                None => {}
            }
        }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.node.relays.fetch_sub(1, Relaxed);
    }
}
