//! The RTI's threads, and the ways of connecting to it.

use std::{
    io,
    net::{SocketAddr, ToSocketAddrs},
    num::NonZeroUsize,
    path::PathBuf,
    thread,
    time::Duration,
};

use rti_core::Settings;
use rti_protocol::{session::DEFAULT_GRACE, wire::KEEPALIVE};
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::{io::DuplexStream, net::TcpListener, runtime::Handle};

use crate::{
    Callers, ClusterSettings, Directory, Durability, Tls, cluster::Membership, connection::WINDOW,
    entrance, journal::Journals, recovery::recover, stream::Stream, threads::Threads,
};

/// How many connections may wait to be accepted. A large exercise starts its federates at once.
const BACKLOG: i32 = 4096;

/// How an [`Rti`] runs.
#[derive(Clone, Debug)]
pub struct Config {
    /// The folder that saves are stored in. It is created when the first one is.
    pub data_dir: PathBuf,
    /// How many threads federations are spread over. One federation uses one, and a large
    /// one moves to a further thread of its own.
    pub threads: NonZeroUsize,
    /// Where federations depart from the standard.
    pub settings: Settings,
    /// The folder that modules given by name or URL are looked up in. Without one they are refused.
    pub fom_dir: Option<PathBuf>,
    /// How long a session whose connection has dropped waits to be resumed.
    pub resume_grace: Duration,
    /// A wait that has lasted this long is logged, once, with its cause.
    pub long_wait: Duration,
    /// Without it, federates cannot connect over TLS.
    pub tls: Option<Tls>,
    /// With one, federations and sessions are journaled in the data folder, and outlive the RTI.
    pub journal: Option<Durability>,
    /// With these it is one node of several. Journals and saves are then kept by NATS.
    pub cluster: Option<ClusterSettings>,
    /// Who may connect.
    pub callers: Callers,
    /// How much the RTI takes on.
    pub limits: Limits,
}

/// The limits that an operator can change.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Sessions at one time.
    pub connections: usize,
    /// Federations at one time.
    pub federations: usize,
    /// A member that leaves more bytes than this unread is lost. Senders of data are slowed long
    /// before, so only a pile of other callbacks comes to that.
    pub unread: usize,
    /// A member that has held up a sender for this long, by not reading, is evicted.
    pub stall: Option<Duration>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { connections: 20_000, federations: 10_000, unread: 1 << 30, stall: None }
    }
}

impl Config {
    /// One thread for each core.
    pub fn new(data_dir: impl Into<PathBuf>) -> Self {
        let threads = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self {
            data_dir: data_dir.into(),
            threads,
            settings: Settings::default(),
            fom_dir: None,
            resume_grace: DEFAULT_GRACE,
            long_wait: Duration::from_secs(10),
            tls: None,
            journal: None,
            cluster: None,
            callers: Callers::default(),
            limits: Limits::default(),
        }
    }
}

/// A port for federates. Those who connect wait until an RTI [accepts](Rti::accept) them, so one that
/// is bound first refuses nobody while the RTI recovers.
#[derive(Debug)]
pub struct Port(std::net::TcpListener);

impl Port {
    /// A port for the RTI that has `config`. Port 0 picks a free one.
    pub fn bind(address: impl ToSocketAddrs, config: &Config) -> io::Result<Self> {
        let address = address.to_socket_addrs()?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
        config.callers.check_listening(address.ip(), config.tls.is_some())?;
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        // Elsewhere this would let a second process take over the port.
        socket.set_reuse_address(cfg!(unix))?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(BACKLOG)?;
        Ok(Self(socket.into()))
    }

    /// The same port, for an RTI that will follow the present one.
    pub fn try_clone(&self) -> io::Result<Self> {
        self.0.try_clone().map(Self)
    }
}

/// A running RTI. It has its own threads, so it works with or without a runtime around it.
/// Dropping it closes its connections, and ends its federations unless it keeps a journal.
#[derive(Debug)]
pub struct Rti {
    directory: Directory,
}

impl Rti {
    /// Starts an RTI that listens nowhere yet, with whatever its journal holds.
    pub fn start(config: Config) -> io::Result<Self> {
        let join = |settings| Membership::join(settings, &config);
        let membership = config.cluster.as_ref().map(join).transpose()?;
        let journals = config.journal.map(|durability| match &membership {
            Some(membership) => Journals::in_cluster(membership.cluster.clone()),
            None => Journals::in_folder(&config.data_dir, durability),
        });
        let (journals, threads) = (journals.transpose()?, Threads::start(config.threads)?);
        let rti = Self { directory: Directory::new(threads, config, journals, membership) };
        rti.directory.node().into_iter().for_each(|node| node.start());
        recover(&rti.directory).map(|()| rti)
    }

    /// What the cluster calls it, if it is in one.
    pub fn node(&self) -> Option<String> {
        self.directory.cluster().map(|cluster| cluster.id().to_string())
    }

    /// Returns if its cluster has struck it off. It serves nobody then, and must make way for a new one.
    pub async fn expelled(&self) {
        self.directory.expelled().await
    }

    fn entrance(&self) -> &Handle {
        self.directory.threads().entrance()
    }

    /// Accepts federates at `address`, and returns the address that was bound. Port 0 picks a
    /// free one.
    pub fn listen(&self, address: impl ToSocketAddrs) -> io::Result<SocketAddr> {
        self.accept(Port::bind(address, self.directory.config())?)
    }

    /// Accepts federates at `port`, and returns its address.
    pub fn accept(&self, port: Port) -> io::Result<SocketAddr> {
        let _runtime = self.entrance().enter();
        let listener = TcpListener::from_std(port.0)?;
        let bound = listener.local_addr()?;
        self.directory.node().into_iter().for_each(|node| node.listens_at(bound));
        self.entrance().spawn(accept(listener, self.directory.clone()));
        Ok(bound)
    }

    /// Opens a connection that uses memory instead of a socket, and returns the federate's end.
    pub fn connect_in_process(&self) -> DuplexStream {
        let (ours, theirs) = tokio::io::duplex(2 * WINDOW);
        let peer = "this process".to_owned();
        self.entrance().spawn(entrance::admit(Stream::Memory(ours), peer, self.directory.clone()));
        theirs
    }

    /// The running federations.
    pub fn directory(&self) -> &Directory {
        &self.directory
    }
}

impl Drop for Rti {
    fn drop(&mut self) {
        let stop = || self.directory.threads().stop();
        match self.directory.node() {
            Some(node) => node.leave(stop),
            None => stop(),
        }
        if let Some(Err(error)) = self.directory.journals().map(|it| it.close()) {
            tracing::error!("cannot get the journals onto the disk: {error}");
        }
    }
}

async fn accept(listener: TcpListener, directory: Directory) {
    loop {
        let accepted = listener.accept().await.and_then(|(socket, peer)| {
            // Writes are batched by the turn already, so the kernel need not hold any back.
            socket.set_nodelay(true)?;
            SockRef::from(&socket).set_tcp_keepalive(
                &TcpKeepalive::new().with_time(KEEPALIVE).with_interval(KEEPALIVE).with_retries(3),
            )?;
            Ok(entrance::admit(Stream::Tcp(socket), peer.to_string(), directory.clone()))
        });
        match accepted {
            Ok(session) => drop(tokio::spawn(session)),
            Err(error) => {
                // Usually there are no file descriptors left, and trying again at once would spin.
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}
