//! What lets federations and sessions outlive the daemon.
//!
//! A federation's file is a checkpoint followed by entries, which [`Log`] writes and the room replays.
//! A session that is no member has a file with only its state. Nothing is written to a connection
//! before what caused it is in one of these files.

mod file;
mod log;
mod origin;

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::log::Log;
use self::{
    file::{Appender, Block},
    origin::Build,
};
use crate::{connection::SessionId, store::file_name};

const FEDERATION: &str = "journal";
const SESSION: &str = "session";

/// While the disk may lack part of the journals, this file names the boot whose memory has it.
const UNSYNCED: &str = "unsynced";

/// What a journal is proof against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// The death of the daemon. Entries reach the operating system before their effects leave.
    Crash,
    /// That of the machine too. They reach the disk first.
    PowerCut,
}

impl Durability {
    pub(crate) fn syncs(self) -> bool {
        self == Self::PowerCut
    }

    /// Makes a change of the names in `folder` last.
    fn settle(self, folder: &Path) -> io::Result<()> {
        if self.syncs() && cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    }
}

/// The folder of journals, which one daemon has to itself.
#[derive(Debug)]
pub struct Journals {
    folder: PathBuf,
    pub durability: Durability,
    build: Build,
    _lock: File,
}

/// A file's first block.
#[derive(Serialize, Deserialize)]
struct Opening<T> {
    build: Build,
    state: T,
}

impl Journals {
    pub fn open(data_dir: &Path, durability: Durability) -> io::Result<Self> {
        let folder = data_dir.join("journal");
        let lock = fs::create_dir_all(&folder)
            .and_then(|()| durability.settle(data_dir))
            .and_then(|()| tempfile::tempfile_in(&folder))
            .and_then(|_| File::create(folder.join("lock")))
            .map_err(|error| about(format!("cannot write to {folder:?}"), error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other(format!(
                "another rti-server keeps its journal in {folder:?}; stop it, or use another data folder"
            )),
            TryLockError::Error(error) => about(format!("cannot lock {folder:?}"), error),
        })?;
        let build = Build::running().map_err(|it| about("cannot read this program".into(), it))?;
        let journals = Self { folder, durability, build, _lock: lock };
        journals
            .tidy()
            .map_err(|it| about(format!("cannot write to {:?}", journals.folder), it))?;
        Ok(journals)
    }

    /// Clears away what an earlier daemon has left that cannot be trusted.
    fn tidy(&self) -> io::Result<()> {
        self.files(|name| name.starts_with(".tmp"))?.into_iter().try_for_each(fs::remove_file)?;
        let (marker, boot) = (self.folder.join(UNSYNCED), origin::boot());
        if fs::read(&marker).is_ok_and(|earlier| earlier != boot) {
            // Federates may have heard more than these hold, and nothing tells how much more.
            for path in self.of_kind(FEDERATION)? {
                tracing::warn!(
                    ?path,
                    "the machine went down before this was on the disk, so it is set aside"
                );
                fs::rename(&path, path.with_extension("incomplete"))?;
            }
            self.of_kind(SESSION)?.into_iter().try_for_each(fs::remove_file)?;
        }
        if self.durability.syncs() {
            return self.close();
        }
        // Half of it would pass for another boot's.
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&boot)?;
        file.persist(marker)?.sync_all().and(Durability::PowerCut.settle(&self.folder))
    }

    /// Gets all that has been written onto the disk.
    pub fn close(&self) -> io::Result<()> {
        self.files(|_| true)?.into_iter().try_for_each(|path| File::open(path)?.sync_all())?;
        Durability::PowerCut.settle(&self.folder)?;
        self.remove(&self.folder.join(UNSYNCED));
        Durability::PowerCut.settle(&self.folder)
    }

    fn files(&self, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<PathBuf>> {
        let all = fs::read_dir(&self.folder)?.collect::<io::Result<Vec<_>>>()?;
        let wanted = all.iter().filter(|it| it.file_name().to_str().is_some_and(&is_wanted));
        Ok(wanted.map(fs::DirEntry::path).collect())
    }

    fn of_kind(&self, extension: &str) -> io::Result<Vec<PathBuf>> {
        self.files(|name| name.rsplit_once('.').is_some_and(|it| it.1 == extension))
    }

    fn federation_path(&self, name: &str) -> PathBuf {
        self.folder.join(file_name(name)).with_extension(FEDERATION)
    }

    /// The id is a secret, and a path may reach the log.
    fn session_path(&self, id: SessionId) -> PathBuf {
        let hash = uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_OID, &id.to_le_bytes());
        self.folder.join(hash.simple().to_string()).with_extension(SESSION)
    }

    /// Gives each federation's checkpoint and blocks of entries to `recover`.
    pub fn federations<S: DeserializeOwned, T>(
        &self,
        recover: impl Fn(S, &[&[u8]]) -> Result<T, String>,
    ) -> io::Result<Vec<T>> {
        self.read_all(FEDERATION, recover)
    }

    /// The sessions that are not members.
    pub fn sessions<S: DeserializeOwned>(&self) -> io::Result<Vec<S>> {
        self.read_all(SESSION, |session, _| Ok(session))
    }

    fn read_all<S: DeserializeOwned, T>(
        &self,
        kind: &str,
        recover: impl Fn(S, &[&[u8]]) -> Result<T, String>,
    ) -> io::Result<Vec<T>> {
        let read = |path: &PathBuf| {
            self.read(&fs::read(path).map_err(|error| error.to_string())?, &recover)
        };
        let refuse = |path: &PathBuf, cause: String| {
            let advice = "To start without what it holds, move the file away";
            let text = format!("cannot recover from {path:?}: {cause}. {advice}");
            io::Error::new(io::ErrorKind::InvalidData, text)
        };
        let paths = self.of_kind(kind)?;
        paths.iter().map(|path| read(path).map_err(|cause| refuse(path, cause))).collect()
    }

    /// Gives one file's checkpoint and blocks of entries to `recover`.
    pub fn read<S: DeserializeOwned, T>(
        &self,
        bytes: &[u8],
        recover: impl FnOnce(S, &[&[u8]]) -> Result<T, String>,
    ) -> Result<T, String> {
        let (first, entries) = file::blocks(bytes)?;
        let Opening { build, state } = rti_core::unpack(first)?;
        if build != self.build && !entries.is_empty() {
            return Err("another build of rti-server wrote it and was not stopped in order, \
                and only that one can replay it: start it, and stop it with SIGTERM"
                .into());
        }
        rti_core::guarded(|| recover(state, &entries))
    }

    fn opening(&self, state: impl Serialize) -> Block {
        let mut block = Block::default();
        rmp_serde::encode::write_named(block.payload(), &Opening { build: self.build, state })
            .expect("plain data always encodes");
        block
    }

    /// Stores the state of a session that is no member. If that fails, the session goes on without.
    pub fn keep_session(&self, id: SessionId, session: impl Serialize) {
        let path = self.session_path(id);
        if let Err(error) = Appender::create(&path, self.opening(session), self.durability) {
            tracing::error!(?path, "a session would not survive a restart: {error}");
            self.remove(&path);
        }
    }

    /// The session has ended, or a federation's journal has it.
    pub fn forget_session(&self, id: SessionId) {
        self.remove(&self.session_path(id));
    }

    fn remove(&self, path: &Path) {
        match fs::remove_file(path).and_then(|()| self.durability.settle(&self.folder)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                tracing::error!(?path, "cannot remove a journal that is out of date: {error}")
            }
            _ => {}
        }
    }
}

fn about(what: String, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{what}: {error}"))
}
