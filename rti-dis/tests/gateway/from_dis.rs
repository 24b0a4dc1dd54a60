//! The life of a DIS entity in the federation.

use federate_sdk::Callback;

use crate::{
    member::{Heard, Member},
    pdus::*,
    site::{PATIENCE, Rti},
};

#[test]
fn an_entity_is_an_object_whose_updates_have_its_motion_and_what_has_changed() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&[]), Member::join(&rti));
    site.send(&jet(3).pdu());
    let first = member.discovers("DIS.1.2.3", "Aircraft");
    for (name, value) in jet(3).attributes() {
        assert_eq!(first[name], value);
    }
    assert_eq!(first["Marking"], b"\x01VIPER-1*\0\0\0");

    let mut damaged = Entity { appearance: 2 << 3, ..jet(3) }.pdu();
    damaged[4..8].copy_from_slice(&[0xAB, 0, 0, 1]);
    site.send(&damaged);
    let change =
        [("DamageState".into(), bytes![2u32]), ("Spatial".into(), jet(3).spatial())].into();
    assert_eq!(member.hear(), Heard::Update("DIS.1.2.3".into(), change, b"AB000001\0".into()));
}

#[test]
fn an_entity_state_update_moves_an_entity_that_is_known() {
    let rti = Rti::small();
    let (mut site, mut member) = (rti.site(&[]), Member::join(&rti));
    let moved = Entity { position: [1.0, 2.0, 3.0], velocity: [4.0, 5.0, 6.0], ..jet(3) };
    let update = pdu(67, bytes![id(3), 0u16, moved.pdu()[36..88].to_vec()]);
    site.send(&[update.clone(), jet(3).pdu(), update].concat());
    member.discovers("DIS.1.2.3", "Aircraft");
    assert_eq!(member.reflects("DIS.1.2.3"), [("Spatial".into(), moved.spatial())].into());
    assert_eq!(site.gateway.stop()["unmapped"], 1);
}

#[test]
fn a_deactivated_entity_is_deleted_and_may_come_back_as_another_class() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&[]), Member::join(&rti));
    site.send(&jet(3).pdu());
    member.discovers("DIS.1.2.3", "Aircraft");
    site.send(&Entity { appearance: DEACTIVATED | 3 << 3, ..jet(3) }.pdu());
    assert_eq!(member.reflects("DIS.1.2.3")["DamageState"], bytes![3u32]);
    assert_eq!(member.hear(), Heard::Removal("DIS.1.2.3".into()));

    site.send(&Entity { entity_type: TANK, ..jet(3) }.pdu());
    member.discovers("DIS.1.2.3", "GroundVehicle");
    // This federation has no SurfaceVessel.
    site.send(&Entity { entity_type: [1, 3, 0, 0, 0, 0, 0, 0], ..jet(3) }.pdu());
    assert_eq!(member.hear(), Heard::Removal("DIS.1.2.3".into()));
    member.discovers("DIS.1.2.3", "Platform");
}

#[test]
fn a_silent_entity_times_out_and_one_that_repeats_itself_does_not() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&["--timeout", "2"]), Member::join(&rti));
    site.send(&[jet(1).pdu(), jet(2).pdu()].concat());
    member.discovers("DIS.1.2.1", "Aircraft");
    member.discovers("DIS.1.2.2", "Aircraft");
    let start = std::time::Instant::now();
    let mut gone = Vec::new();
    let mut repeat = |gone: &mut Vec<String>| {
        site.send(&[jet(1).pdu(), create_entity(0)].concat());
        loop {
            match member.hear() {
                Heard::Removal(name) => gone.push(name),
                Heard::Interaction(..) => break,
                _ => {}
            }
        }
    };
    while gone.is_empty() && start.elapsed() < PATIENCE {
        repeat(&mut gone);
    }
    repeat(&mut gone);
    assert_eq!(gone, ["DIS.1.2.2"]);
}

#[test]
fn an_entity_that_stands_still_and_has_proved_slow_is_waited_for() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&["--timeout", "1"]), Member::join(&rti));
    let moving = Entity { velocity: [1.0, 0.0, 0.0], ..jet(2) };
    let mut round = |gone: usize| {
        // They fall silent together.
        site.send(&[jet(1).pdu(), moving.pdu()].concat());
        member.discovers("DIS.1.2.1", "Aircraft");
        member.discovers("DIS.1.2.2", "Aircraft");
        Vec::from_iter((0..gone).map(|_| member.hear()))
    };
    let removal = |name: &str| Heard::Removal(name.into());
    assert!(round(2).contains(&removal("DIS.1.2.1")));
    assert_eq!(round(1), [removal("DIS.1.2.2")]);
    site.send(&create_entity(1));
    member.receives("CreateEntity");
}

#[test]
fn the_whole_state_is_repeated_for_a_federate_that_has_missed_a_change() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&["--heartbeat", "0.1"]), Member::join(&rti));
    site.send(&jet(3).pdu());
    let first = member.discovers("DIS.1.2.3", "Aircraft");
    let start = std::time::Instant::now();
    for stamp in 3u32.. {
        let mut pdu = jet(3).pdu();
        pdu[4..8].copy_from_slice(&stamp.to_be_bytes());
        site.send(&pdu);
        if member.reflects("DIS.1.2.3") == first {
            break;
        }
        assert!(start.elapsed() < PATIENCE);
    }
}

#[test]
fn an_attribute_that_does_not_apply_to_the_type_is_not_updated() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&[]), Member::join(&rti));
    site.send(&[jet(1).pdu(), Entity { entity_type: TANK, ..jet(2) }.pdu()].concat());
    assert!(!member.discovers("DIS.1.2.1", "Aircraft").contains_key("TentDeployed"));
    assert_eq!(member.discovers("DIS.1.2.2", "GroundVehicle")["TentDeployed"], [0]);
}

#[test]
fn a_crowd_appears_in_order_and_no_name_stays_reserved() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&["--max-entities", "299"]), Member::join(&rti));
    for tens in 0..30 {
        site.send(&Vec::from_iter((1..=10).flat_map(|ones| jet(10 * tens + ones).pdu())));
    }
    site.send(&Entity { appearance: DEACTIVATED, ..jet(299) }.pdu());
    for number in 1..300 {
        member.discovers(&format!("DIS.1.2.{number}"), "Aircraft");
    }
    while member.hear() != Heard::Removal("DIS.1.2.299".into()) {}
    // One was used, and the other was beyond the limit.
    let start = std::time::Instant::now();
    for name in ["DIS.1.2.299", "DIS.1.2.300"] {
        while {
            member.federate.reserve_object_instance_name(name).unwrap();
            member.wait_for(|callback| match callback {
                Callback::ObjectInstanceNameReservationSucceeded { .. } => Some(false),
                Callback::ObjectInstanceNameReservationFailed { .. } => Some(true),
                _ => None,
            })
        } {
            assert!(start.elapsed() < PATIENCE, "{name}");
        }
    }
}

#[test]
fn a_late_joiner_is_told_where_an_entity_is_by_now() {
    let rti = Rti::small();
    let site = rti.site(&[]);
    let mut early = Member::join(&rti);
    site.send(&Entity { velocity: [100.0, 0.0, 0.0], ..jet(3) }.pdu());
    early.discovers("DIS.1.2.3", "Aircraft");

    let mut late = Member::join(&rti);
    assert!(matches!(late.hear(), Heard::Discovery(..)));
    let class = late.federate.get_object_class_handle("BaseEntity").unwrap();
    let spatial = late.federate.get_attribute_handle(class, "Spatial").unwrap();
    late.federate.request_class_attribute_value_update(class, [spatial], "").unwrap();
    let Heard::Update(_, values, tag) = late.hear() else { panic!("no update") };
    let elapsed = seconds(u32::from_str_radix(str::from_utf8(&tag[..8]).unwrap(), 16).unwrap());
    assert_eq!(Vec::from_iter(values.keys()), ["Spatial"]);
    assert!(
        elapsed > 1e-4 && (x(&values["Spatial"][8..]) - HERE[0] - 100.0 * elapsed).abs() < 1e-3
    );
}

#[test]
fn an_event_names_the_objects_of_both_sides() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&[]), Member::join(&rti));
    let target = member.register(crate::member::AIRCRAFT, "Bandit");
    member.update(target, &jet(9).attributes(), "");
    site.hear();

    let fire = pdu(2, bytes![id(3), id(9), [0u16; 3], id(77), [0u8; 60]]);
    site.send(&fire);
    let values = member.receives("WeaponFire");
    assert_eq!(values["FiringObjectIdentifier"], b"DIS.1.2.3\0");
    assert_eq!(values["TargetObjectIdentifier"], b"Bandit\0");
    assert_eq!(values["MunitionObjectIdentifier"], b"\0");
    assert_eq!(values["EventIdentifier"], b"\0\x4dDIS.1.2.3\0");

    let values = Vec::from_iter(values.iter().map(|(name, value)| (&**name, value.clone())));
    member.send("WeaponFire", &values, "00000002");
    assert_eq!(site.hear(), fire);
}
