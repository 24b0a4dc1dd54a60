//! The SDK's waiting methods, when a save or a restore needs the federate that waits.

use super::*;

/// Takes callbacks up to the one that `last` accepts, and leaves the rest.
fn take_through(federate: &mut Actor, last: fn(&Callback) -> bool) -> Outcome {
    while !last(&federate.next_callback_within(PATIENCE)?.expect("another callback")) {}
    Ok(())
}

#[apply(scenario)]
fn an_advance_is_interrupted_by_a_save_and_goes_on_afterwards(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Ping"]).timed(1).join(["a", "b"])?;
    a.send_at(4, "Ping")?;
    a.request_federation_save("s")?;
    for federate in [&mut a, &mut b] {
        federate.advance_to(5, PATIENCE).fails_with(SaveInProgress);
        federate.wait_for_grant(PATIENCE).fails_with(SaveInProgress);
        federate.hears([told_to_save("s")]);
        federate.advance_to(5, PATIENCE).fails_with(SaveInProgress);
    }
    do_their_part([&mut a, &mut b])?;
    for federate in [&mut a, &mut b] {
        assert_eq!(federate.next_callback()?, FederationSaved {});
        assert_eq!(federate.advance_to(5, PATIENCE)?, LogicalTime::from(5));
    }
    a.hears_nothing();
    b.hears([interaction("Ping").at(4)]);
}

#[apply(scenario)]
fn synchronizing_is_interrupted_by_a_save_and_goes_on_afterwards(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.synchronize("go", std::time::Duration::ZERO).fails_with(TimedOut);
    a.flush()?;
    b.request_federation_save("s")?;
    for federate in [&mut a, &mut b] {
        federate.synchronize("go", PATIENCE).fails_with(SaveInProgress);
        take_through(federate, |it| matches!(it, InitiateFederateSave { .. }))?;
    }
    do_their_part([&mut a, &mut b])?;
    for restored in [false, true] {
        if restored {
            restore([&mut a, &mut b], "s")?;
        }
        for federate in [&mut a, &mut b] {
            if !restored {
                assert_eq!(federate.next_callback()?, FederationSaved {});
            }
            assert!(federate.synchronize("go", PATIENCE)?.is_empty());
            federate.hears_nothing();
        }
    }
}

#[apply(scenario)]
fn a_wait_is_interrupted_by_a_restore_and_goes_on_if_that_fails(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.become_regulating(1, PATIENCE)?;
    save([&mut a, &mut b], "s")?;
    b.become_constrained(PATIENCE)?;
    b.time_advance_request(5)?;
    a.request_federation_restore("s")?;
    b.advance_to(5, PATIENCE).fails_with(RestoreInProgress);
    a.wait_for_federates(["c"], PATIENCE).fails_with(RestoreInProgress);
    a.abort_federation_restore()?;
    for federate in [&mut a, &mut b] {
        take_through(federate, |it| matches!(it, FederationNotRestored { .. }))?;
    }
    a.advance_to(5, PATIENCE)?;
    assert_eq!(b.advance_to(5, PATIENCE)?, LogicalTime::from(5));
}
