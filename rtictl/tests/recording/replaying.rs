//! `rtictl replay`. That of the demo is tested beside the demo.

use std::time::Instant;

use federate_sdk::{Callback, FomModule};

use crate::{harbour::*, *};

fn replay(daemon: &Daemon, args: &[&str]) -> Child {
    daemon.spawn(&[&["replay", FORMAT_1, "--rti", &daemon.listen.to_string()], args].concat())
}

#[test]
fn a_subscriber_hears_the_same_in_a_federation_with_other_handles() {
    let daemon = Daemon::start();
    let mut listener = Member::listener(&daemon, &spec()).unwrap();
    exercise(&daemon).unwrap();
    let (original, original_handles) = (listener.heard().unwrap(), (listener.tug, listener.cargo));
    assert_eq!(original.len(), 15);

    let other = "(FED (objects (class ObjectRoot (class Buoy (attribute Light reliable receive))))
        (interactions (class InteractionRoot reliable receive
            (class Alarm reliable receive (parameter Cause)))))";
    let daemon = Daemon::empty();
    let mut listener =
        Member::listener(&daemon, &spec().module(FomModule::new("other", other))).unwrap();
    assert!(listener.tug != original_handles.0 && listener.cargo != original_handles.1);
    let said = outcome(replay(&daemon, &["--fast", "--timed"])).unwrap();
    assert!(said.0.starts_with("replayed 13 messages") && said.1.is_empty(), "{said:?}");
    assert_eq!(listener.heard().unwrap(), original);
}

#[test]
fn a_constrained_subscriber_gets_all_in_timestamp_order_and_not_what_was_retracted() {
    let daemon = Daemon::start();
    let Member { mut federate, .. } = Member::listener(&daemon, &spec()).unwrap();
    federate.become_constrained(PATIENCE).unwrap();
    outcome(replay(&daemon, &["--fast", "--timed"])).unwrap();
    // Somebody must regulate for it to be granted anything.
    let mut pacer = Member::join(&daemon, &spec(), "pacer").unwrap().federate;
    pacer.become_regulating(100, PATIENCE).unwrap();
    federate.advance_to(10, PATIENCE).unwrap();
    let time = |callback| match callback {
        Callback::ReflectAttributeValues { delivery, .. }
        | Callback::ReceiveInteraction { delivery, .. }
        | Callback::RemoveObjectInstance { delivery, .. } => delivery.time().map(|it| it.as_f64()),
        _ => None,
    };
    let times = Vec::from_iter(federate.pending_callbacks().unwrap().into_iter().filter_map(time));
    assert_eq!(times, [2.0, 4.0, 5.0, 9.0]);
}

#[test]
fn it_makes_its_own_federation_and_keeps_the_recorded_pace_as_scaled() {
    let lines = export(FORMAT_1, &["--json"]).unwrap().0;
    let wall =
        |line: Option<&str>| serde_json::from_str::<Value>(line.unwrap()).unwrap()["wall"].as_f64();
    let length = wall(lines.lines().last()).unwrap() - wall(lines.lines().next()).unwrap();

    let (daemon, began) = (Daemon::empty(), Instant::now());
    let said = outcome(replay(&daemon, &["--speed", &(length / 2.0).to_string()])).unwrap();
    assert!(said.0.starts_with("replayed 13 messages") && began.elapsed().as_secs_f64() > 1.9);
    assert_eq!(outcome(daemon.spawn(&["federations", "--json"])).unwrap().0.trim(), "[]");
}

#[test]
fn what_the_federation_refuses_is_reported() {
    let daemon = Daemon::start();
    let mut rival = Member::join(&daemon, &spec(), "rival").unwrap();
    rival.register("Anna").unwrap();
    let message = outcome(replay(&daemon, &["--fast"])).unwrap_err();
    assert!(message.contains("cannot register an object called \"Anna\""), "{message}");
}
