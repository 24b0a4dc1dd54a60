//! Discovery, updates, interactions and deletion.

use std::thread;

use crate::prelude::*;

#[apply(scenario)]
fn the_registrar_owns_only_what_it_published_at_the_time(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(VEHICLE, ["Position"])?;
    b.subscribe(VEHICLE, ["Position", "Callsign"])?;
    let vehicle = a.register(VEHICLE)?;
    a.publish(VEHICLE, ["Callsign"])?;
    a.update(vehicle, [("Position", "p"), ("Callsign", "c")]).fails_with(AttributeNotOwned);
    b.hears([discovery(vehicle, VEHICLE).by(a.handle())]);
}

#[apply(scenario)]
fn discovery_needs_an_owned_attribute_at_the_nearest_subscribed_class(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(AIRCRAFT, ["Position"])?;
    b.subscribe(VEHICLE, ["Position"])?;
    b.subscribe(AIRCRAFT, ["Altitude"])?;
    let aircraft = a.register(AIRCRAFT)?;
    b.hears_nothing();
    b.unsubscribe(AIRCRAFT, ["Altitude"])?;
    b.hears([discovery(aircraft, VEHICLE)]);
}

#[apply(scenario)]
fn a_late_subscriber_discovers_old_objects_but_gets_no_old_values(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(VEHICLE, ["Position"])?;
    let [deleted, vehicle] = [a.register(VEHICLE)?, a.register(VEHICLE)?];
    a.update(vehicle, [("Position", "old")])?;
    a.delete(deleted)?;
    b.subscribe(VEHICLE, ["Position"])?;
    b.subscribe(VEHICLE, ["Position", "Callsign"])?;
    b.hears([discovery(vehicle, VEHICLE)]);
}

#[apply(scenario)]
fn a_subscriber_that_joins_amid_registrations_discovers_each_object_once(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    a.publish(VEHICLE, ["Position"])?;
    let mut registered = (0..100).map(|_| a.register(VEHICLE)).collect::<Result<Vec<_>>>()?;
    let mut b = thread::scope(|scope| -> Outcome<Actor> {
        let late = scope.spawn(|| -> Result<Actor> {
            let mut b = rti.federation().member("b")?;
            b.subscribe(VEHICLE, ["Position"]).map(|()| b)
        });
        while !late.is_finished() {
            registered.push(a.register(VEHICLE)?);
        }
        Ok(late.join().unwrap()?)
    })?;
    registered.push(a.register(VEHICLE)?);
    b.hears(registered.into_iter().map(|vehicle| discovery(vehicle, VEHICLE)));
}

#[apply(scenario)]
fn an_object_is_unknown_until_its_discovery_has_been_taken(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.publish(VEHICLE, ["Position"])?;
    b.subscribe(VEHICLE, ["Position"])?;
    let vehicle = a.register(VEHICLE)?;
    b.flush()?;
    too_early(rti, b.get_object_instance_name(vehicle), ObjectInstanceNotKnown);
    too_early(rti, b.local_delete_object_instance(vehicle), ObjectInstanceNotKnown);
    b.hears([discovery(vehicle, VEHICLE)]);
    b.get_object_instance_name(vehicle)?;
}

#[apply(scenario)]
fn unsubscribing_stops_reflections_but_the_object_stays_known(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    let class = b.get_known_object_class_handle(vehicle)?;
    b.unsubscribe_object_class(class)?;
    a.update(vehicle, [("Position", "missed")])?;
    b.subscribe(VEHICLE, ["Callsign"])?;
    a.update(vehicle, [("Position", "missed")])?;
    a.update(vehicle, [("Position", "missed"), ("Callsign", "c")])?;
    b.unsubscribe_object_class(class)?;
    a.delete(vehicle)?;
    b.hears([reflection(vehicle, [("Callsign", "c")]), removal(vehicle)]);
}

#[apply(scenario)]
fn a_sender_never_hears_itself(rti: &Rti) {
    let mut a = rti.federation().exchanging(["Note", "Ping"]).timed(1).member("a")?;
    a.publish(VEHICLE, ["Position"])?;
    a.subscribe(VEHICLE, ["Position"])?;
    let vehicle = a.register(VEHICLE)?;
    a.update(vehicle, [("Position", "p")])?;
    a.send("Note")?;
    a.send_at(1, "Ping")?;
    a.delete(vehicle)?;
    a.time_advance_request(5)?;
    a.hears([grant(5)]);
}

#[apply(scenario)]
fn messages_arrive_in_sending_order_with_their_tag_and_producer(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    let (note, values) =
        (a.get_interaction_class_handle("Note")?, a.values(vehicle, [("Position", "")])?);
    a.update_attribute_values(vehicle, &values, "first")?;
    a.send_interaction(note, ParameterValues::default(), "second")?;
    a.update_attribute_values(vehicle, &values, "third")?;
    a.delete_object_instance(vehicle, "last")?;
    let expected = [
        reflection(vehicle, [("Position", "")]).tagged("first"),
        interaction("Note").tagged("second"),
        reflection(vehicle, [("Position", "")]).tagged("third"),
        removal(vehicle).tagged("last"),
    ];
    b.hears(expected.map(|message| message.by(a.handle()).via("HLAreliable")));
}

#[apply(scenario)]
fn an_update_is_split_only_where_its_attributes_travel_differently(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    let values = a.values(vehicle, [("Position", "p"), ("Callsign", "c"), ("Glint", "g")])?;
    a.update_attribute_values(vehicle, values, "tag")?;
    b.hears([
        reflection(vehicle, [("Position", "p"), ("Callsign", "c")])
            .via("HLAreliable")
            .tagged("tag"),
        reflection(vehicle, [("Glint", "g")]).via("HLAbestEffort").tagged("tag"),
    ]);
}

#[apply(scenario)]
fn only_the_owner_updates_and_deletes(rti: &Rti) {
    let [mut a, mut b, mut stranger] = rti.federation().join(["a", "b", "stranger"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    b.publish(VEHICLE, ["Position"])?;
    b.update(vehicle, [("Position", "p")]).fails_with(AttributeNotOwned);
    b.delete(vehicle).fails_with(DeletePrivilegeNotHeld);
    stranger.delete(vehicle).fails_with(ObjectInstanceNotKnown);
    let (_, light) = a.attributes("Beacon", ["Light"])?;
    a.update_attribute_values(vehicle, [(light[0], "on")], "").fails_with(AttributeNotDefined);

    let values = a.values(vehicle, [("Position", "p")])?;
    a.delete(vehicle)?;
    a.update_attribute_values(vehicle, values, "").fails_with(ObjectInstanceNotKnown);
    a.delete(vehicle).fails_with(ObjectInstanceNotKnown);
    b.hears([removal(vehicle)]);
    stranger.hears_nothing();
}

#[apply(scenario)]
fn a_local_delete_forgets_an_object_that_is_no_longer_subscribed_to(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    a.local_delete_object_instance(vehicle).fails_with(FederateOwnsAttributes);
    a.update(vehicle, [("Position", "on its way")])?;
    b.unsubscribe(VEHICLE, ["Position", "Callsign", "Glint"])?;
    b.local_delete_object_instance(vehicle)?;
    b.get_known_object_class_handle(vehicle).fails_with(ObjectInstanceNotKnown);
    a.delete(vehicle)?;
    b.hears_nothing();
}

#[apply(scenario)]
fn a_local_delete_may_cross_the_removal(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    a.delete(vehicle)?;
    b.local_delete_object_instance(vehicle).fails_with(ObjectInstanceNotKnown);
    b.hears([removal(vehicle)]);
}

#[apply(scenario)]
fn an_object_that_nobody_owns_lasts_while_somebody_knows_it(rti: &Rti) {
    let [mut a, mut b, mut late] = rti.federation().join(["a", "b", "late"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    a.resign_federation_execution(UnconditionallyDivestAttributes)?;
    late.subscribe(VEHICLE, ["Position"])?;
    late.hears_nothing();
    assert_eq!(object_count(rti), 1);
    b.local_delete_object_instance(vehicle)?;
    b.hears_nothing();
    assert_eq!(object_count(rti), 0);
}

#[apply(scenario)]
fn a_request_for_values_goes_to_the_owners_for_what_they_own(rti: &Rti) {
    let [mut a, mut b, mut asker] = rti.federation().join(["a", "b", "asker"])?;
    a.publish(VEHICLE, ["Position"])?;
    b.publish(AIRCRAFT, ["Callsign", "Altitude"])?;
    asker.publish(VEHICLE, ["Position"])?;
    asker.subscribe(VEHICLE, ["Position"])?;
    let [vehicle, aircraft, _own] =
        [a.register(VEHICLE)?, b.register(AIRCRAFT)?, asker.register(VEHICLE)?];
    a.update(vehicle, [("Position", "p")])?;
    asker.hears([discovery(vehicle, VEHICLE), reflection(vehicle, [("Position", "p")])]);

    let (class, wanted) = asker.attributes(VEHICLE, ["Position", "Callsign"])?;
    let [position, callsign] =
        ["Position", "Callsign"].map(|name| a.attributes(VEHICLE, [name]).unwrap().1);
    let provide = |object, attributes: &AttributeHandleSet, tag: &str| {
        ProvideAttributeValueUpdate { object, attributes: attributes.clone(), tag: tag.into() }
    };
    asker.request_instance_attribute_value_update(vehicle, &callsign, "unowned")?;
    asker.request_instance_attribute_value_update(vehicle, &wanted, "one")?;
    asker
        .request_instance_attribute_value_update(aircraft, &wanted, "")
        .fails_with(ObjectInstanceNotKnown);
    asker.request_class_attribute_value_update(class, &wanted, "all")?;
    a.hears([provide(vehicle, &position, "one"), provide(vehicle, &position, "all")]);
    b.hears([provide(aircraft, &callsign, "all")]);
    asker.hears_nothing();
}
