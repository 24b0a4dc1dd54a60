//! The open sessions by id, so that a new connection finds its own on whichever thread that is.

use std::{
    collections::HashMap,
    sync::Arc,
    task::{Context, Poll},
};

use parking_lot::Mutex;
use rti_protocol::{
    fedpro::Number,
    session::Refusal,
    wire::{Resume, Resumed},
};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::{fedpro, line::farewell};
use crate::stream::Stream;

/// A native id is a UUID, which never fits the 64 bits of the Federate Protocol's.
pub type SessionId = u128;

#[derive(Clone, Debug, Default)]
pub struct Sessions(Arc<Mutex<HashMap<SessionId, mpsc::Sender<Resumption>>>>);

/// A connection that wants to go on with a session.
pub struct Resumption {
    pub stream: Stream,
    pub claim: Claim,
}

/// Which session, and how far the federate has come in it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Claim {
    Native(Resume),
    FederateProtocol { session: u64, received: Number, oldest: Number },
}

/// A session's entry. It is given up on drop.
pub struct Registration {
    sessions: Sessions,
    id: SessionId,
    resumptions: mpsc::Receiver<Resumption>,
}

impl Sessions {
    pub(super) fn register(&self, id: SessionId) -> Registration {
        let (sender, resumptions) = mpsc::channel(1);
        self.0.lock().insert(id, sender);
        Registration { sessions: self.clone(), id, resumptions }
    }

    pub fn count(&self) -> usize {
        self.0.lock().len()
    }

    pub fn has(&self, id: SessionId) -> bool {
        self.0.lock().contains_key(&id)
    }

    pub async fn resume(&self, resumption: Resumption) {
        let id = match resumption.claim {
            Claim::Native(resume) => resume.session.as_u128(),
            Claim::FederateProtocol { session, .. } => session.into(),
        };
        let session = self.0.lock().get(&id).cloned();
        if let Some(session) = session
            && let Ok(place) = session.reserve().await
        {
            return place.send(resumption);
        }
        resumption.refuse(Refusal::UnknownSession).await;
    }
}

impl Resumption {
    pub(super) async fn refuse(self, refusal: Refusal) {
        let answer = match self.claim {
            Claim::Native(_) => Resumed(Err(refusal)).encode(),
            Claim::FederateProtocol { session, .. } => fedpro::resumed(session, Err(refusal)),
        };
        farewell(self.stream, &answer).await;
    }
}

impl Registration {
    #[inline]
    pub fn poll(&mut self, cx: &mut Context<'_>) -> Option<Resumption> {
        match self.resumptions.poll_recv(cx) {
            Poll::Ready(resumption) => resumption,
            Poll::Pending => None,
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.sessions.0.lock().remove(&self.id);
    }
}
