//! Transfers that the owner starts.

use crate::prelude::*;

#[apply(scenario)]
fn only_the_owner_of_all_the_attributes_can_give_them_up(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    y.pass(&mut a, &mut b)?;
    let both = x.and(&y);
    for call in [Actor::divest, Actor::offer, Actor::confirm, Actor::deny] {
        call(&mut a, &both, "").fails_with(AttributeNotOwned);
    }
    a.divest_if_wanted(&both, "").fails_with(AttributeNotOwned);
    a.withdraw_offer(&both).fails_with(AttributeNotOwned);
    assert!(x.is_owned_by(&mut a)?);
    c.hears_nothing();
}

#[apply(scenario)]
fn an_abandoned_attribute_is_offered_once_to_each_who_could_own_it(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    c.unpublish(VEHICLE, ["Position"])?;
    a.divest(&x, "gone")?;
    a.update(x.object, [("Position", "p")]).fails_with(AttributeNotOwned);
    b.query_owners(&x)?;
    b.hears([x.offered("gone"), x.unowned()]);
    c.hears_nothing();

    // `Glint` has never had an owner, so it is not on offer.
    for federate in [&mut a, &mut b, &mut c] {
        federate.publish(VEHICLE, ["Position", "Glint"])?;
    }
    c.hears([x.offered("gone")]);
    let [mut d, mut e] = rti.federation().join(["d", "e"])?;
    d.publish(VEHICLE, ["Position"])?;
    d.hears_nothing();
    d.subscribe(VEHICLE, ["Callsign"])?;
    d.hears([discovery(x.object, VEHICLE), x.offered("gone")]);

    d.acquire(&x, "")?;
    e.publish(VEHICLE, ["Position"])?;
    e.subscribe(VEHICLE, ["Callsign"])?;
    e.hears([discovery(x.object, VEHICLE)]);
    a.hears_nothing();
    b.hears_nothing();
}

#[apply(scenario)]
fn an_unconditional_divestiture_overrides_a_negotiation(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    a.offer(&x.and(&y), "offer")?;
    b.acquire_if_available(&x, "b")?;
    a.hears([x.to_confirm("b")]);
    a.divest(&x.and(&y), "gone")?;
    b.hears([x.and(&y).offered("offer"), x.acquired("b"), y.offered("gone")]);
    c.hears([x.and(&y).offered("offer"), y.offered("gone")]);
}

#[apply(scenario)]
fn a_negotiated_transfer_goes_to_the_first_who_is_willing(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.offer(&x, "n")?;
    b.hears([x.offered("n")]);
    c.hears([x.offered("n")]);
    b.acquire_if_available(&x, "b")?;
    a.hears([x.to_confirm("b")]);
    c.acquire_if_available(&x, "c")?;
    a.hears_nothing();
    c.hears_nothing();

    a.confirm(&x, "k")?;
    b.hears([x.acquired("k")]);
    c.hears([x.unavailable("")]);
    a.hears_nothing();
}

#[apply(scenario)]
fn an_owner_that_offers_stays_owner_until_it_confirms(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    a.confirm(&x, "").fails_with(AttributeDivestitureWasNotRequested);
    c.unpublish(VEHICLE, ["Position"])?;
    a.offer(&x, "n")?;
    a.offer(&x.and(&y), "").fails_with(AttributeAlreadyBeingDivested);
    a.confirm(&x, "").fails_with(AttributeDivestitureWasNotRequested);
    c.publish(VEHICLE, ["Position"])?;
    c.hears([x.offered("n")]);

    b.acquire(&x, "")?;
    a.hears([x.to_confirm("")]);
    a.offer(&x, "").fails_with(AttributeAlreadyBeingDivested);
    a.update(x.object, [("Position", "last")])?;
    a.confirm(&x, "")?;
    a.update(x.object, [("Position", "late")]).fails_with(AttributeNotOwned);
    b.hears([x.offered("n"), reflection(x.object, [("Position", "last")]), x.acquired("")]);
}

#[apply(scenario)]
fn an_offer_that_has_a_taker_already_goes_to_nobody_else(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x, "b")?;
    a.offer(&x, "n")?;
    a.hears([x.wanted("b"), x.to_confirm("b")]);
    b.hears_nothing();
    c.hears_nothing();
}

#[apply(scenario)]
fn an_offer_whose_taker_withdraws_waits_for_the_next(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.offer(&x, "n")?;
    b.acquire(&x, "b")?;
    a.hears([x.to_confirm("b")]);
    b.cancel(&x)?;
    b.hears([x.offered("n"), x.cancelled()]);

    a.confirm(&x, "").fails_with(NoAcquisitionPending);
    a.confirm(&x, "").fails_with(AttributeDivestitureWasNotRequested);
    c.acquire(&x, "c")?;
    a.hears([x.to_confirm("c")]);
    a.confirm(&x, "k")?;
    c.hears([x.offered("n"), x.acquired("k")]);
    b.hears_nothing();
}

#[apply(scenario)]
fn a_confirmation_that_lacks_one_taker_hands_over_nothing(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&rti.federation())?;
    let both = x.and(&y);
    a.offer(&both, "")?;
    b.acquire(&both, "")?;
    b.cancel(&y)?;
    a.hears([both.to_confirm("")]);
    a.confirm(&both, "").fails_with(NoAcquisitionPending);
    b.hears([both.offered(""), y.cancelled()]);
    a.confirm(&x, "k")?;
    b.hears([x.acquired("k")]);
}

#[apply(scenario)]
fn withdrawing_an_offer_turns_the_willing_down_and_passes_on_the_other_requests(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    a.withdraw_offer(&x).fails_with(AttributeDivestitureWasNotRequested);
    a.offer(&x, "")?;
    a.withdraw_offer(&x)?;
    a.offer(&x, "again")?;
    b.acquire_if_available(&x, "b")?;
    c.acquire(&x, "c")?;
    a.withdraw_offer(&x)?;
    a.hears([x.to_confirm("b"), x.wanted("c")]);
    b.hears([x.offered(""), x.offered("again"), x.unavailable("")]);

    b.acquire(&y, "once")?;
    a.offer(&y, "")?;
    a.withdraw_offer(&y)?;
    a.hears([y.wanted("once"), y.to_confirm("once")]);
}

#[apply(scenario)]
fn an_offer_outlives_a_denial(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.offer(&x, "")?;
    b.acquire_if_available(&x, "b")?;
    a.deny(&x, "not you")?;
    b.hears([x.offered(""), x.unavailable("not you")]);
    c.acquire(&x, "c")?;
    a.hears([x.to_confirm("b"), x.to_confirm("c")]);
}

#[apply(scenario)]
fn unpublishing_hands_over_or_offers_what_was_owned(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    let rest = y.and(&Share::of(&mut a, x.object, PRIVILEGE)?);
    b.acquire(&x, "b")?;
    a.hears([x.wanted("b")]);
    let class = a.get_object_class_handle(VEHICLE)?;
    b.unpublish_object_class(class).fails_with(OwnershipAcquisitionPending);
    a.unpublish_object_class(class)?;
    b.hears([x.acquired("b"), rest.offered("")]);
    c.hears([rest.offered("")]);
    a.hears_nothing();
}
