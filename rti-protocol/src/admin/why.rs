//! Why federates wait, and why they hear nothing.

use serde::{Deserialize, Serialize};

/// Every current wait of a federation, longest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waits {
    /// The waits.
    pub waits: Vec<Wait>,
}

/// Federates that wait for the same thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    /// What they wait for.
    pub kind: WaitKind,
    /// Their names.
    pub waiting: Vec<String>,
    /// The federates at the root of it. There are none if the cause is no federate.
    pub blocked_by: Vec<String>,
    /// For how long the first of them has waited.
    pub seconds: f64,
    /// All of that as a sentence.
    pub explanation: String,
}

/// What can be waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WaitKind {
    /// A grant, or becoming regulating or constrained.
    Time,
    /// The end of an operator's hold on logical time.
    Hold,
    /// A synchronization point.
    Synchronization,
    /// The end of a save.
    Save,
    /// The end of a restore.
    Restore,
    /// Attributes to change hands.
    Ownership,
    /// A reader that has fallen behind.
    SlowReader,
    /// A federate whose connection has dropped.
    Resume,
}

impl WaitKind {
    /// What the JSON calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Hold => "hold",
            Self::Synchronization => "synchronization",
            Self::Save => "save",
            Self::Restore => "restore",
            Self::Ownership => "ownership",
            Self::SlowReader => "slow_reader",
            Self::Resume => "resume",
        }
    }
}

/// What keeps messages of one class from one federate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Silence {
    /// The federate's name.
    pub federate: String,
    /// The class's full name.
    pub class: String,
    /// How many messages of the class and its subclasses it has been given since it joined.
    pub received: u64,
    /// What is in the way now. It is empty if nothing is.
    pub reasons: Vec<Reason>,
}

/// One thing that is in the way of messages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    /// What it is.
    pub kind: ReasonKind,
    /// The federates that could put it right.
    pub blocked_by: Vec<String>,
    /// The reason as a sentence.
    pub explanation: String,
}

/// What can be in the way of messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReasonKind {
    /// The federate does not subscribe to the class.
    NotSubscribed,
    /// No other federate publishes it.
    NotPublished,
    /// None of the attributes that it subscribes to is published.
    AttributesDiffer,
    /// No other federate has registered an object of the class.
    NoObjects,
    /// There are objects, and no other federate owns the attributes that it subscribes to.
    NotOwned,
    /// Its regions do not overlap those of the senders.
    RegionsDisjoint,
    /// The publishers have sent nothing.
    NothingSent,
    /// Nothing has been sent since it subscribed, or nothing that it subscribes to.
    NothingMatched,
    /// Messages are held until it advances, or until a save or restore ends.
    Held,
    /// It does not read its connection, or that has dropped.
    NotReading,
}
