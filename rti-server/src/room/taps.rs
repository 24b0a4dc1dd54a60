//! Handing a federation's traffic to readers on other threads, a turn's worth at a time.

use std::{
    io,
    sync::Arc,
    task::Waker,
    time::{Duration, SystemTime},
};

use parking_lot::Mutex;
use rti_core::{ByTap, Federation};
use rti_protocol::tap::{Batch, Event};
use tokio::sync::Notify;

/// A reader is woken for this many bytes. For fewer it looks by itself, which costs the room nothing.
const WORTH_WAKING: usize = 256 << 10;

/// How often it looks.
const PERIOD: Duration = Duration::from_millis(50);

/// With this many bytes unread, a lossless tap holds up senders and a lossy one skips.
const FULL: usize = 16 << 20;

/// What spends no credit cannot be held up, so a lossless tap is given up at this many.
const HOPELESS: usize = 1 << 30;

/// What a tap does about a reader that cannot keep up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fidelity {
    /// It slows the senders.
    Lossless,
    /// It leaves out messages, and says how many. It also samples any flood.
    Lossy,
}

/// The reading end of a tap. Dropping it closes the tap.
#[derive(Debug)]
pub struct Tap(Arc<Pipe>);

#[derive(Debug)]
struct Pipe {
    queue: Mutex<Queue>,
    bell: Notify,
    room: Waker,
}

#[derive(Debug, Default)]
struct Queue {
    batches: Vec<Arc<Batch>>,
    size: usize,
    /// The other end is gone.
    is_closed: bool,
    /// Why it ends although the federation goes on.
    failure: Option<&'static str>,
}

/// The room's end of a tap.
struct Feed {
    pipe: Arc<Pipe>,
    fidelity: Fidelity,
    /// The messages that the reader has missed, if it needs an overview before it can follow.
    missed: Option<u64>,
}

#[derive(Default)]
pub struct Taps(Vec<Feed>);

impl Tap {
    /// The batches that are there now.
    pub fn take(&self) -> Vec<Arc<Batch>> {
        let mut queue = self.0.queue.lock();
        if std::mem::take(&mut queue.size) >= FULL {
            self.0.room.wake_by_ref();
        }
        std::mem::take(&mut queue.batches)
    }

    /// Waits until it is worth taking batches, and for a moment at most. Gives false once the
    /// federation has ended and all have been taken.
    pub async fn wait(&self) -> io::Result<bool> {
        let _ = tokio::time::timeout(PERIOD, self.0.bell.notified()).await;
        let queue = self.0.queue.lock();
        match (queue.batches.is_empty(), queue.failure) {
            (true, Some(cause)) => Err(io::Error::other(cause)),
            (is_empty, _) => Ok(!(is_empty && queue.is_closed)),
        }
    }

    /// Whether the federation still feeds it.
    pub fn is_open(&self) -> bool {
        !self.0.queue.lock().is_closed
    }

    /// The time on the clock that stamps batches.
    pub fn wall() -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as u64)
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        self.0.queue.lock().is_closed = true;
        self.0.room.wake_by_ref();
    }
}

impl Taps {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Opens a tap, which is fed from the next [`feed`](Self::feed) on. `room` asks for that.
    pub fn open(&mut self, fidelity: Fidelity, room: Waker) -> Tap {
        let pipe = Arc::new(Pipe { queue: Mutex::default(), bell: Notify::new(), room });
        self.0.push(Feed { pipe: pipe.clone(), fidelity, missed: Some(0) });
        Tap(pipe)
    }

    /// Ends them all in a way that their readers do not take for the federation's end.
    pub fn break_off(&mut self, cause: &'static str) {
        self.0.drain(..).for_each(|feed| feed.pipe.queue.lock().failure = Some(cause));
    }

    /// Passes on what has happened. Returns whether senders must wait for a reader.
    pub fn feed(&mut self, federation: &mut Federation, now: Duration) -> bool {
        self.0.retain(|feed| feed.is_wanted());
        let any = |fidelity| self.0.iter().any(|feed| feed.fidelity == fidelity);
        let open = ByTap { lossless: any(Fidelity::Lossless), lossy: any(Fidelity::Lossy) };
        let (ByTap { lossless, lossy }, wall) = (federation.tapped(now, open), Tap::wall());
        let [lossless, lossy] = [lossless, lossy].map(|events| Arc::new(Batch { wall, events }));
        let mut must_wait = false;
        for feed in &mut self.0 {
            match feed.fidelity {
                Fidelity::Lossless => must_wait |= feed.give(&lossless, federation) >= FULL,
                Fidelity::Lossy => _ = feed.give(&lossy, federation),
            }
        }
        must_wait
    }
}

impl Feed {
    fn is_wanted(&self) -> bool {
        let mut queue = self.pipe.queue.lock();
        queue.failure = (queue.size >= HOPELESS).then_some("the tap's reader is too far behind");
        !queue.is_closed && queue.failure.is_none()
    }

    /// Returns how many bytes are unread.
    fn give(&mut self, batch: &Arc<Batch>, federation: &Federation) -> usize {
        let mut queue = self.pipe.queue.lock();
        let is_skipping = self.fidelity == Fidelity::Lossy && queue.size >= FULL;
        if batch.events.is_empty() && (is_skipping || self.missed.is_none()) {
            return queue.size;
        }
        let lost = |event: &Event| match event {
            Event::Skipped { count } => *count,
            Event::Advanced { .. } => 1,
            _ => event.messages(),
        };
        let lost = || batch.events.iter().map(lost).sum::<u64>();
        let batch = match self.missed.take() {
            missed if is_skipping => {
                self.missed = Some(missed.unwrap_or(0) + lost());
                return queue.size;
            }
            None => batch.clone(),
            Some(missed) => {
                let mut events = federation.overview();
                events.extend((missed > 0).then(|| Event::Skipped { count: missed + lost() }));
                Arc::new(Batch { wall: batch.wall, events })
            }
        };
        queue.size += batch.events.iter().map(Event::size).sum::<usize>();
        queue.batches.push(batch);
        if queue.size >= WORTH_WAKING {
            self.pipe.bell.notify_one();
        }
        queue.size
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.pipe.queue.lock().is_closed = true;
        self.pipe.bell.notify_one();
    }
}
