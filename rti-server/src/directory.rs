//! The running federations, by name.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
};

use fom::{Fom, Module};
use parking_lot::Mutex;
use rti_core::{Federation, Identity};
use rti_protocol::{admin::*, *};

use crate::{
    Config,
    connection::Sessions,
    modules::Shelf,
    room::{self, Door, Fidelity, Tap},
    store::Store,
    threads::Threads,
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
}

/// A federation's place in the directory. It is given up on drop, so also when a room panics.
pub(crate) struct Listing {
    pub directory: Directory,
    pub name: Arc<str>,
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.directory.0.rooms.lock().remove(&*self.name);
    }
}

impl Directory {
    pub(crate) fn new(threads: Threads, config: Config) -> Self {
        Self(Arc::new(Shared {
            rooms: Mutex::default(),
            threads,
            config,
            sessions: Sessions::default(),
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

    fn shelf(&self) -> Shelf {
        Shelf::new(self.0.config.fom_dir.clone())
    }

    /// All federations, by name.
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
        self.find(federation)?.evict(federate.to_owned(), reason.to_owned()).await
    }

    /// Handles a call about federations as a whole, and returns the report that it asks for.
    pub(crate) async fn answer(self, call: ExecutionCall) -> Result<Option<Callback>> {
        use ExecutionCall::*;
        match call {
            CreateFederationExecution { federation, modules, mim, time_type, if_absent } => {
                let mut shelf = self.shelf();
                let model = off_thread(move || {
                    let mim = mim.map(|mim| shelf.mim(mim)).transpose()?;
                    rti_core::create_model(&shelf.modules(modules)?, mim.as_ref())
                });
                let model = model.await?;
                self.create(federation, model, time_type, if_absent).await?;
            }
            DestroyFederationExecution { federation } => self.find(&federation)?.destroy().await?,
            ListFederationExecutions {} => {
                let rooms = self.0.rooms.lock();
                let report = rooms.iter().map(|(name, room)| FederationExecutionInformation {
                    name: name.clone(),
                    time_type: room.time_type,
                });
                return Ok(Some(Callback::ReportFederationExecutions { report: report.collect() }));
            }
            ListFederationExecutionMembers { federation } => {
                let Ok(members) = self.federates(&federation).await else {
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
        name: String,
        model: Fom,
        time_type: TimeType,
        if_absent: bool,
    ) -> Result<()> {
        loop {
            let Some(running) = self.open_unless_running(&name, &model, time_type) else {
                return Ok(());
            };
            if !if_absent {
                return Err(Error::FederationExecutionAlreadyExists(format!(
                    "{name:?} is running"
                )));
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

    fn open_unless_running(&self, name: &str, model: &Fom, time_type: TimeType) -> Option<Door> {
        let Shared { rooms, threads, config, .. } = &*self.0;
        let room = match rooms.lock().entry(name.to_owned()) {
            Entry::Occupied(running) => return Some(running.get().clone()),
            Entry::Vacant(vacant) => {
                let listing = Listing { directory: self.clone(), name: name.into() };
                let store = Store::new(&config.data_dir, name);
                let identity =
                    Identity { name: name.into(), report_file: store.report_file().into() };
                let federation =
                    Federation::new(identity, model.clone(), time_type, config.settings);
                let (door, room) = room::open(listing, federation, store);
                vacant.insert(door);
                room
            }
        };
        // Outside the lock: a runtime that has stopped drops the room, and so its listing, at once.
        threads.next_shared().spawn(room);
        None
    }

    pub(crate) fn prepare_join(
        &self,
        federation: &str,
        modules: Vec<FomModule>,
    ) -> impl Future<Output = Result<(Door, Vec<Module>)>> + use<> {
        let (room, mut shelf) = (self.find(federation), self.shelf());
        async move {
            let room = room?;
            if modules.is_empty() {
                return Ok((room, Vec::new()));
            }
            let known = room.inspect(|federation| federation.modules().to_vec()).await?;
            let parse = move || rti_core::parse_modules(&shelf.modules(modules)?, &known);
            Ok((room, off_thread(parse).await?))
        }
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
