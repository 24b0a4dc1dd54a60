//! The relay itself: one thread that waits for all clients at once. Its writes block.

use std::{
    io::{self, ErrorKind, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    os::fd::AsRawFd,
};

use anyhow::Result;
use mio::{Events, Interest, Poll, Token, unix::SourceFd};
use rustix::net::RecvFlags;

use super::{ADVANCE, Input, TIMED, append_frame};
use crate::output;

const LISTENER: Token = Token(usize::MAX);

/// Serves the clients of one run, until it is killed.
pub fn run() -> Result<bool> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let (mut poll, mut events) = (Poll::new()?, Events::with_capacity(256));
    let watch = |poll: &Poll, socket: &dyn AsRawFd, token| {
        poll.registry().register(&mut SourceFd(&socket.as_raw_fd()), token, Interest::READABLE)
    };
    watch(&poll, &listener, LISTENER)?;
    output::print(&format!("listen {}", listener.local_addr()?))?;
    let mut relay = Relay::default();
    loop {
        match poll.poll(&mut events, None) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            result => result?,
        }
        for event in &events {
            if event.token() != LISTENER {
                // A client notices by itself if it is cut off, or if a message is lost.
                let _ = relay.serve(event.token().0);
                continue;
            }
            while let Ok((socket, _)) = listener.accept() {
                socket.set_nonblocking(false)?;
                socket.set_nodelay(true)?;
                watch(&poll, &socket, Token(relay.inputs.len()))?;
                relay.inputs.push(Input::new());
                let mut client = Client { socket, held: Vec::new() };
                client.grant()?;
                relay.clients.push(client);
            }
        }
    }
}

#[derive(Default)]
struct Relay {
    inputs: Vec<Input>,
    clients: Vec<Client>,
    advancing: usize,
}

struct Client {
    socket: TcpStream,
    held: Vec<u8>,
}

impl Client {
    fn grant(&mut self) -> io::Result<()> {
        append_frame(&mut self.held, ADVANCE, &[]);
        self.socket.write_all(&self.held)?;
        self.held.clear();
        Ok(())
    }
}

impl Relay {
    /// Reads all that a client has sent. It sends either untimed frames or the other kinds.
    fn serve(&mut self, sender: usize) -> io::Result<()> {
        let Self { inputs, clients, advancing } = self;
        let (input, all) = (&mut inputs[sender], clients.len());
        let others = || (0..all).filter(|&index| index != sender);
        loop {
            let more = input.fill(&clients[sender].socket, RecvFlags::DONTWAIT)?;
            let mut untimed = 0;
            while let Some((kind, frame)) = input.take() {
                match kind {
                    TIMED => {
                        others().for_each(|to| clients[to].held.extend(&input.bytes[frame.clone()]))
                    }
                    ADVANCE => *advancing += 1,
                    _ => untimed = frame.end,
                }
            }
            others().try_for_each(|to| clients[to].socket.write_all(&input.bytes[..untimed]))?;
            if *advancing == all {
                *advancing = 0;
                clients.iter_mut().try_for_each(Client::grant)?;
            }
            if !more {
                return Ok(());
            }
        }
    }
}
