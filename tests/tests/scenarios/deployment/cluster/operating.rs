//! A cluster as its operator starts and sees it.

use std::{io::Read, net::TcpStream};

use rti_protocol::wire::pulse;

use super::*;
use crate::access::Site;

#[test]
fn settings_that_cannot_work_are_refused_with_their_cause() -> Outcome {
    let nowhere = unused_loopback().replace(":0", ":4222");
    let cluster = format!("--cluster=nats://somebody:secret@{nowhere}");
    for (flags, cause) in [
        (&[&*cluster][..], &*format!("cannot reach NATS at {nowhere}")),
        (&[&cluster, "--cluster-name=a.b"], "letters, digits and hyphens"),
        (&[&cluster, "--cluster-creds=missing"], "cannot use the credentials \"missing\""),
        (&[&cluster, "--journal-sync"], "use --journal"),
        (&["--cluster-name=lonely"], "need --cluster"),
    ] {
        let refusal = refusal(flags)?;
        assert!(refusal.contains(cause) && !refusal.contains("secret"), "{refusal}");
    }
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn nats_can_demand_a_password_and_tls_with_certificates_both_ways() -> Outcome {
    let files = TempDir::new()?;
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
    let pem = files.path().join("both.pem").display().to_string();
    fs::write(&pem, made.cert.pem() + &made.signing_key.serialize_pem())?;
    let tls = ["--tlsverify", "--tlscert", &pem, "--tlskey", &pem, "--tlscacert", &pem];
    let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
    let rest = ["--user", "rti", "--pass", "p@ss/word", "--addr", "127.0.0.1", "--port", &port];
    let _nats = Nats::start(1, &[&tls[..], &rest].concat())?;
    let url = |password: &str| format!("--cluster=tls://rti:{password}@localhost:{port}");
    let (right, ca, cert) =
        (url("p%40ss%2Fword"), format!("--cluster-ca={pem}"), format!("--cluster-cert={pem}"));
    assert!(refusal(&[&url("wrong"), &ca, &cert])?.contains("authorization violation"));
    assert!(refusal(&[&right, &cert])?.contains("certificate"));
    assert!(refusal(&[&right, &ca])?.contains("cannot reach NATS"));
    let start = || Daemon::start_in(TempDir::new()?, |command| command.args([&right, &ca, &cert]));
    let (one, other) = (start()?, start()?);
    let _members = (one.member("Exercise", "a")?, other.member("Exercise", "b")?);
    assert_eq!(rtictl(&other.admin, &["federations"])?[0]["federates"], 2);
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn all_nodes_have_a_journal_or_none() -> Outcome {
    let nats = Nats::single()?;
    let mut first = Node::start(&nats, &["--journal"])?;
    let refusal = refusal(&["--cluster", &nats.urls()[0]])?;
    assert!(refusal.contains(&first.id) && refusal.contains("has --journal"), "{refusal}");
    first.end(Signal::KILL)?;
    Node::start(&nats, &[]).map(drop)
}

#[test]
#[ignore = "needs nats-server"]
fn any_node_shows_and_steers_any_federation() -> Outcome {
    let nats = Nats::single()?;
    let nodes = Node::three(&nats, &[])?;
    let mut north = nodes[0].daemon.member("North", "a")?;
    let _south = nodes[1].daemon.member("South / 東", "b")?;
    for node in &nodes {
        let all = node.rtictl(&["federations"])?;
        assert_eq!([&all[0]["name"], &all[1]["name"]], ["North", "South / 東"]);
        assert_eq!(node.rtictl(&["federates", "South / 東"])?[0]["name"], "b");
        assert_eq!(node.home_of("North")?.as_ref(), Some(&nodes[0].id));
        assert_eq!(node.rtictl(&["cluster"])?["asked"], node.id);
    }

    nodes[2].tail("North", &mut north)?;

    nodes[2].rtictl(&["destroy", "South / 東", "--evict", "--yes"])?;
    assert_eq!(nodes[0].rtictl(&["federations"])?.as_array().unwrap().len(), 1);
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn of_many_who_create_one_federation_at_once_exactly_one_does() -> Outcome {
    let nats = Nats::start(3, &[])?;
    let nodes = Node::three(&nats, &["--journal"])?;
    let spec = FederationSpec::new("Exercise").module(sample_module());
    let connect = |index: usize| blocking::Federate::connect(&nodes[index % 3].daemon.listen);
    let mut rivals = (0..9).map(connect).collect::<Result<Vec<_>>>()?;
    for round in 0..30 {
        let verdicts = thread::scope(|scope| {
            let all = Vec::from_iter(
                rivals.iter_mut().map(|it| scope.spawn(|| it.create_federation_execution(&spec))),
            );
            Vec::from_iter(all.into_iter().map(|it| it.join().unwrap()))
        });
        let refused =
            verdicts.iter().filter(|it| matches!(it, Err(FederationExecutionAlreadyExists(_))));
        assert!(refused.count() == 8 && verdicts.contains(&Ok(())), "{verdicts:?}");
        rivals[round % 9].destroy_federation_execution("Exercise")?;
    }
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn rights_and_certificates_hold_from_node_to_node() -> Outcome {
    let nats = Nats::single()?;
    for scheme in ["tcp", "fedpro"] {
        Site::start(Some(nats.settings()))?.check_rights(scheme)?;
    }
    Site::start(Some(nats.settings()))?.check_resuming()
}

#[test]
#[ignore = "needs nats-server"]
fn a_node_shows_its_pulse_however_many_listen() -> Outcome {
    let nats = Nats::single()?;
    let node = Node::start(&nats, &["--max-connections=2"])?;
    let mut listeners = Vec::new();
    for _ in 0..3 {
        let listener = listeners.push_mut(TcpStream::connect(&node.daemon.listen)?);
        let mut beat = [0];
        listener.write_all(&pulse::GREETING).and(listener.read_exact(&mut beat))?;
        assert_eq!(beat, [pulse::BEAT]);
    }
    Ok(())
}

#[test]
#[ignore = "needs nats-server"]
fn the_last_node_refuses_to_drain() -> Outcome {
    let nats = Nats::single()?;
    let node = Node::start(&nats, &[])?;
    assert!(node.complaint(&["cluster", "drain", &node.daemon.listen])?.contains("no other node"));
    assert!(node.complaint(&["cluster", "drain", "nobody"])?.contains("no such node"));
    Ok(())
}
