//! Optimistic federates: flushing the queue, and taking messages back.

use super::*;

#[apply(scenario)]
fn a_retraction_reaches_those_who_flushed_and_is_silent_for_the_rest(rti: &Rti) {
    let [mut a, mut b] = sender_and_receiver(talking(rti), 5)?;
    let mut c = talking(rti).member("c")?;
    c.become_constrained(PATIENCE)?;
    let near = retractable(a.send_at(8, "Ping"));
    let far = retractable(a.send_at(20, "Pong"));
    b.flush_queue_request(30)?;
    b.hears([interaction("Ping").at(8), interaction("Pong").at(20), flush_grant(5, 8)]);
    b.flush_queue_request(6).fails_with(LogicalTimeAlreadyPassed);

    a.retract(far)?;
    b.hears([RequestRetraction { message: far }]);
    c.hears_nothing();
    a.time_advance_request(3)?;
    a.hears([grant(3)]);
    a.retract(near).fails_with(MessageCanNoLongerBeRetracted);

    a.time_advance_request(40)?;
    a.hears([grant(40)]);
    c.time_advance_request(30)?;
    c.hears([interaction("Ping").at(8), grant(30)]);
}

#[apply(scenario)]
fn a_flush_never_waits_and_delivers_even_beyond_the_request(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 5)?;
    sender.send_at(50, "Ping")?;
    receiver.flush_queue_request(3)?;
    receiver.hears([interaction("Ping").at(50), flush_grant(3, 3)]);
    receiver.flush_queue_request(30)?;
    receiver.hears([flush_grant(5, 30)]);

    // A straggler brings the optimistic time back.
    sender.send_at(7, "Pong")?;
    receiver.flush_queue_request(30)?;
    receiver.hears([interaction("Pong").at(7), flush_grant(5, 7)]);
    receiver.time_advance_request(6).fails_with(LogicalTimeAlreadyPassed);
}

#[apply(scenario)]
fn after_a_flush_a_federate_sends_from_its_optimistic_time_but_promises_from_its_grant(rti: &Rti) {
    let [mut a, mut b] = talking(rti).timed(2).join(["a", "b"])?;
    a.flush_queue_request(10)?;
    a.hears([flush_grant(2, 10)]);
    assert_eq!(b.query_galt()?, time(4));
    a.send_at(11, "Ping").fails_with(InvalidLogicalTime);
    let message = retractable(a.send_at(12, "Ping"));
    a.retract(message)?;
}

#[apply(scenario)]
fn a_retracted_message_no_longer_ends_a_wait_for_the_next_one(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    let message = retractable(sender.send_at(5, "Ping"));
    receiver.next_message_request(20)?;
    sender.retract(message)?;
    sender.time_advance_request(30)?;
    receiver.hears([grant(20)]);
}

#[apply(scenario)]
fn an_unconstrained_receiver_is_asked_to_retract_only_the_ordered_part(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    let mut free = talking(rti).member("free")?;
    let vehicle = watched_vehicle(&mut sender, &mut receiver)?;
    free.subscribe(VEHICLE, ["Position"])?;
    let message = retractable(sender.update_at(5, vehicle, [("Position", "p"), ("Callsign", "c")]));
    sender.retract(message)?;
    free.hears([
        discovery(vehicle, VEHICLE),
        reflection(vehicle, [("Position", "p")]).stamped(5, TimeStamp, Receive),
        exactly(RequestRetraction { message }),
    ]);
    sender.time_advance_request(5)?;
    receiver.time_advance_request(5)?;
    receiver
        .hears([reflection(vehicle, [("Callsign", "c")]).stamped(5, Receive, Receive), grant(5)]);
}

#[apply(scenario)]
fn only_its_regulating_sender_retracts_a_message_and_only_once(rti: &Rti) {
    let [mut a, mut b] = talking(rti).timed(5).join(["a", "b"])?;
    let [at_lookahead, first, second, third] =
        [5, 6, 15, 16].map(|at| retractable(a.send_at(at, "Ping")));
    b.retract(first).fails_with(InvalidMessageRetractionHandle);
    a.retract(at_lookahead).fails_with(MessageCanNoLongerBeRetracted);
    a.retract(first)?;
    a.retract(first).fails_with(MessageCanNoLongerBeRetracted);

    a.time_advance_request(10)?;
    a.retract(second).fails_with(MessageCanNoLongerBeRetracted);
    a.retract(third)?;
    let last = retractable(a.send_at(99, "Ping"));
    a.disable_time_regulation()?;
    a.retract(last).fails_with(TimeRegulationIsNotEnabled);
}

#[apply(scenario)]
fn an_update_in_two_ordered_parts_is_retracted_with_one_callback(rti: &Rti) {
    let [mut sender, mut free] = talking(rti).join(["sender", "free"])?;
    sender.become_regulating(1, PATIENCE)?;
    let vehicle = watched_vehicle(&mut sender, &mut free)?;
    let (_, glint) = sender.attributes(VEHICLE, ["Glint"])?;
    sender.change_attribute_order_type(vehicle, glint, TimeStamp)?;
    let message = retractable(sender.update_at(5, vehicle, [("Position", "p"), ("Glint", "g")]));
    assert_eq!(free.heard().len(), 2);
    sender.retract(message)?;
    free.hears([RequestRetraction { message }]);
}
