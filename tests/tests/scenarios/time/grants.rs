//! When each of the five requests is granted, and what comes before the grant.

use super::*;

#[apply(scenario)]
fn a_strict_request_waits_until_nobody_can_send_at_that_time(rti: &Rti) {
    let [mut a, mut b] = talking(rti).timed(5).join(["a", "b"])?;
    b.time_advance_request(5)?;
    b.hears_nothing();
    a.send_at(5, "Ping")?;
    b.hears_nothing();
    a.time_advance_request(1)?;
    a.hears([grant(1)]);
    b.hears([interaction("Ping").at(5), grant(5)]);
}

#[apply(scenario)]
fn an_available_request_leaves_its_time_open(rti: &Rti) {
    let [mut a, mut b] = talking(rti).timed(5).join(["a", "b"])?;
    for class in ["Ping", "Pong"] {
        a.send_at(5, class)?;
        b.time_advance_request_available(5)?;
        b.hears([interaction(class).at(5), grant(5)]);
    }
    b.time_advance_request(5)?;
    b.hears_nothing();
    a.time_advance_request(1)?;
    b.hears([grant(5)]);
}

#[apply(scenario)]
fn event_driven_federates_leap_instead_of_creeping(rti: &Rti) {
    let [mut a, mut b] = talking(rti).timed(1).join(["a", "b"])?;
    a.next_message_request(100)?;
    a.hears_nothing();
    b.next_message_request(200)?;
    a.hears([grant(100)]);
    b.hears_nothing();

    a.send_at(101, "Ping")?;
    a.next_message_request(300)?;
    b.hears([interaction("Ping").at(101), grant(101)]);
    a.hears_nothing();
    assert_eq!(a.query_galt()?, time(102));
}

#[apply(scenario)]
fn a_waiting_federate_can_be_woken_and_so_holds_the_others_back(rti: &Rti) {
    let [mut a, mut b, mut c] = talking(rti).timed(1).join(["a", "b", "c"])?;
    c.unsubscribe_interaction("Ping")?;
    c.unsubscribe_interaction("Pong")?;

    a.send_at(10, "Ping")?;
    a.next_message_request(100)?;
    b.next_message_request(100)?;
    b.hears_nothing();
    c.time_advance_request(50)?;
    b.hears([interaction("Ping").at(10), grant(10)]);
    a.hears_nothing();

    b.send_at(11, "Pong")?;
    b.next_message_request(100)?;
    a.hears([interaction("Pong").at(11), grant(11)]);
    c.hears_nothing();

    a.next_message_request(100)?;
    c.hears([grant(50)]);
    for waiting in [&mut a, &mut b] {
        waiting.hears_nothing();
        assert_eq!(waiting.query_galt()?, time(51));
    }
}

#[apply(scenario)]
fn messages_arrive_by_timestamp_whatever_the_order_of_sending(rti: &Rti) {
    let [mut a, mut c] = sender_and_receiver(talking(rti), 1)?;
    let mut b = talking(rti).member("b")?;
    b.become_regulating(1, PATIENCE)?;
    c.time_advance_request(10)?;
    a.send_at(8, "Ping")?;
    c.hears_nothing();
    b.send_at(3, "Pong")?;
    a.time_advance_request(10)?;
    c.hears_nothing();
    b.time_advance_request(10)?;
    c.hears([interaction("Pong").at(3), interaction("Ping").at(8), grant(10)]);
}

#[apply(scenario)]
fn a_message_ends_a_wait_for_the_final_time(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    receiver.next_message_request(TimeType::Integer64.final_time())?;
    sender.send_at(5, "Ping")?;
    sender.time_advance_request(10)?;
    receiver.hears([interaction("Ping").at(5), grant(5)]);
}

#[apply(scenario)]
fn a_next_message_request_stops_at_a_lower_message_that_comes_later(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    sender.send_at(9, "Ping")?;
    receiver.next_message_request(20)?;
    sender.send_at(4, "Pong")?;
    sender.send_at(4, "Ping")?;
    sender.time_advance_request(3)?;
    receiver.hears_nothing();
    sender.advance_to(3, PATIENCE)?;
    sender.time_advance_request(30)?;
    receiver.hears([interaction("Pong").at(4), interaction("Ping").at(4), grant(4)]);
    receiver.next_message_request(7)?;
    receiver.hears([grant(7)]);
}

#[apply(scenario)]
fn a_next_message_available_request_is_granted_at_the_bound(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 5)?;
    sender.send_at(6, "Pong")?;
    for _ in 0..2 {
        sender.send_at(5, "Ping")?;
        receiver.next_message_request_available(20)?;
        receiver.hears([interaction("Ping").at(5), grant(5)]);
    }
    receiver.next_message_request_available(20)?;
    receiver.hears_nothing();
    sender.time_advance_request(1)?;
    receiver.hears([interaction("Pong").at(6), grant(6)]);
}

#[apply(scenario)]
fn a_next_message_that_is_no_longer_subscribed_to_causes_no_grant(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    sender.send_at(3, "Ping")?;
    sender.send_at(6, "Pong")?;
    receiver.next_message_request(20)?;
    receiver.unsubscribe_interaction("Ping")?;
    sender.time_advance_request(30)?;
    receiver.hears([interaction("Pong").at(6), grant(6)]);
}

#[apply(scenario)]
fn equal_timestamps_go_by_sender_and_then_by_order_of_sending(rti: &Rti) {
    let [mut a, mut b, mut c] = talking(rti).timed(1).join(["a", "b", "c"])?;
    b.send_at(5, "Pong")?;
    a.send_at(5, "Pong")?;
    b.send_at(5, "Ping")?;
    a.send_at(5, "Ping")?;
    for federate in [&mut a, &mut b, &mut c] {
        federate.time_advance_request(5)?;
    }
    c.hears([
        interaction("Pong").at(5).by(a.handle()),
        interaction("Ping").at(5).by(a.handle()),
        interaction("Pong").at(5).by(b.handle()),
        interaction("Ping").at(5).by(b.handle()),
        grant(5),
    ]);
}

#[apply(scenario)]
fn an_unconstrained_federate_is_granted_at_once(rti: &Rti) {
    let [mut behind, mut free] = talking(rti).join(["behind", "free"])?;
    behind.become_regulating(1, PATIENCE)?;
    free.time_advance_request(10)?;
    free.hears([grant(10)]);
    free.time_advance_request_available(20)?;
    free.hears([grant(20)]);
    free.next_message_request(30)?;
    free.hears([grant(30)]);
    free.next_message_request_available(40)?;
    free.hears([grant(40)]);
    free.flush_queue_request(50)?;
    free.hears([flush_grant(50, 50)]);
}

#[apply(scenario)]
fn a_request_may_repeat_the_present_but_not_go_back(rti: &Rti) {
    let mut a = talking(rti).timed(1).member("a")?;
    a.advance_to(5, PATIENCE)?;
    a.time_advance_request(4).fails_with(LogicalTimeAlreadyPassed);
    a.time_advance_request_available(4).fails_with(LogicalTimeAlreadyPassed);
    a.next_message_request(4).fails_with(LogicalTimeAlreadyPassed);
    a.next_message_request_available(4).fails_with(LogicalTimeAlreadyPassed);
    a.flush_queue_request(4).fails_with(LogicalTimeAlreadyPassed);
    a.time_advance_request(5)?;
    a.hears([grant(5)]);
}

#[apply(scenario)]
fn a_federate_is_advancing_until_it_has_taken_its_grant(rti: &Rti) {
    let mut a = talking(rti).timed(1).member("a")?;
    a.time_advance_request(5)?;
    a.time_advance_request(6).fails_with(InTimeAdvancingState);
    a.modify_lookahead(2).fails_with(InTimeAdvancingState);
    assert_eq!(a.query_logical_time()?, 0);
    a.hears([grant(5)]);
    assert_eq!(a.query_logical_time()?, 5);
}

#[apply(scenario)]
fn the_last_regulator_frees_the_others_by_leaving(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    sender.send_at(7, "Ping")?;
    receiver.time_advance_request(10)?;
    receiver.hears_nothing();
    sender.resign_federation_execution(NoAction)?;
    receiver.hears([interaction("Ping").at(7), grant(10)]);
}

#[apply(scenario)]
fn without_non_regulated_grants_a_federate_waits_for_a_new_regulator(rti: &Rti) {
    let federation = talking(rti).switch(Switch::NonRegulatedGrant, false);
    let [mut sender, mut receiver] = sender_and_receiver(federation.clone(), 1)?;
    sender.send_at(7, "Ping")?;
    receiver.time_advance_request(10)?;
    sender.resign_federation_execution(NoAction)?;
    receiver.hears_nothing();

    let mut newcomer = federation.member("newcomer")?;
    newcomer.become_regulating(1, PATIENCE)?;
    receiver.hears_nothing();
    newcomer.time_advance_request(10)?;
    receiver.hears([interaction("Ping").at(7), grant(10)]);
}

#[apply(scenario)]
fn by_default_a_lone_hla_4_federate_cannot_advance(rti: &Rti) {
    let mut alone = rti.federation_of([sample_module()]).timed(1).member("alone")?;
    alone.time_advance_request(0)?;
    alone.hears([grant(0)]);
    alone.time_advance_request(1)?;
    alone.hears_nothing();
}

#[apply(scenario)]
fn with_an_older_model_a_lone_federate_advances(rti: &Rti) {
    let old = FomModule::new("old.fed", "(FED (objects (class ObjectRoot (class Thing))))");
    let mut alone = rti.federation_of([old]).timed(1).member("alone")?;
    alone.time_advance_request(1)?;
    alone.hears([grant(1)]);
}

#[apply(scenario)]
fn a_best_effort_message_is_queued_before_its_sender_advances(rti: &Rti) {
    let [mut sender, mut receiver] =
        sender_and_receiver(rti.federation().exchanging(["Flash"]), 1)?;
    receiver.time_advance_request(5)?;
    let flash = sender.get_interaction_class_handle("Flash")?;
    sender.send_interaction_with_time(flash, ParameterValues::default(), "", 5)?;
    sender.time_advance_request(5)?;
    receiver.hears([interaction("Flash").at(5).via("HLAbestEffort"), grant(5)]);
}
