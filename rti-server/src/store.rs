//! One federation's saves and service reports.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use bytes::Bytes;
use rti_cluster::{Cluster, Deposit};
use rti_core::Saved;
use rti_protocol::admin::StoredSave;
use tempfile::NamedTempFile;
use uuid::Uuid;

use crate::Directory;

/// A file of service reports is set aside once it has reached this size.
const REPORT_FILE_SIZE: u64 = 16 << 20;

/// The files of one federation. In a cluster its saves are in the object store. Its methods block.
#[derive(Clone, Debug)]
pub struct Store {
    data_dir: PathBuf,
    folder: PathBuf,
    report_file: String,
    federation: String,
    cluster: Option<Cluster>,
}

impl Store {
    pub fn of(directory: &Directory, federation: &str) -> Self {
        let cluster = directory.cluster().cloned();
        Self { cluster, ..Self::new(&directory.config().data_dir, federation) }
    }

    fn new(data_dir: &Path, federation: &str) -> Self {
        Self {
            data_dir: data_dir.to_owned(),
            folder: data_dir.join("saves").join(file_name(federation)),
            report_file: format!("reports/{}.log", file_name(federation)),
            federation: federation.into(),
            cluster: None,
        }
    }

    /// The file of service reports, within the data folder.
    pub fn report_file(&self) -> &str {
        &self.report_file
    }

    /// Appends service reports. A full file takes the place of the one that was full before it.
    pub fn report(&self, lines: &str) {
        let path = self.data_dir.join(&self.report_file);
        let write = || -> io::Result<()> {
            fs::create_dir_all(self.data_dir.join("reports"))?;
            if fs::metadata(&path).is_ok_and(|file| file.len() >= REPORT_FILE_SIZE) {
                fs::rename(&path, path.with_extension("old.log"))?;
            }
            File::options().create(true).append(true).open(&path)?.write_all(lines.as_bytes())
        };
        if let Err(error) = write() {
            tracing::error!(?path, "cannot write service reports: {error}");
        }
    }

    fn path(&self, label: &str) -> PathBuf {
        self.folder.join(file_name(label) + ".save")
    }

    /// Replaces the save with this label in one step, and only with a whole one that is on disk.
    pub fn store(&self, label: &str, bytes: &[u8]) -> Result<(), String> {
        if let Some(cluster) = &self.cluster {
            return (cluster.wait(cluster.store_save(&self.federation, label, bytes)))
                .inspect_err(|cause| tracing::error!(label, "cannot store a save: {cause}"));
        }
        let write = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            let mut file = NamedTempFile::new_in(&self.folder)?;
            file.as_file_mut().write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(self.path(label))?;
            // The new name, and any new folder's, lasts only once the folder above it is synced.
            let folders =
                self.folder.ancestors().take_while(|folder| folder.starts_with(&self.data_dir));
            folders.filter(|_| cfg!(unix)).try_for_each(|folder| File::open(folder)?.sync_all())
        };
        write().map_err(|error| {
            tracing::error!(label, folder = ?self.folder, "cannot store a save: {error}");
            // Federates learn the cause, and not the daemon's paths.
            format!("the RTI cannot write to its data folder: {}", error.kind())
        })
    }

    /// A save, and the bytes that it was read from.
    pub fn load(&self, label: &str) -> Result<(Saved, Bytes), String> {
        let bytes = match &self.cluster {
            Some(cluster) => cluster.wait(cluster.load_save(&self.federation, label)),
            None => match fs::read(self.path(label)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
                read => read.map(Some).map_err(|it| format!("it cannot be read: {}", it.kind())),
            },
        };
        let saved = bytes.and_then(|bytes| {
            let bytes = bytes.ok_or("this federation has no save with that label")?;
            Ok((Saved::decode(&bytes)?, bytes.into()))
        });
        let path = self.cluster.is_none().then(|| tracing::field::debug(self.path(label)));
        saved.inspect_err(|cause| tracing::warn!(label, path, cause, "cannot restore a save"))
    }

    /// The saves, oldest first.
    pub fn list(&self) -> Result<Vec<StoredSave>, String> {
        let describe = |Deposit { label, name, bytes, stored }| StoredSave {
            label: Some(label),
            file: name,
            bytes,
            seconds_ago: stored.and_then(|it| it.elapsed().ok()).unwrap_or_default().as_secs_f64(),
        };
        let mut saves = match &self.cluster {
            Some(it) => it.wait(it.saves(&self.federation))?.into_iter().map(describe).collect(),
            None => self.files(),
        };
        saves.sort_by(|a, b| b.seconds_ago.total_cmp(&a.seconds_ago));
        Ok(saves)
    }

    fn files(&self) -> Vec<StoredSave> {
        let describe = |path: PathBuf| {
            let file =
                fs::metadata(&path).ok().filter(|_| path.extension() == Some("save".as_ref()))?;
            Some(StoredSave {
                label: self.label(&path),
                file: path.strip_prefix(&self.data_dir).ok()?.to_string_lossy().into_owned(),
                bytes: file.len(),
                seconds_ago: file.modified().ok()?.elapsed().unwrap_or_default().as_secs_f64(),
            })
        };
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        files.filter_map(|entry| describe(entry.path())).collect()
    }

    /// Most labels can be told from the file's name, which spares reading it.
    fn label(&self, path: &Path) -> Option<String> {
        let (letters, _hash) = path.file_name()?.to_str()?.rsplit_once('-')?;
        let guesses = ["_", "-", " ", "."].map(|separator| letters.replace('_', separator));
        let guessed = guesses.into_iter().find(|label| self.path(label) == path);
        guessed.or_else(|| Saved::decode(&fs::read(path).ok()?).ok()?.label().map(str::to_owned))
    }
}

/// A name that is safe on every file system, whatever `name` holds: some of its letters for people
/// to recognise, and a hash that tells it from all other names, also those in another letter case.
pub fn file_name(name: &str) -> String {
    let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    let letters: String = name.chars().take(40).map(safe).collect();
    format!("{letters}-{}", Uuid::new_v5(&Uuid::NAMESPACE_OID, name.as_bytes()).simple())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_report_file_replaces_the_older_one() {
        let data = tempfile::tempdir().unwrap();
        let store = Store::new(data.path(), "../a b");
        for letter in ["a", "b"] {
            store.report(&letter.repeat(REPORT_FILE_SIZE as usize));
        }
        store.report("c");
        store.report("d");
        let path = data.path().join("reports/___a_b-9a549e0fc1b55c16a4e808d83e411919.log");
        assert_eq!(fs::read(&path).unwrap(), b"cd");
        assert!(fs::read(path.with_extension("old.log")).unwrap().iter().all(|&it| it == b'b'));
        assert_eq!(fs::read_dir(data.path().join("reports")).unwrap().count(), 2);
    }

    #[test]
    fn a_file_name_is_fixed_plain_and_distinct() {
        // The hash is that of Python's `uuid.uuid5(uuid.NAMESPACE_OID, "../a b")`.
        assert_eq!(file_name("../a b"), "___a_b-9a549e0fc1b55c16a4e808d83e411919");
        assert_ne!(file_name("a").to_lowercase(), file_name("A").to_lowercase());
        assert_eq!(file_name(&"é".repeat(999)).len(), 73);
    }
}
