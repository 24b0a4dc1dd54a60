//! Between DIS identifiers and the names of objects, by which the RPR FOM refers to them.

use std::{fmt, sync::Arc};

use dis_rs::model::PduBody;
use foldhash::HashMap;

use super::EntityId;
use crate::dis::Pdu;

/// What DIS knows an entity or a radio by. Its text is the name of the object that stands for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub entity: EntityId,
    pub radio: Option<u16>,
}

impl Key {
    pub fn entity(entity: impl Into<EntityId>) -> Self {
        Self { entity: entity.into(), radio: None }
    }

    pub fn radio(entity: impl Into<EntityId>, radio: u16) -> Self {
        Self { entity: entity.into(), radio: Some(radio) }
    }

    /// What `pdu` gives the state of. An event has none.
    pub fn of_pdu(pdu: &Pdu) -> Option<Self> {
        match pdu {
            Pdu::EntityState { body, .. } => Some(Self::entity(body.entity_id)),
            Pdu::Plain(PduBody::EntityStateUpdate(body)) => Some(Self::entity(body.entity_id)),
            Pdu::Transmitter { body, .. } => {
                Some(Self::radio(body.radio_reference_id, body.radio_number))
            }
            _ => None,
        }
    }

    pub fn of_name(name: &str) -> Option<Self> {
        let numbers = name.strip_prefix("DIS.")?;
        let (numbers, radio) = match numbers.split_once(".radio.") {
            Some((numbers, radio)) => (numbers, Some(radio.parse().ok()?)),
            None => (numbers, None),
        };
        let mut numbers = numbers.splitn(3, '.').map(|number| number.parse().ok());
        let (site, application, number) = (numbers.next()??, numbers.next()??, numbers.next()??);
        Some(Self { entity: EntityId { site, application, number }, radio })
    }

    /// A DIS radio's stream tag: its four numbers, side by side.
    pub fn stream(self) -> u64 {
        let EntityId { site, application, number } = self.entity;
        let numbers = [site, application, number, self.radio.unwrap_or_default()];
        numbers.into_iter().fold(0, |tag, number| tag << 16 | u64::from(number))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let EntityId { site, application, number } = self.entity;
        write!(f, "DIS.{site}.{application}.{number}")?;
        self.radio.map_or(Ok(()), |radio| write!(f, ".radio.{radio}"))
    }
}

/// The objects that are at home in the federation. All other names follow from their keys.
#[derive(Default)]
pub struct Names {
    keys: HashMap<Arc<str>, (Key, Option<u64>)>,
    names: HashMap<Key, Arc<str>>,
    streams: HashMap<u64, Key>,
}

impl Names {
    pub fn insert(&mut self, name: &Arc<str>, key: Key, stream: Option<u64>) {
        if self.keys.get(name) != Some(&(key, stream)) || !self.is_native(key) {
            self.remove(name);
            self.keys.insert(name.clone(), (key, stream));
            self.names.insert(key, name.clone());
            self.streams.extend(stream.map(|stream| (stream, key)));
        }
    }

    pub fn remove(&mut self, name: &str) {
        let Some((key, stream)) = self.keys.remove(name) else { return };
        // Another object may have claimed them since.
        if self.names.get(&key).is_some_and(|holder| **holder == *name) {
            self.names.remove(&key);
        }
        if let Some(stream) = stream.filter(|stream| self.streams.get(stream) == Some(&key)) {
            self.streams.remove(&stream);
        }
    }

    pub fn is_native(&self, key: Key) -> bool {
        self.names.contains_key(&key)
    }

    pub fn name(&self, key: Key) -> String {
        self.names.get(&key).map_or_else(|| key.to_string(), |name| name.to_string())
    }

    pub fn key(&self, name: &str) -> Option<Key> {
        self.keys.get(name).map(|&(key, _)| key).or_else(|| Key::of_name(name))
    }

    /// The empty name stands for no entity.
    pub fn entity_name(&self, entity: impl Into<EntityId>) -> String {
        entity.into().given().map(|it| self.name(Key::entity(it))).unwrap_or_default()
    }

    pub fn entity(&self, name: &str) -> EntityId {
        self.key(name).map(|key| key.entity).unwrap_or_default()
    }

    pub fn radio_of_stream(&self, stream: u64) -> Key {
        let [site, application, number, radio] = [48, 32, 16, 0].map(|at| (stream >> at) as u16);
        let spelled = Key::radio(EntityId { site, application, number }, radio);
        self.streams.get(&stream).copied().unwrap_or(spelled)
    }
}
