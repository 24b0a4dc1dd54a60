//! The rules of HLA as a state machine, with no I/O, clock or threads. The same inputs always give
//! the same outputs.
//!
//! A [`Federation`] takes calls and puts callbacks into an [`Outbox`]. Its state is divided by
//! service group, and each part keeps its fields to itself:
//!
//! | Module | Owns |
//! |---|---|
//! | `members` | Who is joined |
//! | `synchronization` | Open synchronization points |
//! | `declarations` | Publications and subscriptions |
//! | `names` | Reserved and used object names |
//! | `objects` | Object instances: who knows them and who owns what |
//! | `time` | Clocks, held messages and the bounds on advancing |
//!
//! The handlers under `federation` tie the parts together, one file for each kind of call.

mod declarations;
mod federation;
mod members;
mod message;
mod model;
mod names;
mod objects;
mod outbox;
mod synchronization;
mod time;

pub use federation::Federation;
pub use model::{create_model, parse_modules};
pub use outbox::Outbox;

/// A map with quick look-ups that iterates in order of insertion, so that output never depends on
/// hashing.
type ByFederate<T> = indexmap::IndexMap<rti_protocol::FederateHandle, T, rustc_hash::FxBuildHasher>;

/// A list of federates that is usually short enough for the stack.
type Federates = smallvec::SmallVec<[rti_protocol::FederateHandle; 16]>;
