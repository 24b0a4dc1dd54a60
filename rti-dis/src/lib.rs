//! A two-way gateway between a DIS exercise (IEEE 1278.1) and a federation on the RPR FOM 2.0.
//!
//! It is an ordinary federate: [`Gateway::join`] takes the [`Settings`] of the `rti-dis` program, and
//! [`Gateway::run`] carries traffic until it is told to stop.
//!
//! | Module | Job |
//! |---|---|
//! | `dis` | PDUs to bytes and back, and the sockets |
//! | `rpr` | What each PDU is in the RPR FOM. No I/O |
//! | `gateway` | The federate: which objects exist on which side, and when they are sent |

mod counts;
mod dis;
mod gateway;
mod rpr;
mod settings;

pub use counts::Counts;
pub use gateway::Gateway;
pub use settings::Settings;

/// Why a gateway could not start, or has ended.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The RTI has refused something, or is gone.
    #[error(transparent)]
    Rti(#[from] federate_sdk::Error),
    /// A socket or a folder could not be used.
    #[error("cannot {action}: {cause}")]
    Io {
        /// What was tried.
        action: String,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The federation is not running, and there are no modules to create it from.
    #[error("the federation {0:?} is not running; give --fom with the RPR FOM 2.0 to create it")]
    NotRunning(String),
    /// The federation has none of the classes that PDUs map to.
    #[error(
        "the federation {0:?} has none of the RPR FOM's classes, such as \
         BaseEntity.PhysicalEntity; give --fom with the RPR FOM 2.0 to add them"
    )]
    NotRpr(String),
    /// The federation is on another version of the RPR FOM.
    #[error(
        "the federation {federation:?} is on the RPR FOM {version}, since it has {sign}; the \
         gateway knows only the encodings of version 2.0"
    )]
    OtherVersion {
        /// Its name.
        federation: String,
        /// The major version.
        version: u8,
        /// The attribute that shows it.
        sign: String,
    },
    /// A gateway that joined earlier serves the same exercise on the same network.
    #[error(
        "the gateway at {0} already joins this exercise to the federation, and a second would \
         carry each event twice; give this one another network or --exercise"
    )]
    Redundant(std::net::SocketAddr),
    /// The RTI has ended the membership.
    #[error("the gateway is no longer joined: {0}")]
    Ended(String),
}

impl Error {
    fn io(action: String) -> impl FnOnce(std::io::Error) -> Self {
        |cause| Self::Io { action, cause }
    }
}

/// The outcome of starting or running a gateway.
pub type Result<T, E = Error> = std::result::Result<T, E>;
