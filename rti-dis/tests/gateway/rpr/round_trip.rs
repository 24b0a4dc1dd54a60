//! Two gateways, each on a network of its own: what goes into one comes out of the other.

use super::Model;
use crate::{
    member::{Heard, Member},
    pdus::*,
    site::Rti,
};

const VELOCITY: [f32; 3] = [10.0, -20.0, 30.5];

/// Kind, domain and category; the class; and the appearance bits that the class has attributes for.
const TYPES: [([u8; 3], &str, u32); 16] = [
    ([1, 1, 1], "GroundVehicle", 0x3F6F_FFFF),
    ([1, 2, 1], "Aircraft", 0x3161_FFFB),
    ([1, 3, 1], "SurfaceVessel", 0x3060_91FB),
    ([1, 4, 1], "SubmersibleVessel", 0x0060_9E7B),
    ([1, 5, 1], "Spacecraft", 0x0060_807B),
    ([1, 0, 1], "MultiDomainPlatform", 0x0060_807B),
    ([2, 1, 1], "Munition", 0x0061_81F8),
    ([3, 1, 11], "Human", 0x7F2F_11F9),
    ([3, 1, 200], "NonHuman", 0x7F2F_11F9),
    ([4, 2, 1], "EnvironmentalEntity", 0x002F_0000),
    ([5, 1, 1], "CulturalFeature", 0x3060_8038),
    ([6, 1, 1], "Supplies", 0x0020_8019),
    ([7, 1, 1], "Radio", 0x0020_0000),
    ([8, 2, 1], "Expendables", 0x0060_8038),
    ([9, 1, 1], "Sensor", 0x256F_91FF),
    ([0, 0, 0], "PhysicalEntity", 0x0060_807B),
];

fn parts() -> Vec<u8> {
    let turret = bytes![[0u8, 7], 0u16, 4096u32 + 11, 0.75f32, 0u32];
    bytes![turret, [1u8, 1], 1u16, 896u32, [2u8, 1, 0, 225, 1, 2, 3, 4]]
}

/// Entities that are new each time, with the class of each.
fn entities() -> Vec<(Entity, &'static str)> {
    let mut entities = Vec::new();
    for ([kind, domain, category], class, mapped) in TYPES {
        // The paint scheme is set throughout, since a pattern of camouflage means nothing without.
        for bits in (0..32).map(|bit| 1 << bit).filter(|bit| bit & mapped != 0).chain([mapped]) {
            let entity_type = [kind, domain, 0x12, 0x34, category, 2, 3, 4];
            entities.push((Entity { entity_type, appearance: bits | mapped & 1, ..jet(0) }, class));
        }
    }
    for algorithm in 1..=9 {
        let only =
            |algorithms: &[u8], rate| if algorithms.contains(&algorithm) { rate } else { [0.0; 3] };
        let entity = Entity {
            algorithm,
            velocity: only(&[2, 3, 4, 5, 6, 7, 8, 9], VELOCITY),
            acceleration: only(&[4, 5, 8, 9], PLACE),
            spin: only(&[3, 4, 7, 8], [0.125, 0.25, -0.5]),
            capabilities: algorithm.into(),
            marking: [algorithm % 4, 0xFF, 0, b' ', 0x80, 1, 2, 3, 4, 5, b'-', b' '],
            parts: parts(),
            ..jet(0)
        };
        entities.push((entity, "Aircraft"));
    }
    entities.iter_mut().zip(1..).for_each(|((entity, _), number)| entity.number = number);
    entities
}

fn others(version: u8) -> Vec<(Vec<u8>, &'static str)> {
    let beam = bytes![PLACE, [0.5f32, 0.25], [2u8, 0, 0, 0], VELOCITY];
    let beam = bytes![beam, vec![0; if version == 7 { 4 } else { 0 }]];
    let hopping = bytes![[11u16, 12, 13, 0], 14u32, [15u16, 0]];
    let (parties, stranger) = (bytes![id(3), id(4)], bytes![[8u16, 9, 10]]);
    let munition = bytes![[2u8, 9, 0, 225, 1, 2, 3, 4], [1000u16, 1100, 2, 60]];
    let fire = bytes![parties, id(900), id(77), 5u32, HERE, munition, VELOCITY, 1500f32];
    let burst = bytes![VELOCITY, HERE, munition, PLACE, [1u8, 2, 0, 0], parts()];
    let time = [499_000u32, 0x1234_5679];
    vec![
        (transmitter(4, [0, 3, 1, 1], vec![], vec![]), "RadioTransmitter"),
        (transmitter(5, [0b101, 1, 2, 6], hopping, beam), "RadioTransmitter"),
        (pdu(2, fire), "WeaponFire"),
        (pdu(3, bytes![id(3), [0u16; 3], id(900), stranger, burst]), "MunitionDetonation"),
        (pdu(4, bytes![parties, id(78), [1u8, 0], VELOCITY, 900f32, PLACE]), "Collision"),
        (signal(4, [0, 3], 8000, 48, b"abcdef"), "EncodedAudioRadioSignal"),
        (signal(1 << 14 | 2, [6, 0], 2400, 35, b"abcd\xE0"), "RawBinaryRadioSignal"),
        (signal(2 << 14, [6, 0], 2400, 56, b"\0\0\0\x05abc"), "ApplicationSpecificRadioSignal"),
        (signal(3 << 14, [6, 0], 0, 96, &bytes![[1u32, 2, 3]]), "DatabaseIndexRadioSignal"),
        (pdu(11, bytes![parties, 1u32]), "CreateEntity"),
        (pdu(12, bytes![parties, 2u32]), "RemoveEntity"),
        (pdu(13, bytes![parties, time, [3u32, 4], 3u32]), "StartResume"),
        (pdu(14, bytes![parties, time, [2u8, 0b011, 0, 0], 4u32]), "StopFreeze"),
        (pdu(14, bytes![parties, time, [2u8, 0b110, 0, 0], 5u32]), "StopFreeze"),
        (pdu(15, bytes![parties, [4u16, 1], 5u32]), "Acknowledge"),
    ]
}

#[test]
#[ignore = "needs the RPR FOM in PARTITA_MODELS"]
fn dis_to_hla_to_dis_keeps_every_mapped_field() {
    for version in [6, 7] {
        let rti = Rti::rpr();
        let (near, far) = (rti.site(&[]), rti.site(&["--dis-version", &version.to_string()]));
        let (mut member, model) = (Member::join(&rti), Model::of(&rti));
        let entities = entities().into_iter().map(|(entity, class)| (entity.pdu(), class));
        for (mut pdu, class) in entities.chain(others(version)) {
            pdu[0] = version;
            near.send(&pdu);
            let values = match member.hear() {
                Heard::Discovery(name, heard) if heard == class => member.reflects(&name),
                Heard::Interaction(heard, values, _) if heard == class => values,
                other => panic!("expected {class}, not {other:?}"),
            };
            model.decode(class, &values);
            if class == "EnvironmentalEntity" {
                // It has no force, alternative type or marking.
                pdu[18] = 0;
                pdu.copy_within(20..28, 28);
                pdu[128..140].fill(0);
            }
            assert_eq!(far.hear(), pdu, "{class} in DIS {version}");
        }
    }
}
