//! Partita's scenarios: one module for each service group, in one binary to keep link time low.

mod time;

/// What every scenario uses.
mod prelude {
    pub use federate_sdk::{Error::*, ResignAction::*, *};
    pub use rti_tests::*;
}
