//! From DIS to HLA: the objects that stand for what is heard on the network.

use std::time::{Duration, Instant};

use federate_sdk::{AttributeHandle, Error, ObjectClassHandle, ObjectInstanceHandle};
use foldhash::HashMap;

use super::{
    Sides,
    classes::{Class, Classes},
};
use crate::{
    Result,
    counts::Skip,
    dis::Stamp,
    rpr::{Key, Members, Object, Presence},
};

/// How long until a name that was taken is tried again, or the very same motion is sent again.
const REPEAT: Duration = Duration::from_secs(1);
/// DIS 7 lets what stands still be sent once a minute, instead of every 5 s.
const SLOWNESS: u32 = 12;

/// A state as a PDU has told it.
pub struct Report<T> {
    pub state: T,
    pub stamp: Stamp,
    pub arrived: Instant,
}

struct Proxy<T> {
    last: Report<T>,
    /// There is none if the name is taken: another gateway carries something by this identifier.
    object: Option<(ObjectInstanceHandle, ObjectClassHandle)>,
    /// When its motion was last sent, or its name tried.
    told: Instant,
    /// When all its attributes were last sent.
    told_all: Instant,
    /// It has come back from a time-out in which it stood still.
    is_slow: bool,
}

impl<T: Object> Proxy<T> {
    async fn update(
        &mut self,
        report: Report<T>,
        class: &Class<T>,
        sides: &mut Sides,
    ) -> Result<()> {
        let mut changed = class.attributes.changed(&self.last.state, &report.state);
        // Updates are best effort, so a federate may have missed a change. DIS too repeats itself.
        if report.arrived >= self.told_all + sides.settings.heartbeat {
            changed = class.attributes.all();
            self.told_all = report.arrived;
        }
        // The same place at a later time is news, to dead reckoning and to whoever missed it.
        if report.stamp != self.last.stamp || report.arrived >= self.told + REPEAT {
            changed |= class.motion;
            self.told = report.arrived;
        }
        self.last = report;
        self.send(&self.last, changed, class, sides).await
    }

    async fn send(
        &self,
        report: &Report<T>,
        members: Members,
        class: &Class<T>,
        sides: &mut Sides,
    ) -> Result<()> {
        let values = class.attributes.write(&report.state, members);
        if let Some((object, _)) = self.object.filter(|_| !values.is_empty()) {
            sides.federate.update_attribute_values(object, values, report.stamp.tag()).await?;
        }
        Ok(())
    }

    /// How long it may be silent.
    fn patience(&self, timeout: Duration) -> Duration {
        let own =
            if self.is_slow && self.last.state.is_still() { SLOWNESS * timeout } else { timeout };
        // Were it forgotten first, heartbeats for the other gateway's object would revive it.
        if self.object.is_some() { own } else { 2 * own }
    }
}

#[derive(Default)]
pub struct Proxies<T> {
    proxies: HashMap<Key, Proxy<T>>,
    keys: HashMap<ObjectInstanceHandle, Key>,
    /// What stood still and has timed out, and until when it may yet prove to be only slow.
    lapsed: HashMap<Key, Instant>,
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
            let cause =
                format!("the object {:?} has the identifier of {key}", sides.names.name(key));
            return Ok(Some(Skip::Dropped(cause)));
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
                return Ok(Some(Skip::Taken(key)));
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
        sides: &mut Sides,
    ) -> Result<Option<Skip>> {
        let name = sides.reservations.reserve(key, &mut sides.federate).await?;
        let object =
            match sides.federate.register_object_instance_with_name(class.handle, name).await {
                Ok(object) => Some((object, class.handle)),
                Err(
                    Error::ObjectInstanceNameNotReserved(_) | Error::ObjectInstanceNameInUse(_),
                ) => None,
                Err(error) => return Err(error.into()),
            };
        self.keys.extend(object.map(|(object, _)| (object, key)));
        let (told, is_slow) = (last.arrived, self.lapsed.remove(&key).is_some());
        let proxy = Proxy { last, object, told, told_all: told, is_slow };
        proxy.send(&proxy.last, class.attributes.all(), class, sides).await?;
        self.proxies.insert(key, proxy);
        Ok(object.is_none().then_some(Skip::Taken(key)))
    }

    /// Answers a request for values, with the state reckoned up to now.
    pub async fn provide(
        &self,
        object: ObjectInstanceHandle,
        wanted: &[AttributeHandle],
        classes: &Classes<T>,
        sides: &mut Sides,
    ) -> Result<()> {
        if let Some(proxy @ Proxy { last, object: Some((_, class)), .. }) =
            self.keys.get(&object).and_then(|key| self.proxies.get(key))
            && let Some(class) = classes.get(*class)
        {
            let (now, age) = (Instant::now(), last.arrived.elapsed());
            let (state, stamp) = (last.state.after(age.as_secs_f64()), last.stamp.after(age));
            let report = Report { state, stamp, arrived: now };
            proxy.send(&report, class.attributes.among(wanted), class, sides).await?;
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
        let timeout = sides.settings.timeout;
        self.lapsed.retain(|_, until| heard_until < *until);
        let mut expired = Vec::new();
        for (&key, proxy) in &self.proxies {
            let is_silent = heard_until > proxy.last.arrived + proxy.patience(timeout);
            if is_silent
                && proxy.last.state.is_still()
                && self.lapsed.len() < sides.settings.max_entities
            {
                self.lapsed.insert(key, proxy.last.arrived + SLOWNESS * timeout);
            }
            if is_silent || sides.names.is_native(key) {
                expired.push(key);
            }
        }
        for key in expired {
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
