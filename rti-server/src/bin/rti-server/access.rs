//! The settings for who may connect, and how.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use rti_server::{Callers, Tls, User};
use serde::Deserialize;

use crate::files::{read_text, read_toml};

pub fn callers(
    users: Option<PathBuf>,
    anonymous: bool,
    has_authorities: bool,
) -> anyhow::Result<Callers> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct UserFile {
        user: Vec<User>,
    }

    let Some(path) = users else {
        ensure!(!has_authorities, "--tls-client-ca needs --users, which names the certificates");
        return Ok(if anonymous { Callers::Anonymous } else { Callers::Local });
    };
    ensure!(!anonymous, "with --allow-anonymous, --users would keep nobody out; choose one");
    let UserFile { user: users } = read_toml(&path, "user file")?;
    let needs_authorities = users.iter().any(|user| user.certificate.is_some());
    ensure!(
        has_authorities || !needs_authorities,
        "{path:?} has users with certificates, which need --tls-client-ca"
    );
    Callers::users(users).with_context(|| path.display().to_string())
}

pub fn tls(
    chain: Option<PathBuf>,
    key: Option<PathBuf>,
    authorities: Option<PathBuf>,
    required: bool,
) -> anyhow::Result<Option<Tls>> {
    let Some(chain) = chain else {
        ensure!(key.is_none() && !required, "--tls-key and --require-tls need --tls-cert");
        ensure!(authorities.is_none(), "--tls-client-ca needs --tls-cert");
        return Ok(None);
    };
    let key = key.as_ref().unwrap_or(&chain);
    let mut tls = Tls::from_pem(&read_text(&chain, "certificate")?, &read_text(key, "key")?)
        .with_context(|| format!("cannot use {chain:?} (--tls-cert) with {key:?} (--tls-key)"))?;
    if let Some(path) = authorities {
        tls = (tls.trusting_clients_of(&read_text(&path, "certificate")?))
            .with_context(|| format!("cannot use {path:?} (--tls-client-ca)"))?;
    }
    tls.required = required;
    Ok(Some(tls))
}
