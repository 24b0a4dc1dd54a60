//! Write HLA (IEEE 1516) federates in Rust.
//!
//! [`Federate`] is the async API, for Tokio. [`blocking::Federate`] has the same methods without
//! `.await`. Services have the standard's names in Rust spelling, and fail with its exceptions as
//! variants of [`Error`].
//!
//! ```no_run
//! use federate_sdk::{Callback, FederationSpec, blocking::Federate};
//!
//! # fn main() -> federate_sdk::Result<()> {
//! let mut federate = Federate::connect("127.0.0.1:15164")?;
//! federate.create_or_join(&FederationSpec::new("Chat").module_file("Chat.xml")?, "ada", "chat")?;
//!
//! let message = federate.get_interaction_class_handle("Message")?;
//! let text = federate.get_parameter_handle(message, "Text")?;
//! federate.publish_interaction_class(message)?;
//! federate.subscribe_interaction_class(message)?;
//! federate.send_interaction(message, [(text, "hello")], "")?;
//!
//! for callback in federate.callbacks() {
//!     if let Callback::ReceiveInteraction { values, .. } = callback? {
//!         println!("{:?}", values.get(text));
//!     }
//! }
//! # Ok(())
//! # }
//! ```
//!
//! # Calls
//!
//! Updates, interactions, deletions, unnamed registrations, region changes and requests to advance do not wait for
//! the RTI. The SDK checks them by the RTI's own rules, so they still fail at once. They wait only
//! when a receiver has fallen behind. All other calls have taken effect when they return.
//!
//! # Callbacks
//!
//! Nothing is delivered until the program asks: one at a time with
//! [`next_callback`](Federate::next_callback), as a stream or iterator with
//! [`callbacks`](Federate::callbacks), or to a [`Handler`]. A federate's own state changes when it
//! takes the callback, so it is advancing until it has taken the grant.
//!
//! Waiting methods such as [`advance_to`](Federate::advance_to) and
//! [`synchronize`](Federate::synchronize) take only the callback that they wait for. The others
//! stay queued, in order.
//!
//! # Real time
//!
//! [`real_time`] has a clock that all federates share, and paces loops. [`reckoning`] has dead
//! reckoning and WGS 84 coordinates.

pub mod blocking;
#[doc(hidden)]
pub mod client;
#[cfg(feature = "embedded")]
mod embedded;
mod federate;
mod handler;
mod link;
pub mod real_time;
pub mod reckoning;
mod spec;
pub mod typed;

pub use federate::{Callbacks, Federate};
pub use fom::encoding;
pub use handler::Handler;
pub use link::Address;
pub use rti_protocol::{
    AttributeHandle, AttributeHandleSet, AttributeRegions, AttributeValues, Callback, Delivery,
    DimensionHandle, DimensionHandleSet, Error, Extent, Fdd, FederateHandle, FederateHandleSet,
    FederateRestoreStatus, FederationExecutionInformation, FederationExecutionMemberInformation,
    FomModule, HandleSet, HandleValue, InteractionClassHandle, InteractionClassHandleSet, Key,
    LogicalTime, LogicalTimeInterval, Membership, MessageRetractionHandle, ModuleForm,
    ObjectClassHandle, ObjectInstanceHandle, OrderType, ParameterHandle, ParameterValues,
    RangeBounds, RegionHandle, RegionHandleSet, ResignAction, RestoreFailureReason, RestoreStatus,
    Result, SaveFailureReason, SaveStatus, ServiceGroup, SynchronizationPointFailureReason, Tag,
    TimeType, Timestamp, TransportationTypeHandle, Values, wire::MAX_PAYLOAD,
};
pub use spec::{FederationSpec, read_module};
#[cfg(feature = "embedded")]
pub use {
    embedded::EmbeddedRti,
    rti_server::{Callers, Config, Limits, Tls, User},
};
