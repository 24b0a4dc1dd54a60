//! Finding where objects are, in a model that nobody has described to us.

use std::sync::Arc;

use fom::encoding::{Encoding, dynamic::Value};
use rti_protocol::{
    AttributeHandle, ObjectInstanceHandle,
    coordinates::{Geodetic, LocalFrame},
    reckoning::Spatial,
    tap::{Entry, Instance, Model, Sighting},
};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::ages::Ages;
use crate::Tap;

type Vector = [f64; 3];

/// The RPR FOM's names for an entity's motion, and for the geocentric position in it.
pub const SPATIAL: &str = "Spatial";
const WORLD_LOCATION: &str = "WorldLocation";

#[derive(Serialize)]
pub struct Plan {
    total: usize,
    origin: Option<Origin>,
    entities: Vec<Entity>,
}

#[derive(Serialize)]
struct Entity {
    name: Arc<str>,
    class: Option<String>,
    x: f64,
    y: f64,
    z: f64,
}

#[derive(Default)]
pub struct Surveyor {
    /// It keeps still from one plan to the next.
    origin: Option<Origin>,
    ages: Ages,
}

/// A point on the WGS 84 ellipsoid, in degrees.
#[derive(Clone, Copy, Serialize)]
struct Origin {
    latitude: f64,
    longitude: f64,
}

/// How sure it is that an attribute has its object's position, surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Spatial,
    Itself,
    InAField,
}

impl Surveyor {
    pub fn see(&mut self, sighting: &Sighting) {
        self.ages.see(sighting);
    }

    pub fn survey<'a, V: Iterator<Item = (AttributeHandle, &'a [u8])>>(
        &mut self,
        objects: impl Iterator<Item = (&'a Model, ObjectInstanceHandle, &'a Instance, V)>,
        limit: usize,
    ) -> Plan {
        // One value stands for all of its attribute, so that only those in the plan are decoded.
        let mut claims = FxHashMap::default();
        let placed = objects.filter_map(|(model, object, instance, values)| {
            let claimed = values.filter_map(|(handle, bytes)| {
                let claim = claims.entry(handle).or_insert_with(|| claim(model, handle, bytes));
                Some(((*claim)?, handle, bytes))
            });
            Some((model, object, instance, claimed.min()?))
        });
        let placed = Vec::from_iter(placed);
        let sample = placed.iter().step_by(placed.len().div_ceil(limit.max(1)).max(1)).take(limit);
        let now = Tap::wall();
        let entities = sample.filter_map(|&(model, object, instance, (_, handle, bytes))| {
            let (name, value) = model.attribute(handle, bytes);
            let [x, y, z] = match find(&name, &value)? {
                (WORLD_LOCATION, point) => {
                    let later = reckon(bytes, point, self.ages.of(object, now)).unwrap_or(point);
                    self.origin.get_or_insert_with(|| Origin::under(point)).local(later)
                }
                (_, point) => point,
            };
            let class = instance.class_in(model).map(|path| Entry::class_name(path).into());
            Some(Entity { name: instance.name.clone(), class, x, y, z })
        });
        Plan { entities: entities.collect(), total: placed.len(), origin: self.origin }
    }
}

/// `None` unless the bytes are the RPR FOM's, which have the `point` that the model finds in them.
fn reckon(bytes: &[u8], point: Vector, seconds: f64) -> Option<Vector> {
    let spatial = Spatial::from_bytes(bytes).ok().filter(|it| it.position == point)?;
    Some(spatial.motion_after(seconds).position).filter(|it| it.is_finite()).map(Into::into)
}

fn claim(model: &Model, handle: AttributeHandle, bytes: &[u8]) -> Option<Claim> {
    let (name, value) = model.attribute(handle, bytes);
    match find(&name, &value) {
        // A radio also has a `RelativePosition`, which is on its host.
        _ if name == SPATIAL || name == WORLD_LOCATION => Some(Claim::Spatial),
        // Also if this value is faulty: the next may not be.
        _ if is_place(&name) && !matches!(value, Value::Integer(_) | Value::Text(_)) => {
            Some(Claim::Itself)
        }
        found => found.map(|_| Claim::InAField),
    }
}

fn is_place(name: &str) -> bool {
    ["position", "location"].iter().any(|word| name.to_lowercase().contains(word))
}

/// The first position in a value, and what it is called.
fn find<'a>(name: &'a str, value: &'a Value) -> Option<(&'a str, Vector)> {
    let own = match value {
        Value::Record(fields) if is_place(name) => vector(fields.values()),
        Value::Array(elements) if is_place(name) => vector(elements.iter()),
        _ => None,
    };
    match (own, value) {
        (Some(point), _) => Some((name, point)),
        (None, Value::Record(fields)) => fields.iter().find_map(|(name, field)| find(name, field)),
        _ => None,
    }
}

fn vector<'a>(parts: impl Iterator<Item = &'a Value>) -> Option<Vector> {
    let number = |part: &Value| match part {
        Value::Float(_) | Value::Integer(_) => part.as_float().filter(|it| it.is_finite()),
        _ => None,
    };
    match parts.take(4).map(number).collect::<Option<Vec<_>>>()?[..] {
        [x, y] => Some([x, y, 0.0]),
        [x, y, z] => Some([x, y, z]),
        _ => None,
    }
}

impl Origin {
    fn under(point: Vector) -> Self {
        let Geodetic { latitude, longitude, .. } = Geodetic::from_geocentric(point.into());
        Self { latitude: latitude.to_degrees(), longitude: longitude.to_degrees() }
    }

    /// A geocentric point as metres east, north and up.
    fn local(self, point: Vector) -> Vector {
        let frame = LocalFrame::at(Geodetic::from_degrees(self.latitude, self.longitude, 0.0));
        frame.to_local(point.into()).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_geocentric_point_becomes_east_north_and_up() {
        // 45° N, 90° E on the ellipsoid.
        let [x, y, z] = [0.0, 4_517_590.879, 4_487_348.409];
        let origin = Origin::under([x, y, z]);
        assert_eq!([origin.latitude, origin.longitude].map(|it| (it * 1e6).round()), [45e6, 90e6]);
        let local = origin.local([x - 100.0, y, z + 100.0 * 2f64.sqrt()]);
        assert_eq!(local.map(f64::round), [100.0; 3]);
    }
}
