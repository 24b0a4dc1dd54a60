//! A WebSocket as a stream of bytes: those of its binary messages.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::Bytes;
use futures_core::Stream as _;
use futures_sink::Sink;
use rti_protocol::wire::MAX_FRAME;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf, Take};
use tokio_tungstenite::{
    WebSocketStream, accept_hdr_async_with_config,
    tungstenite::{
        Message,
        handshake::server::{ErrorResponse, Request, Response},
        http::{StatusCode, header::ORIGIN},
        protocol::WebSocketConfig,
    },
};

use super::Stream;

/// The most bytes in one outgoing message. It is copied, so a backlog goes a piece at a time.
const PIECE: usize = 256 << 10;

/// The most messages without bytes for us that one read passes over.
const SKIPS: usize = 64;

#[derive(Debug)]
pub struct WebSocket {
    messages: WebSocketStream<Rationed>,
    unread: Bytes,
}

/// A message is gathered whole before any of it is seen, so a limit on strangers must lie below it.
#[derive(Debug)]
struct Rationed(Take<Stream>);

impl WebSocket {
    /// The stream ends after `ration` bytes, unless it is [trusted](Self::trust) before.
    pub async fn accept(stream: Stream, ration: u64) -> io::Result<Self> {
        let stream = Rationed(stream.take(ration));
        let limit = Some(MAX_FRAME);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        // Answers to the pings of a peer that never reads would pile up.
        let config = config.max_write_buffer_size(4 * PIECE);
        let messages = accept_hdr_async_with_config(stream, refuse_web_pages, Some(config)).await;
        Ok(Self { messages: messages.map_err(io::Error::other)?, unread: Bytes::new() })
    }

    pub fn stream(&self) -> &Stream {
        self.messages.get_ref().0.get_ref()
    }

    pub fn stream_mut(&mut self) -> &mut Stream {
        self.messages.get_mut().0.get_mut()
    }

    pub fn trust(&mut self) {
        self.messages.get_mut().0.set_limit(u64::MAX);
    }

    fn messages(&mut self) -> Pin<&mut WebSocketStream<Rationed>> {
        Pin::new(&mut self.messages)
    }
}

/// A browser lets any page open a WebSocket to loopback, and always says which page it is.
fn refuse_web_pages(request: &Request, response: Response) -> Result<Response, ErrorResponse> {
    if !request.headers().contains_key(ORIGIN) {
        return Ok(response);
    }
    let mut refusal = ErrorResponse::new(Some("a federate sends no Origin header\n".into()));
    *refusal.status_mut() = StatusCode::FORBIDDEN;
    Err(refusal)
}

impl AsyncRead for WebSocket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        for skipped in 0.. {
            if !self.unread.is_empty() {
                break;
            }
            // A stream of other messages must not shut out the rest of the federation.
            if skipped == SKIPS {
                cx.waker().wake_by_ref();
                return Poll::Pending;
            }
            match ready!(self.messages().poll_next(cx)).transpose().map_err(io::Error::other)? {
                Some(Message::Binary(bytes)) => self.unread = bytes,
                Some(_) => {}
                None => break,
            }
        }
        let count = self.unread.len().min(buffer.remaining());
        buffer.put_slice(&self.unread.split_to(count));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for WebSocket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        ready!(self.messages().poll_ready(cx)).map_err(io::Error::other)?;
        let piece = &bytes[..bytes.len().min(PIECE)];
        let sent = self.messages().start_send(Message::Binary(Bytes::copy_from_slice(piece)));
        Poll::Ready(sent.map(|()| piece.len()).map_err(io::Error::other))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.messages().poll_flush(cx).map_err(io::Error::other)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.messages().poll_close(cx)).map_err(io::Error::other)?;
        Pin::new(self.stream_mut()).poll_shutdown(cx)
    }
}

impl AsyncRead for Rationed {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Rationed {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(self.0.get_mut()).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(self.0.get_mut()).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(self.0.get_mut()).poll_shutdown(cx)
    }
}
