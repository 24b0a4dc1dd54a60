//! The RTI of a scenario, and the ways of reaching it.

use std::{
    convert::identity,
    net::SocketAddr,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Duration,
};

use federate_sdk::{Address, Config, EmbeddedRti, FomModule, Result, blocking};

use crate::{Actor, Federation, Switch, block_on, sample_module};

/// A way for federates to reach the RTI.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// What failures call it.
    pub name: &'static str,
    /// `None` in memory.
    scheme: Option<&'static str>,
    /// Where sockets connect, given where the RTI listens.
    route: fn(SocketAddr) -> SocketAddr,
}

impl Link {
    /// In memory.
    pub const EMBEDDED: Self = Self { name: "embedded", scheme: None, route: identity };
    /// The native protocol, on loopback.
    pub const TCP: Self = Self { name: "tcp", scheme: Some("tcp"), route: identity };
    /// The IEEE Federate Protocol, on loopback.
    pub const FEDPRO: Self = Self { name: "fedpro", scheme: Some("fedpro"), route: identity };
    /// The native protocol, through shared memory.
    #[cfg(target_os = "linux")]
    pub const SHM: Self = Self { name: "shm", scheme: Some("shm"), route: identity };
    /// The links that every scenario runs on.
    pub const ALL: &[Self] = &[
        Self::EMBEDDED,
        Self::TCP,
        #[cfg(target_os = "linux")]
        Self::SHM,
        Self::FEDPRO,
    ];

    /// The same protocol, through a relay. `route` is given the RTI's address and returns the
    /// relay's.
    pub const fn relayed(self, name: &'static str, route: fn(SocketAddr) -> SocketAddr) -> Self {
        Self { name, route, ..self }
    }
}

/// An RTI of one scenario's own.
#[derive(Debug)]
pub struct Rti {
    /// The last is the home of every federation.
    nodes: Vec<Node>,
    turn: AtomicUsize,
    link: Link,
}

#[derive(Debug)]
struct Node {
    server: EmbeddedRti,
    address: OnceLock<Address>,
}

impl Rti {
    /// Starts an RTI with the settings as `adjust` leaves them. Unless it says otherwise, a federate
    /// whose connection drops is lost at once.
    ///
    /// With settings for a cluster it is three nodes, which take turns at being connected to.
    pub fn start(link: Link, adjust: impl FnOnce(&mut Config)) -> Self {
        let mut chosen = None;
        let home = EmbeddedRti::start_with(|config| {
            config.resume_grace = Duration::ZERO;
            adjust(config);
            chosen = Some(config.clone()).filter(|config| config.cluster.is_some());
        });
        let home = home.expect("an RTI starts");
        let edge = |chosen: &Config| {
            let edge = EmbeddedRti::start_with(|config| *config = chosen.clone());
            let edge = edge.expect("another node starts");
            let drain = async || {
                edge.directory()
                    .drain(&edge.directory().cluster_status().await?.expect("it is in one").asked)
                    .await
            };
            // This thread may be in a runtime already.
            let drained = thread::scope(|scope| scope.spawn(|| block_on(drain())).join());
            drained.expect("draining does not panic").expect("a node without federations drains");
            edge
        };
        let edges = Vec::from_iter(chosen.iter().chain(&chosen).map(edge));
        let nodes =
            edges.into_iter().chain([home]).map(|server| Node { server, address: OnceLock::new() });
        Self { nodes: nodes.collect(), turn: AtomicUsize::new(0), link }
    }

    fn next_node(&self) -> &Node {
        &self.nodes[self.turn.fetch_add(1, Ordering::Relaxed) % self.nodes.len()]
    }

    /// Where a federate reaches it over the scenario's link.
    pub fn address(&self) -> Address {
        let Node { server, address } = self.next_node();
        let open = || match self.link.scheme {
            None => server.into(),
            Some(scheme) => format!("{scheme}://{}", self.listen_at(server)).into(),
        };
        address.get_or_init(open).clone()
    }

    /// Opens a port for another process, and gives its address in the link's protocol.
    pub fn url(&self) -> String {
        format!("{}://{}", self.link.scheme.unwrap_or("tcp"), self.listen())
    }

    /// Whether the link is the Federate Protocol, in which the SDK leaves more to the RTI.
    pub fn is_fedpro(&self) -> bool {
        self.link.scheme == Link::FEDPRO.scheme
    }

    /// Opens a TCP port on loopback, for another process or a plain socket.
    pub fn listen(&self) -> SocketAddr {
        self.listen_at(&self.next_node().server)
    }

    fn listen_at(&self, server: &EmbeddedRti) -> SocketAddr {
        (self.link.route)(server.listen("127.0.0.1:0").expect("a free port on loopback"))
    }

    /// The RTI itself, for what an operator can see and do.
    pub fn server(&self) -> &EmbeddedRti {
        &self.nodes[self.nodes.len() - 1].server
    }

    /// A federate that has not joined. Failures call it `name`.
    pub fn connect(&self, name: &str) -> Result<Actor> {
        self.connect_at(self.address(), name)
    }

    /// The same, by another way to this RTI.
    pub fn connect_at(&self, address: impl Into<Address>, name: &str) -> Result<Actor> {
        Ok(Actor::new(name, blocking::Federate::connect(address)?).watched_by(self.server()))
    }

    /// A federation of the [sample module](sample_module), in which a constrained federate may
    /// advance while nobody regulates.
    pub fn federation(&self) -> Federation<'_> {
        self.federation_of([sample_module()]).switch(Switch::NonRegulatedGrant, true)
    }

    /// A federation of these modules.
    pub fn federation_of(&self, modules: impl IntoIterator<Item = FomModule>) -> Federation<'_> {
        Federation::new(self, modules)
    }

    /// Resigns a member of the federation with the [default name](Federation::NAME), as an operator
    /// would.
    pub fn evict(&self, federate: &str, reason: &str) -> Result<()> {
        block_on(self.server().directory().evict(Federation::NAME, federate, reason))
    }
}
