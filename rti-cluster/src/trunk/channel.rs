//! One end of a channel: a stream of bytes each way with flow control of its own, and notes beside it.

use std::{
    collections::VecDeque,
    future::poll_fn,
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use bytes::{Buf, Bytes};
use rti_protocol::session::Output;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    sync::mpsc,
};

use super::{
    Framing, Trunk,
    batch::{ChannelId, Posted, Signal},
};
use crate::NodeId;

/// No more is sent while this much has not been taken.
const WINDOW: usize = 2 << 20;

/// A piece of output is cut only if it is larger than this, because whole frames are easier to share.
const PIECE: usize = 4 << 20;

/// A channel to another node. It breaks only when one end drops it or is struck off. One task must do
/// both its reading and its writing.
pub struct Channel {
    trunk: Arc<Trunk>,
    id: ChannelId,
    framing: Option<Framing>,
    signals: mpsc::UnboundedReceiver<Signal>,
    notes: VecDeque<Bytes>,
    data: VecDeque<Bytes>,
    under_way: usize,
    /// Taken, and not yet credited.
    taken: usize,
    has_ended: bool,
    /// The reader has come to that end.
    is_exhausted: bool,
    is_closed: bool,
}

impl std::fmt::Debug for Channel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Channel").field(&self.trunk.peer).field(&self.id).finish()
    }
}

fn broken() -> io::Error {
    io::Error::new(io::ErrorKind::ConnectionReset, "the other node has let go of the connection")
}

impl Channel {
    pub(super) fn new(trunk: &Arc<Trunk>, id: ChannelId) -> Self {
        let (sender, signals) = mpsc::unbounded_channel();
        trunk.channels.lock().iter_mut().for_each(|all| drop(all.insert(id, sender.clone())));
        Self {
            trunk: trunk.clone(),
            id,
            framing: None,
            signals,
            notes: VecDeque::new(),
            data: VecDeque::new(),
            under_way: 0,
            taken: 0,
            has_ended: false,
            is_exhausted: false,
            is_closed: false,
        }
    }

    /// The node at the other end.
    pub fn peer(&self) -> NodeId {
        self.trunk.peer
    }

    /// Whether nothing more can come.
    pub fn is_closed(&self) -> bool {
        self.is_closed || self.signals.is_closed()
    }

    /// From now on this end sends frames, whose payloads other channels may send too.
    pub fn share_payloads(&mut self, framing: Framing) {
        self.framing = Some(framing);
    }

    pub(super) fn post(&self, signal: Signal) {
        self.trunk.post(Posted { channel: self.id, framing: self.framing, signal });
    }

    /// Sends a note of any size. It needs no credit.
    pub fn send_note(&self, note: impl Into<Bytes>) {
        self.post(Signal::Note(note.into()));
    }

    /// Says that this end has no more data.
    pub fn end(&self) {
        self.post(Signal::End);
    }

    fn listen(&mut self, cx: &mut Context<'_>) {
        while !self.is_closed
            && let Poll::Ready(signal) = self.signals.poll_recv(cx)
        {
            match signal {
                Some(Signal::Note(note)) => self.notes.push_back(note),
                Some(Signal::Data(data)) => self.data.push_back(data),
                Some(Signal::Credit(bytes)) => self.under_way -= bytes,
                Some(Signal::End) => self.has_ended = true,
                Some(Signal::Open | Signal::Close) | None => self.is_closed = true,
            }
        }
    }

    /// The next note, or `None` once the channel is closed.
    pub fn poll_note(&mut self, cx: &mut Context<'_>) -> Poll<Option<Bytes>> {
        self.listen(cx);
        match self.notes.pop_front() {
            None if !self.is_closed => Poll::Pending,
            note => Poll::Ready(note),
        }
    }

    /// The same.
    pub async fn note(&mut self) -> Option<Bytes> {
        poll_fn(|cx| self.poll_note(cx)).await
    }

    /// At most `most` more bytes, or `None` at their end. It fails if the channel closes before that.
    pub fn poll_data(
        &mut self,
        cx: &mut Context<'_>,
        most: usize,
    ) -> Poll<io::Result<Option<Bytes>>> {
        self.listen(cx);
        let Some(first) = self.data.front_mut() else {
            self.is_exhausted = self.has_ended;
            return match (self.has_ended, self.is_closed) {
                (true, _) => Poll::Ready(Ok(None)),
                (_, true) => Poll::Ready(Err(broken())),
                _ => Poll::Pending,
            };
        };
        let data = first.split_to(most.min(first.len()));
        self.data.pop_front_if(|first| !first.has_remaining());
        self.taken += data.len();
        if self.taken >= WINDOW / 4 {
            let bytes = std::mem::take(&mut self.taken);
            self.post(Signal::Credit(bytes));
        }
        Poll::Ready(Ok(Some(data)))
    }

    fn poll_credit(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.listen(cx);
        match self.is_closed {
            true => Poll::Ready(Err(broken())),
            false if self.under_way < WINDOW => Poll::Ready(Ok(())),
            false => Poll::Pending,
        }
    }

    fn send(&mut self, data: Bytes) {
        self.under_way += data.len();
        self.post(Signal::Data(data));
    }

    /// Sends until nothing is left, without copying.
    pub fn poll_send(&mut self, cx: &mut Context<'_>, output: &mut Output) -> Poll<io::Result<()>> {
        while !output.is_empty() {
            ready!(self.poll_credit(cx))?;
            output.take(PIECE).into_iter().for_each(|data| self.send(data));
        }
        Poll::Ready(Ok(()))
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        // Having heard the other end out, this one leaves in order.
        if self.is_exhausted {
            self.end();
        }
        self.trunk.channels.lock().iter_mut().for_each(|all| drop(all.remove(&self.id)));
        self.post(Signal::Close);
    }
}

impl AsyncRead for Channel {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let data = self.poll_data(cx, buffer.remaining());
        data.map_ok(|data| buffer.put_slice(&data.unwrap_or_default()))
    }
}

impl AsyncWrite for Channel {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        ready!(self.poll_credit(cx))?;
        let bytes = &bytes[..bytes.len().min(PIECE)];
        if !bytes.is_empty() {
            self.send(Bytes::copy_from_slice(bytes));
        }
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.end();
        Poll::Ready(Ok(()))
    }
}
