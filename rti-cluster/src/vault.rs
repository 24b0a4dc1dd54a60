//! Saves, in the object store.

use std::time::{Duration, SystemTime};

use async_nats::jetstream::object_store::{GetErrorKind, InfoErrorKind, ObjectInfo};
use base64::{Engine, engine::general_purpose::URL_SAFE};
use futures_util::TryStreamExt;
use sha2::{Digest, Sha256};
use tokio::{io::AsyncReadExt, time::timeout};

use crate::{Cluster, digest, patiently, register::json, settings::saves_bucket};

/// A reading whose server has died would wait for ever. It has failed after this long without a byte.
const SILENCE: Duration = Duration::from_secs(10);

/// A save in the object store.
#[derive(Debug)]
pub struct Deposit {
    /// The label that it was stored with.
    pub label: String,
    /// The object's name.
    pub name: String,
    /// Its size.
    pub bytes: u64,
    /// When it was stored, by the clock of the node that did that.
    pub stored: Option<SystemTime>,
}

fn object_name(federation: &str, label: &str) -> String {
    format!("{}/{}", digest(federation.as_bytes()), digest(label.as_bytes()))
}

impl Cluster {
    /// Replaces the save with this label, once the new one is whole.
    pub async fn store_save(
        &self,
        federation: &str,
        label: &str,
        bytes: &[u8],
    ) -> Result<(), String> {
        self.try_for_a_while(|| self.put_object(object_name(federation, label), label, bytes)).await
    }

    /// The store's own `put` would purge the old chunks, and leave those of a failed attempt.
    async fn put_object(
        &self,
        name: String,
        label: &str,
        bytes: &[u8],
    ) -> Result<(), async_nats::Error> {
        let nats = &self.0.nats;
        let (bucket, nuid) = (saves_bucket(&nats.name), format!("{:x}", fastrand::u128(..)));
        let old = match nats.saves.info(&name).await {
            Err(error) if error.kind() == InfoErrorKind::NotFound => None,
            old => Some(old?.nuid),
        };
        let chunks_of = |nuid: &str| format!("$O.{bucket}.C.{nuid}");
        let subject = format!("$O.{bucket}.M.{}", URL_SAFE.encode(&name));
        let about = ObjectInfo {
            name,
            description: Some(label.into()),
            metadata: Default::default(),
            headers: None,
            options: None,
            bucket: bucket.clone(),
            size: bytes.len(),
            chunks: nats.objects.scatter(&chunks_of(&nuid), bytes).await?,
            nuid,
            modified: Some(SystemTime::now().into()),
            digest: Some(format!("SHA-256={}", URL_SAFE.encode(Sha256::digest(bytes)))),
            deleted: false,
        };
        nats.objects.replace(&subject, json(&about)).await?;
        if let Some(old) = old {
            // The save is stored, whatever comes of this.
            _ = patiently(|| async { nats.objects.erase(&chunks_of(&old)).await }).await;
        }
        Ok(())
    }

    /// The save with this label, if there is one.
    pub async fn load_save(
        &self,
        federation: &str,
        label: &str,
    ) -> Result<Option<Vec<u8>>, String> {
        self.try_for_a_while(|| async {
            let mut object = match self.0.nats.saves.get(object_name(federation, label)).await {
                Err(error) if error.kind() == GetErrorKind::NotFound => return Ok(None),
                object => object?,
            };
            let mut bytes = Vec::new();
            while timeout(SILENCE, object.read_buf(&mut bytes)).await?? > 0 {}
            Ok(Some(bytes))
        })
        .await
    }

    /// A federation's saves.
    pub async fn saves(&self, federation: &str) -> Result<Vec<Deposit>, String> {
        let folder = digest(federation.as_bytes()).to_string();
        self.try_for_a_while(|| async {
            let (mut all, mut deposits) = (self.0.nats.saves.list().await?, Vec::new());
            while let Some(object) = timeout(SILENCE, all.try_next()).await?? {
                deposits.extend(object.name.starts_with(&folder).then(|| Deposit {
                    label: object.description.unwrap_or_default(),
                    bytes: object.size as u64,
                    stored: object.modified.map(Into::into),
                    name: object.name,
                }));
            }
            Ok(deposits)
        })
        .await
    }

    /// A full store must fail a save, and not hold the federation for ever.
    async fn try_for_a_while<T, F: Future<Output = Result<T, async_nats::Error>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T, String> {
        let attempt = || async {
            self.held().await?;
            attempt().await
        };
        let outcome = self.0.lease.run(patiently(attempt)).await.map_err(|it| it.to_string())?;
        outcome.map_err(|error| format!("the cluster's object store fails: {error}"))
    }
}
