//! Where a new crate gets Partita's own crates, which are not in a registry.

use std::path::Path;

use anyhow::{Context, Result};
use toml_writer::ToTomlValue;

pub enum Sdk {
    Git(String),
    /// The absolute path of a checkout.
    Folder(String),
}

impl Sdk {
    /// A folder may be the checkout or the SDK's own.
    pub fn at(place: Option<&str>) -> Result<Self> {
        if let Some(url) = place.filter(|place| place.contains("://")) {
            return Ok(Self::Git(url.to_owned()));
        }
        let folder = Path::new(place.unwrap_or(env!("CARGO_MANIFEST_DIR")));
        let checkout = [folder, &folder.join("..")]
            .into_iter()
            .find(|folder| folder.join("federate-sdk/Cargo.toml").is_file())
            .and_then(|folder| folder.canonicalize().ok()?.into_os_string().into_string().ok());
        checkout.map(Self::Folder).with_context(|| {
            format!(
                "{folder:?} is no checkout of Partita; give --sdk the folder of one, or a git URL \
                 such as https://host/partita.git"
            )
        })
    }

    /// The key of a dependency that says where one of the crates is.
    pub fn source_of(&self, package: &str) -> String {
        match self {
            Self::Git(url) => format!("git = {}", url.to_toml_value()),
            Self::Folder(folder) => {
                format!("path = {}", format!("{folder}/{package}").to_toml_value())
            }
        }
    }
}
