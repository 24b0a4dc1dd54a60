//! Reports of services and of exceptions.

use super::*;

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
