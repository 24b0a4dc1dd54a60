//! Writing one federation's journal.

use std::{
    io,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use rti_cluster::{Cluster, Ledger};
use serde::Serialize;
use tokio::runtime::Handle;

use super::{
    Journals, Keeper, about, federation_ledger,
    file::{Appender, Block},
    folder::Folder,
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
    medium: Medium,
    state: State,
    /// The entries that have not been written.
    block: Block,
    /// How much more work may be done before a checkpoint.
    work: Duration,
}

enum Medium {
    File {
        folder: Arc<Folder>,
        path: PathBuf,
        file: Option<Appender>,
    },
    /// It fails only in a node that has been expelled, which says nothing any more.
    Ledger(Cluster, Ledger),
}

enum State {
    /// `room` is for how many more bytes of entries.
    Open { room: usize },
    /// There is no checkpoint, so entries are of no use.
    Closed { until: Instant },
}

impl Log {
    /// It begins with a checkpoint.
    pub fn new(journals: Arc<Journals>, federation: &str) -> Self {
        let medium = match &journals.keeper {
            Keeper::Folder(folder) => {
                let path = folder.federation_path(federation);
                Medium::File { folder: folder.clone(), path, file: None }
            }
            Keeper::Cluster(it) => Medium::Ledger(it.clone(), federation_ledger(it, federation)),
        };
        let state = State::Closed { until: Instant::now() };
        Self { journals, medium, state, block: Block::default(), work: LEAST_WORK }
    }

    /// Writes behind what `read` has read, so that it fails if another node has come between.
    pub fn follow(&mut self, read: Ledger) {
        if let Medium::Ledger(_, ledger) = &mut self.medium {
            *ledger = read;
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
        let (State::Open { room }, size @ 1..) = (&mut self.state, self.block.len()) else {
            return;
        };
        *room = room.saturating_sub(size);
        // A full disk must not end an exercise, nor a journal that is behind be recovered from.
        if self.medium.append(&mut self.block).is_err() {
            self.discard();
        }
    }

    #[inline]
    pub fn wants_checkpoint(&self) -> bool {
        match self.state {
            State::Open { room } => room == 0 || self.work.is_zero(),
            State::Closed { until } => Instant::now() >= until,
        }
    }

    /// Starts the journal afresh from `state`, which must be where the committed entries lead. If that
    /// fails, the journal is as it was.
    pub fn checkpoint<S: Serialize>(&mut self, state: impl FnOnce() -> S) -> io::Result<()> {
        let began = Instant::now();
        let first = self.journals.opening(state());
        let room = LEAST_RUN.max(GROWTH * first.len());
        let restarted = self.medium.restart(first);
        self.work = LEAST_WORK.max(WORK_GROWTH * began.elapsed());
        self.state = match (&restarted, &self.state) {
            (Err(_), State::Closed { .. }) => State::Closed { until: Instant::now() + RETRY },
            _ => State::Open { room },
        };
        restarted
    }

    /// Removes the journal.
    pub fn discard(&mut self) {
        self.state = State::Closed { until: Instant::now() + RETRY };
        match &mut self.medium {
            Medium::File { folder, path, file } => {
                *file = None;
                folder.remove(path);
            }
            Medium::Ledger(cluster, ledger) => _ = cluster.wait(ledger.discard()),
        }
    }
}

impl Medium {
    fn append(&mut self, block: &mut Block) -> io::Result<()> {
        match self {
            Self::File { path, file, .. } => {
                (file.iter_mut()).try_for_each(|file| file.append(block)).inspect_err(|error| {
                    let loss = "until its journal can be written, it would not survive a restart";
                    tracing::error!(?path, "{loss}: {error}")
                })?
            }
            Self::Ledger(cluster, ledger) => {
                _ = cluster.wait(ledger.append(block.bytes()));
                block.clear();
            }
        }
        Ok(())
    }

    fn restart(&mut self, first: Block) -> io::Result<()> {
        match self {
            Self::File { folder, path, file } => {
                let new = Appender::create(path, first, folder.durability)
                    .map_err(|it| about(format!("cannot write a checkpoint to {path:?}"), it))?;
                // Closing the file that was replaced frees its pages, which takes milliseconds.
                if let (Some(old), Ok(runtime)) = (file.replace(new), Handle::try_current()) {
                    runtime.spawn_blocking(|| drop(old));
                }
            }
            Self::Ledger(cluster, ledger) => _ = cluster.wait(ledger.restart(first.bytes())),
        }
        Ok(())
    }
}
