//! The transports that a connection can run over.

mod pulse;
mod relayed;
mod tls;
mod websocket;

use std::{
    io::{self, IoSlice},
    pin::Pin,
    task::{Context, Poll},
};

use rustls::pki_types::CertificateDer;
use socket2::SockRef;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWrite, DuplexStream, ReadBuf},
    net::TcpStream,
};
use tokio_rustls::server::TlsStream;

use self::websocket::WebSocket;
pub use self::{
    pulse::Pulse,
    relayed::{Relayed, Word},
    tls::Tls,
};

#[derive(Debug)]
pub enum Stream {
    Tcp(TcpStream),
    Memory(DuplexStream),
    #[cfg(target_os = "linux")]
    Shared(rti_shm::Watched),
    Tls(Box<TlsStream<Self>>),
    WebSocket(Box<WebSocket>),
    /// The federate's connection ends at another node.
    Relayed(Box<Relayed>),
    /// It has ended already.
    Ended(tokio::io::Empty),
}

/// The first byte of a TLS handshake.
const TLS: u8 = 0x16;
/// The first byte of `GET`.
const HTTP: u8 = b'G';

impl Stream {
    /// Answers the TLS and WebSocket handshakes that a new connection begins with, if any. No layer
    /// takes in more than `ration` bytes until the stream is [trusted](Self::trust).
    pub async fn accept(mut self, tls: Option<&Tls>, ration: u64) -> io::Result<Self> {
        match (self.peek().await?, tls) {
            (Some(TLS), Some(tls)) => self = Self::Tls(Box::new(tls.accept(self).await?)),
            (Some(TLS), None) => {
                return Err(io::Error::other("it wants TLS, and this RTI has no certificate"));
            }
            _ => {}
        }
        if self.peek().await? == Some(HTTP) {
            self = Self::WebSocket(Box::new(WebSocket::accept(self, ration).await?));
        }
        Ok(self)
    }

    pub fn trust(&mut self) {
        if let Self::WebSocket(socket) = self {
            socket.trust();
        }
    }

    /// Invites the other side to share memory, and goes on through that.
    #[cfg(target_os = "linux")]
    pub async fn share_memory(mut self) -> io::Result<Self> {
        use tokio::io::AsyncWriteExt;
        let name = uuid::Uuid::new_v4().into_bytes();
        let invitation = rti_shm::Invitation::new(&name)?;
        self.write_all(&name).await?;
        self.flush().await?;
        rti_shm::Watched::new(invitation.pipe().await?.into()).map(Self::Shared)
    }

    async fn peek(&mut self) -> io::Result<Option<u8>> {
        match self {
            Self::Tcp(socket) => {
                let mut first = [0];
                socket.peek(&mut first).await.map(|count| first[..count].first().copied())
            }
            Self::Tls(tls) => Ok(tls.fill_buf().await?.first().copied()),
            _ => Ok(None),
        }
    }

    /// Whether somebody on the network could read it.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Tcp(_) => true,
            Self::WebSocket(socket) => socket.stream().is_plain(),
            _ => false,
        }
    }

    /// The certificate that the other side has shown, if an authority that is trusted has issued it.
    pub fn certificate(&self) -> Option<&CertificateDer<'static>> {
        match self {
            Self::Tls(tls) => tls.get_ref().1.peer_certificates()?.first(),
            Self::WebSocket(socket) => socket.stream().certificate(),
            Self::Relayed(relayed) => relayed.certificate.as_ref(),
            _ => None,
        }
    }

    /// Whether the other side has closed it, with nothing left to read.
    pub fn is_abandoned(&mut self) -> bool {
        let peek = |socket| SockRef::from(socket).peek(&mut [std::mem::MaybeUninit::uninit()]);
        self.socket().is_some_and(|socket| match peek(&*socket) {
            Ok(count) => count == 0,
            Err(error) => error.kind() != io::ErrorKind::WouldBlock,
        })
    }

    /// The socket under all the layers.
    pub fn socket(&mut self) -> Option<&mut TcpStream> {
        match self {
            Self::Tcp(socket) => Some(socket),
            Self::Tls(tls) => tls.get_mut().0.socket(),
            Self::WebSocket(socket) => socket.stream_mut().socket(),
            _ => None,
        }
    }

    /// Has the current thread's runtime watch the stream from now on.
    pub fn rehome(&mut self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if let Self::Shared(pipe) = self {
            *pipe = pipe.rehomed()?;
        }
        if let Some(socket) = self.socket() {
            *socket = TcpStream::from_std(SockRef::from(&*socket).try_clone()?.into())?;
        }
        Ok(())
    }

    /// Has the kernel acknowledge what has been read now, and not with the next write.
    pub fn acknowledge(&mut self) {
        #[cfg(target_os = "linux")]
        if let Some(socket) = self.socket() {
            // A socket that refuses is broken, which the next read finds.
            let _ = SockRef::from(&*socket).set_tcp_quickack(true);
        }
    }

    #[inline]
    fn layer(self: Pin<&mut Self>) -> Pin<&mut (dyn Io + Unpin)> {
        Pin::new(match self.get_mut() {
            Self::Tcp(socket) => socket,
            Self::Memory(pipe) => pipe,
            #[cfg(target_os = "linux")]
            Self::Shared(pipe) => pipe,
            Self::Tls(tls) => tls,
            Self::WebSocket(socket) => socket,
            Self::Relayed(relayed) => &mut relayed.channel,
            Self::Ended(nothing) => nothing,
        })
    }
}

trait Io: AsyncRead + AsyncWrite {}

impl<T: AsyncRead + AsyncWrite> Io for T {}

impl AsyncRead for Stream {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.layer().poll_read(cx, buffer)
    }
}

impl AsyncWrite for Stream {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.layer().poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        pieces: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.layer().poll_write_vectored(cx, pieces)
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.layer().poll_flush(cx)
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.layer().poll_shutdown(cx)
    }
}
