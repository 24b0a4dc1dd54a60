//! A callback that goes to several members, encoded once for each form that they need.

use bytes::{Bytes, BytesMut};
use rti_protocol::session::Output;

/// From this size the bytes are shared between their receivers instead of copied to each.
const SHARE: usize = 8 << 10;

#[derive(Clone, Copy)]
pub enum Form {
    Native,
    WithProducer,
    WithoutProducer,
}

#[derive(Default)]
pub struct Encodings([Encoding; 3]);

#[derive(Default)]
struct Encoding {
    small: BytesMut,
    large: Option<Bytes>,
}

/// Bytes for several outputs.
#[derive(Clone)]
pub enum Frames<'a> {
    Small(&'a [u8]),
    Large(Bytes),
}

impl<'a> Frames<'a> {
    /// Takes the bytes if they are worth sharing.
    pub fn of(bytes: &'a mut BytesMut) -> Self {
        if bytes.len() >= SHARE { Self::Large(bytes.split().freeze()) } else { Self::Small(bytes) }
    }

    #[inline]
    pub(super) fn append_to(self, out: &mut Output) {
        match self {
            Self::Small(bytes) => out.tail.extend_from_slice(bytes),
            Self::Large(bytes) => out.share(bytes),
        }
    }
}

impl Encodings {
    #[inline]
    pub(super) fn get(&mut self, form: Form, encode: impl FnOnce(&mut BytesMut)) -> Frames<'_> {
        let Encoding { small, large } = &mut self.0[form as usize];
        if small.is_empty() && large.is_none() {
            encode(small);
            *large = (small.len() >= SHARE).then(|| std::mem::take(small).freeze());
        }
        large.clone().map_or(Frames::Small(small), Frames::Large)
    }

    /// Makes way for the next callback.
    #[inline]
    pub fn clear(&mut self) {
        for Encoding { small, large } in &mut self.0 {
            small.clear();
            *large = None;
        }
    }
}
