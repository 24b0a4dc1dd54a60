//! How other tasks and threads reach a room.

use std::sync::Arc;

use fom::Module;
use rti_core::{Connections, Federation, Outbox, Saved};
use rti_protocol::{Result, TimeType, wire::Mode};
use tokio::sync::{mpsc, oneshot};

use super::{Fidelity, Tap};
use crate::{connection::Connection, directory::not_running, lobby};

#[derive(Clone, Debug)]
pub struct Door {
    pub(super) name: Arc<str>,
    pub time_type: TimeType,
    pub(super) mailbox: mpsc::UnboundedSender<Mail>,
}

/// A connection that wants to join.
pub struct Arrival {
    pub connection: Connection,
    pub mode: Mode,
    pub name: Option<String>,
    pub federate_type: String,
    pub modules: Vec<Module>,
}

type Visit = dyn FnOnce(&mut Federation, &mut dyn Outbox) + Send;
type Survey = dyn FnOnce(&Federation, &Connections) + Send;

pub enum Mail {
    Join(Box<Arrival>),
    Visit(Box<Visit>),
    Survey(Box<Survey>),
    /// It is time to look for waits that have grown long.
    Review,
    Evict {
        federate: String,
        reason: String,
        done: oneshot::Sender<Result<()>>,
    },
    Tap(Fidelity, oneshot::Sender<Tap>),
    Stored(Result<(), String>),
    Loaded(Result<Saved, String>),
    Destroy(oneshot::Sender<Result<()>>),
}

impl Mail {
    /// Deals with mail for a federation that has ended. Dropping a sender answers the rest.
    pub(super) fn bounce(self, federation: &str) {
        if let Self::Join(mut arrival) = self {
            arrival.connection.answer(arrival.mode, Err(not_running(federation)));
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
        self.act(|federation, _| look(federation)).await
    }

    /// Gives the federation an input between two of its turns.
    pub async fn act<T: Send + 'static>(
        &self,
        input: impl FnOnce(&mut Federation, &mut dyn Outbox) -> T + Send + 'static,
    ) -> Result<T> {
        self.ask(|done| Mail::Visit(Box::new(|it, out| drop(done.send(input(it, out)))))).await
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

    pub async fn evict(&self, federate: String, reason: String) -> Result<()> {
        self.ask(|done| Mail::Evict { federate, reason, done }).await?
    }

    pub async fn tap(&self, fidelity: Fidelity) -> Result<Tap> {
        self.ask(|opened| Mail::Tap(fidelity, opened)).await
    }

    pub async fn destroy(&self) -> Result<()> {
        self.ask(Mail::Destroy).await?
    }

    async fn ask<T>(&self, mail: impl FnOnce(oneshot::Sender<T>) -> Mail) -> Result<T> {
        let (sender, answer) = oneshot::channel();
        self.post(mail(sender));
        answer.await.map_err(|_| not_running(&self.name))
    }

    pub(super) fn post(&self, mail: Mail) {
        if let Err(returned) = self.mailbox.send(mail) {
            returned.0.bounce(&self.name);
        }
    }
}
