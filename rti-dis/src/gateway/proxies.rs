//! From DIS to HLA: the objects that stand for what is heard on the network.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use federate_sdk::{AttributeHandle, Error, ObjectClassHandle, ObjectInstanceHandle};

use super::{
    Sides,
    classes::{Class, Classes},
};
use crate::{
    Result,
    counts::Skip,
    dis::Stamp,
    rpr::{Key, Object, Presence},
};

/// How long until a name that was taken is tried again, or the very same motion is sent again.
const REPEAT: Duration = Duration::from_secs(1);

/// A state as a PDU has told it.
pub struct Report<T> {
    pub state: T,
    pub stamp: Stamp,
    pub arrived: Instant,
}

struct Proxy<T> {
    last: Report<T>,
    /// There is none if the name is taken: another gateway on this network carries it.
    object: Option<(ObjectInstanceHandle, ObjectClassHandle)>,
    /// When its motion was last sent, or its name tried.
    told: Instant,
}

impl<T: Object> Proxy<T> {
    async fn update(
        &mut self,
        report: Report<T>,
        class: &Class<T>,
        sides: &mut Sides,
    ) -> Result<()> {
        let mut changed = class.attributes.changed(&self.last.state, &report.state);
        // The same place at a later time is news, to dead reckoning and to whoever missed it.
        if report.stamp != self.last.stamp || report.arrived >= self.told + REPEAT {
            changed |= class.motion;
            self.told = report.arrived;
        }
        self.last = report;
        if let Some((object, _)) = self.object.filter(|_| changed != 0) {
            let values = class.attributes.write(&self.last.state, changed);
            sides.federate.update_attribute_values(object, values, self.last.stamp.tag()).await?;
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct Proxies<T> {
    proxies: HashMap<Key, Proxy<T>>,
    keys: HashMap<ObjectInstanceHandle, Key>,
    /// Names to release. A live object guards its own, and a reservation would outlast it.
    reserved: HashSet<String>,
}

impl<T: Object> Proxies<T> {
    /// Whether `key` is at home on this gateway's network.
    pub fn is_heard(&self, key: Key) -> bool {
        self.proxies.contains_key(&key)
    }

    pub fn state(&self, key: Key) -> Option<&T> {
        self.proxies.get(&key).map(|proxy| &proxy.last.state)
    }

    pub async fn hear(
        &mut self,
        key: Key,
        report: Report<T>,
        presence: Presence,
        classes: &Classes<T>,
        sides: &mut Sides,
    ) -> Result<Option<Skip>> {
        if sides.names.is_native(key) {
            return Ok(Some(Skip::Echo));
        }
        let Some(class) = classes.fitting(&report.state) else {
            return Ok(Some(Skip::Unmapped(format!("the federation has no class for {key}"))));
        };
        let is_full = self.proxies.len() >= sides.settings.max_entities;
        match (self.proxies.get_mut(&key), presence) {
            (Some(proxy), _) if proxy.object.is_some_and(|(_, it)| it == class.handle) => {
                proxy.update(report, class, sides).await?;
            }
            (Some(proxy @ Proxy { object: None, .. }), _)
                if report.arrived < proxy.told + REPEAT || presence == Presence::Gone =>
            {
                proxy.last = report;
                return Ok(Some(Skip::Echo));
            }
            (_, Presence::Gone) => {}
            (None, _) if is_full => {
                return Ok(Some(Skip::Dropped(format!("{key} is beyond --max-entities"))));
            }
            _ => {
                self.delete(key, sides).await?;
                return self.register(key, report, class, sides).await;
            }
        }
        if presence == Presence::Gone {
            self.delete(key, sides).await?;
        }
        Ok(None)
    }

    async fn register(
        &mut self,
        key: Key,
        last: Report<T>,
        class: &Class<T>,
        Sides { federate, .. }: &mut Sides,
    ) -> Result<Option<Skip>> {
        let name = key.to_string();
        federate.reserve_object_instance_name(&name).await?;
        let object = match federate.register_object_instance_with_name(class.handle, &name).await {
            Ok(object) => {
                self.keys.insert(object, key);
                self.reserved.insert(name);
                let values = class.attributes.write(&last.state, class.attributes.all());
                federate.update_attribute_values(object, values, last.stamp.tag()).await?;
                Some((object, class.handle))
            }
            Err(Error::ObjectInstanceNameNotReserved(_) | Error::ObjectInstanceNameInUse(_)) => {
                None
            }
            Err(error) => return Err(error.into()),
        };
        self.proxies.insert(key, Proxy { told: last.arrived, last, object });
        Ok(object.is_none().then_some(Skip::Echo))
    }

    /// Answers a request for values, with the state reckoned up to now.
    pub async fn provide(
        &self,
        object: ObjectInstanceHandle,
        wanted: &[AttributeHandle],
        classes: &Classes<T>,
        sides: &mut Sides,
    ) -> Result<()> {
        if let Some(Proxy { last, object: Some((_, class)), .. }) =
            self.keys.get(&object).and_then(|key| self.proxies.get(key))
            && let Some(Class { attributes, .. }) = classes.get(*class)
            && let wanted @ 1.. = attributes.among(wanted)
        {
            let age = last.arrived.elapsed();
            let values = attributes.write(&last.state.after(age.as_secs_f64()), wanted);
            let tag = last.stamp.after(age).tag();
            sides.federate.update_attribute_values(object, values, tag).await?;
        }
        Ok(())
    }

    /// Notes that somebody else has deleted `object`. Its next PDU makes a new one.
    pub fn forget(&mut self, object: ObjectInstanceHandle) {
        if let Some(key) = self.keys.remove(&object) {
            self.proxies.remove(&key);
        }
    }

    /// Deletes what was silent up to `heard_until`, or has turned out to be at home in HLA.
    pub async fn expire(&mut self, heard_until: Instant, sides: &mut Sides) -> Result<()> {
        if !self.reserved.is_empty() {
            sides.federate.release_multiple_object_instance_names(self.reserved.drain()).await?;
        }
        let timeout = sides.settings.timeout;
        let expired = self.proxies.iter().filter(|&(&key, proxy)| {
            // Were it forgotten first, heartbeats for the other gateway's object would revive it.
            let patience = if proxy.object.is_some() { timeout } else { 2 * timeout };
            heard_until > proxy.last.arrived + patience || sides.names.is_native(key)
        });
        for key in Vec::from_iter(expired.map(|(&key, _)| key)) {
            self.delete(key, sides).await?;
        }
        Ok(())
    }

    async fn delete(&mut self, key: Key, sides: &mut Sides) -> Result<()> {
        if let Some(Proxy { last, object: Some((object, _)), .. }) = self.proxies.remove(&key) {
            self.keys.remove(&object);
            let tag = last.stamp.after(last.arrived.elapsed()).tag();
            sides.federate.delete_object_instance(object, tag).await?;
        }
        Ok(())
    }
}
