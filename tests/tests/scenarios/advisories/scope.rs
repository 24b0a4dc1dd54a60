//! Telling subscribers what is in scope, and asking owners to provide it.

use crate::{
    prelude::*,
    regions::{place, watch},
};

#[apply(scenario)]
fn scope_follows_discovery_and_a_federate_is_not_told_what_it_did_itself(rti: &Rti) {
    let [mut a, mut b] =
        rti.federation().switch(Switch::AttributeScopeAdvisory, true).join(["a", "b"])?;
    a.publish(VEHICLE, ["Position", "Callsign"])?;
    b.publish(VEHICLE, ["Position"])?;
    b.subscribe(VEHICLE, ["Position", "Glint"])?;
    let vehicle = a.register(VEHICLE)?;
    let [x, y] = [Share::of(&mut a, vehicle, "Position")?, Share::of(&mut a, vehicle, "Callsign")?];
    b.subscribe(VEHICLE, ["Callsign"])?;
    b.hears([discovery(vehicle, VEHICLE), x.in_scope(), y.in_scope()]);

    b.unsubscribe(VEHICLE, ["Callsign"])?;
    x.pass(&mut a, &mut b)?;
    b.hears_nothing();
    b.subscribe(VEHICLE, ["Callsign"])?;
    a.divest(&y, "")?;
    b.hears([y.in_scope(), y.out_of_scope()]);
}

#[apply(scenario)]
fn a_direct_transfer_leaves_no_gap_in_scope_and_an_abandonment_does(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    c.unpublish(VEHICLE, ["Position", "Callsign"])?;
    c.set_attribute_scope_advisory_switch(true)?;
    a.set_attribute_scope_advisory_switch(true)?;
    x.pass(&mut a, &mut b)?;
    a.offer(&y, "")?;
    b.acquire(&y, "")?;
    a.hears([x.in_scope(), y.to_confirm("")]);
    a.confirm(&y, "")?;
    b.hears([y.offered(""), y.acquired("")]);
    c.hears_nothing();

    b.resign_federation_execution(UnconditionallyDivestAttributes)?;
    a.acquire(&x, "")?;
    c.hears([x.and(&y).out_of_scope(), x.in_scope()]);
}

#[apply(scenario)]
fn changes_of_scope_while_the_switch_is_off_are_lost(rti: &Rti) {
    let [mut a, mut b] =
        rti.federation().switch(Switch::AttributeScopeAdvisory, true).join(["a", "b"])?;
    b.set_attribute_scope_advisory_switch(false)?;
    let ((x, region), _) = (place(&mut a, 0..10)?, watch(&mut b, 0..10)?);
    b.set_attribute_scope_advisory_switch(true)?;
    a.move_region(region, [("Area", 50..60)])?;
    b.hears([discovery(x.object, VEHICLE), x.out_of_scope()]);
}

#[apply(scenario)]
fn auto_provide_asks_the_owner_whenever_an_attribute_enters_scope(rti: &Rti) {
    let [mut a, mut b, mut c] =
        rti.federation().switch(Switch::AutoProvide, true).join(["a", "b", "c"])?;
    let watched = watch(&mut b, 0..10)?;
    watch(&mut c, 0..10)?;
    let (x, _) = place(&mut a, 0..10)?;
    a.hears([x.to_provide("")]);

    b.move_region(watched, [("Area", 50..60)])?;
    a.hears_nothing();
    b.move_region(watched, [("Area", 5..60)])?;
    a.hears([x.to_provide("")]);
    let y = Share::of(&mut a, x.object, "Callsign")?;
    let class = c.get_object_class_handle(VEHICLE)?;
    c.subscribe_object_class_attributes_passively(class, &y.attributes)?;
    a.hears([y.to_provide("")]);
    b.hears([discovery(x.object, VEHICLE)]);
}

#[apply(scenario)]
fn auto_provide_asks_a_new_owner_for_what_its_acquisition_brings_into_scope(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) =
        shared_vehicle(&rti.federation().switch(Switch::AutoProvide, true))?;
    a.divest(&x, "")?;
    b.acquire(&x, "")?;
    b.hears([x.offered(""), x.acquired(""), x.to_provide("")]);
}

#[apply(scenario)]
fn a_request_for_values_reaches_each_owner_for_its_share(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&rti.federation())?;
    y.pass(&mut a, &mut b)?;
    c.request_instance_attribute_value_update(x.object, x.and(&y).attributes, "c")?;
    a.request_instance_attribute_value_update(x.object, x.and(&y).attributes, "a")?;
    a.hears([x.to_provide("c")]);
    b.hears([y.to_provide("c"), y.to_provide("a")]);
}
