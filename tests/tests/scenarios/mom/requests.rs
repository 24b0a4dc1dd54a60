//! Requests, and the reports that answer them.

use super::*;

#[apply(scenario)]
fn the_rti_subscribes_to_and_knows_every_command_of_both_editions(rti: &Rti) {
    let mut w = rti.federation().switch(Switch::InteractionRelevanceAdvisory, true).member("w")?;
    watch(&mut w, ["HLAreportMOMexception"])?;
    let (_a, fdd) = (rti.federation().member("a")?, w.fdd().unwrap());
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
    for _ in 0..4 {
        a.update(vehicle, [("Callsign", "d")])?;
    }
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
        assert_eq!(messages(&mut w), [(1, 5), (2, 1)].map(report));
    }
    assert_has(
        &inspect(&mut w, FEDERATE, object_of(2))?,
        [
            ("HLAupdatesSent", words([5])),
            ("HLAobjectInstancesUpdated", words([1])),
            ("HLAobjectInstancesThatCanBeDeleted", words([1])),
        ],
    );
    assert_has(
        &inspect(&mut w, FEDERATE, object_of(3))?,
        [
            ("HLAreflectionsReceived", words([6])),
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

#[apply(scenario)]
fn objects_and_interactions_are_counted_by_their_own_class(rti: &Rti) {
    let [mut w, mut a, mut b] = with_extras(rti).join(["w", "a", "b"])?;
    let (aircraft, vehicle) =
        (a.get_object_class_handle(AIRCRAFT)?, a.get_object_class_handle(VEHICLE)?);
    let (memo, note) =
        (a.get_interaction_class_handle("Note.Memo")?, a.get_interaction_class_handle("Note")?);
    a.publish(AIRCRAFT, ["Callsign"])?;
    a.publish_interaction_class(memo)?;
    a.publish_object_class_directed_interactions(aircraft, [memo])?;
    b.subscribe(VEHICLE, ["Callsign"])?;
    b.subscribe_interaction_class(note)?;
    b.subscribe_object_class_directed_interactions_universally(vehicle, [note])?;
    let [x, y, z, _] = [(); 4].map(|()| a.register(AIRCRAFT).unwrap());
    [x, x, y].into_iter().try_for_each(|it| a.update(it, [("Callsign", "c")]))?;
    (0..4).try_for_each(|_| a.send("Note.Memo"))?;
    a.send_directed_interaction(memo, x, ParameterValues::default(), "")?;
    a.delete(z)?;

    let objects =
        |count| vec![named([("HLAobjectInstanceCounts", words([1, 4, aircraft.0, count]))])];
    let interactions = |count| {
        let report = |by, counts| {
            named([("HLAtransportation", words([4, by])), ("HLAinteractionCounts", counts)])
        };
        vec![report(1, words([1, 4, memo.0, count])), report(2, words([0]))]
    };
    for (about, name, expected) in [
        (2, "ObjectInstancesThatCanBeDeleted", objects(3)),
        (
            3,
            "ObjectInstancesThatCanBeDeleted",
            vec![named([("HLAobjectInstanceCounts", words([0]))])],
        ),
        (2, "ObjectInstancesUpdated", objects(2)),
        (3, "ObjectInstancesReflected", objects(2)),
        (2, "InteractionsSent", interactions(4)),
        (3, "InteractionsReceived", interactions(4)),
        (2, "DirectedInteractionsSent", interactions(1)),
        (3, "DirectedInteractionsReceived", interactions(1)),
    ] {
        watch(&mut w, [&format!("HLAreport{name}")])?;
        assert_eq!(ask(&mut w, about, name, [])?, expected, "{name}");
    }
    for (about, name, count) in [
        (2, "HLAobjectInstancesRegistered", 4),
        (2, "HLAobjectInstancesDeleted", 1),
        (3, "HLAobjectInstancesRemoved", 1),
        (3, "HLAinteractionsReceived", 4),
        (2, "HLAdirectedInteractionsSent", 1),
        (3, "HLAdirectedInteractionsReceived", 1),
    ] {
        assert_has(&inspect(&mut w, FEDERATE, object_of(about))?, [(name, words([count]))]);
    }

    watch(
        &mut w,
        ["HLAreportDirectedInteractionPublication", "HLAreportDirectedInteractionSubscription"],
    )?;
    let list = "HLAinteractionClassList";
    let one = |class: ObjectClassHandle, interaction: InteractionClassHandle| {
        named([
            ("HLAnumberOfClasses", words([1])),
            ("HLAobjectClass", words([4, class.0])),
            (list, words([1, 4, interaction.0])),
        ])
    };
    assert_eq!(ask(&mut w, 2, "Publications", [])?, [one(aircraft, memo)]);
    assert_eq!(ask(&mut w, 3, "Subscriptions", [])?, [one(vehicle, note)]);
    let none = named([("HLAnumberOfClasses", words([0])), (list, words([0]))]);
    assert_eq!(ask(&mut w, 3, "Publications", [])?, [none]);
}

#[apply(scenario)]
fn an_object_is_reported_as_its_federate_knows_it(rti: &Rti) {
    let [mut w, mut a, mut b] = rti.federation().join(["w", "a", "b"])?;
    watch(&mut w, ["HLAreportObjectInstanceInformation"])?;
    a.publish(AIRCRAFT, ["Callsign"])?;
    b.subscribe(VEHICLE, ["Callsign"])?;
    let object = ("HLAobjectInstance", a.register(AIRCRAFT)?.to_value());
    let ((aircraft, callsign), vehicle) =
        (a.attributes(AIRCRAFT, ["Callsign"])?, a.get_object_class_handle(VEHICLE)?);
    for (about, owned, known) in [
        (1, words([0]), None),
        (2, words([2, 4, 1, 4, callsign[0].0]), Some(aircraft)),
        (3, words([0]), Some(vehicle)),
    ] {
        let mut expected = named([object.clone(), ("HLAownedInstanceAttributeList", owned)]);
        if let Some(known) = known {
            let classes = [("HLAregisteredClass", aircraft), ("HLAknownClass", known)];
            expected.extend(named(classes.map(|(name, class)| (name, class.to_value()))));
        }
        assert_eq!(ask(&mut w, about, "ObjectInstanceInformation", [object.clone()])?, [expected]);
    }
}

#[apply(scenario)]
fn a_federates_modules_are_those_that_it_joined_with_each_once(rti: &Rti) {
    let (mut w, mut a) = (rti.federation().member("w")?, rti.connect("a")?);
    let copy = FomModule::new("copy.xml", extras().content);
    a.join_federation_execution_with_modules("a", "t", Federation::NAME, [extras(), copy])?;
    watch(&mut w, ["HLAreportFOMmoduleData"])?;
    for (index, content) in [(0, std::str::from_utf8(&extras().content)?), (1, "")] {
        let index = ("HLAFOMmoduleIndicator", words([index]));
        let expected = named([index.clone(), ("HLAFOMmoduleData", text(content))]);
        assert_eq!(ask(&mut w, 2, "FOMmoduleData", [index])?, [expected]);
    }
    let list = ("HLAFOMmoduleDesignatorList", [words([1]), text("extras.xml")].concat());
    assert_has(&inspect(&mut w, FEDERATE, object_of(2))?, [list]);
}

#[apply(scenario)]
fn a_request_must_be_published_and_its_report_goes_to_the_region_of_its_federate(rti: &Rti) {
    let [mut w, a] = rti.federation().join(["w", "a"])?;
    w.send(&format!("{FEDERATE}.HLArequest.HLArequestPublications"))
        .fails_with(InteractionClassNotPublished);
    let class = w.get_interaction_class_handle(format!(
        "{FEDERATE}.HLAreport.HLAreportInteractionPublication"
    ))?;
    let at = w.normalize_federate_handle(a.handle())?;
    let region = w.region([("HLAfederate", at..at + 1)])?;
    w.subscribe_interaction_class_with_regions(class, [region], true)?;
    assert_eq!(ask(&mut w, 1, "Publications", [])?, []);
    assert_eq!(
        ask(&mut w, 2, "Publications", [])?,
        [named([("HLAinteractionClassList", words([0]))])]
    );
}
