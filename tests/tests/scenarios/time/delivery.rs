//! In which order a message is sent and received, and what waits for an advance.

use super::*;

#[apply(scenario)]
fn a_constrained_federate_gets_nothing_between_advances_unless_it_asks(rti: &Rti) {
    let [mut a, mut b] = sender_and_receiver(talking(rti), 1)?;
    let mut c = talking(rti).member("c")?;
    a.send("Note")?;
    a.send_at(5, "Ping")?;
    c.hears([interaction("Note"), interaction("Ping").stamped(5, TimeStamp, Receive)]);
    b.hears_nothing();
    b.enable_asynchronous_delivery()?;
    b.hears([interaction("Note")]);
    b.disable_time_constrained()?;
    b.hears([interaction("Ping").stamped(5, TimeStamp, Receive)]);
}

#[apply(scenario)]
fn receive_order_messages_flow_while_a_federate_is_advancing(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    sender.send_with("Note", [("Data", "held")])?;
    receiver.time_advance_request(10)?;
    receiver.hears([interaction("Note").with([("Data", "held")])]);
    sender.send("Note")?;
    receiver.hears([interaction("Note")]);
    sender.time_advance_request(10)?;
    sender.send("Note")?;
    receiver.hears([grant(10)]);
}

#[apply(scenario)]
fn asynchronous_delivery_starts_off_and_cannot_be_set_twice(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    receiver.disable_asynchronous_delivery().fails_with(AsynchronousDeliveryAlreadyDisabled);
    receiver.enable_asynchronous_delivery()?;
    receiver.enable_asynchronous_delivery().fails_with(AsynchronousDeliveryAlreadyEnabled);
    sender.send_at(1, "Ping")?;
    sender.send("Note")?;
    receiver.hears([interaction("Note")]);
    receiver.disable_asynchronous_delivery()?;
    sender.send("Note")?;
    receiver.hears_nothing();
}

#[apply(scenario)]
fn only_reflections_interactions_and_removals_are_held(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    let vehicle = watched_vehicle(&mut sender, &mut receiver)?;
    sender.update(vehicle, [("Callsign", "x")])?;
    sender.delete(vehicle)?;
    sender.register_federation_synchronization_point("go", "")?;
    receiver.hears([AnnounceSynchronizationPoint { label: "go".into(), tag: "".into() }]);
    receiver.time_advance_request(0)?;
    receiver.hears([reflection(vehicle, [("Callsign", "x")]), removal(vehicle), grant(0)]);
}

#[apply(scenario)]
fn timestamp_order_needs_the_preference_a_regulating_sender_and_a_time(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 5)?;
    let mut free = talking(rti).member("free")?;
    receiver.enable_asynchronous_delivery()?;
    // None of these is held to the lookahead.
    assert_eq!(sender.send_at(1, "Note")?, None);
    assert_eq!(free.send_at(2, "Ping")?, None);
    sender.send("Ping")?;
    receiver.hears([
        interaction("Note").stamped(1, Receive, Receive),
        interaction("Ping").stamped(2, Receive, Receive),
        interaction("Ping"),
    ]);
}

#[apply(scenario)]
fn an_ordered_update_arrives_ordered_whoever_joined_first(rti: &Rti) {
    for names in [["sender", "receiver"], ["receiver", "sender"]] {
        let [mut sender, mut receiver] = talking(rti).named(names[0]).timed(1).join(names)?;
        if names[0] == "receiver" {
            std::mem::swap(&mut sender, &mut receiver);
        }
        let vehicle = watched_vehicle(&mut sender, &mut receiver)?;
        let sent = sender.update_at(5, vehicle, [("Position", "p")])?;
        receiver.time_advance_request(5)?;
        sender.time_advance_request(5)?;
        let update = reflection(vehicle, [("Position", "p")]).at(5);
        let with_handle = update.and("with the sender's retraction handle", move |heard, _| {
            matches!(heard, ReflectAttributeValues { delivery, .. }
                if delivery.timestamp.and_then(|stamp| stamp.retraction) == sent)
        });
        receiver.hears([with_handle, grant(5)]);
    }
}

#[apply(scenario)]
fn one_update_can_have_an_ordered_and_an_unordered_part(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    let vehicle = watched_vehicle(&mut sender, &mut receiver)?;
    receiver.time_advance_request(5)?;
    retractable(sender.update_at(5, vehicle, [("Position", "p"), ("Callsign", "c")]));
    receiver.hears([reflection(vehicle, [("Callsign", "c")]).stamped(5, Receive, Receive)]);
    sender.time_advance_request(5)?;
    receiver.hears([reflection(vehicle, [("Position", "p")]).at(5), grant(5)]);
}

#[apply(scenario)]
fn a_sender_can_change_the_order_of_its_own_messages(rti: &Rti) {
    let [mut a, mut b] = talking(rti).join(["a", "b"])?;
    a.become_regulating(1, PATIENCE)?;
    let note = a.get_interaction_class_handle("Note")?;
    a.change_interaction_order_type(note, TimeStamp)?;
    a.send_at(3, "Note")?;
    b.hears([interaction("Note").stamped(3, TimeStamp, Receive)]);

    let old = watched_vehicle(&mut a, &mut b)?;
    let (class, position) = a.attributes(VEHICLE, ["Position"])?;
    a.change_default_attribute_order_type(class, &position, Receive)?;
    let new = watched_vehicle(&mut a, &mut b)?;
    retractable(a.update_at(3, old, [("Position", "p")]));
    assert_eq!(a.update_at(3, new, [("Position", "p")])?, None);
    a.change_attribute_order_type(old, &position, Receive)?;
    a.update_at(4, old, [("Position", "p")])?;
    b.hears([
        reflection(old, [("Position", "p")]).stamped(3, TimeStamp, Receive),
        reflection(new, [("Position", "p")]).stamped(3, Receive, Receive),
        reflection(old, [("Position", "p")]).stamped(4, Receive, Receive),
    ]);
}

#[apply(scenario)]
fn subscriptions_are_applied_again_at_delivery(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    sender.publish(AIRCRAFT, ["Position", "Altitude"])?;
    sender.publish_interaction("Note.Memo")?;
    receiver.subscribe(AIRCRAFT, ["Position", "Altitude"])?;
    let aircraft = sender.register(AIRCRAFT)?;
    sender.send("Note.Memo")?;
    sender.update_at(2, aircraft, [("Position", "p"), ("Altitude", "a")])?;
    sender.update_at(3, aircraft, [("Altitude", "b")])?;
    sender.time_advance_request(5)?;

    receiver.unsubscribe(AIRCRAFT, ["Altitude"])?;
    receiver.subscribe_interaction("Note.Memo")?;
    receiver.time_advance_request(5)?;
    receiver.hears([
        discovery(aircraft, AIRCRAFT),
        interaction("Note.Memo"),
        reflection(aircraft, [("Position", "p")]).at(2),
        grant(5),
    ]);
}

#[apply(scenario)]
fn a_late_subscription_finds_queued_messages_only_if_evaluation_is_delayed(rti: &Rti) {
    for delayed in [false, true] {
        let federation = rti.federation().switch(Switch::DelaySubscriptionEvaluation, delayed);
        let [mut sender, mut receiver] =
            sender_and_receiver(federation.named(&delayed.to_string()), 1)?;
        sender.publish_interaction("Ping")?;
        sender.publish(VEHICLE, ["Position"])?;
        let vehicle = sender.register(VEHICLE)?;
        sender.send_at(2, "Ping")?;
        sender.update_at(3, vehicle, [("Position", "p")])?;
        sender.time_advance_request(5)?;

        receiver.subscribe_interaction("Ping")?;
        receiver.subscribe(VEHICLE, ["Position"])?;
        receiver.hears([discovery(vehicle, VEHICLE)]);
        receiver.time_advance_request(5)?;
        let queued = [interaction("Ping").at(2), reflection(vehicle, [("Position", "p")]).at(3)];
        receiver.hears(queued.into_iter().filter(|_| delayed).chain([grant(5)]));
    }
}

#[apply(scenario)]
fn queued_updates_outlive_their_senders_ownership(rti: &Rti) {
    let [mut sender, mut receiver] = sender_and_receiver(talking(rti), 1)?;
    let vehicle = watched_vehicle(&mut sender, &mut receiver)?;
    sender.update_at(3, vehicle, [("Position", "p")])?;
    sender.resign_federation_execution(UnconditionallyDivestAttributes)?;
    receiver.time_advance_request(5)?;
    receiver.hears([reflection(vehicle, [("Position", "p")]).at(3), grant(5)]);
}
