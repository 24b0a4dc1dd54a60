//! The RTI of a scenario, and the ways of reaching it.

use federate_sdk::{Address, EmbeddedRti, FomModule, Result, blocking};

use crate::{Actor, Federation, Switch, block_on, sample_module};

/// A way for federates to reach the RTI.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// What failures call it.
    pub name: &'static str,
    open: fn(&EmbeddedRti) -> Address,
}

impl Link {
    /// In memory.
    pub const EMBEDDED: Self = Self { name: "embedded", open: |rti| rti.into() };
    /// The native protocol, on loopback.
    pub const TCP: Self = Self { name: "tcp", open: |rti| listen(rti).into() };
    /// The links that every scenario runs on.
    pub const ALL: &[Self] = &[Self::EMBEDDED, Self::TCP];
}

fn listen(rti: &EmbeddedRti) -> std::net::SocketAddr {
    rti.listen("127.0.0.1:0").expect("a free port on loopback")
}

/// An RTI of one scenario's own.
#[derive(Debug)]
pub struct Rti {
    server: EmbeddedRti,
    address: Address,
}

impl Rti {
    pub(crate) fn start(link: Link) -> Self {
        let server = EmbeddedRti::start().expect("an RTI starts");
        Self { address: (link.open)(&server), server }
    }

    /// Where federates reach it over the scenario's link.
    pub fn address(&self) -> Address {
        self.address.clone()
    }

    /// Opens a TCP port on loopback, for another process or a plain socket.
    pub fn listen(&self) -> std::net::SocketAddr {
        listen(&self.server)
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
