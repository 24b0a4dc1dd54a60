//! Messages of any shape, and damaged ones, which must bring down neither side.

use bytes::{BufMut, BytesMut};
use fastrand::Rng;
use federate_sdk::client::Client;
use prost::encoding;

use super::{session::envelope, *};

/// Fields of random types. The innermost look like handles, times and names.
fn fields(random: &mut Rng, depth: u8) -> Vec<u8> {
    let mut out = Vec::new();
    for field in 1..=random.u32(1..=2 * u32::from(depth) + 1) {
        let number = if random.u8(..6) == 0 { 1 } else { field };
        let small = random.choice([0, 1, 1, 2, 2, 3, 5, 9, 1 << 31, u32::MAX]).unwrap();
        let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|it| it.to_be_bytes()));
        let bytes = match random.u8(..if depth == 0 { 7 } else { 24 }) {
            0 | 1 => words(&[4, small]),
            2 => words(&[8, random.u32(1..3), small]),
            3 => words(&[small]),
            4 => words(&[random.choice([0, 0x7ff0_0000, 0x7fff_ffff, u32::MAX]).unwrap(), small]),
            5 => "Note".into(),
            6..9 => {
                encoding::uint32::encode(number, &small, &mut out);
                continue;
            }
            _ => {
                let depth = if random.bool() { 0 } else { depth - 1 };
                fields(random, depth)
            }
        };
        encoding::bytes::encode(number, &bytes, &mut out);
    }
    out
}

fn damage(random: &mut Rng, bytes: &mut BytesMut) {
    let place = random.usize(..bytes.len());
    match random.u8(..8) {
        0 => bytes.truncate(place),
        1 => bytes[place] = random.u8(..),
        _ => {}
    }
}

fn message(random: &mut Rng, service: u32) -> BytesMut {
    let mut out = BytesMut::new();
    envelope(service, &fields(random, 3))(&mut out);
    damage(random, &mut out);
    out
}

#[test]
fn every_call_gets_its_response_whatever_is_in_it() -> Outcome {
    for (seed, settings) in [(1, ""), (2, EVOLVED)] {
        let (rti, random) = (patient_rti(), &mut Rng::with_seed(seed));
        let (mut native, mut peer, _) = talking(&rti, settings)?;
        let mut accepted = 0;
        for _ in 0..10_000 {
            // The services before these would end the membership, or pause the federation.
            let service = random.u32(35..=180);
            peer.send(Kind::Call, &message(random, service))?;
            accepted += usize::from(peer.response()?.is_ok());
        }
        assert!(accepted > 500, "only {accepted} calls had any effect");
        native.get_federate_handle("peer")?;
    }
    Ok(())
}

#[test]
fn a_federate_takes_any_frame_or_ends_its_session() {
    let (random, mut delivered, mut ended) = (&mut Rng::with_seed(1), 0, 0);
    for _ in 0..50_000 {
        let (mut client, mut frame) = (Client::for_federate_protocol(), BytesMut::new());
        let (kind, services) =
            random.choice([(Kind::Callback, 65), (Kind::CallResponse, 182)]).unwrap();
        let service = random.u32(1..services);
        let header = Header { number: Number(1), session: 1, received: Number::NONE, kind };
        header.put(&mut frame, 0, |out| {
            if kind == Kind::CallResponse {
                out.put_u32(1);
            }
            out.put(message(random, service));
        });
        damage(random, &mut frame);
        client.input.bytes.put(frame);
        match client.next_callback() {
            Some(ConnectionLost { .. }) => ended += 1,
            Some(_) => delivered += 1,
            None => {}
        }
    }
    assert!(delivered > 1000 && ended > 1000, "{delivered} were delivered, {ended} were not");
}
