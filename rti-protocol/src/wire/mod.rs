//! The native protocol.
//!
//! A federate opens with [`GREETING`] and the RTI answers [`Control::Welcome`]. After that both
//! send frames: a 32-bit length of what follows, a byte for the kind of frame, a 16-bit tag that
//! names the service, and its fields. The numbers in the header are little-endian.
//!
//! Calls are handled in order, so a reply needs no number. A [`Mode::Tell`] call gets no reply at
//! all and spends credit instead: one unit for each byte of its frame.
//!
//! To go on with a session on a new connection, a federate opens with [`Resume`] instead, and the RTI
//! answers [`Resumed`]. The RTI's [`clock`] and a node's [`pulse`] have connections of their own too.

pub(crate) mod binary;
pub mod clock;
mod frame;
mod intake;
mod messages;
pub mod pulse;
mod resume;
mod spares;

use std::time::Duration;

use bytes::BytesMut;
pub use frame::{
    FederateCodec, FromFederate, FromRti, Mode, RtiCodec, put_call, put_callback, put_control,
    put_notice,
};
pub use intake::{Intake, release_if_large};
pub use messages::{peek_plain_send, put_plain_callback, take_message};
pub use resume::{ACKNOWLEDGE_EVERY, Resume, Resumed};
pub use spares::Spares;
use uuid::Uuid;

use crate::{Call, Error, Reply, Result};

/// The port that an RTI listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 15164;

/// What a native connection begins with: four letters and the protocol's version.
pub const GREETING: [u8; 8] = *b"PRTA\x01\0\0\0";

/// What a connection begins with in order to move to shared memory. The RTI answers with the 16 bytes
/// of an invitation's name, and the session is opened through the memory.
pub const SHARE_MEMORY: [u8; 8] = *b"PRTM\x01\0\0\0";

/// After this much silence each side has its kernel probe the other's, and again at this interval.
/// The kernel answers for a federate that is busy or suspended, so only a dead host fails.
pub const KEEPALIVE: Duration = Duration::from_secs(10);

/// The most bytes of values, tags or FOM modules in one call.
pub const MAX_PAYLOAD: usize = 128 << 20;

/// The most bytes in one of a federate's frames. The margin holds the fields around the payload.
pub const MAX_FRAME: usize = MAX_PAYLOAD + (1 << 20);

/// The most bytes in one of the RTI's frames. A callback can be larger than the call that caused it,
/// and must not cost its receiver the connection.
pub const MAX_RTI_FRAME: usize = 1 << 30;

/// Refuses a payload of more than [`MAX_PAYLOAD`] bytes.
pub fn check_payload(size: usize) -> Result<()> {
    if size > MAX_PAYLOAD {
        let limit = MAX_PAYLOAD >> 20;
        let cause = format!("a call of {size} bytes is over the limit of {limit} MiB");
        return Err(Error::RTIinternalError(cause));
    }
    Ok(())
}

/// Refuses a call whose frame has more than [`MAX_FRAME`] bytes.
#[inline]
pub fn check_frame(size: usize) -> Result<()> {
    if size > MAX_FRAME { check_payload(size) } else { Ok(()) }
}

/// Why a connection cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum WireError {
    /// The transport failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A frame is over the limit.
    #[error("a frame of {size} bytes is over the limit of {limit}")]
    TooLarge {
        /// What its header says.
        size: usize,
        /// What is allowed.
        limit: usize,
    },
    /// A frame does not hold what its header says.
    #[error("malformed frame: {0}")]
    Malformed(String),
}

/// An enum that is encoded by tags from a table, not by the position of its variants.
pub(crate) trait Tagged: Sized {
    /// Appends the tag and the fields.
    fn encode(&self, out: &mut BytesMut);

    /// `None` for a tag that only a newer peer knows.
    fn decode(tag: u16, fields: &[u8]) -> Result<Option<Self>, WireError>;
}

/// An argument or a result of a service.
#[derive(Debug)]
pub struct Field<'a> {
    /// Its name in the service table.
    pub name: &'static str,
    /// Its type, as the table writes it.
    pub type_name: &'static str,
    /// Its value.
    pub value: &'a dyn std::fmt::Debug,
}

/// A call inside another message. It is decoded in a step of its own, so nesting cannot go deep.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Packed(#[serde(with = "serde_bytes")] Vec<u8>);

impl Packed {
    /// Encodes `call`.
    pub fn new(call: &Call) -> Self {
        let mut bytes = BytesMut::new();
        call.encode(&mut bytes);
        Self(bytes.into())
    }

    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// `None` if the call is malformed, or one that only a newer peer knows.
    pub fn call(&self) -> Option<Call> {
        let (tag, fields) = self.0.split_first_chunk()?;
        Call::decode(u16::from_le_bytes(*tag), fields).ok()?
    }
}

/// Declares a [`Tagged`] enum.
macro_rules! tagged_enum {
    ($(#[$meta:meta])* $kind:ident {
        $($(#[$doc:meta])* [$tag:literal] $name:ident($($field:ident: $type:ty),*);)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[expect(missing_docs, reason = "a variant's text covers its fields")]
        pub enum $kind {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        impl $kind {
            /// The variant's name.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => stringify!($name),)*
                }
            }

            /// The variant's tag.
            pub fn number(&self) -> u16 {
                match self {
                    $(Self::$name { .. } => $tag,)*
                }
            }

            /// The variant's fields, for showing them.
            pub fn fields(&self) -> Vec<$crate::wire::Field<'_>> {
                match self {$(
                    Self::$name { $($field),* } => vec![$($crate::wire::Field {
                        name: stringify!($field),
                        type_name: stringify!($type),
                        value: $field,
                    }),*],
                )*}
            }
        }

        impl $crate::wire::Tagged for $kind {
            fn encode(&self, out: &mut bytes::BytesMut) {
                match self {$(
                    Self::$name { $($field),* } => {
                        out.extend_from_slice(&u16::to_le_bytes($tag));
                        $crate::wire::binary::put(&($($field,)*), out);
                    }
                )*}
            }

            #[inline]
            fn decode(tag: u16, fields: &[u8]) -> Result<Option<Self>, $crate::wire::WireError> {
                Ok(match tag {
                    $($tag => {
                        let ($($field,)*): ($($type,)*) = $crate::wire::binary::get(fields)?;
                        Some(Self::$name { $($field),* })
                    })*
                    _ => None,
                })
            }
        }
    };
}
pub(crate) use tagged_enum;

tagged_enum! {
    /// What the RTI says about the session itself.
    Control {
        /// The session is open, and the federate has `credit` to spend. Without a connection, the
        /// session lasts for `grace`.
        [1] Welcome(session: Uuid, credit: u32, grace: Duration);
        /// The outcome of the oldest unanswered [`Mode::Ask`] call.
        [2] Answer(outcome: Result<Reply>);
        /// Spent credit comes back.
        [3] Credit(bytes: u64);
        /// The RTI has this much of all that the federate has sent since its greeting.
        [4] Received(bytes: u64);
    }
}
