//! Moving federations to other nodes, and taking over those of a node that has gone.

use std::{collections::HashMap, time::Duration};

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use rti_cluster::{Expelled, Home, Ledger, NodeId, View};
use tokio::time::{Instant, sleep};

use super::{Node, requests::Request};
use crate::{journal::federation_ledger, recovery, room::Checkpoint};

/// How long each heir of a federation has to claim it, before the next one tries.
const HEAD_START: Duration = Duration::from_millis(1500);

/// How many federations a drain moves at once.
const AT_ONCE: usize = 16;

/// A checkpoint that comes from the old home, or a journal's records.
enum Estate {
    Checkpoint(Bytes),
    Journal(Ledger, Bytes, Vec<Bytes>),
}

impl Node {
    /// Looks for federations that do not run where the register has them.
    pub(super) async fn keep_watch(self) {
        let mut noticed = HashMap::<String, Instant>::new();
        while self.cluster.held().await.is_ok() {
            let (id, homeless) = (self.cluster.id(), self.homeless());
            let since = |it: &Home| noticed.get(&it.federation).copied().unwrap_or(Instant::now());
            noticed = homeless.iter().map(|it| (it.federation.clone(), since(it))).collect();
            self.unfit
                .lock()
                .retain(|(federation, _), _| self.cluster.view().home(federation).is_some());
            for Home { federation, node, .. } in homeless {
                let place =
                    self.cluster.view().heirs(&federation).iter().position(|it| it.id == id);
                let turn = if node == id { 0 } else { place.unwrap_or_default() as u32 };
                let is_due = noticed[&federation].elapsed() >= turn * HEAD_START;
                let is_tried = self.unfitness(&federation, node).is_some()
                    || self.engaged.borrow().contains(&federation);
                if is_due && !is_tried {
                    tokio::spawn(self.clone().take_over(federation, node));
                }
            }
            sleep(self.cluster.beat() / 2).await;
        }
    }

    /// The federations whose node has gone, and those of this node's that do not run.
    pub(super) fn homeless(&self) -> Vec<Home> {
        let (id, view) = (self.cluster.id(), self.cluster.view());
        let is_idle = |it: &Home| it.node == id && self.directory.find(&it.federation).is_err();
        view.homes().filter(|it| !view.has(it.node) || is_idle(it)).cloned().collect()
    }

    /// Why this node has failed to take a federation over from the node `from`, if it has.
    pub(super) fn unfitness(&self, federation: &str, from: NodeId) -> Option<String> {
        self.unfit.lock().get(&(federation.into(), from)).cloned()
    }

    async fn take_over(self, federation: String, from: NodeId) -> Result<(), Expelled> {
        let _engaged = self.engage(&federation).await;
        if self.directory.find(&federation).is_ok() {
            return Ok(());
        }
        if !self.is_journaled() {
            let is_gone =
                self.cluster.rehouse(&federation, None, |old, _| old == Some(from)).await?;
            if is_gone && from != self.cluster.id() {
                tracing::warn!(federation, node = %from, "has ended with its home, which had no journal");
            }
        } else if let Err(cause) = self.succeed(&federation, from, None).await? {
            tracing::error!(federation, node = %from, "cannot take over: {cause}");
            self.unfit.lock().insert((federation, from), cause);
        }
        Ok(())
    }

    /// Takes on a federation that has stopped running on the node `from`.
    pub(super) async fn adopt(
        &self,
        federation: &str,
        from: NodeId,
        checkpoint: Option<Bytes>,
    ) -> Result<(), String> {
        if self.is_draining() {
            return Err(format!("node {} is draining too", self.cluster.id()));
        }
        let _engaged = self.engage(federation).await;
        self.succeed(federation, from, checkpoint).await.map_err(|it| it.to_string())?
    }

    /// Becomes a federation's home in place of `from`, unless another node has. After a failure it is
    /// that node's again.
    async fn succeed(
        &self,
        federation: &str,
        from: NodeId,
        checkpoint: Option<Bytes>,
    ) -> Result<Result<(), String>, Expelled> {
        self.cluster.refresh().await?;
        let Some(old) = self.cluster.view().home(federation).cloned() else { return Ok(Ok(())) };
        let id = self.cluster.id();
        let is_of = |node| move |home: Option<NodeId>, _: &View| home == Some(node);
        let new = Home { node: id, ..old.clone() };
        if !self.cluster.rehouse(federation, Some(new), is_of(from)).await? {
            return Ok(Ok(()));
        }
        let estate = match checkpoint {
            Some(checkpoint) => Ok(Some(Estate::Checkpoint(checkpoint))),
            None => self.seize_journal(federation).await?,
        };
        let (outcome, home) = match estate {
            Ok(Some(estate)) => match self.reopen(estate).await {
                Ok(()) => return Ok(Ok(())),
                Err(cause) => (Err(cause), Some(Home { node: from, ..old })),
            },
            // It had been destroyed, or had not begun.
            Ok(None) => (Ok(()), None),
            Err(cause) => (Err(cause), Some(Home { node: from, ..old })),
        };
        self.cluster.rehouse(federation, home, is_of(id)).await.map(|_| outcome)
    }

    /// Reads a journal, and shuts out its writer, who may yet wake up.
    async fn seize_journal(
        &self,
        federation: &str,
    ) -> Result<Result<Option<Estate>, String>, Expelled> {
        let mut ledger = federation_ledger(&self.cluster, federation);
        loop {
            let mut records = match ledger.read().await? {
                Ok(records) => records.into_iter(),
                Err(cause) => return Ok(Err(cause)),
            };
            let Some(first) = records.next() else {
                return ledger.discard().await.map(|()| Ok(None));
            };
            if ledger.fence().await? {
                return Ok(Ok(Some(Estate::Journal(ledger, first, records.collect()))));
            }
        }
    }

    async fn reopen(&self, estate: Estate) -> Result<(), String> {
        let directory = self.directory.clone();
        let reopen = move || {
            let replay = |it: Checkpoint, blocks: &[&[u8]]| it.replay(blocks, &directory);
            let (hall, ledger) = match estate {
                Estate::Checkpoint(it) => {
                    (rti_core::guarded(|| replay(rti_core::unpack(&it)?, &[])), None)
                }
                Estate::Journal(ledger, first, later) => {
                    let journals = directory.journals().ok_or("this node keeps no journal")?;
                    let later = Vec::from_iter(later.iter().map(|it| &it[..]));
                    (journals.open(&first, &later, replay), Some(ledger))
                }
            };
            recovery::reopen(&directory, [(hall?, ledger)], Vec::new()).map_err(|it| it.to_string())
        };
        // That thread's runtime waits for this when the RTI stops, and does so while NATS is there.
        let reopened = self.directory.threads().entrance().spawn_blocking(reopen).await;
        reopened.map_err(|error| error.to_string())?
    }

    /// Frees the name of a federation that has been destroyed here.
    pub(super) async fn vacate(&self, federation: &str) -> Result<(), Expelled> {
        let (_engaged, id) = (self.engage(federation).await, self.cluster.id());
        if self.directory.find(federation).is_err() {
            self.cluster.rehouse(federation, None, |old, _| old == Some(id)).await?;
        }
        Ok(())
    }

    /// Destroys a federation that no node has been able to take over.
    pub(super) async fn abandon(&self, federation: &str) -> Result<(), Expelled> {
        let (engaged, id) = (self.engage(federation).await, self.cluster.id());
        let home = self.homeless().into_iter().find(|it| it.federation == federation);
        if let Some(old @ Home { node: from, .. }) = home
            && (self
                .cluster
                .rehouse(federation, Some(Home { node: id, ..old }), |it, _| it == Some(from)))
            .await?
        {
            federation_ledger(&self.cluster, federation).discard().await?;
        }
        drop(engaged);
        self.vacate(federation).await
    }

    /// Moves all federations away, and takes no new ones while another node can.
    pub(super) async fn drain(&self) -> Result<(), String> {
        let mark = async |is_draining| {
            let announced = self.cluster.announce(|node| node.is_draining = is_draining).await;
            announced.map_err(|expelled| expelled.to_string())
        };
        self.cluster.refresh().await.map_err(|expelled| expelled.to_string())?;
        if self.heirs("").is_empty() {
            return Err("no other node could be its federations' home".into());
        }
        mark(true).await?;
        // Some may have been on their way here.
        while !(self.directory.residents().is_empty() && self.engaged.borrow().is_empty()) {
            let moves =
                stream::iter(self.directory.residents()).map(|(name, _)| self.send_away(name));
            moves.buffer_unordered(AT_ONCE).try_collect::<()>().await?;
            _ = self.engaged.subscribe().wait_for(|all| all.is_empty()).await;
        }
        Ok(())
    }

    async fn send_away(&self, federation: String) -> Result<(), String> {
        // It must not be given up halfway because another has failed.
        let node = self.clone();
        let moved = tokio::spawn(async move { node.bequeath(federation).await });
        moved.await.map_err(|error| error.to_string())?
    }

    async fn bequeath(&self, federation: String) -> Result<(), String> {
        let _engaged = self.engage(&federation).await;
        let Ok(room) = self.directory.find(&federation) else { return Ok(()) };
        let Ok(checkpoint) = room.depart().await else { return Ok(()) };
        let adopt =
            Request::Adopt { federation: federation.clone(), checkpoint: checkpoint.clone() };
        let mut cause = "the other nodes have gone".to_owned();
        for heir in self.heirs(&federation) {
            match self.ask::<Result<(), String>>(heir, &adopt).await {
                Some(Ok(())) => {
                    tracing::info!(federation, node = %heir, "has moved");
                    return Ok(());
                }
                Some(Err(refusal)) => cause = refusal,
                None => {}
            }
        }
        let stayed = self.succeed(&federation, self.cluster.id(), checkpoint).await;
        stayed.map_err(|expelled| expelled.to_string())??;
        Err(format!("{federation:?} has to stay: {cause}"))
    }
}
