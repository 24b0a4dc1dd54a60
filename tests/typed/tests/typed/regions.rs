//! The typed services that take regions.

use crate::prelude::*;

#[apply(scenario)]
fn an_object_is_heard_while_its_region_overlaps(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    let quay = tower.create_region_at(&[("Basin", 0..10)])?;
    tower.subscribe_attributes_with_regions([Vessel::NAME], [quay])?;
    owner.publish::<Ferry>()?;
    let berth = owner.create_region_at(&[("Basin", 50..51)])?;
    let mut ferry = owner.register_with_regions([Ferry::NAME], [berth])?;

    for (name, place) in [("far", 10), ("near", 9), ("far again", 99)] {
        owner.move_region_to(berth, &[("Basin", place..place + 1)])?;
        ferry.set_name(name);
        owner.update(&mut ferry)?;
    }
    let seen = reflections::<Vessel>(&heard(&mut owner, &mut tower)?)?;
    assert_eq!(Vec::from_iter(seen.iter().map(Vessel::name)), [Some("near")]);
}

#[apply(scenario)]
fn an_interaction_is_heard_where_it_is_sent(rti: &Rti) {
    let [mut ferry, mut tower] = join(rti, ["ferry", "tower"])?;
    let quay = tower.create_region_at(&[("Basin", 0..10)])?;
    tower.subscribe_with_regions::<Hail>([quay])?;
    ferry.publish::<Hail>()?;
    for (words, range) in [("far", 10..20), ("near", 9..20)] {
        let (hail, region) = (Hail { words: Some(words.into()) }, [("Basin", range)]);
        let region = ferry.create_region_at(&region)?;
        ferry.send_with_regions(&hail, [region], "", None)?;
        ferry.send_with_regions(&hail, [region], "", Some(7.0.into()))?;
    }

    let events = heard(&mut ferry, &mut tower)?;
    let hails = events.iter().map(|event| event.interaction::<Hail>().unwrap().unwrap());
    assert_eq!(
        Vec::from_iter(hails.map(|it| (it.values.words.unwrap(), it.delivery.time()))),
        [("near".into(), None), ("near".into(), Some(7.0.into()))]
    );
}

#[apply(scenario)]
fn a_region_needs_the_models_dimensions_and_bounds(rti: &Rti) {
    let [mut tower] = join(rti, ["tower"])?;
    let cause = tower.create_region_at(&[("Basn", 0..10)]).fails_with(NameNotFound);
    assert!(cause.ends_with("did you mean \"Basin\"?"), "{cause}");
    tower.create_region_at(&[("Basin", 0..101)]).fails_with(InvalidRangeBound);
}
