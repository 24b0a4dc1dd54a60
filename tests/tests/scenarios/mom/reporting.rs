//! Reports of services and of exceptions.

use super::*;
use crate::saves::do_their_part;

const INVOCATIONS: &str = "HLAreportServiceInvocation";

#[apply(scenario)]
fn calls_and_callbacks_are_numbered_from_zero(rti: &Rti) {
    let [mut w, mut a] = rti.federation().join(["w", "a"])?;
    watch(&mut w, [INVOCATIONS])?;
    tell(&mut w, 2, "HLAadjust.HLAsetServiceReporting", [("HLAreportingState", words([1]))])?;
    a.time_advance_request(1)?;
    a.get_object_class_handle("Nothing").fails_with(NameNotFound);
    a.flush()?;
    let [request, grant, lookup] = messages(&mut w).try_into().unwrap();
    assert_has(
        &request,
        [
            ("HLAservice", text("TimeAdvanceRequest")),
            ("HLAserviceType", vec![0, 4]),
            ("HLAserialNumber", words([0])),
        ],
    );
    assert_has(&grant, [("HLAservice", text("TimeAdvanceGrant")), ("HLAserialNumber", words([1]))]);
    let arguments = [words([1, 53]), text("name"), text("\"Nothing\"")].concat();
    assert_has(
        &lookup,
        [
            ("HLAsuccessIndicator", words([0])),
            ("HLAsuppliedArguments", arguments),
            ("HLAserviceType", vec![0, 6]),
        ],
    );

    watch(&mut a, [INVOCATIONS]).fails_with(FederateServiceInvocationsAreBeingReportedViaMOM);
    w.set_service_reporting_switch(true).fails_with(ReportServiceInvocationsAreSubscribed);
}

#[apply(scenario)]
fn service_reports_are_sent_to_their_group(rti: &Rti) {
    let [mut w, mut a] = rti.federation().join(["w", "a"])?;
    let class = w.get_interaction_class_handle(format!("{FEDERATE}.HLAreport.{INVOCATIONS}"))?;
    let declarations = w.region([("HLAfederate", 2..3), ("HLAserviceGroup", 1..2)])?;
    w.subscribe_interaction_class_with_regions(class, [declarations], true)?;
    a.set_service_reporting_switch(true)?;
    a.publish_interaction("Ping")?;
    a.time_advance_request(1)?;
    let [report] = messages(&mut w).try_into().unwrap();
    assert_has(&report, [("HLAservice", text("PublishInteractionClass"))]);
}

#[apply(scenario)]
fn exceptions_are_reported_wherever_they_are_raised(rti: &Rti) {
    let [mut w, mut a] = rti.federation().join(["w", "a"])?;
    watch(&mut w, ["HLAreportException"])?;
    a.get_federate_handle("x").fails_with(NameNotFound);
    tell(&mut w, 2, "HLAadjust.HLAsetSwitches", [("HLAexceptionReporting", words([1]))])?;
    a.get_federate_handle("x").fails_with(NameNotFound);
    a.send("Ping").fails_with(InteractionClassNotPublished);
    a.flush()?;
    let [by_the_rti, by_the_sdk] = messages(&mut w).try_into().unwrap();
    assert_has(&by_the_rti, [("HLAexception", text("NameNotFound: no member is called \"x\""))]);
    assert_has(&by_the_sdk, [("HLAservice", text("SendInteraction"))]);
}

/// The federate and the service of each report that has come.
fn services(watcher: &mut Actor) -> Vec<(u8, String)> {
    let mut heard = watcher.heard();
    heard.retain(|it| matches!(it, ReceiveInteraction { .. }));
    let reports = heard.iter().map(|it| values(watcher, it));
    reports.map(|it| (it["HLAfederate"][7], read_text(&it["HLAservice"]))).collect()
}

#[apply(scenario)]
fn reports_follow_a_federate_to_the_handle_and_the_switch_that_a_restore_gives_it(rti: &Rti) {
    let report = |mut w: Actor, mut a: Actor| {
        watch(&mut w, [INVOCATIONS]).and(a.set_service_reporting_switch(true)).map(|()| [w, a])
    };
    let [w, a] = rti.federation().join(["w", "a"])?;
    let mut old = report(w, a)?;
    old[0].request_federation_save("s")?;
    old.iter_mut().for_each(|it| drop(it.heard()));
    do_their_part(old.each_mut())?;
    old[1].hears([FederationSaved {}]);
    drop(old);

    for reported_before in [true, false] {
        rti.connect("operator")?.destroy_federation_execution(Federation::NAME)?;
        let [a, w] = rti.federation().join(["a", "w"])?;
        let [mut w, mut a] = if reported_before { report(w, a)? } else { [w, a] };
        w.request_federation_restore("s")?;
        assert!(matches!(a.next_callback_within(PATIENCE)?, Some(FederationRestoreBegun {})));
        for member in [&mut w, &mut a] {
            member.heard();
            member.federate_restore_complete()?;
        }
        a.hears([FederationRestored {}]);
        let last = ["FederateRestoreComplete", "FederationRestored"].map(|it| (2, it.to_owned()));
        let reports = services(&mut w);
        assert!(reports.ends_with(&last[usize::from(!reported_before)..]), "{reports:?}");
    }
}

#[apply(scenario)]
fn a_federate_is_reported_from_its_join_to_its_resignation(rti: &Rti) {
    let federation = rti.federation().switch(Switch::ServiceReporting, true);
    let mut w = federation.member("w")?;
    w.set_service_reporting_switch(false)?;
    w.register_federation_synchronization_point("p", "")?;
    watch(&mut w, [INVOCATIONS])?;
    let mut a = federation.member("a")?;
    let (class, attributes) = w.attributes(FEDERATION, ["HLAautoProvide"])?;
    a.subscribe_object_class_attributes(class, &attributes)?;
    a.heard();
    a.query_attribute_ownership(object_of(0), attributes)?;
    steer(&mut w, 2, "enableAsynchronousDelivery", [])?;
    a.resign_federation_execution(NoAction)?;
    let expected = [
        "JoinFederationExecution",
        "AnnounceSynchronizationPoint",
        "SubscribeObjectClassAttributes",
        "DiscoverObjectInstance",
        "QueryAttributeOwnership",
        "AttributeIsOwnedByRTI",
        "EnableAsynchronousDelivery",
        "ResignFederationExecution",
    ];
    assert_eq!(services(&mut w), expected.map(|it| (2, it.to_owned())));
}

#[apply(scenario)]
fn each_federate_has_its_own_numbers_and_a_result_is_reported(rti: &Rti) {
    let [mut w, mut a, mut b] = rti.federation().join(["w", "a", "b"])?;
    watch(&mut w, [INVOCATIONS])?;
    a.set_service_reporting_switch(true)?;
    b.set_service_reporting_switch(true)?;
    a.get_federate_name(w.handle())?;
    b.get_federate_name(w.handle())?;
    a.set_service_reporting_switch(false)?;
    a.get_federate_name(w.handle())?;
    let reports = messages(&mut w);
    let numbers = reports.iter().map(|it| (it["HLAfederate"][7], it["HLAserialNumber"][3]));
    assert_eq!(Vec::from_iter(numbers), [(2, 0), (3, 0), (2, 1)]);
    let result = [words([53]), text("result"), text("\"w\"")].concat();
    assert_has(&reports[0], [("HLAreturnedArgument", result), ("HLAexception", text(""))]);
}
