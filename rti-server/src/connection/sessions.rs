//! The open sessions by id, so that a new connection finds its own on whichever thread that is.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
    task::{Context, Poll},
};

use parking_lot::Mutex;
use rti_cluster::Framing;
use rti_protocol::{
    fedpro::Number,
    session::{Output, Refusal},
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
    /// What is under way, if this node has been the connection's edge so far.
    pub leftovers: Option<Box<Leftovers>>,
}

pub struct Leftovers {
    /// What the federate has sent, which the session may have in part.
    pub input: Output,
    /// What the federate has yet to be sent of the output before the claim's place.
    pub output: Vec<u8>,
}

/// Which session, and how far the federate has come in it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Claim {
    Native(Resume),
    FederateProtocol {
        session: u64,
        received: Number,
        oldest: Number,
    },
    /// An edge goes on for its federate, which notices nothing. It counts bytes in either protocol.
    Edge(Place),
}

/// A place in a session's output.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place {
    pub session: SessionId,
    /// An edge whose federate has resumed by another way must not take the session back.
    pub leg: u32,
    pub received: u64,
}

impl Place {
    pub fn framing(&self) -> Framing {
        match u64::try_from(self.session) {
            Ok(_) => Framing::FederateProtocol,
            Err(_) => Framing::Native,
        }
    }
}

impl std::fmt::Debug for Place {
    /// The id is a secret.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Place").field("received", &self.received).finish_non_exhaustive()
    }
}

impl Claim {
    pub fn session(&self) -> SessionId {
        match *self {
            Self::Native(resume) => resume.session.as_u128(),
            Self::FederateProtocol { session, .. } => session.into(),
            Self::Edge(place) => place.session,
        }
    }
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

    /// The way to a session, once it has taken any earlier resumption.
    pub async fn reach(&self, id: SessionId) -> Option<mpsc::OwnedPermit<Resumption>> {
        let session = self.0.lock().get(&id).cloned()?;
        session.reserve_owned().await.ok()
    }
}

impl Resumption {
    pub fn new(stream: Stream, claim: Claim) -> Self {
        Self { stream, claim, leftovers: None }
    }

    pub async fn refuse(self, refusal: Refusal) {
        let answer = match (&self.stream, self.claim) {
            (Stream::Relayed(relayed), _) => return relayed.refuse(refusal),
            (_, Claim::Native(_)) => Resumed(Err(refusal)).encode(),
            (_, Claim::FederateProtocol { session, .. }) => fedpro::resumed(session, Err(refusal)),
            (_, Claim::Edge(_)) => self.leftovers.map(|it| it.output).unwrap_or_default(),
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
        self.resumptions.close();
        // A session that has moved to another node may be back already, with a new entry.
        if let Entry::Occupied(entry) = self.sessions.0.lock().entry(self.id)
            && entry.get().is_closed()
        {
            entry.remove();
        }
    }
}
