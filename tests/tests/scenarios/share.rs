//! Some attributes of one object, with short names for the calls and callbacks about them.

use crate::prelude::*;

#[derive(Clone, Debug)]
pub struct Share {
    pub object: ObjectInstanceHandle,
    pub attributes: AttributeHandleSet,
}

macro_rules! callbacks {
    ($($name:ident($($field:ident: $type:ty),*) = $callback:ident;)*) => {
        impl Share {$(
            pub fn $name(&self $(, $field: $type)*) -> Expected {
                let Self { object, attributes } = self.clone();
                exactly($callback { object, attributes $(, $field: $field.into())* })
            }
        )*}
    };
}

callbacks! {
    offered(tag: &str) = RequestAttributeOwnershipAssumption;
    wanted(tag: &str) = RequestAttributeOwnershipRelease;
    to_confirm(tag: &str) = RequestDivestitureConfirmation;
    acquired(tag: &str) = AttributeOwnershipAcquisitionNotification;
    unavailable(tag: &str) = AttributeOwnershipUnavailable;
    cancelled() = ConfirmAttributeOwnershipAcquisitionCancellation;
    owned_by(owner: FederateHandle) = InformAttributeOwnership;
    unowned() = AttributeIsNotOwned;
    in_scope() = AttributesInScope;
    out_of_scope() = AttributesOutOfScope;
    to_provide(tag: &str) = ProvideAttributeValueUpdate;
    turned_on(rate: Option<String>) = TurnUpdatesOnForObjectInstance;
    turned_off() = TurnUpdatesOffForObjectInstance;
    transported_by(transportation: TransportationTypeHandle) = ConfirmAttributeTransportationTypeChange;
}

macro_rules! steps {
    ($($name:ident($($field:ident: $type:ty),*) -> $reply:ty = $service:ident;)*) => {
        pub trait ShareSteps {
            $(fn $name(&mut self, share: &Share $(, $field: $type)*) -> Result<$reply>;)*
        }

        impl ShareSteps for Actor {$(
            fn $name(&mut self, share: &Share $(, $field: $type)*) -> Result<$reply> {
                self.$service(share.object, &share.attributes $(, $field)*)
            }
        )*}
    };
}

steps! {
    divest(tag: &str) -> () = unconditional_attribute_ownership_divestiture;
    offer(tag: &str) -> () = negotiated_attribute_ownership_divestiture;
    withdraw_offer() -> () = cancel_negotiated_attribute_ownership_divestiture;
    confirm(tag: &str) -> () = confirm_divestiture;
    divest_if_wanted(tag: &str) -> AttributeHandleSet = attribute_ownership_divestiture_if_wanted;
    deny(tag: &str) -> () = attribute_ownership_release_denied;
    acquire(tag: &str) -> () = attribute_ownership_acquisition;
    acquire_if_available(tag: &str) -> () = attribute_ownership_acquisition_if_available;
    cancel() -> () = cancel_attribute_ownership_acquisition;
    query_owners() -> () = query_attribute_ownership;
    change_order(order: OrderType) -> () = change_attribute_order_type;
    change_transportation(to: TransportationTypeHandle) -> () = request_attribute_transportation_type_change;
}

impl Share {
    /// One attribute of an object that `knower` knows.
    pub fn of(knower: &mut Actor, object: ObjectInstanceHandle, attribute: &str) -> Result<Self> {
        let class = knower.get_known_object_class_handle(object)?;
        Ok(Self { object, attributes: [knower.get_attribute_handle(class, attribute)?].into() })
    }

    pub fn and(&self, other: &Self) -> Self {
        Self { object: self.object, attributes: self.attributes.union(&other.attributes) }
    }

    /// The first attribute.
    pub fn attribute(&self) -> AttributeHandle {
        *self.attributes.first().unwrap()
    }

    /// Whether `federate` takes itself to own the first attribute.
    pub fn is_owned_by(&self, federate: &mut Actor) -> Result<bool> {
        federate.is_attribute_owned_by_federate(self.object, self.attribute())
    }

    /// These attributes, paired with `regions`.
    pub fn within<const N: usize>(&self, regions: [RegionHandle; N]) -> AttributeRegions {
        [(&self.attributes, regions)].into()
    }

    /// Moves the attributes from one federate to another, and takes the callbacks about that.
    #[track_caller]
    pub fn pass(&self, from: &mut Actor, to: &mut Actor) -> Outcome {
        to.acquire(self, "")?;
        from.hears([self.wanted("")]);
        from.divest_if_wanted(self, "")?;
        assert!(matches!(to.next_callback()?, AttributeOwnershipAcquisitionNotification { .. }));
        Ok(to.flush()?)
    }
}

/// Three federates that publish and subscribe to `Position` and `Callsign`, and those two of a
/// vehicle that the first has registered and the others know.
pub fn shared_vehicle(federation: &Federation<'_>) -> Outcome<([Actor; 3], [Share; 2])> {
    let mut members = federation.join(["a", "b", "c"])?;
    for member in &mut members {
        member.publish(VEHICLE, ["Position", "Callsign"])?;
        member.subscribe(VEHICLE, ["Position", "Callsign"])?;
    }
    let [a, b, c] = &mut members;
    let vehicle = a.register(VEHICLE)?;
    [b, c].into_iter().for_each(|it| it.hears([discovery(vehicle, VEHICLE)]));
    let shares = [Share::of(a, vehicle, "Position")?, Share::of(a, vehicle, "Callsign")?];
    Ok((members, shares))
}
