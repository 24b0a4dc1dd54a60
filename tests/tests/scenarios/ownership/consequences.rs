//! What a change of owner means for updates, discovery, deletion and time.

use crate::prelude::*;

#[apply(scenario)]
fn a_transfer_ignores_logical_time_and_spares_queued_updates(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation().timed(1))?;
    a.update_at(5, x.object, [("Position", "old")])?;
    x.pass(&mut a, &mut b)?;
    b.update_at(3, x.object, [("Position", "new")])?;
    for federate in [&mut a, &mut b, &mut c] {
        federate.time_advance_request(5)?;
    }
    let position = |value| reflection(x.object, [("Position", value)]);
    c.hears([position("new").at(3).by(b.handle()), position("old").at(5).by(a.handle()), grant(5)]);
}

#[apply(scenario)]
fn the_privilege_to_delete_moves_like_any_attribute(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    Share::of(&mut a, x.object, PRIVILEGE)?.pass(&mut a, &mut b)?;
    a.delete(x.object).fails_with(DeletePrivilegeNotHeld);
    c.acquire(&x, "")?;
    c.local_delete_object_instance(x.object).fails_with(OwnershipAcquisitionPending);
    b.delete(x.object)?;
    c.hears([removal(x.object).by(a.handle())]);
    c.resign_federation_execution(NoAction)?;
}

#[apply(scenario)]
fn an_acquisition_can_make_an_object_discoverable(rti: &Rti) {
    let ([a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    let mut d = rti.federation().member("d")?;
    d.subscribe(VEHICLE, ["Glint"])?;
    b.publish(VEHICLE, ["Glint"])?;
    d.hears_nothing();
    let glint = Share::of(&mut b, x.object, "Glint")?;
    b.acquire(&glint, "")?;
    d.hears([discovery(x.object, VEHICLE).by(a.handle())]);
}

#[apply(scenario)]
fn an_owners_order_and_transportation_end_with_its_ownership(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.become_regulating(1, PATIENCE)?;
    a.change_order(&x, Receive)?;
    a.change_transportation(&x, TransportationTypeHandle::BEST_EFFORT)?;
    a.hears([x.transported_by(TransportationTypeHandle::BEST_EFFORT)]);
    x.pass(&mut a, &mut b)?;
    x.pass(&mut b, &mut a)?;
    a.update_at(1, x.object, [("Position", "p")])?;
    c.hears([reflection(x.object, [("Position", "p")])
        .stamped(1, TimeStamp, Receive)
        .via("HLAreliable")]);
}

#[apply(scenario)]
fn another_owner_keeps_updating_until_it_reaches_a_deletion(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation().timed(1))?;
    x.pass(&mut a, &mut b)?;
    a.delete_at(10, x.object)?;
    b.update_at(8, x.object, [("Position", "before")])?;
    b.update_at(12, x.object, [("Position", "after")])?;
    for federate in [&mut a, &mut b, &mut c] {
        federate.time_advance_request(20)?;
    }
    b.hears([removal(x.object).at(10), grant(20)]);
    c.hears([
        reflection(x.object, [("Position", "before")]).at(8),
        removal(x.object).at(10),
        grant(20),
    ]);
    assert_eq!(object_count(rti), 0);
}

#[apply(scenario)]
fn a_retracted_deletion_gives_an_owner_back_its_attributes_and_the_requests_for_them(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    x.and(&y).pass(&mut a, &mut b)?;
    b.offer(&y, "")?;
    a.become_regulating(1, PATIENCE)?;
    c.become_constrained(PATIENCE)?;
    let message = a.delete_at(10, x.object)?.unwrap();
    b.hears([removal(x.object).stamped(10, TimeStamp, Receive)]);
    c.acquire(&x.and(&y), "c")?;
    b.hears_nothing();

    a.retract(message)?;
    let both = x.and(&y);
    b.hears([
        exactly(RequestRetraction { message }),
        discovery(x.object, VEHICLE),
        both.acquired(""),
        both.wanted("c"),
    ]);
    b.divest(&both, "")?;
    c.hears([y.offered(""), both.acquired("c")]);
}
