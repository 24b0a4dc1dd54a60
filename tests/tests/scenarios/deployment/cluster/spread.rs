//! Every scenario, with its federates spread over three nodes.

use rti_server::Durability;

use super::*;

fn every_scenario(link: Link, journal: Option<Durability>) -> Outcome {
    let (nats, only) = (Nats::single()?, std::env::var("PARTITA_SCENARIO").unwrap_or_default());
    // The harness's own print failures on purpose.
    let scenarios =
        Scenario::all().filter(|it| !it.path.contains("::harness::") && it.path.contains(&only));
    let fails = |scenario: &&Scenario| {
        let (cluster, run) = (Some(nats.settings()), scenario.run);
        let adjust =
            move |config: &mut Config| (config.cluster, config.journal) = (cluster, journal);
        // A failure prints the name of its thread.
        let thread = thread::Builder::new().name(scenario.path.into());
        thread.spawn(move || on_link_with(link, adjust, run)).unwrap().join().is_err()
    };
    let failed = Vec::from_iter(scenarios.filter(fails).map(|scenario| scenario.path));
    assert!(failed.is_empty(), "these have failed: {failed:#?}");
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn every_scenario_passes_natively() -> Outcome {
    every_scenario(Link::TCP, None)
}

#[test]
#[ignore = "needs nats-server"]
fn every_scenario_passes_on_the_federate_protocol() -> Outcome {
    every_scenario(Link::FEDPRO, None)
}

#[test]
#[ignore = "needs nats-server"]
fn every_scenario_passes_through_shared_memory_with_a_journal() -> Outcome {
    every_scenario(Link::SHM, Some(Durability::Crash))
}
