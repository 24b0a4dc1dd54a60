//! That the scenarios exercise every service, judged by what crosses the link while they run.

mod table;
mod tap;

use rti_tests::{Scenario, on_link};
use table::Service;

/// These take long or print failures on purpose, and use the services in no new way.
const LEFT_OUT: [&str; 5] =
    ["::harness::", "::flow::", "::deployment::", "::random::", "a_thousand_times"];

#[test]
fn every_call_and_callback_is_exercised_by_a_scenario() {
    for scenario in Scenario::all().filter(|it| !LEFT_OUT.iter().any(|part| it.path.contains(part)))
    {
        // A failure prints the name of its thread.
        let thread = std::thread::Builder::new().name(scenario.path.into());
        let run = thread.spawn(|| on_link(tap::TAPPED, scenario.run)).unwrap();
        assert!(run.join().is_ok(), "{} failed", scenario.path);
    }
    let seen = tap::SEEN.lock().unwrap();
    let missing = Vec::from_iter(Service::all().filter(|service| !seen.contains(service)));
    assert!(missing.is_empty(), "no scenario exercises {missing:#?}");
}
