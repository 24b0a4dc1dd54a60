//! The calls about federations as a whole: create, destroy and list.

use std::collections::btree_map::Entry;

use fom::Fom;
use rti_core::{Federation, Identity};
use rti_protocol::{admin::FederateStatus, *};

use super::{Caller, Directory, Listing, Shared, off_thread};
use crate::{
    Callers,
    connection::Outcome,
    room::{Charter, Door, Hall, Room},
    store::Store,
    users::Right,
};

impl Directory {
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

    /// A federation is hidden from those who have no right to it.
    fn shows(&self, caller: &Caller, federation: &str) -> bool {
        let rights = [Right::Join, Right::Create, Right::Destroy];
        rights.into_iter().any(|right| self.permit(caller, right, federation).is_ok())
    }
}
