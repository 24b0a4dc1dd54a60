//! The byte streams that a link can run over.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpStream},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, Wake, Waker},
    thread::{self, Thread},
    time::Instant,
};

use bytes::BytesMut;
use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tokio::io::{AsyncWrite, DuplexStream};
use tokio_util::io::poll_read_buf;

/// A connection that any thread can use, inside a runtime or not. Writes never block.
#[derive(Debug)]
pub enum Transport {
    Tcp(TcpStream),
    #[cfg_attr(not(feature = "embedded"), expect(dead_code))]
    Memory(Mutex<DuplexStream>),
}

impl Transport {
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Tcp(socket) => (&*socket).write(bytes),
            Self::Memory(pipe) => {
                match poll_now(Waker::noop(), |cx| {
                    Pin::new(&mut *pipe.lock()).poll_write(cx, bytes)
                }) {
                    Poll::Ready(written) => written,
                    Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
                }
            }
        }
    }

    /// Blocks until it can append to `buffer`, or gives `None` at the deadline.
    pub fn read_until(
        &self,
        buffer: &mut BytesMut,
        room: usize,
        deadline: Option<Instant>,
    ) -> io::Result<Option<usize>> {
        loop {
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let count = match self {
                Self::Tcp(socket) => {
                    let timeout = left.and_then(|left| Timespec::try_from(left).ok());
                    match poll(&mut [PollFd::new(socket, PollFlags::IN)], timeout.as_ref()) {
                        Ok(0) | Err(rustix::io::Errno::INTR) => None,
                        Ok(_) => read_ready(socket, buffer, room)?,
                        Err(error) => return Err(error.into()),
                    }
                }
                Self::Memory(pipe) => {
                    let waker = Arc::new(Unpark(thread::current())).into();
                    match poll_now(&waker, |cx| {
                        poll_read_buf(Pin::new(&mut *pipe.lock()), cx, buffer)
                    })? {
                        Poll::Ready(count) => Some(count),
                        Poll::Pending => {
                            left.map_or_else(thread::park, thread::park_timeout);
                            None
                        }
                    }
                }
            };
            if count.is_some() || left.is_some_and(|left| left.is_zero()) {
                return Ok(count);
            }
        }
    }

    /// Tells the RTI that nothing more is coming.
    pub fn finish(&self) {
        // A failure means that the connection is gone already.
        match self {
            Self::Tcp(socket) => drop(socket.shutdown(Shutdown::Write)),
            Self::Memory(pipe) => {
                drop(poll_now(Waker::noop(), |cx| Pin::new(&mut *pipe.lock()).poll_shutdown(cx)));
            }
        }
    }
}

fn read_ready(
    mut socket: &TcpStream,
    buffer: &mut BytesMut,
    room: usize,
) -> io::Result<Option<usize>> {
    let start = buffer.len();
    buffer.resize(start + room, 0);
    let read = socket.read(&mut buffer[start..]);
    buffer.truncate(start + read.as_ref().unwrap_or(&0));
    match read {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
        read => read.map(Some),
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
