//! A link that records which services cross it.

use std::{
    collections::{BTreeSet, VecDeque},
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::Mutex,
    thread,
};

use bytes::BytesMut;
use rti_protocol::wire::{Control, FederateCodec, FromFederate, FromRti, GREETING, Mode, RtiCodec};
use rti_tests::Link;
use tokio_util::codec::Decoder;

use super::table::Service;

pub const TAPPED: Link = Link::TCP.relayed("tapped", tap);

/// A call that waits for its answer counts only if it has succeeded.
pub static SEEN: Mutex<BTreeSet<Service>> = Mutex::new(BTreeSet::new());

fn record(service: Service) {
    SEEN.lock().unwrap().insert(service);
}

fn tap(rti: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        while let Ok((federate, _)) = listener.accept()
            && let Ok(rti) = TcpStream::connect(rti)
        {
            thread::spawn(move || relay(&federate, &rti));
        }
    });
    address
}

fn relay(federate: &TcpStream, rti: &TcpStream) {
    let unanswered = Mutex::new(VecDeque::new());
    let on_call = |FromFederate { mode, call, .. }| {
        let service = call.ok().as_ref().map(Service::of_call);
        match mode {
            Mode::Ask => unanswered.lock().unwrap().push_back(service),
            Mode::Tell => service.into_iter().for_each(record),
        }
    };
    let on_output = |frame| match frame {
        FromRti::Callback(callback) => record(Service::of_callback(&callback)),
        FromRti::Control(Control::Answer { outcome }) => {
            let asked = unanswered.lock().unwrap().pop_front().flatten();
            asked.filter(|_| outcome.is_ok()).into_iter().for_each(record);
        }
        _ => {}
    };
    thread::scope(|scope| {
        scope.spawn(|| forward(federate, rti, GREETING.len(), FederateCodec, on_call));
        forward(rti, federate, 0, RtiCodec, on_output);
    });
}

/// Passes everything on, also what is not a frame. Each frame is noted before it is passed on.
fn forward<D: Decoder>(
    mut from: &TcpStream,
    mut to: &TcpStream,
    mut preamble: usize,
    mut codec: D,
    note: impl Fn(D::Item),
) {
    let (mut chunk, mut input) = (vec![0; 1 << 16], BytesMut::new());
    // One side may close at any time, and the other then learns that from the shutdown.
    let _ = to.set_nodelay(true);
    while let Ok(count @ 1..) = from.read(&mut chunk) {
        input.extend_from_slice(&chunk[preamble.min(count)..count]);
        preamble = preamble.saturating_sub(count);
        while let Ok(Some(frame)) = codec.decode(&mut input) {
            note(frame);
        }
        let _ = to.write_all(&chunk[..count]);
    }
    let _ = to.shutdown(Shutdown::Write);
}
