//! The ways of leaving a federation: resigning, being lost and being evicted.

use crate::prelude::*;

const ACTIONS: [ResignAction; 6] = [
    UnconditionallyDivestAttributes,
    DeleteObjects,
    CancelPendingOwnershipAcquisitions,
    DeleteObjectsThenDivest,
    CancelThenDeleteThenDivest,
    NoAction,
];

fn deletes(action: ResignAction) -> bool {
    [DeleteObjects, DeleteObjectsThenDivest, CancelThenDeleteThenDivest].contains(&action)
}

#[apply(scenario)]
fn an_owners_resign_action_must_delete_or_divest(rti: &Rti) {
    for action in ACTIONS {
        let [mut owner, mut watcher] =
            rti.federation().named(&format!("{action:?}")).join(["owner", "watcher"])?;
        let vehicle = watched_vehicle(&mut owner, &mut watcher)?;
        let registrar = owner.handle();
        let outcome = owner.resign_federation_execution(action);
        if [CancelPendingOwnershipAcquisitions, NoAction].contains(&action) {
            outcome.fails_with(FederateOwnsAttributes);
            owner.update(vehicle, [("Callsign", "still mine")])?;
            watcher.hears([reflection(vehicle, [("Callsign", "still mine")])]);
        } else {
            outcome?;
            watcher.hears(deletes(action).then(|| removal(vehicle).tagged("").by(registrar)));
        }
    }
}

#[apply(scenario)]
fn deleting_does_not_cover_an_object_whose_privilege_is_not_owned(rti: &Rti) {
    for action in ACTIONS {
        let [mut owner, mut watcher] =
            rti.federation().named(&format!("{action:?}")).join(["owner", "watcher"])?;
        watched_vehicle(&mut owner, &mut watcher)?;
        owner.unpublish(VEHICLE, [PRIVILEGE])?;
        let outcome = owner.resign_federation_execution(action);
        if [DeleteObjects, CancelPendingOwnershipAcquisitions, NoAction].contains(&action) {
            outcome.fails_with(FederateOwnsAttributes);
        } else {
            outcome?;
        }
        watcher.hears_nothing();
    }
}

#[apply(scenario)]
fn a_federate_that_owns_nothing_may_resign_in_any_way(rti: &Rti) {
    let mut owner = rti.federation().member("owner")?;
    owner.publish(VEHICLE, ["Position"])?;
    let vehicle = owner.register(VEHICLE)?;
    for action in ACTIONS {
        let mut watcher = rti.federation().member("watcher")?;
        watcher.subscribe(VEHICLE, ["Position"])?;
        watcher.hears([discovery(vehicle, VEHICLE)]);
        watcher.resign_federation_execution(action)?;
    }
    owner.hears_nothing();
}

#[apply(scenario)]
fn no_object_outlives_the_last_member(rti: &Rti) {
    let [mut owner, mut watcher] = rti.federation().join(["owner", "watcher"])?;
    watched_vehicle(&mut owner, &mut watcher)?;
    watcher.resign_federation_execution(NoAction)?;
    owner.resign_federation_execution(NoAction).fails_with(FederateOwnsAttributes);
    assert_eq!(object_count(rti), 1);
    owner.resign_federation_execution(UnconditionallyDivestAttributes)?;
    assert_eq!(object_count(rti), 0);
}

#[apply(scenario)]
fn a_federate_that_joins_again_starts_afresh(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).timed(1).join(["a", "b"])?;
    let old = watched_vehicle(&mut a, &mut b)?;
    a.reserve_object_instance_name("Lark")?;
    a.resign_federation_execution(DeleteObjects)?;
    a.join_federation_execution("a", "actor", Federation::NAME)?;

    b.send("Note")?;
    a.hears_nothing();
    a.send("Note").fails_with(InteractionClassNotPublished);
    a.query_lookahead().fails_with(TimeRegulationIsNotEnabled);
    a.release_object_instance_name("Lark").fails_with(ObjectInstanceNameNotReserved);
    b.reserve_object_instance_name("Lark")?;
    b.hears([ObjectInstanceNameReservationSucceeded { name: "Lark".into() }]);
    assert_ne!(watched_vehicle(&mut a, &mut b)?, old);
}

#[apply(scenario)]
fn a_lost_federate_is_resigned_by_its_own_directive(rti: &Rti) {
    for directive in ACTIONS {
        let [mut lost, mut watcher] =
            rti.federation().named(&format!("{directive:?}")).join(["lost", "watcher"])?;
        let vehicle = watched_vehicle(&mut lost, &mut watcher)?;
        lost.set_automatic_resign_directive(directive)?;
        lost.abort();
        watcher.hears(deletes(directive).then(|| removal(vehicle)));
        watcher.get_federate_handle("lost").fails_with(NameNotFound);
    }
}

#[apply(scenario)]
fn a_lost_federate_holds_nobody_back_and_its_messages_still_arrive(rti: &Rti) {
    let [mut a, mut lost, mut c] =
        rti.federation().exchanging(["Ping"]).timed(1).join(["a", "lost", "c"])?;
    a.time_advance_request(10)?;
    c.time_advance_request(10)?;
    lost.send_at(4, "Ping")?;
    a.hears_nothing();
    lost.abort();
    for survivor in [&mut a, &mut c] {
        survivor.hears([interaction("Ping").at(4), grant(10)]);
    }
}

#[apply(scenario)]
fn an_evicted_federate_is_told_why_and_stays_connected(rti: &Rti) {
    let [mut evicted, mut b] = rti.federation().timed(1).join(["evicted", "b"])?;
    let vehicle = watched_vehicle(&mut evicted, &mut b)?;
    b.time_advance_request(10)?;
    rti.evict("evicted", "too slow")?;
    b.hears([removal(vehicle), grant(10)]);
    evicted.hears([FederateResigned { reason: "too slow".into() }]);
    evicted.time_advance_request(1).fails_with(FederateNotExecutionMember);
    rti.evict("evicted", "again").fails_with(NameNotFound);
    evicted.join_federation_execution("evicted", "actor", Federation::NAME)?;
}

#[apply(scenario)]
fn a_send_that_crosses_an_eviction_is_refused_late_but_not_silently(rti: &Rti) {
    let [mut evicted, mut b] = rti.federation().exchanging(["Note"]).join(["evicted", "b"])?;
    let note = evicted.get_interaction_class_handle("Note")?;
    // In the Federate Protocol the first send of its kind waits for its verdict.
    evicted.send("Note")?;
    b.heard();
    rti.evict("evicted", "enough")?;
    evicted.send_interaction(note, ParameterValues::default(), "")?;
    evicted.flush().fails_with(FederateNotExecutionMember);
    evicted.flush()?;
    evicted.hears([
        like!(FederateResigned { .. }),
        like!(CallRefused { error: FederateNotExecutionMember(_) }),
    ]);
    b.hears_nothing();
}
