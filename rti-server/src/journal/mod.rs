//! What lets federations and sessions outlive the daemon.
//!
//! A federation's journal is a checkpoint followed by entries, which [`Log`] writes and the room
//! replays. A session that is no member has one with only its state. Nothing is written to a connection
//! before what caused it is in one of these. They are files, or in a cluster ledgers.

mod file;
mod folder;
mod log;
mod origin;

use std::{io, path::Path, sync::Arc};

use futures_util::{FutureExt, future::BoxFuture};
use rti_cluster::{Cluster, Ledger, Shelf};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use self::{file::Block, folder::Folder, origin::Build};
pub use self::{folder::Durability, log::Log};
use crate::connection::SessionId;

#[derive(Debug)]
pub struct Journals {
    keeper: Keeper,
    build: Build,
}

#[derive(Debug)]
enum Keeper {
    Folder(Arc<Folder>),
    Cluster(Cluster),
}

/// A change of a ledger. It fails only in a node that has been expelled, which says nothing any more.
pub type Storing = BoxFuture<'static, ()>;

/// A journal's first block.
#[derive(Serialize, Deserialize)]
struct Opening<T> {
    build: Build,
    state: T,
}

impl Journals {
    pub fn in_folder(data_dir: &Path, durability: Durability) -> io::Result<Self> {
        Self::new(Keeper::Folder(Folder::open(data_dir, durability)?.into()))
    }

    pub fn in_cluster(cluster: Cluster) -> io::Result<Self> {
        Self::new(Keeper::Cluster(cluster))
    }

    fn new(keeper: Keeper) -> io::Result<Self> {
        let build = Build::running().map_err(|it| about("cannot read this program".into(), it))?;
        Ok(Self { keeper, build })
    }

    fn folder(&self) -> Option<&Folder> {
        let Keeper::Folder(folder) = &self.keeper else { return None };
        Some(folder)
    }

    /// Whether a write waits for the disk or the network.
    pub fn are_slow(&self) -> bool {
        self.folder().is_none_or(|folder| folder.durability.syncs())
    }

    /// Gets all that has been written onto the disk.
    pub fn close(&self) -> io::Result<()> {
        self.folder().map_or(Ok(()), Folder::close)
    }

    /// Gives the checkpoint and blocks of entries of each federation in the folder to `recover`.
    pub fn federations<S: DeserializeOwned, T>(
        &self,
        recover: impl Fn(S, &[&[u8]]) -> Result<T, String>,
    ) -> io::Result<Vec<T>> {
        self.read_all(folder::FEDERATION, recover)
    }

    /// The sessions in the folder that are not members.
    pub fn sessions<S: DeserializeOwned>(&self) -> io::Result<Vec<S>> {
        self.read_all(folder::SESSION, |session, _| Ok(session))
    }

    fn read_all<S: DeserializeOwned, T>(
        &self,
        kind: &str,
        recover: impl Fn(S, &[&[u8]]) -> Result<T, String>,
    ) -> io::Result<Vec<T>> {
        let read = |folder: &Folder| folder.read_all(kind, |file| self.read(file, &recover));
        self.folder().map_or(Ok(Vec::new()), read)
    }

    /// Gives one file's checkpoint and blocks of entries to `recover`.
    pub fn read<S: DeserializeOwned, T>(
        &self,
        file: &[u8],
        recover: impl FnOnce(S, &[&[u8]]) -> Result<T, String>,
    ) -> Result<T, String> {
        let (first, entries) = file::blocks(file)?;
        self.open(first, &entries, recover)
    }

    /// The same, from a journal's first block and its later ones.
    pub fn open<S: DeserializeOwned, T>(
        &self,
        first: &[u8],
        entries: &[&[u8]],
        recover: impl FnOnce(S, &[&[u8]]) -> Result<T, String>,
    ) -> Result<T, String> {
        let Opening { build, state } = rti_core::unpack(first)?;
        if build != self.build && !entries.is_empty() {
            return Err("another build of rti-server wrote it and was not stopped in order, \
                and only that one can replay it: start it, and stop it with SIGTERM"
                .into());
        }
        rti_core::guarded(|| recover(state, entries))
    }

    fn opening(&self, state: impl Serialize) -> Block {
        let mut block = Block::default();
        rmp_serde::encode::write_named(block.payload(), &Opening { build: self.build, state })
            .expect("plain data always encodes");
        block
    }

    /// Stores the state of a session that is no member. Gives what is left to do.
    pub fn keep_session(&self, id: SessionId, session: impl Serialize) -> Option<Storing> {
        let state = self.opening(session);
        match &self.keeper {
            Keeper::Folder(folder) => folder.keep_session(id, state),
            Keeper::Cluster(cluster) => {
                let mut ledger = session_ledger(cluster, id);
                return Some(async move { _ = ledger.restart(state.bytes()).await }.boxed());
            }
        }
        None
    }

    /// The session has ended, or a federation's journal has it.
    pub fn forget_session(&self, id: SessionId) -> Option<Storing> {
        match &self.keeper {
            Keeper::Folder(folder) => folder.forget_session(id),
            Keeper::Cluster(cluster) => {
                let mut ledger = session_ledger(cluster, id);
                return Some(async move { _ = ledger.discard().await }.boxed());
            }
        }
        None
    }
}

pub fn session_ledger(cluster: &Cluster, id: SessionId) -> Ledger {
    cluster.ledger(Shelf::Sessions, &id.to_le_bytes())
}

pub fn federation_ledger(cluster: &Cluster, name: &str) -> Ledger {
    cluster.ledger(Shelf::Federations, name.as_bytes())
}

fn about(what: String, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{what}: {error}"))
}
