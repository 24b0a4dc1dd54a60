//! PDUs to bytes and back, by `dis-rs`, with the fields that it would change kept as they are.

use std::{ops::Range, panic::catch_unwind};

use bytes::BytesMut;
use dis_rs::{
    BodyInfo,
    entity_state::model::EntityState,
    enumerations::PduType,
    model::{self, PduBody, PduHeader},
    signal::model::Signal,
    transmitter::model::Transmitter,
};

use super::{Stamp, bundle::BOUNDARY};
use crate::counts::Skip;

pub const HEADER: usize = 12;

// Places in a PDU.
const LENGTH: usize = 8;
const MARKING: usize = 128;
const CAPABILITIES: usize = 140;
const TRANSMITTER_PARAMETER_COUNT: Range<usize> = 30..32;
const PATTERN_LENGTH: Range<usize> = 70..72;
const MODULATION: usize = 88;
const MODULATION_PARAMETERS_LENGTH: usize = 100;
const MODULATION_PARAMETERS: usize = 104;
const ENCODING_SCHEME: usize = 20;
const SIGNAL_BITS: Range<usize> = 28..30;
const SIGNAL_DATA: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Header {
    pub version: u8,
    pub exercise: u8,
    pub stamp: Stamp,
}

/// A PDU's body. The fields beside a `body` stand in for its own.
#[derive(Clone, Debug, PartialEq)]
pub enum Pdu {
    EntityState {
        body: EntityState,
        /// `dis-rs` trims punctuation, takes every character set for UTF-8, and fills with spaces.
        marking: [u8; 12],
        /// For DIS 6, `dis-rs` counts these bits from the wrong end.
        capabilities: u32,
    },
    Transmitter {
        body: Transmitter,
        /// Spread spectrum, whose bits `dis-rs` counts from the wrong end; major, detail, system.
        modulation: [u16; 4],
        /// `dis-rs` takes every antenna pattern for a beam of DIS 7.
        pattern: Vec<u8>,
    },
    Signal {
        body: Signal,
        /// `dis-rs` rounds this down to whole bytes.
        bits: u16,
    },
    Plain(PduBody),
}

/// A PDU's type, and what follows its header.
pub fn content(pdu: &[u8]) -> (Option<&u8>, Option<&[u8]>) {
    (pdu.get(2), pdu.get(HEADER..))
}

impl Header {
    pub fn read(pdu: &[u8]) -> Result<Self, Skip> {
        let [version, exercise, _, _, stamp @ ..] = array::<8>(pdu, 0)?;
        match version {
            6 | 7 => Ok(Self { version, exercise, stamp: Stamp(u32::from_be_bytes(stamp)) }),
            1..6 => Err(Skip::Unmapped(format!("a PDU of DIS {version}"))),
            _ => Err(Skip::Malformed(format!("{version} is no version of DIS"))),
        }
    }
}

impl Pdu {
    pub fn read(pdu: &[u8]) -> Result<Self, Skip> {
        // `dis-rs` panics on some faults. The known ones are caught before it sees them.
        catch_unwind(|| Self::read_unguarded(pdu))
            .unwrap_or_else(|_| Err(Skip::Malformed("a PDU upsets the parser".into())))
    }

    fn read_unguarded(pdu: &[u8]) -> Result<Self, Skip> {
        use PduType::*;
        let [kind] = array(pdu, 2)?;
        let body = match PduType::from(kind) {
            Transmitter => parse(&without_tail(pdu)?),
            Signal => parse(&in_whole_words(pdu)?),
            EntityState | EntityStateUpdate | Fire | Detonation | Collision | StartResume
            | StopFreeze | Acknowledge | CreateEntity | RemoveEntity => parse(pdu),
            name => return Err(Skip::Unmapped(format!("PDU type {kind} ({name})"))),
        };
        Ok(match body.ok_or_else(|| too_short(pdu))? {
            PduBody::EntityState(body) => Self::EntityState {
                body,
                marking: array(pdu, MARKING)?,
                capabilities: u32::from_be_bytes(array(pdu, CAPABILITIES)?),
            },
            PduBody::Transmitter(body) => {
                let start = MODULATION_PARAMETERS + usize::from(pdu[MODULATION_PARAMETERS_LENGTH]);
                let length = usize::from(word(pdu, PATTERN_LENGTH.start)?);
                let pattern = pdu.get(start..start + length).ok_or_else(|| too_short(pdu))?.into();
                let [spread, major, detail, system] =
                    [0, 2, 4, 6].map(|at| word(pdu, MODULATION + at));
                Self::Transmitter { body, modulation: [spread?, major?, detail?, system?], pattern }
            }
            PduBody::Signal(body) => Self::Signal { body, bits: word(pdu, SIGNAL_BITS.start)? },
            body => Self::Plain(body),
        })
    }

    pub fn kind(&self) -> PduType {
        match self {
            Self::EntityState { body, .. } => body.body_type(),
            Self::Transmitter { body, .. } => body.body_type(),
            Self::Signal { body, .. } => body.body_type(),
            Self::Plain(body) => body.body_type(),
        }
    }

    /// Replaces what `bytes` holds by this PDU.
    pub fn write(self, header: Header, bytes: &mut BytesMut) {
        match self {
            Self::EntityState { body, marking, capabilities } => {
                serialize(header, body.into(), bytes);
                put(bytes, MARKING, &marking);
                put(bytes, CAPABILITIES, &capabilities.to_be_bytes());
            }
            Self::Transmitter { body, modulation, mut pattern } => {
                if header.version >= 7 {
                    pattern.resize(pattern.len().next_multiple_of(BOUNDARY), 0);
                }
                serialize(header, body.into(), bytes);
                bytes.extend_from_slice(&pattern);
                let length = bytes.len() as u16;
                put(bytes, MODULATION, modulation.map(u16::to_be_bytes).as_flattened());
                put(bytes, PATTERN_LENGTH.start, &(pattern.len() as u16).to_be_bytes());
                put(bytes, LENGTH, &length.to_be_bytes());
            }
            Self::Signal { body, bits } => {
                serialize(header, body.into(), bytes);
                put(bytes, SIGNAL_BITS.start, &bits.to_be_bytes());
            }
            Self::Plain(body) => serialize(header, body, bytes),
        }
    }
}

fn parse(pdu: &[u8]) -> Option<PduBody> {
    // `dis-rs` ignores the length, and would take bytes beyond the fields for a PDU of any type.
    let parameters = |count: usize| Some(16 * usize::from(*pdu.get(count)?));
    let length = match PduType::from(pdu[2]) {
        PduType::EntityState => 144 + parameters(19)?,
        PduType::EntityStateUpdate => 72 + parameters(19)?,
        PduType::Detonation => 104 + parameters(101)?,
        PduType::Fire => 96,
        PduType::Collision => 60,
        PduType::StartResume => 44,
        PduType::StopFreeze => 40,
        PduType::Acknowledge => 32,
        PduType::CreateEntity | PduType::RemoveEntity => 28,
        _ => pdu.len(),
    };
    Some(dis_rs::parse(pdu.get(..length)?).ok()?.into_iter().next()?.body)
}

/// A Transmitter PDU without its antenna pattern and variable parameters.
fn without_tail(pdu: &[u8]) -> Result<Vec<u8>, Skip> {
    let [parameters] = array(pdu, MODULATION_PARAMETERS_LENGTH)?;
    let head = pdu.get(..MODULATION_PARAMETERS + usize::from(parameters));
    let mut head = head.ok_or_else(|| too_short(pdu))?.to_vec();
    head[TRANSMITTER_PARAMETER_COUNT].fill(0);
    head[PATTERN_LENGTH].fill(0);
    Ok(head)
}

/// A Signal PDU with whole bytes of data, and with the padding that some senders leave out.
fn in_whole_words(pdu: &[u8]) -> Result<Vec<u8>, Skip> {
    let bits = word(pdu, SIGNAL_BITS.start)?;
    // Application-specific data opens with its protocol, and a database index is three numbers.
    let least = [0, 0, 32, 96][usize::from(word(pdu, ENCODING_SCHEME)? >> 14)];
    let whole = bits.checked_next_multiple_of(8).filter(|_| bits >= least);
    let whole = whole.ok_or_else(|| Skip::Malformed(format!("a Signal PDU with {bits} bits")))?;
    let padded = pdu.get(..SIGNAL_DATA + usize::from(whole / 8));
    let mut padded = padded.ok_or_else(|| too_short(pdu))?.to_vec();
    padded[SIGNAL_BITS].copy_from_slice(&whole.to_be_bytes());
    padded.resize(padded.len().next_multiple_of(4), 0);
    Ok(padded)
}

fn serialize(header: Header, body: PduBody, bytes: &mut BytesMut) {
    let Header { version, exercise, stamp } = header;
    let header = PduHeader::new(version.into(), exercise, PduType::Other);
    let pdu = model::Pdu::finalize_from_parts(header, body, stamp.0.into());
    bytes.clear();
    bytes.reserve(pdu.pdu_length().into());
    pdu.serialize(bytes).expect("there is room for it");
}

fn array<const N: usize>(pdu: &[u8], at: usize) -> Result<[u8; N], Skip> {
    pdu.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or_else(|| too_short(pdu))
}

fn word(pdu: &[u8], at: usize) -> Result<u16, Skip> {
    array(pdu, at).map(u16::from_be_bytes)
}

fn put(pdu: &mut [u8], at: usize, field: &[u8]) {
    pdu[at..][..field.len()].copy_from_slice(field);
}

fn too_short(pdu: &[u8]) -> Skip {
    let kind = PduType::from(pdu.get(2).copied().unwrap_or_default());
    Skip::Malformed(format!("{} bytes are too few for what this {kind} PDU holds", pdu.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_length_or_count_makes_the_parser_panic() {
        let mut seed = 1u64;
        let mut random = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            // Mostly zeros and small numbers, so that counts often fit.
            [0, 0, 0, 1, 8, 0x80, 0xC0, (seed >> 40) as u8][(seed >> 61) as usize]
        };
        for kind in [1, 2, 3, 4, 11, 12, 13, 14, 15, 25, 26, 67] {
            let accepted = (HEADER..400).flat_map(|length| [length; 20]).filter(|&length| {
                let mut pdu = Vec::from_iter((0..length).map(|_| random()));
                pdu[..3].copy_from_slice(&[6 + random() % 2, 1, kind]);
                Pdu::read_unguarded(&pdu).is_ok()
            });
            assert!(accepted.count() > 100, "type {kind}");
        }
    }
}
