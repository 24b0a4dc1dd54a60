//! Sends that are like earlier ones, which the RTI passes on without judging them again.

use crate::{prelude::*, traffic::*};

/// Sends a burst, and asserts how much of it each of the others hears.
#[track_caller]
fn burst<const N: usize>(
    sender: &mut Actor,
    objects: &[ObjectInstanceHandle],
    attribute: &str,
    others: [(&mut Actor, usize); N],
) -> Outcome {
    let values = sender.values(objects[0], [(attribute, "v")])?;
    for &object in objects.iter().cycle().take(8) {
        sender.update_attribute_values(object, &values, "")?;
    }
    sender.flush()?;
    for (other, expected) in others {
        let heard = other.heard();
        assert_eq!(
            heard.iter().filter(|it| matches!(it, ReflectAttributeValues { .. })).count(),
            expected
        );
    }
    Ok(())
}

#[apply(scenario)]
fn each_send_of_a_burst_goes_where_it_would_have_gone_alone(rti: &Rti) {
    let [mut a, mut b, mut c] = rti.federation().join(["a", "b", "c"])?;
    let first = watched_vehicle(&mut a, &mut b)?;
    let second = a.register(VEHICLE)?;
    let both = [first, second];
    burst(&mut a, &both, "Callsign", [(&mut b, 8), (&mut c, 0)])?;

    c.subscribe(VEHICLE, ["Callsign"])?;
    burst(&mut a, &both, "Callsign", [(&mut b, 8), (&mut c, 8)])?;
    burst(&mut a, &both, "Glint", [(&mut b, 8), (&mut c, 0)])?;

    // The two objects now differ in their regions.
    let (class, callsign) = c.attributes(VEHICLE, ["Callsign"])?;
    let (near, far) = (c.region([("Area", 0..1)])?, a.region([("Area", 5..6)])?);
    c.unsubscribe(VEHICLE, ["Callsign"])?;
    c.subscribe_object_class_attributes_with_regions(class, [(&callsign, [near])], true)?;
    a.associate_regions_for_updates(second, [(&callsign, [far])])?;
    burst(&mut a, &both, "Callsign", [(&mut b, 8), (&mut c, 4)])?;

    // And now in who knows them.
    a.unassociate_regions_for_updates(second, [(&callsign, [far])])?;
    b.unsubscribe(VEHICLE, ["Position", "Callsign", "Glint"])?;
    b.local_delete_object_instance(second)?;
    burst(&mut a, &both, "Callsign", [(&mut b, 0), (&mut c, 8)])?;
    c.become_constrained(PATIENCE)?;
    burst(&mut a, &both, "Callsign", [(&mut b, 0), (&mut c, 0)])?;
}

#[apply(scenario)]
fn each_receiver_of_a_burst_gets_the_attributes_that_it_wants(rti: &Rti) {
    let [mut a, mut all, mut some] = rti.federation().join(["a", "all", "some"])?;
    let vehicle = watched_vehicle(&mut a, &mut all)?;
    some.subscribe(VEHICLE, ["Callsign"])?;
    some.heard();
    let texts = ["", "one", "the third"];
    let whole = |text| [("Position", "p"), ("Callsign", text)];
    for text in texts {
        let values = a.values(vehicle, whole(text))?;
        a.update_attribute_values(vehicle, values, text)?;
    }
    a.flush()?;
    all.hears(texts.map(|text| reflection(vehicle, whole(text)).tagged(text)));
    some.hears(texts.map(|text| reflection(vehicle, [("Callsign", text)]).tagged(text)));
}

#[test]
fn a_run_reaches_receivers_on_every_link_in_order_between_other_messages() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    let federation = rti.federation().exchanging(["Note", "Rumour"]);
    let [mut sender, mut native] = federation.join(["sender", "native"])?;
    let mut standard = rti.connect_at(format!("fedpro://{}", rti.listen()), "standard")?;
    standard.join_federation_execution("standard", "actor", Federation::NAME)?;
    standard.subscribe_interaction("Note")?;
    let (notes, rumours) = (Series::new("Note", 300)?, Series::new("Rumour", 1)?);
    for n in 0..900_u32 {
        let series = if n % 100 == 99 { &rumours } else { &notes };
        sender.send_interaction(series.class, &series.values, &n.to_be_bytes())?;
    }
    hears_series(&mut native, 900);
    sender.flush()?;
    assert!(standard.heard().iter().map(number).eq((0..900).filter(|n| n % 100 != 99)));
    Ok(())
}

#[apply(scenario)]
fn a_federation_that_grows_large_carries_on_and_can_be_destroyed(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Ping"]).timed(1).join(["a", "b"])?;
    let ping = a.get_interaction_class_handle("Ping")?;
    for _ in 0..12_000 {
        a.send_interaction_with_time(ping, ParameterValues::default(), "", 5)?;
    }
    a.time_advance_request(5)?;
    b.advance_to(5, PATIENCE)?;
    assert_eq!(b.heard().len(), 12_000);
    drop((rti.federation().member("late")?, b));
    a.resign_federation_execution(NoAction)?;
    a.destroy_federation_execution(Federation::NAME)?;
    a.create_or_join(&rti.federation().spec(), "a", "actor")?;
}
