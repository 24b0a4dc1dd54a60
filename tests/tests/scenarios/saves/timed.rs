//! Saves at a logical time.

use super::*;

fn told_to_save_at(time: i32) -> Expected {
    exactly(InitiateFederateSave { label: "s".into(), time: Some(time.into()) })
}

/// `a` only regulates, with lookahead 1, and has asked for a save at 10. `b` is only constrained.
fn pair(rti: &Rti, federation: &str) -> Result<[Actor; 2]> {
    let [mut a, mut b] =
        rti.federation().named(federation).exchanging(["Ping"]).join(["a", "b"])?;
    a.become_regulating(1, PATIENCE)?;
    b.become_constrained(PATIENCE)?;
    a.request_federation_save_with_time("s", 10).map(|()| [a, b])
}

#[apply(scenario)]
fn everybody_is_told_when_the_constrained_federates_have_reached_the_time(rti: &Rti) {
    let [mut a, mut b] = rti.federation().timed(1).join(["a", "b"])?;
    let mut c = rti.federation().member("c")?;
    a.request_federation_save_with_time("s", 10)?;
    a.time_advance_request(10)?;
    a.hears_nothing();
    c.hears_nothing();
    b.time_advance_request(12)?;
    for federate in [&mut a, &mut b, &mut c] {
        federate.hears([told_to_save_at(10)]);
    }
    do_their_part([&mut a, &mut b, &mut c])?;
    a.hears([saved(), grant(10)]);
    b.hears([saved()]);
    c.hears([saved()]);
    assert_eq!(b.query_galt()?, Some(11.into()));
}

#[apply(scenario)]
fn the_time_of_a_save_lies_beyond_what_anybody_can_have_reached(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    b.become_constrained(PATIENCE)?;
    b.request_federation_save_with_time("s", 10).fails_with(FederateUnableToUseTime);
    a.become_regulating(5, PATIENCE)?;
    a.request_federation_save_with_time("s", 4).fails_with(LogicalTimeAlreadyPassed);
    a.request_federation_save_with_time("s", -1).fails_with(InvalidLogicalTime);
    a.request_federation_save_with_time("s", 5)?;
    b.request_federation_save_with_time("s", 5).fails_with(LogicalTimeAlreadyPassed);
    b.request_federation_save_with_time("s", 6)?;
}

#[apply(scenario)]
fn messages_up_to_the_time_come_before_the_save_and_the_others_after(rti: &Rti) {
    let [mut a, mut b] = pair(rti, "Exercise")?;
    for time in [11, 10, 9] {
        a.send_at(time, "Ping")?;
    }
    b.time_advance_request(12)?;
    a.time_advance_request(9)?;
    a.hears([grant(9)]);
    a.time_advance_request(20)?;
    b.hears([interaction("Ping").at(9), interaction("Ping").at(10), told_to_save_at(10)]);
    a.hears([told_to_save_at(10)]);
    do_their_part([&mut a, &mut b])?;
    a.hears([saved(), grant(20)]);
    b.hears([saved(), interaction("Ping").at(11), grant(12)]);
}

#[apply(scenario)]
fn a_grant_that_leaves_the_time_open_comes_before_the_save(rti: &Rti) {
    type Request = fn(&mut Actor, i32) -> Result<()>;
    type Answer = fn(i32) -> Expected;
    let requests: [(Request, Answer); 3] = [
        (Actor::time_advance_request_available, grant),
        (Actor::next_message_request_available, grant),
        (Actor::flush_queue_request, |time| flush_grant(time, time)),
    ];
    for (index, (request, answer)) in requests.into_iter().enumerate() {
        let [mut a, mut b] = pair(rti, &index.to_string())?;
        a.advance_to(20, PATIENCE)?;
        request(&mut b, 10)?;
        b.hears([answer(10)]);
        request(&mut b, 11)?;
        b.hears([told_to_save_at(10)]);
        a.hears([told_to_save_at(10)]);
        do_their_part([&mut a, &mut b])?;
        b.hears([saved(), answer(11)]);
    }
}

#[apply(scenario)]
fn a_message_at_the_time_of_the_save_still_ends_a_next_message_request(rti: &Rti) {
    let [mut a, mut b] = pair(rti, "Exercise")?;
    for time in [8, 10, 15] {
        a.send_at(time, "Ping")?;
    }
    a.advance_to(20, PATIENCE)?;
    b.next_message_request(30)?;
    b.hears([interaction("Ping").at(8), grant(8)]);
    b.next_message_request(30)?;
    b.hears([interaction("Ping").at(10), told_to_save_at(10)]);
    a.hears([told_to_save_at(10)]);
    do_their_part([&mut a, &mut b])?;
    a.hears([saved()]);
    b.hears([saved(), grant(10)]);

    restore([&mut a, &mut b], "s")?;
    b.hears([grant(10)]);
    b.next_message_request(30)?;
    b.hears([interaction("Ping").at(15), grant(15)]);
}

#[apply(scenario)]
fn an_unconstrained_federate_is_told_last_and_a_failure_releases_the_held_grant(rti: &Rti) {
    let [mut a, mut b] = pair(rti, "Exercise")?;
    let mut slow = rti.federation().member("slow")?;
    slow.become_constrained(PATIENCE)?;
    a.advance_to(20, PATIENCE)?;
    b.time_advance_request(10)?;
    b.hears([told_to_save_at(10)]);
    slow.advance_to(9, PATIENCE)?;
    a.hears_nothing();
    slow.disable_time_constrained()?;
    a.hears([told_to_save_at(10)]);
    a.abort_federation_save()?;
    b.hears([exactly(FederationNotSaved { reason: SaveFailureReason::Aborted }), grant(10)]);
}
