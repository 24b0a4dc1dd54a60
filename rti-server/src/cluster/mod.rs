//! Being one node of several.
//!
//! A federation and its members' sessions live on its home, as they do in a daemon on its own. Any other
//! node is an edge, which only passes bytes on. Whatever happens, the session is somewhere or in a
//! journal, and the edge finds it and resumes it: so a join, a drain and a failover are the same to it.
//!
//! | Module | Job |
//! |---|---|
//! | `requests` | What nodes ask of each other |
//! | `homes` | Finding a federation's home, and becoming that of a new one |
//! | `succession` | Moving federations, and taking over those of a node that has gone |
//! | `sessions` | Moving a session, and finding one |
//! | `relay` | An edge's part in a session |
//! | `pulse` | Showing federates that this node is alive |
//! | `status` | What an operator sees |

mod homes;
mod pulse;
mod relay;
mod requests;
mod sessions;
mod status;
mod succession;

use std::{
    collections::{HashMap, HashSet},
    io,
    net::SocketAddr,
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use parking_lot::Mutex;
use rti_cluster::{Channel, Cluster, Expelled, NodeId, Settings};
use rti_protocol::Error;
use tokio::{
    sync::{Semaphore, mpsc, watch},
    task::AbortHandle,
};

pub use self::{homes::Location, requests::encode};
use crate::{Config, Directory, threads::Threads};

/// How long an RTI that is stopping waits for NATS to take its checkpoints.
const LAST_WRITES: Duration = Duration::from_secs(10);

/// This node, with the RTI that it is.
#[derive(Clone)]
pub struct Node {
    directory: Directory,
    membership: Arc<Membership>,
}

#[derive(Debug)]
pub struct Membership {
    pub cluster: Cluster,
    /// The thread for NATS and for relays. It outlasts the others, which may be waiting for it.
    thread: Threads,
    opened: Mutex<Option<mpsc::UnboundedReceiver<Channel>>>,
    /// The federations that are being founded, moved or given up here. Only one task does that at a time.
    engaged: watch::Sender<HashSet<String>>,
    /// Those that this node has failed to take over, from which node, and why.
    unfit: Mutex<HashMap<(String, NodeId), String>>,
    /// The task that takes over, until this node stops.
    watch: Mutex<Option<AbortHandle>>,
    is_stopping: AtomicBool,
    reviving: tokio::sync::Mutex<()>,
    relays: AtomicUsize,
    /// One for each federate that may listen to this node's pulse.
    pulses: Semaphore,
    /// Where the admin API takes other nodes' requests, if it is served.
    admin: Mutex<Option<mpsc::UnboundedSender<Channel>>>,
}

impl Membership {
    pub fn join(settings: &Settings, config: &Config) -> io::Result<Arc<Self>> {
        let (is_journaled, most_pulses) =
            (config.journal.is_some(), config.limits.connections.min(Semaphore::MAX_PERMITS));
        let (thread, settings) = (Threads::default(), settings.clone());
        let (done, joined) = std::sync::mpsc::channel();
        thread
            .lease()?
            .spawn(async move { done.send(Cluster::join(&settings, is_journaled).await) });
        let joined = joined.recv().map_err(io::Error::other).flatten();
        let (cluster, opened) = joined.inspect_err(|_| thread.stop())?;
        Ok(Arc::new(Self {
            cluster,
            thread,
            opened: Some(opened).into(),
            engaged: watch::Sender::default(),
            unfit: Mutex::default(),
            watch: Mutex::default(),
            pulses: Semaphore::new(most_pulses),
            is_stopping: AtomicBool::default(),
            reviving: Default::default(),
            relays: AtomicUsize::default(),
            admin: Mutex::default(),
        }))
    }
}

impl Deref for Node {
    type Target = Membership;

    fn deref(&self) -> &Membership {
        &self.membership
    }
}

impl Node {
    pub fn new(directory: Directory, membership: Arc<Membership>) -> Self {
        Self { directory, membership }
    }

    /// Begins to answer other nodes, and to take over from them.
    pub fn start(&self) {
        let runtime = self.cluster.runtime();
        self.opened
            .lock()
            .take()
            .into_iter()
            .for_each(|it| _ = runtime.spawn(self.clone().serve(it)));
        *self.watch.lock() = Some(runtime.spawn(self.clone().keep_watch()).abort_handle());
        tracing::info!(node = %self.cluster.id(), "joined the cluster");
    }

    pub fn listens_at(&self, address: SocketAddr) {
        let announce = self.cluster.announce(|node| node.listen = Some(address.to_string()));
        _ = self.cluster.wait(announce);
    }

    /// Has `stop` end the federations' threads, and then lets the other nodes take over at once.
    pub fn leave(&self, stop: impl FnOnce()) {
        self.is_stopping.store(true, SeqCst);
        self.watch.lock().iter().for_each(AbortHandle::abort);
        let cluster = self.cluster.clone();
        self.cluster.runtime().spawn(async move {
            tokio::time::sleep(LAST_WRITES).await;
            cluster.abdicate();
        });
        stop();
        self.cluster.wait(self.cluster.leave());
        self.thread.stop();
    }

    fn is_journaled(&self) -> bool {
        self.directory.journals().is_some()
    }

    /// Waits until no other task is dealing with `federation`, and keeps them from it.
    async fn engage(&self, federation: &str) -> Engagement {
        let mut changes = self.engaged.subscribe();
        while !self.engaged.send_if_modified(|all| all.insert(federation.into())) {
            _ = changes.changed().await;
        }
        Engagement(self.membership.clone(), federation.into())
    }
}

struct Engagement(Arc<Membership>, String);

impl Drop for Engagement {
    fn drop(&mut self) {
        self.0.engaged.send_modify(|all| _ = all.remove(&self.1));
    }
}

/// Pauses that grow, for looking again at something that is on its way.
struct Backoff(Duration);

impl Backoff {
    fn new() -> Self {
        Self(Duration::from_millis(2))
    }

    async fn pause(&mut self) {
        tokio::time::sleep(self.0).await;
        self.0 = Duration::from_millis(200).min(2 * self.0);
    }
}

fn internal(expelled: Expelled) -> Error {
    Error::RTIinternalError(expelled.to_string())
}
