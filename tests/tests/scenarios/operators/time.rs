//! Waits for logical time.

use std::time::Instant;

use rti_protocol::admin::{
    Order,
    WaitKind::{Hold, Synchronization, Time},
};

use super::*;

const LAGGARD: &str = "laggard stands at 0 with lookahead 1 and has asked for no advance";
const SWITCH: &str = "no other federate regulates, and the FOM's nonRegulatedGrant switch is off";

#[apply(scenario)]
fn the_federate_that_asks_for_no_advance_is_named_with_the_length_of_the_wait(rti: &Rti) {
    let [mut radar, mut ship, mut laggard] =
        rti.federation().timed(1).join(["radar", "ship", "laggard"])?;
    // The RTI reads its clock once in a turn, so a look comes between this and the request.
    let before = Instant::now();
    explains(rti, []);
    radar.time_advance_request(10)?;
    let after = Instant::now();
    ship.time_advance_request(10)?;
    let sentence = format!("radar and ship have waited for time 10: {LAGGARD}");
    explains(rti, [(Time, "radar ship", "laggard", &sentence)]);

    // Another call does not start the wait afresh.
    radar.enable_asynchronous_delivery()?;
    let (least, seconds, most) = (after.elapsed(), waits(rti)[0].seconds, before.elapsed());
    assert!((least.as_secs_f64()..=most.as_secs_f64()).contains(&seconds), "{seconds}");

    laggard.time_advance_request(10)?;
    explains(rti, []);
}

#[apply(scenario)]
fn a_chain_leads_to_its_root_and_leaves_out_those_who_are_far_enough(rti: &Rti) {
    let [mut first, mut middle, _laggard, mut ahead] =
        rti.federation().timed(1).join(["first", "middle", "laggard", "ahead"])?;
    ahead.modify_lookahead(50)?;
    first.time_advance_request(10)?;
    middle.time_advance_request(5)?;
    let long =
        format!("first has waited for time 10: {LAGGARD}; middle is in between, waiting too");
    let short = format!("middle has waited for time 5: {LAGGARD}");
    explains(rti, [(Time, "first", "laggard", &long), (Time, "middle", "laggard", &short)]);
}

#[apply(scenario)]
fn a_federate_that_could_be_woken_early_is_not_to_blame(rti: &Rti) {
    let [mut stepper, mut sleeper, mut laggard, mut slow] = rti
        .federation()
        .exchanging(["Ping"])
        .timed(1)
        .join(["stepper", "sleeper", "laggard", "slow"])?;
    slow.modify_lookahead(50)?;
    stepper.time_advance_request(10)?;
    sleeper.next_message_request(100)?;
    let step = format!("stepper has waited for time 10: {LAGGARD}");
    let sleep = format!(
        "sleeper has waited for the next message or time 100: {LAGGARD}; slow stands at 0 with \
         lookahead 50 and has asked for no advance; stepper is in between, waiting too"
    );
    explains(rti, [(Time, "stepper", "laggard", &step), (Time, "sleeper", "laggard slow", &sleep)]);

    laggard.send_at(7, "Ping")?;
    let step = format!("{step}; sleeper is in between, waiting too");
    let sleep = format!("sleeper has waited for a message at time 7: {LAGGARD}");
    explains(rti, [(Time, "stepper", "laggard", &step), (Time, "sleeper", "laggard", &sleep)]);
}

#[apply(scenario)]
fn a_promise_of_exactly_the_requested_time_is_pointed_out(rti: &Rti) {
    let [mut eager, _laggard] = rti.federation().timed(1).join(["eager", "laggard"])?;
    eager.time_advance_request(1)?;
    let sentence =
        format!("eager has waited for time 1: {LAGGARD}, so it may still send at exactly 1");
    explains(rti, [(Time, "eager", "laggard", &sentence)]);
}

#[apply(scenario)]
fn of_many_laggards_all_are_named_and_the_first_few_described(rti: &Rti) {
    let mut all = rti.federation().timed(1).join(["eager", "a", "b", "c", "d", "e"])?;
    all[0].time_advance_request(10)?;
    let [a, b, c] = ["a", "b", "c"].map(|name| LAGGARD.replace("laggard", name));
    let sentence =
        format!("eager has waited for time 10: {a}; {b}; {c}; d and e have asked for none either");
    explains(rti, [(Time, "eager", "a b c d e", &sentence)]);
}

#[apply(scenario)]
fn a_federate_that_is_ahead_waits_to_become_constrained(rti: &Rti) {
    let _laggard = rti.federation().timed(1).member("laggard")?;
    let mut late = rti.federation().member("late")?;
    late.time_advance_request(20)?;
    late.hears([grant(20)]);
    late.step(|it| it.enable_time_constrained())?;
    let sentence = format!("late has waited to become constrained at time 20: {LAGGARD}");
    explains(rti, [(Time, "late", "laggard", &sentence)]);
}

#[apply(scenario)]
fn a_federate_that_must_catch_up_waits_to_become_regulating(rti: &Rti) {
    let federation = rti.federation().switch(Switch::NonRegulatedGrant, false);
    let [mut gone, mut ahead, mut late] = federation.join(["gone", "ahead", "late"])?;
    gone.become_regulating(50, PATIENCE)?;
    ahead.become_constrained(PATIENCE)?;
    late.become_constrained(PATIENCE)?;
    ahead.time_advance_request(20)?;
    ahead.hears([grant(20)]);
    gone.resign_federation_execution(NoAction)?;
    late.step(|it| it.enable_time_regulation(1))?;
    let sentence = format!("late has waited to become regulating at time 20: {SWITCH}");
    explains(rti, [(Time, "late", "", &sentence)]);
}

#[apply(scenario)]
fn with_nobody_else_regulating_the_switch_is_the_root(rti: &Rti) {
    let federation = || rti.federation().switch(Switch::NonRegulatedGrant, false);
    let (mut lone, mut viewer) =
        (federation().timed(1).member("lone")?, federation().member("viewer")?);
    viewer.become_constrained(PATIENCE)?;
    lone.time_advance_request(5)?;
    viewer.time_advance_request(10)?;
    let direct = format!("lone has waited for time 5: {SWITCH}");
    let behind = format!(
        "viewer has waited for time 10: lone stands at 0 with lookahead 1; lone in turn waits for time 5: {SWITCH}"
    );
    explains(rti, [(Time, "lone", "", &direct), (Time, "viewer", "", &behind)]);
}

#[apply(scenario)]
fn an_operators_hold_is_no_federates_fault(rti: &Rti) {
    let [mut near, mut far] = rti.federation().timed(1).join(["near", "far"])?;
    let steer = |order| block_on(rti.server().directory().steer(Federation::NAME, order));
    let holds = |cause: &str| {
        let held = format!("for time 5: an operator has {cause}");
        let behind = format!(
            "far has waited for time 10: near stands at 0 with lookahead 1; near in turn waits {held}"
        );
        explains(
            rti,
            [(Hold, "near", "", &format!("near has waited {held}")), (Time, "far", "", &behind)],
        );
    };
    steer(Order::Pause {})?;
    near.time_advance_request(5)?;
    far.time_advance_request(10)?;
    holds("paused logical time");
    steer(Order::Break { time: LogicalTime::from(3).into() })?;
    holds("set a break at time 3");
    steer(Order::Pace { rate: Some(0.001) })?;
    steer(Order::Resume {})?;
    holds("paced logical time to 0.001 a second");
}

#[apply(scenario)]
fn two_that_wait_for_each_other_are_told_so(rti: &Rti) {
    let [mut eager, mut laggard] = rti.federation().timed(1).join(["eager", "laggard"])?;
    laggard.register_federation_synchronization_point("ready", "")?;
    laggard.heard();
    eager.time_advance_request(10)?;
    laggard.synchronization_point_achieved("ready", true)?;
    let time = format!(
        "eager has waited for time 10: {LAGGARD}; laggard itself waits at synchronization point \
         \"ready\", so laggard and eager wait for each other"
    );
    let point = "laggard has waited at synchronization point \"ready\": eager has not achieved it; \
                 eager itself waits for time 10, so eager and laggard wait for each other";
    explains(
        rti,
        [(Time, "eager", "laggard", &time), (Synchronization, "laggard", "eager", point)],
    );
}
