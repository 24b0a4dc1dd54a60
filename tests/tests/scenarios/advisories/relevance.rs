//! Telling owners whether anybody wants their updates, and how often.

use crate::{
    prelude::*,
    regions::{place, watch},
};

fn advised(rti: &Rti) -> Federation<'_> {
    with_extras(rti).switch(Switch::AttributeRelevanceAdvisory, true)
}

#[apply(scenario)]
fn updates_are_on_while_an_active_subscriber_has_them_in_scope(rti: &Rti) {
    let [mut a, mut b, mut c] = advised(rti).join(["a", "b", "c"])?;
    let (x, placed) = place(&mut a, 0..10)?;
    let (class, passive) = (c.get_object_class_handle(VEHICLE)?, c.region([("Area", 0..100)])?);
    c.subscribe_object_class_attributes_with_regions(class, x.within([passive]), false)?;
    a.subscribe(VEHICLE, ["Position"])?;
    let watched = watch(&mut b, 50..60)?;
    a.hears_nothing();

    b.move_region(watched, [("Area", 5..15)])?;
    a.move_region(placed, [("Area", 20..30)])?;
    c.subscribe_object_class_attributes_with_regions(class, x.within([passive]), true)?;
    c.resign_federation_execution(NoAction)?;
    a.hears([x.turned_on(None), x.turned_off(), x.turned_on(None), x.turned_off()]);
}

#[apply(scenario)]
fn the_advice_names_the_fastest_rate_and_is_repeated_when_that_changes(rti: &Rti) {
    let [mut a, mut b, mut c] = advised(rti).join(["a", "b", "c"])?;
    let (x, _) = place(&mut a, 0..10)?;
    let (class, region) = (a.get_object_class_handle(VEHICLE)?, c.region([("Area", 0..1)])?);
    let at = |rate: &str| x.turned_on(Some(rate.into()));
    b.subscribe_object_class_attributes_with_rate(class, &x.attributes, "Slow")?;
    c.subscribe_object_class_attributes_passively_with_rate(class, &x.attributes, "Brisk")?;
    c.subscribe_object_class_attributes_with_regions_and_rate(
        class,
        x.within([region]),
        true,
        "Glacial",
    )?;
    a.hears([at("Slow")]);
    b.subscribe_object_class_attributes_with_rate(class, &x.attributes, "Brisk")?;
    b.subscribe(VEHICLE, ["Position"])?;
    b.unsubscribe(VEHICLE, ["Position"])?;
    a.hears([at("Brisk"), x.turned_on(None), at("Glacial")]);
}

#[apply(scenario)]
fn a_new_owner_starts_from_off(rti: &Rti) {
    let ([mut a, mut b, _c], [x, y]) = shared_vehicle(&advised(rti))?;
    a.hears([x.and(&y).turned_on(None)]);
    x.pass(&mut a, &mut b)?;
    b.hears([x.turned_on(None)]);
    x.pass(&mut b, &mut a)?;
    a.hears([x.turned_on(None)]);
    b.hears_nothing();
}

#[apply(scenario)]
fn a_switch_decides_whether_relevance_goes_by_the_known_class(rti: &Rti) {
    for by_known_class in [false, true] {
        let federation = advised(rti).switch(Switch::AdvisoriesUseKnownClass, by_known_class);
        let [mut a, mut b] = federation.named(&by_known_class.to_string()).join(["a", "b"])?;
        a.publish(AIRCRAFT, ["Position", "Altitude"])?;
        b.subscribe(VEHICLE, ["Position"])?;
        let aircraft = a.register(AIRCRAFT)?;
        let [x, altitude] =
            [Share::of(&mut a, aircraft, "Position")?, Share::of(&mut a, aircraft, "Altitude")?];
        a.hears([x.turned_on(None)]);
        b.subscribe(AIRCRAFT, ["Altitude"])?;
        a.hears((!by_known_class).then(|| altitude.turned_on(None)));
    }
}

#[apply(scenario)]
fn switching_relevance_on_replays_nothing(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation())?;
    a.set_attribute_relevance_advisory_switch(true)?;
    b.unsubscribe(VEHICLE, ["Position"])?;
    a.hears_nothing();
    c.unsubscribe(VEHICLE, ["Position"])?;
    a.hears([x.turned_off()]);
    a.set_attribute_relevance_advisory_switch(false)?;
    c.subscribe(VEHICLE, ["Position"])?;
    a.set_attribute_relevance_advisory_switch(true)?;
    a.hears_nothing();
}
