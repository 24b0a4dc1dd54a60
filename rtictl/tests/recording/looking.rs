//! Lossy taps: `rtictl tail`, and the routes for values, positions and traffic.

use federate_sdk::{FomModule, ResignAction};
use rti_protocol::tap::Event;
use rti_server::Fidelity;
use serde_json::json;

use crate::{harbour::*, *};

pub fn get(daemon: &Daemon, route: &str, query: &str) -> Value {
    let url = format!("http://{}/api/{route}?federation={NAME}&{query}", daemon.admin);
    let request = ureq::get(url).config().proxy(None).http_status_as_error(false).build();
    serde_json::from_reader(request.call().unwrap().into_body().into_reader()).unwrap()
}

/// Returns once it has shown its first line.
fn tail(daemon: &Daemon, args: &[&str]) -> impl FnOnce() -> String + use<> {
    let mut tail = daemon.spawn(&[&["tail", NAME], args].concat());
    let mut lines = BufReader::new(tail.stdout.take().unwrap());
    assert!(!lines.fill_buf().unwrap().is_empty());
    move || {
        let lines = std::io::read_to_string(lines).unwrap();
        outcome(tail).unwrap();
        lines
    }
}

#[test]
fn tail_shows_what_a_recording_has_and_keeps_text_from_the_terminal() {
    let daemon = Daemon::start();
    let (json, text) = (tail(&daemon, &["--json"]), tail(&daemon, &[]));
    exercise(&daemon).unwrap();
    daemon.destroy();
    assert_eq!(entries(&json()), entries(&export(FORMAT_1, &["--json"]).unwrap().0));
    let text = text();
    assert!(!text.contains('\x1b'));
    assert!(
        text.contains("skipper update Vessel.Tug Anna @2 Position={\"X\":-1.5,\"Y\":2.0}\n"),
        "{text}"
    );
}

#[test]
fn a_tap_begins_with_what_exists_follows_extensions_and_is_not_noticed() {
    let daemon = Daemon::start();
    let mut skipper = Member::join(&daemon, &spec(), "skipper").unwrap();
    skipper.register("Anna").unwrap();
    skipper.federate.flush().unwrap();
    skipper.federate.pending_callbacks().unwrap();
    let tail = tail(&daemon, &["--json", "--kind=register"]);
    skipper.federate.flush().unwrap();
    assert_eq!(skipper.federate.pending_callbacks().unwrap(), []);
    assert_eq!(get(&daemon, "federates", "").as_array().unwrap().len(), 1);

    let more = "(FED (objects (class ObjectRoot (class Buoy (attribute Light reliable receive)))))";
    let mut keeper = Federate::connect(daemon.listen).unwrap();
    keeper
        .join_federation_execution_with_modules("keeper", "", NAME, [FomModule::new("more", more)])
        .unwrap();
    let buoy = keeper.get_object_class_handle("Buoy").unwrap();
    let light = keeper.get_attribute_handle(buoy, "Light").unwrap();
    keeper.publish_object_class_attributes(buoy, [light]).unwrap();
    keeper.register_object_instance(buoy).unwrap();
    for federate in [&mut skipper.federate, &mut keeper] {
        federate.resign_federation_execution(ResignAction::DeleteObjects).unwrap();
    }
    daemon.destroy();
    let classes = Vec::from_iter(entries(&tail()).into_iter().map(|entry| entry["class"].clone()));
    assert_eq!(classes, ["Vessel.Tug", "Buoy"]);
}

#[test]
fn the_routes_have_the_latest_values_positions_and_traffic() {
    let daemon = Daemon::start();
    let mut skipper = Member::join(&daemon, &spec(), "skipper").unwrap();
    let [anna, berta, _] = ["Anna", "Berta", "Clara"].map(|name| skipper.register(name).unwrap());
    let Member { mut federate, position, cargo, .. } = skipper;
    let after = get(&daemon, "traffic", "")["next"].clone();
    for (object, attribute, value) in [
        (anna, position, point(1.0, 2.0)),
        (anna, cargo, text("coal")),
        (anna, position, point(3.0, 4.0)),
        (berta, cargo, vec![0; 100_000]),
    ] {
        federate.update_attribute_values(object, [(attribute, value)], "").unwrap();
    }
    federate.flush().unwrap();

    let values = |query| get(&daemon, "values", query)["objects"][0]["values"].clone();
    assert_eq!(values("object=Anna"), json!({"Cargo": "coal", "Position": {"X": 3.0, "Y": 4.0}}));
    let cause = &values("class=Vessel&offset=1&limit=1")["Cargo"]["#error"];
    assert_eq!(cause, "there is no room to keep its 100000 bytes");
    let entities = json!([{"name": "Anna", "class": "Vessel.Tug", "x": 3.0, "y": 4.0, "z": 0.0}]);
    assert_eq!(
        get(&daemon, "positions", ""),
        json!({"total": 1, "origin": null, "entities": entities})
    );
    let traffic = get(&daemon, "traffic", &format!("after={after}&object=Anna"));
    assert_eq!(traffic["entries"].as_array().unwrap().len(), 3);
    assert_eq!(traffic["entries"][1]["values"], json!({"Cargo": "coal"}));
    assert!(get(&daemon, "values", "class=Tugg")["error"].is_string());

    federate.delete_object_instance(anna, "").unwrap();
    federate.flush().unwrap();
    assert_eq!(get(&daemon, "values", "")["total"], 2);
    federate.resign_federation_execution(ResignAction::DeleteObjects).unwrap();
    daemon.destroy();
    assert!(get(&daemon, "values", "")["error"].is_string());
}

#[test]
fn a_lossy_tap_that_nobody_reads_slows_nobody_and_counts_what_it_skips() {
    let daemon = Daemon::start();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let tap = runtime.block_on(daemon.rti.directory().tap(NAME, Fidelity::Lossy)).unwrap();
    // Each stays within its share, but together they are too much.
    for sender in 0..30 {
        let mut member = Member::join(&daemon, &spec(), &sender.to_string()).unwrap();
        let object = member.register(&sender.to_string()).unwrap();
        for _ in 0..10 {
            let values = [(member.cargo, vec![0; 100_000])];
            member.federate.update_attribute_values(object, values, "").unwrap();
        }
        member.federate.resign_federation_execution(ResignAction::DeleteObjects).unwrap();
    }
    let mut batches = tap.take();
    Member::join(&daemon, &spec(), "last").unwrap();
    batches.extend(tap.take());
    let events = || batches.iter().flat_map(|batch| &batch.events);
    let skipped = |event: &Event| if let Event::Skipped { count } = event { *count } else { 0 };
    let (seen, skipped) =
        (events().map(Event::messages).sum::<u64>(), events().map(skipped).sum::<u64>());
    assert!(seen < 250 && seen + skipped == 330, "{seen} and {skipped}");
}
