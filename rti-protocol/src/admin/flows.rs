//! Who publishes and subscribes to what.

use serde::{Deserialize, Serialize};

/// A class that is published, or that is subscribed to in vain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    /// The class's full name.
    pub class: String,
    /// Which tree it is in.
    pub kind: ClassKind,
    /// How many objects are registered as exactly this class.
    pub objects: usize,
    /// Those who publish exactly this class.
    pub publishers: Vec<Party>,
    /// Those who subscribe to it or to a superclass.
    pub subscribers: Vec<Party>,
}

/// The two trees of classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClassKind {
    /// An object class.
    Object,
    /// An interaction class, also a directed one.
    Interaction,
}

/// A federate at either end of a [`Flow`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Party {
    /// Its name.
    pub federate: String,
    /// The class that it has declared. A subscriber's may be a superclass of the flow's.
    pub class: String,
    /// The attributes that it has declared. Interactions have none.
    pub attributes: Vec<String>,
    /// How many regions it subscribes with.
    pub regions: usize,
    /// How many messages of the flow's class it has sent, or received, since it joined.
    pub messages: u64,
}
