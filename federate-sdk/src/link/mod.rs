//! The connection to the RTI. It is the only place where the async and the blocking API differ:
//! waiting for input either yields to the runtime or blocks the thread.

mod address;
mod clock;
mod flusher;
mod framing;
mod outlet;
mod pulse;
mod tls;
mod transport;

use std::{
    future::poll_fn,
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};

use bytes::{Buf, BytesMut};
use tokio::{io::Interest, net::TcpStream};
use tokio_util::io::poll_read_buf;

pub use self::{address::Address, outlet::Urgency};
use self::{
    outlet::{Leg, Outlet},
    transport::{Transport, block_until},
};
use crate::client::Client;

/// How long the RTI gets to accept a connection, and again to answer its greeting.
pub const HANDSHAKE: Duration = Duration::from_secs(10);

/// How long a federate that is dropped or exits waits for an RTI that makes no progress.
pub const FAREWELL: Duration = Duration::from_secs(5);

/// The receiving half, and a handle to the sending one.
#[derive(Debug)]
pub struct Link {
    pub outlet: Arc<Outlet>,
    transport: Arc<Transport>,
    /// Why `transport` has no more to read.
    ended: Option<String>,
    /// How many of the RTI's bytes have been read, each counted once.
    received: u64,
    /// How many of those the present connection has yet to bring again.
    repeated: u64,
    blocks: bool,
    /// The runtime's own handle to the socket.
    watched: Option<TcpStream>,
    #[cfg(target_os = "linux")]
    watched_pipe: Option<rti_shm::Watched>,
}

impl Link {
    /// Opens a blocking link.
    pub fn open(address: Address) -> io::Result<Self> {
        let (transport, node) = address.dial(0, HANDSHAKE)?;
        let transport = Arc::new(transport);
        Ok(Self {
            outlet: Outlet::open(address, node, transport.clone())?,
            transport,
            ended: None,
            received: 0,
            repeated: 0,
            blocks: true,
            watched: None,
            #[cfg(target_os = "linux")]
            watched_pipe: None,
        })
    }

    /// Opens a link that waits on the current runtime.
    pub async fn open_async(address: Address) -> io::Result<Self> {
        // Resolving a host name blocks, and Tokio would use the same pool for it.
        let link = tokio::task::spawn_blocking(|| Self::open(address)).await??;
        Ok(Self { blocks: false, ..link })
    }

    pub fn block_from_now_on(&mut self) {
        self.blocks = true;
    }

    /// Writes what is buffered and reads once. False if the deadline came first.
    pub async fn receive(&mut self, client: &mut Client, deadline: Option<Instant>) -> bool {
        if self.blocks {
            return self.receive_blocking(client, deadline);
        }
        // A timer would wait for its next tick, which is a millisecond away.
        if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            tokio::task::consume_budget().await;
            return self.receive_blocking(client, deadline);
        }
        let receive = poll_fn(|cx| self.poll_receive(cx, client));
        match deadline {
            None => receive.await,
            Some(deadline) => {
                return tokio::time::timeout_at(deadline.into(), receive).await.is_ok();
            }
        }
        true
    }

    pub fn receive_blocking(&mut self, client: &mut Client, deadline: Option<Instant>) -> bool {
        self.outlet.listen(self.received, client);
        if self.ended.is_some() {
            return block_until(deadline, |cx| self.poll_successor(cx, client)).is_some();
        }
        let room = client.input.prepare();
        let read = self.transport.read_until(&mut client.input.bytes, room, deadline);
        read.transpose().map(|read| self.note(read, client)).is_some()
    }

    pub fn poll_receive(&mut self, cx: &mut Context<'_>, client: &mut Client) -> Poll<()> {
        self.outlet.listen(self.received, client);
        if self.ended.is_some() {
            return self.poll_successor(cx, client);
        }
        let room = client.input.prepare();
        let read = ready!(self.poll_read(cx, &mut client.input.bytes, room));
        self.note(read, client);
        Poll::Ready(())
    }

    fn poll_read(
        &mut self,
        cx: &mut Context<'_>,
        input: &mut BytesMut,
        room: usize,
    ) -> Poll<io::Result<usize>> {
        let (socket, tls) = match &*self.transport {
            Transport::Tcp { socket, tls } => (socket, tls),
            #[cfg(target_os = "linux")]
            Transport::Shared(pipe) => {
                let watched = match &mut self.watched_pipe {
                    Some(watched) => watched,
                    unwatched => unwatched.insert(rti_shm::Watched::new(pipe.clone())?),
                };
                return poll_read_buf(Pin::new(watched), cx, input);
            }
            Transport::Memory(pipe) => {
                return poll_read_buf(Pin::new(&mut *pipe.lock()), cx, input);
            }
        };
        let watched = match &mut self.watched {
            Some(watched) => watched,
            unwatched => {
                socket.set_nonblocking(true)?;
                unwatched.insert(TcpStream::from_std(socket.try_clone()?)?)
            }
        };
        let Some(tls) = tls else { return poll_read_buf(Pin::new(watched), cx, input) };
        loop {
            ready!(watched.poll_read_ready(cx))?;
            match watched.try_io(Interest::READABLE, || tls.read(socket, input, room)) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                read => return Poll::Ready(read),
            }
        }
    }

    fn note(&mut self, read: io::Result<usize>, client: &mut Client) {
        match read {
            Ok(0) => self.ended = Some(outlet::CLOSED.into()),
            Ok(count) => self.take(count, client),
            Err(error) => self.ended = Some(outlet::failed(&error)),
        }
    }

    /// The last `count` bytes of the input have just arrived.
    fn take(&mut self, count: usize, client: &mut Client) {
        client.input.received(count);
        let repeated = self.repeated.min(count as u64);
        (self.repeated, self.received) =
            (self.repeated - repeated, self.received + count as u64 - repeated);
        if repeated > 0 {
            let input = &mut client.input.bytes;
            let mut arrived = input.split_off(input.len() - count);
            arrived.advance(repeated as usize);
            input.unsplit(arrived);
        }
    }

    fn poll_successor(&mut self, cx: &mut Context<'_>, client: &mut Client) -> Poll<()> {
        let cause = self.ended.as_deref().unwrap_or_default();
        match ready!(self.outlet.poll_successor(cx, &self.transport, cause)) {
            Ok(Leg { transport, from, first }) => {
                (self.transport, self.ended, self.watched) = (transport, None, None);
                #[cfg(target_os = "linux")]
                self.watched_pipe.take();
                self.repeated = from.map_or(0, |from| self.received - from);
                client.resumed();
                client.input.bytes.extend_from_slice(&first);
                self.take(first.len(), client);
            }
            Err(cause) => client.lose(cause),
        }
        Poll::Ready(())
    }
}
