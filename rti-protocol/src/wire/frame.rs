//! Frames: appending them to a buffer, and taking them off one.

use bytes::{Buf, BytesMut};
use serde::{Deserialize, Serialize};
use tokio_util::codec::Decoder;

use super::{Control, MAX_FRAME, MAX_RTI_FRAME, Tagged, WireError};
use crate::{Call, Callback, Notice};

const LENGTH: usize = 4;

const ASK: u8 = 1;
pub(super) const TELL: u8 = 2;
const CONTROL: u8 = 3;
pub(super) const CALLBACK: u8 = 4;
const NOTICE: u8 = 5;

/// Whether a call gets a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// The RTI answers.
    Ask,
    /// The RTI says nothing, unless it refuses the call with [`Callback::CallRefused`].
    Tell,
}

/// A frame that a federate sent.
#[derive(Debug, PartialEq)]
pub struct FromFederate {
    /// Whether it wants a reply.
    pub mode: Mode,
    /// The call, or the tag of a service that this RTI does not have.
    pub call: Result<Call, u16>,
    /// The frame's size, which is also its cost in credit.
    pub size: usize,
}

/// A frame that the RTI sent.
#[derive(Debug, PartialEq)]
pub enum FromRti {
    /// About the session.
    Control(Control),
    /// For the federate.
    Callback(Callback),
    /// For the SDK.
    Notice(Notice),
}

#[inline]
fn put(kind: u8, body: &impl Tagged, out: &mut BytesMut) {
    put_with(kind, out, |out| body.encode(out));
}

/// Appends a frame whose tag and fields `body` writes.
#[inline]
pub(super) fn put_with(kind: u8, out: &mut BytesMut, body: impl FnOnce(&mut BytesMut)) {
    let start = out.len();
    out.extend_from_slice(&[0, 0, 0, 0, kind]);
    body(out);
    // Anything that does not fit is over the frame limit as well, and is refused as that.
    let length = u32::try_from(out.len() - start - LENGTH).unwrap_or(u32::MAX);
    out[start..start + LENGTH].copy_from_slice(&length.to_le_bytes());
}

/// Appends a call's frame.
pub fn put_call(mode: Mode, call: &Call, out: &mut BytesMut) {
    put(if mode == Mode::Ask { ASK } else { TELL }, call, out);
}

/// Appends a control frame.
pub fn put_control(control: &Control, out: &mut BytesMut) {
    put(CONTROL, control, out);
}

/// Appends a callback's frame.
pub fn put_callback(callback: &Callback, out: &mut BytesMut) {
    put(CALLBACK, callback, out);
}

/// Appends a notice's frame.
pub fn put_notice(notice: &Notice, out: &mut BytesMut) {
    put(NOTICE, notice, out);
}

pub(super) struct Frame<'a> {
    pub kind: u8,
    pub tag: u16,
    pub fields: &'a [u8],
    pub size: usize,
}

/// The frame at the front of `buffer`, if all of it is there.
#[inline(always)]
pub(super) fn peek(buffer: &[u8], limit: usize) -> Result<Option<Frame<'_>>, WireError> {
    let Some((length, rest)) = buffer.split_first_chunk() else { return Ok(None) };
    let length = u32::from_le_bytes(*length) as usize;
    if length > limit {
        return Err(WireError::TooLarge { size: length, limit });
    }
    match rest.get(..length) {
        None => Ok(None),
        Some(&[kind, low, high, ref fields @ ..]) => {
            let tag = u16::from_le_bytes([low, high]);
            Ok(Some(Frame { kind, tag, fields, size: LENGTH + length }))
        }
        Some(_) => Err(WireError::Malformed("it is shorter than a header".into())),
    }
}

/// Decodes what a federate sends.
#[derive(Debug)]
pub struct FederateCodec;

impl Decoder for FederateCodec {
    type Item = FromFederate;
    type Error = WireError;

    #[inline]
    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<FromFederate>, WireError> {
        let Some(Frame { kind, tag, fields, size }) = peek(buffer, MAX_FRAME)? else {
            return Ok(None);
        };
        let mode = match kind {
            ASK => Mode::Ask,
            TELL => Mode::Tell,
            _ => return Err(WireError::Malformed(format!("kind {kind} is not a call"))),
        };
        let call = Call::decode(tag, fields)?.ok_or(tag);
        buffer.advance(size);
        Ok(Some(FromFederate { mode, call, size }))
    }
}

/// Decodes what the RTI sends, skipping what only a newer RTI knows.
#[derive(Debug)]
pub struct RtiCodec;

impl Decoder for RtiCodec {
    type Item = FromRti;
    type Error = WireError;

    #[inline]
    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<FromRti>, WireError> {
        while let Some(Frame { kind, tag, fields, size }) = peek(buffer, MAX_RTI_FRAME)? {
            let item = match kind {
                CALLBACK => Callback::decode(tag, fields)?.map(FromRti::Callback),
                CONTROL => Control::decode(tag, fields)?.map(FromRti::Control),
                NOTICE => Notice::decode(tag, fields)?.map(FromRti::Notice),
                _ => None,
            };
            buffer.advance(size);
            if item.is_some() {
                return Ok(item);
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use bytes::BufMut;

    use super::*;
    use crate::*;

    fn interaction() -> (Call, BytesMut) {
        let values = [(ParameterHandle(2), "hi")].into();
        let class = InteractionClassHandle(9);
        let call = ObjectCall::SendInteraction {
            class,
            reach: Reach::Everywhere,
            values,
            tag: "t".into(),
            stamp: None,
        }
        .into();
        let mut buffer = BytesMut::new();
        put_call(Mode::Tell, &call, &mut buffer);
        (call, buffer)
    }

    #[test]
    fn the_layout_of_a_frame_is_fixed() {
        let expected = [
            &b"\x27\0\0\0\x02\x40\0"[..],
            b"\x09\0\0\0",
            b"\0\0\0\0",
            b"\x0a\0\0\0\0\0\0\0\x02\0\0\0\x02\0\0\0hi",
            b"\x01\0\0\0\0\0\0\0t",
            b"\0",
        ];
        assert_eq!(interaction().1, expected.concat());
    }

    #[test]
    fn a_frame_is_decoded_only_once_it_is_whole() {
        let (call, frame) = interaction();
        let mut buffer = BytesMut::new();
        for &byte in &frame[..] {
            assert_eq!(FederateCodec.decode(&mut buffer).unwrap(), None);
            buffer.put_u8(byte);
        }
        let expected = FromFederate { mode: Mode::Tell, call: Ok(call), size: frame.len() };
        assert_eq!(FederateCodec.decode(&mut buffer).unwrap(), Some(expected));
        assert!(buffer.is_empty());
    }

    #[test]
    fn an_oversized_frame_is_refused_from_its_header() {
        let mut buffer = BytesMut::from(&(MAX_FRAME as u32 + 1).to_le_bytes()[..]);
        assert!(matches!(FederateCodec.decode(&mut buffer), Err(WireError::TooLarge { .. })));
    }

    #[test]
    fn a_value_that_overruns_its_map_is_refused() {
        let (_, mut frame) = interaction();
        frame[27] = 3;
        assert!(matches!(FederateCodec.decode(&mut frame), Err(WireError::Malformed(_))));
    }

    #[test]
    fn a_text_that_overruns_its_frame_is_refused_before_room_is_made_for_it() {
        for length in [2, 1_u64 << 29] {
            let frame = [&b"\x0c\0\0\0\x01\x0c\0"[..], &length.to_le_bytes(), b"x"].concat();
            let error = FederateCodec.decode(&mut frame[..].into()).unwrap_err();
            assert_eq!(error.to_string(), "malformed frame: a field overruns it");
        }
    }

    #[test]
    fn callbacks_and_fields_of_a_newer_rti_are_skipped() {
        let mut buffer = BytesMut::from(&b"\x04\0\0\0\x04\xff\xff?"[..]);
        buffer.put_slice(b"\x0f\0\0\0\x04\x01\0\x01\0\0\0\0\0\0\0xnew");
        let lost = Callback::ConnectionLost { reason: "x".into() };
        assert_eq!(RtiCodec.decode(&mut buffer).unwrap(), Some(FromRti::Callback(lost)));
    }
}
