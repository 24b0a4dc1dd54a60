//! The vocabulary that Partita's RTI and SDK share. Nothing here does I/O.
//!
//! - [`with_calls!`] and [`with_callbacks!`] are the service table. [`Call`], [`Callback`], their
//!   encoding and the SDK's plain methods all follow from it.
//! - [`wire`] is the native protocol, and [`fedpro`] the standard's Federate Protocol. Both resume
//!   through [`session`].
//! - [`rules`] holds the checks that the engine applies and the SDK repeats, so that a send can
//!   fail at once without waiting for a reply.
//! - [`admin`] is what operators are told, and [`tap`] the traffic that they see and record.
//! - [`coordinates`] converts places on the Earth, and [`reckoning`] extrapolates motion.
//! - The rest is what services take and return: handles, times, values and exceptions.

pub mod admin;
mod call;
mod callback;
pub mod coordinates;
mod credentials;
mod delivery;
mod error;
mod execution;
pub mod fedpro;
mod handle;
mod handle_set;
mod mom;
mod plain;
pub mod reckoning;
mod region;
pub mod rules;
mod save;
mod service;
pub mod session;
mod switch;
mod table;
pub mod tap;
mod time;
mod values;
pub mod wire;

pub use call::*;
pub use callback::{Callback, Notice};
pub use credentials::Credentials;
pub use delivery::{Delivery, Stamp, Timestamp};
pub use error::{Error, Result};
pub use execution::*;
pub use fom::{
    AttributeHandle, DimensionHandle, Fdd, InteractionClassHandle, ObjectClassHandle, OrderType,
    ParameterHandle, ResignAction, TransportationTypeHandle,
};
pub use handle::*;
pub use handle_set::*;
pub use mom::{HandleValue, is_save_step};
pub use plain::{PlainSend, Subject};
pub use region::*;
pub use save::*;
pub use switch::*;
pub use time::{LogicalTime, LogicalTimeInterval, Tick, TimeType};
pub use values::{AttributeValues, Key, ParameterValues, Tag, Values, ValuesWriter};
