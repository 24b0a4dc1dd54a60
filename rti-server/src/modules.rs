//! Getting at the text of modules that come zipped, or as a name.
//!
//! Names and URLs are a federate's word. Only their last part counts, and only within the FOM folder.

use std::{
    fs::{self, File},
    io::{self, Cursor, Read},
    path::PathBuf,
};

use fom::limits::MODULE_BYTES;
use percent_encoding::percent_decode_str;
use rti_protocol::{wire::MAX_PAYLOAD, *};
use zip::ZipArchive;

/// Reads the modules of one call.
pub struct Shelf {
    folder: Option<PathBuf>,
    /// How many more bytes the call's modules may come to.
    budget: usize,
}

/// Makes an exception of a cause.
type Raise = fn(String) -> Error;

impl Shelf {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, budget: MAX_PAYLOAD }
    }

    pub fn modules(&mut self, modules: Vec<FomModule>) -> Result<Vec<FomModule>> {
        let text = |module| self.text(module, Error::CouldNotOpenFOM, Error::ErrorReadingFOM);
        modules.into_iter().map(text).collect()
    }

    pub fn mim(&mut self, mim: FomModule) -> Result<FomModule> {
        match mim.name.as_str() {
            // The engine refuses it by its name.
            "HLAstandardMIM" => Ok(mim),
            _ => self.text(mim, Error::CouldNotOpenMIM, Error::ErrorReadingMIM),
        }
    }

    fn text(&mut self, module: FomModule, unopened: Raise, unreadable: Raise) -> Result<FomModule> {
        match module.form {
            ModuleForm::Text => Ok(module),
            ModuleForm::Zip => self
                .unzip(&module.content)
                .map_err(|error| unreadable(format!("a zipped module: {error}"))),
            ModuleForm::Reference => {
                let failure = |raise: Raise, error| raise(format!("{:?}: {error}", module.name));
                let (name, file) = self.open(&module.name).map_err(|it| failure(unopened, it))?;
                self.read(name, file).map_err(|it| failure(unreadable, it))
            }
        }
    }

    fn unzip(&mut self, zip: &[u8]) -> io::Result<FomModule> {
        let mut archive = ZipArchive::new(Cursor::new(zip))?;
        if archive.len() != 1 {
            return Err(io::Error::other(format!("it has {} entries, not one", archive.len())));
        }
        let file = archive.by_index(0)?;
        self.read(file.name()?.into_owned(), file)
    }

    fn open(&self, designator: &str) -> io::Result<(String, File)> {
        let folder = self.folder.as_ref().ok_or_else(|| {
            io::Error::other("the federate sent only its name, and the RTI has no --fom-dir")
        })?;
        let path = match designator.split_once(":/") {
            // One letter is a drive.
            Some((scheme, url)) if scheme.len() > 1 => {
                percent_decode_str(url.split(['?', '#']).next().unwrap_or(url)).decode_utf8_lossy()
            }
            _ => designator.into(),
        };
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let folder = fs::canonicalize(folder)?;
        // A link that leads out of the folder is no file of it.
        let path = fs::canonicalize(folder.join(name)).ok();
        let path = path.filter(|path| path.starts_with(&folder) && path.is_file());
        let path = path.ok_or_else(|| {
            io::Error::other(format!("the RTI's FOM folder has no file {name:?}"))
        })?;
        Ok((name.to_owned(), File::open(path)?))
    }

    fn read(&mut self, name: String, file: impl Read) -> io::Result<FomModule> {
        let (limit, mut content) = (self.budget.min(MODULE_BYTES), Vec::new());
        if file.take(limit as u64 + 1).read_to_end(&mut content)? > limit {
            return Err(io::Error::other(format!(
                "{name:?} is over the limit of {} MiB for a module, or of {} MiB for all in a call",
                MODULE_BYTES >> 20,
                MAX_PAYLOAD >> 20
            )));
        }
        self.budget -= content.len();
        Ok(FomModule { name, content, form: ModuleForm::Text })
    }
}
