//! Networks on which a gateway hears itself, or another.

use std::{
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    time::Instant,
};

use socket2::{Domain, Socket, Type};

use crate::{
    member::*,
    pdus::*,
    site::{Gateway, PATIENCE, Rti, Site},
};

const BROADCAST: Ipv4Addr = Ipv4Addr::new(127, 255, 255, 255);
const GROUP: Ipv4Addr = Ipv4Addr::new(239, 255, 77, 1);

/// A simulator's socket on a medium that everybody shares. Nothing leaves loopback.
fn medium(ip: Ipv4Addr) -> UdpSocket {
    let socket = Socket::new(Domain::IPV4, Type::DGRAM, None).unwrap();
    socket.bind(&SocketAddr::from((ip, 0)).into()).unwrap();
    socket.set_reuse_address(true).unwrap();
    socket.set_broadcast(true).unwrap();
    if ip.is_multicast() {
        socket.set_multicast_if_v4(&Ipv4Addr::LOCALHOST).unwrap();
        socket.join_multicast_v4(&ip, &Ipv4Addr::LOCALHOST).unwrap();
    }
    socket.into()
}

fn gateway_on(rti: &Rti, medium: &UdpSocket) -> Gateway {
    let address = medium.local_addr().unwrap();
    rti.gateway(address, address, &["--interface", "127.0.0.1", "--ttl", "0"])
}

#[test]
fn a_gateway_does_not_take_its_own_broadcast_or_multicast_for_news() {
    for ip in [BROADCAST, GROUP] {
        let (rti, socket) = (Rti::small(), medium(ip));
        let mut site = Site { gateway: gateway_on(&rti, &socket), socket };
        let mut member = Member::join(&rti);
        let object = member.register(AIRCRAFT, "Viper");
        member.update(object, &jet(3).attributes(), "");
        member.create_entity(1);
        assert_eq!(site.hear()[12..18], id(3));
        assert_eq!(site.hear(), create_entity(1));

        site.send(&jet(4).pdu());
        member.discovers("DIS.1.2.4", "Aircraft");
        let counts = site.gateway.stop();
        assert_eq!([&counts["echoes"], &counts["from_dis"]], [2, 1]);
    }
}

#[test]
fn what_a_relay_brings_back_is_not_news() {
    let rti = Rti::small();
    let (mut site, mut member) = (rti.site(&[]), Member::join(&rti));
    let object = member.register(AIRCRAFT, "Viper");
    member.update(object, &jet(3).attributes(), "");
    member.create_entity(1);
    // The third is no echo: a simulator uses the object's identifier.
    site.send(&[site.hear(), site.hear(), jet(3).pdu(), jet(4).pdu()].concat());
    member.discovers("DIS.1.2.4", "Aircraft");
    let counts = site.gateway.stop();
    assert_eq!([&counts["echoes"], &counts["dropped"]], [2, 1]);
}

#[test]
fn an_object_of_the_federation_takes_its_identifier_from_a_dis_entity() {
    let rti = Rti::small();
    let (site, mut member) = (rti.site(&[]), Member::join(&rti));
    site.send(&jet(3).pdu());
    member.discovers("DIS.1.2.3", "Aircraft");
    let object = member.register(AIRCRAFT, "Viper");
    member.update(object, &jet(3).attributes(), "");
    assert_eq!(member.hear(), Heard::Removal("DIS.1.2.3".into()));
}

#[test]
fn of_two_gateways_on_one_network_the_later_leaves_whatever_the_traffic() {
    let traffic: [fn(&Site, &mut Member); 3] = [
        |site, _| site.send(&jet(3).pdu()),
        |site, _| site.send(&create_entity(1)),
        |_, member| member.create_entity(1),
    ];
    for send in traffic {
        let (rti, socket) = (Rti::small(), medium(BROADCAST));
        let site = Site { gateway: gateway_on(&rti, &socket), socket };
        let mut later = gateway_on(&rti, &site.socket);
        let mut member = Member::join(&rti);
        let start = Instant::now();
        let status = loop {
            send(&site, &mut member);
            site.hear();
            match later.child.try_wait().unwrap() {
                Some(status) => break status,
                None => assert!(start.elapsed() < PATIENCE),
            }
            member.federate.synchronize(&format!("{:?}", start.elapsed()), PATIENCE).unwrap();
        };
        assert_eq!(status.code(), Some(1));

        site.send(&[create_entity(7), create_entity(8)].concat());
        let requests = std::iter::repeat_with(|| member.hear()).filter_map(|heard| match heard {
            Heard::Interaction(_, values, _) => Some(values["RequestIdentifier"][3]),
            _ => None,
        });
        assert_eq!(Vec::from_iter(requests.skip_while(|&it| it == 1).take(2)), [7, 8]);
    }
}

#[test]
fn gateways_on_two_networks_both_stay_and_count_a_clash_of_identifiers() {
    let rti = Rti::small();
    let (mut near, mut far, mut member) = (rti.site(&[]), rti.site(&[]), Member::join(&rti));
    near.send(&jet(3).pdu());
    member.discovers("DIS.1.2.3", "Aircraft");
    far.hear();
    far.send(&[Entity { entity_type: TANK, ..jet(3) }.pdu(), jet(4).pdu()].concat());
    member.discovers("DIS.1.2.4", "Aircraft");
    let comment = far.hear();
    assert_eq!((comment[2], &comment[12..]), (22, &*bytes![[[1u16, 15164, 0]; 2], [0u32; 2]]));
    assert_eq!([&far.gateway.stop()["dropped"], &near.gateway.stop()["dropped"]], [1, 0]);
}
