//! How two processes come to share a pipe.
//!
//! The host listens on an abstract Unix socket, and tells its guest the name by other means. Each then
//! asks the kernel who the other is. Neither the socket nor the memory leaves a file behind.

use std::{
    io::{self, IoSlice, IoSliceMut},
    mem::MaybeUninit,
    os::{
        fd::AsFd,
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixListener, UnixStream},
    },
    time::Duration,
};

use rustix::{
    cmsg_space,
    net::{
        RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
        SendAncillaryMessage, SendFlags, recvmsg, sendmsg, sockopt::socket_peercred,
    },
    process::geteuid,
};

use crate::{Pipe, rings::Rings};

/// The host's side of a meeting.
#[derive(Debug)]
pub struct Invitation(tokio::net::UnixListener);

impl Invitation {
    /// Listens under `name`, on the current runtime.
    pub fn new(name: &[u8]) -> io::Result<Self> {
        let listener = UnixListener::bind_addr(&SocketAddr::from_abstract_name(name)?)?;
        listener.set_nonblocking(true)?;
        tokio::net::UnixListener::from_std(listener).map(Self)
    }

    /// Waits for the guest, and hands it the memory.
    pub async fn pipe(self) -> io::Result<Pipe> {
        let bell = self.0.accept().await?.0.into_std()?;
        check_user(&bell)?;
        let memory = Rings::create()?;
        let (handed, mut space) =
            ([memory.as_fd()], [MaybeUninit::uninit(); cmsg_space!(ScmRights(1))]);
        let mut extras = SendAncillaryBuffer::new(&mut space);
        extras.push(SendAncillaryMessage::ScmRights(&handed));
        sendmsg(&bell, &[IoSlice::new(&[0])], &mut extras, SendFlags::NOSIGNAL)?;
        Pipe::new(Rings::map(&memory)?, true, bell)
    }
}

/// The guest's side of a meeting. It blocks.
pub fn accept_invitation(name: &[u8], timeout: Duration) -> io::Result<Pipe> {
    let bell = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?)
        .map_err(|error| io::Error::other(format!("it is not on this host: {error}")))?;
    check_user(&bell)?;
    bell.set_read_timeout(Some(timeout))?;
    let mut space = [MaybeUninit::uninit(); cmsg_space!(ScmRights(1))];
    let mut extras = RecvAncillaryBuffer::new(&mut space);
    recvmsg(&bell, &mut [IoSliceMut::new(&mut [0])], &mut extras, RecvFlags::CMSG_CLOEXEC)?;
    let memory = extras.drain().find_map(|extra| match extra {
        RecvAncillaryMessage::ScmRights(mut handed) => handed.next(),
        _ => None,
    });
    let memory = memory.ok_or_else(|| io::Error::other("it has handed over no memory"))?;
    Pipe::new(Rings::map(&memory)?, false, bell)
}

fn check_user(socket: &UnixStream) -> io::Result<()> {
    if socket_peercred(socket)?.uid != geteuid() {
        let cause = "shared memory is open only to the user who runs the RTI";
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
    }
    Ok(())
}
