//! From names to handles and back.

use crate::prelude::*;

#[apply(scenario)]
fn a_class_goes_by_its_full_path_with_or_without_the_root(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let aircraft = a.get_object_class_handle(AIRCRAFT)?;
    assert_eq!(b.get_object_class_handle("HLAobjectRoot.Vehicle.Aircraft")?, aircraft);
    assert_eq!(b.get_object_class_name(aircraft)?, "HLAobjectRoot.Vehicle.Aircraft");
    let memo = a.get_interaction_class_handle("Note.Memo")?;
    assert_eq!(b.get_interaction_class_handle("HLAinteractionRoot.Note.Memo")?, memo);
    assert_eq!(b.get_interaction_class_name(memo)?, "HLAinteractionRoot.Note.Memo");

    for wrong in ["Aircraft", "vehicle.aircraft", "Vehicle.Aircarft"] {
        let cause = a.get_object_class_handle(wrong).fails_with(NameNotFound);
        assert!(cause.contains("Vehicle.Aircraft\"?"), "{cause}");
    }
    a.get_interaction_class_handle("Memo").fails_with(NameNotFound);
}

#[apply(scenario)]
fn every_federation_has_the_management_classes(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    let (class, attributes) = a.attributes("HLAmanager.HLAfederate", ["HLAfederateName"])?;
    assert_eq!(a.get_attribute_name(class, attributes[0])?, "HLAfederateName");
}

#[apply(scenario)]
fn what_is_inherited_keeps_its_handle(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    let (vehicle, position) = a.attributes(VEHICLE, ["Position"])?;
    let (glider, inherited) = a.attributes(GLIDER, ["Position"])?;
    assert_eq!(inherited, position);
    assert_eq!(a.get_attribute_name(glider, position[0])?, "Position");
    let lift = a.get_attribute_handle(glider, "Lift")?;
    a.get_attribute_handle(vehicle, "Lift").fails_with(NameNotFound);
    a.get_attribute_name(vehicle, lift).fails_with(AttributeNotDefined);

    let [note, memo] =
        [a.get_interaction_class_handle("Note")?, a.get_interaction_class_handle("Note.Memo")?];
    let [data, topic] =
        [a.get_parameter_handle(note, "Data")?, a.get_parameter_handle(memo, "Topic")?];
    assert_eq!(a.get_parameter_handle(memo, "Data")?, data);
    assert_eq!(a.get_parameter_name(memo, data)?, "Data");
    a.get_parameter_handle(note, "Topic").fails_with(NameNotFound);
    a.get_parameter_name(note, topic).fails_with(InteractionParameterNotDefined);
}

#[apply(scenario)]
fn a_handle_that_was_never_given_out_is_invalid(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    let (vehicle, note) =
        (a.get_object_class_handle(VEHICLE)?, a.get_interaction_class_handle("Note")?);
    let stray = 9999;
    a.get_object_class_name(ObjectClassHandle(stray)).fails_with(InvalidObjectClassHandle);
    a.get_attribute_handle(ObjectClassHandle(stray), "Position")
        .fails_with(InvalidObjectClassHandle);
    a.get_attribute_name(vehicle, AttributeHandle(stray)).fails_with(InvalidAttributeHandle);
    a.get_interaction_class_name(InteractionClassHandle(stray))
        .fails_with(InvalidInteractionClassHandle);
    a.get_parameter_name(note, ParameterHandle(stray)).fails_with(InvalidParameterHandle);
    a.get_dimension_name(DimensionHandle(stray)).fails_with(InvalidDimensionHandle);
    a.get_transportation_type_name(TransportationTypeHandle(stray))
        .fails_with(InvalidTransportationTypeHandle);
    a.get_federate_name(FederateHandle(stray)).fails_with(InvalidFederateHandle);
}

#[apply(scenario)]
fn a_federate_can_be_looked_up_while_it_is_a_member(rti: &Rti) {
    let [mut a, b] = rti.federation().join(["a", "b"])?;
    let handle = b.handle();
    assert_eq!((a.get_federate_handle("b")?, a.get_federate_name(handle)?), (handle, "b".into()));
    drop(b);
    a.get_federate_handle("b").fails_with(NameNotFound);
    a.get_federate_name(handle).fails_with(FederateHandleNotKnown);
    a.get_object_instance_handle("b").fails_with(ObjectInstanceNotKnown);
}

#[apply(scenario)]
fn dimensions_are_inherited_and_have_bounds(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    let [area, channel] = [a.get_dimension_handle("Area")?, a.get_dimension_handle("Channel")?];
    assert_eq!(
        (a.get_dimension_name(area)?, a.get_dimension_upper_bound(area)?),
        ("Area".into(), 100)
    );
    let (glider, memo) =
        (a.get_object_class_handle(GLIDER)?, a.get_interaction_class_handle("Note.Memo")?);
    assert_eq!(a.get_available_dimensions_for_object_class(glider)?, [area].into());
    assert_eq!(a.get_available_dimensions_for_interaction_class(memo)?, [channel].into());
    a.get_dimension_handle("area").fails_with(NameNotFound);
}

#[apply(scenario)]
fn orders_transportations_and_rates_have_names(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    for (name, order) in [("Receive", Receive), ("TimeStamp", TimeStamp)] {
        assert_eq!((a.get_order_type(name)?, a.get_order_name(order)?), (order, name.into()));
    }
    let best_effort = a.get_transportation_type_handle("HLAbestEffort")?;
    assert_eq!(a.get_transportation_type_name(best_effort)?, "HLAbestEffort");
    assert_eq!(a.get_update_rate_value("Slow")?, 0.5);
    a.get_order_type("Random").fails_with(InvalidOrderName);
    a.get_transportation_type_handle("Pigeon").fails_with(InvalidTransportationName);
    a.get_update_rate_value("Fast").fails_with(InvalidUpdateRateDesignator);
}
