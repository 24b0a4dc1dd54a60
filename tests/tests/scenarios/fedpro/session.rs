//! A session's life, and what the RTI makes of calls that no SDK would send.

use std::io::Write;

use bytes::BytesMut;
use prost::encoding;

use super::*;
use crate::traffic::{Series, hears_series, number};

/// The envelope of a call with these fields.
pub fn envelope(service: u32, fields: &[u8]) -> impl FnOnce(&mut BytesMut) {
    let fields = fields.to_vec();
    move |out| encoding::bytes::encode(service, &fields, out)
}

#[test]
fn a_session_is_not_yet_a_connection() -> Outcome {
    let rti = patient_rti();
    let _native = rti.federation().member("native")?;
    let mut peer = Peer::dial(&rti)?.opened()?;
    // The four ways to connect.
    for service in 1..=4 {
        peer.ask(join("peer"))?.fails_with(NotConnected);
        peer.exchange(envelope(service, &[]))??;
        peer.exchange(envelope(service, &[]))?.fails_with(AlreadyConnected);
        peer.ask(TimeCall::QueryGalt {})?.fails_with(FederateNotExecutionMember);
        peer.ask(join("peer"))??;
        peer.exchange(fedpro::put_disconnect)?.fails_with(FederateIsExecutionMember);
        peer.ask(FederationCall::ResignFederationExecution { action: NoAction })??;
        peer.exchange(fedpro::put_disconnect)??;
    }
    Ok(())
}

#[test]
fn another_version_is_refused() -> Outcome {
    let rti = patient_rti();
    let mut peer = Peer::dial(&rti)?;
    peer.send(Kind::NewSession, &[0, 0, 0, 2])?;
    assert_eq!(peer.expect(Kind::NewSessionStatus)?, [0, 0, 0, 1]);
    assert_eq!(peer.next()?, None);
    Ok(())
}

#[test]
fn terminating_while_joined_is_a_loss_at_once_and_for_good() -> Outcome {
    let rti = patient_rti();
    let (mut native, mut peer, _) = talking(&rti, "")?;
    peer.send(Kind::Terminate, &[])?;
    peer.expect(Kind::Terminated)?;
    native.get_federate_handle("peer").fails_with(NameNotFound);
    assert_eq!(peer.resume(&rti, Number(1))?.0, 1, "an unknown session");
    Ok(())
}

#[test]
fn a_cut_in_mid_frame_loses_and_repeats_nothing_across_the_wrap() -> Outcome {
    let rti = patient_rti();
    let (mut native, mut peer, class) = talking(&rti, "")?;
    let first = Number(Number::RANGE - 5);
    peer.number = first;
    let calls = Vec::from_iter((0..20).map(|n| peer.call_frame(note(class, n))));
    peer.socket.write_all(&[&calls[..10].concat(), &calls[10][..30]].concat())?;
    hears_series(&mut native, 10);
    Series::new("Note", 3000)?.send(&mut native, 20)?;
    native.flush()?;
    for _ in 0..4 {
        peer.response()??;
    }

    // The old connection stays open, as it seems to when a network fails.
    let _old = peer.socket.try_clone()?;
    assert_eq!(peer.resume(&rti, first)?, (0, Number(4)));
    peer.socket.write_all(&calls[10..].concat())?;
    for _ in 4..20 {
        peer.response()??;
    }
    for expected in 0..20 {
        assert_eq!(number(&peer.callback()?), expected);
    }
    peer.hears_nothing()?;
    assert_eq!(Vec::from_iter(native.heard().iter().map(number)), Vec::from_iter(10..20));
    Ok(())
}

#[test]
fn a_resume_that_would_lose_a_message_is_refused_and_the_federate_is_lost() -> Outcome {
    for rti_lacks_one in [true, false] {
        let rti = patient_rti();
        let (mut native, mut peer, _) = talking(&rti, "")?;
        let early = peer.received;
        Series::new("Note", 20_000)?.send(&mut native, 3)?;
        (0..3).try_for_each(|_| peer.callback().map(drop))?;
        // This acknowledges them.
        peer.hears_nothing()?;
        let oldest = if rti_lacks_one { peer.number.next() } else { Number(1) };
        peer.received = if rti_lacks_one { peer.received } else { early };
        assert_eq!(peer.resume(&rti, oldest)?.0, 2, "the history is too short");
        // A join waits for as long as the name's fate is open.
        rti.federation().member("peer")?;
    }
    Ok(())
}

#[test]
fn no_call_with_missing_arguments_is_an_internal_error() -> Outcome {
    let rti = patient_rti();
    let _native = rti.federation().member("native")?;
    for settings in ["", EVOLVED] {
        for service in 6..=178 {
            let mut peer = Peer::joined(&rti, settings)?;
            let outcome = peer.exchange(envelope(service, &[]))?;
            // The 2010 names of exceptions decode like this.
            let is_old = |text: &str| {
                text.starts_with("InvalidTransportationType:") || text.contains("FDD:")
            };
            assert!(
                !matches!(&outcome, Err(RTIinternalError(text)) if !is_old(text)),
                "{service}: {outcome:?}"
            );
            peer.send(Kind::Terminate, &[])?;
            peer.expect(Kind::Terminated)?;
        }
    }
    Ok(())
}

#[test]
fn a_bad_call_gets_an_exception_and_a_bad_frame_ends_the_session() -> Outcome {
    let rti = patient_rti();
    let (mut native, mut peer, class) = talking(&rti, "")?;
    for (service, fields, error, cause) in [
        (999, &b""[..], RTIinternalError as fn(_) -> _, "no service 999"),
        (126, b"\x0a\x7fshort", RTIinternalError, "longer than its message"),
        (126, b"\x0a\x01\xff", RTIinternalError, "utf-8"),
        (58, &b"\x0a\0".repeat(2 << 20), RTIinternalError, "over the limit"),
        (19, b"\x08\x09", InvalidResignAction, "9 is no ResignAction"),
        (93, b"\x0a\x03\x0a\x01?", InvalidLogicalTime, "does not fit"),
        (9, b"\x1a\x04mine", CouldNotCreateLogicalTimeFactory, "\"mine\" is neither"),
    ] {
        let given = peer.exchange(envelope(service, fields))?.fails_with(error);
        assert!(given.contains(cause), "{given}");
    }
    peer.ask(note(class, 0))??;
    hears_series(&mut native, 1);

    peer.socket.write_all(&[0x7f; 24])?;
    let last = peer.callback()?;
    assert!(
        matches!(&last, ConnectionLost { reason } if reason.contains("over the limit")),
        "{last:?}"
    );
    assert_eq!(peer.next()?, None);
    native.get_federate_handle("peer").fails_with(NameNotFound);
    Ok(())
}

#[test]
fn a_federate_may_act_on_a_callback_before_it_has_responded() -> Outcome {
    let rti = patient_rti();
    let (mut native, mut peer, note_class) = talking(&rti, "")?;
    let (class, attributes) = native.attributes(VEHICLE, ["Callsign"])?;
    native.publish(VEHICLE, ["Callsign"])?;
    let object = native.register(VEHICLE)?;
    let (set, tag) = (|| attributes.clone(), Tag::default);
    peer.ask(PublishCall::PublishObjectClassAttributes { class, attributes: set() })??;
    let rate = String::new();
    peer.ask(SubscribeCall::SubscribeObjectClassAttributes {
        class,
        attributes: set(),
        active: true,
        rate,
    })??;
    peer.ask(OwnershipCall::AttributeOwnershipAcquisition {
        object,
        attributes: set(),
        tag: tag(),
    })??;
    native.unconditional_attribute_ownership_divestiture(object, set(), "")?;
    let is_owned = OwnershipCall::IsAttributeOwnedByFederate { object, attribute: attributes[0] };
    assert_eq!(peer.ask(is_owned)??, true.into());

    // It has not evoked the start of the save yet, for all that the RTI can tell.
    native.request_federation_save("s")?;
    peer.ask(note(note_class, 0))??;
    peer.ask(SaveCall::FederateSaveBegun {})??;
    peer.ask(note(note_class, 1))?.fails_with(SaveInProgress);
    Ok(())
}

#[test]
fn a_response_shows_that_a_federate_knows_of_the_save() -> Outcome {
    let rti = patient_rti();
    let (mut native, mut peer, class) = talking(&rti, "")?;
    native.request_federation_save("s")?;
    let (Number(callback), _) = peer.raw_callback()?;
    peer.send(
        Kind::CallbackResponse,
        &[&callback.to_be_bytes()[..], &fedpro::CALLBACK_SUCCEEDED].concat(),
    )?;
    peer.ask(note(class, 0))?.fails_with(SaveInProgress);
    Ok(())
}

#[test]
fn a_large_message_reaches_members_of_every_kind() -> Outcome {
    let rti = patient_rti();
    let (mut native, mut peer, class) = talking(&rti, EVOLVED)?;
    let mut others =
        [rti.connect("tcp")?, rti.connect_at(format!("fedpro://{}", rti.listen()), "fedpro")?];
    for other in &mut others {
        other.join_federation_execution("", "listener", Federation::NAME)?;
        other.subscribe_interaction_class(class)?;
    }
    for size in [1, 100_000] {
        let series = Series::new("Note", size)?;
        series.send(&mut native, 1)?;
        let [a, b] = others.each_mut().map(|other| other.next_callback());
        for (heard, is_told) in [(a?, true), (b?, true), (peer.callback()?, false)] {
            let ReceiveInteraction { values, delivery, .. } = heard else { panic!("{heard:?}") };
            assert!(values == series.values);
            assert_eq!(delivery.producer == native.handle(), is_told);
        }
    }
    Ok(())
}

#[test]
fn a_member_that_does_not_read_cannot_pile_up_answers() -> Outcome {
    const ENOUGH: usize = 150;
    let rti = patient_rti();
    let (_native, mut peer, _) = talking(&rti, "")?;
    // The report repeats the name, and the federation has no part in it.
    let call = ExecutionCall::ListFederationExecutionMembers { federation: "n".repeat(1 << 20) };
    peer.socket.set_write_timeout(Some(std::time::Duration::from_secs(1)))?;
    let mut send = |_: &usize| {
        let frame = peer.call_frame(call.clone());
        peer.socket.write_all(&frame).is_ok()
    };
    let sent = (0..ENOUGH).take_while(&mut send).count();
    assert!(sent < ENOUGH);
    // The RTI goes on as the member reads.
    for _ in 0..sent {
        peer.response()??;
        peer.raw_callback()?;
    }
    Ok(())
}
