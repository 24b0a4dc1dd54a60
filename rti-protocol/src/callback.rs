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

// Up to this size a value is moved without a call to `memcpy`, and callbacks are moved a lot.
const _: () = assert!(size_of::<Callback>() <= 128);

impl Callback {
    /// Whether the RTI must be told when this has been taken. A federate's state changes only then,
    /// so until then the RTI judges its calls as if the callback had not been sent.
    pub fn is_acknowledged(&self) -> bool {
        matches!(
            self,
            Self::AttributeOwnershipAcquisitionNotification { .. }
                | Self::AttributeOwnershipUnavailable { .. }
                | Self::ConfirmAttributeOwnershipAcquisitionCancellation { .. }
                | Self::ConfirmAttributeTransportationTypeChange { .. }
                | Self::ConfirmInteractionTransportationTypeChange { .. }
                | Self::InitiateFederateSave { .. }
                | Self::InitiateFederateRestore { .. }
        )
    }

    /// The object that it is about, if any.
    #[inline]
    pub fn object(&self) -> Option<ObjectInstanceHandle> {
        use Callback::*;
        match *self {
            DiscoverObjectInstance { object, .. }
            | ReflectAttributeValues { object, .. }
            | ReceiveDirectedInteraction { object, .. }
            | RemoveObjectInstance { object, .. }
            | AttributesInScope { object, .. }
            | AttributesOutOfScope { object, .. }
            | ProvideAttributeValueUpdate { object, .. }
            | TurnUpdatesOnForObjectInstance { object, .. }
            | TurnUpdatesOffForObjectInstance { object, .. }
            | ConfirmAttributeTransportationTypeChange { object, .. }
            | ReportAttributeTransportationType { object, .. }
            | RequestAttributeOwnershipAssumption { object, .. }
            | RequestDivestitureConfirmation { object, .. }
            | AttributeOwnershipAcquisitionNotification { object, .. }
            | AttributeOwnershipUnavailable { object, .. }
            | RequestAttributeOwnershipRelease { object, .. }
            | ConfirmAttributeOwnershipAcquisitionCancellation { object, .. }
            | InformAttributeOwnership { object, .. }
            | AttributeIsNotOwned { object, .. }
            | AttributeIsOwnedByRti { object, .. } => Some(object),
            _ => None,
        }
    }

    /// For a callback that is meant for an owner, the object and the attributes that it is about.
    pub fn for_owner(&mut self) -> Option<(ObjectInstanceHandle, &mut AttributeHandleSet)> {
        use Callback::*;
        match self {
            ProvideAttributeValueUpdate { object, attributes, .. }
            | TurnUpdatesOnForObjectInstance { object, attributes, .. }
            | TurnUpdatesOffForObjectInstance { object, attributes }
            | RequestAttributeOwnershipRelease { object, attributes, .. }
            | RequestDivestitureConfirmation { object, attributes, .. } => {
                Some((*object, attributes))
            }
            _ => None,
        }
    }

    /// Whether this is the discovery of `object`.
    pub fn discovers(&self, object: ObjectInstanceHandle) -> bool {
        matches!(*self, Self::DiscoverObjectInstance { object: found, .. } if found == object)
    }
}

tagged_enum! {
    /// A change that has no callback in the standard, for the SDK alone.
    Notice {
        /// A joining federate has added to the object model.
        [1] FomExtended(fdd: Arc<Fdd>);
        /// A watched federate has joined or left.
        [2] Presence(name: String, joined: bool);
        /// What the federate's state will be from the `FederationRestored` that follows.
        [3] Restored(standing: Box<rules::Standing>);
        /// Another federate has made this call in this one's name, through the MOM.
        [4] Imposed(call: wire::Packed, reply: Reply);
        /// Another federate has given this one an attribute or taken it away, through the MOM.
        [5] Ownership(object: ObjectInstanceHandle, attribute: AttributeHandle, owned: bool);
        /// What the MOM reports of this federate. The SDK passes on such calls as it settles itself.
        [6] Reporting(services: bool, exceptions: bool);
        /// Whether a federate of the 2010 edition is told who sent a message. It is for its session.
        [7] ConveyProducer(on: bool);
    }
}
