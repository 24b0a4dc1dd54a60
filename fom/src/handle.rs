//! Handles for the parts of an object model. Each kind is dense and starts at 1.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A position in one of the FDD's catalogues.
pub(crate) trait Handle: Copy + Ord {
    fn at(index: usize) -> Self;
    /// Handle 0 maps to an index that no catalogue has.
    fn index(self) -> usize;
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl Handle for $name {
            #[inline]
            fn at(index: usize) -> Self {
                Self(index as u32 + 1)
            }

            #[inline]
            fn index(self) -> usize {
                (self.0 as usize).wrapping_sub(1)
            }
        }
    )*};
}

handles! {
    /// An object class.
    ObjectClassHandle,
    /// An attribute. It is unique in the model, so subclasses know it by the same handle.
    AttributeHandle,
    /// An interaction class.
    InteractionClassHandle,
    /// A parameter. It is unique in the model, so subclasses know it by the same handle.
    ParameterHandle,
    /// A dimension.
    DimensionHandle,
    /// A transportation type.
    TransportationTypeHandle,
}

impl ObjectClassHandle {
    /// `HLAobjectRoot`.
    pub const ROOT: Self = Self(1);
}

impl InteractionClassHandle {
    /// `HLAinteractionRoot`.
    pub const ROOT: Self = Self(1);
}

impl AttributeHandle {
    /// `HLAprivilegeToDeleteObject`.
    pub const PRIVILEGE_TO_DELETE: Self = Self(1);
}

impl TransportationTypeHandle {
    /// `HLAreliable`.
    pub const RELIABLE: Self = Self(1);
    /// `HLAbestEffort`.
    pub const BEST_EFFORT: Self = Self(2);
}
