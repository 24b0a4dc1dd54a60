//! Partita's daemon as a library.
//!
//! An [`Rti`] runs a few single-threaded runtimes. A federation and the connections of its members
//! live together on one of them, so no message changes threads on its way through.
//!
//! | Module | Job |
//! |---|---|
//! | `rti`, `threads` | The listeners, and the threads |
//! | `directory` | The running federations: create, destroy, list |
//! | `inspect` | Looking into one of them |
//! | `modules` | FOM modules that come zipped or by name |
//! | `entrance` | A new connection: its transport, its protocol and its session |
//! | `users`, `gate` | Who may connect and do what, and a session that has yet to say who it is |
//! | `clock` | A connection that only asks for the time |
//! | `stream` | TCP, TLS, WebSocket, shared memory and pipes within the process |
//! | `lobby` | A connection that has not joined |
//! | `room` | A federation with its members' connections: the data path |
//! | `connection` | One federate's session, in either protocol |
//! | `store` | Saves and service reports |
//! | `journal`, `recovery` | The files that outlive the daemon, and the way back from them |
//! | `cluster` | Being one node of several: homes, edges and taking over |
//! | `admin` | The admin API, with the feature of that name |

#[cfg(feature = "admin")]
mod admin;
mod clock;
mod cluster;
mod connection;
mod directory;
mod entrance;
mod gate;
mod inspect;
mod journal;
mod lobby;
mod modules;
mod recovery;
mod room;
mod rti;
mod steering;
mod store;
mod stream;
mod threads;
mod users;

#[cfg(feature = "admin")]
pub use admin::{Access, AdminApi};
pub use directory::Directory;
pub use journal::Durability;
pub use room::{Fidelity, Tap};
pub use rti::{Config, Limits, Port, Rti};
pub use rti_cluster::Settings as ClusterSettings;
pub use rti_core::Settings;
pub use stream::Tls;
pub use users::{Callers, User, Users};
