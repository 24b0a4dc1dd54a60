//! What a save holds.

use super::*;
use crate::regions::{place, send_within, watch};

/// Saves, and restores into new federates of a new federation. They join in the reverse order, so
/// their handles change.
#[track_caller]
fn reborn<const N: usize>(
    rti: &Rti,
    federation: &Federation<'_>,
    mut members: [Actor; N],
) -> Outcome<[Actor; N]> {
    save(members.each_mut(), "s")?;
    let mut names = members.map(|it| it.membership().unwrap().name.clone());
    rti.connect("operator")?.destroy_federation_execution(Federation::NAME)?;
    names.reverse();
    let mut members = federation.join(names.each_ref().map(String::as_str))?;
    members.reverse();
    restore(members.each_mut(), "s")?;
    Ok(members)
}

#[apply(scenario)]
fn declarations_objects_names_and_known_classes_come_back_without_discoveries(rti: &Rti) {
    let federation = rti.federation();
    let [mut a, mut b] = federation.join(["a", "b"])?;
    a.publish(AIRCRAFT, ["Position"])?;
    a.publish_interaction("Note")?;
    b.subscribe(VEHICLE, ["Position"])?;
    b.subscribe_interaction("Note")?;
    a.reserve_multiple_object_instance_names(["Hawk", "Spare"])?;
    let [aircraft, vehicle] =
        [a.get_object_class_handle(AIRCRAFT)?, a.get_object_class_handle(VEHICLE)?];
    let hawk = a.step(|it| it.register_object_instance_with_name(aircraft, "Hawk"))?;
    b.subscribe(AIRCRAFT, ["Position"])?;
    a.heard();
    b.hears([discovery(hawk, VEHICLE)]);

    let [mut a, mut b] = reborn(rti, &federation, [a, b])?;
    assert_eq!(b.get_object_instance_handle("Hawk")?, hawk);
    assert_eq!(b.get_known_object_class_handle(hawk)?, vehicle);
    a.update(hawk, [("Position", "p")])?;
    a.send("Note")?;
    let spare = a.register_object_instance_with_name(aircraft, "Spare")?;
    assert_ne!(spare, hawk);
    b.hears([
        reflection(hawk, [("Position", "p")]).by(a.handle()),
        interaction("Note"),
        discovery(spare, AIRCRAFT),
    ]);
}

#[apply(scenario)]
fn transfers_go_on_where_they_stood(rti: &Rti) {
    let federation = rti.federation();
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&federation)?;
    a.offer(&y, "offer")?;
    b.acquire(&x, "b")?;
    c.acquire_if_available(&y, "c")?;
    a.hears([x.wanted("b"), y.to_confirm("c")]);
    b.hears([y.offered("offer")]);
    c.hears([y.offered("offer")]);

    let [mut a, mut b, mut c] = reborn(rti, &federation, [a, b, c])?;
    b.resign_federation_execution(NoAction).fails_with(OwnershipAcquisitionPending);
    a.confirm(&y, "k")?;
    a.divest(&x, "")?;
    b.hears([x.acquired("b")]);
    c.hears([y.acquired("k")]);
}

#[apply(scenario)]
fn a_notification_that_the_save_held_back_is_still_to_be_taken_after_a_restore(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x, "b")?;
    a.hears([x.wanted("b")]);
    b.request_federation_save("s")?;
    a.divest(&x, "")?;
    for federate in [&mut a, &mut b, &mut c] {
        federate.hears([told_to_save("s")]);
    }
    do_their_part([&mut a, &mut b, &mut c])?;
    a.hears([saved()]);
    b.hears([saved(), x.acquired("b")]);
    c.hears([saved()]);

    restore([&mut a, &mut b, &mut c], "s")?;
    assert!(!x.is_owned_by(&mut b)?);
    too_early(rti, b.update(x.object, [("Position", "p")]), AttributeNotOwned);
    b.hears([x.acquired("b")]);
    b.divest(&x, "")?;
}

#[apply(scenario)]
fn regions_switches_and_advice_come_back(rti: &Rti) {
    let federation = rti.federation();
    let [mut a, mut b] = federation.join(["a", "b"])?;
    b.set_attribute_scope_advisory_switch(true)?;
    b.set_automatic_resign_directive(DeleteObjects)?;
    let ((near, placed), (far, _)) = (place(&mut a, 0..10)?, place(&mut a, 50..60)?);
    let watched = watch(&mut b, 0..10)?;
    let [sent, heard] = [a.region([("Channel", 0..1)])?, b.region([("Channel", 0..5)])?];
    let (note, area) = (b.get_interaction_class_handle("Note")?, b.get_dimension_handle("Area")?);
    a.publish_interaction_class(note)?;
    b.subscribe_interaction_class_with_regions(note, [heard], true)?;
    b.set_range_bounds(watched, area, 55..56)?;
    b.hears([discovery(near.object, VEHICLE), near.in_scope()]);

    let [mut a, mut b] = reborn(rti, &federation, [a, b])?;
    assert_eq!(b.get_automatic_resign_directive()?, DeleteObjects);
    send_within(&mut a, "Note", [sent])?;
    b.commit_region_modifications([watched])?;
    b.hears([
        interaction("Note"),
        near.out_of_scope(),
        discovery(far.object, VEHICLE),
        far.in_scope(),
    ]);
    a.move_region(placed, [("Area", 50..60)])?;
    b.hears([near.in_scope()]);
    assert!(![placed, sent].contains(&a.region([])?));
}

#[apply(scenario)]
fn synchronization_points_remember_who_has_achieved_them(rti: &Rti) {
    let federation = rti.federation();
    let [mut a, mut b] = federation.join(["a", "b"])?;
    a.register_federation_synchronization_point("p", "")?;
    assert_eq!([a.heard().len(), b.heard().len()], [2, 1]);
    a.synchronization_point_achieved("p", false)?;

    let [mut a, mut b] = reborn(rti, &federation, [a, b])?;
    b.synchronization_point_achieved("p", true)?;
    let failed = [a.handle()].into();
    a.hears([FederationSynchronized { label: "p".into(), failed }]);
}

#[apply(scenario)]
fn messages_can_be_retracted_after_a_restore_and_a_deletion_still_comes(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Ping"]).join(["a", "b"])?;
    let [vehicle, doomed] = [watched_vehicle(&mut a, &mut b)?, watched_vehicle(&mut a, &mut b)?];
    a.become_regulating(1, PATIENCE)?;
    let message = a.send_at(5, "Ping")?.unwrap();
    a.delete_at(7, doomed)?;
    assert_eq!(b.heard().len(), 2);

    let [mut a, mut b] = reborn(rti, &rti.federation(), [a, b])?;
    a.retract(message)?;
    b.hears([RequestRetraction { message }]);
    assert_ne!(a.update_at(5, vehicle, [("Position", "p")])?, Some(message));
    a.update_at(8, doomed, [("Position", "p")]).fails_with(InvalidLogicalTime);
    a.advance_to(7, PATIENCE)?;
    a.get_object_instance_name(doomed).fails_with(ObjectInstanceNotKnown);
}

#[apply(scenario)]
fn a_federation_goes_back_to_its_save_after_a_member_has_died(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Ping"]).timed(1).join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut b, &mut a)?;
    a.send_at(5, "Ping")?;
    b.update_at(6, vehicle, [("Position", "saved")])?;
    a.request_federation_save("s")?;
    for federate in [&mut a, &mut b] {
        federate.time_advance_request(2)?;
        federate.hears([told_to_save("s")]);
    }
    do_their_part([&mut a, &mut b])?;
    a.hears([saved(), grant(2)]);
    b.hears([saved(), grant(2)]);

    let later = watched_vehicle(&mut b, &mut a)?;
    b.send_at(9, "Ping")?;
    b.time_advance_request(7)?;
    a.advance_to(7, PATIENCE)?;
    b.abort();
    // This is granted only once the RTI has noticed.
    a.advance_to(20, PATIENCE)?;
    a.heard();

    let mut b = rti.federation().member("b")?;
    restore([&mut a, &mut b], "s")?;
    // In the Federate Protocol a newcomer must ask the RTI, which has granted the saved request.
    for (federate, time) in [(&mut a, 0), (&mut b, if rti.is_fedpro() { 2 } else { 0 })] {
        assert_eq!(federate.query_logical_time()?, time);
        federate.hears([grant(2)]);
        federate.get_object_instance_name(later).fails_with(ObjectInstanceNotKnown);
    }
    b.update_at(7, vehicle, [("Position", "restored")])?;
    a.time_advance_request(10)?;
    b.time_advance_request(10)?;
    let position = |value| reflection(vehicle, [("Position", value)]);
    a.hears([position("saved").at(6), position("restored").at(7), grant(10)]);
    b.hears([interaction("Ping").at(5), grant(10)]);
}

#[apply(scenario)]
fn orders_transportations_defaults_and_directed_declarations_come_back(rti: &Rti) {
    let (federation, best_effort) = (with_extras(rti), TransportationTypeHandle::BEST_EFFORT);
    let [mut a, mut b] = federation.join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    let x = Share::of(&mut a, vehicle, "Callsign")?;
    let (class, note) =
        (a.get_object_class_handle(VEHICLE)?, a.get_interaction_class_handle("Note")?);
    a.become_regulating(1, PATIENCE)?;
    a.change_order(&x, TimeStamp)?;
    a.change_default_attribute_transportation_type(class, &x.attributes, best_effort)?;
    a.publish_object_class_directed_interactions(class, [note])?;
    b.subscribe_object_class_directed_interactions_universally(class, [note])?;

    let [mut a, mut b] = reborn(rti, &federation, [a, b])?;
    a.send_directed_interaction(note, vehicle, ParameterValues::default(), "")?;
    let later = a.register(VEHICLE)?;
    a.update_at(1, vehicle, [("Callsign", "c")])?;
    a.update_at(1, later, [("Callsign", "c")])?;
    b.hears([
        directed("Note", vehicle),
        discovery(later, VEHICLE),
        reflection(vehicle, [("Callsign", "c")]).stamped(1, TimeStamp, Receive).via("HLAreliable"),
        reflection(later, [("Callsign", "c")]).stamped(1, Receive, Receive).via("HLAbestEffort"),
    ]);
}

#[apply(scenario)]
fn a_subscription_with_regions_meets_the_default_region_after_a_restore(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(VEHICLE, ["Position"])?;
    watch(&mut b, 0..10)?;
    let [mut a, mut b] = reborn(rti, &rti.federation(), [a, b])?;
    let vehicle = a.register(VEHICLE)?;
    b.hears([discovery(vehicle, VEHICLE)]);
}
