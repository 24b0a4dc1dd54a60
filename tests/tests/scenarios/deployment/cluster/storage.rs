//! What JetStream keeps for a cluster.

use super::*;

fn with_a_vehicle(node: &Node, federation: &str) -> Outcome<Actor> {
    let mut founder = node.daemon.member(federation, "founder")?;
    founder.publish(VEHICLE, ["Position"]).and(founder.register(VEHICLE))?;
    Ok(founder)
}

fn objects(node: &Node, federation: &str) -> Outcome<Value> {
    Ok(node.rtictl(&["objects", federation])?["total"].take())
}

fn save(actor: &mut Actor, label: &str) -> Outcome {
    actor.request_federation_save(label)?;
    actor.hears([like!(InitiateFederateSave { .. })]);
    actor.federate_save_begun().and(actor.federate_save_complete())?;
    actor.hears([FederationSaved {}]);
    Ok(())
}

fn restore(actor: &mut Actor, label: &str) -> Outcome {
    actor.request_federation_restore(label)?;
    loop {
        match actor.next_callback_within(PATIENCE)?.unwrap() {
            InitiateFederateRestore { .. } => break,
            RequestFederationRestoreFailed { .. } => panic!("{label:?} cannot be restored"),
            _ => {}
        }
    }
    actor.federate_restore_complete()?;
    actor.hears([FederationRestored {}]);
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn a_save_outlives_its_node_and_restores_on_another() -> Outcome {
    let nats = Nats::single()?;
    let mut nodes = Node::three(&nats, &[])?;
    let mut first = with_a_vehicle(&nodes[0], "Exercise")?;
    save(&mut first, "dawn / 1")?;
    // The second takes several messages, and replaces the first.
    let class = first.get_object_class_handle(VEHICLE)?;
    (0..40_000).try_for_each(|_| first.register_object_instance(class).map(drop))?;
    save(&mut first, "dawn / 1")?;
    nodes[0].end(Signal::TERM)?;
    assert!(!nodes[0].daemon.site.path().join("data/saves").exists());

    let mut second = nodes[1].daemon.member("Exercise", "founder")?;
    let stored = nodes[2].rtictl(&["saves", "Exercise"])?["stored"].take();
    assert_eq!((&stored[0]["label"], &stored[1]), (&"dawn / 1".into(), &Value::Null));
    assert!(stored[0]["bytes"].as_u64() > Some(1 << 20), "{stored}");
    restore(&mut second, "dawn / 1")?;
    assert_eq!(objects(&nodes[2], "Exercise")?, 40_001);
    Ok(())
}

/// Each server restarts after something has been replaced and something removed.
#[test]
#[ignore = "needs nats-server"]
fn journals_and_saves_outlive_all_nodes_and_all_servers() -> Outcome {
    let mut nats = Nats::start(3, &[])?;
    let mut old = Node::start(&nats, &JOURNALED)?;
    let (idle, mut saver) = (with_a_vehicle(&old, "Idle")?, with_a_vehicle(&old, "Saved")?);
    ["kept", "again", "again"].into_iter().try_for_each(|label| save(&mut saver, label))?;
    saver.resign_federation_execution(DeleteObjects)?;
    saver.destroy_federation_execution("Saved")?;
    old.end(Signal::KILL)?;
    (0..3).for_each(|server| nats.kill(server));
    (0..3).try_for_each(|server| nats.come_back(server))?;

    let refusal = refusal(&["--cluster", &nats.urls().join(",")])?;
    assert!(refusal.contains(r#""Idle" waits there for a node with --journal"#), "{refusal}");
    let new = Node::start(&nats, &JOURNALED)?;
    assert_eq!(objects(&new, "Idle")?, 1);
    let mut founder = new.daemon.member("Saved", "founder")?;
    restore(&mut founder, "kept")?;
    assert_eq!(objects(&new, "Saved")?, 1);
    idle.abort();
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn another_build_takes_over_from_an_orderly_stop_and_leaves_a_kill_to_others() -> Outcome {
    let (nats, folder) = (Nats::single()?, TempDir::new()?);
    let other = Node::run(&another_build(folder.path())?, &nats, &JOURNALED)?;
    let mut founders = Vec::new();
    let mut orphan = |mut home: Node, federation, signal| {
        founders.push(with_a_vehicle(&home, federation)?);
        home.end(signal)
    };
    let is_homeless = |federation| {
        let mut stranger = blocking::Federate::connect(&other.daemon.listen).unwrap();
        let refusal = stranger.destroy_federation_execution(federation).unwrap_err().to_string();
        refusal.contains("has lost its home") && refusal.contains("another build")
    };
    orphan(Node::start(&nats, &JOURNALED)?, "Stopped", Signal::TERM)?;
    assert_eq!(objects(&other, "Stopped")?, 1);

    orphan(Node::start(&nats, &JOURNALED)?, "Killed", Signal::KILL)?;
    assert!(is_homeless("Killed"));
    let same = Node::start(&nats, &JOURNALED)?;
    assert_eq!(objects(&same, "Killed")?, 1);

    // A federation without a home must not hold up a session that is none of its members.
    let both = format!("{},{}", same.daemon.listen, other.daemon.listen);
    let mut bystander = blocking::Federate::connect(both)?;
    orphan(same, "Dropped", Signal::KILL)?;
    assert!(is_homeless("Dropped"));
    within_patience(move || bystander.list_federation_executions())??;
    other.rtictl(&["destroy", "Dropped", "--yes"])?;
    other.daemon.member("Dropped", "founder")?;
    assert_eq!(objects(&other, "Dropped")?, 0);
    founders.into_iter().for_each(Actor::abort);
    Ok(())
}
