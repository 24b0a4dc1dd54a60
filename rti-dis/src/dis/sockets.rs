//! The two UDP sockets.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use socket2::{Domain, Socket, Type};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use super::bundle::BOUNDARY;
use crate::Settings;

/// What is asked of the system for each socket.
const SOCKET_BUFFER: usize = 8 << 20;
/// How much may wait for the federation, as while thousands of new entities are registered.
const QUEUE: usize = 64 << 20;

pub struct Datagram {
    pub source: SocketAddr,
    pub arrived: Instant,
    pub bytes: Box<[u8]>,
    _room: OwnedSemaphorePermit,
}

/// Hears datagrams on a thread of its own, since UDP does not wait for a reader that is busy.
pub struct Inlet {
    pub address: SocketAddr,
    pub queue: mpsc::UnboundedReceiver<Datagram>,
    overflowed: Arc<AtomicU64>,
}

impl Inlet {
    pub fn open(&Settings { listen, send, interface, .. }: &Settings) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(listen), Type::DGRAM, None)?;
        let is_one_port = listen.port() == send.port();
        // Simulators on this host may hear the same broadcast or group.
        socket.set_reuse_address(is_one_port || listen.ip().is_multicast())?;
        // Some systems refuse a size above their limit, and others cut it down.
        let _ = socket.set_recv_buffer_size(SOCKET_BUFFER);
        if let size @ ..0x10_0000 = socket.recv_buffer_size()? {
            tracing::info!("the receive buffer has {size} bytes; bursts need a larger rmem_max");
        }
        socket.bind(&listen.into())?;
        match if is_one_port && listen.ip().is_unspecified() { send } else { listen } {
            SocketAddr::V4(group) if group.ip().is_multicast() => {
                socket
                    .join_multicast_v4(group.ip(), &interface.unwrap_or(Ipv4Addr::UNSPECIFIED))?;
            }
            SocketAddr::V6(group) if group.ip().is_multicast() => {
                socket.join_multicast_v6(group.ip(), group.scope_id())?;
            }
            _ => {}
        }
        // So that the thread notices when it is no longer needed.
        socket.set_read_timeout(Some(Duration::from_millis(200)))?;

        let socket = UdpSocket::from(socket);
        let (sender, queue) = mpsc::unbounded_channel();
        let inlet = Self { address: socket.local_addr()?, queue, overflowed: Arc::default() };
        let overflowed = inlet.overflowed.clone();
        thread::Builder::new()
            .name("dis".into())
            .spawn(move || hear(&socket, &sender, &overflowed))?;
        Ok(inlet)
    }

    /// How many datagrams have found the queue full since the last call.
    pub fn take_overflowed(&self) -> u64 {
        self.overflowed.swap(0, Relaxed)
    }
}

fn hear(socket: &UdpSocket, queue: &mpsc::UnboundedSender<Datagram>, overflowed: &AtomicU64) {
    let (room, mut buffer) = (Arc::new(Semaphore::new(QUEUE)), vec![0; 1 << 16]);
    while !queue.is_closed() {
        let Ok((length, source)) = socket.recv_from(&mut buffer) else { continue };
        match room.clone().try_acquire_many_owned((size_of::<Datagram>() + length) as u32) {
            Ok(_room) => {
                let (arrived, bytes) = (Instant::now(), buffer[..length].into());
                _ = queue.send(Datagram { source, arrived, bytes, _room });
            }
            Err(_) => _ = overflowed.fetch_add(1, Relaxed),
        }
    }
}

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
