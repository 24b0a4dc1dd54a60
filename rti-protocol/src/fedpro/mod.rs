//! The Federate Protocol of IEEE 1516.1-2025, for both of its sides.
//!
//! A frame holds an envelope: a protobuf message with one field, whose number selects the service.
//!
//! | Module | Job |
//! |---|---|
//! | `frame`, `numbering` | Headers, sequence numbers and what a resume sends again |
//! | `calls`, `callbacks`, `overloads` | Envelopes, from the service table |
//! | `values`, `handles`, `protobuf` | Their fields |
//! | `exceptions` | What each call may raise, and under which name |

mod callbacks;
mod calls;
mod exceptions;
mod frame;
mod handles;
mod numbering;
mod overloads;
mod protobuf;
mod values;

pub use callbacks::{CALLBACK_SUCCEEDED, callback_failure, get_callback, put_callback};
pub use calls::*;
pub use exceptions::declared_name;
pub use frame::{Frame, HEADER, Header, Kind, Number, VERSION};
pub use handles::Aliases;
pub use numbering::Numbering;

use crate::{Edition, TimeType};
use serde::{Deserialize, Serialize};

/// An additional setting, by which a federate says that it responds to each callback before it makes
/// any call that follows from it. Other RTIs ignore it.
pub const RESPONDS_FIRST: &str = "Partita.respondsBeforeCalling=true";

/// What the bytes of one session mean.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Terms {
    /// That of the federation that was joined last.
    pub time_type: TimeType,
    /// The API that the federate was written for.
    pub edition: Edition,
    /// Whether a federate of the 2010 edition is told who sent a message.
    pub conveys_producer: bool,
    /// Only a federate needs them: the RTI knows no handles but its own.
    #[serde(skip)]
    pub aliases: Option<Aliases>,
}

impl Terms {
    /// Whether callbacks name the federate that caused them.
    #[inline]
    pub fn names_producer(&self) -> bool {
        self.edition != Edition::Evolved || self.conveys_producer
    }

    /// For the federate's side of a session.
    pub fn of_federate() -> Self {
        Self { aliases: Some(Aliases::default()), ..Self::default() }
    }
}
