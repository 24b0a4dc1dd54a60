//! Finding a federation's home, and becoming that of a new one.

use rti_cluster::{Home, NodeId};
use rti_protocol::*;

use super::{Backoff, Node, internal, requests::Request};
use crate::{
    connection::Outcome,
    directory::{Caller, not_running},
    room::Door,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Here,
    At(NodeId),
    Nowhere,
}

impl Node {
    /// Waits for a federation that is on its way to a new home. Fails for one that has found none.
    pub async fn locate(&self, federation: &str) -> Result<Location> {
        let mut backoff = Backoff::new();
        while self.directory.find(federation).is_err() {
            self.cluster.refresh().await.map_err(internal)?;
            let home = {
                let view = self.cluster.view();
                match view.home(federation).map(|home| home.node) {
                    None => return Ok(Location::Nowhere),
                    Some(node) if node != self.cluster.id() && view.has(node) => {
                        return Ok(Location::At(node));
                    }
                    Some(node) => node,
                }
            };
            if let Some(cause) = self.unfitness(federation, home) {
                let cause = format!("{federation:?} has lost its home, and cannot go on: {cause}");
                return Err(Error::RTIinternalError(cause));
            }
            backoff.pause().await;
        }
        Ok(Location::Here)
    }

    /// Has a call about a federation answered by its home.
    pub async fn answer(&self, call: ExecutionCall, caller: Caller) -> Outcome {
        use ExecutionCall::*;
        let (CreateFederationExecution { federation, .. }
        | DestroyFederationExecution { federation }
        | ListFederationExecutionMembers { federation }) = &call
        else {
            return self.directory.answer_here(call, caller).await;
        };
        let creates = matches!(call, CreateFederationExecution { .. });
        let destroys = matches!(call, DestroyFederationExecution { .. });
        let mut backoff = Backoff::new();
        loop {
            let location = match self.locate(federation).await {
                // Another node may yet succeed, and federates try to destroy as a matter of course.
                Err(_) if destroys && matches!(caller, Caller::Operator) => {
                    return self.abandon(federation).await.map(|()| None).map_err(internal);
                }
                Ok(Location::Nowhere) if creates && self.is_draining() => {
                    self.heirs(federation).first().copied().map_or(Location::Nowhere, Location::At)
                }
                location => location?,
            };
            if let Location::At(home) = location {
                match self.ask(home, &Request::Answer(call.clone(), caller.clone())).await {
                    Some(outcome) => return outcome,
                    None => backoff.pause().await,
                }
                continue;
            }
            match self.directory.answer_here(call.clone(), caller.clone()).await {
                // It has moved since, or another node has founded it first.
                Err(Error::FederationExecutionDoesNotExist(_))
                    if creates || location == Location::Here => {}
                Ok(Some(Callback::ReportFederationExecutionDoesNotExist { .. }))
                    if location == Location::Here && self.directory.find(federation).is_err() => {}
                Ok(report) if destroys => {
                    return self.vacate(federation).await.map(|()| report).map_err(internal);
                }
                outcome => return outcome,
            }
        }
    }

    /// Gives the federation that runs here, or has `open` start it once this node is its home.
    pub async fn found(
        &self,
        federation: &str,
        time_type: TimeType,
        open: impl FnOnce() -> Result<(Door, bool)>,
    ) -> Result<(Door, bool)> {
        let _engaged = self.engage(federation).await;
        if let Ok(running) = self.directory.find(federation) {
            return Ok((running, false));
        }
        let node = self.cluster.id();
        let home = Home {
            federation: federation.into(),
            time_type,
            node,
            is_journaled: self.is_journaled(),
        };
        let claim =
            self.cluster.rehouse(federation, Some(home), |old, _| old.is_none_or(|it| it == node));
        match claim.await.map_err(internal)? {
            true => open(),
            false => Err(not_running(federation)),
        }
    }

    /// The names and time types of the whole cluster's federations, by name.
    pub async fn all_federations(&self) -> Result<Vec<(String, TimeType)>> {
        self.cluster.refresh().await.map_err(internal)?;
        let view = self.cluster.view();
        let mut all = Vec::from_iter(view.homes().map(|it| (it.federation.clone(), it.time_type)));
        all.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(all)
    }

    pub(super) fn is_draining(&self) -> bool {
        self.cluster.view().nodes().any(|node| node.id == self.cluster.id() && node.is_draining)
    }

    /// The other nodes that could be a federation's home, best first.
    pub(super) fn heirs(&self, federation: &str) -> Vec<NodeId> {
        let view = self.cluster.view();
        let heirs = view.heirs(federation).into_iter().filter(|node| !node.is_draining);
        heirs.map(|node| node.id).filter(|&node| node != self.cluster.id()).collect()
    }
}
