//! Federates that were written for the 2010 API.

use rti_protocol::{AdvanceKind, FederateSwitch, LookupCall};

use super::*;

fn advance(kind: AdvanceKind, time: i32) -> TimeCall {
    TimeCall::RequestAdvance { kind, time: time.into() }
}

fn subscribe(
    peer: &mut Peer,
    (class, attributes): (ObjectClassHandle, AttributeHandleSet),
) -> Outcome {
    let rate = String::new();
    peer.ask(SubscribeCall::SubscribeObjectClassAttributes {
        class,
        attributes,
        active: true,
        rate,
    })??;
    Ok(())
}

#[test]
fn an_undefined_galt_holds_back_only_a_federate_of_hla_4() -> Outcome {
    for settings in [EVOLVED, ""] {
        let rti = patient_rti();
        let _native = rti.federation().switch(Switch::NonRegulatedGrant, false).member("native")?;
        let mut peer = Peer::joined(&rti, settings)?;
        peer.ask(TimeCall::EnableTimeConstrained {})??;
        peer.callback()?;
        peer.ask(advance(AdvanceKind::TimeAdvance, 5))??;
        if settings == EVOLVED {
            assert_eq!(peer.callback()?, TimeAdvanceGrant { time: 5.into() });
        }
        peer.hears_nothing()?;
    }
    Ok(())
}

#[test]
fn a_flush_ends_in_a_plain_grant_and_sets_no_optimistic_time() -> Outcome {
    let rti = patient_rti();
    let _native = rti.federation().timed(2).member("native")?;
    let mut peer = Peer::joined(&rti, EVOLVED)?;
    peer.ask(TimeCall::EnableTimeConstrained {})??;
    peer.callback()?;
    peer.ask(advance(AdvanceKind::FlushQueue, 9))??;
    assert_eq!(peer.callback()?, TimeAdvanceGrant { time: 2.into() });
    peer.ask(advance(AdvanceKind::TimeAdvance, 3))??;
    Ok(())
}

#[test]
fn the_producer_is_named_only_if_the_switch_says_so() -> Outcome {
    for conveyed in [false, true] {
        let rti = patient_rti();
        let federation = rti.federation().switch(Switch::ConveyProducingFederate, conveyed);
        let mut native = federation.member("native")?;
        let mut peer = Peer::joined(&rti, EVOLVED)?;
        subscribe(&mut peer, native.attributes(VEHICLE, ["Callsign"])?)?;
        native.publish(VEHICLE, ["Callsign"])?;
        let vehicle = native.register(VEHICLE)?;
        native.update(vehicle, [("Callsign", "c")])?;
        native.delete(vehicle)?;
        let producer = [&[0x0a, 8][..], &native.handle().to_value()].concat();
        for _ in ["discovery", "reflection", "removal"] {
            assert_eq!(peer.raw_callback()?.1.ends_with(&producer), conveyed);
        }
    }
    Ok(())
}

#[test]
fn attribute_relevance_goes_by_the_known_class() -> Outcome {
    for settings in [EVOLVED, ""] {
        let rti = patient_rti();
        let mut native = rti.federation().member("native")?;
        let mut peer = Peer::joined(&rti, settings)?;
        let switch = FederateSwitch::AttributeRelevanceAdvisory;
        peer.ask(FederationCall::SetFederateSwitch { switch, on: true })??;
        let (class, attributes) = native.attributes(AIRCRAFT, ["Callsign", "Altitude"])?;
        peer.ask(PublishCall::PublishObjectClassAttributes { class, attributes })??;
        native.subscribe(VEHICLE, ["Callsign"])?;
        let regions = AttributeRegions::default();
        peer.ask(ObjectCall::RegisterObjectInstance { class, name: None, regions, serial: 0 })??;
        assert!(matches!(peer.callback()?, TurnUpdatesOnForObjectInstance { .. }));
        native.subscribe(AIRCRAFT, ["Callsign", "Altitude"])?;
        if settings != EVOLVED {
            assert!(matches!(peer.callback()?, TurnUpdatesOnForObjectInstance { .. }));
        }
        peer.hears_nothing()?;
    }
    Ok(())
}

#[test]
fn an_eviction_is_a_lost_connection_and_the_session_stays_open() -> Outcome {
    let rti = patient_rti();
    let (_native, mut peer, class) = talking(&rti, EVOLVED)?;
    rti.evict("peer", "enough")?;
    assert_eq!(peer.callback()?, ConnectionLost { reason: "enough".into() });
    peer.ask(note(class, 0))?.fails_with(NotConnected);
    peer.exchange(|out| fedpro::put_connect(EVOLVED, &Default::default(), out))??;
    peer.ask(join("peer"))??;
    Ok(())
}

#[test]
fn exceptions_have_the_names_that_each_client_knows() -> Outcome {
    let rti = patient_rti();
    let _native = rti.federation().member("native")?;
    let sample = String::from_utf8(sample_module().content)?;
    let contradiction = FomModule::new("other.xml", sample.replace("HLAbestEffort", "HLAreliable"));
    for (settings, module, name) in [
        ("", contradiction.clone(), "InconsistentFOM"),
        (EVOLVED, contradiction, "InconsistentFDD"),
        // Pitch's Java client gives base names and URLs. Its C++ client gives paths.
        (EVOLVED, FomModule::new("bad.xml", "<"), "ErrorReadingFOM"),
        (EVOLVED, FomModule::new("foms/bad.xml", "<"), "ErrorReadingFDD"),
        (EVOLVED, FomModule::named("file://absent"), "CouldNotOpenFOM"),
        (EVOLVED, FomModule::named("absent.xml"), "CouldNotOpenFDD"),
    ] {
        let (federate_type, federation) = (String::new(), Federation::NAME.into());
        let modules = vec![module];
        let join = ExecutionCall::JoinFederationExecution {
            name: None,
            federate_type,
            federation,
            modules,
        };
        assert_eq!(Peer::dial(&rti)?.connected(settings)?.exception(join)?, name);
    }
    let unknown =
        LookupCall::GetTransportationTypeName { transportation: TransportationTypeHandle(9) };
    assert_eq!(Peer::joined(&rti, EVOLVED)?.exception(unknown)?, "InvalidTransportationType");
    Ok(())
}

#[test]
fn the_resign_directive_can_be_read_during_a_save_and_the_edition_outlasts_a_restore() -> Outcome {
    let rti = patient_rti();
    rti.connect("creator")?.create_federation_execution(&rti.federation().spec())?;
    let mut peer = Peer::joined(&rti, EVOLVED)?;
    peer.ask(SaveCall::RequestFederationSave { label: "s".into(), time: None })??;
    peer.ask(SaveCall::FederateSaveBegun {})??;
    peer.ask(FederationCall::GetAutomaticResignDirective {})??;
    peer.ask(TimeCall::QueryGalt {})?.fails_with(SaveInProgress);
    peer.ask(SaveCall::FederateSaveEnded { complete: true })??;
    while peer.callback()? != (FederationSaved {}) {}
    peer.ask(SaveCall::RequestFederationRestore { label: "s".into() })??;
    while !matches!(peer.callback()?, InitiateFederateRestore { .. }) {}
    peer.ask(SaveCall::FederateRestoreEnded { complete: true })??;
    assert_eq!(peer.callback()?, FederationRestored {});
    peer.ask(advance(AdvanceKind::FlushQueue, 1))??;
    assert_eq!(peer.callback()?, TimeAdvanceGrant { time: 1.into() });
    Ok(())
}
