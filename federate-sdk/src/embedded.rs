//! An RTI inside the program.

use std::{
    io,
    net::{SocketAddr, ToSocketAddrs},
    num::NonZeroUsize,
    sync::Arc,
};

use rti_server::{Config, Directory, Rti};
use tempfile::TempDir;

/// The same RTI as the daemon's, on a thread of this process and with a temporary data folder.
///
/// Pass a reference to it to `Federate::connect`. It opens no port unless asked to, and runs until
/// its last clone and the last federate connected that way have been dropped.
#[derive(Clone, Debug)]
pub struct EmbeddedRti(Arc<Running>);

#[derive(Debug)]
struct Running {
    rti: Rti,
    _data: TempDir,
}

impl EmbeddedRti {
    /// Starts an RTI.
    pub fn start() -> io::Result<Self> {
        Self::start_with(|_| {})
    }

    /// Starts an RTI with the settings as `adjust` leaves them.
    pub fn start_with(adjust: impl FnOnce(&mut Config)) -> io::Result<Self> {
        let data = TempDir::with_prefix("partita-")?;
        let mut config = Config { threads: NonZeroUsize::MIN, ..Config::new(data.path()) };
        adjust(&mut config);
        let rti = Rti::start(config)?;
        Ok(Self(Arc::new(Running { rti, _data: data })))
    }

    /// Also accepts federates over TCP, and returns the address that was bound. Port 0 picks a
    /// free one.
    pub fn listen(&self, address: impl ToSocketAddrs) -> io::Result<SocketAddr> {
        self.0.rti.listen(address)
    }

    /// The running federations, as an operator sees them.
    pub fn directory(&self) -> &Directory {
        self.0.rti.directory()
    }

    pub(crate) fn connect(&self) -> tokio::io::DuplexStream {
        self.0.rti.connect_in_process()
    }
}
