//! One side of a pipe.

use std::{
    io::{self, ErrorKind::WouldBlock, Read},
    net::Shutdown,
    os::unix::net::UnixStream,
    thread,
    time::{Duration, Instant},
};

use bytes::BufMut;
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::Errno,
    net::{SendFlags, send},
};

use crate::rings::{Ring, Rings};

/// How long a reader keeps looking before it sleeps. Waking a core that has gone idle takes about as
/// long. It gives way to other threads meanwhile.
pub(crate) const SPIN: Duration = Duration::from_micros(50);

/// One side of a pipe. One thread may read while another writes. Writing never blocks.
#[derive(Debug)]
pub struct Pipe {
    rings: Rings,
    is_host: bool,
    /// A byte on it says "look again", and its end that no more will come.
    pub(crate) bell: UnixStream,
}

impl Pipe {
    pub(crate) fn new(rings: Rings, is_host: bool, bell: UnixStream) -> io::Result<Self> {
        bell.set_nonblocking(true)?;
        Ok(Self { rings, is_host, bell })
    }

    pub(crate) fn incoming(&self) -> Ring<'_> {
        self.rings.ring(self.is_host)
    }

    pub(crate) fn outgoing(&self) -> Ring<'_> {
        self.rings.ring(!self.is_host)
    }

    /// Writes some of `bytes`, or fails with `WouldBlock`.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let ring = self.outgoing();
        let count = ring.write(bytes);
        // A full ring may be that of a reader that has died, which only the bell can tell.
        if ring.marks.reader_sleeps.take() || count == 0 {
            self.ring_bell()?;
        }
        if count == 0 { Err(WouldBlock.into()) } else { Ok(count) }
    }

    fn ring_bell(&self) -> io::Result<()> {
        match send(&self.bell, &[0], SendFlags::NOSIGNAL) {
            // It is ringing already.
            Ok(_) | Err(Errno::AGAIN) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    pub(crate) fn try_read(&self, into: &mut impl BufMut) -> Option<usize> {
        let ring = self.incoming();
        let count = ring.read(into);
        if count > 0 && ring.marks.writer_sleeps.take() {
            // A writer that has died needs no room, and what it wrote is still to be read.
            let _ = self.ring_bell();
        }
        (count > 0).then_some(count)
    }

    /// Silences the bell. It fails with `WouldBlock`, unless the other side has ended.
    pub(crate) fn hush(&self) -> io::Result<()> {
        loop {
            match (&self.bell).read(&mut [0; 256]) {
                Ok(1..) => {}
                Err(error) if error.kind() == WouldBlock => return Err(error),
                _ => return Ok(()),
            }
        }
    }

    /// Blocks until it can read, and gives 0 at the end. `None` means that the deadline came first.
    pub fn read_until(
        &self,
        into: &mut impl BufMut,
        deadline: Option<Instant>,
    ) -> io::Result<Option<usize>> {
        let mut began = None;
        loop {
            if let read @ Some(_) = self.try_read(into) {
                return Ok(read);
            }
            let now = Instant::now();
            let left = deadline.map(|deadline| deadline.saturating_duration_since(now));
            if now < *began.get_or_insert(now) + SPIN && left != Some(Duration::ZERO) {
                thread::yield_now();
                continue;
            }
            if self.hush().is_ok() {
                return Ok(self.try_read(into).or(Some(0)));
            }
            if left == Some(Duration::ZERO) {
                return Ok(None);
            }
            let ring = self.incoming();
            ring.marks.reader_sleeps.set(1);
            if ring.is_empty() {
                let timeout = left.and_then(|left| Timespec::try_from(left).ok());
                match poll(&mut [PollFd::new(&self.bell, PollFlags::IN)], timeout.as_ref()) {
                    Ok(_) | Err(Errno::INTR) => {}
                    Err(error) => return Err(error.into()),
                }
            }
        }
    }

    /// Whether the other side has ended. It reads nothing.
    pub fn is_hung_up(&self) -> bool {
        let bell = &mut [PollFd::new(&self.bell, PollFlags::RDHUP)];
        poll(bell, Some(&Timespec::default())).is_ok_and(|ready| ready > 0)
    }

    /// Tells the other side that nothing more is coming. What has been written still reaches it.
    pub fn finish(&self) -> io::Result<()> {
        self.bell.shutdown(Shutdown::Write)
    }
}
