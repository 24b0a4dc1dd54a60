//! What each interaction under `HLAservice` does.

use super::*;

type Call<'a> = &'a dyn Fn(&mut Actor) -> Result<()>;

fn instance(share: &Share) -> [(&'static str, Vec<u8>); 2] {
    let attributes = words([1, 4, share.attribute().0]);
    [("HLAobjectInstance", share.object.to_value()), ("HLAattributeList", attributes)]
}

#[apply(scenario)]
fn declarations_in_a_federates_name_equal_its_own(rti: &Rti) {
    let [mut w, _steered, mut twin] = with_extras(rti).join(["w", "steered", "twin"])?;
    for kind in ["ObjectClass", "Interaction", "DirectedInteraction"] {
        watch(
            &mut w,
            ["Publication", "Subscription"]
                .map(|it| format!("HLAreport{kind}{it}"))
                .each_ref()
                .map(|it| &**it),
        )?;
    }
    let (class, both) = w.attributes(VEHICLE, ["Position", "Callsign"])?;
    let (ping, note) =
        (w.get_interaction_class_handle("Ping")?, w.get_interaction_class_handle("Note")?);
    let (x, y) = (both[0], both[1]);
    let vehicle = || ("HLAobjectClass", words([4, class.0]));
    let attributes = |list| named([vehicle(), ("HLAattributeList", list)]);
    let directed = |list| named([vehicle(), ("HLAinteractionClassList", list)]);
    let pings = || named([("HLAinteractionClass", words([4, ping.0]))]);
    let active = |mut values: Named, on| {
        values.insert("HLAactive".into(), words([on]));
        values
    };
    let steps: [(&str, Named, Call<'_>); _] = [
        ("publishObjectClassAttributes", attributes(words([2, 4, x.0, 4, y.0])), &|it| {
            it.publish_object_class_attributes(class, [x, y])
        }),
        ("unpublishObjectClassAttributes", attributes(words([1, 4, x.0])), &|it| {
            it.unpublish_object_class_attributes(class, [x])
        }),
        ("unpublishObjectClassAttributes", named([vehicle()]), &|it| {
            it.unpublish_object_class(class)
        }),
        ("publishInteractionClass", pings(), &|it| it.publish_interaction_class(ping)),
        ("unpublishInteractionClass", pings(), &|it| it.unpublish_interaction_class(ping)),
        (
            "publishObjectClassDirectedInteractions",
            directed(words([2, 4, ping.0, 4, note.0])),
            &|it| it.publish_object_class_directed_interactions(class, [ping, note]),
        ),
        ("unpublishObjectClassDirectedInteractions", directed(words([1, 4, ping.0])), &|it| {
            it.unpublish_object_class_directed_interactions_with_set(class, [ping])
        }),
        ("unpublishObjectClassDirectedInteractions", named([vehicle()]), &|it| {
            it.unpublish_object_class_directed_interactions(class)
        }),
        ("subscribeObjectClassAttributes", active(attributes(words([1, 4, x.0])), 1), &|it| {
            it.subscribe_object_class_attributes(class, [x])
        }),
        ("subscribeObjectClassAttributes", active(attributes(words([1, 4, y.0])), 0), &|it| {
            it.subscribe_object_class_attributes_passively(class, [y])
        }),
        ("unsubscribeObjectClassAttributes", attributes(words([1, 4, x.0])), &|it| {
            it.unsubscribe_object_class_attributes(class, [x])
        }),
        ("unsubscribeObjectClassAttributes", named([vehicle()]), &|it| {
            it.unsubscribe_object_class(class)
        }),
        ("subscribeInteractionClass", active(pings(), 1), &|it| {
            it.subscribe_interaction_class(ping)
        }),
        ("subscribeInteractionClass", active(pings(), 0), &|it| {
            it.subscribe_interaction_class_passively(ping)
        }),
        ("unsubscribeInteractionClass", pings(), &|it| it.unsubscribe_interaction_class(ping)),
        (
            "subscribeObjectClassDirectedInteractions",
            directed(words([2, 4, ping.0, 4, note.0])),
            &|it| it.subscribe_object_class_directed_interactions(class, [ping, note]),
        ),
        ("unsubscribeObjectClassDirectedInteractions", directed(words([1, 4, ping.0])), &|it| {
            it.unsubscribe_object_class_directed_interactions_with_set(class, [ping])
        }),
        ("unsubscribeObjectClassDirectedInteractions", named([vehicle()]), &|it| {
            it.unsubscribe_object_class_directed_interactions(class)
        }),
    ];
    let declared = |w: &mut Actor, about| -> Result<_> {
        Ok([ask(w, about, "Publications", [])?, ask(w, about, "Subscriptions", [])?])
    };
    for (service, mut values, call) in steps {
        let before = declared(&mut w, 2)?;
        values.insert("HLAfederate".into(), words([4, 2]));
        command(&mut w, &format!("HLAfederate.HLAservice.HLA{service}"), values)?;
        call(&mut twin)?;
        let after = declared(&mut w, 2)?;
        assert_ne!(after, before, "{service}");
        assert_eq!(after, declared(&mut w, 3)?, "{service}");
    }
}

#[apply(scenario)]
fn each_service_of_time_changes_its_attribute(rti: &Rti) {
    let [mut w, mut a] = rti.federation().join(["w", "a"])?;
    for (service, lookahead, attribute, value) in [
        ("enableTimeRegulation", Some(2), "HLAtimeRegulating", words([1])),
        ("modifyLookahead", Some(3), "HLAlookahead", time(3)),
        ("disableTimeRegulation", None, "HLAtimeRegulating", words([0])),
        ("enableTimeConstrained", None, "HLAtimeConstrained", words([1])),
        ("enableAsynchronousDelivery", None, "HLAasynchronousDelivery", words([1])),
        ("disableAsynchronousDelivery", None, "HLAasynchronousDelivery", words([0])),
        ("disableTimeConstrained", None, "HLAtimeConstrained", words([0])),
    ] {
        match lookahead {
            Some(lookahead) => steer(&mut w, 2, service, [("HLAlookahead", time(lookahead))])?,
            None => steer(&mut w, 2, service, [])?,
        }
        assert_eq!(inspect(&mut w, FEDERATE, object_of(2))?[attribute], value, "{service}");
    }
    a.hears([TimeRegulationEnabled { time: 0.into() }, TimeConstrainedEnabled { time: 0.into() }]);
    a.query_lookahead().fails_with(TimeRegulationIsNotEnabled);
}

#[apply(scenario)]
fn each_kind_of_advance_can_be_requested_for_another(rti: &Rti) {
    let ping = |time| interaction("Ping").at(time);
    // With messages at 3 and 5, and more possible at 5, two requests tell the kinds apart.
    for (service, expected) in [
        ("timeAdvanceRequest", vec![]),
        ("timeAdvanceRequestAvailable", vec![ping(3), ping(5), grant(5), grant(5)]),
        ("nextMessageRequest", vec![ping(3), grant(3)]),
        ("nextMessageRequestAvailable", vec![ping(3), grant(3), ping(5), grant(5)]),
        ("flushQueueRequest", vec![ping(3), ping(5), flush_grant(3, 3), flush_grant(5, 5)]),
    ] {
        let federation = rti.federation().named(service).exchanging(["Ping"]).timed(1);
        let [mut w, mut a] = federation.join(["w", "a"])?;
        w.send_at(3, "Ping")?;
        w.send_at(5, "Ping")?;
        w.time_advance_request(4)?;
        for _ in 0..2 {
            steer(&mut w, 2, service, [("HLAtimeStamp", time(5))])?;
        }
        a.hears(expected);
    }
}

#[apply(scenario)]
fn order_and_transportation_can_be_changed_for_another(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).timed(1).join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    let callsign = Share::of(&mut a, vehicle, "Callsign")?;
    let [object, attributes] = instance(&callsign);
    let note = ("HLAinteractionClass", a.get_interaction_class_handle("Note")?.to_value());
    let order = ("HLAsendOrder", words([2]));
    steer(
        &mut b,
        1,
        "changeAttributeOrderType",
        [object.clone(), attributes.clone(), order.clone()],
    )?;
    steer(&mut b, 1, "changeInteractionOrderType", [note.clone(), order])?;
    // By handle as in 2025, and by name as in 2010.
    let [by_handle, by_name] =
        [words([4, 2]), text("HLAbestEffort")].map(|it| ("HLAtransportation", it));
    steer(&mut b, 1, "requestAttributeTransportationTypeChange", [object, attributes, by_handle])?;
    steer(&mut b, 1, "requestInteractionTransportationTypeChange", [note, by_name])?;
    a.hears([
        callsign.transported_by(TransportationTypeHandle::BEST_EFFORT),
        like!(ConfirmInteractionTransportationTypeChange { .. }),
    ]);
    a.update_at(1, vehicle, [("Callsign", "c")])?;
    a.send_at(2, "Note")?;
    a.time_advance_request(2)?;
    b.time_advance_request(2)?;
    let sent = [reflection(vehicle, [("Callsign", "c")]).at(1), interaction("Note").at(2)];
    b.hears(sent.map(|it| it.via("HLAbestEffort")).into_iter().chain([grant(2)]));
}

#[apply(scenario)]
fn another_can_be_made_to_divest_to_forget_and_to_achieve(rti: &Rti) {
    let ([mut a, mut b, mut c], [position, _]) = shared_vehicle(&rti.federation())?;
    steer(&mut c, 1, "unconditionalAttributeOwnershipDivestiture", instance(&position))?;
    [&mut b, &mut c].into_iter().for_each(|it| it.hears([position.offered("")]));
    a.hears_nothing();
    a.update(position.object, [("Position", "p")]).fails_with(AttributeNotOwned);

    let [object, _] = instance(&position);
    b.unsubscribe(VEHICLE, ["Position", "Callsign"])?;
    steer(&mut c, 2, "localDeleteObjectInstance", [object])?;
    b.hears_nothing();
    b.local_delete_object_instance(position.object).fails_with(ObjectInstanceNotKnown);

    a.register_federation_synchronization_point_with_set("p", "", [b.handle()])?;
    steer(&mut c, 2, "synchronizationPointAchieved", [("HLAlabel", text("p"))])?;
    b.hears([
        like!(AnnounceSynchronizationPoint { .. }),
        like!(FederationSynchronized { failed, .. } if failed.is_empty()),
    ]);
}

#[apply(scenario)]
fn a_timestamped_deletion_in_anothers_name_keeps_its_order_and_cannot_be_retracted(rti: &Rti) {
    let [mut a, mut b] = rti.federation().timed(1).join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    let privilege = Share::of(&mut a, vehicle, PRIVILEGE)?;
    a.change_order(&privilege, TimeStamp)?;
    let [object, _] = instance(&privilege);
    let tag = ("HLAtag", [words([1]), b"t".into()].concat());
    for at in [0, 5] {
        let values = [object.clone(), tag.clone(), ("HLAtimeStamp", time(at))];
        steer(&mut b, 1, "deleteObjectInstance", values)?;
    }
    a.hears_nothing();
    a.update_at(5, vehicle, [("Position", "last")])?;
    a.update_at(6, vehicle, [("Position", "late")]).fails_with(InvalidLogicalTime);
    b.flush_queue_request(5)?;
    let [last, removed, _grant] = b.heard().try_into().unwrap();
    assert!(matches!(last, ReflectAttributeValues { .. }));
    let RemoveObjectInstance { tag, delivery, .. } = removed else { panic!("heard {removed:?}") };
    let Timestamp { time, received_order, retraction } = delivery.timestamp.unwrap();
    assert_eq!((tag, time, received_order), ("t".into(), 5.into(), TimeStamp));
    a.retract(retraction.unwrap()).fails_with(InvalidMessageRetractionHandle);

    b.time_advance_request(5)?;
    a.advance_to(5, PATIENCE)?;
    a.get_object_instance_name(vehicle).fails_with(ObjectInstanceNotKnown);
    b.hears([grant(5)]);
    assert_eq!(object_count(rti), 0);
}

#[apply(scenario)]
fn a_federate_can_resign_itself_and_the_action_must_do(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    let vehicle = watched_vehicle(&mut a, &mut b)?;
    watch(&mut b, ["HLAreportMOMexception"])?;
    steer(&mut a, 1, "resignFederationExecution", [("HLAresignAction", words([5]))])?;
    let [refusal] = messages(&mut b).try_into().unwrap();
    assert!(read_text(&refusal["HLAexception"]).starts_with("FederateOwnsAttributes"));
    let service =
        "HLAinteractionRoot.HLAmanager.HLAfederate.HLAservice.HLAresignFederationExecution";
    assert_has(&refusal, [("HLAservice", text(service))]);
    steer(&mut a, 1, "resignFederationExecution", [("HLAresignAction", words([1]))])?;
    a.hears([like!(FederateResigned { .. })]);
    b.hears([removal(vehicle)]);
}
