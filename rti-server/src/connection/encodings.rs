//! A callback that goes to several members, encoded once for each form that they need.

use bytes::{Bytes, BytesMut};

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

pub enum Encoded<'a> {
    Small(&'a [u8]),
    Large(Bytes),
}

impl Encodings {
    #[inline]
    pub(super) fn get(&mut self, form: Form, encode: impl FnOnce(&mut BytesMut)) -> Encoded<'_> {
        let Encoding { small, large } = &mut self.0[form as usize];
        if small.is_empty() && large.is_none() {
            encode(small);
            *large = (small.len() >= SHARE).then(|| std::mem::take(small).freeze());
        }
        large.clone().map_or(Encoded::Small(small), Encoded::Large)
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
