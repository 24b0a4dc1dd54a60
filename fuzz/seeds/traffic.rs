//! Recording the frames of an exercise, as inputs for [`rti_fuzz::frames`].

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{
        Mutex,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use rti_fuzz::frames::{FEDPRO, FROM_RTI};
use rti_protocol::{
    fedpro::{Header, Kind, Number},
    wire::GREETING,
};

/// What has crossed a relay: on which connection, whether from the RTI, and the bytes.
type Chunk = (u8, bool, Vec<u8>);

/// Of the newest relay.
static CHUNKS: Mutex<Option<Receiver<Chunk>>> = Mutex::new(None);

pub struct Traffic {
    flags: u8,
    /// Of the first two connections, each behind its sender.
    calls: Vec<Vec<u8>>,
    /// To the second one.
    output: Vec<Vec<u8>>,
}

pub fn relay(rti: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (record, chunks) = mpsc::channel();
    *CHUNKS.lock().unwrap() = Some(chunks);
    thread::spawn(move || {
        for (connection, federate) in (0..).zip(listener.incoming().flatten()) {
            let rti = TcpStream::connect(rti).unwrap();
            let back = [&rti, &federate].map(|it| it.try_clone().unwrap());
            for (is_output, ends) in [(false, [federate, rti]), (true, back)] {
                let record = record.clone();
                thread::spawn(move || forward(connection, is_output, ends, record));
            }
        }
    });
    address
}

fn forward(
    connection: u8,
    is_output: bool,
    [mut from, mut to]: [TcpStream; 2],
    record: Sender<Chunk>,
) {
    let mut chunk = [0; 1 << 16];
    let _ = to.set_nodelay(true);
    while let Ok(count @ 1..) = from.read(&mut chunk) {
        let _ = record.send((connection, is_output, chunk[..count].into()));
        let _ = to.write_all(&chunk[..count]);
    }
    let _ = to.shutdown(Shutdown::Write);
}

/// What has crossed the newest relay.
pub fn take(is_fedpro: bool) -> Traffic {
    let size = |length| match is_fedpro {
        true => u32::from_be_bytes(length) as usize,
        false => u32::from_le_bytes(length) as usize + 4,
    };
    let (mut calls, mut output, mut streams) = (Vec::new(), Vec::new(), [const { Vec::new() }; 3]);
    for (connection, is_output, chunk) in CHUNKS.lock().unwrap().take().unwrap().try_iter() {
        let stream = match (connection, is_output) {
            (0 | 1, false) => &mut streams[usize::from(connection)],
            (1, true) => &mut streams[2],
            _ => continue,
        };
        stream.extend(chunk.strip_prefix(&GREETING).unwrap_or(&chunk));
        while let Some(size) =
            stream.first_chunk().copied().map(size).filter(|&it| it <= stream.len())
        {
            match is_output {
                true => output.push(stream.drain(..size).collect()),
                false => calls.push([connection].into_iter().chain(stream.drain(..size)).collect()),
            }
        }
    }
    Traffic { flags: if is_fedpro { FEDPRO } else { 0 }, calls, output }
}

impl Traffic {
    /// Each direction from start to end.
    pub fn whole(&self) -> [Vec<u8>; 2] {
        [(0, &self.calls), (FROM_RTI, &self.output)]
            .map(|(flag, frames)| [vec![self.flags | flag], frames.concat()].concat())
    }

    /// A blank frame for each service, after the calls before the save or on its own.
    pub fn variations(&self) -> impl Iterator<Item = Vec<u8>> {
        // The engine ignores a module, and it would take most of the changes.
        let short = Vec::from_iter(self.calls.iter().filter(|it| it.len() < 200).cloned());
        let setting = short[..short.len() * 3 / 4].concat();
        (1..180).chain(1000..1004).flat_map(move |service| {
            let [call, callback] =
                [(1, Kind::Call), (4, Kind::Callback)].map(|kind| self.blank(service, kind));
            [
                [&[self.flags], &setting[..], &[0], &call].concat(),
                [vec![self.flags | FROM_RTI], callback].concat(),
            ]
        })
    }

    fn blank(&self, service: u16, (native, kind): (u8, Kind)) -> Vec<u8> {
        if self.flags != FEDPRO {
            return [&[51, 0, 0, 0, native][..], &service.to_le_bytes(), &[0; 48]].concat();
        }
        let (header, mut frame) = (
            Header { number: Number(1), session: 1, received: Number::NONE, kind },
            Default::default(),
        );
        header.put(&mut frame, 0, |out| {
            prost::encoding::bytes::encode(service.into(), &Vec::new(), out)
        });
        frame.into()
    }
}
