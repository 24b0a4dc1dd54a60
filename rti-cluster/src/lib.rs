//! What makes daemons one RTI. NATS carries the bytes and JetStream decides every race, so there is no
//! consensus here. Nor is there any HLA: `rti-server` builds homes and edges from these parts.
//!
//! | Module | Job |
//! |---|---|
//! | `settings` | Reaching NATS, and the streams and buckets there |
//! | `stream` | Reading and writing one of those safely |
//! | `register` | Which nodes there are, and which is each federation's home |
//! | `lease` | Keeping this node in the register, and striking off silent ones |
//! | `trunk` | Channels between two nodes, in which a payload crosses once |
//! | `ledger` | Replicated journals, each with one writer |
//! | `vault` | Saves |

mod lease;
mod ledger;
mod register;
mod settings;
mod stream;
mod trunk;
mod vault;

use std::{fmt, io, sync::Arc, time::Duration};

use tokio::{runtime::Handle, sync::mpsc, time::Instant};

pub use self::{
    lease::Expelled,
    ledger::{Ledger, Shelf},
    register::{Home, Node, NodeId, View},
    settings::Settings,
    trunk::{Channel, Framing, together},
    vault::Deposit,
};
use self::{lease::Lease, register::Register, settings::Nats, trunk::Trunks};

/// How long after a failure NATS is tried again.
const RETRY: Duration = Duration::from_millis(100);

/// One node's part in a cluster. Once it has been expelled it is good for nothing, and the daemon must
/// join anew.
#[derive(Clone)]
pub struct Cluster(Arc<Shared>);

struct Shared {
    id: NodeId,
    runtime: Handle,
    nats: Nats,
    register: Register,
    lease: Lease,
    trunks: Trunks,
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cluster").field(&self.0.id).finish()
    }
}

impl Cluster {
    /// Becomes a node, whose tasks run on the current runtime. Also gives the channels that other nodes
    /// will open to it.
    pub async fn join(
        settings: &Settings,
        is_journaled: bool,
    ) -> io::Result<(Self, mpsc::UnboundedReceiver<Channel>)> {
        let (nats, id) = (Nats::open(settings).await?, NodeId::random());
        let (trunks, opened) = Trunks::start(&nats, id).await?;
        let register = Register::new(&nats);
        let lease = Lease::new(settings.lease, Node::new(id, is_journaled));
        let runtime = Handle::current();
        let cluster = Self(Arc::new(Shared { id, runtime, nats, register, lease, trunks }));
        cluster.enrol().await?;
        tokio::spawn(cluster.clone().keep_lease());
        tokio::spawn(cluster.clone().keep_view());
        Ok((cluster, opened))
    }

    /// This node.
    pub fn id(&self) -> NodeId {
        self.0.id
    }

    /// Where the node's tasks run. Nothing there may block.
    pub fn runtime(&self) -> &Handle {
        &self.0.runtime
    }

    /// Blocks another thread until `work` is done.
    pub fn wait<T>(&self, work: impl Future<Output = T>) -> T {
        let _timers = self.0.runtime.enter();
        // The caller may be a task, whose budget is renewed only by the runtime that it blocks.
        futures_executor::block_on(tokio::task::unconstrained(work))
    }

    /// Opens a channel to another node. It is closed from the start if that node has gone.
    pub fn open(&self, peer: NodeId) -> Channel {
        self.0.trunks.open(peer)
    }

    /// Tries until NATS answers. It makes an attempt only while this node holds its lease.
    async fn persist<T, F: Future<Output = Result<T, async_nats::Error>>>(
        &self,
        [verb, object]: [&str; 2],
        mut attempt: impl FnMut() -> F,
    ) -> Result<T, Expelled> {
        let mut has_failed = false;
        loop {
            self.held().await?;
            match self.0.lease.run(attempt()).await? {
                Ok(value) => return Ok(value),
                Err(_) if std::mem::replace(&mut has_failed, true) => {}
                Err(error) => tracing::warn!("cannot {verb} {object}, and goes on trying: {error}"),
            }
            tokio::time::sleep(RETRY).await;
        }
    }
}

/// Tries for long enough to outlast the election after a server's death.
async fn patiently<T, F: Future<Output = Result<T, async_nats::Error>>>(
    mut attempt: impl FnMut() -> F,
) -> Result<T, async_nats::Error> {
    const PATIENCE: Duration = Duration::from_secs(20);
    let mut deadline = None;
    loop {
        match attempt().await {
            Err(_) if Instant::now() < *deadline.get_or_insert(Instant::now() + PATIENCE) => {}
            outcome => return outcome,
        }
        tokio::time::sleep(3 * RETRY).await;
    }
}

/// Stands for any name in a subject or a key.
fn digest(name: &[u8]) -> impl fmt::Display + use<> {
    uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_OID, name).simple()
}
