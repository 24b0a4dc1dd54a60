//! Connecting, create-or-join, dropping a federate and losing the RTI.

use std::{io::Write, net::TcpListener, sync::Barrier, thread};

use crate::{prelude::*, traffic::*};

#[apply(scenario)]
fn federates_that_race_to_create_all_join_the_same_federation(rti: &Rti) {
    let (spec, start) = (&rti.federation().spec(), &Barrier::new(8));
    let mut racers = (0..8).map(|_| rti.connect("racer")).collect::<Result<Vec<_>>>()?;
    thread::scope(|scope| {
        for racer in &mut racers {
            scope.spawn(move || {
                start.wait();
                racer.create_or_join(spec, "", "racer").unwrap()
            });
        }
    });
    assert_eq!(block_on(rti.server().directory().federates(Federation::NAME))?.len(), 8);
}

#[apply(scenario)]
fn create_or_join_outlasts_a_federation_being_destroyed_around_it(rti: &Rti) {
    let spec = &rti.federation().spec();
    let visit = |mut visitor: Actor| -> Outcome {
        for _ in 0..10 {
            visitor.create_or_join(spec, "", "visitor")?;
            visitor.resign_federation_execution(NoAction)?;
            match visitor.destroy_federation_execution(spec.name()) {
                Err(FederatesCurrentlyJoined(_) | FederationExecutionDoesNotExist(_)) => {}
                outcome => outcome?,
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| visit(rti.connect("visitor").unwrap()).unwrap());
        }
    });
    assert_eq!(block_on(rti.server().directory().federations()), []);
}

#[apply(scenario)]
fn create_or_join_reports_how_a_running_federation_differs(rti: &Rti) {
    let _first = rti.federation().member("first")?;
    let sample = String::from_utf8(sample_module().content)?;
    let edited =
        |from, to| rti.federation_of([FomModule::new("edited.xml", sample.replace(from, to))]);
    match edited("Beacon", "Buoy").member("second") {
        // The Federate Protocol can only add what is missing.
        added if rti.is_fedpro() => drop(added?.get_object_class_handle("Buoy")?),
        refused => assert!(refused.fails_with(InconsistentFOM).contains("Buoy")),
    }
    for (federation, difference) in [
        (edited("HLAbestEffort", "HLAreliable"), "Glint"),
        (rti.federation().time_type(TimeType::Float64), "HLAfloat64Time"),
    ] {
        let cause = federation.member("second").fails_with(InconsistentFOM);
        assert!(cause.contains(difference), "{cause}");
    }
    // Prose makes no difference.
    edited("Sample for scenarios", "Renamed").member("second")?;
}

#[apply(scenario)]
fn dropping_a_federate_sends_what_is_buffered_and_resigns_it(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
    // Were it merely lost, its object would stay.
    a.set_automatic_resign_directive(NoAction)?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    Series::new("Note", 64)?.send(&mut a, 100)?;
    drop(a);
    b.get_federate_handle("a").fails_with(NameNotFound);
    hears_series(&mut b, 100);
    b.hears([removal(vehicle)]);
}

#[apply(scenario)]
fn an_async_federate_resigns_even_if_it_is_dropped_after_its_runtime(rti: &Rti) {
    let mut b = rti.federation().member("b")?;
    let a = block_on(async_member(rti, "a"))?;
    b.get_federate_handle("a")?;
    drop(a);
    b.get_federate_handle("a").fails_with(NameNotFound);
}

#[apply(scenario)]
fn a_federate_dropped_by_a_panic_counts_as_lost(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.set_automatic_resign_directive(UnconditionallyDivestAttributes)?;
    watched_vehicle(&mut a, &mut b)?;
    thread::spawn(move || panic!("{a:?} has a bug")).join().unwrap_err();
    b.get_federate_handle("a").fails_with(NameNotFound);
    b.hears_nothing();
}

#[test]
fn losing_the_rti_is_the_last_callback_and_fails_all_that_follows() -> Outcome {
    let rti = EmbeddedRti::start()?;
    let address = rti.listen("127.0.0.1:0")?;
    let spec = FederationSpec::new("Exercise").module(sample_module());
    let mut a = blocking::Federate::connect(address)?;
    a.create_or_join(&spec, "a", "actor")?;
    a.reserve_object_instance_name("Lark")?;
    block_on(async {
        let mut b = Federate::connect(address).await?;
        drop(rti);
        let heard: Vec<_> = futures_util::StreamExt::collect(b.callbacks()).await;
        assert!(matches!(heard[..], [Ok(ConnectionLost { .. })]), "{heard:?}");
        Outcome::Ok(())
    })?;

    a.flush().fails_with(NotConnected);
    let heard = a.callbacks().collect::<Result<Vec<_>>>()?;
    assert!(
        matches!(heard[..], [ObjectInstanceNameReservationSucceeded { .. }, ConnectionLost { .. }]),
        "{heard:?}"
    );
    assert!(a.membership().is_none());
    a.next_callback().fails_with(NotConnected);
    a.advance_to(1, PATIENCE).fails_with(NotConnected);
    Ok(())
}

#[test]
fn connecting_to_something_else_fails_with_its_address() -> Outcome {
    let other = TcpListener::bind("127.0.0.1:0")?;
    let address = other.local_addr()?;
    let serving = thread::spawn(move || {
        let (mut socket, _) = other.accept()?;
        socket.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").map(|()| socket)
    });
    let cause = blocking::Federate::connect(address).fails_with(ConnectionFailed);
    assert!(cause.contains(&address.to_string()) && cause.contains("does not speak"), "{cause}");
    Ok(serving.join().unwrap().map(drop)?)
}
