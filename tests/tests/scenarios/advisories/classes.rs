//! Telling publishers whether anybody wants a class.

use crate::{prelude::*, regions::watch};

fn advised(rti: &Rti) -> Federation<'_> {
    let federation = rti.federation().switch(Switch::ObjectClassRelevanceAdvisory, true);
    federation.switch(Switch::InteractionRelevanceAdvisory, true)
}

#[apply(scenario)]
fn registration_is_advised_while_another_federate_wants_a_published_attribute(rti: &Rti) {
    let [mut a, mut b, mut c] = advised(rti).join(["a", "b", "c"])?;
    let (class, position) = a.attributes(VEHICLE, ["Position"])?;
    let (start, stop) =
        (StartRegistrationForObjectClass { class }, StopRegistrationForObjectClass { class });
    a.publish(VEHICLE, ["Position"])?;
    a.subscribe(VEHICLE, ["Position"])?;
    b.subscribe(VEHICLE, ["Callsign"])?;
    b.subscribe(AIRCRAFT, ["Position"])?;
    c.subscribe_object_class_attributes_passively(class, &position)?;
    a.hears_nothing();

    c.subscribe(VEHICLE, ["Position"])?;
    a.publish(VEHICLE, ["Callsign"])?;
    c.subscribe_object_class_attributes_passively(class, &position)?;
    a.hears([start.clone()]);
    a.unpublish(VEHICLE, ["Callsign"])?;
    a.hears([stop.clone()]);
    watch(&mut b, 0..1)?;
    a.hears([start]);
    b.resign_federation_execution(NoAction)?;
    a.hears([stop]);
}

#[apply(scenario)]
fn registration_goes_by_the_class_that_would_be_discovered(rti: &Rti) {
    let [mut a, mut b] = advised(rti).join(["a", "b"])?;
    let class = a.get_object_class_handle(GLIDER)?;
    let start = StartRegistrationForObjectClass { class };
    b.subscribe(VEHICLE, ["Position"])?;
    a.publish(GLIDER, ["Position"])?;
    b.subscribe(AIRCRAFT, ["Altitude"])?;
    b.unsubscribe(AIRCRAFT, ["Altitude"])?;
    a.hears([start.clone(), StopRegistrationForObjectClass { class }, start.clone()]);

    a.unpublish_object_class(class)?;
    a.publish(GLIDER, ["Position"])?;
    a.hears([start]);
}

#[apply(scenario)]
fn interactions_are_on_while_another_federate_wants_the_class_or_one_above(rti: &Rti) {
    let [mut a, mut b, mut c] = advised(rti).join(["a", "b", "c"])?;
    let (class, note) =
        (a.get_interaction_class_handle("Note.Memo")?, a.get_interaction_class_handle("Note")?);
    let region = c.region([("Channel", 0..1)])?;
    a.publish_interaction("Note.Memo")?;
    a.subscribe_interaction("Note")?;
    b.subscribe_interaction("Note.Memo.Minute")?;
    b.subscribe_interaction_class_passively(note)?;
    c.subscribe_interaction_class_with_regions(class, [region], false)?;
    a.hears_nothing();

    b.subscribe_interaction("Note")?;
    a.hears([TurnInteractionsOn { class }]);
    c.subscribe_interaction_class_with_regions(class, [region], true)?;
    b.unsubscribe_interaction("Note")?;
    a.hears_nothing();
    a.unpublish_interaction_class(class)?;
    a.publish_interaction_class(class)?;
    c.abort();
    a.hears([TurnInteractionsOn { class }, TurnInteractionsOff { class }]);
}

#[apply(scenario)]
fn changes_while_a_switch_is_off_are_lost(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
    let (class, note) =
        (a.get_object_class_handle(VEHICLE)?, a.get_interaction_class_handle("Note")?);
    let switch = |it: &mut Actor, on| {
        it.set_object_class_relevance_advisory_switch(on)?;
        it.set_interaction_relevance_advisory_switch(on)
    };
    a.publish(VEHICLE, ["Position"])?;
    // The first round starts from switches that have never been on.
    for _ in 0..2 {
        b.subscribe(VEHICLE, ["Position"])?;
        b.subscribe_interaction("Note")?;
        switch(&mut a, true)?;
        a.hears_nothing();
        b.unsubscribe(VEHICLE, ["Position"])?;
        b.unsubscribe_interaction("Note")?;
        a.hears([StopRegistrationForObjectClass { class }, TurnInteractionsOff { class: note }]);
        switch(&mut a, false)?;
    }
}
