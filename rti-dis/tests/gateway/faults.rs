//! Datagrams and values that are odd, broken or too many.

use serde_json::json;

use crate::{member::*, pdus::*, site::Rti};

const RAW_BINARY: u16 = 1 << 14;

#[test]
fn the_length_of_a_signal_is_in_bits_and_the_pdu_after_its_padding_is_found() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&[]), Member::join(&rti));
    let five_bytes = signal(RAW_BINARY, [0, 0], 0, 40, b"hello");
    assert_eq!(five_bytes[28..], *b"\0\x28\0\0hello\0\0\0");
    site.send(&[five_bytes.clone(), jet(3).pdu()].concat());
    let values = member.receives("RawBinaryRadioSignal");
    assert_eq!(values["SignalData"], b"hello");
    assert_eq!(values["SignalDataLength"], [0, 40]);
    member.discovers("DIS.1.2.3", "Aircraft");

    let values = Vec::from_iter(values.iter().map(|(name, value)| (&**name, value.clone())));
    member.send("RadioSignal.RawBinaryRadioSignal", &values, "00000002");
    assert_eq!(site.hear(), five_bytes);
}

#[test]
fn a_bundle_may_be_aligned_or_packed_and_a_length_may_be_left_out() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&[]), Member::join(&rti));
    let (mut old, mut lengthless) = (create_entity(2), create_entity(4));
    (old[0], lengthless[9]) = (6, 0);
    site.send(&[create_entity(1), vec![0; 4], old, create_entity(3), lengthless].concat());
    for request in 1..=4u32 {
        assert_eq!(member.receives("CreateEntity")["RequestIdentifier"], bytes![request]);
    }
}

#[test]
fn what_cannot_be_carried_is_counted_and_the_rest_of_its_bundle_goes_on() {
    let rti = Rti::small();
    let (mut site, mut member) = (rti.site(&[]), Member::join(&rti));
    let with = |at: usize, byte| {
        let mut pdu = jet(3).pdu();
        pdu[at] = byte;
        pdu
    };
    for unframed in [&[][..], b"hello", &jet(3).pdu()[..100], &with(9, 4)] {
        site.send(unframed);
    }
    let malformed = [
        with(0, 200),
        // A part that is not there, a length beyond the data, and half a database index.
        with(19, 1),
        signal(RAW_BINARY, [0, 0], 0, 800, b"hello"),
        signal(3 << 14, [0, 0], 0, 40, b"hello"),
    ];
    let unmapped = [with(0, 5), pdu(22, vec![0xFF; 20]), pdu(200, vec![]), pdu(4, vec![0; 48])];
    site.send(&[malformed.concat(), unmapped.concat(), with(1, 2), create_entity(1)].concat());
    member.receives("CreateEntity");
    let counts = json!({
        "from_dis": 1, "to_dis": 0, "malformed": 8, "unmapped": 4, "other_exercise": 1,
        "echoes": 0, "dropped": 0,
    });
    assert_eq!(site.gateway.stop(), counts);
}

#[test]
fn a_faulty_value_from_the_federation_is_counted_and_left_out() {
    let rti = Rti::small();
    let (mut site, mut member) = (rti.site(&[]), Member::join(&rti));
    let mut signal = |radio: &[u8], bits: u16| {
        let values = [
            ("HostRadioIndex", radio.into()),
            ("SignalDataLength", bytes![bits]),
            ("SignalData", b"hello".into()),
        ];
        member.send("RadioSignal.RawBinaryRadioSignal", &values, "");
    };
    signal(b"DIS.1.2.3.radio.4\0", 5);
    signal(b"DIS.1.2.3.radio.4\0", 48);
    signal(b"Nobody\0", 40);
    member.send("CreateEntity", &[("RequestIdentifier", vec![1])], "");
    let object = member.register(AIRCRAFT, "Viper");
    member.update(object, &[&jet(3).attributes()[..], &[("DamageState", vec![9])]].concat(), "");
    assert_eq!(site.hear()[12..18], id(3));
    let counts = site.gateway.stop();
    assert_eq!([&counts["malformed"], &counts["unmapped"]], [4, 1]);
}

#[test]
fn entities_beyond_the_limit_are_dropped_until_there_is_room() {
    let rti = Rti::small();
    let (mut site, mut member) = (rti.site(&["--max-entities", "2"]), Member::join(&rti));
    site.send(&Vec::from_iter((1..=50).flat_map(|number| jet(number).pdu())));
    site.send(&[Entity { appearance: DEACTIVATED, ..jet(1) }.pdu(), jet(50).pdu()].concat());
    member.discovers("DIS.1.2.1", "Aircraft");
    member.discovers("DIS.1.2.2", "Aircraft");
    assert_eq!(member.hear(), Heard::Removal("DIS.1.2.1".into()));
    member.discovers("DIS.1.2.50", "Aircraft");
    assert_eq!(site.gateway.stop()["dropped"], 48);
}
