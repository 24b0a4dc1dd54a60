//! Which nodes there are, and which is each federation's home: a key-value bucket, and this node's
//! copy of it. Every change names the revision that it replaces, so of two rivals one fails.
//!
//! The copy is brought up to date by asking the bucket's leader. A watch would not tell a bucket that is
//! quiet from one that is out of reach.

use std::{collections::BTreeMap, fmt, str::FromStr, time::Duration};

use async_nats::{HeaderMap, jetstream::message::StreamMessage};
use bytes::Bytes;
use parking_lot::{Mutex, MutexGuard};
use rti_protocol::TimeType;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::{
    Cluster, Expelled, digest,
    settings::{Nats, register_prefix},
    stream::Stream,
};

/// Of all that nodes say to each other.
const PROTOCOL: u32 = 1;

/// A node in one of its lives. It is never used again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub(crate) u32);

/// What a node says of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    /// Which it is.
    pub id: NodeId,
    /// Its machine's name.
    pub host: String,
    /// Where it accepts federates, once it does.
    pub listen: Option<String>,
    /// It is to be no federation's home.
    pub is_draining: bool,
    pub(crate) is_journaled: bool,
    pub(crate) protocol: u32,
}

/// A running federation. It is its node's for as long as that holds its lease.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Home {
    /// Its name.
    pub federation: String,
    /// How it represents time.
    pub time_type: TimeType,
    /// Where it runs, or last ran.
    pub node: NodeId,
    /// Whether it can outlive that node.
    pub is_journaled: bool,
}

pub struct Entry<T> {
    pub value: T,
    pub revision: u64,
    /// When this node first saw that revision.
    pub seen: Instant,
}

/// The register as it was when last read.
#[derive(Default)]
pub struct View {
    pub(crate) nodes: BTreeMap<NodeId, Entry<Node>>,
    homes: BTreeMap<String, Entry<Home>>,
    /// Keys that have been deleted. Each keeps a marker until all have had the time to see it.
    markers: BTreeMap<String, Entry<()>>,
    revision: u64,
}

pub struct Register {
    bucket: Stream,
    /// What precedes a key in its subject.
    prefix: String,
    view: Mutex<View>,
    /// When the latest whole reading began.
    reading: tokio::sync::Mutex<Option<Instant>>,
}

impl NodeId {
    pub(crate) fn random() -> Self {
        Self(fastrand::u32(..))
    }

    pub(crate) fn key(self) -> String {
        format!("node.{self}")
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for NodeId {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u32::from_str_radix(text, 16).map(Self)
    }
}

impl Node {
    pub(crate) fn new(id: NodeId, is_journaled: bool) -> Self {
        let host = gethostname::gethostname().to_string_lossy().into_owned();
        Self { id, host, listen: None, is_draining: false, is_journaled, protocol: PROTOCOL }
    }
}

fn home_key(federation: &str) -> String {
    format!("home.{}", digest(federation.as_bytes()))
}

impl View {
    /// The nodes that have not been struck off.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.values().map(|entry| &entry.value)
    }

    /// Whether `node` is one of them.
    pub fn has(&self, node: NodeId) -> bool {
        self.nodes.contains_key(&node)
    }

    /// The running federations.
    pub fn homes(&self) -> impl Iterator<Item = &Home> {
        self.homes.values().map(|entry| &entry.value)
    }

    /// One of them.
    pub fn home(&self, federation: &str) -> Option<&Home> {
        self.homes.get(&home_key(federation)).map(|entry| &entry.value)
    }

    /// The nodes in the order in which they are to take `federation` on. All nodes agree on it, and it
    /// differs between federations.
    pub fn heirs(&self, federation: &str) -> Vec<&Node> {
        let lot = |node: NodeId| digest(format!("{node}{federation}").as_bytes()).to_string();
        let mut nodes = Vec::from_iter(self.nodes());
        nodes.sort_by_cached_key(|node| (node.is_draining, lot(node.id)));
        nodes
    }

    /// Tells which node has gone, if that is the news.
    fn note(&mut self, key: &str, message: &StreamMessage) -> Option<NodeId> {
        fn entry<T>(value: T, message: &StreamMessage) -> Entry<T> {
            Entry { value, revision: message.sequence, seen: Instant::now() }
        }
        self.revision = message.sequence;
        let node = key.strip_prefix("node.").and_then(|id| id.parse().ok());
        if message.payload.is_empty() {
            self.markers.insert(key.into(), entry((), message));
            self.homes.remove(key);
            return node.inspect(|id| drop(self.nodes.remove(id)));
        }
        self.markers.remove(key);
        let read = match node {
            Some(id) => serde_json::from_slice(&message.payload)
                .map(|node| drop(self.nodes.insert(id, entry(node, message)))),
            None => serde_json::from_slice(&message.payload)
                .map(|home| drop(self.homes.insert(key.into(), entry(home, message)))),
        };
        read.unwrap_or_else(|error| tracing::warn!(key, "the register has a stray entry: {error}"));
        None
    }
}

impl Register {
    pub fn new(nats: &Nats) -> Self {
        let (bucket, prefix) = (nats.register.clone(), register_prefix(&nats.name));
        Self { bucket, prefix, view: Mutex::default(), reading: Default::default() }
    }

    /// Sets or deletes a key, if it has this revision. That is 0 for one that has never been set.
    pub async fn change(
        &self,
        key: &str,
        revision: u64,
        value: Option<Bytes>,
    ) -> Result<bool, async_nats::Error> {
        let (subject, mut headers) = (format!("{}{key}", self.prefix), HeaderMap::new());
        if value.is_none() {
            headers.insert("KV-Operation", "DEL");
        }
        Ok(self
            .bucket
            .follow(&subject, revision, headers, value.unwrap_or_default())
            .await?
            .is_some())
    }

    /// A key's present revision, and whether it has a value. The view may have missed its deletion.
    pub async fn look_up(&self, key: &str) -> Result<(u64, bool), async_nats::Error> {
        let last = self.bucket.last(&format!("{}{key}", self.prefix)).await?;
        Ok(last.map_or((0, false), |it| (it.sequence, !it.payload.is_empty())))
    }

    /// Has the markers removed that have been there for `age`, or a new node would have to read them all.
    pub fn sweep(&self, age: Duration) {
        let is_old = |_: &String, marker: &mut Entry<()>| marker.seen.elapsed() > age;
        let old = Vec::from_iter(self.view.lock().markers.extract_if(.., is_old));
        if !old.is_empty() {
            let bucket = self.bucket.clone();
            tokio::spawn(async move {
                for (_, marker) in old {
                    // Any other node may get it done.
                    _ = bucket.delete(marker.revision).await;
                }
            });
        }
    }
}

impl Cluster {
    /// The register as it was when last read, which is done every tenth of a lease.
    pub fn view(&self) -> MutexGuard<'_, View> {
        self.0.register.view.lock()
    }

    /// Brings the view up to date with all that has been changed before this call.
    pub async fn refresh(&self) -> Result<(), Expelled> {
        // A caller that stopped being polled would otherwise hold up all other readings.
        let this = self.clone();
        let read =
            async move { this.persist(["read", "the register"], || this.read_register()).await };
        self.runtime().spawn(read).await.unwrap_or(Err(Expelled))
    }

    /// It is apart from the renewals, which must not wait for a long reading.
    pub(crate) async fn keep_view(self) -> Result<(), Expelled> {
        loop {
            tokio::time::sleep(self.beat()).await;
            _ = self.0.lease.run(self.read_register()).await?;
        }
    }

    pub(crate) async fn read_register(&self) -> Result<(), async_nats::Error> {
        let (asked, Register { bucket, prefix, reading, .. }) = (Instant::now(), &self.0.register);
        let mut latest = reading.lock().await;
        if latest.is_some_and(|began| began > asked) {
            return Ok(());
        }
        let (began, all) = (Instant::now(), format!("{prefix}>"));
        let (mut next, mut changes) = (self.view().revision + 1, Vec::new());
        // A gap is a key that has changed again, perhaps beyond the last message. So only a round without
        // one completes a state that the bucket has had.
        loop {
            let end = bucket.last(&all).await?.map_or(0, |it| it.sequence + 1).max(next);
            let found = bucket.within(&all, next..end, 0).await?;
            let is_whole = found.len() as u64 == end - std::mem::replace(&mut next, end);
            changes.extend(found);
            if is_whole {
                break;
            }
        }
        // In one step, or a federation could seem to have lost a home that has only renewed its lease.
        let gone = {
            let mut view = self.view();
            Vec::from_iter(
                changes.iter().filter_map(|it| view.note(&it.subject[prefix.len()..], it)),
            )
        };
        gone.into_iter().for_each(|node| self.0.trunks.end(node));
        *latest = Some(began);
        Ok(())
    }

    /// Gives a federation the home `new`, or none, if its node is one that `may_replace` holds for.
    /// Tells whether it has that home now.
    pub async fn rehouse(
        &self,
        federation: &str,
        new: Option<Home>,
        may_replace: impl Fn(Option<NodeId>, &View) -> bool,
    ) -> Result<bool, Expelled> {
        let (key, register) = (home_key(federation), &self.0.register);
        let identity = |home: &Home| (home.node, home.time_type);
        loop {
            // Whatever became of the last attempt, this tells.
            self.refresh().await?;
            let revision = {
                let view = self.view();
                let old = view.homes.get(&key);
                if old.map(|it| identity(&it.value)) == new.as_ref().map(identity) {
                    return Ok(true);
                }
                if !may_replace(old.map(|it| it.value.node), &view) {
                    return Ok(false);
                }
                old.map(|it| it.revision)
            };
            let change = async {
                let revision = match revision {
                    Some(revision) => revision,
                    None => match register.look_up(&key).await? {
                        (revision, false) => revision,
                        (_, true) => return Ok(false),
                    },
                };
                register.change(&key, revision, new.as_ref().map(json)).await
            };
            if change.await.is_ok_and(|is_done| is_done) {
                return self.refresh().await.map(|()| true);
            }
            tokio::time::sleep(crate::RETRY / 10).await;
        }
    }
}

pub fn json(value: &impl Serialize) -> Bytes {
    serde_json::to_vec(value).expect("plain data always encodes").into()
}
