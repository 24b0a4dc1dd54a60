//! The RTI's objects and their attributes.

use super::*;
use crate::saves::{do_their_part, restore, save, told_to_save};

#[apply(scenario)]
fn a_lost_federate_is_reported_and_its_object_removed(rti: &Rti) {
    let mut w = rti.federation().member("w")?;
    w.subscribe(FEDERATE, ["HLAfederateName"])?;
    watch(&mut w, ["HLAreportFederateLost"])?;
    let [mut a, b] = rti.federation().timed(1).join(["a", "b"])?;
    w.hears([1, 2, 3].map(|it| discovery(object_of(it), FEDERATE)));
    assert_eq!(object_count(rti), 0);
    drop(b);
    w.hears([removal(object_of(3))]);
    a.advance_to(7, PATIENCE)?;
    a.abort();
    let report = w.next_callback_within(PATIENCE)?.unwrap();
    let name = vec![0, 0, 0, 1, 0, b'a'];
    assert_has(
        &values(&w, &report),
        [("HLAfederate", words([4, 2])), ("HLAfederateName", name), ("HLAtimeStamp", time(7))],
    );
    w.hears([removal(object_of(2))]);
}

#[apply(scenario)]
fn the_rti_keeps_its_attributes_and_its_objects_are_promoted(rti: &Rti) {
    let added = "<objects><objectClass name='HLAobjectRoot'><objectClass name='HLAmanager'><objectClass name='HLAfederation'><attribute name='Motto'/></objectClass></objectClass></objectClass></objects>";
    let [mut a, mut b] = rti.federation().module(module("added.xml", added)).join(["a", "b"])?;
    b.subscribe("HLAobjectRoot", [PRIVILEGE])?;
    b.hears([1, 2, 0].map(|it| discovery(object_of(it), "HLAobjectRoot")));
    a.subscribe(FEDERATION, ["HLAautoProvide"])?;
    a.publish(FEDERATION, ["HLAautoProvide", "Motto"])?;
    a.heard();
    let (object, (_, owned)) = (object_of(0), a.attributes(FEDERATION, ["HLAautoProvide"])?);
    a.query_attribute_ownership(object, owned.clone())?;
    a.hears([AttributeIsOwnedByRti { object, attributes: owned.clone() }]);
    a.attribute_ownership_acquisition(object, owned, "")?;
    a.hears([like!(AttributeOwnershipUnavailable { .. })]);
    let (_, motto) = a.attributes(FEDERATION, ["Motto"])?;
    a.attribute_ownership_acquisition(object, motto, "")?;
    a.hears([like!(AttributeOwnershipAcquisitionNotification { .. })]);
}

#[apply(scenario)]
fn the_mom_shows_who_blocks_time(rti: &Rti) {
    let [mut a, _c] = rti.federation().exchanging(["Ping"]).timed(1).join(["a", "c"])?;
    let mut w = rti.federation().member("w")?;
    a.send_at(4, "Ping")?;
    a.time_advance_request(10)?;
    let mut state = |of| inspect(&mut w, FEDERATE, object_of(of));
    assert_has(
        &state(1)?,
        [
            ("HLAlogicalTime", time(0)),
            ("HLAlookahead", time(1)),
            ("HLAGALT", time(1)),
            ("HLAtimeManagerState", words([1])),
            ("HLAfederateName", text("a")),
        ],
    );
    assert_has(
        &state(2)?,
        [("HLAGALT", time(11)), ("HLALITS", time(4)), ("HLAtimeManagerState", words([0]))],
    );
    assert_has(
        &state(3)?,
        [
            ("HLAlookahead", words([0])),
            ("HLAtimeRegulating", words([0])),
            ("HLAautomaticResignAction", words([4])),
            ("HLAfederateHandle", words([4, 3])),
        ],
    );
}

#[apply(scenario)]
fn conditional_attributes_are_sent_when_they_change_within_their_region(rti: &Rti) {
    let [mut w, mut a, mut b] = rti.federation().join(["w", "a", "b"])?;
    let at = w.normalize_federate_handle(a.handle())?;
    let region = w.region([("HLAfederate", at..at + 1)])?;
    let (class, state) = w.attributes(FEDERATE, ["HLAtimeManagerState"])?;
    w.subscribe_object_class_attributes_with_regions(class, [(state, [region])], true)?;
    w.hears([discovery(object_of(2), FEDERATE)]);
    b.time_advance_request(1)?;
    w.become_constrained(PATIENCE)?;
    a.time_advance_request(1)?;
    w.hears_nothing();
    w.enable_asynchronous_delivery()?;
    assert_eq!(messages(&mut w), [1, 0].map(|it| named([("HLAtimeManagerState", words([it]))])));
}

#[apply(scenario)]
fn periodic_attributes_come_by_themselves_until_the_period_is_zero(rti: &Rti) {
    let [mut w, mut a] = rti.federation().join(["w", "a"])?;
    w.subscribe(FEDERATE, ["HLAlogicalTime", "HLAfederateName"])?;
    w.heard();
    a.advance_to(3, PATIENCE)?;
    w.hears_nothing();
    tell(&mut w, 2, "HLAadjust.HLAsetTiming", [("HLAreportPeriod", words([1]))])?;
    let update = w.next_callback_within(PATIENCE)?.unwrap();
    assert_eq!(values(&w, &update), named([("HLAlogicalTime", time(3))]));
    tell(&mut w, 2, "HLAadjust.HLAsetTiming", [("HLAreportPeriod", words([0]))])?;
    w.heard();
    assert_eq!(w.next_callback_within(std::time::Duration::from_millis(1200))?, None);
}

#[apply(scenario)]
fn the_federation_object_has_the_members_and_the_model(rti: &Rti) {
    let mut w = rti.federation_of([sample_module(), module("empty.xml", "")]).member("w")?;
    let all = inspect(&mut w, FEDERATION, object_of(0))?;
    let modules = [words([1]), text("sample.xml")].concat();
    assert_has(
        &all,
        [
            ("HLAfederationName", text("Exercise")),
            ("HLAFOMmoduleDesignatorList", modules),
            ("HLAlastSaveTime", words([0])),
        ],
    );
    rti.connect("a")?.join_federation_execution_with_modules(
        "a",
        "t",
        Federation::NAME,
        [extras()],
    )?;
    let [joined, left] = messages(&mut w).try_into().unwrap();
    assert_has(&joined, [("HLAfederatesInFederation", words([2, 4, 1, 4, 2]))]);
    let fdd = fom::Module::parse("fdd", read_text(&joined["HLAcurrentFDD"]).as_bytes())?;
    assert!(fdd.model().interaction_classes.contains_key("HLAinteractionRoot.Blast"));
    assert_eq!(left, named([("HLAfederatesInFederation", words([1, 4, 1]))]));
}

#[apply(scenario)]
fn a_restore_brings_back_the_counts_and_the_federations_switch(rti: &Rti) {
    let mut a = rti.federation().exchanging(["Note"]).member("a")?;
    a.send("Note")?;
    save([&mut a], "s")?;
    a.send("Note")?;
    command(
        &mut a,
        "HLAfederation.HLAadjust.HLAsetSwitches",
        named([("HLAautoProvide", words([1]))]),
    )?;
    assert!(a.get_auto_provide_switch()?);
    restore([&mut a], "s")?;
    assert!(!a.get_auto_provide_switch()?);
    assert_has(&inspect(&mut a, FEDERATE, object_of(1))?, [("HLAinteractionsSent", words([1]))]);
    assert_has(&inspect(&mut a, FEDERATION, object_of(0))?, [("HLAlastSaveName", text("s"))]);
}

#[apply(scenario)]
fn a_mim_of_2010_brings_the_datatypes_of_2010(rti: &Rti) {
    let mim =
        FomModule::new("old.xml", "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2010'/>");
    let mut w = rti.connect("w")?;
    w.create_or_join(&rti.federation().spec().mim(mim), "w", "t")?;
    watch(&mut w, ["HLAreportUpdatesSent"])?;
    tell(&mut w, 1, "HLArequest.HLArequestUpdatesSent", [])?;
    assert_has(
        &messages(&mut w)[0],
        [("HLAtransportation", text("HLAreliable")), ("HLAupdateCounts", words([0]))],
    );
    assert_has(
        &inspect(&mut w, FEDERATE, object_of(1))?,
        [("HLAautomaticResignAction", words([5]))],
    );
}

#[apply(scenario)]
fn the_rti_sends_nothing_more_to_a_full_queue_and_serves_the_others(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Ping"]).timed(1).join(["a", "b"])?;
    let mut w = rti.federation().member("w")?;
    b.subscribe(FEDERATE, ["HLAfederateName"])?;
    inspect(&mut w, FEDERATE, object_of(1))?;
    let (ping, bulk) = (a.get_interaction_class_handle("Ping")?, vec![0; 64 << 20]);
    for _ in 0..2 {
        a.step(|a| a.send_interaction_with_time(ping, ParameterValues::default(), &bulk, 9))?;
    }
    for _ in 0..2 {
        let lengths = [("HLAROlength", words([1])), ("HLATSOlength", words([2]))];
        assert_has(&inspect(&mut w, FEDERATE, object_of(2))?, lengths);
    }
    // A removal is never dropped.
    drop(a);
    assert_has(&inspect(&mut w, FEDERATE, object_of(2))?, [("HLAROlength", words([2]))]);
}

#[apply(scenario)]
fn a_save_shows_in_the_next_save_the_federates_state_and_then_the_last_save(rti: &Rti) {
    let [mut w, mut a] = rti.federation().timed(1).join(["w", "a"])?;
    w.enable_asynchronous_delivery()?;
    w.subscribe(FEDERATE, ["HLAfederateState"])?;
    w.subscribe(FEDERATION, ["HLAnextSaveName", "HLAlastSaveName"])?;
    w.heard();
    let (next, last) = (|it| ("HLAnextSaveName", text(it)), ("HLAlastSaveName", text("s")));
    let state = |it| named([("HLAfederateState", words([it]))]);
    a.request_federation_save("s")?;
    a.time_advance_request(1)?;
    assert_eq!(messages(&mut w), [named([next("s")]), state(3)]);
    w.time_advance_request(1)?;
    [&mut w, &mut a].into_iter().for_each(|it| it.hears([told_to_save("s")]));
    do_their_part([&mut w, &mut a])?;
    assert_eq!(w.next_callback_within(PATIENCE)?, Some(FederationSaved {}));
    let [first, second, third] = w.heard().try_into().unwrap();
    assert_eq!([values(&w, &first), values(&w, &second)], [state(1), named([last, next("")])]);
    assert_eq!(third, TimeAdvanceGrant { time: 1.into() });
}

#[apply(scenario)]
fn wall_time_counts_for_the_state_of_the_time_manager_since_it_was_last_told(rti: &Rti) {
    let [mut a, _idle] = rti.federation().timed(1).join(["a", "idle"])?;
    let mut w = rti.federation().member("w")?;
    a.time_advance_request(5)?;
    inspect(&mut w, FEDERATE, object_of(1))?;
    tell(&mut w, 1, "HLAadjust.HLAsetTiming", [("HLAreportPeriod", words([1]))])?;
    let update = w.next_callback_within(PATIENCE)?.unwrap();
    let periodic = values(&w, &update);
    assert_has(&periodic, [("HLAtimeGrantedTime", words([0]))]);
    assert!(periodic["HLAtimeAdvancingTime"] >= words([1000]), "{periodic:?}");
}

#[apply(scenario)]
fn bounds_are_undefined_while_nobody_regulates(rti: &Rti) {
    let all = inspect(&mut rti.federation().member("a")?, FEDERATE, object_of(1))?;
    let actor = text(Federation::FEDERATE_TYPE);
    assert_has(
        &all,
        [("HLAGALT", words([0])), ("HLALITS", words([0])), ("HLAfederateType", actor)],
    );
}
