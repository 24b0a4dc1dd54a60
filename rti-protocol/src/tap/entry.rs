//! Traffic for people and their scripts: named, decoded and filtered.

use fom::encoding::dynamic::Value;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Content, Event, Message, Model, Ranges, Sighting, model::name_or_number};
use crate::{admin::Time, *};

/// What an [`Entry`] tells of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Kind {
    #[default]
    Update,
    Interaction,
    Delete,
    Register,
    Retract,
    Advance,
    Join,
    Resign,
    Announce,
    Achieve,
    Synchronized,
    Model,
    Skipped,
}

/// One event, decoded. This type is its JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Entry {
    /// Seconds since 1970.
    pub wall: f64,
    /// What happened.
    pub kind: Kind,
    /// Who did it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub federate: Option<String>,
    /// The class of the interaction or object, without the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// The object's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// A message's timestamp, or the time that was granted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,
    /// The order that a message was sent in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<OrderType>,
    /// Its transportation type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transportation: Option<String>,
    /// Its tag, unless that is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<Value>,
    /// Its regions, as bounds by dimension.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regions: Option<Vec<IndexMap<String, [u32; 2]>>>,
    /// Its attributes or parameters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<IndexMap<String, Value>>,
    /// A synchronization point's label, a federate's type, or the names of the modules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// How many messages were skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
}

/// What to show. Each list that is not empty must have a match.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Classes, by the end of their paths. Their subclasses match too.
    pub classes: Vec<String>,
    /// The names of federates.
    pub federates: Vec<String>,
    /// The names of objects.
    pub objects: Vec<String>,
    /// Kinds of entry.
    pub kinds: Vec<Kind>,
}

/// A wall time in seconds, to the microsecond.
pub fn seconds(wall: u64) -> f64 {
    (wall / 1000) as f64 / 1e6
}

impl std::str::FromStr for Kind {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(name))
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl Filter {
    /// Whether it shows this.
    pub fn admits(&self, sighting: &Sighting) -> bool {
        let object = sighting.object.as_ref().map(|object| &*object.name);
        sighting.kind().is_some_and(|kind| self.kinds.is_empty() || self.kinds.contains(&kind))
            && any(&self.federates, sighting.federate.as_deref(), str::eq)
            && self.admits_object(sighting.class(), object)
    }

    /// Whether it shows an object with this class path and name.
    pub fn admits_object(&self, class: Option<&str>, name: Option<&str>) -> bool {
        let is_under = |path: &str, wanted: &str| {
            let mut lineage = fom::omt::superclasses(path).chain([path]);
            lineage
                .any(|it| it.strip_suffix(wanted).is_some_and(|s| s.is_empty() || s.ends_with('.')))
        };
        any(&self.classes, class, is_under) && any(&self.objects, name, str::eq)
    }
}

fn any(wanted: &[String], found: Option<&str>, fits: impl Fn(&str, &str) -> bool) -> bool {
    wanted.is_empty() || found.is_some_and(|found| wanted.iter().any(|it| fits(found, it)))
}

impl Sighting {
    /// `None` for events that only keep a [`Scene`](super::Scene) up to date.
    pub fn kind(&self) -> Option<Kind> {
        Some(match &self.event {
            Event::Begun { .. } | Event::Ended { .. } | Event::Repeated(_) => return None,
            Event::Model { .. } => Kind::Model,
            Event::Joined { .. } => Kind::Join,
            Event::Resigned { .. } => Kind::Resign,
            Event::Registered { .. } => Kind::Register,
            Event::Sent(Message { content: Content::Update { .. }, .. }) => Kind::Update,
            Event::Sent(Message { content: Content::Interaction { .. }, .. }) => Kind::Interaction,
            Event::Sent(Message { content: Content::Removal { .. }, .. }) => Kind::Delete,
            Event::Retracted { .. } => Kind::Retract,
            Event::Advanced { .. } => Kind::Advance,
            Event::Announced { .. } => Kind::Announce,
            Event::Achieved { .. } => Kind::Achieve,
            Event::Synchronized { .. } => Kind::Synchronized,
            Event::Skipped { .. } => Kind::Skipped,
        })
    }

    /// Decodes it, if it has a [`kind`](Self::kind).
    pub fn entry(&self) -> Option<Entry> {
        let entry = Entry {
            wall: seconds(self.wall),
            kind: self.kind()?,
            federate: self.federate.as_deref().map(Into::into),
            class: self.class().map(|path| Entry::class_name(path).into()),
            object: self.object.as_ref().map(|object| object.name.to_string()),
            ..Entry::default()
        };
        Some(match &self.event {
            Event::Sent(message) => entry.of_message(message, self.model.as_ref()?),
            Event::Retracted { time, .. } | Event::Advanced { time, .. } => {
                Entry { time: Some((*time).into()), ..entry }
            }
            Event::Announced { label, tag } => {
                Entry { label: Some(label.clone()), tag: shown(tag), ..entry }
            }
            Event::Joined { federate_type: label, .. }
            | Event::Achieved { label, .. }
            | Event::Synchronized { label } => Entry { label: Some(label.clone()), ..entry },
            Event::Model { modules, .. } => {
                let names = Vec::from_iter(modules.iter().map(|module| &*module.name));
                Entry { label: Some(names.join(", ")), ..entry }
            }
            Event::Skipped { count } => Entry { count: Some(*count), ..entry },
            _ => entry,
        })
    }
}

impl Entry {
    /// A class's path without the root.
    pub fn class_name(path: &str) -> &str {
        path.split_once('.').map_or(path, |(_, rest)| rest)
    }

    fn of_message(self, message: &Message, model: &Model) -> Self {
        let values = match &message.content {
            Content::Update { values, .. } => {
                Some(values.iter().map(|(handle, bytes)| model.attribute(handle, bytes)).collect())
            }
            Content::Interaction { values, .. } => {
                Some(values.iter().map(|(handle, bytes)| model.parameter(handle, bytes)).collect())
            }
            Content::Removal { .. } => None,
        };
        let range = |&(handle, RangeBounds { lower, upper }): &(DimensionHandle, _)| {
            let name = model.fdd.dimension(handle).map(|dimension| &dimension.name);
            (name_or_number(name, handle.0), [lower, upper])
        };
        let region = |ranges: &Ranges| ranges.iter().map(range).collect();
        Self {
            time: message.time.map(Into::into),
            order: Some(message.order()),
            transportation: (model.fdd.transportation(message.transportation))
                .map(|transportation| transportation.name.clone()),
            tag: shown(&message.tag),
            regions: message.regions.as_ref().map(|all| all.iter().map(region).collect()),
            values,
            ..self
        }
    }
}

fn shown(tag: &Tag) -> Option<Value> {
    (!tag.is_empty()).then(|| Value::Bytes(tag.to_vec()))
}
