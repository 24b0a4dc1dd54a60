//! The rules that both the engine and the SDK apply.
//!
//! The SDK keeps the same state in the same types as the engine does, so its verdict on a call
//! that does not wait for a reply is the engine's verdict.

mod by_attribute;
mod clock;
mod lingering;
mod lookup;
mod names;
mod owned;
mod pause;
mod publications;
mod regions;
mod standing;
mod table;

pub use by_attribute::ByAttribute;
pub use clock::{Advance, Clock};
pub use lingering::Lingering;
pub use lookup::{
    attribute_name, check_attributes, check_directed, check_interaction_class, look_up,
    object_class_name, serving, update_rate,
};
pub use names::{MAX_NAME, check_names};
pub use owned::{Manner, Owned};
pub use pause::Pause;
pub use publications::Publications;
pub use regions::Regions;
pub use standing::{KnownObject, Standing};
pub use table::Table;

use crate::{Error, ObjectInstanceHandle};

/// The exception for an object that the caller does not know.
pub fn not_known(object: ObjectInstanceHandle) -> Error {
    Error::ObjectInstanceNotKnown(format!(
        "this federate has not registered or discovered object {object}, or it has been removed"
    ))
}

/// The exception for an object name that the caller does not know.
pub fn name_not_known(name: &str) -> Error {
    Error::ObjectInstanceNotKnown(format!("this federate knows no object called {name:?}"))
}

/// The exception for a service that needs membership.
pub fn not_joined() -> Error {
    Error::FederateNotExecutionMember("join a federation first".into())
}

/// The exception for joining twice.
pub fn already_joined() -> Error {
    Error::FederateAlreadyExecutionMember("resign before joining again".into())
}

/// The exception for deleting an object whose timestamped deletion is under way.
pub fn already_deleted(object: ObjectInstanceHandle) -> Error {
    Error::DeletePrivilegeNotHeld(format!(
        "this federate has deleted object {object} already; retract that deletion first"
    ))
}
