//! What an operator sees of a cluster, and does to it.

use rti_protocol::{Error, Result, admin::*};

use super::{Node, internal, requests::Request};
use crate::Directory;

impl Directory {
    /// The nodes of its cluster and their federations, if it is in one.
    pub async fn cluster_status(&self) -> Result<Option<ClusterStatus>> {
        let Some(node) = self.node() else { return Ok(None) };
        node.status().await.map(Some)
    }

    /// Moves all federations away from the node that has this id, or that listens at this address. It
    /// stays the edge of its federates, and gets no new federation until it joins anew.
    pub async fn drain(&self, node: &str) -> Result<ClusterStatus> {
        let alone = || Error::RTIinternalError("this daemon is in no cluster".into());
        let this = self.node().ok_or_else(alone)?;
        this.cluster.refresh().await.map_err(internal)?;
        let is_named = |it: &&rti_cluster::Node| {
            [Some(&it.id.to_string()), it.listen.as_ref(), Some(&it.host)]
                .contains(&Some(&node.into()))
        };
        let named = Vec::from_iter(this.cluster.view().nodes().filter(is_named).map(|it| it.id));
        let drained = match named[..] {
            [id] if id == this.cluster.id() => {
                let node = this.clone();
                this.cluster.runtime().spawn(async move { node.drain().await }).await.ok()
            }
            [id] => this.ask(id, &Request::Drain).await,
            [] => Some(Err("the cluster has no such node".into())),
            _ => Some(Err("that fits several nodes; give an id".into())),
        };
        let drained = drained.unwrap_or(Err("it has gone".into()));
        drained
            .map_err(|cause| Error::RTIinternalError(format!("cannot drain {node:?}: {cause}")))?;
        this.status().await
    }
}

impl Node {
    async fn status(&self) -> Result<ClusterStatus> {
        self.cluster.refresh().await.map_err(internal)?;
        let view = self.cluster.view();
        let federations = |is_there: &dyn Fn(_) -> bool| {
            let homes = view.homes().filter(|home| is_there(home.node));
            let mut names = Vec::from_iter(homes.map(|home| home.federation.clone()));
            names.sort();
            names
        };
        let nodes = view.nodes().map(|node| NodeStatus {
            id: node.id.to_string(),
            host: node.host.clone(),
            listen: node.listen.clone(),
            draining: node.is_draining,
            federations: federations(&|home| home == node.id),
        });
        Ok(ClusterStatus {
            asked: self.cluster.id().to_string(),
            nodes: nodes.collect(),
            homeless: federations(&|home| !view.has(home)),
        })
    }

    /// The federations of all nodes, by name.
    #[cfg(feature = "admin")]
    pub async fn federation_statuses(&self) -> Result<Vec<FederationStatus>> {
        self.cluster.refresh().await.map_err(internal)?;
        let mut homes =
            std::collections::BTreeSet::from_iter(self.cluster.view().homes().map(|it| it.node));
        homes.retain(|&node| node != self.cluster.id() && self.cluster.view().has(node));
        let ask = |node| self.ask::<Vec<FederationStatus>>(node, &Request::Statuses);
        let others = futures_util::future::join_all(homes.into_iter().map(ask)).await;
        let mut all = self.directory.federations().await;
        all.extend(others.into_iter().flatten().flatten());
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(all)
    }
}
