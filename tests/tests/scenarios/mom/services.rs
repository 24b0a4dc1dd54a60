//! Steering another federate.

use super::*;
use crate::saves::{save, saved, told_to_save};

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
    // In the Federate Protocol the first send of its kind waits for its verdict.
    a.update(vehicle, [("Callsign", "first")])?;
    b.heard();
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
    a.local_delete_object_instance(vehicle).fails_with(ObjectInstanceNotKnown);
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

#[apply(scenario)]
fn one_federate_can_end_a_restore_for_another_either_way(rti: &Rti) {
    let [mut w, mut a] = rti.federation().exchanging(["Note"]).join(["w", "a"])?;
    w.publish_interaction(&format!("{FEDERATE}.HLAservice.HLAfederateRestoreComplete"))?;
    save([&mut w, &mut a], "s")?;
    let failed = FederationNotRestored { reason: RestoreFailureReason::FederateReportedFailure };
    for (success, outcome) in [(0, failed), (1, FederationRestored {})] {
        w.request_federation_restore("s")?;
        w.hears([
            like!(RequestFederationRestoreSucceeded { .. }),
            like!(FederationRestoreBegun {}),
            like!(InitiateFederateRestore { .. }),
        ]);
        w.federate_restore_complete()?;
        steer(&mut w, 2, "federateRestoreComplete", [("HLAsuccessIndicator", words([success]))])?;
        w.hears([outcome.clone()]);
        a.hears([
            like!(FederationRestoreBegun {}),
            like!(InitiateFederateRestore { .. }),
            exactly(outcome),
        ]);
        a.send("Note")?;
        w.hears([interaction("Note")]);
    }
}

#[apply(scenario)]
fn switches_are_set_all_together_or_not_at_all(rti: &Rti) {
    let [mut w, mut a] = rti.federation().join(["w", "a"])?;
    let before = inspect(&mut w, FEDERATE, object_of(2))?;
    for name in [
        "HLAobjectClassRelevanceAdvisory",
        "HLAattributeRelevanceAdvisory",
        "HLAattributeScopeAdvisory",
        "HLAinteractionRelevanceAdvisory",
        "HLAconveyRegionDesignatorSets",
        "HLAconveyProducingFederate",
        "HLAautomaticResignAction",
        "HLAexceptionReporting",
        "HLAsendServiceReportsToFile",
    ] {
        let change = [(name, words([u32::from(before[name] == words([0]))]))];
        tell(&mut w, 2, "HLAadjust.HLAsetSwitches", change.clone())?;
        assert_eq!(messages(&mut w), [named(change)]);
    }
    watch(&mut a, ["HLAreportServiceInvocation"])?;
    let both = [("HLAexceptionReporting", words([0])), ("HLAserviceReporting", words([1]))];
    tell(&mut w, 2, "HLAadjust.HLAsetSwitches", both)?;
    w.hears_nothing();
    assert!(a.get_exception_reporting_switch()? && !a.get_service_reporting_switch()?);
}

#[apply(scenario)]
fn an_attribute_is_given_only_to_a_publisher_and_never_from_the_rti(rti: &Rti) {
    let ([mut a, mut b, mut w], [position, _]) = shared_vehicle(&rti.federation())?;
    watch(&mut w, ["HLAreportMOMexception"])?;
    b.unpublish(VEHICLE, ["Position"])?;
    b.publish(FEDERATION, ["HLAautoProvide"])?;
    b.subscribe(FEDERATION, ["HLAautoProvide"])?;
    b.hears([discovery(object_of(0), FEDERATION)]);
    let of_the_rti = Share::of(&mut b, object_of(0), "HLAautoProvide")?;
    let mut set = |about, share: &Share, state| {
        let values = [
            ("HLAobjectInstance", share.object.to_value()),
            ("HLAattribute", share.attribute().to_value()),
            ("HLAattributeState", words([state])),
        ];
        tell(&mut w, about, "HLAadjust.HLAmodifyAttributeState", values).map(|()| w.heard())
    };
    let refusals = [set(2, &position, 1)?, set(2, &of_the_rti, 1)?, set(1, &of_the_rti, 1)?];
    assert!(matches!(set(1, &position, 0)?[..], [RequestAttributeOwnershipAssumption { .. }]));
    let exceptions = ["AttributeNotPublished", "AttributeNotOwned", "ObjectInstanceNotKnown"];
    for (heard, exception) in refusals.iter().zip(exceptions) {
        assert!(read_text(&values(&w, &heard[0])["HLAexception"]).starts_with(exception));
    }
    a.hears_nothing();
    assert!(!position.is_owned_by(&mut a)?);
}

#[apply(scenario)]
fn a_command_that_is_sent_to_nowhere_is_not_obeyed(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    let class = a.get_interaction_class_handle(format!("{FEDERATION}.HLAadjust.HLAsetSwitches"))?;
    a.publish_interaction_class(class)?;
    let (on, nowhere) = (a.get_parameter_handle(class, "HLAautoProvide")?, a.region([])?);
    for regions in [vec![], vec![nowhere]] {
        a.send_interaction_with_regions(class, [(on, words([1]))], regions, "")?;
    }
    assert!(!a.get_auto_provide_switch()?);
    // Without any region it has not even been sent.
    assert_has(&inspect(&mut a, FEDERATE, object_of(1))?, [("HLAinteractionsSent", words([1]))]);
}
