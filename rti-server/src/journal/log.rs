//! Writing one federation's journal.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use serde::Serialize;
use tokio::runtime::Handle;

use super::{
    Journals,
    file::{Appender, Block},
};

/// A checkpoint is due after this many bytes of entries, or [`GROWTH`] times the last one's size.
const LEAST_RUN: usize = 32 << 20;
const GROWTH: usize = 4;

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
        Self { journals, path, state: State::Closed { until }, block: Block::default() }
    }

    #[inline]
    pub fn note(&mut self, entry: &impl Serialize) {
        if let State::Open { .. } = self.state {
            rmp_serde::encode::write(self.block.payload(), entry)
                .expect("plain data always encodes");
        }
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
            State::Open { room, .. } => room == 0,
            State::Closed { until } => Instant::now() >= until,
        }
    }

    /// Starts the journal afresh from `state`, which has all the entries so far in it.
    pub fn checkpoint(&mut self, state: impl Serialize) {
        let first = self.journals.opening(state);
        let room = LEAST_RUN.max(GROWTH * first.len());
        self.block = Block::default();
        match Appender::create(&self.path, first, self.journals.durability) {
            Ok(file) => {
                let old = std::mem::replace(&mut self.state, State::Open { file, room });
                // Closing the file that was replaced frees its pages, which takes milliseconds.
                if let (State::Open { file, .. }, Ok(runtime)) = (old, Handle::try_current()) {
                    runtime.spawn_blocking(|| drop(file));
                }
            }
            Err(error) => self.fail(error),
        }
    }

    /// A full disk must not end an exercise, and a journal that is behind must not be recovered from.
    #[cold]
    fn fail(&mut self, error: std::io::Error) {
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
