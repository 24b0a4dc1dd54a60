//! Calls that cross a callback in flight. Until a federate `hears`, it has taken no callback.

use crate::prelude::*;

#[apply(scenario)]
fn a_federate_is_still_acquiring_until_it_takes_the_notification(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x, "b")?;
    a.divest(&x, "")?;

    assert!(!x.is_owned_by(&mut b)?);
    too_early(rti, b.update(x.object, [("Position", "p")]), AttributeNotOwned);
    b.divest(&x, "").fails_with(AttributeNotOwned);
    b.change_order(&x, Receive).fails_with(AttributeNotOwned);
    b.acquire(&x, "again")?;
    b.acquire_if_available(&x, "").fails_with(AttributeAlreadyBeingAcquired);
    b.unpublish(VEHICLE, ["Position"]).fails_with(OwnershipAcquisitionPending);
    b.local_delete_object_instance(x.object).fails_with(OwnershipAcquisitionPending);
    b.resign_federation_execution(NoAction).fails_with(OwnershipAcquisitionPending);

    b.hears([x.acquired("b")]);
    assert!(x.is_owned_by(&mut b)?);
}

#[apply(scenario)]
fn a_cancellation_ends_in_one_outcome_for_each_attribute(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&rti.federation())?;
    let privilege = Share::of(&mut a, x.object, PRIVILEGE)?;
    let all = x.and(&y).and(&privilege);
    b.acquire(&all, "")?;
    a.divest_if_wanted(&x, "yes")?;
    a.deny(&y, "no")?;
    b.cancel(&all)?;
    b.hears([x.acquired("yes"), y.unavailable("no"), privilege.cancelled()]);
    b.cancel(&x).fails_with(AttributeAlreadyOwned);
}

#[apply(scenario)]
fn a_federate_is_still_cancelling_until_it_takes_the_confirmation(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x, "first")?;
    b.cancel(&x)?;
    b.acquire(&x, "absorbed")?;
    b.acquire_if_available(&x, "").fails_with(AttributeAlreadyBeingAcquired);
    b.cancel(&x).fails_with(AttributeAcquisitionWasNotRequested);
    b.hears([x.cancelled()]);
    b.acquire(&x, "second")?;
    a.hears([x.wanted("first"), x.wanted("second")]);
}

#[apply(scenario)]
fn insisting_may_cross_either_answer_to_a_willing_federate(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&rti.federation())?;
    a.divest(&y, "")?;
    b.acquire_if_available(&x.and(&y), "willing")?;
    b.acquire_if_available(&x.and(&y), "absorbed")?;
    b.acquire(&x.and(&y), "insisting")?;
    b.hears([y.offered(""), y.acquired("willing"), x.unavailable("")]);
    a.hears([x.wanted("insisting")]);
    a.divest(&x, "")?;
    b.hears([x.acquired("insisting")]);
}

#[apply(scenario)]
fn a_former_owner_is_not_asked_about_what_it_has_given_up(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x.and(&y), "b")?;
    c.request_instance_attribute_value_update(x.object, &x.attributes, "")?;
    a.offer(&x, "")?;
    a.divest(&x, "")?;
    a.hears([y.wanted("b")]);
    b.hears([x.acquired("b")]);
}

#[apply(scenario)]
fn withdrawing_an_offer_may_cross_the_request_to_confirm(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.offer(&x, "")?;
    b.acquire(&x, "b")?;
    a.withdraw_offer(&x)?;
    a.hears([x.to_confirm("b"), x.wanted("b")]);
    a.confirm(&x, "").fails_with(AttributeDivestitureWasNotRequested);
    assert!(x.is_owned_by(&mut a)?);
}

#[apply(scenario)]
fn a_resignation_that_crosses_the_notification_passes_the_attribute_on(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x, "b")?;
    a.divest(&x, "")?;
    c.acquire(&x, "c")?;
    b.resign_federation_execution(CancelPendingOwnershipAcquisitions)?;
    c.hears([x.acquired("c")]);
}

#[apply(scenario)]
fn calls_that_cross_a_removal_leave_nothing_pending(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x, "")?;
    a.divest(&x, "")?;
    c.become_constrained(PATIENCE)?;
    c.acquire(&y, "")?;
    a.delete(x.object)?;

    b.acquire(&y, "").fails_with(ObjectInstanceNotKnown);
    b.hears([x.acquired(""), removal(x.object)]);
    // Its removal is held until it advances.
    c.acquire(&x, "")?;
    c.cancel(&y)?;
    c.time_advance_request(1)?;
    c.hears([removal(x.object), grant(1)]);
    b.resign_federation_execution(NoAction)?;
    c.resign_federation_execution(NoAction)?;
    a.hears_nothing();
}
