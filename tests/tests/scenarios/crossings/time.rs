//! Queues, new regulators and timed saves.

use crate::prelude::*;

#[apply(scenario)]
fn every_part_of_a_split_update_waits_in_the_queue_and_is_retracted(rti: &Rti) {
    let [mut owner, mut watcher] = rti.federation().timed(1).join(["owner", "watcher"])?;
    let vehicle = watched_vehicle(&mut owner, &mut watcher)?;
    let (_, glint) = owner.attributes(VEHICLE, ["Glint"])?;
    owner.change_attribute_order_type(vehicle, glint, TimeStamp)?;
    owner.update_at(5, vehicle, [("Position", "p"), ("Glint", "g")])?;
    let mistake = owner.update_at(6, vehicle, [("Position", "q"), ("Glint", "h")])?;
    owner.retract(mistake.expect("it goes in timestamp order"))?;

    owner.time_advance_request(10)?;
    watcher.time_advance_request(10)?;
    watcher.hears([
        reflection(vehicle, [("Glint", "g")]).at(5),
        reflection(vehicle, [("Position", "p")]).at(5),
        grant(10),
    ]);
}

#[apply(scenario)]
fn a_new_regulator_starts_beyond_what_a_timed_save_has_delivered(rti: &Rti) {
    let [mut sender, mut receiver, mut late] =
        rti.federation().exchanging(["Ping"]).join(["sender", "receiver", "late"])?;
    sender.become_regulating(1, PATIENCE)?;
    receiver.become_constrained(PATIENCE)?;
    late.become_constrained(PATIENCE)?;
    sender.send_at(5, "Ping")?;
    sender.request_federation_save_with_time("noon", 5)?;
    sender.advance_to(5, PATIENCE)?;
    receiver.time_advance_request(20)?;
    assert!(matches!(
        receiver.heard()[..],
        [ReceiveInteraction { .. }, InitiateFederateSave { .. }]
    ));

    assert_eq!(late.become_regulating(1, PATIENCE)?, 5);
}

#[apply(scenario)]
fn a_late_discovery_does_not_wake_a_federate_below_its_promise(rti: &Rti) {
    let [mut owner, mut late, mut ahead] =
        rti.federation().timed(1).join(["owner", "late", "ahead"])?;
    owner.publish(VEHICLE, ["Position"])?;
    let vehicle = owner.register(VEHICLE)?;
    owner.delete_at(5, vehicle)?;
    owner.time_advance_request(30)?;
    late.next_message_request(40)?;
    ahead.time_advance_request(20)?;
    ahead.hears([grant(20)]);

    late.subscribe(VEHICLE, ["Position"])?;
    late.hears_nothing();
}

#[apply(scenario)]
fn a_new_regulator_cannot_provoke_an_answer_at_a_time_that_it_has_closed(rti: &Rti) {
    let [mut pacer, mut waiter, mut late] = rti.federation().join(["pacer", "waiter", "late"])?;
    pacer.become_regulating(1, PATIENCE)?;
    waiter.become_regulating(0, PATIENCE)?;
    waiter.become_constrained(PATIENCE)?;
    late.become_constrained(PATIENCE)?;
    waiter.next_message_request_available(100)?;
    pacer.advance_to(43, PATIENCE)?;
    late.advance_to(43, PATIENCE)?;
    assert_eq!(late.become_regulating(0, PATIENCE)?, 44);
}

#[apply(scenario)]
fn a_new_regulator_starts_beyond_a_timed_save_that_somebody_is_told_of(rti: &Rti) {
    let [mut pacer, mut told, mut late] = rti.federation().join(["pacer", "told", "late"])?;
    pacer.become_regulating(1, PATIENCE)?;
    told.become_constrained(PATIENCE)?;
    late.become_constrained(PATIENCE)?;
    pacer.request_federation_save_with_time("noon", 5)?;
    pacer.advance_to(30, PATIENCE)?;
    told.next_message_request(20)?;
    assert!(matches!(told.heard()[..], [InitiateFederateSave { .. }]));

    assert_eq!(late.become_regulating(1, PATIENCE)?, 5);
    late.time_advance_request(20)?;
    assert!(matches!(late.heard()[..], [InitiateFederateSave { .. }]));
}

/// `flusher` regulates with lookahead 1, `waiter` does not, and neither advances without a GALT.
fn flusher_waiter_and_idler(rti: &Rti) -> Result<[Actor; 3]> {
    let federation = rti.federation().switch(Switch::NonRegulatedGrant, false);
    let [mut flusher, mut waiter, idler] = federation.join(["flusher", "waiter", "idler"])?;
    flusher.become_regulating(1, PATIENCE)?;
    flusher.become_constrained(PATIENCE)?;
    waiter.become_constrained(PATIENCE)?;
    Ok([flusher, waiter, idler])
}

#[apply(scenario)]
fn a_flush_that_cannot_move_the_only_regulator_moves_nobody_else(rti: &Rti) {
    let [mut flusher, mut waiter, _idler] = flusher_waiter_and_idler(rti)?;
    waiter.time_advance_request(5)?;
    flusher.flush_queue_request(10)?;
    flusher.hears([flush_grant(0, 10)]);
    waiter.hears_nothing();
}

#[apply(scenario)]
fn a_flush_that_a_save_has_held_keeps_what_it_has_promised_meanwhile(rti: &Rti) {
    let [mut flusher, mut waiter, mut pacer] = flusher_waiter_and_idler(rti)?;
    pacer.become_regulating(1, PATIENCE)?;
    pacer.request_federation_save_with_time("noon", 8)?;
    pacer.advance_to(20, PATIENCE)?;
    flusher.flush_queue_request(10)?;
    waiter.advance_to(5, PATIENCE)?;
    pacer.resign_federation_execution(NoAction)?;
    flusher.hears([
        exactly(InitiateFederateSave { label: "noon".into(), time: Some(8.into()) }),
        exactly(FederationNotSaved { reason: SaveFailureReason::FederateResigned }),
        flush_grant(10, 10),
    ]);
}
