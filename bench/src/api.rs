//! One way to call either of the SDK's interfaces, so that each workload is written once.

use federate_sdk::{Address, Federate, Result, blocking};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Api {
    /// Calls that block the thread
    Blocking,
    /// Futures, on a single-threaded Tokio runtime
    Async,
}

pub enum Connection {
    Blocking(blocking::Federate),
    Async(Federate),
}

impl Api {
    pub async fn connect(self, address: Address) -> Result<Connection> {
        match self {
            Self::Blocking => blocking::Federate::connect(address).map(Connection::Blocking),
            Self::Async => Federate::connect(address).await.map(Connection::Async),
        }
    }
}

/// Calls a service on a [`Connection`], awaiting it if that is async.
macro_rules! call {
    ($connection:expr, $service:ident$(::<$class:ty>)?($($argument:expr),*)) => {
        match &mut $connection {
            $crate::api::Connection::Blocking(rti) => rti.$service$(::<$class>)?($($argument),*),
            $crate::api::Connection::Async(rti) => rti.$service$(::<$class>)?($($argument),*).await,
        }
    };
}
pub(crate) use call;
