//! Objects in a save. Most are owned alike, and each such list of attributes is stored once and
//! shared again when it is read.

use std::borrow::Cow;

use rti_protocol::{ObjectInstanceHandle, rules::Table};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Object, Owner};

type All = Table<ObjectInstanceHandle, Object>;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    objects: Cow<'a, All>,
    /// Sorted by federate, as each object's owners are.
    owners: Vec<(Cow<'a, Owner>, Vec<ObjectInstanceHandle>)>,
}

pub fn serialize<S: Serializer>(all: &All, serializer: S) -> Result<S::Ok, S::Error> {
    let mut owners = Table::<_, Vec<_>>::default();
    for (&handle, object) in all {
        for owner in &object.owners {
            owners.entry(Cow::Borrowed(owner)).or_default().push(handle);
        }
    }
    owners.sort_by_cached_key(|owner, _| owner.federate);
    Stored { objects: Cow::Borrowed(all), owners: owners.into_iter().collect() }
        .serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<All, D::Error> {
    let Stored { objects, owners } = Stored::deserialize(deserializer)?;
    let mut all = objects.into_owned();
    for (owner, handles) in owners {
        for handle in handles {
            all.entry(handle).and_modify(|object| object.owners.push(Owner::clone(&owner)));
        }
    }
    Ok(all)
}
