//! A clock that all federates share, and loops that keep to it.
//!
//! [`Federate::common_clock`](crate::Federate::common_clock) gives the RTI's [`Clock`], each
//! [`Reading`] of which has an error bound. A [`Pacer`] starts the steps of a loop on time. Neither
//! has to do with logical time.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use federate_sdk::{blocking::Federate, real_time::Pacer};
//!
//! # fn main() -> federate_sdk::Result<()> {
//! let mut federate = Federate::connect("127.0.0.1:15164")?;
//! let mut pacer = Pacer::on(federate.common_clock()?, Duration::from_millis(20));
//! loop {
//!     let step = pacer.blocking_next_step();
//!     if let Some(overrun) = step.overrun {
//!         eprintln!("step {} begins {overrun:?} late", step.number);
//!     }
//!     for callback in federate.pending_callbacks()? {
//!         println!("{callback:?}");
//!     }
//! }
//! # }
//! ```

mod clock;
mod estimate;
mod pacer;

pub use clock::Clock;
pub(crate) use estimate::Estimate;
pub use estimate::Reading;
pub use pacer::{Pacer, Step};
