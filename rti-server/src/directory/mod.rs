//! The running federations, by name.

mod calls;

use std::{collections::BTreeMap, sync::Arc};

use fom::Module;
use parking_lot::Mutex;
use rti_cluster::Cluster;
use rti_protocol::{admin::*, *};
use serde::{Deserialize, Serialize};

use crate::{
    Config,
    cluster::{Location, Membership, Node},
    connection::{Origin, Sessions},
    journal::Journals,
    modules::Shelf,
    room::{Door, Fidelity, Intervention, Tap},
    threads::Threads,
    users::{Login, Right},
};

/// The running federations of one RTI. Its answers are current, and asking changes nothing.
#[derive(Clone, Debug)]
pub struct Directory(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    rooms: Mutex<BTreeMap<String, Door>>,
    threads: Threads,
    config: Config,
    sessions: Sessions,
    journals: Option<Arc<Journals>>,
    membership: Option<Arc<Membership>>,
}

/// A federation's place in the directory. It is given up on drop, so also when a room panics.
pub(crate) struct Listing {
    pub directory: Directory,
    pub name: Arc<str>,
}

/// Who makes a call about federations as a whole.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Caller {
    Operator,
    Federate { origin: Origin, login: Option<Login> },
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.directory.0.rooms.lock().remove(&*self.name);
    }
}

impl Directory {
    pub(crate) fn new(
        threads: Threads,
        config: Config,
        journals: Option<Journals>,
        membership: Option<Arc<Membership>>,
    ) -> Self {
        Self(Arc::new(Shared {
            rooms: Mutex::default(),
            threads,
            config,
            sessions: Sessions::default(),
            journals: journals.map(Arc::new),
            membership,
        }))
    }

    pub(crate) fn threads(&self) -> &Threads {
        &self.0.threads
    }

    pub(crate) fn config(&self) -> &Config {
        &self.0.config
    }

    pub(crate) fn sessions(&self) -> &Sessions {
        &self.0.sessions
    }

    pub(crate) fn journals(&self) -> Option<&Arc<Journals>> {
        self.0.journals.as_ref()
    }

    #[inline]
    pub(crate) fn cluster(&self) -> Option<&Cluster> {
        self.0.membership.as_ref().map(|it| &it.cluster)
    }

    pub(crate) fn node(&self) -> Option<Node> {
        Some(Node::new(self.clone(), self.0.membership.clone()?))
    }

    /// If so, other nodes may have what this one had, and it must say nothing more.
    #[inline]
    pub(crate) fn is_expelled(&self) -> bool {
        self.cluster().is_some_and(Cluster::is_expelled)
    }

    pub(crate) async fn expelled(&self) {
        match self.cluster() {
            Some(cluster) => cluster.expelled().await,
            None => std::future::pending().await,
        }
    }

    /// Where a federation runs. It waits for one that is on its way to a new home.
    pub(crate) async fn locate(&self, federation: &str) -> Result<Location> {
        match (self.find(federation), self.node()) {
            (Ok(_), _) => Ok(Location::Here),
            (_, Some(node)) => node.locate(federation).await,
            (_, None) => Ok(Location::Nowhere),
        }
    }

    /// The names and time types of the federations that run on this node.
    pub(crate) fn residents(&self) -> Vec<(String, TimeType)> {
        self.0.rooms.lock().iter().map(|(name, room)| (name.clone(), room.time_type)).collect()
    }

    pub(crate) fn permit(&self, caller: &Caller, right: Right, federation: &str) -> Result<()> {
        let Caller::Federate { login, .. } = caller else { return Ok(()) };
        self.0.config.callers.permit(login.as_ref(), right, federation)
    }

    fn shelf(&self) -> Shelf {
        Shelf::new(self.0.config.fom_dir.clone())
    }

    /// The federations that run on this node, by name.
    pub async fn federations(&self) -> Vec<FederationStatus> {
        let rooms = self.0.rooms.lock().clone();
        let mut all = Vec::new();
        for (name, room) in rooms {
            // One that has been destroyed meanwhile is left out.
            all.extend(room.inspect(|federation| federation.status(name)).await);
        }
        all
    }

    /// A federation's merged object model.
    pub async fn object_model(&self, federation: &str) -> Result<Arc<Fdd>> {
        self.find(federation)?.inspect(|federation| federation.fdd().clone()).await
    }

    /// Opens a tap on a federation's traffic. Its first batch tells how things stand.
    pub async fn tap(&self, federation: &str, fidelity: Fidelity) -> Result<Tap> {
        self.find(federation)?.tap(fidelity).await
    }

    /// Resigns a member by its automatic resign directive. It is told `reason` and stays connected.
    pub async fn evict(&self, federation: &str, federate: &str, reason: &str) -> Result<()> {
        let evict = Intervention::Evict { federate: federate.into(), reason: reason.into() };
        self.find(federation)?.intervene(evict).await.map(drop)
    }

    /// Enters a federation that has been recovered.
    pub(crate) fn list(&self, door: &Door) -> Listing {
        let name = door.charter.name.clone();
        self.0.rooms.lock().insert(name.to_string(), door.clone());
        Listing { directory: self.clone(), name }
    }

    pub(crate) async fn prepare_join(
        &self,
        federation: &str,
        modules: Vec<FomModule>,
    ) -> Result<(Door, Vec<Module>)> {
        let (room, mut shelf) = (self.find(federation)?, self.shelf());
        if modules.is_empty() {
            return Ok((room, Vec::new()));
        }
        let known = room.inspect(|federation| federation.modules().to_vec()).await?;
        let parse = move || rti_core::parse_modules(&shelf.modules(modules)?, &known);
        Ok((room, off_thread(parse).await?))
    }

    pub(crate) fn find(&self, name: &str) -> Result<Door> {
        self.0.rooms.lock().get(name).cloned().ok_or_else(|| not_running(name))
    }
}

pub(crate) fn not_running(name: &str) -> Error {
    Error::FederationExecutionDoesNotExist(format!("no federation called {name:?} is running"))
}

/// Runs slow work where it does not stall the federations on this thread.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.unwrap_or_else(|error| Err(Error::RTIinternalError(error.to_string())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rti;

    #[tokio::test]
    async fn a_panic_ends_its_federation_and_its_journal_and_nothing_else() {
        let data = tempfile::tempdir().unwrap();
        let (threads, journal) = (std::num::NonZeroUsize::MIN, Some(crate::Durability::Crash));
        let config = Config { threads, journal, ..Config::new(data.path()) };
        let running = async |rti: &Rti| {
            Vec::from_iter(rti.directory().federations().await.into_iter().map(|it| it.name))
        };
        let rti = Rti::start(config.clone()).unwrap();
        for federation in ["doomed", "sound"] {
            let create = ExecutionCall::CreateFederationExecution {
                federation: federation.into(),
                modules: vec![FomModule::new(
                    "empty.fed",
                    "(FED (Federation f) (FEDversion v1.3))",
                )],
                mim: None,
                time_type: TimeType::Integer64,
                if_absent: false,
            };
            rti.directory().clone().answer(create, Caller::Operator).await.unwrap();
        }
        let doomed = rti.directory().find("doomed").unwrap();
        assert!(doomed.inspect(|_| -> () { panic!("a fault in the engine") }).await.is_err());
        assert_eq!(running(&rti).await, ["sound"]);
        drop(rti);
        assert_eq!(running(&Rti::start(config).unwrap()).await, ["sound"]);
    }
}
