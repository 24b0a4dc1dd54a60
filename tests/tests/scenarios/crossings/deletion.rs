//! Timestamped deletions that are flushed, retracted, crossed or made twice.

use crate::prelude::*;

/// `owner` regulates, and `other` is not yet in time management. Both may own a vehicle's attributes.
fn owner_and_other(rti: &Rti) -> Outcome<(Actor, Actor, ObjectInstanceHandle)> {
    let [mut owner, mut other] = rti.federation().join(["owner", "other"])?;
    owner.become_regulating(1, PATIENCE)?;
    other.publish(VEHICLE, ["Position"])?;
    let vehicle = watched_vehicle(&mut owner, &mut other)?;
    Ok((owner, other, vehicle))
}

fn delete_at(
    time: i32,
    owner: &mut Actor,
    vehicle: ObjectInstanceHandle,
) -> Result<MessageRetractionHandle> {
    Ok(owner.delete_at(time, vehicle)?.expect("it goes in timestamp order"))
}

#[apply(scenario)]
fn an_object_rediscovered_after_its_flushed_removal_is_removed_again(rti: &Rti) {
    let [mut owner, mut watcher] = rti.federation().timed(1).join(["owner", "watcher"])?;
    let vehicle = watched_vehicle(&mut owner, &mut watcher)?;
    owner.delete_at(10, vehicle)?;
    watcher.flush_queue_request(0)?;
    watcher.hears([removal(vehicle).at(10), flush_grant(0, 0)]);
    watcher.local_delete_object_instance(vehicle)?;
    watcher.hears([discovery(vehicle, VEHICLE)]);

    watcher.disable_time_constrained()?;
    assert!(matches!(watcher.heard()[..], [RemoveObjectInstance { .. }]));
}

#[apply(scenario)]
fn a_local_delete_that_crosses_a_removal_and_a_discovery_brings_one_discovery(rti: &Rti) {
    let (mut owner, mut other, vehicle) = owner_and_other(rti)?;
    let message = delete_at(10, &mut owner, vehicle)?;
    owner.retract(message)?;
    other.local_delete_object_instance(vehicle)?;
    other.hears([exactly(RequestRetraction { message }), discovery(vehicle, VEHICLE)]);
}

#[apply(scenario)]
fn a_local_delete_fails_if_a_save_keeps_back_the_discovery_that_it_crosses(rti: &Rti) {
    let (mut owner, mut other, vehicle) = owner_and_other(rti)?;
    let message = delete_at(10, &mut owner, vehicle)?;
    owner.request_federation_save("noon")?;
    owner.retract(message)?;
    other.local_delete_object_instance(vehicle).fails_with(ObjectInstanceNotKnown);
    owner.abort_federation_save()?;
    assert!(matches!(
        other.heard()[..],
        [
            RemoveObjectInstance { .. },
            InitiateFederateSave { .. },
            FederationNotSaved { .. },
            RequestRetraction { .. },
            DiscoverObjectInstance { .. }
        ]
    ));
}

#[apply(scenario)]
fn a_deletion_that_crosses_a_removal_and_its_retraction_is_absorbed(rti: &Rti) {
    let (mut owner, mut other, vehicle) = owner_and_other(rti)?;
    let privilege = Share::of(&mut owner, vehicle, PRIVILEGE)?;
    other.become_constrained(PATIENCE)?;
    let message = delete_at(10, &mut owner, vehicle)?;
    privilege.pass(&mut owner, &mut other)?;
    other.disable_time_constrained()?;
    owner.retract(message)?;

    other.delete(vehicle)?;
    other.hears([
        exactly(RequestRetraction { message }),
        discovery(vehicle, VEHICLE),
        privilege.acquired(""),
    ]);
    assert!(privilege.is_owned_by(&mut other)?);
    owner.hears_nothing();
}

#[apply(scenario)]
fn a_second_deletion_lapses_when_its_sender_gets_the_removal_of_the_first(rti: &Rti) {
    let (mut owner, mut other, vehicle) = owner_and_other(rti)?;
    let privilege = Share::of(&mut owner, vehicle, PRIVILEGE)?;
    other.become_regulating(1, PATIENCE)?;
    other.become_constrained(PATIENCE)?;
    let first = delete_at(10, &mut owner, vehicle)?;
    privilege.pass(&mut owner, &mut other)?;
    delete_at(12, &mut other, vehicle)?;
    other.disable_time_constrained()?;
    other.hears([removal(vehicle).stamped(10, TimeStamp, Receive)]);
    owner.retract(first)?;
    assert!(matches!(other.heard()[..], [_, DiscoverObjectInstance { .. }, _]));

    other.advance_to(20, PATIENCE)?;
    assert!(privilege.is_owned_by(&mut other)?);
    owner.hears_nothing();
}

#[apply(scenario)]
fn ceasing_to_be_constrained_may_cross_the_retraction_of_a_flushed_removal(rti: &Rti) {
    let (mut owner, mut other, vehicle) = owner_and_other(rti)?;
    other.become_constrained(PATIENCE)?;
    let message = delete_at(10, &mut owner, vehicle)?;
    other.flush_queue_request(0)?;
    other.hears([removal(vehicle).at(10), flush_grant(0, 0)]);
    owner.retract(message)?;
    other.disable_time_constrained()?;
    owner.update(vehicle, [("Position", "p")])?;
    other.hears([exactly(RequestRetraction { message }), reflection(vehicle, [("Position", "p")])]);
}

#[apply(scenario)]
fn a_removal_ahead_of_a_timed_save_takes_effect_at_once_after_an_earlier_flush(rti: &Rti) {
    let (mut owner, mut other, vehicle) = owner_and_other(rti)?;
    other.become_constrained(PATIENCE)?;
    other.flush_queue_request(0)?;
    other.hears([flush_grant(0, 0)]);
    delete_at(5, &mut owner, vehicle)?;
    owner.request_federation_save_with_time("noon", 5)?;
    owner.advance_to(5, PATIENCE)?;
    other.time_advance_request(20)?;
    assert!(matches!(
        other.heard()[..],
        [RemoveObjectInstance { .. }, InitiateFederateSave { .. }]
    ));
    other.get_object_instance_name(vehicle).fails_with(ObjectInstanceNotKnown);
}

#[apply(scenario)]
fn a_send_that_crosses_a_removal_can_be_retracted(rti: &Rti) {
    let (mut owner, mut other, vehicle) = owner_and_other(rti)?;
    Share::of(&mut owner, vehicle, "Position")?.pass(&mut owner, &mut other)?;
    other.become_regulating(1, PATIENCE)?;
    owner.delete(vehicle)?;
    let absorbed = other.update_at(5, vehicle, [("Position", "p")])?;
    if rti.is_fedpro() {
        assert_eq!(absorbed, None, "only the RTI could have given it a handle");
        return Ok(());
    }
    let message = absorbed.expect("it goes in timestamp order");
    other.retract(message)?;
    other.retract(message).fails_with(MessageCanNoLongerBeRetracted);
}
