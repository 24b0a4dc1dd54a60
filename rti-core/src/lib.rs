//! The rules of HLA as a state machine, with no I/O, clock or threads. The same inputs always give
//! the same outputs.
//!
//! A [`Federation`] takes calls and puts callbacks into an [`Outbox`]. Its state is divided by
//! service group, and each part guards its own invariants:
//!
//! | Module | Owns |
//! |---|---|
//! | `members` | Who is joined, and each member's switches |
//! | `synchronization` | Open synchronization points |
//! | `saves`, `snapshot` | The progress of a save or restore, and the saved bytes |
//! | `opening` | The guard around reading stored state |
//! | `declarations`, `subscriptions` | Publications, subscriptions and regions |
//! | `objects`, `names` | Object instances: who knows them, who owns what, and their names |
//! | `ownership` | Attributes that are being negotiated |
//! | `ddm` | Update regions, and the spatial index |
//! | `advisories`, `rates` | What each member has been advised of, and update-rate meters |
//! | `routes` | Where earlier sends went |
//! | `time` | Clocks, held messages and the bounds on advancing |
//! | `mom` | Counts, timers and modules, for the management object model |
//! | `tap` | What taps have seen, and the sampling of floods |
//! | `unseen` | Callbacks that a member's calls may cross |
//!
//! The handlers under `federation` tie the parts together, one file for each kind of work. Those
//! under `federation/inspect` only look, and tell operators what they see.

mod advisories;
mod ddm;
mod declarations;
mod federation;
mod members;
mod message;
mod model;
mod mom;
mod names;
mod objects;
mod opening;
mod outbox;
mod ownership;
mod rates;
mod routes;
mod saves;
mod snapshot;
mod subscriptions;
mod synchronization;
mod tap;
mod time;
mod unseen;

pub use federation::{
    Applicant, Connection, Connections, Federation, Identity, Outage, Reader, Search, Settings,
    Stall,
};
pub use model::{create_model, parse_modules};
pub use opening::{catch_panic, check_version, guarded, unpack};
pub use outbox::{Outbox, Storage};
pub use snapshot::Saved;
pub use tap::ByTap;

/// A map with quick look-ups that iterates in order of insertion, so that output never depends on
/// hashing.
type ByFederate<T> = rti_protocol::rules::Table<rti_protocol::FederateHandle, T>;

/// A list of federates that is usually short enough for the stack.
type Federates = smallvec::SmallVec<rti_protocol::FederateHandle, 16>;
