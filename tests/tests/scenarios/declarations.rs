//! Publishing, subscribing and promotion.

use crate::prelude::*;

#[apply(scenario)]
fn declarations_add_up_and_an_empty_set_does_nothing(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(VEHICLE, [])?;
    a.register(VEHICLE).fails_with(ObjectClassNotPublished);
    for attribute in ["Position", "Callsign"] {
        a.publish(VEHICLE, [attribute])?;
        b.subscribe(VEHICLE, [attribute])?;
    }
    a.unpublish(VEHICLE, [])?;
    b.unsubscribe(VEHICLE, [])?;
    b.subscribe(AIRCRAFT, [])?;
    a.publish(AIRCRAFT, ["Position"])?;

    let [vehicle, aircraft] = [a.register(VEHICLE)?, a.register(AIRCRAFT)?];
    let values = [("Position", "p"), ("Callsign", "c")];
    a.update(vehicle, values)?;
    b.hears([
        discovery(vehicle, VEHICLE),
        discovery(aircraft, VEHICLE),
        reflection(vehicle, values),
    ]);
}

#[apply(scenario)]
fn a_declaration_belongs_to_exactly_one_class(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(AIRCRAFT, ["Position"])?;
    a.publish_interaction("Note.Memo")?;
    b.subscribe(AIRCRAFT, ["Position"])?;
    b.subscribe_interaction("Note.Memo")?;
    for (objects, interactions) in [(VEHICLE, "Note"), (GLIDER, "Note.Memo.Minute")] {
        a.register(objects).fails_with(ObjectClassNotPublished);
        a.send(interactions).fails_with(InteractionClassNotPublished);
        // Withdrawing what was never declared is no error, and touches no other class.
        let class = a.get_interaction_class_handle(interactions)?;
        a.unpublish_interaction_class(class)?;
        a.unpublish(objects, ["Position"])?;
        b.unsubscribe(objects, ["Position"])?;
        b.unsubscribe_interaction(interactions)?;
    }
    let aircraft = a.register(AIRCRAFT)?;
    a.send("Note.Memo")?;
    b.hears([discovery(aircraft, AIRCRAFT), interaction("Note.Memo")]);
}

#[apply(scenario)]
fn one_bad_attribute_makes_a_declaration_change_nothing(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let vehicle = a.get_object_class_handle(VEHICLE)?;
    let (_, mixed) = a.attributes(AIRCRAFT, ["Position", "Altitude"])?;
    a.publish_object_class_attributes(ObjectClassHandle(9999), &mixed)
        .fails_with(ObjectClassNotDefined);
    a.publish_object_class_attributes(vehicle, &mixed).fails_with(AttributeNotDefined);
    a.register(VEHICLE).fails_with(ObjectClassNotPublished);

    a.publish(VEHICLE, ["Position"])?;
    a.unpublish_object_class_attributes(vehicle, &mixed).fails_with(AttributeNotDefined);
    let object = a.register(VEHICLE)?;
    b.subscribe_object_class_attributes(vehicle, &mixed).fails_with(AttributeNotDefined);
    b.hears_nothing();

    b.subscribe(VEHICLE, ["Position"])?;
    b.unsubscribe_object_class_attributes(vehicle, &mixed).fails_with(AttributeNotDefined);
    a.update(object, [("Position", "p")])?;
    b.hears([discovery(object, VEHICLE), reflection(object, [("Position", "p")])]);
}

/// Whether `federate` gets the privilege with a vehicle that it registers now.
fn may_delete(federate: &mut Actor) -> Outcome<bool> {
    let vehicle = federate.register(VEHICLE)?;
    match federate.delete(vehicle) {
        Err(DeletePrivilegeNotHeld(_)) => Ok(false),
        outcome => Ok(outcome.map(|()| true)?),
    }
}

#[apply(scenario)]
fn the_privilege_to_delete_comes_and_goes_with_the_other_attributes(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    a.publish(VEHICLE, ["Position", "Callsign"])?;
    a.unpublish(VEHICLE, ["Position"])?;
    assert!(may_delete(&mut a)?);
    let vehicle = a.register(VEHICLE)?;
    a.unpublish(VEHICLE, ["Callsign"])?;
    a.register(VEHICLE).fails_with(ObjectClassNotPublished);
    a.delete(vehicle).fails_with(DeletePrivilegeNotHeld);
}

#[apply(scenario)]
fn a_privilege_that_has_been_named_stays_under_explicit_control(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    a.publish(VEHICLE, ["Position"])?;
    a.unpublish(VEHICLE, [PRIVILEGE])?;
    a.publish(VEHICLE, ["Callsign"])?;
    assert!(!may_delete(&mut a)?);

    a.unpublish(VEHICLE, ["Position", "Callsign"])?;
    a.publish(VEHICLE, ["Position"])?;
    assert!(may_delete(&mut a)?);

    a.publish(VEHICLE, [PRIVILEGE])?;
    a.unpublish(VEHICLE, ["Position"])?;
    assert!(may_delete(&mut a)?);
}

#[apply(scenario)]
fn the_privilege_to_delete_is_subscribed_to_only_by_name(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(VEHICLE, ["Position"])?;
    b.subscribe(VEHICLE, ["Callsign"])?;
    let vehicle = a.register(VEHICLE)?;
    b.hears_nothing();
    b.subscribe(VEHICLE, [PRIVILEGE])?;
    b.hears([discovery(vehicle, VEHICLE)]);
}

#[apply(scenario)]
fn unpublishing_gives_up_ownership_in_objects_of_that_class_only(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    a.publish(VEHICLE, ["Position", "Callsign"])?;
    a.publish(AIRCRAFT, ["Position"])?;
    let [vehicle, aircraft] = [a.register(VEHICLE)?, a.register(AIRCRAFT)?];
    a.unpublish(VEHICLE, ["Position"])?;
    a.publish(VEHICLE, ["Position"])?;
    a.update(vehicle, [("Position", "p")]).fails_with(AttributeNotOwned);
    a.update(vehicle, [("Callsign", "c")])?;

    let class = a.get_object_class_handle(VEHICLE)?;
    a.unpublish_object_class(class)?;
    a.update(vehicle, [("Callsign", "c")]).fails_with(AttributeNotOwned);
    a.update(aircraft, [("Position", "p")])?;
    a.hears_nothing();
}

#[apply(scenario)]
fn an_interaction_class_can_be_withdrawn_at_either_end(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
    b.unsubscribe_interaction("Note")?;
    a.send("Note")?;
    b.hears_nothing();
    let note = a.get_interaction_class_handle("Note")?;
    a.unpublish_interaction_class(note)?;
    a.send("Note").fails_with(InteractionClassNotPublished);
}

#[apply(scenario)]
fn a_passive_subscriber_receives_like_an_active_one(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let (class, position) = b.attributes(VEHICLE, ["Position"])?;
    let note = b.get_interaction_class_handle("Note")?;
    b.subscribe_object_class_attributes_passively(class, position)?;
    b.subscribe_interaction_class_passively(note)?;
    a.publish(VEHICLE, ["Position"])?;
    a.publish_interaction("Note")?;
    let vehicle = a.register(VEHICLE)?;
    a.update(vehicle, [("Position", "p")])?;
    a.send("Note")?;
    b.hears([
        discovery(vehicle, VEHICLE),
        reflection(vehicle, [("Position", "p")]),
        interaction("Note"),
    ]);
}

#[apply(scenario)]
fn an_object_is_discovered_as_the_nearest_subscribed_class(rti: &Rti) {
    let [mut a, mut b, mut c] = rti.federation().join(["a", "b", "c"])?;
    a.publish(GLIDER, ["Callsign", "Altitude", "Lift"])?;
    b.subscribe(VEHICLE, ["Callsign"])?;
    b.subscribe(AIRCRAFT, ["Altitude"])?;
    c.subscribe(VEHICLE, ["Callsign"])?;
    let glider = a.register(GLIDER)?;
    a.update(glider, [("Callsign", "c"), ("Altitude", "a"), ("Lift", "l")])?;
    b.hears([discovery(glider, AIRCRAFT), reflection(glider, [("Altitude", "a")])]);
    c.hears([discovery(glider, VEHICLE), reflection(glider, [("Callsign", "c")])]);
}

#[apply(scenario)]
fn an_interaction_arrives_once_as_the_nearest_subscribed_class(rti: &Rti) {
    let [mut a, mut b, mut c] = rti.federation().exchanging(["Note"]).join(["a", "b", "c"])?;
    a.publish_interaction("Note.Memo.Minute")?;
    b.subscribe_interaction("Note.Memo")?;
    a.send_with("Note.Memo.Minute", [("Topic", "t"), ("Author", "a")])?;
    b.hears([interaction("Note.Memo").with([("Topic", "t")])]);
    c.hears([interaction("Note").with([])]);
}

#[apply(scenario)]
fn the_known_class_stays_until_a_local_delete(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(AIRCRAFT, ["Position", "Altitude"])?;
    b.subscribe(VEHICLE, ["Position"])?;
    let aircraft = a.register(AIRCRAFT)?;
    b.subscribe(AIRCRAFT, ["Position", "Altitude"])?;
    a.update(aircraft, [("Position", "p"), ("Altitude", "a")])?;
    b.hears([discovery(aircraft, VEHICLE), reflection(aircraft, [("Position", "p")])]);
    let (class, altitude) = b.attributes(AIRCRAFT, ["Altitude"])?;
    b.request_instance_attribute_value_update(aircraft, altitude, "")
        .fails_with(AttributeNotDefined);

    b.local_delete_object_instance(aircraft)?;
    b.hears([discovery(aircraft, AIRCRAFT)]);
    assert_eq!(b.get_known_object_class_handle(aircraft)?, class);
}
