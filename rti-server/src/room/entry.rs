//! All that can happen to a [`Hall`](super::hall::Hall), as a journal has it.
//!
//! Only the build that wrote entries reads them, so they may change freely.

use std::{borrow::Cow, time::Duration};

use rti_core::Applicant;
use rti_protocol::{wire::Mode, *};
use serde::{Deserialize, Serialize};

use crate::connection::{Claim, End, Outcome, Session};

/// A session is lent for writing, and owned after reading.
#[derive(Serialize, Deserialize)]
pub enum Entry<'a, S = &'a Session> {
    Tick(Duration),
    Join(S, Mode, Applicant),
    /// Those who were leaving are the lobby's now, or gone.
    Left,
    Read(FederateHandle, #[serde(borrow, with = "serde_bytes")] Cow<'a, [u8]>),
    Serve(FederateHandle),
    Wrote(FederateHandle, usize),
    Errand(FederateHandle, Outcome),
    Resume(FederateHandle, Claim),
    /// Its connection has been given up, with calls still to be handled.
    Forsake(FederateHandle),
    Lose(FederateHandle, End),
    WaitForTaps(bool),
    /// Making one ends the engine's routes, and so changes when credit is returned.
    Checkpoint,
    Intervene(Intervention),
    Stored(Result<(), String>),
    Loaded(Result<bytes::Bytes, String>),
}

/// What an operator does to a running federation.
#[derive(Clone, Serialize, Deserialize)]
pub enum Intervention {
    Evict { federate: String, reason: String },
    Save { label: String, time: Option<LogicalTime> },
    Restore { label: String },
    Abort,
    Pause,
    Step,
    Break(LogicalTime),
    Resume,
    Pace(Option<f64>),
    Send { class: InteractionClassHandle, values: ParameterValues, tag: Tag },
}
