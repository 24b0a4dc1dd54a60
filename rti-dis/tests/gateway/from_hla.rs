//! The life of an HLA object in the exercise.

use std::collections::HashSet;

use federate_sdk::Callback;

use crate::{member::*, pdus::*, site::Rti};

#[test]
fn an_object_is_sent_once_it_has_a_type_and_a_place_and_is_deactivated_at_its_end() {
    let rti = Rti::small();
    let site = rti.site(&["--exercise", "9", "--dis-version", "6"]);
    let mut member = Member::join(&rti);
    let object = member.register(AIRCRAFT, "Viper");
    let [entity_type, spatial, identifier] = jet(3).attributes();
    member.update(object, &[identifier, entity_type], "");
    member.update(object, &[spatial], "AB000001");

    let pdu = site.hear();
    assert_eq!(pdu[..12], [6, 9, 1, 1, 0xAB, 0, 0, 1, 0, 144, 0, 0]);
    assert_eq!(pdu[12..36], bytes![id(3), 0u16, JET, JET], "the alternative is its own type");
    assert_eq!(pdu[36..128], jet(3).pdu()[36..128]);
    member.federate.delete_object_instance(object, "").unwrap();
    assert_eq!(appearance(&site.hear()), DEACTIVATED);
}

#[test]
fn a_quiet_object_has_heartbeats_from_where_it_is_reckoned_to_be() {
    let rti = Rti::small();
    let (mut site, mut member) = (rti.site(&["--heartbeat", "0.1"]), Member::join(&rti));
    let object = member.register(AIRCRAFT, "Viper");
    member.update(
        object,
        &Entity { velocity: [100.0, 0.0, 0.0], ..jet(3) }.attributes(),
        "00000001",
    );
    for beat in 0..4 {
        let pdu = site.hear();
        let elapsed = seconds(stamp(&pdu));
        assert!(elapsed > 0.099 * f64::from(beat) && stamp(&pdu) & 1 == 1);
        assert!((x(&pdu[48..]) - HERE[0] - 100.0 * elapsed).abs() < 1e-3);
    }
    site.gateway.stop();
    site.hear_until(|pdu| appearance(pdu) == DEACTIVATED);
}

#[test]
fn a_gateway_that_comes_late_asks_for_values() {
    let rti = Rti::small();
    rti.site(&[]).gateway.stop();
    let mut member = Member::join(&rti);
    let object = member.register(AIRCRAFT, "Viper");
    let site = rti.site(&[]);
    let wanted = member.wait_for(|callback| match callback {
        Callback::ProvideAttributeValueUpdate { attributes, .. } => Some(attributes),
        _ => None,
    });
    assert_eq!(wanted.len(), 6);
    member.update(object, &jet(3).attributes(), "");
    assert_eq!(site.hear()[12..18], id(3));
}

#[test]
fn a_crowd_is_asked_for_by_class() {
    let rti = Rti::small();
    rti.site(&[]).gateway.stop();
    let mut member = Member::join(&rti);
    let class = member.federate.get_object_class_handle(AIRCRAFT).unwrap();
    let objects = [(); 500].map(|()| member.federate.register_object_instance(class).unwrap());
    let _site = rti.site(&[]);
    let mut unasked = HashSet::from(objects);
    let mut tags = HashSet::new();
    while !unasked.is_empty() {
        let (object, tag) = member.wait_for(|callback| match callback {
            Callback::ProvideAttributeValueUpdate { object, tag, .. } => Some((object, tag)),
            _ => None,
        });
        unasked.remove(&object);
        tags.insert(tag.to_vec());
    }
    // The tag is the time of the request. The discoveries may straddle a few.
    assert!(tags.len() <= 3, "{}", tags.len());
}

#[test]
fn an_object_without_an_identifier_is_given_one_which_its_radio_shares() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&["--site", "7", "--application", "8"]), Member::join(&rti));
    let [taken, object] = ["Taken", "Viper"].map(|name| member.register(AIRCRAFT, name));
    let [entity_type, spatial, _] = jet(3).attributes();
    let values = [entity_type, spatial, ("EntityIdentifier", bytes![[7u16, 8, 1]])];
    member.update(taken, &values, "");
    site.hear();
    member.update(object, &values[..2], "");
    assert_eq!(site.hear()[12..18], bytes![[7u16, 8, 2]]);

    let radio = member.register(RADIO, "Viper's radio");
    let values = [
        ("HostObjectIdentifier", b"Viper\0".into()),
        ("RadioIndex", bytes![4u16]),
        ("Frequency", bytes![243_000_000u64]),
        ("TransmitterOperationalStatus", vec![2]),
    ];
    member.update(radio, &values, "");
    let pdu = site.hear();
    assert_eq!((pdu[2], &pdu[12..20], pdu[28]), (25, &*bytes![[7u16, 8, 2, 4]], 2));
    member.federate.delete_object_instance(radio, "").unwrap();
    assert_eq!(site.hear()[28], 0, "it is switched off");

    member.update(object, &jet(3).attributes(), "");
    let [old, new] = [site.hear(), site.hear()].map(|pdu| (pdu[12..18].to_vec(), appearance(&pdu)));
    assert_eq!([old, new], [(bytes![[7u16, 8, 2]], DEACTIVATED), (id(3), 0)]);
}

#[test]
fn a_bundle_is_aligned_as_its_version_asks() {
    for (version, stride) in [("6", 28), ("7", 32)] {
        let rti = Rti::small();
        let site = rti.site(&["--bundle", "100", "--dis-version", version]);
        let mut member = Member::join(&rti);
        (0..100).for_each(|request| member.create_entity(request));
        let (mut requests, mut largest) = (Vec::new(), 0);
        while requests.len() < 100 {
            let datagram = site.hear();
            largest = largest.max(datagram.len());
            requests.extend(datagram.chunks(stride).map(|pdu| pdu[27]));
        }
        assert_eq!((requests, largest), (Vec::from_iter(0..100), 2 * stride + 28));
    }
}

#[test]
fn a_destination_where_nobody_listens_is_no_fault() {
    let rti = Rti::small();
    let (mut site, mut member) = (rti.site(&[]), Member::join(&rti));
    // While it is connected elsewhere, its port refuses the gateway.
    site.socket.connect(site.gateway.address).unwrap();
    member.create_entity(1);
    member.federate.synchronize("sent", crate::site::PATIENCE).unwrap();
    member.create_entity(2);
    member.federate.synchronize("sent again", crate::site::PATIENCE).unwrap();
    let counts = site.gateway.stop();
    assert_eq!([&counts["to_dis"], &counts["dropped"]], [2, 0]);
}
