//! The connection to the RTI. It is the only place where the async and the blocking API differ:
//! waiting for input either yields to the runtime or blocks the thread.

mod address;
mod flusher;
mod outlet;
mod transport;

use std::{
    future::poll_fn,
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};

use rti_protocol::wire::{Intake, KEEPALIVE};
use socket2::{SockRef, TcpKeepalive};
use tokio_util::io::poll_read_buf;

pub use self::{address::Address, outlet::Urgency};
use self::{address::Place, outlet::Outlet, transport::Transport};

/// How long the RTI gets to accept a connection, and again to answer its greeting.
pub const HANDSHAKE: Duration = Duration::from_secs(10);

/// How long a federate that is dropped or exits waits for an RTI that makes no progress.
pub const FAREWELL: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub struct Link {
    pub outlet: Arc<Outlet>,
    waiting: Waiting,
    /// Keeps an embedded RTI running.
    _address: Address,
}

#[derive(Debug)]
enum Waiting {
    Block,
    /// With the runtime's own handle to the socket, if there is one.
    Yield(Option<tokio::net::TcpStream>),
}

impl Link {
    /// Opens a blocking link.
    pub fn open(address: Address) -> io::Result<Self> {
        let transport = match &address.0 {
            Place::Tcp(address) => {
                let socket = address::connect_tcp(address, HANDSHAKE)?;
                socket.set_nodelay(true)?;
                SockRef::from(&socket).set_tcp_keepalive(
                    &TcpKeepalive::new().with_time(KEEPALIVE).with_interval(KEEPALIVE),
                )?;
                socket.set_nonblocking(true)?;
                Transport::Tcp(socket)
            }
            #[cfg(feature = "embedded")]
            Place::Embedded(rti) => Transport::Memory(rti.connect().into()),
        };
        Ok(Self { outlet: Outlet::open(transport)?, waiting: Waiting::Block, _address: address })
    }

    /// Opens a link that waits on the current runtime.
    pub async fn open_async(address: Address) -> io::Result<Self> {
        // Resolving a host name blocks, and Tokio would use the same pool for it.
        let mut link = tokio::task::spawn_blocking(|| Self::open(address)).await??;
        link.waiting = Waiting::Yield(match &link.outlet.transport {
            Transport::Tcp(socket) => Some(tokio::net::TcpStream::from_std(socket.try_clone()?)?),
            Transport::Memory(_) => None,
        });
        Ok(link)
    }

    pub fn block_from_now_on(&mut self) {
        self.waiting = Waiting::Block;
    }

    /// Writes what is buffered and reads once. `None` means that the deadline came first.
    pub async fn receive(
        &mut self,
        input: &mut Intake,
        deadline: Option<Instant>,
    ) -> io::Result<Option<usize>> {
        match (&self.waiting, deadline) {
            (Waiting::Block, _) => self.receive_blocking(input, deadline),
            (_, None) => poll_fn(|cx| self.poll_receive(cx, input)).await.map(Some),
            (_, Some(deadline)) => {
                let receive = poll_fn(|cx| self.poll_receive(cx, input));
                tokio::time::timeout_at(deadline.into(), receive).await.ok().transpose()
            }
        }
    }

    pub fn receive_blocking(
        &mut self,
        input: &mut Intake,
        deadline: Option<Instant>,
    ) -> io::Result<Option<usize>> {
        self.outlet.flush();
        let room = input.prepare();
        let count = self.outlet.transport.read_until(&mut input.bytes, room, deadline)?;
        Ok(count.inspect(|&count| input.received(count)))
    }

    pub fn poll_receive(
        &mut self,
        cx: &mut Context<'_>,
        input: &mut Intake,
    ) -> Poll<io::Result<usize>> {
        self.outlet.flush();
        input.prepare();
        let count = ready!(match (&mut self.waiting, &self.outlet.transport) {
            (Waiting::Yield(Some(socket)), _) =>
                poll_read_buf(Pin::new(socket), cx, &mut input.bytes),
            (_, Transport::Memory(pipe)) =>
                poll_read_buf(Pin::new(&mut *pipe.lock()), cx, &mut input.bytes),
            (_, Transport::Tcp(_)) =>
                unreachable!("an async link has the runtime watch its socket"),
        })?;
        input.received(count);
        Poll::Ready(Ok(count))
    }
}
