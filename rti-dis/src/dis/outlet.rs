//! The socket that sends.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket},
};

use socket2::{Domain, Socket, Type};

use super::{SOCKET_BUFFER, bundle::BOUNDARY};
use crate::Settings;

/// Sends to the one address that it was given, from a port of its own.
pub struct Outlet {
    /// The source of what it sends, by which the gateway knows its own broadcasts.
    pub address: SocketAddr,
    socket: UdpSocket,
    bundle: Vec<u8>,
    bundle_limit: usize,
    boundary: usize,
}

impl Outlet {
    pub fn open(settings: &Settings) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(settings.send), Type::DGRAM, None)?;
        let _ = socket.set_send_buffer_size(SOCKET_BUFFER);
        match settings.send.ip() {
            IpAddr::V4(group) if group.is_multicast() => {
                socket.set_multicast_ttl_v4(settings.ttl.into())?;
                socket.set_multicast_if_v4(&settings.interface.unwrap_or(Ipv4Addr::UNSPECIFIED))?;
            }
            // Only the system knows whether an address is a network's broadcast address.
            IpAddr::V4(_) => socket.set_broadcast(true)?,
            IpAddr::V6(_) => socket.set_multicast_hops_v6(settings.ttl.into())?,
        }
        socket.connect(&settings.send.into())?;
        let socket = UdpSocket::from(socket);
        Ok(Self {
            address: socket.local_addr()?,
            socket,
            bundle: Vec::new(),
            bundle_limit: settings.bundle.into(),
            boundary: if settings.dis_version >= 7 { BOUNDARY } else { 1 },
        })
    }

    /// Adds a PDU to the bundle, first sending that if it is full. An error is about that bundle.
    pub fn push(&mut self, pdu: &[u8]) -> io::Result<()> {
        let start = self.bundle.len().next_multiple_of(self.boundary);
        let sent = if start + pdu.len() > self.bundle_limit {
            self.flush()
        } else {
            self.bundle.resize(start, 0);
            Ok(())
        };
        self.bundle.extend_from_slice(pdu);
        sent
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if self.bundle.is_empty() {
            return Ok(());
        }
        let sent = match self.socket.send(&self.bundle) {
            // This tells that nobody heard an earlier datagram, and has not sent the present one.
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => {
                self.socket.send(&self.bundle)
            }
            sent => sent,
        };
        self.bundle.clear();
        sent.map(drop)
    }
}
