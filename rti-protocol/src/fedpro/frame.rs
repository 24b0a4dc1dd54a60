//! Frames: a header of 24 bytes and a payload. Their numbers are big-endian.

use bytes::{BufMut, BytesMut};
use serde::{Deserialize, Serialize};

use crate::wire::WireError;

/// The bytes in a frame's header.
pub const HEADER: usize = 24;

/// The only version of the protocol.
pub const VERSION: u32 = 1;

/// A sequence number as it is on the wire: 31 bits, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Number(pub u32);

impl Number {
    /// How many numbers there are. After the last comes 0.
    pub const RANGE: u32 = 1 << 31;
    /// Stands where there is no number.
    pub const NONE: Self = Self(Self::RANGE);

    /// Some peers write other values above the range for none.
    pub fn is_none(self) -> bool {
        self.0 >= Self::RANGE
    }

    /// The number after this one.
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1) % Self::RANGE)
    }

    /// Whether this was given out after `other`. None comes before every number.
    #[inline]
    pub fn follows(self, other: Self) -> bool {
        let lead = self.0.wrapping_sub(other.0) % Self::RANGE;
        !self.is_none() && (other.is_none() || (1..Self::RANGE / 2).contains(&lead))
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident = $code:literal,)*) => {
        /// What a frame is for. Each variant's text gives the 32-bit words of its payload.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($(#[$doc])* $name = $code,)*
        }

        impl Kind {
            #[inline]
            fn of(code: u32) -> Result<Self, WireError> {
                match code {
                    $($code => Ok(Self::$name),)*
                    _ => Err(WireError::Malformed(format!("{code} is no type of message"))),
                }
            }
        }
    };
}

kinds! {
    /// The protocol's version.
    NewSession = 1,
    /// 0 for success, or 1 for another version.
    NewSessionStatus = 2,
    /// Nothing.
    Heartbeat = 3,
    /// The heartbeat's number.
    HeartbeatResponse = 4,
    /// Nothing.
    Terminate = 5,
    /// Nothing.
    Terminated = 6,
    /// The last HLA message received, and the oldest one that can be sent again.
    Resume = 10,
    /// 0 or a [`Refusal`](crate::session::Refusal), and the last HLA message received.
    ResumeStatus = 11,
    /// Only an envelope.
    Call = 20,
    /// The call's number, and then an envelope.
    CallResponse = 21,
    /// Only an envelope.
    Callback = 22,
    /// The callback's number, and then an envelope.
    CallbackResponse = 23,
}

impl Kind {
    /// Whether such frames are acknowledged, and sent again after a resume.
    #[inline]
    pub fn is_hla(self) -> bool {
        self as u32 >= Self::Call as u32
    }
}

/// What precedes a payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The frame's own number.
    pub number: Number,
    /// 0 until the RTI has assigned one.
    pub session: u64,
    /// The newest HLA message that the sender has from the other side.
    pub received: Number,
    /// What the payload is.
    pub kind: Kind,
}

impl Header {
    /// Appends a frame. The last `elsewhere` bytes of its payload are for the caller to add.
    #[inline]
    pub fn put(self, out: &mut BytesMut, elsewhere: usize, payload: impl FnOnce(&mut BytesMut)) {
        let (start, session) = (out.len(), [(self.session >> 32) as u32, self.session as u32]);
        let words = [0, self.number.0, session[0], session[1], self.received.0, self.kind as u32];
        out.extend_from_slice(words.map(u32::to_be_bytes).as_flattened());
        payload(out);
        // Anything that does not fit is over the frame limit as well, and is refused as that.
        let size = u32::try_from(out.len() - start + elsewhere).unwrap_or(u32::MAX);
        out[start..start + 4].copy_from_slice(&size.to_be_bytes());
    }

    /// A frame whose payload is `words`.
    pub fn with<const N: usize>(self, words: [u32; N]) -> BytesMut {
        let mut frame = BytesMut::new();
        self.put(&mut frame, 0, |out| words.into_iter().for_each(|word| out.put_u32(word)));
        frame
    }
}

/// A received frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    /// Its header.
    pub header: Header,
    /// The rest.
    pub payload: &'a [u8],
}

impl<'a> Frame<'a> {
    /// The frame at the front of `buffer`, if all of it is there. It may have `limit` bytes.
    #[inline]
    pub fn peek(buffer: &'a [u8], limit: usize) -> Result<Option<Self>, WireError> {
        let Some(&size) = buffer.first_chunk() else { return Ok(None) };
        let size = u32::from_be_bytes(size) as usize;
        if size > limit {
            return Err(WireError::TooLarge { size, limit });
        }
        let Some(frame) = buffer.get(..size) else { return Ok(None) };
        let ([_, number, high, low, received, kind], payload) = split_words(frame)?;
        let (number, received, kind) = (Number(number), Number(received), Kind::of(kind)?);
        let session = u64::from(high) << 32 | u64::from(low);
        Ok(Some(Self { header: Header { number, session, received, kind }, payload }))
    }

    /// The whole frames at the front of `buffer`.
    pub fn all(mut buffer: &'a [u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            Self::peek(buffer, usize::MAX).ok()?.inspect(|frame| buffer = &buffer[frame.size()..])
        })
    }

    /// Its bytes, the header included.
    #[inline]
    pub fn size(&self) -> usize {
        HEADER + self.payload.len()
    }

    /// The first words of the payload, and the rest.
    #[inline]
    pub fn words<const N: usize>(&self) -> Result<([u32; N], &'a [u8]), WireError> {
        split_words(self.payload)
    }
}

#[inline]
fn split_words<const N: usize>(bytes: &[u8]) -> Result<([u32; N], &[u8]), WireError> {
    let words = bytes.as_chunks().0.first_chunk();
    let words = words.ok_or_else(|| WireError::Malformed("it is too short".into()))?;
    Ok((words.map(u32::from_be_bytes), &bytes[4 * N..]))
}
