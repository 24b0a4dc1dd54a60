//! Looking into one federation. Answers are current, and asking changes nothing.

use rti_core::{Federation, Search};
use rti_protocol::{Error, Result, admin::*};

use crate::{Directory, directory::off_thread, store::Store};

impl Directory {
    /// The members, in the order in which they joined.
    pub async fn federates(&self, federation: &str) -> Result<Vec<FederateStatus>> {
        self.find(federation)?.survey(Federation::federates).await
    }

    /// Every current wait, longest first.
    pub async fn waits(&self, federation: &str) -> Result<Vec<Wait>> {
        self.find(federation)?.survey(Federation::waits).await
    }

    /// What keeps messages of `class` from `federate`.
    pub async fn silence(&self, federation: &str, federate: &str, class: &str) -> Result<Silence> {
        let (room, federate, class) =
            (self.find(federation)?, federate.to_owned(), class.to_owned());
        room.survey(move |it, connections| it.silence(&federate, &class, connections)).await?
    }

    /// Who publishes and subscribes to each class.
    pub async fn flows(&self, federation: &str) -> Result<Vec<Flow>> {
        self.find(federation)?.inspect(Federation::flows).await
    }

    /// The objects of `class` and its subclasses that have `name` in theirs, in either letter case.
    pub async fn objects(
        &self,
        federation: &str,
        class: Option<&str>,
        name: &str,
        window: Window,
    ) -> Result<Page<ObjectStatus>> {
        let room = self.find(federation)?;
        let mut search = Search::new(class.map(str::to_owned), name, window);
        loop {
            let is_complete;
            (is_complete, search) =
                room.inspect(move |it| (it.search(&mut search), search)).await?;
            if is_complete? {
                return Ok(search.found);
            }
        }
    }

    /// The regions of one member, or of all.
    pub async fn regions(
        &self,
        federation: &str,
        federate: Option<&str>,
        window: Window,
    ) -> Result<Page<RegionStatus>> {
        let federate = federate.map(str::to_owned);
        self.find(federation)?.inspect(move |it| it.regions(federate.as_deref(), window)).await?
    }

    /// The open synchronization points, by label.
    pub async fn synchronization_points(&self, federation: &str) -> Result<Vec<PointStatus>> {
        self.find(federation)?.inspect(Federation::synchronization_points).await
    }

    /// The saves on disk, and what is under way. Saves outlive their federation, so with any of them
    /// it need not be running.
    pub async fn saves(&self, federation: &str) -> Result<SavesStatus> {
        let store = Store::of(self, federation);
        let stored = off_thread(move || store.list().map_err(Error::RTIinternalError)).await?;
        match self.find(federation) {
            Ok(room) => room.inspect(|it| it.saves(stored)).await,
            Err(not_running) if stored.is_empty() => Err(not_running),
            Err(_) => Ok(SavesStatus { saving: None, restoring: None, stored }),
        }
    }
}
