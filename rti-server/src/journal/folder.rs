//! The journals of a daemon on its own: a folder of files, which it has to itself.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{
    about,
    file::{Appender, Block},
    origin,
};
use crate::{connection::SessionId, store::file_name};

pub const FEDERATION: &str = "journal";
pub const SESSION: &str = "session";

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
    pub(super) fn settle(self, folder: &Path) -> io::Result<()> {
        if self.syncs() && cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    }
}

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    pub durability: Durability,
    _lock: File,
}

impl Folder {
    pub fn open(data_dir: &Path, durability: Durability) -> io::Result<Self> {
        let path = data_dir.join("journal");
        let unwritable = |error| about(format!("cannot write to {path:?}"), error);
        let lock = fs::create_dir_all(&path)
            .and_then(|()| durability.settle(data_dir))
            .and_then(|()| tempfile::tempfile_in(&path))
            .and_then(|_| File::create(path.join("lock")))
            .map_err(unwritable)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other(format!(
                "another rti-server keeps its journal in {path:?}; stop it, or use another data folder"
            )),
            TryLockError::Error(error) => about(format!("cannot lock {path:?}"), error),
        })?;
        let folder = Self { path: path.clone(), durability, _lock: lock };
        folder.tidy().map(|()| folder).map_err(unwritable)
    }

    /// Clears away what an earlier daemon has left that cannot be trusted.
    fn tidy(&self) -> io::Result<()> {
        self.files(|name| name.starts_with(".tmp"))?.into_iter().try_for_each(fs::remove_file)?;
        let (marker, boot) = (self.path.join(UNSYNCED), origin::boot());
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
        let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
        file.write_all(&boot)?;
        file.persist(marker)?.sync_all().and(Durability::PowerCut.settle(&self.path))
    }

    /// Gets all that has been written onto the disk.
    pub fn close(&self) -> io::Result<()> {
        self.files(|_| true)?.into_iter().try_for_each(|path| File::open(path)?.sync_all())?;
        Durability::PowerCut.settle(&self.path)?;
        self.remove_as(Durability::PowerCut, &self.path.join(UNSYNCED));
        Ok(())
    }

    fn files(&self, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<PathBuf>> {
        let all = fs::read_dir(&self.path)?.collect::<io::Result<Vec<_>>>()?;
        let wanted = all.iter().filter(|it| it.file_name().to_str().is_some_and(&is_wanted));
        Ok(wanted.map(fs::DirEntry::path).collect())
    }

    fn of_kind(&self, extension: &str) -> io::Result<Vec<PathBuf>> {
        self.files(|name| name.rsplit_once('.').is_some_and(|it| it.1 == extension))
    }

    pub fn federation_path(&self, name: &str) -> PathBuf {
        self.path.join(file_name(name)).with_extension(FEDERATION)
    }

    /// The id is a secret, and a path may reach the log.
    fn session_path(&self, id: SessionId) -> PathBuf {
        let hash = uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_OID, &id.to_le_bytes());
        self.path.join(hash.simple().to_string()).with_extension(SESSION)
    }

    /// Gives the bytes of each file of a kind to `recover`.
    pub fn read_all<T>(
        &self,
        kind: &str,
        recover: impl Fn(&[u8]) -> Result<T, String>,
    ) -> io::Result<Vec<T>> {
        let read = |path: &PathBuf| recover(&fs::read(path).map_err(|error| error.to_string())?);
        let refuse = |path: &PathBuf, cause: String| {
            let advice = "To start without what it holds, move the file away";
            let text = format!("cannot recover from {path:?}: {cause}. {advice}");
            io::Error::new(io::ErrorKind::InvalidData, text)
        };
        let paths = self.of_kind(kind)?;
        paths.iter().map(|path| read(path).map_err(|cause| refuse(path, cause))).collect()
    }

    /// If this fails, the session goes on without a file.
    pub fn keep_session(&self, id: SessionId, state: Block) {
        let path = self.session_path(id);
        if let Err(error) = Appender::create(&path, state, self.durability) {
            tracing::error!(?path, "a session would not survive a restart: {error}");
            self.remove(&path);
        }
    }

    pub fn forget_session(&self, id: SessionId) {
        self.remove(&self.session_path(id));
    }

    pub fn remove(&self, path: &Path) {
        self.remove_as(self.durability, path);
    }

    fn remove_as(&self, durability: Durability, path: &Path) {
        match fs::remove_file(path).and_then(|()| durability.settle(&self.path)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                tracing::error!(?path, "cannot remove a journal that is out of date: {error}")
            }
            _ => {}
        }
    }
}
