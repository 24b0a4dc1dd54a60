//! The encoding of fields. This is the only module that names bincode.

use bincode::{
    config::{self, Config},
    de::{BorrowDecode, Decoder, DecoderImpl, read::SliceReader},
    enc::write::Writer,
    error::{DecodeError, EncodeError},
    serde::BorrowCompat,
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
    let mut decoder = DecoderImpl::new(SliceReader::new(bytes), config(), ());
    // A string is allocated before it is read, so no more of the limit is left than there are bytes.
    let spent = decoder.claim_bytes_read(MAX_RTI_FRAME.saturating_sub(bytes.len()));
    match spent.and_then(|()| BorrowCompat::borrow_decode(&mut decoder)) {
        Ok(BorrowCompat(fields)) => Ok(fields),
        Err(DecodeError::LimitExceeded) => Err(WireError::Malformed("a field overruns it".into())),
        Err(error) => Err(WireError::Malformed(error.to_string())),
    }
}
