//! Moving a session to another node, and finding one.

use std::{sync::atomic::Ordering::SeqCst, time::Duration};

use futures_util::{StreamExt, stream::FuturesUnordered};
use rti_cluster::{Expelled, Home, Ledger, NodeId};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout};

use super::{Backoff, Node, requests::Request};
use crate::{
    connection::{Connection, Session, SessionId},
    entrance::HANDSHAKE,
    journal::session_ledger,
    lobby,
    stream::Stream,
};

/// How long a search waits for federations that no node can take over, any of which may have the session.
const PATIENCE: Duration = Duration::from_secs(60);

/// Whether a node has a session.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum Holding {
    Yes,
    No,
    /// Not now, but a federation is coming or going there.
    Perhaps,
}

impl Node {
    /// Gives a session that is no member to another node. False if that has gone.
    pub async fn hand_over(&self, connection: &mut Connection, to: NodeId) -> bool {
        // If that node dies with it, the edge has only what the federate sends from now on.
        connection.keep_anyway().stored().await;
        if self.cluster.held().await.is_err() {
            return std::future::pending().await;
        }
        let received = self.ask::<()>(to, &Request::Receive(&connection.session));
        received.await.inspect(|()| self.relay(connection, Some(to))).is_some()
    }

    /// From now on it is found here.
    pub(super) fn register(&self, session: Session) -> Connection {
        let _runtime = self.directory.threads().entrance().enter();
        let mut connection = Connection::unattached(session, self.directory.clone());
        connection.await_resume();
        connection
    }

    pub(super) fn receive(&self, connection: Connection) {
        self.directory.threads().entrance().spawn(lobby::serve(connection));
    }

    pub(super) fn holding(&self, session: SessionId) -> Holding {
        let is_yet_to_try = |it: &Home| self.unfitness(&it.federation, it.node).is_none();
        // In this order, because a federation's sessions are registered before it is disengaged.
        let is_in_flux =
            self.homeless().iter().any(is_yet_to_try) || !self.engaged.borrow().is_empty();
        match self.directory.sessions().has(session) {
            true => Holding::Yes,
            // A node that stops drops its sessions some time before the others see it gone.
            false if is_in_flux || self.is_stopping.load(SeqCst) => Holding::Perhaps,
            false => Holding::No,
        }
    }

    /// The node that has a session. That becomes this one if only a journal has it.
    pub(super) async fn seek(&self, session: SessionId) -> Result<Option<NodeId>, Expelled> {
        let (mut deadline, mut backoff) = (Instant::now() + PATIENCE, Backoff::new());
        // Nodes answer at different moments, so one round can miss a session that is moving.
        let mut denials = 0;
        while !self.directory.sessions().has(session) {
            // Whoever changes it from here on has the session, or will be found to have it.
            let stored = if denials > 0 { self.stored(session).await? } else { None };
            self.cluster.refresh().await?;
            let is_settled = self.homeless().is_empty();
            match self.canvass(session).await {
                Ok(node) => return Ok(Some(node)),
                Err(Holding::No) => denials += 1,
                // Something is on its way, for however long NATS takes.
                Err(_) => (denials, deadline) = (0, Instant::now() + PATIENCE),
            }
            match (denials, stored) {
                (0, _) => backoff.pause().await,
                (1, _) => {}
                (_, Some((ledger, session))) => self.revive(ledger, session).await?,
                _ if is_settled || Instant::now() > deadline => return Ok(None),
                _ => backoff.pause().await,
            }
        }
        Ok(Some(self.cluster.id()))
    }

    /// The first node to say that it has the session, or else whether all are sure that they have not.
    async fn canvass(&self, session: SessionId) -> Result<NodeId, Holding> {
        let id = self.cluster.id();
        let ask = |node| async move {
            match node == id {
                true => (node, Some(self.holding(session))),
                false => (node, self.ask(node, &Request::Holds(session)).await),
            }
        };
        let nodes = Vec::from_iter(self.cluster.view().nodes().map(|node| node.id));
        let (mut answers, mut verdict) =
            (FuturesUnordered::from_iter(nodes.into_iter().map(ask)), Holding::No);
        while let Some((node, answer)) = answers.next().await {
            match answer {
                Some(Holding::Yes) => return Ok(node),
                Some(Holding::No) => {}
                Some(Holding::Perhaps) | None => verdict = Holding::Perhaps,
            }
        }
        Err(verdict)
    }

    /// What the journals have of a session that was no member.
    async fn stored(&self, id: SessionId) -> Result<Option<(Ledger, Session)>, Expelled> {
        let Some(journals) = self.directory.journals() else { return Ok(None) };
        let mut ledger = session_ledger(&self.cluster, id);
        let open = |first: &bytes::Bytes| journals.open(first, &[], |it: Session, _| Ok(it));
        let session = ledger.read().await?.and_then(|all| all.first().map(open).transpose());
        let session =
            session.inspect_err(|cause| tracing::error!("cannot revive a session: {cause}"));
        Ok(session.ok().flatten().map(|session| (ledger, session)))
    }

    /// Of several nodes that try this, one succeeds.
    async fn revive(&self, mut ledger: Ledger, session: Session) -> Result<(), Expelled> {
        let _alone = self.reviving.lock().await;
        if !self.directory.sessions().has(session.id()) {
            let connection = self.register(session);
            if ledger.fence().await? {
                self.receive(connection);
            }
        }
        Ok(())
    }

    /// Has a federate told the time by the node that has its session, so members share one clock.
    pub async fn relay_clock(&self, mut stream: Stream, session: SessionId) {
        let relay = async {
            match self.seek(session).await {
                Ok(Some(node)) if node == self.cluster.id() => {
                    crate::clock::serve(stream, &self.directory)
                }
                Ok(Some(node)) => {
                    let mut channel = self.open(node, &Request::Clock);
                    _ = tokio::io::copy_bidirectional(&mut stream, &mut channel).await;
                }
                _ => {}
            }
        };
        _ = timeout(HANDSHAKE, relay).await;
    }
}
