//! A pipe on a Tokio runtime.

use std::{
    io::{self, ErrorKind::WouldBlock},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    thread,
    time::Instant,
};

use tokio::{
    io::{AsyncRead, AsyncWrite, Interest, ReadBuf},
    net::UnixStream,
};

use crate::{Pipe, pipe::SPIN};

/// A pipe whose bell the runtime watches. Reading and writing must have the same waker.
#[derive(Debug)]
pub struct Watched {
    pipe: Arc<Pipe>,
    bell: UnixStream,
    /// When it last read or wrote anything.
    active: Instant,
}

impl Watched {
    /// Has the current runtime watch `pipe`.
    pub fn new(pipe: Arc<Pipe>) -> io::Result<Self> {
        Ok(Self {
            bell: UnixStream::from_std(pipe.bell.try_clone()?)?,
            pipe,
            active: Instant::now(),
        })
    }

    /// The same pipe, watched by the current runtime.
    pub fn rehomed(&self) -> io::Result<Self> {
        Self::new(self.pipe.clone())
    }

    /// Waits for the bell. True if the other side has ended.
    fn poll_bell(&self, cx: &mut Context<'_>) -> Poll<io::Result<bool>> {
        ready!(self.bell.poll_read_ready(cx))?;
        // It may have rung for the other direction.
        cx.waker().wake_by_ref();
        Poll::Ready(Ok(self.bell.try_io(Interest::READABLE, || self.pipe.hush()).is_ok()))
    }
}

impl AsyncRead for Watched {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let mut has_ended = false;
        while self.pipe.try_read(buffer).is_none() && !has_ended {
            if self.active.elapsed() < SPIN {
                thread::yield_now();
                cx.waker().wake_by_ref();
                return Poll::Pending;
            }
            let ring = self.pipe.incoming();
            ring.marks.reader_sleeps.set(1);
            has_ended = ring.is_empty() && ready!(self.poll_bell(cx))?;
        }
        self.active = Instant::now();
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Watched {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let mut is_announced = false;
        loop {
            match self.pipe.write(bytes) {
                Err(error) if error.kind() == WouldBlock => {}
                written => {
                    self.active = Instant::now();
                    return Poll::Ready(written);
                }
            }
            if is_announced && ready!(self.poll_bell(cx))? {
                return Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()));
            }
            self.pipe.outgoing().marks.writer_sleeps.set(1);
            is_announced = true;
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(self.pipe.finish())
    }
}
