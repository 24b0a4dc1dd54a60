//! The latest value of each attribute, within a budget.

use std::sync::Arc;

use fom::encoding::dynamic::Value;
use indexmap::IndexMap;
use rti_protocol::{tap::*, *};
use rustc_hash::FxHashMap;

/// The most bytes of values. Beyond that, and over [`LARGEST`], a value's size is all that is kept.
const BUDGET: usize = 64 << 20;
const LARGEST: usize = 64 << 10;

#[derive(Default)]
pub struct Ledger {
    objects: FxHashMap<ObjectInstanceHandle, Latest>,
    size: usize,
}

/// An object's latest update, and the latest value of each attribute.
#[derive(Default)]
pub struct Latest {
    pub federate: Option<Arc<str>>,
    pub wall: u64,
    pub time: Option<LogicalTime>,
    values: Vec<(AttributeHandle, Kept)>,
}

/// A value, or only its size.
type Kept = Result<Box<[u8]>, usize>;

impl Ledger {
    pub fn get(&self, object: ObjectInstanceHandle) -> Option<&Latest> {
        self.objects.get(&object)
    }

    pub fn see(&mut self, sighting: &Sighting) {
        match &sighting.event {
            Event::Begun { .. } => *self = Self::default(),
            Event::Ended { object } => {
                self.size -= self.objects.remove(object).map_or(0, |latest| latest.size());
            }
            Event::Sent(Message { content: Content::Update { object, values }, time, .. }) => {
                let latest = self.objects.entry(*object).or_default();
                self.size -= latest.size();
                latest.update(values, BUDGET.saturating_sub(self.size));
                self.size += latest.size();
                (latest.federate, latest.wall, latest.time) =
                    (sighting.federate.clone(), sighting.wall, *time);
            }
            _ => {}
        }
    }
}

impl Latest {
    /// Those that there was room for.
    pub fn values(&self) -> impl Iterator<Item = (AttributeHandle, &[u8])> {
        self.values.iter().filter_map(|(handle, kept)| Some((*handle, kept.as_deref().ok()?)))
    }

    pub fn decoded(&self, model: &Model) -> IndexMap<String, Value> {
        let decode = |(handle, kept): &(_, Kept)| match kept {
            Ok(bytes) => model.attribute(*handle, bytes),
            Err(size) => {
                let cause = format!("there is no room to keep its {size} bytes");
                (model.attribute(*handle, &[]).0, Model::undecoded(&[], cause))
            }
        };
        self.values.iter().map(decode).collect()
    }

    fn size(&self) -> usize {
        self.values().map(|(_, bytes)| bytes.len()).sum()
    }

    /// `room` is how much all of this object's values may take.
    fn update(&mut self, values: &AttributeValues, room: usize) {
        self.values.retain(|&(handle, _)| values.get(handle).is_none());
        let mut size = self.size();
        for (handle, bytes) in values.iter() {
            let fits = bytes.len() <= LARGEST && size + bytes.len() <= room;
            size += if fits { bytes.len() } else { 0 };
            self.values.push((handle, fits.then(|| bytes.into()).ok_or(bytes.len())));
        }
        self.values.sort_by_key(|value| value.0);
    }
}
