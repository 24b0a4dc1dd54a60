//! Frames that Pitch's and MAK's clients have sent, and frames that Pitch's has accepted.

use std::io::Write;

use bytes::{BufMut, BytesMut};

use super::*;

const NONE: u32 = Number::NONE.0;

/// A frame's number, what it acknowledges, its type and its payload.
type Vector = (u32, u32, u32, &'static str);

// One session of Pitch's HLA 4 client in Java. Its connection is cut before call 3 is answered.
const NEW_SESSION: Vector = (0, NONE, 1, "00000001");
const CONNECT: Vector = (1, NONE, 20, "1a020a00");
const JOIN: Vector = (2, 2, 20, "7a0b0a04747970651203666564");
const LOOK_UP: Vector = (3, 3, 20, "f2070c0a0a216c6f73747265706c79");
const RESUME: Vector = (NONE, 3, 10, "0000000300000001");
const HANDLED: Vector = (4, 5, 23, "000000040a00");
const RESIGN: Vector = (5, 5, 20, "9a01020805");
const DISCONNECT: Vector = (6, 6, 20, "2a00");
const TERMINATE: Vector = (7, 7, 5, "");

fn frame(session: u64, (number, received, kind, payload): Vector) -> Vec<u8> {
    let size = 24 + payload.len() / 2;
    let text = format!("{size:08x}{number:08x}{session:016x}{received:08x}{kind:08x}{payload}");
    hex::decode(text).unwrap()
}

impl Peer {
    fn say(&mut self, vector: Vector) -> Outcome {
        Ok(self.socket.write_all(&frame(self.session, vector))?)
    }

    #[track_caller]
    fn is_told(&mut self, (number, received, kind, payload): Vector) -> Outcome {
        let (header, heard) = self.next()?.expect("the connection is open");
        assert_eq!(
            (header.number.0, header.received.0, header.kind as u32),
            (number, received, kind)
        );
        assert!(hex::encode(&heard).starts_with(payload), "{}", hex::encode(heard));
        assert_ne!(header.session, 0);
        Ok(())
    }
}

#[test]
fn a_whole_session_of_pitchs_java_client_is_served() -> Outcome {
    let rti = patient_rti();
    let federation = rti.federation().named("fed").time_type(TimeType::Float64);
    let mut native = federation.member("native")?;
    let mut peer = Peer::dial(&rti)?;
    peer.say(NEW_SESSION)?;
    peer.is_told((1, NONE, 2, "00000000"))?;
    peer.say(CONNECT)?;
    peer.is_told((2, 1, 21, "0000000122020a00"))?;
    peer.say(JOIN)?;
    let joined = "0000000282011e0a1c0a0a0a080000000400000002120e484c41666c6f6174363454696d65";
    peer.is_told((3, 2, 21, joined))?;
    peer.say(LOOK_UP)?;
    let lost = peer.next()?;

    peer.socket = Peer::dial(&rti)?.socket;
    peer.say(RESUME)?;
    peer.is_told((NONE, 3, 11, "0000000000000003"))?;
    assert_eq!(peer.next()?, lost);
    native.get_federate_name(FederateHandle(2))?;
    for vector in [HANDLED, RESIGN, DISCONNECT, TERMINATE] {
        peer.say(vector)?;
    }
    peer.is_told((5, 5, 21, "00000005a20100"))?;
    peer.is_told((6, 6, 21, "000000063200"))?;
    peer.is_told((7, 6, 6, ""))?;
    assert_eq!(peer.next()?, None);
    Ok(())
}

#[test]
fn maks_client_is_numbered_without_gaps_and_may_respond_with_nothing() -> Outcome {
    let rti = patient_rti();
    let mut peer = Peer::dial(&rti)?;
    peer.say((0, 0, 1, "00000001"))?;
    peer.is_told((1, NONE, 2, "00000000"))?;
    peer.say((3, 3, 3, ""))?;
    peer.is_told((2, NONE, 4, "00000003"))?;
    peer.say((5, 5, 23, ""))?;
    peer.say(CONNECT)?;
    peer.is_told((3, 1, 21, "00000001"))
}

#[test]
fn calls_of_real_clients_decode_and_encode_to_the_same_bytes() -> Outcome {
    let terms = &mut Terms::of_federate();
    let mut call = |payload: &str| -> Outcome<Call> {
        let envelope = hex::decode(payload)?;
        let (number, message) = fedpro::open_envelope(&envelope)?;
        let fedpro::Request::Call(call) = fedpro::get_request(number, message, terms)? else {
            panic!("{payload} concerns the session")
        };
        let mut again = BytesMut::new();
        fedpro::put_call(&call, terms, &mut again);
        assert_eq!(again, envelope);
        Ok(call)
    };
    let (federate_type, federation) = ("type".into(), "fed".into());
    let join = ExecutionCall::JoinFederationExecution {
        name: None,
        federate_type,
        federation,
        modules: vec![],
    };
    assert_eq!(call(JOIN.3)?, join.into());
    let name = "!lostreply".into();
    assert_eq!(call(LOOK_UP.3)?, rti_protocol::LookupCall::GetObjectClassHandle { name }.into());
    assert_eq!(
        call(RESIGN.3)?,
        FederationCall::ResignFederationExecution { action: NoAction }.into()
    );
    let update = call("f203200a060a040000000512160a140a060a0400000005120a000000030061006e006e")?;
    let Call::Object(ObjectCall::UpdateAttributeValues { values, .. }) = update else {
        panic!("{update:?}")
    };
    assert_eq!(Vec::from_iter(values.iter().map(|entry| entry.1)), [b"\0\0\0\x03\0a\0n\0n"]);

    let mut connect = BytesMut::new();
    fedpro::put_connect(EVOLVED, &Default::default(), &mut connect);
    assert_eq!(
        hex::encode(connect),
        "1a1f0a1d1a1b4150492e76657273696f6e3d4945454520313531362d323031300a"
    );
    assert_eq!(hex::encode(fedpro::CALLBACK_SUCCEEDED), HANDLED.3[8..]);
    Ok(())
}

#[test]
fn what_pitchs_client_has_accepted_decodes_and_encodes_to_the_same_bytes() -> Outcome {
    let terms = &mut Terms::of_federate();
    let mut response = |payload| fedpro::get_response(&hex::decode(payload).unwrap(), terms);
    assert_eq!(response("220b0a09080110011801220178"), Ok(().into()));
    assert_eq!(
        response("0a130a0c4e616d654e6f74466f756e641203776879"),
        Err(NameNotFound("why".into()))
    );
    let joined = response("82011a0a180a060a0400000005120e484c41666c6f6174363454696d65");
    assert!(matches!(joined, Ok(Reply::Federate(_))), "{joined:?}");
    let class = response("fa07080a060a0400000005")?;

    let grant = (4, 3, 22, "ea030c0a0a0a084004000000000000");
    let callback = fedpro::get_callback(&hex::decode(grant.3)?, terms)?;
    assert_eq!(callback, Some(TimeAdvanceGrant { time: 2.5.into() }));

    let (session, mut out) = (0x1122_3344_5566_7788, BytesMut::new());
    let header = Header { number: Number(4), session, received: Number(3), kind: Kind::Callback };
    header.put(&mut out, 0, |out| fedpro::put_callback(&callback.unwrap(), terms, out));
    Header { number: Number(5), kind: Kind::CallResponse, ..header }.put(&mut out, 0, |out| {
        out.put_u32(3);
        fedpro::put_reply(126, &class, terms, out);
    });
    assert_eq!(
        out,
        [grant, (5, 3, 21, "00000003fa07080a060a0400000005")].map(|it| frame(session, it)).concat()
    );
    Ok(())
}
