//! Update regions, and the discoveries and scope that follow from them.

use super::*;

/// Whether each of `watchers` reflects an update of `x`, which is a `Position`.
fn reflect<const N: usize>(
    owner: &mut Actor,
    x: &Share,
    watchers: [&mut Actor; N],
) -> Result<[bool; N]> {
    owner.update(x.object, [("Position", "p")])?;
    Ok(watchers.map(|it| it.heard().iter().any(|it| matches!(it, ReflectAttributeValues { .. }))))
}

#[apply(scenario)]
fn a_subscriber_discovers_an_object_when_its_region_moves_onto_it(rti: &Rti) {
    let [mut a, mut b, mut c] = rti.federation().join(["a", "b", "c"])?;
    let (x, _) = place(&mut a, 0..10)?;
    watch(&mut b, 5..15)?;
    let region = watch(&mut c, 10..20)?;
    let area = c.get_dimension_handle("Area")?;
    c.step(|c| c.set_range_bounds(region, area, 0..5))?;
    a.update(x.object, [("Position", "first")])?;
    c.hears_nothing();

    c.step(|c| c.commit_region_modifications([region]))?;
    a.update(x.object, [("Position", "second")])?;
    let position = |value| reflection(x.object, [("Position", value)]);
    b.hears([discovery(x.object, VEHICLE), position("first"), position("second")]);
    c.hears([discovery(x.object, VEHICLE), position("second")]);
}

#[apply(scenario)]
fn scope_follows_the_moves_of_either_side_and_the_object_stays_known(rti: &Rti) {
    let [mut a, mut b] =
        rti.federation().switch(Switch::AttributeScopeAdvisory, true).join(["a", "b"])?;
    let watched = watch(&mut b, 50..60)?;
    let (x, placed) = place(&mut a, 0..10)?;
    b.hears_nothing();
    a.move_region(placed, [("Area", 45..55)])?;
    b.hears([discovery(x.object, VEHICLE), x.in_scope()]);
    b.move_region(watched, [("Area", 55..60)])?;
    a.update(x.object, [("Position", "unseen")])?;
    b.hears([x.out_of_scope()]);
    b.move_region(watched, [("Area", 0..50)])?;
    a.move_region(placed, [("Area", 90..99)])?;
    a.delete(x.object)?;
    b.hears([x.in_scope(), x.out_of_scope(), removal(x.object)]);
}

#[apply(scenario)]
fn regions_that_are_committed_together_move_in_one_step(rti: &Rti) {
    let [mut a, mut b] =
        rti.federation().switch(Switch::AttributeScopeAdvisory, true).join(["a", "b"])?;
    let (x, _) = place(&mut a, 0..10)?;
    let [near, far] = [watch(&mut b, 0..10)?, watch(&mut b, 50..60)?];
    b.hears([discovery(x.object, VEHICLE), x.in_scope()]);
    let (class, area) = (b.get_object_class_handle(VEHICLE)?, b.get_dimension_handle("Area")?);
    b.set_range_bounds(near, area, 50..60)?;
    b.set_range_bounds(far, area, 0..10)?;
    b.commit_region_modifications([near, far])?;
    b.hears_nothing();
    // It still subscribes to the attribute elsewhere, so this is news.
    b.unsubscribe_object_class_attributes_with_regions(class, x.within([far]))?;
    b.hears([x.out_of_scope()]);
}

#[apply(scenario)]
fn associations_add_up_in_place_of_the_default_region(rti: &Rti) {
    let [mut a, mut b, mut c] = rti.federation().join(["a", "b", "c"])?;
    let (x, low) = place(&mut a, 0..10)?;
    let high = a.region([("Area", 50..60)])?;
    watch(&mut b, 0..10)?;
    watch(&mut c, 50..60)?;
    a.unassociate_regions_for_updates(x.object, x.within([high]))?;
    assert_eq!(reflect(&mut a, &x, [&mut b, &mut c])?, [true, false]);
    a.associate_regions_for_updates(x.object, x.within([high]))?;
    c.hears([discovery(x.object, VEHICLE)]);
    assert_eq!(reflect(&mut a, &x, [&mut b, &mut c])?, [true, true]);
    a.unassociate_regions_for_updates(x.object, x.within([low]))?;
    a.associate_regions_for_updates(x.object, x.within([]))?;
    assert_eq!(reflect(&mut a, &x, [&mut b, &mut c])?, [false, true]);
    a.unassociate_regions_for_updates(x.object, x.within([high]))?;
    assert_eq!(reflect(&mut a, &x, [&mut b, &mut c])?, [true, true]);
}

#[apply(scenario)]
fn an_association_counts_only_while_its_maker_owns_the_attribute(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    let [mut low, mut high] = rti.federation().join(["low", "high"])?;
    watch(&mut low, 0..10)?;
    watch(&mut high, 50..60)?;
    let [of_a, of_b] = [a.region([("Area", 0..10)])?, b.region([("Area", 50..60)])?];
    a.associate_regions_for_updates(x.object, x.within([of_a]))?;
    b.associate_regions_for_updates(x.object, x.within([of_b]))?;
    assert_eq!(reflect(&mut a, &x, [&mut low, &mut high, &mut b])?, [true, false, true]);
    x.pass(&mut a, &mut b)?;
    assert_eq!(reflect(&mut b, &x, [&mut low, &mut high, &mut a])?, [false, true, true]);
    x.pass(&mut b, &mut a)?;
    assert_eq!(reflect(&mut a, &x, [&mut low, &mut high])?, [true, true]);
    a.delete_region(of_a)?;
}

#[apply(scenario)]
fn no_regions_mean_the_default_at_registration_and_nothing_in_a_subscription(rti: &Rti) {
    let [mut a, mut b, mut c] = rti.federation().join(["a", "b", "c"])?;
    a.publish(VEHICLE, ["Position"])?;
    let (class, position) = a.attributes(VEHICLE, ["Position"])?;
    let nowhere = AttributeRegions::from([(position, RegionHandleSet::default())]);
    watch(&mut b, 0..1)?;
    c.subscribe_object_class_attributes_with_regions(class, nowhere.clone(), true)?;
    a.reserve_object_instance_name("van")?;
    let van = a.register_object_instance_with_name_and_regions(class, nowhere, "van")?;
    b.hears([discovery(van, VEHICLE)]);
    c.hears_nothing();
}

#[apply(scenario)]
fn each_kind_of_unsubscribing_leaves_the_other_kind(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let ((x, _), region) = (place(&mut a, 0..10)?, watch(&mut b, 0..10)?);
    let class = b.get_object_class_handle(VEHICLE)?;
    b.subscribe(VEHICLE, ["Position"])?;
    a.update(x.object, [("Position", "once")])?;
    b.hears([discovery(x.object, VEHICLE), reflection(x.object, [("Position", "once")])]);
    b.unsubscribe_object_class(class)?;
    assert_eq!(reflect(&mut a, &x, [&mut b])?, [true]);
    b.subscribe(VEHICLE, ["Position"])?;
    b.unsubscribe_object_class_attributes_with_regions(class, x.within([region]))?;
    assert_eq!(reflect(&mut a, &x, [&mut b])?, [true]);
    b.unsubscribe(VEHICLE, ["Position"])?;
    assert_eq!(reflect(&mut a, &x, [&mut b])?, [false]);
}

#[apply(scenario)]
fn an_update_is_split_by_the_regions_of_its_attributes(rti: &Rti) {
    let [mut a, mut b] =
        rti.federation().switch(Switch::ConveyRegionDesignatorSets, true).join(["a", "b"])?;
    b.subscribe(VEHICLE, ["Position", "Callsign"])?;
    let (x, region) = place(&mut a, 0..10)?;
    let (values, sent) =
        ([("Position", "p"), ("Callsign", "c")], [extent(&mut a, [("Area", 0..10)])?]);
    a.update(x.object, values)?;
    let callsign = Share::of(&mut a, x.object, "Callsign")?;
    a.associate_regions_for_updates(x.object, callsign.within([region]))?;
    a.update(x.object, values)?;
    b.hears([
        discovery(x.object, VEHICLE),
        reflection(x.object, [values[1]]).conveying(Some(&[])),
        reflection(x.object, [values[0]]).conveying(Some(&sent)),
        reflection(x.object, values).conveying(Some(&sent)),
    ]);
}

#[apply(scenario)]
fn a_queued_update_goes_by_where_the_object_was_when_it_was_sent(rti: &Rti) {
    let [mut a, mut b] = rti.federation().timed(1).join(["a", "b"])?;
    let ((x, region), _) = (place(&mut a, 0..10)?, watch(&mut b, 0..10)?);
    a.update_at(5, x.object, [("Position", "near")])?;
    a.move_region(region, [("Area", 50..60)])?;
    a.update_at(3, x.object, [("Position", "far")])?;
    a.time_advance_request(5)?;
    b.time_advance_request(5)?;
    b.hears([
        discovery(x.object, VEHICLE),
        reflection(x.object, [("Position", "near")]).at(5),
        grant(5),
    ]);
}

#[apply(scenario)]
fn a_request_with_regions_asks_only_for_what_overlaps(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let [(near, _), (far, _)] = [place(&mut a, 0..10)?, place(&mut a, 50..60)?];
    let both = near.and(&Share::of(&mut a, near.object, "Callsign")?);
    let (class, region) = (b.get_object_class_handle(VEHICLE)?, b.region([("Area", 9..50)])?);
    b.request_attribute_value_update_with_regions(class, both.within([]), "none")?;
    b.request_attribute_value_update_with_regions(class, both.within([region]), "b")?;
    let far_callsign = Share::of(&mut a, far.object, "Callsign")?;
    a.hears([both.to_provide("b"), far_callsign.to_provide("b")]);
}

#[apply(scenario)]
fn a_subclass_has_the_dimensions_of_its_superclass(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(GLIDER, ["Position"])?;
    let ((class, position), region) =
        (a.attributes(GLIDER, ["Position"])?, a.region([("Area", 0..10)])?);
    a.reserve_object_instance_name("kite")?;
    let kite =
        a.register_object_instance_with_name_and_regions(class, [(position, [region])], "kite")?;
    a.flush()?;
    let watched = watch(&mut b, 10..20)?;
    b.hears_nothing();
    b.move_region(watched, [("Area", 9..20)])?;
    b.hears([discovery(kite, VEHICLE)]);
}

#[apply(scenario)]
fn a_further_region_concerns_the_objects_in_it_and_what_it_adds_of_the_default_region(rti: &Rti) {
    let [mut a, mut b] =
        rti.federation().switch(Switch::AttributeScopeAdvisory, true).join(["a", "b"])?;
    let [(low, _), (high, _)] = [place(&mut a, 0..10)?, place(&mut a, 50..60)?];
    let (class, first) = (b.get_object_class_handle(VEHICLE)?, watch(&mut b, 20..30)?);
    let second = watch(&mut b, 55..70)?;
    b.hears([discovery(high.object, VEHICLE), high.in_scope()]);

    let [low_name, high_name] =
        [low, high.clone()].map(|it| Share::of(&mut a, it.object, "Callsign"));
    let (low_name, high_name) = (low_name?, high_name?);
    for region in [first, second] {
        b.subscribe_object_class_attributes_with_regions(class, low_name.within([region]), true)?;
    }
    b.hears([discovery(low_name.object, VEHICLE), low_name.in_scope(), high_name.in_scope()]);
    b.unsubscribe_object_class_attributes_with_regions(
        class,
        high.and(&high_name).within([second]),
    )?;
    a.update(high.object, [("Position", "p"), ("Callsign", "c")])?;
    b.hears([high.out_of_scope(), reflection(high.object, [("Callsign", "c")])]);
}

#[apply(scenario)]
fn a_region_without_dimensions_meets_no_object_from_either_side(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(VEHICLE, ["Position"])?;
    let (class, position) = a.attributes(VEHICLE, ["Position"])?;
    let [sent, heard] = [a.region([])?, b.region([])?];
    a.register_object_instance_with_regions(class, [(&position, [sent])])?;
    let everywhere = a.register(VEHICLE)?;
    b.subscribe_object_class_attributes_with_regions(class, [(&position, [heard])], true)?;
    b.hears_nothing();
    watch(&mut b, 0..1)?;
    b.subscribe(VEHICLE, ["Position"])?;
    b.hears([discovery(everywhere, VEHICLE)]);
}
