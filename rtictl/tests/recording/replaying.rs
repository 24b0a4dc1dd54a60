//! `rtictl replay`. That of the demo is tested beside the demo.

use std::time::Instant;

use federate_sdk::{Callback, FomModule, ResignAction};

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

#[test]
fn it_does_its_part_in_a_save_declines_a_restore_and_goes_on() {
    let daemon = Daemon::start();
    let operator = |args: &[&str]| outcome(daemon.spawn(args)).map(|said| said.0);
    operator(&["pause", NAME]).unwrap();
    let (replay, began) = (replay(&daemon, &["--fast", "--timed"]), Instant::now());
    while !operator(&["why", NAME]).unwrap().contains("paused") {
        assert!(began.elapsed() < PATIENCE);
    }
    assert_eq!(operator(&["save", NAME, "noon"]).unwrap(), "saved\n");
    let declined = operator(&["restore", NAME, "noon", "--yes"]).unwrap_err();
    assert!(declined.contains("a federate reported a failure"), "{declined}");
    operator(&["resume", NAME]).unwrap();
    assert!(outcome(replay).unwrap().0.starts_with("replayed 13 messages"));
}

#[test]
fn a_recording_goes_on_through_a_restore_with_the_objects_that_it_brings_back() {
    let daemon = Daemon::start();
    let (recorder, file) = daemon.record();
    let mut skipper = Member::join(&daemon, &spec(), "skipper").unwrap();
    let anna = skipper.register("Anna").unwrap();
    let Member { federate: mut it, cargo, .. } = skipper;
    let finish = |it: &mut Federate| loop {
        match it.next_callback()? {
            Callback::InitiateFederateSave { .. } => {
                it.federate_save_begun().and_then(|()| it.federate_save_complete())?
            }
            Callback::InitiateFederateRestore { .. } => it.federate_restore_complete()?,
            Callback::FederationSaved {} | Callback::FederationRestored {} => {
                return federate_sdk::Result::Ok(());
            }
            _ => {}
        }
    };
    it.request_federation_save("noon").and_then(|()| finish(&mut it)).unwrap();
    it.update_attribute_values(anna, [(cargo, text("coal"))], "").unwrap();
    it.delete_object_instance(anna, "").unwrap();
    it.request_federation_restore("noon").and_then(|()| finish(&mut it)).unwrap();
    it.update_attribute_values(anna, [(cargo, text("salt"))], "").unwrap();
    it.resign_federation_execution(ResignAction::DeleteObjects).unwrap();
    daemon.destroy();
    outcome(recorder).unwrap();

    let updates = entries(&export(&file, &["--json", "--kind=update", "--object=Anna"]).unwrap().0);
    assert_eq!(Vec::from_iter(updates.iter().map(|it| &it["values"]["Cargo"])), ["coal", "salt"]);
    let rti = daemon.listen.to_string();
    let said = outcome(daemon.spawn(&["replay", file.to_str().unwrap(), "--rti", &rti, "--fast"]));
    assert!(said.unwrap().0.starts_with("replayed 4 messages"));
}
