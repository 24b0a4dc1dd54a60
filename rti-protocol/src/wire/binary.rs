//! The encoding of fields. This is the only module that names bincode.

use bincode::{
    config::{self, Config},
    enc::write::Writer,
    error::EncodeError,
};
use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use super::{MAX_RTI_FRAME, WireError};

/// The limit keeps a false length inside a frame from becoming a huge allocation. Integers
/// have their full width, which costs a few bytes and spares a call for each.
#[inline]
fn config() -> impl Config {
    config::standard().with_fixed_int_encoding().with_limit::<MAX_RTI_FRAME>()
}

struct Appender<'a>(&'a mut BytesMut);

impl Writer for Appender<'_> {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

#[inline]
pub(crate) fn put(fields: &impl Serialize, out: &mut BytesMut) {
    bincode::serde::encode_into_writer(fields, Appender(out), config())
        .expect("plain data always encodes into memory");
}

/// Bytes left over are ignored: they are fields that a newer peer has added.
#[inline(always)]
pub(crate) fn get<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, WireError> {
    match bincode::serde::borrow_decode_from_slice(bytes, config()) {
        Ok((fields, _)) => Ok(fields),
        Err(error) => Err(WireError::Malformed(error.to_string())),
    }
}
