//! Plain sends, packed at about the cost of copying them.

use serde::{Deserialize, Serialize};

use super::{Content, Malformed, Message};
use crate::{values::is_well_formed, *};

/// Sends by one federate with no timestamp, regions or target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repeats {
    sender: FederateHandle,
    transportation: TransportationTypeHandle,
    count: u64,
    /// For each, four little-endian 32-bit numbers: an object's registrar and serial, or an
    /// interaction class and 0, and the sizes of its values and its tag. Then those two.
    #[serde(with = "serde_bytes")]
    sends: Vec<u8>,
}

impl Repeats {
    /// None yet.
    pub fn new(sender: FederateHandle, transportation: TransportationTypeHandle) -> Self {
        Self { sender, transportation, count: 0, sends: Vec::new() }
    }

    /// Whether such a send can be added. A full one is better followed by another than moved.
    #[inline]
    pub fn takes(&self, sender: FederateHandle, transportation: TransportationTypeHandle) -> bool {
        const FULL: usize = 60 << 10;
        self.sender == sender && self.transportation == transportation && self.sends.len() < FULL
    }

    /// Adds a send.
    #[inline]
    pub fn push(&mut self, &PlainSend { subject, entries, tag }: &PlainSend<'_>) {
        let (first, serial) = match subject {
            Subject::Object(object) => (object.registrar.0, object.serial),
            Subject::Interaction(class) => (class.0, 0),
        };
        // The limit on a frame keeps the sizes within 32 bits.
        let header = [first, serial, entries.len() as u32, tag.len() as u32];
        self.sends.extend_from_slice(header.map(u32::to_le_bytes).as_flattened());
        self.sends.extend_from_slice(entries);
        if !tag.is_empty() {
            self.sends.extend_from_slice(tag);
        }
        self.count += 1;
    }

    pub(super) fn count(&self) -> u64 {
        self.count
    }

    pub(super) fn size(&self) -> usize {
        self.sends.len()
    }

    pub(super) fn messages(&self) -> impl Iterator<Item = Result<Message, Malformed>> {
        let mut rest = &self.sends[..];
        std::iter::from_fn(move || {
            let sends = Some(std::mem::take(&mut rest)).filter(|it| !it.is_empty())?;
            let Some((message, after)) = self.split_first(sends) else {
                return Some(Err(Malformed("a packed message is cut short".into())));
            };
            rest = after;
            Some(Ok(message))
        })
    }

    fn split_first<'a>(&self, sends: &'a [u8]) -> Option<(Message, &'a [u8])> {
        let (header, rest) = sends.split_first_chunk::<16>()?;
        let number = |index: usize| u32::from_le_bytes(header.as_chunks().0[index]);
        let (entries, rest) = rest.split_at_checked(number(2) as usize)?;
        let (tag, rest) = rest.split_at_checked(number(3) as usize)?;
        let content = match (number(0), number(1)) {
            _ if !is_well_formed(entries) => return None,
            (class, 0) => Content::Interaction {
                class: InteractionClassHandle(class),
                target: None,
                values: Values::of(entries),
            },
            (registrar, serial) => Content::Update {
                object: ObjectInstanceHandle { registrar: FederateHandle(registrar), serial },
                values: Values::of(entries),
            },
        };
        let Self { sender, transportation, .. } = *self;
        let (tag, regions, time, serial) = (tag.into(), None, None, None);
        Some((Message { sender, content, tag, transportation, regions, time, serial }, rest))
    }
}
