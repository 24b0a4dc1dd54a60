//! Transfers that the acquirer starts.

use crate::prelude::*;

#[apply(scenario)]
fn acquiring_needs_a_known_object_and_a_published_attribute_that_is_not_ones_own(rti: &Rti) {
    let ([mut a, ..], [x, y]) = shared_vehicle(&rti.federation())?;
    for acquire in [Actor::acquire, Actor::acquire_if_available] {
        let mut d = rti.federation().member("d")?;
        acquire(&mut d, &x, "").fails_with(ObjectInstanceNotKnown);
        d.subscribe(VEHICLE, ["Position"])?;
        d.hears([discovery(x.object, VEHICLE)]);
        d.publish(AIRCRAFT, ["Position"])?;
        acquire(&mut d, &x, "").fails_with(ObjectClassNotPublished);
        d.publish(VEHICLE, ["Position"])?;
        acquire(&mut d, &x.and(&y), "").fails_with(AttributeNotPublished);
        let altitude = Share { attributes: d.attributes(AIRCRAFT, ["Altitude"])?.1, ..x.clone() };
        acquire(&mut d, &x.and(&altitude), "").fails_with(AttributeNotDefined);
        acquire(&mut a, &x, "").fails_with(FederateOwnsAttributes);
        d.hears_nothing();
        a.hears_nothing();
    }
}

#[apply(scenario)]
fn one_request_gets_an_answer_for_each_state_of_its_attributes(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&rti.federation())?;
    b.publish(VEHICLE, ["Glint"])?;
    let unowned = Share::of(&mut b, x.object, "Glint")?;
    a.offer(&y, "offer")?;
    b.hears([y.offered("offer")]);
    b.acquire(&x.and(&y).and(&unowned), "b")?;
    b.hears([unowned.acquired("b")]);
    a.hears([x.wanted("b"), y.to_confirm("b")]);
}

#[apply(scenario)]
fn a_callback_never_mixes_two_requests(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x, "first")?;
    b.acquire(&y, "second")?;
    a.hears([x.wanted("first"), y.wanted("second")]);
    a.divest(&x.and(&y), "")?;
    b.hears([x.acquired("first"), y.acquired("second")]);
}

#[apply(scenario)]
fn an_ignored_request_stays_pending_and_repeating_it_does_nothing(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x, "first")?;
    b.acquire(&x, "second")?;
    b.acquire_if_available(&x.and(&y), "").fails_with(AttributeAlreadyBeingAcquired);
    a.hears([x.wanted("first")]);
    b.hears_nothing();
    a.divest(&x, "unused")?;
    b.hears([x.acquired("first")]);
}

#[apply(scenario)]
fn asking_if_available_never_troubles_an_owner_that_keeps(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    b.publish(VEHICLE, ["Glint"])?;
    let unowned = Share::of(&mut b, x.object, "Glint")?;
    b.acquire_if_available(&x.and(&unowned), "b")?;
    b.hears([unowned.acquired("b"), x.unavailable("")]);
    a.hears_nothing();
}

#[apply(scenario)]
fn a_willing_federate_may_ask_again_or_insist_but_not_cancel(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.offer(&x, "")?;
    b.acquire_if_available(&x, "willing")?;
    b.acquire_if_available(&x, "again")?;
    b.cancel(&x).fails_with(AttributeAcquisitionWasNotRequested);
    b.acquire(&x, "insisting")?;
    a.withdraw_offer(&x)?;
    a.hears([x.to_confirm("willing"), x.wanted("insisting")]);
    b.hears([x.offered("")]);
}

#[apply(scenario)]
fn the_second_acquirer_turns_to_the_first_and_can_be_denied(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    b.acquire(&x, "b")?;
    c.acquire(&x, "c")?;
    a.hears([x.wanted("b"), x.wanted("c")]);
    b.unpublish(VEHICLE, ["Position"]).fails_with(OwnershipAcquisitionPending);

    assert_eq!(a.divest_if_wanted(&x, "w")?, x.attributes);
    b.hears([x.acquired("w"), x.wanted("c")]);
    b.deny(&x, "d")?;
    c.hears([x.unavailable("d")]);
    a.hears_nothing();
}

#[apply(scenario)]
fn divesting_if_wanted_leaves_the_other_attributes_as_they_were(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&rti.federation())?;
    let privilege = Share::of(&mut a, x.object, PRIVILEGE)?;
    a.offer(&x.and(&y), "")?;
    b.acquire_if_available(&x, "")?;
    a.hears([x.to_confirm("")]);
    assert_eq!(a.divest_if_wanted(&x.and(&y).and(&privilege), "w")?, x.attributes);
    b.hears([x.and(&y).offered(""), x.acquired("w")]);

    b.acquire(&y.and(&privilege), "later")?;
    a.hears([privilege.wanted("later"), y.to_confirm("later")]);
    b.hears_nothing();
}

#[apply(scenario)]
fn a_denial_ends_every_pending_request_and_no_later_one(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.deny(&x, "early")?;
    b.acquire(&x, "")?;
    c.acquire(&x, "")?;
    b.deny(&x, "").fails_with(AttributeNotOwned);
    a.deny(&x, "no")?;
    b.hears([x.unavailable("no")]);
    c.hears([x.unavailable("no")]);
    assert!(a.divest_if_wanted(&x, "")?.is_empty());
}

#[apply(scenario)]
fn only_an_acquirer_can_cancel_and_the_owner_is_not_told(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&rti.federation())?;
    a.cancel(&x).fails_with(AttributeAlreadyOwned);
    b.acquire(&x, "")?;
    b.cancel(&x.and(&y)).fails_with(AttributeAcquisitionWasNotRequested);
    b.hears_nothing();
    b.cancel(&x)?;
    b.hears([x.cancelled()]);
    a.hears([x.wanted("")]);
    assert!(a.divest_if_wanted(&x, "")?.is_empty());
}

#[apply(scenario)]
fn an_acquirer_goes_before_one_that_was_willing_earlier(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.offer(&x, "")?;
    b.acquire_if_available(&x, "b")?;
    c.acquire(&x, "c")?;
    a.hears([x.to_confirm("b")]);
    a.confirm(&x, "k")?;
    b.hears([x.offered(""), x.unavailable("")]);
    c.hears([x.offered(""), x.acquired("k")]);
}

#[apply(scenario)]
fn a_query_gets_one_callback_for_each_distinct_answer(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    let [privilege, glint] =
        [PRIVILEGE, "Glint"].map(|it| Share::of(&mut a, x.object, it).unwrap());
    y.pass(&mut a, &mut b)?;
    a.offer(&x.and(&privilege), "")?;
    b.acquire(&x, "")?;
    c.hears([x.and(&privilege).offered("")]);
    c.query_owners(&x.and(&y).and(&privilege).and(&glint))?;
    c.hears([glint.unowned(), x.and(&privilege).owned_by(a.handle()), y.owned_by(b.handle())]);
    assert!(x.is_owned_by(&mut a)? && !y.is_owned_by(&mut a)?);
}

#[apply(scenario)]
fn an_attribute_changes_hands_a_thousand_times_without_a_stall(rti: &Rti) {
    let ([mut owner, mut taker, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    taker.acquire(&x, "")?;
    owner.hears([x.wanted("")]);
    for _ in 0..1000 {
        owner.divest(&x, "")?;
        owner.acquire(&x, "")?;
        taker.hears([x.acquired(""), x.wanted("")]);
        assert!(x.is_owned_by(&mut taker)? && !x.is_owned_by(&mut owner)?);
        std::mem::swap(&mut owner, &mut taker);
    }
    taker.hears_nothing();
}

#[apply(scenario)]
fn what_the_rti_owns_is_reported_as_that_and_is_never_available(rti: &Rti) {
    const FEDERATION: &str = "HLAmanager.HLAfederation";
    let mut a = rti.federation().member("a")?;
    a.publish(FEDERATION, ["HLAfederationName"])?;
    a.subscribe(FEDERATION, ["HLAfederationName"])?;
    let [DiscoverObjectInstance { object, .. }, ..] = a.heard()[..] else { panic!("no discovery") };
    let name = Share::of(&mut a, object, "HLAfederationName")?;
    a.query_owners(&name)?;
    a.hears([AttributeIsOwnedByRti { object, attributes: name.attributes.clone() }]);
    for acquire in [Actor::acquire, Actor::acquire_if_available] {
        acquire(&mut a, &name, "")?;
        a.hears([name.unavailable("")]);
    }
}
