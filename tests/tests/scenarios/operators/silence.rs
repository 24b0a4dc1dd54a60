//! Why a federate hears nothing of a class.

use rti_protocol::admin::{Reason, ReasonKind, ReasonKind::*};

use super::*;
use crate::regions::{listen, place, send_within, watch};

/// Asserts all that keeps `class` from the federate `ear`: each kind, who is named, and the sentence.
#[track_caller]
fn is_silent<const N: usize>(rti: &Rti, class: &str, expected: [(ReasonKind, &str, &str); N]) {
    let silence = block_on(rti.server().directory().silence(Federation::NAME, "ear", class));
    let told =
        silence.unwrap().reasons.into_iter().map(|Reason { kind, blocked_by, explanation }| {
            (kind, blocked_by.join(" "), timeless(&explanation))
        });
    assert_eq!(
        Vec::from_iter(told),
        expected.map(|(kind, a, b)| (kind, a.to_owned(), b.to_owned()))
    );
}

#[apply(scenario)]
fn each_step_towards_a_reflection_has_its_own_reason(rti: &Rti) {
    let [mut ear, mut voice] = rti.federation().join(["ear", "voice"])?;
    let unsubscribed = "ear does not subscribe to Aircraft or to a superclass";
    let nobody = "nobody publishes Aircraft or a subclass";
    is_silent(rti, "Aircraft", [(NotSubscribed, "ear", unsubscribed), (NotPublished, "", nobody)]);

    ear.subscribe(GLIDER, ["Lift"])?;
    voice.publish(VEHICLE, ["Position"])?;
    let below = format!("{unsubscribed}, only to its subclass Glider");
    let above = format!("{nobody}; voice publishes only its superclass Vehicle");
    is_silent(rti, "Aircraft", [(NotSubscribed, "ear", &below), (NotPublished, "voice", &above)]);

    ear.subscribe(AIRCRAFT, ["Altitude"])?;
    ear.publish(AIRCRAFT, ["Altitude"])?;
    let itself = "only ear itself publishes Aircraft, and no federate hears itself";
    is_silent(rti, "Aircraft", [(NotPublished, "", itself)]);

    voice.publish(AIRCRAFT, ["Callsign"])?;
    let differ =
        "ear subscribes to Altitude of Aircraft, but voice publishes only Callsign of Aircraft";
    is_silent(rti, "Aircraft", [(AttributesDiffer, "voice", differ)]);

    let early = voice.register(AIRCRAFT)?;
    voice.publish(AIRCRAFT, ["Altitude"])?;
    let unowned = format!(
        "no other federate owns Altitude of {}; a federate owns what it published before it \
         registered the object, and what it has acquired",
        early.generated_name()
    );
    is_silent(rti, "Aircraft", [(NotOwned, "voice", &unowned)]);

    voice.delete(early)?;
    let none = "voice publishes Aircraft, but there is no object of it for ear to discover";
    is_silent(rti, "Aircraft", [(NoObjects, "voice", none)]);

    let aircraft = voice.register(AIRCRAFT)?;
    is_silent(rti, "Aircraft", [(NothingSent, "voice", "voice has sent no message of Aircraft")]);

    voice.update(aircraft, [("Callsign", "x")])?;
    let unmatched = "voice has sent 1 message of Aircraft, but none that ear subscribed to at the \
                     time; the RTI keeps nothing for later";
    is_silent(rti, "Aircraft", [(NothingMatched, "voice", unmatched)]);

    voice.update(aircraft, [("Altitude", "x")])?;
    is_silent(rti, "Aircraft", []);
}

#[apply(scenario)]
fn an_object_stays_the_class_that_it_was_discovered_as(rti: &Rti) {
    let [mut ear, mut voice] = rti.federation().join(["ear", "voice"])?;
    voice.publish(AIRCRAFT, ["Position", "Altitude"])?;
    ear.subscribe(VEHICLE, ["Position"])?;
    let aircraft = voice.register(AIRCRAFT)?.generated_name();
    ear.subscribe(AIRCRAFT, ["Altitude"])?;
    ear.unsubscribe(VEHICLE, ["Position"])?;
    let sentence = format!(
        "ear discovered {aircraft} as Vehicle, so only its subscription to Vehicle counts for that object"
    );
    is_silent(rti, AIRCRAFT, [(NotSubscribed, "ear", &sentence)]);
}

#[apply(scenario)]
fn regions_that_miss_each_other_are_shown(rti: &Rti) {
    let [mut ear, mut voice] = rti.federation().join(["ear", "voice"])?;
    let (position, region) = place(&mut voice, 50..60)?;
    watch(&mut ear, 0..10)?;
    let sentence = format!(
        "the regions do not overlap: ear subscribes in (Area 0..10), but voice updates {} in (Area 50..60)",
        position.object.generated_name()
    );
    is_silent(rti, VEHICLE, [(RegionsDisjoint, "ear voice", &sentence)]);
    voice.move_region(region, [("Area", 9..20)])?;
    voice.update(position.object, [("Position", "x")])?;
    is_silent(rti, VEHICLE, []);

    voice.publish_interaction("Note")?;
    listen(&mut ear, "Note", [("Channel", 1..2)])?;
    let channel = voice.region([("Channel", 2..3)])?;
    send_within(&mut voice, "Note", [channel])?;
    let sentence = "the regions do not overlap: ear subscribes in (Channel 1..2), but voice has regions only in (Channel 2..3)";
    is_silent(rti, "Note", [(RegionsDisjoint, "ear voice", sentence)]);
    voice.move_region(channel, [("Channel", 1..3)])?;
    send_within(&mut voice, "Note", [channel])?;
    is_silent(rti, "Note", []);
}

#[apply(scenario)]
fn held_messages_wait_for_the_listener_and_then_for_whoever_holds_it_back(rti: &Rti) {
    let [mut ear, mut voice] =
        rti.federation().exchanging(["Ping", "Note"]).timed(1).join(["ear", "voice"])?;
    voice.send_at(5, "Ping")?;
    voice.send_at(6, "Ping")?;
    voice.send("Note")?;
    let idle = "it stands at 0 and has asked for no advance";
    let pings = "2 messages of Ping are held until ear advances to time 5";
    let note =
        "1 message of Note is held until ear asks to advance or enables asynchronous delivery";
    is_silent(rti, "Ping", [(Held, "ear", &format!("{pings}; {idle}"))]);
    is_silent(rti, "Note", [(Held, "ear", &format!("{note}; {idle}"))]);

    ear.time_advance_request(10)?;
    let wait = "ear has waited for time 10: voice stands at 0 with lookahead 1 and has asked for no advance";
    is_silent(rti, "Ping", [(Held, "voice", &format!("{pings}; {wait}"))]);
    is_silent(rti, "Note", []);
}

#[apply(scenario)]
fn an_unknown_name_is_refused_and_the_mom_needs_no_publisher(rti: &Rti) {
    let mut ear = rti.federation().member("ear")?;
    let ask = |federate, class| {
        block_on(rti.server().directory().silence(Federation::NAME, federate, class))
    };
    ask("eye", "Ping").fails_with(NameNotFound);
    assert!(ask("ear", "Aircarft").unwrap_err().details().contains("did you mean"));
    assert!(ask("ear", "HLAfederate").unwrap_err().details().contains("could be"));
    ear.subscribe_interaction("HLAmanager.HLAfederate.HLAreport.HLAreportException")?;
    is_silent(rti, "HLAreportException", []);
}
