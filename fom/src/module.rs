//! One object model file, parsed.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::omt::{Identification, ObjectModel};
use crate::{Error, Place, Warning, limits, read};

/// The file formats, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Format {
    /// An HLA 1.3 FED file.
    Fed,
    /// IEEE 1516-2000 XML.
    Ieee2000,
    /// IEEE 1516-2010 (HLA Evolved) XML.
    Ieee2010,
    /// IEEE 1516-2025 (HLA 4) XML.
    Ieee2025,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fed => "1.3",
            Self::Ieee2000 => "2000",
            Self::Ieee2010 => "2010",
            Self::Ieee2025 => "2025",
        })
    }
}

/// A FOM, SOM or MIM module. Clones share its content.
///
/// A module may use what another defines, so its references are checked only by
/// [`Fom::merge`](crate::Fom::merge).
#[derive(Clone)]
pub struct Module(Arc<Parsed>);

pub(crate) struct Parsed {
    pub name: String,
    pub text: String,
    pub format: Format,
    pub identification: Identification,
    pub model: ObjectModel,
    pub warnings: Vec<Warning>,
}

/// A module is stored as its name and its text.
impl serde::Serialize for Module {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.name(), self.text()).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Module {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, text) = <(String, String)>::deserialize(deserializer)?;
        // The text may still declare the encoding that its file had.
        let parsed = read::decoded(&name, text).map_err(serde::de::Error::custom)?;
        Ok(Self(Arc::new(parsed)))
    }
}

impl Module {
    /// Reads a module in any [`Format`], which its content decides. `name` is its designator,
    /// and the file name in errors and warnings. Nothing but `bytes` is ever read.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        read::module(name, bytes).map(|parsed| Self(Arc::new(parsed)))
    }

    /// Parses the file at `path`, under that name. It reads no further than the size limit.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&path.as_ref().to_string_lossy(), &bytes_of(path.as_ref())?)
    }

    /// The designator it was parsed under.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The whole file, decoded.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The format it is written in.
    pub fn format(&self) -> Format {
        self.0.format
    }

    /// What it says of itself.
    pub fn identification(&self) -> &Identification {
        &self.0.identification
    }

    /// Its other tables.
    pub fn model(&self) -> &ObjectModel {
        &self.0.model
    }

    /// The irregularities that show in this file alone.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    pub(crate) fn has_same_text(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.text() == other.text()
    }
}

pub(crate) fn bytes_of(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let just_too_much = limits::MODULE_BYTES as u64 + 1;
    File::open(path).and_then(|file| file.take(just_too_much).read_to_end(&mut bytes)).map_err(
        |error| {
            let place = Place::start_of(&path.to_string_lossy());
            Error::unreadable(&place, format_args!("cannot read the file: {error}"))
        },
    )?;
    Ok(bytes)
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.name()).field(&self.format()).finish()
    }
}
