//! Requests, and the reports that answer them.

use super::*;

#[apply(scenario)]
fn the_rti_subscribes_to_and_knows_every_command_of_both_editions(rti: &Rti) {
    let mut w = rti.federation().switch(Switch::InteractionRelevanceAdvisory, true).member("w")?;
    watch(&mut w, ["HLAreportMOMexception"])?;
    let (_a, fdd) = (rti.federation().member("a")?, w.membership().unwrap().fdd.clone());
    let leaves = fdd
        .interaction_classes()
        .filter(|(_, it)| it.children.is_empty() && !it.name.contains("HLAreport"));
    let commands = Vec::from_iter(
        leaves.filter_map(|(class, it)| Some((class, it.name.split_once("HLAmanager.")?.1))),
    );
    assert_eq!(commands.len(), 59);
    for (class, path) in commands {
        match path.strip_prefix("HLAfederate.") {
            Some(path) => tell(&mut w, 2, path, [])?,
            None => command(&mut w, path, named([]))?,
        }
        let heard = w.heard();
        assert_eq!(heard[0], TurnInteractionsOn { class });
        for exception in &heard[1..] {
            let cause = read_text(&values(&w, exception)["HLAexception"]);
            assert!(!cause.contains("RTIinternalError"), "{cause}");
        }
    }
}

#[apply(scenario)]
fn declarations_are_reported_per_class_and_in_an_empty_form(rti: &Rti) {
    let [mut w, mut a] = rti.federation().join(["w", "a"])?;
    watch(
        &mut w,
        [
            "HLAreportObjectClassPublication",
            "HLAreportObjectClassSubscription",
            "HLAreportInteractionSubscription",
        ],
    )?;
    let of_a = ("HLAfederate", words([4, 2]));
    tell(&mut w, 2, "HLArequest.HLArequestPublications", [])?;
    assert_eq!(messages(&mut w), [named([of_a.clone(), ("HLAnumberOfClasses", words([0]))])]);

    a.publish("Beacon", ["Light"])?;
    a.subscribe("Beacon", ["Light"])?;
    a.subscribe_interaction("Ping")?;
    let ((class, light), ping) =
        (a.attributes("Beacon", ["Light"])?, a.get_interaction_class_handle("Ping")?);
    tell(&mut w, 2, "HLArequest.HLArequestPublications", [])?;
    tell(&mut w, 2, "HLArequest.HLArequestSubscriptions", [])?;
    let [published, subscribed, interactions] = messages(&mut w).try_into().unwrap();
    assert_has(
        &published,
        [
            ("HLAobjectClass", words([4, class.0])),
            ("HLAattributeList", words([2, 4, 1, 4, light[0].0])),
        ],
    );
    assert_has(
        &subscribed,
        [
            ("HLAactive", words([1])),
            ("HLAmaxUpdateRate", text("HLAdefault")),
            ("HLAnumberOfClasses", words([1])),
        ],
    );
    assert_eq!(interactions, named([of_a, ("HLAinteractionClassList", words([1, 4, ping.0, 1]))]));
}

#[apply(scenario)]
fn traffic_is_reported_per_transportation(rti: &Rti) {
    let [mut w, mut a, mut b] = rti.federation().join(["w", "a", "b"])?;
    let (vehicle, class) = (watched_vehicle(&mut a, &mut b)?, a.get_object_class_handle(VEHICLE)?);
    a.update(vehicle, [("Callsign", "c"), ("Glint", "g")])?;
    a.update(vehicle, [("Callsign", "d")])?;
    watch(&mut w, ["HLAreportUpdatesSent", "HLAreportReflectionsReceived"])?;
    for (about, request, counts) in
        [(2, "UpdatesSent", "HLAupdateCounts"), (3, "ReflectionsReceived", "HLAreflectCounts")]
    {
        tell(&mut w, about, &format!("HLArequest.HLArequest{request}"), [])?;
        let report = |(by, count)| {
            named([
                ("HLAfederate", words([4, about])),
                ("HLAtransportation", words([4, by])),
                (counts, words([1, 4, class.0, count])),
            ])
        };
        assert_eq!(messages(&mut w), [(1, 2), (2, 1)].map(report));
    }
    assert_has(
        &inspect(&mut w, FEDERATE, object_of(2))?,
        [
            ("HLAupdatesSent", words([2])),
            ("HLAobjectInstancesUpdated", words([1])),
            ("HLAobjectInstancesThatCanBeDeleted", words([1])),
        ],
    );
    assert_has(
        &inspect(&mut w, FEDERATE, object_of(3))?,
        [
            ("HLAreflectionsReceived", words([3])),
            ("HLAobjectInstancesReflected", words([1])),
            ("HLAobjectInstancesDiscovered", words([1])),
        ],
    );
}

#[apply(scenario)]
fn points_modules_and_the_mim_are_served(rti: &Rti) {
    let [mut w, _a] = rti.federation_of([sample_module()]).join(["w", "a"])?;
    w.register_federation_synchronization_point("p", "")?;
    w.register_federation_synchronization_point("q", "")?;
    w.synchronization_point_achieved("p", true)?;
    w.heard();
    let mut ask = |name: &str, parameters| -> Result<Named> {
        w.subscribe_interaction(&format!("{FEDERATION}.HLAreport.HLAreport{name}"))?;
        command(&mut w, &format!("HLAfederation.HLArequest.HLArequest{name}"), parameters)?;
        Ok(messages(&mut w).remove(0))
    };
    let labels = vec![0, 0, 0, 2, 0, 0, 0, 1, 0, b'p', 0, 0, 0, 0, 0, 1, 0, b'q'];
    assert_has(&ask("SynchronizationPoints", named([]))?, [("HLAsyncPoints", labels)]);
    let status = ask("SynchronizationPointStatus", named([("HLAsyncPointName", text("p"))]))?;
    assert_has(&status, [("HLAsyncPointFederates", words([2, 4, 1, 3, 4, 2, 2]))]);
    let first = ask("FOMmoduleData", named([("HLAFOMmoduleIndicator", words([0]))]))?;
    assert_eq!(read_text(&first["HLAFOMmoduleData"]).as_bytes(), sample_module().content);
    assert!(
        read_text(&ask("MIMdata", named([]))?["HLAMIMdata"]).contains("<name>HLAsetTiming</name>")
    );
}
