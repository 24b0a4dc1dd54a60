//! Deleting an object at a logical time.

use super::*;

fn owner_and_watcher(rti: &Rti) -> Outcome<(Actor, Actor, ObjectInstanceHandle)> {
    let [mut owner, mut watcher] = sender_and_receiver(rti.federation(), 1)?;
    let vehicle = watched_vehicle(&mut owner, &mut watcher)?;
    Ok((owner, watcher, vehicle))
}

#[apply(scenario)]
fn an_object_can_be_updated_up_to_the_time_of_its_deletion(rti: &Rti) {
    let (mut a, mut b, vehicle) = owner_and_watcher(rti)?;
    let values = a.values(vehicle, [("Position", "p")])?;
    a.delete_at(10, vehicle)?;
    a.update_at(8, vehicle, [("Position", "p")])?;
    a.update_at(12, vehicle, [("Position", "p")]).fails_with(InvalidLogicalTime);
    b.hears_nothing();

    a.time_advance_request(20)?;
    a.hears([grant(20)]);
    a.update_attribute_values_with_time(vehicle, values, "", 21).fails_with(ObjectInstanceNotKnown);
    b.time_advance_request(20)?;
    b.hears([reflection(vehicle, [("Position", "p")]).at(8), removal(vehicle).at(10), grant(20)]);
    b.get_object_instance_name(vehicle).fails_with(ObjectInstanceNotKnown);
    assert_eq!(object_count(rti), 0);
}

#[apply(scenario)]
fn an_update_at_the_very_time_of_the_deletion_comes_before_it(rti: &Rti) {
    let (mut owner, mut watcher, vehicle) = owner_and_watcher(rti)?;
    owner.delete_at(10, vehicle)?;
    owner.update_at(10, vehicle, [("Position", "last")])?;
    owner.time_advance_request(10)?;
    watcher.time_advance_request(10)?;
    let last = reflection(vehicle, [("Position", "last")]).at(10);
    watcher.hears([last, removal(vehicle).at(10), grant(10)]);
}

#[apply(scenario)]
fn nothing_about_an_object_follows_its_removal(rti: &Rti) {
    let (mut owner, mut watcher, first) = owner_and_watcher(rti)?;
    let second = watched_vehicle(&mut owner, &mut watcher)?;
    for vehicle in [first, second] {
        owner.update_at(8, vehicle, [("Position", "late")])?;
    }
    owner.delete(first)?;
    owner.delete_at(5, second)?;
    owner.time_advance_request(10)?;
    watcher.time_advance_request(10)?;
    watcher.hears([removal(first), removal(second).at(5), grant(10)]);
}

#[apply(scenario)]
fn the_deleter_forgets_the_object_when_it_stops_regulating(rti: &Rti) {
    let (mut owner, _watcher, vehicle) = owner_and_watcher(rti)?;
    owner.delete_at(10, vehicle)?;
    owner.advance_to(9, PATIENCE)?;
    owner.get_object_instance_name(vehicle)?;
    owner.disable_time_regulation()?;
    owner.get_object_instance_name(vehicle).fails_with(ObjectInstanceNotKnown);
}

#[apply(scenario)]
fn a_federate_that_is_behind_still_discovers_the_object_and_then_loses_it(rti: &Rti) {
    let (mut owner, _watcher, vehicle) = owner_and_watcher(rti)?;
    let [mut late, mut free] = rti.federation().join(["late", "free"])?;
    late.become_constrained(PATIENCE)?;
    owner.delete_at(10, vehicle)?;
    free.subscribe(VEHICLE, ["Position"])?;
    free.hears_nothing();
    late.subscribe(VEHICLE, ["Position"])?;
    late.hears([discovery(vehicle, VEHICLE)]);
    owner.time_advance_request(10)?;
    late.next_message_request(20)?;
    late.hears([removal(vehicle).at(10), grant(10)]);
}

#[apply(scenario)]
fn a_flushed_removal_takes_effect_when_its_time_is_reached(rti: &Rti) {
    let (mut owner, mut watcher, vehicle) = owner_and_watcher(rti)?;
    owner.delete_at(10, vehicle)?;
    watcher.flush_queue_request(20)?;
    watcher.hears([removal(vehicle).at(10), flush_grant(1, 10)]);
    watcher.get_object_instance_name(vehicle)?;

    owner.update_at(5, vehicle, [("Position", "p")])?;
    owner.time_advance_request(10)?;
    watcher.time_advance_request(10)?;
    watcher.hears([reflection(vehicle, [("Position", "p")]).at(5), grant(10)]);
    watcher.get_object_instance_name(vehicle).fails_with(ObjectInstanceNotKnown);
}

#[apply(scenario)]
fn retracting_a_deletion_brings_the_object_back_for_everybody(rti: &Rti) {
    let (mut owner, mut flusher, vehicle) = owner_and_watcher(rti)?;
    let mut free = rti.federation().member("free")?;
    free.subscribe(VEHICLE, ["Position"])?;
    let message = retractable(owner.delete_at(10, vehicle));
    flusher.flush_queue_request(20)?;
    flusher.hears([removal(vehicle).at(10), flush_grant(1, 10)]);
    free.hears([discovery(vehicle, VEHICLE), removal(vehicle).stamped(10, TimeStamp, Receive)]);

    owner.retract(message)?;
    flusher.hears([RequestRetraction { message }]);
    free.hears([exactly(RequestRetraction { message }), discovery(vehicle, VEHICLE)]);

    owner.advance_to(20, PATIENCE)?;
    flusher.advance_to(20, PATIENCE)?;
    owner.update_at(21, vehicle, [("Position", "p")])?;
    flusher.time_advance_request_available(21)?;
    flusher.hears([reflection(vehicle, [("Position", "p")]).at(21), grant(21)]);
}

#[apply(scenario)]
fn a_name_stays_taken_until_everybody_has_passed_the_deletion(rti: &Rti) {
    let [mut owner, mut watcher] = sender_and_receiver(rti.federation(), 1)?;
    owner.publish(VEHICLE, ["Position"])?;
    owner.reserve_object_instance_name("Lark")?;
    let class = owner.get_object_class_handle(VEHICLE)?;
    let lark = owner.register_object_instance_with_name(class, "Lark")?;
    owner.delete_at(10, lark)?;
    owner.advance_to(20, PATIENCE)?;
    owner.register_object_instance_with_name(class, "Lark").fails_with(ObjectInstanceNameInUse);
    watcher.advance_to(10, PATIENCE)?;
    assert_ne!(owner.register_object_instance_with_name(class, "Lark")?, lark);
}

#[apply(scenario)]
fn a_waiting_method_leaves_the_messages_of_a_deleted_object_in_order(rti: &Rti) {
    let [mut owner, mut watcher] = rti.federation().timed(1).join(["owner", "watcher"])?;
    owner.publish(VEHICLE, ["Position"])?;
    watcher.subscribe(VEHICLE, ["Position"])?;
    let vehicle = owner.register(VEHICLE)?;
    owner.update_at(3, vehicle, [("Position", "p")])?;
    owner.delete_at(4, vehicle)?;
    owner.time_advance_request(5)?;
    watcher.advance_to(5, PATIENCE)?;
    watcher.hears([
        discovery(vehicle, VEHICLE),
        reflection(vehicle, [("Position", "p")]).at(3),
        removal(vehicle).at(4),
    ]);
    watcher.get_object_instance_name(vehicle).fails_with(ObjectInstanceNotKnown);
}

#[apply(scenario)]
fn a_flushed_removal_still_lingers_if_it_is_taken_after_the_next_request(rti: &Rti) {
    let (mut owner, mut watcher, vehicle) = owner_and_watcher(rti)?;
    owner.delete_at(10, vehicle)?;
    watcher.flush_queue_request(20)?;
    watcher.wait_for_grant(PATIENCE)?;
    watcher.time_advance_request(10)?;
    owner.update_at(5, vehicle, [("Position", "p")])?;
    owner.time_advance_request(10)?;
    watcher.hears([
        removal(vehicle).at(10),
        reflection(vehicle, [("Position", "p")]).at(5),
        grant(10),
    ]);
}

#[apply(scenario)]
fn a_retraction_that_a_waiting_method_has_passed_over_still_saves_the_object(rti: &Rti) {
    let (mut owner, mut watcher, vehicle) = owner_and_watcher(rti)?;
    let deletion = owner.delete_object_instance_with_time(vehicle, "", 10)?.unwrap();
    owner.flush()?;
    watcher.flush_queue_request(20)?;
    watcher.hears([removal(vehicle).at(10), flush_grant(1, 10)]);
    owner.retract(deletion)?;
    owner.update_at(15, vehicle, [("Position", "p")])?;
    owner.time_advance_request(20)?;
    watcher.advance_to(20, PATIENCE)?;
    watcher.hears([
        exactly(Callback::RequestRetraction { message: deletion }),
        reflection(vehicle, [("Position", "p")]).at(15),
    ]);
}
