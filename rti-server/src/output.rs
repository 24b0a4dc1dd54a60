//! The bytes that wait to be written to one connection.

use std::{
    collections::VecDeque,
    io::{self, IoSlice},
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::{Buf, Bytes, BytesMut};
use rti_protocol::wire;
use tokio::io::AsyncWrite;

/// Small frames are copied into one buffer, so that a write covers many. Large ones are shared
/// with the other connections that they go to.
#[derive(Debug, Default)]
pub struct Output {
    /// Goes before `tail`.
    chunks: VecDeque<Bytes>,
    in_chunks: usize,
    /// Where frames are appended.
    pub tail: BytesMut,
}

impl Output {
    pub fn len(&self) -> usize {
        self.in_chunks + self.tail.len()
    }

    pub fn share(&mut self, frame: Bytes) {
        let earlier = (!self.tail.is_empty()).then(|| self.tail.split().freeze());
        for chunk in earlier.into_iter().chain([frame]) {
            self.in_chunks += chunk.len();
            self.chunks.push_back(chunk);
        }
    }

    pub fn append(&mut self, later: Self) {
        later.chunks.into_iter().for_each(|chunk| self.share(chunk));
        self.tail.unsplit(later.tail);
    }

    /// Writes until nothing is left or the stream is full.
    pub fn poll_write<W: AsyncWrite + ?Sized>(
        &mut self,
        mut stream: Pin<&mut W>,
        cx: &mut Context<'_>,
    ) -> Poll<io::Result<()>> {
        while self.len() > 0 {
            let written = if self.chunks.is_empty() {
                stream.as_mut().poll_write(cx, &self.tail)
            } else {
                let parts = self.chunks.iter().map(|chunk| &chunk[..]).chain([&self.tail[..]]);
                let parts: Vec<_> = parts.take(64).map(IoSlice::new).collect();
                stream.as_mut().poll_write_vectored(cx, &parts)
            };
            match ready!(written)? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                count => self.advance(count),
            }
        }
        wire::release_if_large(&mut self.tail);
        Poll::Ready(Ok(()))
    }

    fn advance(&mut self, mut count: usize) {
        while let Some(chunk) = self.chunks.front_mut() {
            let step = count.min(chunk.len());
            chunk.advance(step);
            (count, self.in_chunks) = (count - step, self.in_chunks - step);
            if !chunk.is_empty() {
                return;
            }
            self.chunks.pop_front();
        }
        self.tail.advance(count);
    }
}
