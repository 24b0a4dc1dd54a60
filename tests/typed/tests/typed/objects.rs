//! Registering, updating and reflecting.

use crate::prelude::*;

#[apply(scenario)]
fn an_update_carries_what_has_been_set_since_the_last(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    tower.subscribe::<Ferry>()?;
    let mut ferry = marta(&mut owner)?;
    let first = Ferry::clone(&ferry);
    owner.update(&mut ferry)?;
    owner.update(&mut ferry)?;
    ferry.set_position(QUAY);
    ferry.set_position(OFFSHORE);
    owner.update(&mut ferry)?;

    let second = with(|it: &mut Ferry| it.set_position(OFFSHORE));
    assert_eq!(reflections::<Ferry>(&heard(&mut owner, &mut tower)?)?, [first, second]);
    assert_eq!((ferry.name(), ferry.route()), (Some("Marta"), None));
}

#[apply(scenario)]
fn an_untyped_federate_gets_the_bytes_that_the_fom_prescribes(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    let class = tower.get_object_class_handle("Vessel.Ferry")?;
    let name = tower.get_attribute_handle(class, "Name")?;
    let passengers = tower.get_attribute_handle(class, "Passengers")?;
    tower.subscribe_object_class_attributes(class, [name, passengers])?;
    let mut ferry = marta(&mut owner)?;
    owner.update_with(&mut ferry, "tag", None)?;

    let event = heard(&mut owner, &mut tower)?.pop().unwrap();
    let ReflectAttributeValues { values, tag, .. } = &event.callback else { panic!("{event:?}") };
    assert_eq!(*values, [(name, &b"\0\0\0\x05Marta"[..]), (passengers, &[12, 0])].into());
    assert_eq!(&**tag, b"tag");
    assert!(event.reflection::<Ferry>().fails_with(CouldNotDecode).contains("call `handles`"));
    assert_eq!(tower.handles::<Ferry>()?.decode(values)?, *ferry);
}

#[apply(scenario)]
fn an_object_answers_to_its_known_class_and_the_superclasses_even_once_it_is_gone(rti: &Rti) {
    let [mut owner, mut near, mut far] = join(rti, ["owner", "near", "far"])?;
    near.subscribe::<Ferry>()?;
    far.subscribe::<Vessel>()?;
    let mut ferry = marta(&mut owner)?;
    owner.update(&mut ferry)?;
    owner.delete_object_instance(ferry.handle(), "")?;

    for (listener, is_ferry) in [(&mut near, true), (&mut far, false)] {
        let events = heard(&mut owner, listener)?;
        let [discovery, _, removal] = &events[..] else { panic!("{events:?}") };
        assert_eq!(discovery.discovery::<Vessel>().unwrap().name, ferry.instance_name());
        assert_eq!(reflections::<Vessel>(&events)?, [with(|it: &mut Vessel| it.set_name("Marta"))]);
        assert_eq!(removal.removal::<Vessel>().unwrap().object, ferry.handle());

        assert_eq!(discovery.discovery::<Ferry>().is_some(), is_ferry);
        assert_eq!(reflections::<Ferry>(&events)?.len(), usize::from(is_ferry));
        assert_eq!(removal.removal::<Ferry>().is_some(), is_ferry);
        assert_eq!(reflections::<Buoy>(&events)?, []);
    }
}

#[apply(scenario)]
fn a_class_is_not_taken_for_one_whose_name_begins_its_own(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    tower.subscribe::<FerryBarge>()?;
    owner.publish::<FerryBarge>()?;
    owner.register::<FerryBarge>()?;
    let event = heard(&mut owner, &mut tower)?.pop().unwrap();
    assert!(event.discovery::<FerryBarge>().is_some() && event.discovery::<Ferry>().is_none());
}

#[apply(scenario)]
fn a_class_without_attributes_is_discovered_under_its_reserved_name(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    let mut buoys = tower.track::<Buoy>()?;
    owner.publish::<Buoy>()?;
    let buoy = owner.register_named::<Buoy>("North")?;
    catch_up(&mut owner, &mut tower, &mut buoys)?;
    assert_eq!(buoys[buoy.handle()].instance_name(), "North");
    tower.object::<Vessel>(buoy.handle()).fails_with(ObjectClassNotDefined);
}

#[apply(scenario)]
fn only_the_attributes_that_are_published_and_subscribed_to_arrive(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    tower.subscribe_attributes([Ferry::PASSENGERS, Ferry::ROUTE])?;
    owner.publish_attributes([Ferry::NAME, Ferry::PASSENGERS])?;
    let mut ferry = owner.register::<Ferry>()?;
    ferry.set_name("Marta");
    ferry.set_passengers(3);
    ferry.set_route(vec![QUAY]);
    owner.update(&mut ferry).fails_with(AttributeNotOwned);
    owner.update(&mut ferry)?;
    let expected = with(|it: &mut Ferry| it.set_passengers(3));
    assert_eq!(reflections::<Ferry>(&heard(&mut owner, &mut tower)?)?, [expected]);
}

#[apply(scenario)]
fn a_refused_update_keeps_its_changes_for_the_next(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    tower.subscribe_attributes([Vessel::POSITION])?;
    owner.become_regulating(2, PATIENCE)?;
    owner.publish::<Vessel>()?;
    let mut vessel = owner.register::<Vessel>()?;
    vessel.set_position(OFFSHORE);
    owner.update_at(&mut vessel, 1).fails_with(InvalidLogicalTime);
    assert!(owner.update_at(&mut vessel, 2)?.is_some());

    let event = heard(&mut owner, &mut tower)?.pop().unwrap();
    let Reflection { values, delivery, .. } = event.reflection::<Vessel>()?.unwrap();
    assert_eq!((values.position(), delivery.time()), (Some(OFFSHORE), Some(2.0.into())));
}

#[apply(scenario)]
fn a_value_that_its_datatype_cannot_hold_is_not_sent(rti: &Rti) {
    let [mut owner] = join(rti, ["owner"])?;
    let mut ferry = marta(&mut owner)?;
    ferry.set_name("Märta ⚓");
    let cause = owner.update(&mut ferry).fails_with(CouldNotEncode);
    assert!(cause.starts_with(r#"attribute "Name" of "HLAobjectRoot.Vessel.Ferry": "#), "{cause}");
}

#[apply(scenario)]
fn the_mom_can_be_read_as_types(rti: &Rti) {
    let [mut tower] = join(rti, ["tower"])?;
    let mut members = tower.track::<rti_typed_tests::mom::HLAfederate>()?;
    while members.iter().all(|member| member.hla_federate_name() != Some("tower")) {
        let event = tower.next_event()?;
        tower.apply(&mut members, &event)?;
    }
    assert_eq!(members.iter().next().unwrap().hla_time_regulating(), Some(false));
}

#[apply(scenario)]
fn an_array_that_is_longer_than_the_model_allows_is_not_sent(rti: &Rti) {
    let [mut owner] = join(rti, ["owner"])?;
    let mut ferry = marta(&mut owner)?;
    ferry.set_route(vec![QUAY; 9]);
    assert_eq!(
        owner.update(&mut ferry).fails_with(CouldNotEncode),
        r#"attribute "Route" of "HLAobjectRoot.Vessel.Ferry": its length is 9, but must be at most 8"#
    );
    ferry.set_route(vec![QUAY; 8]);
    owner.update(&mut ferry)?;
}

#[test]
fn an_object_shows_as_the_attributes_that_have_a_value() {
    let mut ferry = Ferry::default();
    ferry.set_passengers(12);
    ferry.set_name("Marta");
    assert_eq!(format!("{ferry:?}"), r#"Ferry { name: "Marta", passengers: 12 }"#);
}
