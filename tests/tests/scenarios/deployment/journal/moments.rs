//! Restarts at chosen moments.

use std::thread;

use serde_json::json;

use super::*;
use crate::{saves::*, traffic::*};

fn on_each_scheme(flags: &'static [&str], test: fn(&mut Journaled, &str) -> Outcome) -> Outcome {
    SCHEMES.into_iter().try_for_each(|scheme| test(&mut Journaled::start(flags)?, scheme))
}

#[test]
fn a_session_goes_on_before_it_has_joined_and_after_it_has_resigned() -> Outcome {
    on_each_scheme(&["--journal-sync"], |rti, scheme| {
        let mut a = rti.connect(scheme, "a")?;
        a.create_federation_execution(&spec())?;
        rti.shake()?;
        a.create_federation_execution(&spec()).fails_with(FederationExecutionAlreadyExists);
        a.join_federation_execution("a", "actor", "Exercise")?;
        assert_eq!(rti.files("session").len(), 0);
        rti.shake()?;
        a.list_federation_executions()?;
        a.resign_federation_execution(NoAction)?;
        rti.shake()?;
        a.hears([like!(ReportFederationExecutions { report } if report.len() == 1)]);
        a.destroy_federation_execution("Exercise")?;
        rti.shake()?;
        a.destroy_federation_execution("Exercise").fails_with(FederationExecutionDoesNotExist);
        assert_eq!(rti.files("journal").len(), 0);
        Ok(())
    })
}

#[test]
fn a_save_and_a_restore_go_on_from_any_point() -> Outcome {
    on_each_scheme(&[], |rti, scheme| {
        let [mut a, mut b] = [rti.member(scheme, "a")?, rti.member(scheme, "b")?];
        let vehicle = seen_vehicle(&mut a, &mut b)?;
        a.request_federation_save("s")?;
        for member in [&mut a, &mut b] {
            rti.shake()?;
            member.hears([told_to_save("s")]);
            do_their_part([member])?;
        }
        rti.restart(Signal::KILL)?;
        [&mut a, &mut b].into_iter().for_each(|member| member.hears([saved()]));

        // The restore gives it its old handle back.
        b.resign_federation_execution(NoAction)?;
        b.join_federation_execution("b", "actor", "Exercise")?;
        begin_restore([&mut a, &mut b], "s")?;
        fs::remove_dir_all(rti.site.path().join("data/saves"))?;
        rti.shake()?;
        a.federate_restore_complete().and(b.federate_restore_complete())?;
        rti.shake()?;
        [&mut a, &mut b].into_iter().for_each(|member| member.hears([FederationRestored {}]));
        a.update(vehicle, [("Position", "restored")])?;
        b.hears([like!(ReflectAttributeValues { .. })]);
        Ok(())
    })
}

#[test]
fn what_an_operator_has_done_stays_done() -> Outcome {
    let mut rti = Journaled::start(&[])?;
    let [mut a, mut b] = [rti.member("tcp", "a")?, rti.member("tcp", "b")?];
    rti.rtictl(&["pause", "Exercise"])?;
    rti.rtictl(&["evict", "Exercise", "b", "--yes"])?;
    a.time_advance_request(5)?;
    rti.shake()?;
    a.hears_nothing();
    b.hears([like!(FederateResigned { .. })]);
    rti.rtictl(&["resume", "Exercise"])?;
    a.hears([grant(5)]);
    Ok(())
}

#[test]
fn a_sender_that_a_reader_holds_up_loses_nothing() -> Outcome {
    const COUNT: u32 = 400;
    on_each_scheme(&[], |rti, scheme| {
        let [mut a, mut b] = [rti.member(scheme, "a")?, rti.member(scheme, "b")?];
        a.publish_interaction("Ping").and(b.subscribe_interaction("Ping"))?;
        let series = Series::new("Ping", 100_000)?;
        thread::scope(|scope| {
            scope.spawn(|| series.send(&mut a, COUNT).and(a.flush()).unwrap());
            while rti.rtictl(&["why", "Exercise"])?["waits"] == json!([]) {}
            rti.shake()?;
            hears_series(&mut b, COUNT);
            Ok(())
        })
    })
}

#[test]
fn a_federate_that_does_not_come_back_is_lost_after_a_fresh_grace_period() -> Outcome {
    let mut rti = Journaled::start(&["--resume-grace=3"])?;
    let [mut a, mut gone] = [rti.member("tcp", "a")?, rti.member("tcp", "gone")?];
    gone.become_regulating(1, PATIENCE)?;
    a.become_constrained(PATIENCE)?;
    a.time_advance_request(5)?;
    let mut b = rti.member("tcp", "b")?;
    b.become_regulating(10, PATIENCE)?;
    rti.end(Signal::KILL)?;
    gone.abort();
    rti.come_back()?;
    let waits = rti.rtictl(&["why", "Exercise"])?["waits"].to_string();
    assert!(waits.contains("gone") && waits.contains("resume"), "{waits}");
    a.hears([grant(5)]);
    Ok(())
}

#[test]
fn a_create_that_crosses_a_stop_does_not_replace_a_federation() -> Outcome {
    use rti_protocol::{ExecutionCall, wire};
    let mut rti = Journaled::start(&[])?;
    // The second federation is on another thread than the lobby.
    let first = FederationSpec::new("First").module(sample_module());
    rti.connect("tcp", "founder")?.create_federation_execution(&first)?;
    let mut a = rti.member("tcp", "a")?;
    let create = ExecutionCall::CreateFederationExecution {
        federation: "Exercise".into(),
        modules: vec![sample_module()],
        mim: None,
        time_type: TimeType::Integer64,
        if_absent: true,
    };
    let mut creates = bytes::BytesMut::from(&wire::GREETING[..]);
    (0..10).for_each(|_| wire::put_call(wire::Mode::Ask, &create.clone().into(), &mut creates));
    for _ in 0..3 {
        let mut sockets = Vec::new();
        for _ in 0..20 {
            sockets.push(std::net::TcpStream::connect(&rti.listen)?);
            sockets.last().unwrap().write_all(&creates)?;
        }
        sockets[19].peek(&mut [0])?;
        rti.restart(Signal::TERM)?;
        a.flush()?;
    }
    Ok(())
}

#[test]
fn an_async_federate_resumes_while_it_computes() -> Outcome {
    on_each_scheme(&[], |rti, scheme| {
        block_on(async {
            let mut a = Federate::connect(format!("{scheme}://{}", rti.listen)).await?;
            a.create_or_join(&spec(), "a", "actor").await?;
            rti.restart(Signal::KILL)?;
            assert!(
                (0..1000).any(|_| rti.rtictl(&["why", "Exercise"]).unwrap()["waits"] == json!([]))
            );
            assert_eq!(a.advance_to(1, PATIENCE).await?, LogicalTime::from(1));
            Ok(())
        })
    })
}
