//! What becomes of ownership and pending requests when a federate leaves.

use crate::prelude::*;

#[apply(scenario)]
fn what_a_resigning_owner_divests_is_there_for_the_taking(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    let all = x.and(&y).and(&Share::of(&mut a, x.object, PRIVILEGE)?);
    b.acquire_if_available(&x, "")?;
    b.hears([x.unavailable("")]);
    a.resign_federation_execution(NoAction).fails_with(FederateOwnsAttributes);
    a.resign_federation_execution(UnconditionallyDivestAttributes)?;
    b.acquire_if_available(&x, "b")?;
    b.hears([all.offered(""), x.acquired("b")]);
    c.acquire_if_available(&x, "c")?;
    c.hears([all.offered(""), x.unavailable("")]);
}

#[apply(scenario)]
fn a_pending_request_of_either_kind_needs_an_action_that_cancels(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    y.pass(&mut a, &mut b)?;
    a.offer(&x, "")?;
    b.acquire(&x, "")?;
    c.acquire_if_available(&x, "")?;
    for action in
        [UnconditionallyDivestAttributes, DeleteObjects, DeleteObjectsThenDivest, NoAction]
    {
        b.resign_federation_execution(action).fails_with(OwnershipAcquisitionPending);
        c.resign_federation_execution(action).fails_with(OwnershipAcquisitionPending);
    }
    b.resign_federation_execution(CancelPendingOwnershipAcquisitions)
        .fails_with(FederateOwnsAttributes);
    c.resign_federation_execution(CancelPendingOwnershipAcquisitions)?;
    b.resign_federation_execution(CancelThenDeleteThenDivest)?;
    a.hears([x.to_confirm(""), y.offered("")]);
    a.confirm(&x, "").fails_with(NoAcquisitionPending);
}

#[apply(scenario)]
fn a_resignation_deletes_by_who_has_the_privilege_now(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    let registrar = a.handle();
    Share::of(&mut a, x.object, PRIVILEGE)?.pass(&mut a, &mut b)?;
    a.resign_federation_execution(DeleteObjects).fails_with(FederateOwnsAttributes);
    b.resign_federation_execution(DeleteObjects)?;
    a.hears([removal(x.object).by(registrar).tagged("")]);
    c.hears([removal(x.object)]);
    a.resign_federation_execution(NoAction)?;
}

#[apply(scenario)]
fn a_lost_federate_is_cancelled_and_divested_whatever_its_directive(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    y.pass(&mut a, &mut b)?;
    b.set_automatic_resign_directive(NoAction)?;
    b.acquire(&x, "")?;
    c.acquire(&y, "c")?;
    b.abort();
    c.hears([y.acquired("c")]);
    a.hears([x.wanted("")]);
    assert!(a.divest_if_wanted(&x, "")?.is_empty());
}
