//! Changing how attributes and interactions are sent, and thinning best-effort updates.

use std::time::{Duration, Instant};

use crate::prelude::*;

const RELIABLE: TransportationTypeHandle = TransportationTypeHandle::RELIABLE;
const BEST_EFFORT: TransportationTypeHandle = TransportationTypeHandle::BEST_EFFORT;

#[track_caller]
fn reports(asker: &mut Actor, share: &Share, transportation: TransportationTypeHandle) -> Outcome {
    let (object, attribute) = (share.object, share.attribute());
    asker.query_attribute_transportation_type(object, attribute)?;
    asker.hears([ReportAttributeTransportationType { object, attribute, transportation }]);
    Ok(())
}

#[apply(scenario)]
fn an_attributes_transportation_changes_when_the_confirmation_is_taken(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&rti.federation())?;
    b.change_transportation(&x, BEST_EFFORT).fails_with(AttributeNotOwned);
    a.change_transportation(&x, TransportationTypeHandle(99))
        .fails_with(InvalidTransportationTypeHandle);
    a.change_transportation(&x, BEST_EFFORT)?;
    a.change_transportation(&x.and(&y), BEST_EFFORT).fails_with(AttributeAlreadyBeingChanged);
    a.update(x.object, [("Position", "before")])?;
    a.hears([x.transported_by(BEST_EFFORT)]);
    a.update(x.object, [("Position", "after")])?;
    let position = |value| reflection(x.object, [("Position", value)]);
    b.hears([position("before").via("HLAreliable"), position("after").via("HLAbestEffort")]);

    reports(&mut b, &x, BEST_EFFORT)?;
    reports(&mut b, &y, RELIABLE)?;
    b.unpublish(VEHICLE, ["Position"])?;
    a.divest(&x, "")?;
    reports(&mut b, &x, RELIABLE)?;
}

#[apply(scenario)]
fn a_report_that_follows_a_confirmation_agrees_with_it(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation().exchanging(["Note"]))?;
    a.change_transportation(&x, BEST_EFFORT)?;
    let (object, attribute) = (x.object, x.attribute());
    a.query_attribute_transportation_type(object, attribute)?;
    let (sender, class, transportation) =
        (a.handle(), a.get_interaction_class_handle("Note")?, BEST_EFFORT);
    a.request_interaction_transportation_type_change(class, transportation)?;
    let report = ReportAttributeTransportationType { object, attribute, transportation };
    assert_eq!([a.next_callback()?, a.next_callback()?, a.next_callback()?][1], report);

    b.query_attribute_transportation_type(object, attribute)?;
    b.query_interaction_transportation_type(sender, class)?;
    b.hears([report, ReportInteractionTransportationType { sender, class, transportation }]);
}

#[apply(scenario)]
fn an_interactions_transportation_changes_for_the_one_sender(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
    let (class, ping) =
        (a.get_interaction_class_handle("Note")?, a.get_interaction_class_handle("Ping")?);
    a.request_interaction_transportation_type_change(ping, BEST_EFFORT)
        .fails_with(InteractionClassNotPublished);
    a.request_interaction_transportation_type_change(class, BEST_EFFORT)?;
    a.request_interaction_transportation_type_change(class, RELIABLE)
        .fails_with(InteractionClassAlreadyBeingChanged);
    a.send("Note")?;
    a.hears([ConfirmInteractionTransportationTypeChange { class, transportation: BEST_EFFORT }]);
    a.send("Note")?;
    b.send("Note")?;
    b.hears([interaction("Note").via("HLAreliable"), interaction("Note").via("HLAbestEffort")]);
    a.hears([interaction("Note").via("HLAreliable")]);

    let sender = a.handle();
    for transportation in [BEST_EFFORT, RELIABLE] {
        b.query_interaction_transportation_type(sender, class)?;
        b.hears([ReportInteractionTransportationType { sender, class, transportation }]);
        a.unpublish_interaction_class(class)?;
    }
}

#[apply(scenario)]
fn a_foms_own_type_is_served_by_the_standard_one_of_its_reliability(rti: &Rti) {
    let ([mut a, ..], [x, _]) = shared_vehicle(&with_extras(rti))?;
    for (name, served) in [("Pigeon", BEST_EFFORT), ("Courier", RELIABLE)] {
        let wanted = a.get_transportation_type_handle(name)?;
        a.change_transportation(&x, wanted)?;
        a.hears([x.transported_by(served)]);
    }
}

#[apply(scenario)]
fn defaults_apply_to_what_their_federate_comes_to_own_later_in_any_class(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.become_regulating(1, PATIENCE)?;
    b.become_regulating(1, PATIENCE)?;
    let class = a.get_object_class_handle(VEHICLE)?;
    a.change_default_attribute_order_type(class, &x.attributes, Receive)?;
    a.change_default_attribute_transportation_type(class, &x.attributes, BEST_EFFORT)?;
    a.publish(AIRCRAFT, ["Position"])?;
    let later = a.register(AIRCRAFT)?;
    b.hears([discovery(later, VEHICLE)]);
    c.hears([discovery(later, VEHICLE)]);
    b.unsubscribe(VEHICLE, ["Position"])?;
    a.unsubscribe(VEHICLE, ["Position"])?;

    let mut sends = |owner: &mut Actor, object, order, via| {
        let retraction = owner.update_at(1, object, [("Position", "p")]).unwrap();
        assert_eq!(retraction.is_some(), order == TimeStamp);
        c.hears([reflection(object, [("Position", "p")]).stamped(1, order, Receive).via(via)]);
    };
    sends(&mut a, x.object, TimeStamp, "HLAreliable");
    sends(&mut a, later, Receive, "HLAbestEffort");
    x.pass(&mut a, &mut b)?;
    sends(&mut b, x.object, TimeStamp, "HLAreliable");
    x.pass(&mut b, &mut a)?;
    sends(&mut a, x.object, Receive, "HLAbestEffort");
}

#[apply(scenario)]
fn a_rate_thins_best_effort_updates_for_each_subscriber_object_and_attribute(rti: &Rti) {
    let [mut a, mut b, mut c, mut d] = with_extras(rti).join(["a", "b", "c", "d"])?;
    let (class, attributes) = a.attributes(VEHICLE, ["Position", "Callsign", "Glint"])?;
    b.subscribe_object_class_attributes_with_rate(class, &attributes, "Never")
        .fails_with(InvalidUpdateRateDesignator);
    b.subscribe_object_class_attributes_with_rate(class, &attributes, "Glacial")?;
    c.subscribe_object_class_attributes_with_rate(class, &attributes, "HLAdefault")?;
    a.publish_object_class_attributes(class, &attributes)?;
    let [first, second] = [a.register(VEHICLE)?, a.register(VEHICLE)?];
    let callsign = Share::of(&mut a, first, "Callsign")?;
    a.change_transportation(&callsign, BEST_EFFORT)?;
    a.hears([callsign.transported_by(BEST_EFFORT)]);

    a.update(first, [("Glint", "1")])?;
    d.subscribe_object_class_attributes_with_rate(class, &attributes, "Glacial")?;
    a.update(first, [("Glint", "2"), ("Callsign", "2")])?;
    a.update(second, [("Glint", "3")])?;
    a.update(second, [("Glint", "4"), ("Position", "4")])?;
    a.update(second, [("Position", "5")])?;
    b.hears([
        discovery(first, VEHICLE),
        discovery(second, VEHICLE),
        reflection(first, [("Glint", "1")]),
        reflection(first, [("Callsign", "2")]),
        reflection(second, [("Glint", "3")]),
        reflection(second, [("Position", "4")]),
        reflection(second, [("Position", "5")]),
    ]);
    assert_eq!(c.heard().len(), 2 + 6);
    assert!(
        matches!(&d.heard()[2], ReflectAttributeValues { values, .. } if values.iter().count() == 2)
    );
    assert_eq!(b.get_update_rate_value_for_attribute(first, callsign.attribute())?, 0.0001);
    assert_eq!(c.get_update_rate_value_for_attribute(first, callsign.attribute())?, 0.0);
}

#[apply(scenario)]
fn the_next_update_passes_once_the_period_is_over(rti: &Rti) {
    let [mut a, mut b] = with_extras(rti).join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    let (class, glint) = b.attributes(VEHICLE, ["Glint"])?;
    b.subscribe_object_class_attributes_with_rate(class, glint, "Brisk")?;
    let (started, mut reflections) = (Instant::now(), 0);
    while reflections < 3 {
        assert!(started.elapsed() < PATIENCE, "no more updates pass");
        a.update(vehicle, [("Glint", "g")])?;
        reflections += b.heard().len();
    }
    // Two periods lie between them. The RTI reads its clock once a turn, so one is certain.
    assert!(started.elapsed() >= Duration::from_millis(20));
}
