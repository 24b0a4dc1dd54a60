//! Networks on which a gateway hears itself, or another.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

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
    site.send(&[site.hear(), site.hear(), jet(3).pdu(), jet(4).pdu()].concat());
    member.discovers("DIS.1.2.4", "Aircraft");
    assert_eq!(site.gateway.stop()["echoes"], 3);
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
fn two_gateways_on_one_network_make_one_object_and_no_loop() {
    let (rti, socket) = (Rti::small(), medium(BROADCAST));
    let mut second = gateway_on(&rti, &socket);
    let mut site = Site { gateway: gateway_on(&rti, &socket), socket };
    let mut member = Member::join(&rti);
    site.send(&jet(3).pdu());
    member.discovers("DIS.1.2.3", "Aircraft");
    site.send(&create_entity(1));
    member.create_entity(2);
    // A loop would go round once more with each of these.
    for round in 0..20 {
        member.federate.synchronize(&round.to_string(), PATIENCE).unwrap();
    }
    // Each sends the federation's interaction, and at worst repeats what it has not heard yet.
    let counts = [site.gateway.stop(), second.stop()];
    let total = |name: &str| counts.iter().map(|it| it[name].as_u64().unwrap()).sum::<u64>();
    assert!(total("to_dis") < 10 && total("from_dis") < 10, "{counts:?}");
    let heard = std::iter::repeat_with(|| member.hear());
    let mut heard = heard.skip_while(|it| matches!(it, Heard::Interaction(..)));
    assert_eq!(heard.next(), Some(Heard::Removal("DIS.1.2.3".into())));
}
