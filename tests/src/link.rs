//! The RTI of a scenario, and the ways of reaching it.

use std::{convert::identity, net::SocketAddr, sync::OnceLock};

use federate_sdk::{Address, EmbeddedRti, FomModule, Result, blocking};

use crate::{Actor, Federation, Switch, block_on, sample_module};

/// A way for federates to reach the RTI.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// What failures call it.
    pub name: &'static str,
    open: fn(&Rti) -> Address,
    /// Where sockets connect, given where the RTI listens.
    route: fn(SocketAddr) -> SocketAddr,
}

impl Link {
    /// In memory.
    pub const EMBEDDED: Self =
        Self { name: "embedded", open: |rti| rti.server().into(), route: identity };
    /// The native protocol, on loopback.
    pub const TCP: Self = Self::relayed("tcp", identity);
    /// The links that every scenario runs on.
    pub const ALL: &[Self] = &[Self::EMBEDDED, Self::TCP];

    /// The native protocol, through a relay. `route` is given the RTI's address and returns the
    /// relay's.
    pub const fn relayed(name: &'static str, route: fn(SocketAddr) -> SocketAddr) -> Self {
        Self { name, open: |rti| rti.listen().into(), route }
    }
}

/// An RTI of one scenario's own.
#[derive(Debug)]
pub struct Rti {
    server: EmbeddedRti,
    link: Link,
    address: OnceLock<Address>,
}

impl Rti {
    pub(crate) fn start(link: Link) -> Self {
        let server = EmbeddedRti::start().expect("an RTI starts");
        Self { server, link, address: OnceLock::new() }
    }

    /// Where federates reach it over the scenario's link.
    pub fn address(&self) -> Address {
        self.address.get_or_init(|| (self.link.open)(self)).clone()
    }

    /// Opens a TCP port on loopback, for another process or a plain socket.
    pub fn listen(&self) -> SocketAddr {
        (self.link.route)(self.server.listen("127.0.0.1:0").expect("a free port on loopback"))
    }

    /// The RTI itself, for what an operator can see and do.
    pub fn server(&self) -> &EmbeddedRti {
        &self.server
    }

    /// A federate that has not joined. Failures call it `name`.
    pub fn connect(&self, name: &str) -> Result<Actor> {
        Ok(Actor::new(name, blocking::Federate::connect(self.address())?))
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
        block_on(self.server.directory().evict(Federation::NAME, federate, reason))
    }
}
