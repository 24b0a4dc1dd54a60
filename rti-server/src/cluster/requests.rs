//! What nodes ask of each other. A request is the first note on a channel, and an answer a note back.

use bytes::Bytes;
use rti_cluster::{Channel, NodeId};
use rti_protocol::ExecutionCall;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::sync::mpsc;

use super::Node;
use crate::{
    clock,
    connection::{Claim, Resumption, Session, SessionId},
    directory::Caller,
    stream::{Relayed, Stream},
};

/// A session is lent for writing, and owned after reading.
#[derive(Serialize, Deserialize)]
pub enum Request<S = Box<Session>> {
    /// A call about a federation as a whole.
    Answer(ExecutionCall, Caller),
    /// How its federations stand.
    Statuses,
    /// Whether it has a session.
    Holds(SessionId),
    /// It is to have this session from now on.
    Receive(S),
    /// The channel goes on as a session's connection.
    Attach { claim: Claim, certificate: Option<Bytes> },
    /// The channel goes on as a connection for reading the clock.
    Clock,
    /// The channel goes on as a connection to the admin API.
    Admin,
    /// It is to be a federation's home in the asker's place.
    Adopt { federation: String, checkpoint: Option<Bytes> },
    /// It is to be no federation's home.
    Drain,
}

pub fn encode(note: &impl Serialize) -> Bytes {
    rmp_serde::to_vec_named(note).expect("plain data always encodes").into()
}

pub fn decode<T: DeserializeOwned>(note: &[u8]) -> Option<T> {
    let decoded = rmp_serde::from_slice(note);
    decoded.inspect_err(|error| tracing::error!("cannot decode what a node says: {error}")).ok()
}

impl Node {
    pub(super) fn open(&self, node: NodeId, request: &Request<&Session>) -> Channel {
        let channel = self.cluster.open(node);
        channel.send_note(encode(request));
        channel
    }

    /// Gives `None` if that node has gone, or does not make sense.
    pub(super) fn ask<T: DeserializeOwned>(
        &self,
        node: NodeId,
        request: &Request<&Session>,
    ) -> impl Future<Output = Option<T>> + use<T> {
        let mut channel = self.open(node, request);
        async move { decode(&channel.note().await?) }
    }

    #[cfg(feature = "admin")]
    pub fn open_admin(&self, node: NodeId) -> Channel {
        self.open(node, &Request::Admin)
    }

    /// The channels that other nodes open in that way.
    #[cfg(feature = "admin")]
    pub fn admin_channels(&self) -> mpsc::UnboundedReceiver<Channel> {
        let (sender, channels) = mpsc::unbounded_channel();
        *self.admin.lock() = Some(sender);
        channels
    }

    pub(super) async fn serve(self, mut opened: mpsc::UnboundedReceiver<Channel>) {
        while let Some(channel) = opened.recv().await {
            tokio::spawn(self.clone().respond(channel));
        }
    }

    async fn respond(self, mut channel: Channel) -> Option<()> {
        let relayed =
            |channel, certificate| Stream::Relayed(Relayed::new(channel, certificate).into());
        let answer = match decode::<Request>(&channel.note().await?)? {
            Request::Answer(call, caller) => {
                encode(&self.directory.clone().answer(call, caller).await)
            }
            Request::Statuses => encode(&self.directory.federations().await),
            Request::Holds(session) => encode(&self.holding(session)),
            Request::Receive(session) => encode(&self.receive(self.register(*session))),
            Request::Adopt { federation, checkpoint } => {
                encode(&self.adopt(&federation, channel.peer(), checkpoint).await)
            }
            Request::Drain => encode(&self.drain().await),
            Request::Attach { claim, certificate } => {
                // If it has moved on, the edge looks again.
                let session = self.directory.sessions().reach(claim.session()).await?;
                session.send(Resumption::new(relayed(channel, certificate), claim));
                return None;
            }
            Request::Clock => {
                clock::serve(relayed(channel, None), &self.directory);
                return None;
            }
            Request::Admin => return self.admin.lock().as_ref()?.send(channel).ok(),
        };
        // What a node has done without its lease must not be relied on.
        self.cluster.held().await.ok().map(|()| channel.send_note(answer))
    }
}
