//! The byte streams that a link can run over.

use std::{
    io::{
        self,
        ErrorKind::{Interrupted, WouldBlock},
        Read, Write,
    },
    net::{Shutdown, TcpStream},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, Wake, Waker},
    thread::{self, Thread},
    time::{Duration, Instant},
};

use bytes::BytesMut;
use parking_lot::Mutex;
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    net::{RecvFlags, SendFlags, recv, send},
};
use tokio::io::{AsyncWrite, DuplexStream};
use tokio_util::io::poll_read_buf;

use super::tls::Tls;

/// Writing to a closed connection must fail, not kill the program.
const NO_SIGNAL: SendFlags = SendFlags::from_bits_retain(libc::MSG_NOSIGNAL as u32);

/// A connection that any thread can use, inside a runtime or not. Writes never block.
#[derive(Debug)]
pub enum Transport {
    Tcp {
        socket: TcpStream,
        tls: Option<Tls>,
    },
    #[cfg_attr(not(feature = "embedded"), expect(dead_code))]
    Memory(Mutex<DuplexStream>),
    #[cfg(target_os = "linux")]
    Shared(Arc<rti_shm::Pipe>),
}

impl Transport {
    /// Has the RTI at the other end of `socket`, which still blocks, share memory instead.
    #[cfg(target_os = "linux")]
    pub fn share_memory(mut socket: TcpStream, timeout: Duration) -> io::Result<Self> {
        let mut name = [0; 16];
        socket.set_read_timeout(Some(timeout))?;
        socket.write_all(&rti_protocol::wire::SHARE_MEMORY)?;
        socket.read_exact(&mut name)?;
        rti_shm::accept_invitation(&name, timeout).map(|pipe| Self::Shared(pipe.into()))
    }

    fn socket(&self) -> Option<&TcpStream> {
        if let Self::Tcp { socket, .. } = self { Some(socket) } else { None }
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Tcp { socket, tls: None } => {
                Ok(send(socket, bytes, SendFlags::DONTWAIT | NO_SIGNAL)?)
            }
            Self::Tcp { socket, tls: Some(tls) } => tls.write(socket, bytes),
            #[cfg(target_os = "linux")]
            Self::Shared(pipe) => pipe.write(bytes),
            Self::Memory(pipe) => {
                let write =
                    |cx: &mut Context<'_>| Pin::new(&mut *pipe.lock()).poll_write(cx, bytes);
                match poll_now(Waker::noop(), write) {
                    Poll::Ready(written) => written,
                    Poll::Pending => Err(WouldBlock.into()),
                }
            }
        }
    }

    /// Hands the socket what `write` has taken.
    pub fn flush(&self) -> io::Result<()> {
        match self {
            Self::Tcp { socket, tls: Some(tls) } => tls.flush(socket),
            _ => Ok(()),
        }
    }

    /// Writes the few bytes that a new connection begins with.
    pub fn open_with(&self, bytes: &[u8]) -> io::Result<()> {
        if self.write(bytes)? < bytes.len() { Err(io::ErrorKind::WriteZero.into()) } else { Ok(()) }
    }

    /// Appends more of a short answer to `buffer`. It fails at the deadline and at the end.
    pub fn read_more(&self, buffer: &mut BytesMut, deadline: Instant) -> io::Result<()> {
        match self.read_until(buffer, 64, Some(deadline))? {
            None => Err(io::ErrorKind::TimedOut.into()),
            Some(0) => Err(io::ErrorKind::UnexpectedEof.into()),
            Some(_) => Ok(()),
        }
    }

    /// Blocks until it can append to `buffer`, or gives `None` at the deadline.
    pub fn read_until(
        &self,
        buffer: &mut BytesMut,
        room: usize,
        deadline: Option<Instant>,
    ) -> io::Result<Option<usize>> {
        let (socket, tls) = match self {
            Self::Tcp { socket, tls } => (socket, tls),
            #[cfg(target_os = "linux")]
            Self::Shared(pipe) => return pipe.read_until(buffer, deadline),
            Self::Memory(pipe) => {
                let read =
                    |cx: &mut Context<'_>| poll_read_buf(Pin::new(&mut *pipe.lock()), cx, buffer);
                return block_until(deadline, read).transpose();
            }
        };
        // A plain socket blocks unless a runtime watches it, which saves a system call here.
        if tls.is_none() && deadline.is_none() {
            match read_into(socket, buffer, room, RecvFlags::empty()) {
                Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => {}
                read => return read.map(Some),
            }
        }
        loop {
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if has(socket, PollFlags::IN, left)? {
                let read = match tls {
                    None => read_into(socket, buffer, room, RecvFlags::DONTWAIT),
                    Some(tls) => tls.read(socket, buffer, room),
                };
                if !read.as_ref().is_err_and(|error| error.kind() == WouldBlock) {
                    return read.map(Some);
                }
            }
            if left.is_some_and(|left| left.is_zero()) {
                return Ok(None);
            }
        }
    }

    /// Whether the other side has closed the connection, or it has failed. It reads nothing.
    pub fn is_hung_up(&self) -> bool {
        // A failure is always reported. Elsewhere an orderly close is found by the next read.
        #[cfg(target_os = "linux")]
        const CLOSED: PollFlags = PollFlags::RDHUP;
        #[cfg(not(target_os = "linux"))]
        const CLOSED: PollFlags = PollFlags::HUP;
        #[cfg(target_os = "linux")]
        if let Self::Shared(pipe) = self {
            return pipe.is_hung_up();
        }
        self.socket()
            .is_some_and(|socket| has(socket, CLOSED, Some(Duration::ZERO)).unwrap_or(true))
    }

    /// Ends one direction or both. What has arrived can still be read.
    pub fn shut(&self, how: Shutdown) {
        // A failure means that the connection is gone already.
        match self {
            Self::Tcp { socket, .. } => drop(socket.shutdown(how)),
            #[cfg(target_os = "linux")]
            Self::Shared(pipe) => drop(pipe.finish()),
            Self::Memory(pipe) => {
                drop(poll_now(Waker::noop(), |cx| Pin::new(&mut *pipe.lock()).poll_shutdown(cx)));
            }
        }
    }
}

fn has(socket: &TcpStream, event: PollFlags, timeout: Option<Duration>) -> io::Result<bool> {
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    match poll(&mut [PollFd::new(socket, event)], timeout.as_ref()) {
        Err(rustix::io::Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

fn read_into(
    socket: &TcpStream,
    buffer: &mut BytesMut,
    room: usize,
    flags: RecvFlags,
) -> io::Result<usize> {
    let start = buffer.len();
    buffer.resize(start + room, 0);
    let read =
        recv(socket, &mut buffer[start..], flags).map(|read| read.0).map_err(io::Error::from);
    buffer.truncate(start + read.as_ref().unwrap_or(&0));
    read
}

/// Polls, with the thread asleep in between. `None` at the deadline.
pub fn block_until<T>(
    deadline: Option<Instant>,
    mut poll: impl FnMut(&mut Context<'_>) -> Poll<T>,
) -> Option<T> {
    let waker = Arc::new(Unpark(thread::current())).into();
    loop {
        if let Poll::Ready(outcome) = poll_now(&waker, &mut poll) {
            return Some(outcome);
        }
        match deadline {
            None => thread::park(),
            Some(deadline) => {
                thread::park_timeout(deadline.checked_duration_since(Instant::now())?)
            }
        }
    }
}

/// Polls once, outside the budget of any Tokio task that this thread is in the middle of.
fn poll_now<T>(waker: &Waker, poll: impl FnMut(&mut Context<'_>) -> Poll<T>) -> Poll<T> {
    let once = std::pin::pin!(tokio::task::unconstrained(std::future::poll_fn(poll)));
    once.poll(&mut Context::from_waker(waker))
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
