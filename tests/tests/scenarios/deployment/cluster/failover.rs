//! Nodes and NATS servers that die, hang or are drained under a running exercise.

use std::{collections::HashSet, time::Instant};

use super::{super::exercise::*, *};
use crate::traffic::*;

/// Waits until every federate has taken part in a step that began after this call.
#[track_caller]
fn goes_on(course: &Course) {
    assert!((0..3).all(|_| course.await_progress()), "the exercise is stuck");
}

/// How many sessions have resumed. One whose attempt has timed out does so twice.
fn resumptions(nodes: &[Node]) -> usize {
    let logs = String::from_iter(nodes.iter().map(Node::log));
    HashSet::<_>::from_iter(logs.lines().filter_map(|line| Some(line.split_once(" resumed")?.1)))
        .len()
}

#[test]
#[ignore = "needs nats-server"]
fn killing_the_home_and_then_its_heir_changes_nothing() -> Outcome {
    let nats = Nats::start(3, &[])?;
    let mut nodes = Node::three(&nats, &JOURNALED)?;
    goes_as_if_undisturbed(&addresses(&nodes), |course| {
        assert_eq!(nodes[1].home_of("Exercise")?.as_ref(), Some(&nodes[0].id));
        goes_on(course);
        let killed = Instant::now();
        nodes[0].end(Signal::KILL)?;
        goes_on(course);
        println!("the exercise went on {:.1?} after the kill", killed.elapsed());
        assert_eq!(resumptions(&nodes), 1, "the others have kept their connections");
        let heir = nodes[1].home_of("Exercise")?;
        nodes.iter_mut().find(|node| Some(&node.id) == heir.as_ref()).unwrap().end(Signal::KILL)?;
        goes_on(course);
        Ok(())
    })
}

#[test]
#[ignore = "needs nats-server"]
fn killing_the_edges_changes_nothing_even_without_a_journal() -> Outcome {
    let nats = Nats::start(3, &[])?;
    for flags in [&JOURNALED[..], &["--resume-grace=30", "--cluster-name=plain"]] {
        let mut nodes = Node::three(&nats, flags)?;
        goes_as_if_undisturbed(&addresses(&nodes), |course| {
            for edge in &mut nodes[1..] {
                goes_on(course);
                edge.end(Signal::KILL)?;
            }
            goes_on(course);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn killing_each_nats_server_in_turn_changes_nothing() -> Outcome {
    let mut nats = Nats::start(3, &[])?;
    let nodes = Node::three(&nats, &JOURNALED)?;
    goes_as_if_undisturbed(&addresses(&nodes), |course| {
        for (server, node) in nodes.iter().enumerate() {
            goes_on(course);
            let killed = Instant::now();
            nats.kill(server);
            goes_on(course);
            // The register has a leader of its own.
            node.home_of("Exercise")?;
            println!("all went on {:.1?} after the kill", killed.elapsed());
            nats.come_back(server)?;
        }
        goes_on(course);
        Ok(())
    })
}

#[test]
#[ignore = "needs nats-server"]
fn a_home_that_wakes_after_its_lease_does_no_harm_and_joins_anew() -> Outcome {
    let nats = Nats::start(3, &[])?;
    let mut nodes = Node::three(&nats, &JOURNALED)?;
    goes_as_if_undisturbed(&addresses(&nodes), |course| {
        goes_on(course);
        nodes[0].suspend()?;
        goes_on(course);
        let heir = nodes[1].home_of("Exercise")?.filter(|heir| *heir != nodes[0].id).unwrap();
        nodes[0].signal(Signal::CONT)?;
        goes_on(course);
        let lines = [(); 3].map(|()| nodes[0].daemon.process.read().unwrap());
        assert!(lines[2].starts_with("node ") && !lines[2].contains(&nodes[0].id), "{lines:?}");
        assert_eq!(nodes[0].home_of("Exercise")?, Some(heir));
        Ok(())
    })
}

#[test]
#[ignore = "needs nats-server"]
fn a_drained_node_can_be_stopped_with_or_without_a_journal() -> Outcome {
    let nats = Nats::single()?;
    for flags in [&JOURNALED[..], &["--resume-grace=30", "--cluster-name=plain"]] {
        let mut nodes = Node::three(&nats, flags)?;
        goes_as_if_undisturbed(&addresses(&nodes), |course| {
            for drained in [0, 1] {
                goes_on(course);
                nodes[2].rtictl(&["cluster", "drain", &nodes[drained].id])?;
            }
            assert_eq!(nodes[0].home_of("Exercise")?.as_ref(), Some(&nodes[2].id));
            goes_on(course);
            assert_eq!(resumptions(&nodes), 0, "all have kept their connections");
            nodes[..2].iter_mut().try_for_each(|node| node.end(Signal::TERM))?;
            goes_on(course);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn stopping_a_home_that_takes_long_over_another_federation_changes_nothing() -> Outcome {
    let nats = Nats::single()?;
    let mut nodes = Node::three(&nats, &JOURNALED)?;
    let mut laden = nodes[0].daemon.member("Laden", "sender")?;
    let mut idle = nodes[0].daemon.member("Laden", "idle")?;
    laden.publish_interaction("Note").and(laden.become_regulating(1, PATIENCE))?;
    idle.subscribe_interaction("Note").and(idle.become_constrained(PATIENCE))?;
    let Series { class, values } = Series::new("Note", 20 << 20)?;
    laden.send_interaction_with_time(class, values, "", 5).and(laden.flush())?;
    goes_as_if_undisturbed(&addresses(&nodes), |course| {
        goes_on(course);
        nodes[0].end(Signal::TERM)?;
        goes_on(course);
        Ok(())
    })
}

#[test]
#[ignore = "needs nats-server"]
fn an_edge_that_hangs_is_passed_over_and_ends_its_tails_when_it_wakes() -> Outcome {
    let nats = Nats::single()?;
    let nodes = Node::three(&nats, &[])?;
    let mut founder = nodes[0].daemon.member("Exercise", "founder")?;
    let mut tail = nodes[1].tail("Exercise", &mut founder)?;
    nodes[1].suspend()?;
    let _newcomer = member(&addresses(&nodes)[1], "Exercise", "newcomer")?;

    while nodes[0].rtictl(&["cluster"])?.to_string().contains(&nodes[1].id) {}
    nodes[1].signal(Signal::CONT)?;
    let ended = within_patience(move || {
        tail.output.by_ref().for_each(drop);
        tail.child.wait()
    });
    assert_eq!(ended??.code(), Some(1));
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn a_session_that_has_not_joined_outlives_its_node_too() -> Outcome {
    let nats = Nats::single()?;
    let mut nodes = Node::three(&nats, &JOURNALED)?;
    let connect =
        |scheme| blocking::Federate::connect(format!("{scheme}://{}", addresses(&nodes)[0]));
    let (mut fresh, mut resigned) =
        (connect("fedpro")?, member(&addresses(&nodes)[0], "Exercise", "a")?);
    resigned.resign_federation_execution(NoAction)?;
    nodes[0].end(Signal::KILL)?;
    fresh.join_federation_execution("fresh", "actor", "Exercise")?;
    resigned.join_federation_execution("again", "actor", "Exercise")?;
    assert_eq!(nodes[2].rtictl(&["federations"])?[0]["federates"], 2);
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn without_a_journal_a_federation_ends_with_its_home_and_frees_its_name() -> Outcome {
    let nats = Nats::single()?;
    let mut nodes = Node::three(&nats, &[])?;
    let (_founder, mut far) =
        (nodes[0].daemon.member("Exercise", "a")?, nodes[1].daemon.member("Exercise", "b")?);
    nodes[0].end(Signal::KILL)?;
    far.hears([like!(ConnectionLost { .. })]);
    nodes[2].daemon.member("Exercise", "b")?;
    assert_eq!(nodes[1].home_of("Exercise")?.as_ref(), Some(&nodes[2].id));
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn what_waits_at_an_edge_for_a_slow_reader_outlives_a_move_and_then_that_edge() -> Outcome {
    let nats = Nats::single()?;
    for scheme in ["tcp", "fedpro"] {
        let mut nodes = Node::three(&nats, &["--resume-grace=30", "--cluster-name", scheme])?;
        let mut sender = nodes[0].daemon.member("Exercise", "sender")?;
        let mut reader =
            member(format!("{scheme}://{}", addresses(&nodes)[1]), "Exercise", "reader")?;
        sender.publish_interaction("Note").and(reader.subscribe_interaction("Note"))?;
        let (series, count) = (Series::new("Note", 10_000)?, 4000);
        let sending = thread::spawn(move || series.send(&mut sender, count).map(|()| sender));
        while nodes[0].rtictl(&["why", "Exercise"])?["waits"].as_array().unwrap().is_empty() {}
        for node in &nodes[..2] {
            nodes[2].rtictl(&["cluster", "drain", &node.id])?;
        }
        // Until its edge has found the session again.
        while nodes[2].rtictl(&["why", "Exercise"])?.to_string().contains("resume") {}
        nodes[1].end(Signal::KILL)?;
        hears_series(&mut reader, count);
        sending.join().unwrap()?;
    }
    Ok(())
}

/// It may only be leaving a node that it takes for dead.
#[test]
#[ignore = "needs nats-server"]
fn a_federate_whose_shared_memory_breaks_is_waited_for() -> Outcome {
    let nats = Nats::single()?;
    let nodes = [Node::start(&nats, &JOURNALED)?, Node::start(&nats, &JOURNALED)?];
    let (home, mut first) = (&nodes[0], nodes[0].daemon.member("Exercise", "first")?);
    for node in &nodes {
        let mut remote = Command::new(env!("CARGO_BIN_EXE_scripted-federate"));
        let mut remote = Process::spawn(remote.arg(format!("shm://{}", node.daemon.listen)))?;
        remote.write("regulate").and_then(|()| remote.read())?;
        drop(remote);
        while !home.rtictl(&["why", "Exercise"])?.to_string().contains("resume") {
            first.get_federate_handle("remote")?;
        }
        home.rtictl(&["evict", "Exercise", "remote", "--yes"])?;
    }
    Ok(())
}
