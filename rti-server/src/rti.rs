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
use socket2::{SockRef, TcpKeepalive};
use tokio::{
    io::DuplexStream,
    net::{TcpListener, TcpSocket},
    runtime::Handle,
};

use crate::{Directory, Tls, connection::WINDOW, entrance, stream::Stream, threads::Threads};

/// How many connections may wait to be accepted. A large exercise starts its federates at once.
const BACKLOG: u32 = 4096;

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
        }
    }
}

/// A running RTI. It has its own threads, so it works with or without a runtime around it.
/// Dropping it ends its federations and closes its connections.
#[derive(Debug)]
pub struct Rti {
    directory: Directory,
}

impl Rti {
    /// Starts an RTI that listens nowhere yet.
    pub fn start(config: Config) -> io::Result<Self> {
        Ok(Self { directory: Directory::new(Threads::start(config.threads)?, config) })
    }

    fn entrance(&self) -> &Handle {
        self.directory.threads().entrance()
    }

    /// Accepts federates at `address`, and returns the address that was bound. Port 0 picks a
    /// free one.
    pub fn listen(&self, address: impl ToSocketAddrs) -> io::Result<SocketAddr> {
        let address = address.to_socket_addrs()?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
        let _runtime = self.entrance().enter();
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // Elsewhere this would let a second process take over the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let listener = socket.listen(BACKLOG)?;
        let bound = listener.local_addr()?;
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
        self.directory.threads().stop();
    }
}

async fn accept(listener: TcpListener, directory: Directory) {
    loop {
        let accepted = listener.accept().await.and_then(|(socket, peer)| {
            // Writes are batched by the turn already, so the kernel need not hold any back.
            socket.set_nodelay(true)?;
            SockRef::from(&socket).set_tcp_keepalive(
                &TcpKeepalive::new().with_time(KEEPALIVE).with_interval(KEEPALIVE),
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
