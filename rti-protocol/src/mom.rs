//! What federates and the RTI must agree on to use the management object model (MOM).

use crate::*;

/// A handle as it stands in an attribute or a parameter: an array of bytes, led by its length.
///
/// ```
/// use rti_protocol::{FederateHandle, HandleValue};
///
/// assert_eq!(FederateHandle(7).to_value(), [0, 0, 0, 4, 0, 0, 0, 7]);
/// assert_eq!(FederateHandle::from_value(&[0, 0, 0, 4, 0, 0, 0, 7]), Some(FederateHandle(7)));
/// ```
pub trait HandleValue: Sized {
    /// The encoded handle.
    fn to_value(self) -> Vec<u8>;

    /// `None` unless `value` is exactly one handle of this kind.
    fn from_value(value: &[u8]) -> Option<Self>;
}

macro_rules! numbered {
    ($($handle:ident),*) => {$(
        impl HandleValue for $handle {
            fn to_value(self) -> Vec<u8> {
                [4, self.0].map(u32::to_be_bytes).concat()
            }

            fn from_value(value: &[u8]) -> Option<Self> {
                let number = value.strip_prefix(&[0, 0, 0, 4])?.try_into().ok()?;
                Some(Self(u32::from_be_bytes(number)))
            }
        }
    )*};
}
numbered!(
    FederateHandle,
    ObjectClassHandle,
    AttributeHandle,
    InteractionClassHandle,
    ParameterHandle,
    DimensionHandle,
    TransportationTypeHandle
);

impl HandleValue for ObjectInstanceHandle {
    fn to_value(self) -> Vec<u8> {
        [8, self.registrar.0, self.serial].map(u32::to_be_bytes).concat()
    }

    fn from_value(value: &[u8]) -> Option<Self> {
        let ([[0, 0, 0, 8], registrar, serial], []) = value.as_chunks() else { return None };
        let registrar = FederateHandle(u32::from_be_bytes(*registrar));
        Some(Self { registrar, serial: u32::from_be_bytes(*serial) })
    }
}

/// Whether `class` takes a step of a save or a restore for some federate. Only these interactions
/// may be sent during one.
pub fn is_save_step(fdd: &Fdd, class: InteractionClassHandle) -> bool {
    const SERVICES: &str = "HLAinteractionRoot.HLAmanager.HLAfederate.HLAservice.";
    let service = fdd.interaction_class(class).and_then(|class| class.name.strip_prefix(SERVICES));
    matches!(
        service.and_then(|path| path.split('.').next()),
        Some("HLAfederateSaveBegun" | "HLAfederateSaveComplete" | "HLAfederateRestoreComplete")
    )
}
