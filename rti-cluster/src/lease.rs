//! Keeping this node in the register, and striking off those that have fallen silent.
//!
//! A node acts only for four fifths of a lease from when it sent its latest renewal. Others strike it
//! off a whole lease after they saw that renewal, and fail if another has come. So no two clocks need to
//! agree on the time, only roughly on its pace.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{
    sync::watch,
    time::{Instant, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{Cluster, Node, patiently, register::json, settings::failure};

/// A deleted key's marker is removed after this many leases.
const MARKER_AGE: u32 = 12;

/// This node is no longer one of its cluster, and others may have what it had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this node is no longer one of its cluster")]
pub struct Expelled;

pub struct Lease {
    length: Duration,
    node: Mutex<Node>,
    until: watch::Sender<Instant>,
    /// The same as `over`, for where a lock would cost too much.
    is_over: AtomicBool,
    over: CancellationToken,
}

impl Lease {
    pub fn new(length: Duration, node: Node) -> Self {
        let (node, until) = (node.into(), watch::Sender::new(Instant::now()));
        Self { length, node, until, is_over: false.into(), over: CancellationToken::new() }
    }

    /// Does `work`, unless the lease ends first.
    pub async fn run<T>(&self, work: impl Future<Output = T>) -> Result<T, Expelled> {
        self.over.run_until_cancelled(work).await.ok_or(Expelled)
    }
}

impl Cluster {
    /// Whether this node may act now.
    pub fn holds(&self) -> bool {
        !self.is_expelled() && *self.0.lease.until.borrow() > Instant::now()
    }

    /// Waits until it may.
    pub async fn held(&self) -> Result<(), Expelled> {
        let lease = &self.0.lease;
        if !self.holds() {
            let mut until = lease.until.subscribe();
            lease.run(async { drop(until.wait_for(|it| *it > Instant::now()).await) }).await?;
        }
        Ok(())
    }

    /// Whether this node must never act again.
    #[inline]
    pub fn is_expelled(&self) -> bool {
        self.0.lease.is_over.load(Relaxed)
    }

    /// Returns once that is so.
    pub async fn expelled(&self) {
        self.0.lease.over.cancelled().await
    }

    /// Makes it so.
    pub fn abdicate(&self) {
        self.0.lease.is_over.store(true, Relaxed);
        self.0.lease.over.cancel();
    }

    /// How often the view is brought up to date.
    pub fn beat(&self) -> Duration {
        self.0.lease.length / 10
    }

    /// Changes what this node says of itself. Returns once the register has it.
    pub async fn announce(&self, change: impl FnOnce(&mut Node)) -> Result<(), Expelled> {
        change(&mut self.0.lease.node.lock());
        while self.0.lease.run(self.renew()).await?.is_err() {
            sleep(crate::RETRY).await;
        }
        self.refresh().await
    }

    /// Lets the others take over at once. This node must have stopped acting.
    pub async fn leave(&self) {
        self.abdicate();
        let farewell = async {
            self.0.trunks.flush().await;
            let (register, key) = (&self.0.register, self.id().key());
            while let (revision, true) = register.look_up(&key).await?
                && !register.change(&key, revision, None).await?
            {}
            Ok::<_, async_nats::Error>(())
        };
        // Otherwise the lease runs out.
        let _ = timeout(3 * self.beat(), farewell).await;
        self.0.trunks.end_all();
    }

    pub(crate) async fn enrol(&self) -> io::Result<()> {
        let refuse = |cause| failure("cannot join the cluster", cause);
        let read = || async {
            patiently(|| self.read_register()).await.map_err(|it| refuse(it.to_string()))
        };
        let node = self.0.lease.node.lock().clone();
        let is_odd =
            |it: &&Node| (it.protocol, it.is_journaled) != (node.protocol, node.is_journaled);
        // One that has died unnoticed must not keep all others out.
        read().await?;
        let since = Instant::now();
        loop {
            let Some(odd) = self.view().nodes().find(is_odd).cloned() else { break };
            let seen = self.view().nodes.get(&odd.id).map(|entry| entry.seen);
            if seen.is_some_and(|seen| seen > since + 2 * self.beat()) {
                let Node { id, host, .. } = odd;
                return Err(refuse(match (odd.protocol == node.protocol, odd.is_journaled) {
                    (false, _) => format!("node {id} on {host:?} runs a release that does not fit"),
                    (_, true) => format!("node {id} on {host:?} has --journal, so all must"),
                    (_, false) => format!("node {id} on {host:?} has no --journal, so none may"),
                }));
            }
            self.strike_off(since).await;
            sleep(self.beat()).await;
            read().await?;
        }
        if !node.is_journaled
            && let Some(home) = self.view().homes().find(|home| home.is_journaled)
        {
            let federation = &home.federation;
            return Err(refuse(format!("{federation:?} waits there for a node with --journal")));
        }
        let (sent, key) = (Instant::now(), node.id.key());
        let created = patiently(|| self.0.register.change(&key, 0, Some(json(&node)))).await;
        if !created.map_err(|error| refuse(error.to_string()))? {
            return Err(refuse(format!("the id {} is taken; try again", node.id)));
        }
        self.extend(sent);
        read().await
    }

    pub(crate) async fn keep_lease(self) {
        let lease = &self.0.lease;
        // Silence counts only for as long as this node itself has got through without a break.
        let (mut since, mut latest, mut is_cut_off) = (Instant::now(), Instant::now(), false);
        while lease.run(sleep(self.beat())).await.is_ok() {
            if let Err(error) = self.renew().await {
                if !std::mem::replace(&mut is_cut_off, true) && !self.is_expelled() {
                    tracing::warn!("cannot renew the lease, and calls will wait for that: {error}");
                }
                continue;
            }
            if std::mem::replace(&mut latest, Instant::now()).elapsed() > lease.length / 2 {
                since = latest;
            }
            if std::mem::take(&mut is_cut_off) {
                tracing::info!("renewed the lease");
            }
            self.strike_off(since).await;
            if since.elapsed() > MARKER_AGE * lease.length {
                self.0.register.sweep(MARKER_AGE * lease.length);
            }
        }
    }

    async fn renew(&self) -> Result<(), async_nats::Error> {
        // From before the look, because an earlier attempt that lands late passes for this one.
        let (sent, register, key) = (Instant::now(), &self.0.register, self.id().key());
        let mut found = register.look_up(&key).await?;
        // A server that is closing its store finds nothing in it.
        if let (0, _) = found {
            sleep(crate::RETRY).await;
            found = register.look_up(&key).await?;
        }
        let (revision, true) = found else {
            self.abdicate();
            return Err(Expelled.into());
        };
        let node = json(&*self.0.lease.node.lock());
        if !register.change(&key, revision, Some(node)).await? {
            return Err("the register has changed meanwhile".into());
        }
        self.extend(sent);
        Ok(())
    }

    fn extend(&self, sent: Instant) {
        let lease = &self.0.lease;
        lease.until.send_modify(|until| *until = (sent + lease.length * 4 / 5).max(*until));
    }

    /// Deletes the nodes that have not been heard of for a lease, counted from `since` at the earliest.
    async fn strike_off(&self, since: Instant) {
        let silent = Vec::from_iter(self.view().nodes.iter().filter_map(|(&id, entry)| {
            let is_silent = entry.seen.max(since).elapsed() > self.0.lease.length;
            (is_silent && id != self.id()).then_some((id, entry.revision))
        }));
        for (node, revision) in silent {
            if self
                .0
                .register
                .change(&node.key(), revision, None)
                .await
                .is_ok_and(|is_done| is_done)
            {
                tracing::warn!(%node, "struck off a node that has fallen silent");
                let this = self.clone();
                tokio::spawn(async move { this.read_register().await });
            }
        }
    }
}
