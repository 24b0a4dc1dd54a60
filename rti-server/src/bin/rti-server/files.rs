//! Reading the small files that settings name.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, anyhow, ensure};
use serde::de::DeserializeOwned;

const MAX_FILE_SIZE: u64 = 1 << 20;

pub fn read_text(path: &Path, what: &str) -> anyhow::Result<String> {
    let text = File::open(path)
        .and_then(|file| io::read_to_string(file.take(MAX_FILE_SIZE + 1)))
        .with_context(|| format!("cannot read the {what} {path:?} as UTF-8 text"))?;
    ensure!(text.len() as u64 <= MAX_FILE_SIZE, "the {what} {path:?} is over 1 MiB");
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

pub fn read_toml<T: DeserializeOwned>(path: &Path, what: &str) -> anyhow::Result<T> {
    let text = read_text(path, what)?;
    toml::from_str(&text).map_err(|error| {
        let offset = error.span().unwrap_or_default().start;
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let report = format!("{}:{line}: {}", path.display(), error.message());
        anyhow!(report.replace(char::is_control, "\u{fffd}"))
    })
}
