//! A federation's traffic as it is seen from outside, by a tap.
//!
//! A tap gives [`Batch`]es of [`Event`]s, which use the federation's handles. A [`Scene`] follows
//! them to put names to the handles, and decodes them into [`Entry`]s.
//!
//! Recordings hold these events as MessagePack, so the names of their variants and fields are for
//! good. A change that an older reader would misread needs a new [`FORMAT`].

mod entry;
mod model;
mod repeats;
mod scene;

use std::sync::Arc;

pub use entry::{Entry, Filter, Kind, seconds};
pub use model::Model;
pub use repeats::Repeats;
pub use scene::{Instance, Scene, Sighting};
use serde::{Deserialize, Serialize};

use crate::*;

/// The version of the events' encoding.
pub const FORMAT: u32 = 1;

/// Something that has happened in a federation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "a variant's text covers its fields")]
pub enum Event {
    /// All earlier handles are void. The model, members, objects and open points follow, as if they
    /// had just come to be. This comes first, after a restore, and after a lossy tap has overflowed.
    Begun { federation: String, time_type: TimeType },
    /// The whole object model. An extension leaves earlier handles as they are.
    Model { fdd: Arc<Fdd>, modules: Vec<ModuleText>, mim: Option<ModuleText> },
    /// A federate has joined.
    Joined { federate: FederateHandle, name: String, federate_type: String },
    /// A federate has resigned, or is lost.
    Resigned { federate: FederateHandle },
    /// An object exists. For one that is older than the tap, `federate` is an owner.
    Registered {
        federate: FederateHandle,
        object: ObjectInstanceHandle,
        class: ObjectClassHandle,
        name: Option<String>,
    },
    /// An object is gone for good: it has been deleted, or nobody knows it any more.
    Ended { object: ObjectInstanceHandle },
    /// An update, an interaction or a deletion.
    Sent(Message),
    /// Several of them, packed.
    Repeated(Repeats),
    /// The federate has taken back its message with this serial and timestamp.
    Retracted { federate: FederateHandle, serial: u64, time: LogicalTime },
    /// A federate has been granted a time.
    Advanced { federate: FederateHandle, time: LogicalTime },
    /// A synchronization point is open.
    Announced { label: String, tag: Tag },
    /// A federate has reached a synchronization point.
    Achieved { federate: FederateHandle, label: String },
    /// Everybody has.
    Synchronized { label: String },
    /// A lossy tap has left out this many messages and advances.
    Skipped { count: u64 },
}

/// A message as it was sent, whoever receives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// Who sent it.
    pub sender: FederateHandle,
    /// What it says.
    pub content: Content,
    /// The sender's tag.
    pub tag: Tag,
    /// How it travels.
    pub transportation: TransportationTypeHandle,
    /// Its regions as they were then. `None` is the default region.
    pub regions: Option<Vec<Ranges>>,
    /// Its timestamp.
    pub time: Option<LogicalTime>,
    /// The sender's number for it, if it goes in timestamp order.
    pub serial: Option<u64>,
}

/// What a region covers.
pub type Ranges = Vec<(DimensionHandle, RangeBounds)>;

/// What a message says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "a variant's text covers its fields")]
pub enum Content {
    /// New values of an object's attributes.
    Update { object: ObjectInstanceHandle, values: AttributeValues },
    /// An interaction, which may be directed at an object.
    Interaction {
        class: InteractionClassHandle,
        target: Option<ObjectInstanceHandle>,
        values: ParameterValues,
    },
    /// The deletion of an object.
    Removal { object: ObjectInstanceHandle },
}

/// A FOM module, decoded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModuleText {
    /// Its designator.
    pub name: String,
    /// The whole file.
    pub text: String,
}

/// What happened in one turn of a federation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    /// When the turn ended, in nanoseconds since 1970.
    pub wall: u64,
    /// In order.
    pub events: Vec<Event>,
}

/// Events that cannot be understood.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(String);

impl Content {
    /// The object that it is about, or directed at.
    pub fn object(&self) -> Option<ObjectInstanceHandle> {
        match *self {
            Self::Update { object, .. } | Self::Removal { object } => Some(object),
            Self::Interaction { target, .. } => target,
        }
    }

    /// The bytes of its values.
    pub fn size(&self) -> usize {
        match self {
            Self::Update { values, .. } => values.size(),
            Self::Interaction { values, .. } => values.size(),
            Self::Removal { .. } => 0,
        }
    }
}

impl Message {
    /// The order that it was sent in.
    pub fn order(&self) -> OrderType {
        if self.serial.is_some() { OrderType::TimeStamp } else { OrderType::Receive }
    }
}

impl Event {
    /// About how much memory it takes.
    pub fn size(&self) -> usize {
        let length = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        size_of::<Self>()
            + match self {
                Self::Sent(message) => message.content.size() + message.tag.len(),
                Self::Repeated(repeats) => repeats.size(),
                Self::Model { modules, .. } => modules.iter().map(|it| it.text.len()).sum(),
                Self::Joined { name, federate_type, .. } => name.len() + federate_type.len(),
                Self::Registered { name, .. } => length(name),
                Self::Announced { label, tag } => label.len() + tag.len(),
                Self::Achieved { label, .. } | Self::Synchronized { label } => label.len(),
                _ => 0,
            }
    }

    /// How many updates, interactions and deletions it stands for.
    pub fn messages(&self) -> u64 {
        match self {
            Self::Sent(_) => 1,
            Self::Repeated(repeats) => repeats.count(),
            _ => 0,
        }
    }
}

impl ModuleText {
    /// As a file in UTF-8. The XML declaration is left out, as it may name another encoding.
    pub fn to_module(&self) -> FomModule {
        let declared = self.text.strip_prefix("<?xml").and_then(|text| text.split_once("?>"));
        FomModule::new(&*self.name, declared.map_or(&*self.text, |parts| parts.1))
    }
}

impl From<&fom::Module> for ModuleText {
    fn from(module: &fom::Module) -> Self {
        Self { name: module.name().into(), text: module.text().into() }
    }
}

impl Batch {
    /// In a stream, a batch begins with its wall time, its number of messages and the size of its
    /// events, as little-endian numbers.
    pub const HEADER: usize = 3 * size_of::<u64>();

    /// Appends the batch as a stream has it.
    pub fn put(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend([0; Self::HEADER]);
        rmp_serde::encode::write_named(out, &self.events).expect("plain data always encodes");
        let (header, events) = out[start..].split_at_mut(Self::HEADER);
        let messages = self.events.iter().map(Event::messages).sum();
        let numbers = [self.wall, messages, events.len() as u64];
        header.copy_from_slice(numbers.map(u64::to_le_bytes).as_flattened());
    }

    /// The batch with these encoded events.
    pub fn decode(wall: u64, events: &[u8]) -> Result<Self, Malformed> {
        let events = rmp_serde::from_slice(events).map_err(|it| Malformed(it.to_string()))?;
        Ok(Self { wall, events })
    }

    /// The events, with each [`Event::Repeated`] unpacked.
    pub fn unpacked(&self) -> impl Iterator<Item = Result<Event, Malformed>> {
        self.events.iter().flat_map(|event| {
            let (packed, single) = match event {
                Event::Repeated(repeats) => (Some(repeats.messages()), None),
                _ => (None, Some(Ok(event.clone()))),
            };
            packed.into_iter().flatten().map(|message| message.map(Event::Sent)).chain(single)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_reads_the_same_whatever_encoding_its_file_had() {
        let text = |encoding| {
            let model = "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2025'>\
                <modelIdentification><name>Fähre</name></modelIdentification></objectModel>";
            format!("<?xml version='1.0' encoding='{encoding}'?>{model}")
        };
        let utf16 = format!("\u{feff}{}", text("UTF-16"));
        let utf16 = Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes));
        let latin = Vec::from_iter(text("ISO-8859-1").chars().map(|it| it as u8));
        for file in [utf16, latin, text("UTF-8").into()] {
            let first = fom::Module::parse("a.xml", &file).unwrap();
            let tapped = ModuleText::from(&first).to_module();
            let stored = rmp_serde::from_slice(&rmp_serde::to_vec(&first).unwrap()).unwrap();
            for again in [fom::Module::parse("a.xml", &tapped.content).unwrap(), stored] {
                assert!(format!("{:?}", again.identification().name).contains("Fähre"));
            }
        }
    }
}
