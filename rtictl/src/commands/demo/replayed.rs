//! Recording the exercise and replaying it gives a subscriber the same callbacks.

use std::{collections::HashMap, env, net::SocketAddr, path::Path, thread, time::Duration};

use anyhow::Result;
use clap::Parser;
use federate_sdk::{blocking::Federate, *};
use rti_server::AdminApi;

use super::{airspace::*, member::*, model::*};
use crate::Cli;

const PATIENCE: Duration = Duration::from_secs(60);

fn rtictl(args: &[&str]) {
    let Cli { admin, output, command } = Cli::parse_from([&["rtictl"], args].concat());
    assert_eq!(command.run(&admin, output).unwrap(), std::process::ExitCode::SUCCESS);
}

fn serve_admin(rti: &EmbeddedRti) -> Result<SocketAddr> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let api = runtime.block_on(AdminApi::bind(([127, 0, 0, 1], 0).into()))?;
    let (address, serving) = (api.local_addr()?, api.serve(rti.directory().clone()));
    thread::spawn(move || runtime.block_on(serving));
    Ok(address)
}

/// All that a constrained subscriber hears while `play` runs, with names for the handles that differ.
fn witness(exercise: Exercise, play: impl FnOnce() + Send) -> Result<Vec<String>> {
    let mut witness = Federate::connect(exercise.address)?;
    witness.join_federation_execution("witness", "witness", FEDERATION)?;
    witness.become_constrained(PATIENCE)?;
    witness.enable_asynchronous_delivery()?;
    let (names, fdd) = (exercise.model.names(), witness.object_model().unwrap().clone());
    let aircraft = fdd.object_class_handle(names.aircraft)?;
    witness.subscribe_object_class_attributes(
        aircraft,
        HandleSet::from_iter(fdd.attributes_of(aircraft)),
    )?;
    witness.subscribe_interaction_class(fdd.interaction_class_handle(names.call)?)?;

    let mut called = HashMap::new();
    thread::scope(|scope| {
        scope.spawn(play);
        let senders = || roster().filter(|&name| name != OBSERVER);
        witness.wait_for_federates(senders(), PATIENCE)?;
        for name in senders() {
            called.insert(witness.get_federate_handle(name)?, name);
        }
        // Others may be yet to join, so it must not be the first to get there.
        let mut early = Vec::new();
        while !matches!(early.last(), Some(Callback::AnnounceSynchronizationPoint { .. })) {
            early.push(witness.next_callback()?);
        }
        witness.synchronize("start", PATIENCE)?;
        witness.advance_to(f64::from(END), PATIENCE)?;
        witness.synchronize("finish", PATIENCE)?;
        anyhow::Ok(early)
    })
    .and_then(|mut callbacks| {
        witness.flush()?;
        callbacks.extend(witness.pending_callbacks()?);
        witness.resign_federation_execution(ResignAction::NoAction)?;
        let how = |Delivery { producer, transportation, timestamp, .. }| {
            let timestamp =
                timestamp.map(|it: Timestamp| (it.time, it.sent_order(), it.received_order));
            format!("{} {transportation:?} {timestamp:?}", called[&producer])
        };
        let shown = callbacks.into_iter().filter_map(|callback| match callback {
            Callback::DiscoverObjectInstance { class, name, producer, .. } => {
                Some(format!("discover {name} {class:?} {}", called[&producer]))
            }
            Callback::ReflectAttributeValues { object, values, tag, delivery } => Some(format!(
                "reflect {} {values:?} {tag:?} {}",
                called[&object.registrar],
                how(delivery)
            )),
            Callback::ReceiveInteraction { class, values, tag, delivery } => {
                Some(format!("receive {class:?} {values:?} {tag:?} {}", how(delivery)))
            }
            Callback::RemoveObjectInstance { tag, delivery, .. } => {
                Some(format!("remove {tag:?} {}", how(delivery)))
            }
            _ => None,
        });
        Ok(shown.collect())
    })
}

fn assert_replays(model: &dyn Model, messages_besides_reports: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("demo.mcap");
    let (rti, path) = (EmbeddedRti::start()?, file.to_str().unwrap());
    let (exercise, admin) = (super::create(&rti, model)?, serve_admin(&rti)?.to_string());
    let mut seen = Traffic::default();
    let original = thread::scope(|scope| {
        let recorder = scope.spawn(|| rtictl(&["record", FEDERATION, path, "--admin", &admin]));
        while !file.exists() && !recorder.is_finished() {
            thread::yield_now();
        }
        let heard =
            witness(exercise, || seen = super::federates::run(exercise, rti.clone()).unwrap());
        Federate::connect(exercise.address)?.destroy_federation_execution(FEDERATION)?;
        heard
    })?;
    // Each flight is discovered and removed.
    let expected =
        seen.reports.len() + seen.calls.len() + FLIGHTS.len() * (2 + messages_besides_reports);
    assert_eq!(original.len(), expected);

    let rti = EmbeddedRti::start()?;
    let exercise = super::create(&rti, model)?;
    let address = exercise.address.to_string();
    let replay =
        || rtictl(&["replay", path, "--rti", &address, "--fast", "--timed", "--synchronize"]);
    assert_eq!(witness(exercise, replay)?, original);
    Ok(())
}

#[test]
fn on_the_built_in_model() -> Result<()> {
    assert_replays(&BuiltIn, 0)
}

#[test]
#[ignore = "needs the published object models, in the folder that PARTITA_MODELS names"]
fn on_the_rpr_fom() -> Result<()> {
    assert_replays(&Rpr::read(&Path::new(&env::var("PARTITA_MODELS")?).join("rpr2-modules"))?, 1)
}
