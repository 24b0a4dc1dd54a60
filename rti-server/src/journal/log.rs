//! Writing one federation's journal.

use std::{
    io,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use serde::Serialize;
use tokio::runtime::Handle;

use super::{
    Journals, about,
    file::{Appender, Block},
};

/// A checkpoint is due after this many bytes of entries, or [`GROWTH`] times the last one's size.
const LEAST_RUN: usize = 32 << 20;
const GROWTH: usize = 4;

/// A few bytes can ask for much work, which a replay does again. So one is also due after this much
/// work, or [`WORK_GROWTH`] times what the last one took.
const LEAST_WORK: Duration = Duration::from_millis(400);
const WORK_GROWTH: u32 = 10;

/// Entries that have had no effect yet are written once there are this many bytes of them.
const BACKLOG: usize = 256 << 10;

/// How long after a failed write the next checkpoint is tried.
const RETRY: Duration = Duration::from_secs(5);

pub struct Log {
    journals: Arc<Journals>,
    path: PathBuf,
    state: State,
    /// The entries that have not been written.
    block: Block,
    /// How much more work may be done before a checkpoint.
    work: Duration,
}

enum State {
    /// `room` is for how many more bytes of entries.
    Open { file: Appender, room: usize },
    /// There is no file, so entries are of no use.
    Closed { until: Instant },
}

impl Log {
    /// It begins with a checkpoint.
    pub fn new(journals: Arc<Journals>, federation: &str) -> Self {
        let (path, until) = (journals.federation_path(federation), Instant::now());
        Self {
            journals,
            path,
            state: State::Closed { until },
            block: Block::default(),
            work: LEAST_WORK,
        }
    }

    #[inline]
    pub fn note(&mut self, entry: &impl Serialize) {
        if let State::Open { .. } = self.state {
            rmp_serde::encode::write(self.block.payload(), entry)
                .expect("plain data always encodes");
        }
    }

    /// The entries have taken this much more time to handle.
    #[inline]
    pub fn worked(&mut self, time: Duration) {
        self.work = self.work.saturating_sub(time);
    }

    #[inline]
    pub fn has_backlog(&self) -> bool {
        self.block.len() >= BACKLOG
    }

    /// Writes the entries so far. Their effects may leave after this.
    pub fn commit(&mut self) {
        let (State::Open { file, room }, size @ 1..) = (&mut self.state, self.block.len()) else {
            return;
        };
        *room = room.saturating_sub(size);
        if let Err(error) = file.append(&mut self.block) {
            self.fail(error);
        }
    }

    #[inline]
    pub fn wants_checkpoint(&self) -> bool {
        match self.state {
            State::Open { room, .. } => room == 0 || self.work.is_zero(),
            State::Closed { until } => Instant::now() >= until,
        }
    }

    /// Starts the journal afresh from `state`, which must be where the committed entries lead. If that
    /// fails, the file is as it was.
    pub fn checkpoint<S: Serialize>(&mut self, state: impl FnOnce() -> S) -> io::Result<()> {
        let began = Instant::now();
        let first = self.journals.opening(state());
        self.work = LEAST_WORK.max(WORK_GROWTH * began.elapsed());
        let next = LEAST_RUN.max(GROWTH * first.len());
        match &mut self.state {
            State::Open { room, .. } => *room = next,
            State::Closed { until } => *until = Instant::now() + RETRY,
        }
        let file =
            Appender::create(&self.path, first, self.journals.durability).map_err(|error| {
                about(format!("cannot write a checkpoint to {:?}", self.path), error)
            })?;
        let old = std::mem::replace(&mut self.state, State::Open { file, room: next });
        // Closing the file that was replaced frees its pages, which takes milliseconds.
        if let (State::Open { file, .. }, Ok(runtime)) = (old, Handle::try_current()) {
            runtime.spawn_blocking(|| drop(file));
        }
        Ok(())
    }

    /// A full disk must not end an exercise, and a journal that is behind must not be recovered from.
    #[cold]
    fn fail(&mut self, error: io::Error) {
        let path = &self.path;
        tracing::error!(
            ?path,
            "until its journal can be written, it would not survive a restart: {error}"
        );
        self.discard();
    }

    /// Removes the file.
    pub fn discard(&mut self) {
        self.state = State::Closed { until: Instant::now() + RETRY };
        self.journals.remove(&self.path);
    }
}
