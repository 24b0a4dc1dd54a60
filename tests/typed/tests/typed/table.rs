//! The table of objects.

use crate::prelude::*;

/// A table with Marta in it, whose values have been sent.
fn fleet(owner: &mut Federate) -> Result<(Objects<Ferry>, ObjectInstanceHandle)> {
    let mut fleet = Objects::default();
    let ferry = fleet.insert(marta(owner)?);
    owner.update(&mut fleet[ferry])?;
    Ok((fleet, ferry))
}

#[apply(scenario)]
fn a_latecomer_gets_the_latest_values_and_follows_the_object_to_its_end(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    let (mut fleet, ferry) = fleet(&mut owner)?;
    owner.flush()?;
    let mut seen = tower.track::<Ferry>()?;
    catch_up(&mut tower, &mut owner, &mut fleet)?;
    fleet[ferry].set_position(OFFSHORE);
    owner.update(&mut fleet[ferry])?;
    catch_up(&mut owner, &mut tower, &mut seen)?;
    assert_eq!(seen[ferry], fleet[ferry]);
    assert_eq!(seen[ferry].name(), Some("Marta"));

    owner.delete_object_instance(ferry, "")?;
    catch_up(&mut owner, &mut tower, &mut seen)?;
    assert!(seen.is_empty());
}

#[apply(scenario)]
fn a_table_takes_in_subclasses_and_objects_discovered_before_it(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    tower.subscribe::<Ferry>()?;
    let mut ferry = marta(&mut owner)?;
    heard(&mut owner, &mut tower)?;

    let mut vessels = Objects::<Vessel>::default();
    owner.update(&mut ferry)?;
    catch_up(&mut owner, &mut tower, &mut vessels)?;
    assert_eq!(*vessels[ferry.handle()], **ferry);
    assert_eq!(vessels[ferry.handle()].instance_name(), ferry.instance_name());
}

#[apply(scenario)]
fn a_bad_value_leaves_the_old_one_and_spares_the_others(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    let mut seen = tower.track::<Ferry>()?;
    let (_, ferry) = fleet(&mut owner)?;
    catch_up(&mut owner, &mut tower, &mut seen)?;

    let handles = owner.handles::<Ferry>()?;
    let [name, passengers] = [Ferry::NAME, Ferry::PASSENGERS].map(|it| handles.attribute(it));
    owner.update_attribute_values(ferry, [(name, [9, 9]), (passengers, [7, 0])], "")?;
    let event = heard(&mut owner, &mut tower)?.pop().unwrap();
    assert!(tower.apply(&mut seen, &event).fails_with(CouldNotDecode).contains("\"Name\""));
    assert_eq!((seen[ferry].name(), seen[ferry].passengers()), (Some("Marta"), Some(7)));
}

#[apply(scenario)]
fn a_new_owner_goes_on_from_the_values_in_its_table(rti: &Rti) {
    let [mut first, mut second] = join(rti, ["first", "second"])?;
    let mut seen = second.track::<Ferry>()?;
    second.publish::<Ferry>()?;
    first.subscribe::<Ferry>()?;
    let (mut fleet, ferry) = fleet(&mut first)?;
    catch_up(&mut first, &mut second, &mut seen)?;

    let passengers = first.handles::<Ferry>()?.attributes([Ferry::PASSENGERS]);
    first.unconditional_attribute_ownership_divestiture(ferry, passengers, "")?;
    let passengers = second.handles::<Ferry>()?.attributes([Ferry::PASSENGERS]);
    second.attribute_ownership_acquisition(ferry, passengers, "")?;
    catch_up(&mut first, &mut second, &mut seen)?;

    let aboard = seen[ferry].passengers().unwrap();
    seen[ferry].set_passengers(aboard + 1);
    second.update(&mut seen[ferry])?;
    catch_up(&mut second, &mut first, &mut fleet)?;
    assert_eq!(fleet[ferry].passengers(), Some(13));
}

#[apply(scenario)]
fn a_request_that_is_applied_late_is_answered_with_what_is_still_owned(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    let (mut fleet, kept) = fleet(&mut owner)?;
    let sunk = fleet.insert(marta(&mut owner)?);
    owner.flush()?;
    tower.track::<Ferry>()?;
    let requests = heard(&mut tower, &mut owner)?;

    let name = owner.handles::<Ferry>()?.attributes([Ferry::NAME]);
    owner.unconditional_attribute_ownership_divestiture(kept, name, "")?;
    owner.delete_object_instance(sunk, "")?;
    for request in requests {
        owner.apply(&mut fleet, &request)?;
    }
    let expected = with(|it: &mut Ferry| it.set_passengers(12));
    assert_eq!(reflections::<Ferry>(&heard(&mut owner, &mut tower)?)?, [expected]);
}
