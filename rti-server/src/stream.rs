//! The transports that a connection can run over.

use std::{io, pin::Pin};

use tokio::{
    io::{AsyncRead, AsyncWrite, DuplexStream},
    net::TcpStream,
};

#[derive(Debug)]
pub enum Stream {
    Tcp(TcpStream),
    Memory(DuplexStream),
}

pub trait Io: AsyncRead + AsyncWrite {}

impl<T: AsyncRead + AsyncWrite> Io for T {}

impl Stream {
    pub fn io(&mut self) -> Pin<&mut (dyn Io + Unpin + Send)> {
        Pin::new(match self {
            Self::Tcp(socket) => socket,
            Self::Memory(pipe) => pipe,
        })
    }

    /// Has the current thread's runtime watch the stream from now on.
    pub fn rehome(self) -> io::Result<Self> {
        Ok(match self {
            Self::Tcp(socket) => Self::Tcp(TcpStream::from_std(socket.into_std()?)?),
            Self::Memory(_) => self,
        })
    }
}
