//! What each PDU is in the RPR FOM 2.0.
//!
//! Each class is a [`Record`], which names its attributes or parameters. Handles are looked up at
//! run time, so a federation may extend the FOM or leave parts out.

mod appearance;
mod datatypes;
mod entity;
pub mod management;
mod names;
mod radio;
mod record;
pub mod signal;
pub mod warfare;

pub use datatypes::EntityId;
pub use entity::Entity;
pub use names::{Key, Names};
pub use radio::Radio;
pub use record::{Binding, Members, Record};

use crate::{counts::Skip, dis::Pdu};

/// Whether a PDU is the last about its object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Active,
    Gone,
}

/// Whether an object belongs to a class.
pub type Fits<T> = fn(&T) -> bool;

/// What is an object in HLA, and a PDU that repeats its whole state in DIS.
pub trait Object: Record + Clone {
    /// Its classes by path, each after its superclasses.
    const CLASSES: &[(&str, Fits<Self>)];
    /// The attribute that grows stale, if one does.
    const MOTION: Option<&str> = None;

    /// The DIS entity that it is, or is part of, if it says so.
    fn entity(&self, names: &Names) -> Option<EntityId>;
    /// What DIS knows it by.
    fn key(&self, entity: EntityId) -> Key;
    /// Whether enough is known to make a PDU.
    fn is_complete(&self) -> bool;
    fn pdu(&self, entity: EntityId, presence: Presence) -> Pdu;

    /// Its state `seconds` later, by dead reckoning.
    fn after(&self, _seconds: f64) -> Self {
        self.clone()
    }

    /// Whether it is not going anywhere.
    fn is_still(&self) -> bool {
        true
    }

    /// What its audio is sent under.
    fn stream(&self) -> Option<u64> {
        None
    }
}

/// What is an interaction in HLA.
pub trait Event: Record {
    const CLASS: &str;

    /// The interaction, if `pdu` is of this kind.
    fn of(pdu: &Pdu, names: &Names) -> Option<Self>;
    fn pdu(self, names: &Names) -> Result<Pdu, Skip>;
}
