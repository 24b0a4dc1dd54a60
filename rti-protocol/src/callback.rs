//! What the RTI tells a federate unasked.

use std::sync::Arc;

use crate::{wire::tagged_enum, *};

macro_rules! callbacks {
    ($(
        $(#[$doc:meta])*
        [$tag:literal $(, $overload:literal)*] $name:ident($($field:ident: $type:ty),*)
        => $method:ident;
    )*) => {
        tagged_enum! {
            /// A callback, under the standard's name.
            #[non_exhaustive]
            Callback { $($(#[$doc])* [$tag] $name($($field: $type),*);)* }
        }
    };
}
with_callbacks!(callbacks);

tagged_enum! {
    /// A change that has no callback in the standard, for the SDK alone.
    Notice {
        /// A joining federate has added to the object model.
        [1] FomExtended(fdd: Arc<Fdd>);
        /// A watched federate has joined or left.
        [2] Presence(name: String, joined: bool);
    }
}
