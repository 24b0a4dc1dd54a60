//! Creating, committing and deleting regions, and the coordinates that the RTI hands out.

use std::collections::BTreeSet;

use super::*;

#[apply(scenario)]
fn a_range_is_not_empty_and_lies_within_its_dimension(rti: &Rti) {
    let mut a = with_extras(rti).member("a")?;
    a.create_region([DimensionHandle(999)]).fails_with(InvalidDimensionHandle);
    let region = a.region([("X", 0..100)])?;
    let x = a.get_dimension_handle("X")?;
    for (lower, upper) in [(5, 5), (6, 5), (0, 101), (100, 101)] {
        a.set_range_bounds(region, x, lower..upper).fails_with(InvalidRangeBound);
    }
    a.move_region(region, [("Y", 0..1)]).fails_with(RegionDoesNotContainSpecifiedDimension);
    let y = a.get_dimension_handle("Y")?;
    a.get_range_bounds(region, y).fails_with(RegionDoesNotContainSpecifiedDimension);
}

#[apply(scenario)]
fn a_region_is_usable_once_every_range_is_set_and_committed(rti: &Rti) {
    let mut a = with_extras(rti).exchanging(["Blast"]).member("a")?;
    let [x, y] = [a.get_dimension_handle("X")?, a.get_dimension_handle("Y")?];
    let blast = a.get_interaction_class_handle("Blast")?;
    let (whole, region) = (a.region([("X", 0..5)])?, a.create_region([x, y])?);
    assert_eq!(a.get_dimension_handle_set(region)?, [x, y].into());
    a.set_range_bounds(whole, x, 5..9)?;
    a.set_range_bounds(region, x, 1..2)?;
    a.commit_region_modifications([whole, region]).fails_with(InvalidRegion);
    assert_eq!(a.get_range_bounds(whole, x)?, (0..5).into());

    a.set_range_bounds(region, y, 3..4)?;
    send_within(&mut a, "Blast", [region]).fails_with(InvalidRegion);
    a.subscribe_interaction_class_with_regions(blast, [region], true).fails_with(InvalidRegion);
    a.commit_region_modifications([whole, region])?;
    send_within(&mut a, "Blast", [region])?;
    assert_eq!(a.get_range_bounds(whole, x)?, (5..9).into());
}

#[apply(scenario)]
fn a_region_serves_only_its_creator_and_classes_that_have_its_dimensions(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation().exchanging(["Note"]))?;
    let [area, channel] = [a.region([("Area", 0..5)])?, a.region([("Channel", 0..5)])?];
    let (class, note) =
        (a.get_object_class_handle(VEHICLE)?, a.get_interaction_class_handle("Note")?);
    let refusals = |it: &mut Actor, [area, channel]: [RegionHandle; 2], exception| {
        send_within(it, "Note", [channel]).fails_with(exception);
        it.subscribe_interaction_class_with_regions(note, [channel], true).fails_with(exception);
        it.subscribe_object_class_attributes_with_regions(class, x.within([area]), true)
            .fails_with(exception);
        it.register_object_instance_with_regions(class, x.within([area])).fails_with(exception);
        it.associate_regions_for_updates(x.object, x.within([area])).fails_with(exception);
        it.request_attribute_value_update_with_regions(class, x.within([area]), "")
            .fails_with(exception);
    };
    refusals(&mut a, [channel, area], InvalidRegionContext);
    refusals(&mut b, [area, channel], RegionNotCreatedByThisFederate);
    b.move_region(area, [("Area", 1..2)]).fails_with(RegionNotCreatedByThisFederate);
    b.commit_region_modifications([area]).fails_with(RegionNotCreatedByThisFederate);
    b.delete_region(area).fails_with(RegionNotCreatedByThisFederate);
    a.delete_region(area)?;
    a.delete_region(channel)?;
    refusals(&mut a, [area, channel], InvalidRegion);
}

#[apply(scenario)]
fn a_region_cannot_be_deleted_while_it_is_associated_or_subscribed_with(rti: &Rti) {
    let mut a = rti.federation().exchanging(["Note"]).member("a")?;
    let (x, placed) = place(&mut a, 0..5)?;
    let (watched, heard) = (watch(&mut a, 0..5)?, listen(&mut a, "Note", [("Channel", 0..1)])?);
    send_within(&mut a, "Note", [heard])?;
    for region in [placed, watched, heard] {
        a.delete_region(region).fails_with(RegionInUseForUpdateOrSubscription);
    }
    let (class, note) =
        (a.get_object_class_handle(VEHICLE)?, a.get_interaction_class_handle("Note")?);
    a.delete(x.object)?;
    a.unsubscribe_object_class_attributes_with_regions(class, x.within([watched]))?;
    a.unsubscribe_interaction_class_with_regions(note, [heard])?;
    for region in [placed, watched, heard] {
        a.delete_region(region)?;
        a.delete_region(region).fails_with(InvalidRegion);
    }
}

#[apply(scenario)]
fn a_federates_regions_leave_with_it(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let region = watch(&mut b, 0..5)?;
    b.resign_federation_execution(NoAction)?;
    b.join_federation_execution("b", "actor", Federation::NAME)?;
    place(&mut a, 0..5)?;
    b.hears_nothing();
    b.delete_region(region).fails_with(RegionNotCreatedByThisFederate);
}

#[apply(scenario)]
fn coordinates_are_stable_distinct_and_below_their_bound(rti: &Rti) {
    use ServiceGroup::*;
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&rti.federation())?;
    let (federates, objects) = ([a.handle(), b.handle()], [x.object, b.register(VEHICLE)?]);
    let classes = [a.get_object_class_handle(VEHICLE)?, a.get_object_class_handle(GLIDER)?];
    let interactions =
        [a.get_interaction_class_handle("Ping")?, a.get_interaction_class_handle("Note")?];
    let coordinates = |it: &mut Actor| {
        [
            ("HLAfederate", federates.map(|handle| it.normalize_federate_handle(handle).unwrap())),
            (
                "HLAobjectInstance",
                objects.map(|handle| it.normalize_object_instance_handle(handle).unwrap()),
            ),
            (
                "HLAobjectClass",
                classes.map(|handle| it.normalize_object_class_handle(handle).unwrap()),
            ),
            (
                "HLAinteractionClass",
                interactions.map(|handle| it.normalize_interaction_class_handle(handle).unwrap()),
            ),
            (
                "HLAserviceGroup",
                [FederationManagement, SupportServices]
                    .map(|group| it.normalize_service_group(group).unwrap()),
            ),
        ]
    };
    assert_eq!(coordinates(&mut a), coordinates(&mut b));
    for (dimension, values) in coordinates(&mut a) {
        assert_eq!(BTreeSet::from(values).len(), 2, "{dimension}");
        for value in values {
            a.region([(dimension, value..value + 1)])?;
        }
    }
    assert_eq!(a.normalize_service_group(SupportServices)?, 6);
    b.delete(objects[1])?;
    b.normalize_object_instance_handle(objects[1]).fails_with(InvalidObjectInstanceHandle);
}
