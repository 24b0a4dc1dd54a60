//! How other tasks and threads reach a room.

use bytes::Bytes;
use fom::Module;
use rti_core::{Connections, Federation, Saved};
use rti_protocol::{Result, TimeType, admin::Steering};
use tokio::sync::{mpsc, oneshot};

use super::{Charter, Fidelity, Intervention, Tap};
use crate::{
    connection::{Connection, Joining},
    directory::not_running,
    lobby,
};

#[derive(Clone, Debug)]
pub struct Door {
    pub charter: Charter,
    pub time_type: TimeType,
    pub(super) mailbox: mpsc::UnboundedSender<Mail>,
}

/// A connection that wants to join.
pub struct Arrival {
    pub connection: Connection,
    pub joining: Joining,
    pub modules: Vec<Module>,
}

type Look = dyn FnOnce(&Federation) + Send;
type Survey = dyn FnOnce(&Federation, &Connections) + Send;

pub enum Mail {
    Join(Box<Arrival>),
    Look(Box<Look>),
    Survey(Box<Survey>),
    /// It is time to look for waits that have grown long.
    Review,
    Intervene(Intervention, oneshot::Sender<Result<Steering>>),
    Tap(Fidelity, oneshot::Sender<Tap>),
    Stored(Result<(), String>),
    Loaded(Result<(Saved, Bytes), String>),
    Destroy(oneshot::Sender<Result<()>>),
    Depart(oneshot::Sender<Option<Bytes>>),
}

impl Mail {
    /// Deals with mail for a federation that has ended or moved. Dropping a sender answers the rest.
    pub(super) fn bounce(self) {
        if let Self::Join(arrival) = self {
            lobby::readmit(arrival.connection);
        }
    }
}

impl Door {
    pub fn join(&self, arrival: Arrival) {
        self.post(Mail::Join(Box::new(arrival)));
    }

    /// Looks at the federation between two of its turns.
    pub async fn inspect<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Federation) -> T + Send + 'static,
    ) -> Result<T> {
        self.ask(|seen| Mail::Look(Box::new(|it| drop(seen.send(look(it)))))).await
    }

    /// Looks at the federation and at its members' connections.
    pub async fn survey<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Federation, &Connections) -> T + Send + 'static,
    ) -> Result<T> {
        self.ask(|seen| {
            Mail::Survey(Box::new(|it, connections| drop(seen.send(look(it, connections)))))
        })
        .await
    }

    pub async fn intervene(&self, intervention: Intervention) -> Result<Steering> {
        self.ask(|done| Mail::Intervene(intervention, done)).await?
    }

    pub async fn tap(&self, fidelity: Fidelity) -> Result<Tap> {
        self.ask(|opened| Mail::Tap(fidelity, opened)).await
    }

    pub async fn destroy(&self) -> Result<()> {
        self.ask(Mail::Destroy).await?
    }

    /// Stops the federation here, for another node to go on with. Gives a checkpoint, unless its journal
    /// has that.
    pub async fn depart(&self) -> Result<Option<Bytes>> {
        self.ask(Mail::Depart).await
    }

    async fn ask<T>(&self, mail: impl FnOnce(oneshot::Sender<T>) -> Mail) -> Result<T> {
        let (sender, answer) = oneshot::channel();
        self.post(mail(sender));
        answer.await.map_err(|_| not_running(&self.charter.name))
    }

    pub(super) fn post(&self, mail: Mail) {
        if let Err(returned) = self.mailbox.send(mail) {
            returned.0.bounce();
        }
    }
}
