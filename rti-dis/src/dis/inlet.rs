//! The socket that hears.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use socket2::{Domain, Socket, Type};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use super::SOCKET_BUFFER;
use crate::Settings;

/// How much may wait for the federation, as while thousands of new entities are registered.
const QUEUE: usize = 64 << 20;
/// In a stream, datagrams gather for this long. Waking for each costs more than handling it.
const GATHER: Duration = Duration::from_micros(250);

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

/// The socket blocks only while it is idle.
#[derive(Clone, Copy)]
enum Flow {
    Idle,
    Streaming,
    Paused,
}

impl Flow {
    fn after(self, has_heard: bool, socket: &UdpSocket) -> Self {
        match (self, has_heard) {
            (Self::Idle, true) if socket.set_nonblocking(true).is_ok() => Self::Streaming,
            (Self::Streaming | Self::Paused, true) => Self::Streaming,
            (Self::Paused, false) if socket.set_nonblocking(false).is_ok() => Self::Idle,
            (Self::Streaming | Self::Paused, false) => {
                thread::sleep(GATHER);
                Self::Paused
            }
            (Self::Idle, _) => Self::Idle,
        }
    }
}

fn hear(socket: &UdpSocket, queue: &mpsc::UnboundedSender<Datagram>, overflowed: &AtomicU64) {
    let (room, mut buffer) = (Arc::new(Semaphore::new(QUEUE)), vec![0; 1 << 16]);
    let mut flow = Flow::Idle;
    while !queue.is_closed() {
        let received = socket.recv_from(&mut buffer);
        flow = flow.after(received.is_ok(), socket);
        let Ok((length, mut source)) = received else { continue };
        match room.clone().try_acquire_many_owned((size_of::<Datagram>() + length) as u32) {
            Ok(_room) => {
                let (arrived, bytes) = (Instant::now(), buffer[..length].into());
                source.set_ip(source.ip().to_canonical());
                _ = queue.send(Datagram { source, arrived, bytes, _room });
            }
            Err(_) => _ = overflowed.fetch_add(1, Relaxed),
        }
    }
}
