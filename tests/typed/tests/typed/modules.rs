//! Federations that have more or less than the code was generated from.

use rti_typed_tests::tugs::{self, Tug};

use crate::prelude::*;

fn join_with_tugs(rti: &Rti) -> Outcome<Federate> {
    let mut tug = Federate::connect(rti.address())?;
    tug.join_federation_execution_with_modules("tug", "typed", "Harbour", tugs::modules())?;
    Ok(tug)
}

#[apply(scenario)]
fn a_class_can_be_used_once_its_module_has_been_added(rti: &Rti) {
    let [mut tower] = join(rti, ["tower"])?;
    tower.subscribe::<Tug>().fails_with(NameNotFound);
    let mut owner = join_with_tugs(rti)?;
    tower.subscribe::<Tug>()?;
    tower.subscribe::<Vessel>()?;

    owner.publish::<Tug>()?;
    let mut tug = owner.register::<Tug>()?;
    tug.set_name("Bo");
    tug.set_flag("SE");
    tug.set_pull(60.0);
    owner.update(&mut tug)?;
    let events = heard(&mut owner, &mut tower)?;
    assert_eq!(reflections::<Tug>(&events)?, [Tug::clone(&tug)]);
    // This `Vessel` is from before there were tugs and flags.
    assert_eq!(reflections::<Vessel>(&events)?, [with(|it: &mut Vessel| it.set_name("Bo"))]);
}

#[apply(scenario)]
fn handles_do_not_outlive_the_membership(rti: &Rti) {
    let [mut federate] = join(rti, ["rover"])?;
    let before = federate.handles::<Ferry>()?.attribute(Ferry::PASSENGERS);
    federate.resign_federation_execution(ResignAction::NoAction)?;
    federate.handles::<Ferry>().fails_with(FederateNotExecutionMember);

    federate.create_or_join(&tugs::federation("Tugs"), "rover", "typed")?;
    let handles = federate.handles::<Ferry>()?;
    let passengers = federate.get_attribute_handle(handles.class(), "Passengers")?;
    assert_eq!(handles.attribute(Ferry::PASSENGERS), passengers);
    assert_ne!(passengers, before);
}
