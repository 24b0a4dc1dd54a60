//! Starting and ceasing to regulate, and to be constrained.

use std::{sync::Barrier, thread};

use super::*;

fn regulating(time: i64) -> Expected {
    exactly(TimeRegulationEnabled { time: time.into() })
}

fn constrained(time: i64) -> Expected {
    exactly(TimeConstrainedEnabled { time: time.into() })
}

#[apply(scenario)]
fn a_late_regulator_starts_just_beyond_a_strict_grant(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    sender.advance_to(100, PATIENCE)?;
    receiver.advance_to(50, PATIENCE)?;
    let mut late = talking(rti).member("late")?;
    late.enable_time_regulation(5)?;
    late.hears([regulating(46)]);
    late.send_at(50, "Ping").fails_with(InvalidLogicalTime);
    retractable(late.send_at(51, "Ping"));
}

#[apply(scenario)]
fn a_late_regulator_may_send_at_the_time_of_an_available_grant(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    sender.advance_to(100, PATIENCE)?;
    receiver.time_advance_request_available(50)?;
    receiver.hears([grant(50)]);
    let mut late = talking(rti).member("late")?;
    late.enable_time_regulation(5)?;
    late.hears([regulating(45)]);
    retractable(late.send_at(50, "Ping"));
}

#[apply(scenario)]
fn a_constrained_federate_gets_the_messages_that_regulation_carries_it_past(rti: &Rti) {
    let [mut sender, mut ahead] = sender_and_receiver(talking(rti), 1)?;
    let mut late = talking(rti).member("late")?;
    late.become_constrained(PATIENCE)?;
    sender.send_at(20, "Ping")?;
    sender.send_at(70, "Pong")?;
    sender.advance_to(100, PATIENCE)?;
    ahead.advance_to(50, PATIENCE)?;
    late.enable_time_regulation(5)?;
    late.hears([interaction("Ping").at(20), regulating(46)]);
}

#[apply(scenario)]
fn regulation_that_races_a_join_binds_the_newcomer(rti: &Rti) {
    for round in 0..20 {
        let federation = talking(rti).named(&format!("round {round}"));
        let mut a = federation.member("a")?;
        let mut b = rti.connect("b")?;
        let start = Barrier::new(2);
        thread::scope(|scope| {
            let join = scope.spawn(|| {
                start.wait();
                b.join_federation_execution("b", "actor", federation.spec().name())
            });
            start.wait();
            for _ in 0..round % 5 {
                a.flush()?;
            }
            a.enable_time_regulation(1)?;
            join.join().unwrap()
        })?;
        a.hears([regulating(0)]);
        b.become_constrained(PATIENCE)?;
        b.time_advance_request(5)?;
        assert_eq!(b.query_galt()?, time(1));
        a.advance_to(4, PATIENCE)?;
        b.hears_nothing();
        a.advance_to(5, PATIENCE)?;
        b.hears([grant(5)]);
    }
}

#[apply(scenario)]
fn a_federate_that_is_ahead_becomes_constrained_when_the_others_catch_up(rti: &Rti) {
    let [mut sender, mut ahead] = talking(rti).join(["sender", "ahead"])?;
    sender.become_regulating(1, PATIENCE)?;
    ahead.advance_to(10, PATIENCE)?;
    ahead.enable_time_constrained()?;
    sender.send_at(4, "Ping")?;
    sender.advance_to(8, PATIENCE)?;
    ahead.hears([interaction("Ping").stamped(4, TimeStamp, Receive)]);

    sender.advance_to(9, PATIENCE)?;
    sender.send_at(10, "Pong")?;
    ahead.hears([constrained(10)]);
    ahead.time_advance_request_available(10)?;
    ahead.hears([interaction("Pong").at(10), grant(10)]);
}

#[apply(scenario)]
fn both_requests_may_be_open_together_but_not_with_an_advance(rti: &Rti) {
    let mut a = talking(rti).member("a")?;
    a.time_advance_request(3)?;
    a.enable_time_regulation(1).fails_with(InTimeAdvancingState);
    a.enable_time_constrained().fails_with(InTimeAdvancingState);
    a.hears([grant(3)]);

    a.enable_time_regulation(1)?;
    a.enable_time_regulation(1).fails_with(RequestForTimeRegulationPending);
    a.time_advance_request(4).fails_with(RequestForTimeRegulationPending);
    a.enable_time_constrained()?;
    a.enable_time_constrained().fails_with(RequestForTimeConstrainedPending);
    assert_eq!(a.next_callback()?, TimeRegulationEnabled { time: 3.into() });
    a.time_advance_request(4).fails_with(RequestForTimeConstrainedPending);
    a.hears([constrained(3)]);

    a.enable_time_regulation(1).fails_with(TimeRegulationAlreadyEnabled);
    a.enable_time_constrained().fails_with(TimeConstrainedAlreadyEnabled);
}

#[apply(scenario)]
fn a_federate_regulates_only_once_it_has_been_told(rti: &Rti) {
    let [mut a, mut b] = talking(rti).join(["a", "b"])?;
    a.enable_time_regulation(5)?;
    if rti.is_fedpro() {
        a.send_at(1, "Ping").fails_with(InvalidLogicalTime);
    } else {
        assert_eq!(a.send_at(1, "Ping")?, None);
        b.hears([interaction("Ping").stamped(1, Receive, Receive)]);
    }
    a.hears([regulating(0)]);
    a.send_at(1, "Ping").fails_with(InvalidLogicalTime);
}

#[apply(scenario)]
fn a_new_member_stands_at_the_start_with_no_part_in_time(rti: &Rti) {
    let mut early = talking(rti).timed(1).member("early")?;
    early.advance_to(10, PATIENCE)?;
    let mut late = talking(rti).member("late")?;
    assert_eq!(late.query_logical_time()?, 0);
    late.disable_time_regulation().fails_with(TimeRegulationIsNotEnabled);
    late.disable_time_constrained().fails_with(TimeConstrainedIsNotEnabled);
}

#[apply(scenario)]
fn ceasing_to_regulate_frees_the_others_even_during_an_advance(rti: &Rti) {
    let [mut a, mut b, mut slow] = talking(rti).timed(1).join(["a", "b", "slow"])?;
    slow.disable_time_constrained()?;
    a.time_advance_request(10)?;
    b.time_advance_request(20)?;
    a.disable_time_regulation()?;
    slow.advance_to(9, PATIENCE)?;
    a.hears_nothing();
    slow.disable_time_regulation()?;
    a.hears([grant(10)]);
    b.hears([grant(20)]);
    slow.hears_nothing();
}

#[apply(scenario)]
fn ceasing_to_be_constrained_empties_the_queue_and_then_grants(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    sender.send_at(30, "Ping")?;
    sender.send_at(8, "Pong")?;
    receiver.next_message_request(10)?;
    receiver.disable_time_constrained()?;
    receiver.hears([
        interaction("Pong").stamped(8, TimeStamp, Receive),
        interaction("Ping").stamped(30, TimeStamp, Receive),
        grant(10),
    ]);
}

#[apply(scenario)]
fn ceasing_to_be_constrained_may_cross_a_grant(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    sender.send_at(4, "Ping")?;
    sender.advance_to(5, PATIENCE)?;
    receiver.next_message_request(10)?;
    receiver.disable_time_constrained()?;
    receiver.hears([interaction("Ping").at(4), grant(4)]);
    assert_eq!(receiver.advance_to(50, PATIENCE)?, 50);
}

#[apply(scenario)]
fn a_federate_may_regulate_again_with_a_smaller_lookahead(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 10)?;
    receiver.advance_to(6, PATIENCE)?;
    sender.disable_time_regulation()?;
    sender.enable_time_regulation(1)?;
    sender.hears([regulating(6)]);
    assert_eq!(receiver.query_galt()?, time(7));
    retractable(sender.send_at(7, "Ping"));
}
