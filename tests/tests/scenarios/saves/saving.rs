//! The steps of a save, and the ways in which it fails.

use federate_sdk::SaveStatus::*;

use super::*;

#[apply(scenario)]
fn a_save_takes_each_federate_through_its_steps_in_order(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let other = b.handle();
    let expect_status = |a: &mut Actor, own, others| {
        a.query_federation_save_status().unwrap();
        let response = vec![(a.handle(), own), (other, others)];
        a.hears([FederationSaveStatusResponse { response }]);
    };
    expect_status(&mut a, NoSaveInProgress, NoSaveInProgress);
    a.federate_save_begun().fails_with(SaveNotInitiated);
    a.abort_federation_save().fails_with(SaveNotInProgress);
    a.request_federation_save("s")?;
    a.federate_save_begun().fails_with(SaveNotInitiated);
    a.hears([told_to_save("s")]);
    a.federate_save_complete().fails_with(FederateHasNotBegunSave);
    expect_status(&mut a, InstructedToSave, InstructedToSave);

    a.federate_save_begun()?;
    a.federate_save_begun().fails_with(SaveNotInitiated);
    expect_status(&mut a, Saving, InstructedToSave);
    a.federate_save_complete()?;
    a.federate_save_not_complete().fails_with(FederateHasNotBegunSave);
    b.hears([told_to_save("s")]);
    b.federate_save_begun()?;
    expect_status(&mut a, WaitingForFederationToSave, Saving);
    b.federate_save_complete()?;
    a.hears([saved()]);
    b.hears([saved()]);
    expect_status(&mut a, NoSaveInProgress, NoSaveInProgress);
}

#[apply(scenario)]
fn a_constrained_federate_is_told_while_it_advances_and_a_request_is_replaced_until_then(
    rti: &Rti,
) {
    let [mut a, mut b] = rti.federation().timed(1).join(["a", "b"])?;
    a.request_federation_save("first")?;
    b.request_federation_save("second")?;
    a.abort_federation_save().fails_with(SaveNotInProgress);
    a.hears_nothing();
    a.time_advance_request(0)?;
    a.hears([told_to_save("second")]);
    b.request_federation_save("third").fails_with(SaveInProgress);
    b.request_federation_restore("second").fails_with(SaveInProgress);
    b.hears_nothing();

    b.time_advance_request(0)?;
    b.hears([told_to_save("second")]);
    do_their_part([&mut a, &mut b])?;
    a.hears([saved(), grant(0)]);
}

#[apply(scenario)]
fn a_request_that_is_still_waiting_ends_with_the_last_member(rti: &Rti) {
    let mut a = rti.federation().timed(1).member("a")?;
    a.request_federation_save_with_time("stale", 10)?;
    a.resign_federation_execution(NoAction)?;
    rti.federation().member("b")?.hears_nothing();
    rti.federation().timed(1).member("c")?.advance_to(20, PATIENCE)?;
}

#[apply(scenario)]
fn a_federate_that_saves_may_only_look_things_up_and_resign(rti: &Rti) {
    let ([mut a, _b, _c], [x, _]) = shared_vehicle(&rti.federation().exchanging(["Note"]))?;
    a.request_federation_save("s")?;
    a.hears([told_to_save("s")]);
    refuses_services(&mut a, &x, SaveInProgress)?;
    a.federate_restore_complete().fails_with(SaveInProgress);
    a.query_federation_restore_status().fails_with(SaveInProgress);
    a.abort_federation_restore().fails_with(RestoreNotInProgress);
    rti.federation().member("late").fails_with(SaveInProgress);
    a.resign_federation_execution(DeleteObjects)?;
}

/// Tries a service of each group, and the look-ups that go on working.
pub fn refuses_services(
    federate: &mut Actor,
    x: &Share,
    exception: fn(String) -> Error,
) -> Outcome {
    for outcome in [
        federate.register_federation_synchronization_point("p", ""),
        federate.request_federation_save("other"),
        federate.request_federation_restore("other"),
        federate.publish(AIRCRAFT, ["Altitude"]),
        federate.subscribe_interaction("Ping"),
        federate.register(VEHICLE).map(drop),
        federate.update(x.object, [("Position", "p")]),
        federate.send("Note"),
        federate.delete(x.object),
        federate.divest(x, ""),
        federate.region([("Area", 0..1)]).map(drop),
        federate.time_advance_request(1),
        federate.query_logical_time().map(drop),
        federate.get_auto_provide_switch().map(drop),
    ] {
        outcome.fails_with(exception);
    }
    let name = federate.get_object_instance_name(x.object)?;
    assert_eq!(federate.get_object_instance_handle(name)?, x.object);
    assert_eq!(federate.get_federate_handle("a")?, federate.handle());
    Ok(())
}

#[apply(scenario)]
fn calls_made_before_a_federate_knows_of_the_save_are_served_and_saved(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation().exchanging(["Note"]))?;
    a.request_federation_save("s")?;
    a.hears([told_to_save("s")]);
    do_their_part([&mut a])?;
    b.acquire(&x, "b")?;
    let vehicle = b.register(VEHICLE)?;
    b.update(vehicle, [("Position", "p")])?;
    a.hears_nothing();

    b.hears([told_to_save("s")]);
    c.hears([told_to_save("s")]);
    do_their_part([&mut b, &mut c])?;
    let held =
        || [x.wanted("b"), discovery(vehicle, VEHICLE), reflection(vehicle, [("Position", "p")])];
    a.hears([saved()].into_iter().chain(held()));
    b.hears([saved()]);
    assert_eq!(c.heard().len(), 3);
    restore([&mut a, &mut b, &mut c], "s")?;
    too_early(rti, a.get_object_instance_name(vehicle), ObjectInstanceNotKnown);
    a.hears(held());
}

#[apply(scenario)]
fn a_save_fails_at_once_for_those_who_were_told_and_spares_the_older_one(rti: &Rti) {
    use SaveFailureReason::*;
    let [mut a, mut idle, mut b] = rti.federation().join(["a", "idle", "b"])?;
    save([&mut a, &mut idle, &mut b], "s")?;
    idle.become_constrained(PATIENCE)?;
    for reason in [FederateReportedFailure, Aborted, FederateResigned] {
        a.request_federation_save("s")?;
        a.hears([told_to_save("s")]);
        b.hears([told_to_save("s")]);
        b.federate_save_begun()?;
        let failure = FederationNotSaved { reason: reason.clone() };
        match reason {
            FederateReportedFailure => b.federate_save_not_complete()?,
            Aborted => idle.abort_federation_save()?,
            _ => b.resign_federation_execution(NoAction)?,
        }
        b.hears((reason != FederateResigned).then_some(failure.clone()));
        // A step that crosses the failure is refused.
        a.federate_save_begun().fails_with(SaveNotInitiated);
        a.hears([failure]);
        idle.hears_nothing();
    }
    b.join_federation_execution("b", "actor", Federation::NAME)?;
    restore([&mut a, &mut idle, &mut b], "s")?;
    idle.disable_time_constrained().fails_with(TimeConstrainedIsNotEnabled);
}

#[apply(scenario)]
fn a_lost_federate_fails_the_save_and_its_objects_go_afterwards(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.request_federation_save("s")?;
    b.hears([told_to_save("s")]);
    a.abort();
    let reason = SaveFailureReason::FederateResigned;
    b.hears([exactly(FederationNotSaved { reason }), removal(x.object)]);
}
