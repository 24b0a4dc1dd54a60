//! A harness for HLA scenarios. A scenario is written once and runs on every [`Link`].
//!
//! One thread drives all the federates, a step at a time. A step is over when the RTI has handled
//! it, so a scenario needs no sleeps and goes the same way every time.
//!
//! ```
//! use rti_tests::*;
//!
//! on_every_link(|rti| {
//!     let [mut a, mut b] = rti.federation().exchanging(["Ping"]).timed(5).join(["a", "b"])?;
//!     b.time_advance_request(5)?;
//!     b.hears_nothing();
//!     a.send_at(5, "Ping")?;
//!     a.time_advance_request(1)?;
//!     b.hears([interaction("Ping").at(5), grant(5)]);
//!     Ok(())
//! });
//! ```
//!
//! - [`scenario!`] makes a test of a function.
//! - [`Rti`] is a fresh RTI, reached over one link.
//! - [`Federation`] chooses the FOM, the switches and how members start out.
//! - [`Actor`] is a federate with steps that take names, and with [`hears`](Actor::hears).
//! - [`Expected`] describes a callback.

mod actor;
mod expected;
mod federation;
mod link;
mod outcome;
mod scenario;

pub use actor::Actor;
pub use expected::*;
pub use federation::{Federation, module, sample_module};
pub use fom::Switch;
#[doc(hidden)]
pub use inventory;
pub use link::{Link, Rti};
pub use macro_rules_attribute::apply;
pub use outcome::{FailsWith, Failure, Outcome};
pub use scenario::{PATIENCE, Scenario, block_on, on_every_link, on_link, on_link_with};

/// Has the programs in the docs compiled.
#[cfg(doctest)]
#[doc = include_str!("../../docs/encodings.md")]
struct Encodings;

#[cfg(doctest)]
#[doc = include_str!("../../docs/from-cpp-and-java.md")]
struct FromCppAndJava;

#[cfg(doctest)]
#[doc = include_str!("../../docs/real-time.md")]
struct RealTime;
