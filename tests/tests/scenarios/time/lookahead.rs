//! The lowest timestamp that a federate may send, and the bounds that this puts on the others.

use super::*;

#[track_caller]
fn lowest_timestamp_is(federate: &mut Actor, lowest: i64) {
    federate.send_at(lowest - 1, "Ping").fails_with(InvalidLogicalTime);
    retractable(federate.send_at(lowest, "Ping"));
}

#[apply(scenario)]
fn timestamps_start_a_lookahead_beyond_the_granted_or_requested_time(rti: &Rti) {
    let [mut a, mut b] = talking(rti).timed(5).join(["a", "b"])?;
    b.unsubscribe_interaction("Ping")?;
    lowest_timestamp_is(&mut a, 5);
    a.next_message_request(100)?;
    lowest_timestamp_is(&mut a, 105);

    // A grant below the request brings the limit back down.
    b.send_at(10, "Pong")?;
    b.time_advance_request(10)?;
    a.hears([interaction("Pong").at(10), grant(10)]);
    lowest_timestamp_is(&mut a, 15);
}

#[apply(scenario)]
fn with_zero_lookahead_a_strict_request_closes_the_present(rti: &Rti) {
    let [mut a, mut b] = talking(rti).timed(0).join(["a", "b"])?;
    a.send_at(0, "Ping")?;
    b.next_message_request_available(10)?;
    b.hears([interaction("Ping").at(0), grant(0)]);

    b.send_at(0, "Pong")?;
    b.next_message_request(10)?;
    b.hears_nothing();
    a.next_message_request(10)?;
    a.hears([interaction("Pong").at(0), grant(0)]);

    a.send_at(0, "Ping").fails_with(InvalidLogicalTime);
    a.time_advance_request_available(0)?;
    a.hears([grant(0)]);
    a.send_at(0, "Ping").fails_with(InvalidLogicalTime);
    b.hears_nothing();
}

#[apply(scenario)]
fn with_zero_lookahead_only_an_available_step_forward_opens_the_present(rti: &Rti) {
    let mut a = talking(rti).timed(0).member("a")?;
    a.time_advance_request(5)?;
    lowest_timestamp_is(&mut a, 6);
    a.hears([grant(5)]);
    lowest_timestamp_is(&mut a, 6);
    a.time_advance_request_available(8)?;
    a.hears([grant(8)]);
    lowest_timestamp_is(&mut a, 8);
}

#[apply(scenario)]
fn with_zero_lookahead_a_reply_arrives_at_the_time_of_its_cause(rti: &Rti) {
    let mut a = talking(rti).timed(0).member("a")?;
    let mut b = talking(rti).timed(1).member("b")?;
    a.next_message_request_available(100)?;
    b.send_at(5, "Ping")?;
    b.time_advance_request(5)?;
    a.hears([interaction("Ping").at(5), grant(5)]);
    assert_eq!(a.query_lookahead()?, 0.into());

    a.send_at(5, "Pong")?;
    b.hears_nothing();
    a.next_message_request_available(100)?;
    b.hears([interaction("Pong").at(5), grant(5)]);
}

#[apply(scenario)]
fn a_lookahead_shrinks_only_as_time_advances(rti: &Rti) {
    let mut a = talking(rti).member("a")?;
    a.become_regulating(10, PATIENCE)?;
    a.modify_lookahead(2)?;
    assert_eq!(a.query_lookahead()?, 10.into());
    a.time_advance_request(5)?;
    a.hears([grant(5)]);
    assert_eq!(a.query_lookahead()?, 5.into());
    lowest_timestamp_is(&mut a, 10);
    a.time_advance_request(9)?;
    a.hears([grant(9)]);
    assert_eq!(a.query_lookahead()?, 2.into());
    lowest_timestamp_is(&mut a, 11);
}

#[apply(scenario)]
fn a_lookahead_grows_at_once(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    receiver.time_advance_request(5)?;
    sender.modify_lookahead(6)?;
    receiver.hears([grant(5)]);
    assert_eq!(sender.query_lookahead()?, 6.into());
    lowest_timestamp_is(&mut sender, 6);
}

#[apply(scenario)]
fn a_lookahead_needs_regulation_and_is_never_negative(rti: &Rti) {
    let mut a = talking(rti).member("a")?;
    a.modify_lookahead(1).fails_with(TimeRegulationIsNotEnabled);
    a.query_lookahead().fails_with(TimeRegulationIsNotEnabled);
    a.enable_time_regulation(-1).fails_with(InvalidLookahead);
    a.become_regulating(1, PATIENCE)?;
    a.modify_lookahead(-1).fails_with(InvalidLookahead);
    assert_eq!(a.query_lookahead()?, 1.into());
}

#[apply(scenario)]
fn a_federate_that_is_alone_has_no_bounds(rti: &Rti) {
    let mut alone = talking(rti).member("alone")?;
    alone.become_constrained(PATIENCE)?;
    assert_eq!((alone.query_galt()?, alone.query_lits()?), (None, None));
    alone.become_regulating(1, PATIENCE)?;
    assert_eq!((alone.query_galt()?, alone.query_lits()?), (None, None));
}

#[apply(scenario)]
fn galt_is_the_promise_of_the_others_and_lits_adds_the_queue(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 2)?;
    let mut free = talking(rti).member("free")?;
    assert_eq!((free.query_galt()?, sender.query_galt()?), (time(2), None));

    sender.send_at(4, "Ping")?;
    assert_eq!((receiver.query_galt()?, receiver.query_lits()?), (time(2), time(2)));
    sender.time_advance_request(10)?;
    assert_eq!((receiver.query_galt()?, receiver.query_lits()?), (time(12), time(4)));
    sender.disable_time_regulation()?;
    assert_eq!((receiver.query_galt()?, receiver.query_lits()?), (None, time(4)));
}
