//! Saves, in the object store.

use std::time::{Duration, SystemTime};

use async_nats::jetstream::object_store::{GetErrorKind, ObjectMetadata};
use futures_util::TryStreamExt;
use tokio::{
    io::AsyncReadExt,
    time::{Instant, sleep, timeout},
};

use crate::{Cluster, digest};

/// How long a failure is tried again. It covers the election after a server's death.
const PATIENCE: Duration = Duration::from_secs(20);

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
        let (name, description) = (object_name(federation, label), Some(label.to_owned()));
        let chunk_size = Some(self.0.nats.data.max_payload().min(128 << 10));
        let about = ObjectMetadata { name, description, chunk_size, ..Default::default() };
        let put = || async { Ok(self.0.nats.saves.put(about.clone(), &mut { bytes }).await?) };
        self.try_for_a_while(put).await.map(drop)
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
        let mut deadline = None;
        loop {
            self.held().await.map_err(|expelled| expelled.to_string())?;
            match self.0.lease.run(attempt()).await.map_err(|expelled| expelled.to_string())? {
                Ok(value) => return Ok(value),
                Err(error)
                    if Instant::now() > *deadline.get_or_insert(Instant::now() + PATIENCE) =>
                {
                    return Err(format!("the cluster's object store fails: {error}"));
                }
                Err(_) => sleep(5 * crate::RETRY).await,
            }
        }
    }
}
