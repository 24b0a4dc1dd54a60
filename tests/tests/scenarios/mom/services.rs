//! Steering another federate.

use super::*;
use crate::saves::{saved, told_to_save};

#[apply(scenario)]
fn the_sdk_follows_calls_that_are_made_in_its_name(rti: &Rti) {
    let [mut w, mut a] = rti.federation().join(["w", "a"])?;
    let ping = w.get_interaction_class_handle("Ping")?;
    tell(
        &mut w,
        2,
        "HLAservice.HLApublishInteractionClass",
        [("HLAinteractionClass", words([4, ping.0]))],
    )?;
    tell(&mut w, 2, "HLAservice.HLAenableTimeRegulation", [("HLAlookahead", time(2))])?;
    tell(&mut w, 2, "HLAservice.HLAtimeAdvanceRequest", [("HLAtimeStamp", time(5))])?;
    a.hears([exactly(TimeRegulationEnabled { time: 0.into() }), grant(5)]);
    a.send_at(6, "Ping").fails_with(InvalidLogicalTime);
    assert!(a.send_at(7, "Ping")?.is_some());
    tell(&mut w, 2, "HLAservice.HLAresignFederationExecution", [("HLAresignAction", words([5]))])?;
    a.hears([like!(FederateResigned { .. })]);
    a.join_federation_execution("a", "again", Federation::NAME)?;
}

#[apply(scenario)]
fn a_command_that_cannot_be_obeyed_is_reported(rti: &Rti) {
    let [mut w, _a] = rti.federation().join(["w", "a"])?;
    watch(&mut w, ["HLAreportMOMexception"])?;
    tell(&mut w, 2, "HLAservice.HLAmodifyLookahead", [])?;
    tell(&mut w, 2, "HLAservice.HLAmodifyLookahead", [("HLAlookahead", words([9, 0, 1]))])?;
    tell(&mut w, 2, "HLAservice.HLAmodifyLookahead", [("HLAlookahead", time(1))])?;
    tell(&mut w, 0, "HLArequest.HLArequestPublications", [])?;
    let summary = |it: Named| {
        (it["HLAfederate"][7], it["HLAparameterError"][3], read_text(&it["HLAexception"]))
    };
    let expected = [
        (2, 1, "parameter HLAlookahead is missing"),
        (2, 1, "parameter HLAlookahead has no valid value"),
        (2, 0, "TimeRegulationIsNotEnabled: this federate is not regulating"),
        (1, 0, "InvalidFederateHandle: no member of this federation ever had handle 0"),
    ];
    assert_eq!(
        Vec::from_iter(messages(&mut w).into_iter().map(summary)),
        expected.map(|it| (it.0, it.1, it.2.to_owned()))
    );
}

#[apply(scenario)]
fn ownership_moves_without_callbacks_and_no_send_is_lost_in_silence(rti: &Rti) {
    let [mut w, mut a, mut b] = rti.federation().join(["w", "a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    b.publish(VEHICLE, ["Callsign"])?;
    let (_, callsign) = a.attributes(VEHICLE, ["Callsign"])?;
    let object = ("HLAobjectInstance", words([8, 2, 1]));
    tell(
        &mut w,
        3,
        "HLAadjust.HLAmodifyAttributeState",
        [
            object.clone(),
            ("HLAattribute", callsign[0].to_value()),
            ("HLAattributeState", words([1])),
        ],
    )?;
    a.update(vehicle, [("Callsign", "crossing")]).fails_with(AttributeNotOwned);
    a.hears([like!(CallRefused { .. })]);
    a.update(vehicle, [("Callsign", "late")]).fails_with(AttributeNotOwned);
    a.hears_nothing();
    b.hears_nothing();
    b.update(vehicle, [("Callsign", "mine")])?;

    tell(&mut w, 2, "HLAservice.HLAdeleteObjectInstance", [object])?;
    b.hears([removal(vehicle)]);
    a.update(vehicle, [("Position", "crossing")]).fails_with(ObjectInstanceNotKnown);
    a.get_object_instance_name(vehicle).fails_with(ObjectInstanceNotKnown);
}

#[apply(scenario)]
fn one_federate_can_save_for_another(rti: &Rti) {
    let [mut w, mut a] = rti.federation().join(["w", "a"])?;
    for step in ["HLAfederateSaveBegun", "HLAfederateSaveComplete"] {
        w.publish_interaction(&format!("{FEDERATE}.HLAservice.{step}"))?;
    }
    w.request_federation_save("s")?;
    w.hears([told_to_save("s")]);
    tell(&mut w, 2, "HLArequest.HLArequestPublications", []).fails_with(SaveInProgress);
    for federate in [1, 2] {
        tell(&mut w, federate, "HLAservice.HLAfederateSaveBegun", [])?;
        tell(
            &mut w,
            federate,
            "HLAservice.HLAfederateSaveComplete",
            [("HLAsuccessIndicator", words([1]))],
        )?;
    }
    a.hears([told_to_save("s"), saved()]);
}

#[apply(scenario)]
fn switching_auto_provide_on_asks_for_all_that_is_in_scope(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let object = watched_vehicle(&mut a, &mut b)?;
    for _ in 0..2 {
        command(
            &mut b,
            "HLAfederation.HLAadjust.HLAsetSwitches",
            named([("HLAautoProvide", words([1]))]),
        )?;
    }
    let (_, attributes) = a.attributes(VEHICLE, ["Position", "Callsign", "Glint"])?;
    a.hears([ProvideAttributeValueUpdate { object, attributes, tag: Tag::default() }]);
    b.subscribe(FEDERATION, ["HLAautoProvide"])?;
    b.hears([
        discovery(object_of(0), FEDERATION),
        reflection(object_of(0), [("HLAautoProvide", "\0\0\0\x01")]),
    ]);
}
