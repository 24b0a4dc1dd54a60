//! All that goes between two nodes shares one trunk, which lasts until one of them is struck off.
//!
//! [`Channel`]s post signals. The trunk's task packs them into a batch, in which payloads are shared,
//! and its link gets the bytes across core NATS in order and exactly once.

mod batch;
mod channel;
mod link;
mod payloads;

use std::{
    cell::RefCell,
    collections::HashMap,
    io,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use async_nats::{Client, Subject};
use bytes::Bytes;
use futures_util::StreamExt;
use parking_lot::Mutex;
use rti_protocol::wire::release_if_large;
use tokio::{
    runtime::Handle,
    sync::{Notify, mpsc},
    time::{MissedTickBehavior, interval},
};

use self::{
    batch::{ChannelId, Packer, Posted, Signal, Unpacker},
    link::Link,
};
pub use self::{channel::Channel, payloads::Framing};
use crate::{NodeId, settings::Nats};

/// How long an acknowledgement waits for data to go with.
const TICK: Duration = Duration::from_millis(100);

/// The most data in one message.
const MOST: usize = 256 << 10;

thread_local! {
    /// Within [`together`], the trunks that have yet to be woken.
    static POSTPONED: RefCell<Option<Vec<Arc<Trunk>>>> = const { RefCell::new(None) };
}

/// Has what `write` sends to each node leave in one batch, where equal deliveries cost a byte each.
pub fn together(write: impl FnOnce()) {
    POSTPONED.set(Some(Vec::new()));
    write();
    POSTPONED.take().into_iter().flatten().for_each(|trunk| trunk.bell.notify_one());
}

struct Trunk {
    peer: NodeId,
    /// `None` once the peer has gone.
    channels: Mutex<Option<HashMap<ChannelId, mpsc::UnboundedSender<Signal>>>>,
    /// One end's are odd, and the other's even.
    next_channel: AtomicU64,
    posts: Mutex<Vec<Posted>>,
    arrivals: Mutex<Vec<Bytes>>,
    bell: Notify,
}

impl Trunk {
    fn has_ended(&self) -> bool {
        self.channels.lock().is_none()
    }

    fn end(&self) {
        self.channels.lock().take();
        self.bell.notify_one();
    }

    fn post(self: &Arc<Self>, post: Posted) {
        if self.has_ended() {
            return;
        }
        self.posts.lock().push(post);
        POSTPONED.with_borrow_mut(|postponed| match postponed {
            None => self.bell.notify_one(),
            Some(all) if all.iter().any(|it| Arc::ptr_eq(it, self)) => {}
            Some(all) => all.push(self.clone()),
        });
    }
}

/// A node's trunks. Those of nodes that have gone stay, so that nothing of theirs is heard again.
#[derive(Clone)]
pub struct Trunks(Arc<Exchange>);

struct Exchange {
    id: NodeId,
    client: Client,
    prefix: String,
    runtime: Handle,
    trunks: Mutex<HashMap<NodeId, Arc<Trunk>>>,
    opened: mpsc::UnboundedSender<Channel>,
}

impl Trunks {
    pub async fn start(
        nats: &Nats,
        id: NodeId,
    ) -> io::Result<(Self, mpsc::UnboundedReceiver<Channel>)> {
        let (client, prefix) = (nats.data.clone(), format!("{}.to.", nats.name));
        let mut inbox =
            client.subscribe(format!("{prefix}{id}")).await.map_err(io::Error::other)?;
        let (opened, channels) = mpsc::unbounded_channel();
        let (runtime, trunks) = (Handle::current(), Mutex::default());
        let this = Self(Arc::new(Exchange { id, client, prefix, runtime, trunks, opened }));
        let trunks = this.clone();
        tokio::spawn(async move {
            while let Some(message) = inbox.next().await {
                let Some(&sender) = message.payload.first_chunk() else { continue };
                let trunk = trunks.to(NodeId(u32::from_be_bytes(sender)));
                if !trunk.has_ended() {
                    trunk.arrivals.lock().push(message.payload.slice(sender.len()..));
                    trunk.bell.notify_one();
                }
            }
        });
        Ok((this, channels))
    }

    fn to(&self, peer: NodeId) -> Arc<Trunk> {
        let start = || {
            let trunk = Arc::new(Trunk {
                peer,
                channels: Some(HashMap::new()).into(),
                next_channel: u64::from(self.0.id < peer).into(),
                posts: Mutex::default(),
                arrivals: Mutex::default(),
                bell: Notify::new(),
            });
            self.0.runtime.spawn(self.clone().carry(trunk.clone()));
            trunk
        };
        self.0.trunks.lock().entry(peer).or_insert_with(start).clone()
    }

    pub fn open(&self, peer: NodeId) -> Channel {
        let trunk = self.to(peer);
        let channel = Channel::new(&trunk, trunk.next_channel.fetch_add(2, Relaxed));
        channel.post(Signal::Open);
        channel
    }

    /// Closes every channel to a node that has gone.
    pub fn end(&self, peer: NodeId) {
        self.to(peer).end();
    }

    /// Closes every channel of this node, which is leaving. Their users may outlive its tasks.
    pub fn end_all(&self) {
        self.0.trunks.lock().values().for_each(|trunk| trunk.end());
    }

    /// Gives what has been posted one chance to leave.
    pub async fn flush(&self) {
        tokio::task::yield_now().await;
        let _ = self.0.client.flush().await;
    }

    async fn carry(self, trunk: Arc<Trunk>) {
        let Exchange { id, client, prefix, opened, .. } = &*self.0;
        let (subject, sender) =
            (Subject::from(format!("{prefix}{}", trunk.peer)), id.0.to_be_bytes());
        let (mut link, mut packer, mut unpacker) =
            (Link::default(), Packer::default(), Unpacker::default());
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !trunk.has_ended() {
            if link.is_idle() {
                trunk.bell.notified().await;
                ticks.reset();
            } else {
                tokio::select! {
                    () = trunk.bell.notified() => {}
                    _ = ticks.tick() => link.tick(),
                }
            }
            std::mem::take(&mut *trunk.arrivals.lock()).iter().for_each(|it| link.receive(it));
            let unpacked = unpacker.unpack(&mut link.input, |channel, signal| match signal {
                Signal::Open => drop(opened.send(Channel::new(&trunk, channel))),
                // The channel may have been dropped here meanwhile.
                _ => drop(
                    trunk.channels.lock().as_ref().map(|all| Some(all.get(&channel)?.send(signal))),
                ),
            });
            if unpacked.is_none() {
                tracing::error!(node = %trunk.peer, "cannot make sense of what a node sends");
                trunk.end();
            }
            release_if_large(&mut link.input);
            let posts = std::mem::take(&mut *trunk.posts.lock());
            if !posts.is_empty() {
                packer.pack(posts, &mut link.output);
            }
            let most = MOST.min(client.max_payload() - sender.len() - link::HEADER);
            while let Some(message) = link.send(&sender, most) {
                // One that does not get through is sent again.
                let _ = client.publish(subject.clone(), message.freeze()).await;
            }
        }
    }
}
