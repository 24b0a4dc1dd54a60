//! Interactions that are directed at an object.

use crate::prelude::*;

fn pair(
    federate: &mut Actor,
    class: &str,
    interaction: &str,
) -> Result<(ObjectClassHandle, [InteractionClassHandle; 1])> {
    Ok((
        federate.get_object_class_handle(class)?,
        [federate.get_interaction_class_handle(interaction)?],
    ))
}

fn publish(federate: &mut Actor, class: &str, interaction: &str) -> Result<()> {
    let (class, interactions) = pair(federate, class, interaction)?;
    federate.publish_object_class_directed_interactions(class, interactions)
}

fn subscribe_as_owner(federate: &mut Actor, class: &str, interaction: &str) -> Result<()> {
    let (class, interactions) = pair(federate, class, interaction)?;
    federate.subscribe_object_class_directed_interactions(class, interactions)
}

fn subscribe_universally(federate: &mut Actor, class: &str, interaction: &str) -> Result<()> {
    let (class, interactions) = pair(federate, class, interaction)?;
    federate.subscribe_object_class_directed_interactions_universally(class, interactions)
}

fn direct(sender: &mut Actor, class: &str, target: ObjectInstanceHandle) -> Result<()> {
    let class = sender.get_interaction_class_handle(class)?;
    sender.step(|it| it.send_directed_interaction(class, target, ParameterValues::default(), ""))
}

#[apply(scenario)]
fn only_pairs_that_the_fom_lists_can_be_declared(rti: &Rti) {
    let mut a = with_extras(rti).member("a")?;
    for declare in [publish, subscribe_as_owner, subscribe_universally] {
        declare(&mut a, VEHICLE, "Pong").fails_with(InteractionClassNotDefined);
        declare(&mut a, "Beacon", "Note").fails_with(InteractionClassNotDefined);
        declare(&mut a, GLIDER, "Note")?;
    }
}

#[apply(scenario)]
fn the_sender_must_know_the_target_and_publish_the_pair_at_its_known_class(rti: &Rti) {
    let [mut a, mut b] = with_extras(rti).join(["a", "b"])?;
    a.publish(AIRCRAFT, ["Position"])?;
    let target = a.register(AIRCRAFT)?;
    publish(&mut b, AIRCRAFT, "Note")?;
    direct(&mut b, "Note", target).fails_with(ObjectInstanceNotKnown);
    b.subscribe(VEHICLE, ["Position"])?;
    b.hears([discovery(target, VEHICLE)]);
    b.publish_interaction("Note")?;
    direct(&mut b, "Note", target).fails_with(InteractionClassNotPublished);

    publish(&mut b, VEHICLE, "Note")?;
    publish(&mut b, VEHICLE, "Ping")?;
    b.send("Ping").fails_with(InteractionClassNotPublished);
    let (class, note) = pair(&mut b, VEHICLE, "Note")?;
    b.unpublish_object_class_directed_interactions_with_set(class, note)?;
    direct(&mut b, "Note", target).fails_with(InteractionClassNotPublished);
    direct(&mut b, "Ping", target)?;
    b.unpublish_object_class_directed_interactions(class)?;
    direct(&mut b, "Ping", target).fails_with(InteractionClassNotPublished);
    b.send("Note")?;
}

#[apply(scenario)]
fn it_reaches_owners_and_universal_subscribers_that_know_the_target(rti: &Rti) {
    let federation = with_extras(rti).exchanging(["Note"]);
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&federation)?;
    let mut stranger = federation.member("stranger")?;
    publish(&mut c, VEHICLE, "Note")?;
    subscribe_as_owner(&mut a, VEHICLE, "Note")?;
    subscribe_as_owner(&mut b, VEHICLE, "Note")?;
    subscribe_universally(&mut b, AIRCRAFT, "Note")?;
    subscribe_universally(&mut c, VEHICLE, "Note")?;
    subscribe_universally(&mut stranger, VEHICLE, "Note")?;
    direct(&mut c, "Note", x.object)?;
    a.hears([directed("Note", x.object).by(c.handle())]);
    b.hears_nothing();

    subscribe_universally(&mut b, VEHICLE, "Note")?;
    direct(&mut c, "Note", x.object)?;
    b.hears([directed("Note", x.object)]);
    c.hears_nothing();
    stranger.hears_nothing();
}

#[apply(scenario)]
fn it_is_promoted_and_its_subscriptions_end_singly_or_together(rti: &Rti) {
    let ([mut a, mut b, _c], [x, _]) = shared_vehicle(&with_extras(rti))?;
    let (class, [memo]) = pair(&mut b, VEHICLE, "Note.Memo")?;
    let values = [
        (b.get_parameter_handle(memo, "Data")?, "d"),
        (b.get_parameter_handle(memo, "Topic")?, "t"),
    ];
    publish(&mut b, VEHICLE, "Note.Memo")?;
    b.publish_interaction("Note.Memo")?;
    subscribe_as_owner(&mut a, VEHICLE, "Note")?;
    subscribe_as_owner(&mut a, VEHICLE, "Note.Memo")?;
    b.send("Note.Memo")?;
    let mut send = || b.step(|b| b.send_directed_interaction(memo, x.object, values, "tag"));
    send()?;
    a.unsubscribe_object_class_directed_interactions_with_set(class, [memo])?;
    send()?;
    a.unsubscribe_object_class_directed_interactions(class)?;
    send()?;
    a.hears([
        directed("Note.Memo", x.object).with([("Data", "d"), ("Topic", "t")]).tagged("tag"),
        directed("Note", x.object).with([("Data", "d")]),
    ]);
}

#[apply(scenario)]
fn it_is_ordered_and_retracted_like_any_interaction_and_ownership_counts_at_delivery(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, y]) = shared_vehicle(&with_extras(rti).timed(1))?;
    y.pass(&mut a, &mut b)?;
    publish(&mut c, VEHICLE, "Ping")?;
    subscribe_as_owner(&mut a, VEHICLE, "Ping")?;
    subscribe_as_owner(&mut b, VEHICLE, "Ping")?;
    let ping = c.get_interaction_class_handle("Ping")?;
    let mut send = |time| {
        c.send_directed_interaction_with_time(ping, x.object, ParameterValues::default(), "", time)
    };
    let [_, _, retracted] = [send(5)?, send(3)?, send(4)?];
    c.retract(retracted.unwrap())?;
    y.pass(&mut b, &mut a)?;
    for federate in [&mut a, &mut b, &mut c] {
        federate.time_advance_request(5)?;
    }
    a.hears([directed("Ping", x.object).at(3), directed("Ping", x.object).at(5), grant(5)]);
    b.hears([grant(5)]);
}
