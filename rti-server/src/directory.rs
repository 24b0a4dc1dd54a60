//! The running federations, by name.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
};

use fom::{Fom, Module};
use parking_lot::Mutex;
use rti_cluster::Cluster;
use rti_core::{Federation, Identity};
use rti_protocol::{admin::*, *};
use serde::{Deserialize, Serialize};

use crate::{
    Callers, Config,
    cluster::{Location, Membership, Node},
    connection::{Origin, Outcome, Sessions},
    journal::Journals,
    modules::Shelf,
    room::{Charter, Door, Fidelity, Hall, Intervention, Room, Tap},
    store::Store,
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

    /// A federation is hidden from those who have no right to it.
    fn shows(&self, caller: &Caller, federation: &str) -> bool {
        let rights = [Right::Join, Right::Create, Right::Destroy];
        rights.into_iter().any(|right| self.permit(caller, right, federation).is_ok())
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

    /// Handles a call about federations as a whole, and returns the report that it asks for.
    pub(crate) async fn answer(self, call: ExecutionCall, caller: Caller) -> Outcome {
        let Some(node) = self.node() else { return self.answer_here(call, caller).await };
        // Other tasks may come to wait for this, so it must go on even if its caller does not.
        match self.threads().entrance().spawn(async move { node.answer(call, caller).await }).await
        {
            // The RTI is stopping, and another node will answer.
            Err(error) if error.is_cancelled() => std::future::pending().await,
            outcome => {
                outcome.unwrap_or_else(|error| Err(Error::RTIinternalError(error.to_string())))
            }
        }
    }

    /// The same, for a federation that runs on this node or nowhere.
    pub(crate) async fn answer_here(&self, call: ExecutionCall, caller: Caller) -> Outcome {
        use ExecutionCall::*;
        match call {
            CreateFederationExecution { federation, modules, mim, time_type, if_absent } => {
                let may_create = self.permit(&caller, Right::Create, &federation);
                // One that only joins may still make sure that the federation is as it expects.
                if !(if_absent && self.permit(&caller, Right::Join, &federation).is_ok()) {
                    may_create.clone()?;
                }
                let mut shelf = self.shelf();
                let model = off_thread(move || {
                    let mim = mim.map(|mim| shelf.mim(mim)).transpose()?;
                    rti_core::create_model(&shelf.modules(modules)?, mim.as_ref())
                });
                let model = model.await?;
                let founder = match caller {
                    Caller::Operator => None,
                    Caller::Federate { origin, .. } => Some(origin),
                };
                let charter = Charter { name: federation.into(), founder };
                self.create(charter, may_create, model, time_type, if_absent).await?;
            }
            DestroyFederationExecution { federation } => {
                self.permit(&caller, Right::Destroy, &federation)?;
                self.find(&federation)?.destroy().await?
            }
            ListFederationExecutions {} => {
                let all = match self.node() {
                    Some(node) => node.all_federations().await?,
                    None => self.residents(),
                };
                let shown = all.into_iter().filter(|(name, _)| self.shows(&caller, name));
                let report = shown
                    .map(|(name, time_type)| FederationExecutionInformation { name, time_type });
                return Ok(Some(Callback::ReportFederationExecutions { report: report.collect() }));
            }
            ListFederationExecutionMembers { federation } => {
                let members = match self.shows(&caller, &federation) {
                    true => self.federates(&federation).await.ok(),
                    false => None,
                };
                let Some(members) = members else {
                    return Ok(Some(Callback::ReportFederationExecutionDoesNotExist {
                        federation,
                    }));
                };
                let report =
                    members.into_iter().map(|FederateStatus { name, federate_type, .. }| {
                        FederationExecutionMemberInformation { name, federate_type }
                    });
                let report = report.collect();
                return Ok(Some(Callback::ReportFederationExecutionMembers { federation, report }));
            }
            // The gate has dealt with the first one, if it matters.
            Connect { credentials } => {
                if let (Callers::Users(users), Caller::Federate { login, .. }) =
                    (&self.0.config.callers, caller)
                    && !credentials.is_none()
                    && login != Some(users.log_in(&credentials, None).await?)
                {
                    return Err(Error::Unauthorized("another user needs another session".into()));
                }
            }
            // A connection deals with these itself.
            JoinFederationExecution { .. }
            | Flush {}
            | ReportBacklog { .. }
            | ReportReceived { .. }
            | Terminate {} => {}
        }
        Ok(None)
    }

    async fn create(
        &self,
        charter: Charter,
        may_create: Result<()>,
        model: Fom,
        time_type: TimeType,
        if_absent: bool,
    ) -> Result<()> {
        loop {
            let open = || self.open_unless_running(&charter, &model, time_type);
            let (running, is_new) = match (&may_create, self.node()) {
                (Ok(()), None) => open()?,
                (Ok(()), Some(node)) => node.found(&charter.name, time_type, open).await?,
                (Err(denial), _) => (self.find(&charter.name).map_err(|_| denial.clone())?, false),
            };
            if is_new {
                if self.journals().is_some() {
                    // A room writes its journal before it looks at its mail.
                    let _ = running.inspect(|_| ()).await;
                }
                return Ok(());
            }
            // The RTI was restarted before it could answer this very call.
            if charter.founder.is_some() && running.charter.founder == charter.founder {
                return Ok(());
            }
            if !if_absent {
                let cause = format!("{:?} is running", charter.name);
                return Err(Error::FederationExecutionAlreadyExists(cause));
            }
            let wanted = model.fdd().clone();
            // If it has been destroyed meanwhile, the name is free again.
            if let Ok(verdict) =
                running.inspect(move |it| it.check_provides(&wanted, time_type)).await
            {
                return verdict;
            }
        }
    }

    /// The door of the federation that has the name now, and whether that is the new one.
    fn open_unless_running(
        &self,
        charter: &Charter,
        model: &Fom,
        time_type: TimeType,
    ) -> Result<(Door, bool)> {
        let (Shared { rooms, config, .. }, name) = (&*self.0, &*charter.name);
        let (mut rooms, limit) = (rooms.lock(), config.limits.federations);
        let is_full = rooms.len() >= limit;
        let room = match rooms.entry(name.to_owned()) {
            Entry::Occupied(running) => return Ok((running.get().clone(), false)),
            Entry::Vacant(_) if is_full => {
                let cause = format!("the RTI has reached its limit of {limit} federations");
                return Err(Error::RTIinternalError(cause));
            }
            Entry::Vacant(vacant) => {
                let report_file = Store::of(self, name).report_file().into();
                let identity = Identity { name: name.into(), report_file };
                let federation =
                    Federation::new(identity, model.clone(), time_type, config.settings);
                let room = Room::new(charter.clone(), Hall::new(federation), self);
                vacant.insert(room.door.clone());
                room
            }
        };
        drop(rooms);
        tracing::info!(federation = name, "created");
        let door = room.door.clone();
        // Outside the lock: a runtime that has stopped drops the room, and so its listing, at once.
        room.spawn(Listing { directory: self.clone(), name: charter.name.clone() });
        Ok((door, true))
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
