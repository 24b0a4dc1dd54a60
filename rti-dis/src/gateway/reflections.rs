//! From HLA to DIS: what is known of other federates' objects, and when it is sent.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use federate_sdk::{AttributeValues, Error, ObjectClassHandle, ObjectInstanceHandle};
use foldhash::HashMap;

use super::{
    Sides,
    classes::{Class, Classes},
    proxies::Proxies,
};
use crate::{
    Result,
    dis::Stamp,
    rpr::{EntityId, Key, Members, Object, Presence},
};

/// How long the values of a new object have to come by themselves.
const UNASKED: Duration = Duration::from_millis(500);
/// How long an owner has to give an identifier, after it was asked.
const GRACE: Duration = Duration::from_secs(1);
/// How much of a tick may go on requests for values, each of which waits for the RTI.
const ASKING: Duration = Duration::from_millis(5);
/// So many objects are worth asking for by class, if they are also a quarter of all.
const CROWD: usize = 64;
/// Higher entity numbers have special meanings.
const NUMBERS: u16 = 0xFFFC;

struct Reflection<T> {
    name: Arc<str>,
    class: ObjectClassHandle,
    /// Its key, if it is another gateway's proxy.
    proxy_of: Option<Key>,
    state: T,
    /// When its motion arrived, and for what time.
    valid: (Instant, Stamp),
    missing: Members,
    first_asked: Option<Instant>,
    next_request: Instant,
    /// The identifier that the gateway has made up for it.
    assigned: Option<EntityId>,
    /// When it was last sent, and under which identifier.
    sent: Option<(Instant, EntityId)>,
}

#[derive(Default)]
pub struct Reflections<T>(HashMap<ObjectInstanceHandle, Reflection<T>>);

impl<T: Object> Reflections<T> {
    pub fn discover(&mut self, object: ObjectInstanceHandle, class: &Class<T>, name: &str) {
        let reflection = Reflection {
            name: name.into(),
            class: class.handle,
            proxy_of: Key::of_name(name),
            state: T::default(),
            valid: (Instant::now(), Stamp::now()),
            missing: class.attributes.all(),
            first_asked: None,
            next_request: Instant::now() + UNASKED,
            assigned: None,
            sent: None,
        };
        self.0.insert(object, reflection);
    }

    pub fn reflect(
        &mut self,
        object: ObjectInstanceHandle,
        values: &AttributeValues,
        tag: &[u8],
        (classes, proxies): (&Classes<T>, &Proxies<T>),
        sides: &mut Sides,
    ) {
        let Some(it) = self.0.get_mut(&object) else { return };
        let Some(class) = classes.get(it.class) else { return };
        let ((arrived, fault), now) =
            (class.attributes.read(&mut it.state, values), Instant::now());
        if let Some(fault) = fault {
            sides.tally.skip(fault, &it.name);
        }
        it.missing &= !arrived;
        if arrived & class.motion == class.motion {
            it.valid = (now, Stamp::of_tag(tag));
        }
        if arrived != 0 {
            it.send(now, proxies, sides);
        }
    }

    pub fn remove(&mut self, object: ObjectInstanceHandle, sides: &mut Sides) {
        if let Some(mut reflection) = self.0.remove(&object) {
            reflection.withdraw(sides);
            sides.names.remove(&reflection.name);
        }
    }

    pub fn withdraw(&mut self, sides: &mut Sides) {
        self.0.values_mut().for_each(|reflection| reflection.withdraw(sides));
    }

    /// Sends the heartbeats that are due, and what has waited for an identifier long enough.
    pub fn beat(&mut self, now: Instant, proxies: &Proxies<T>, sides: &mut Sides) {
        let heartbeat = sides.settings.heartbeat;
        for it in self.0.values_mut() {
            let has_waited = it.first_asked.is_some_and(|at| now >= at + GRACE);
            match it.sent {
                Some((at, _)) if now < at + heartbeat => continue,
                None if has_waited && it.state.is_complete() && it.entity(sides).is_none() => {
                    it.assigned = it.free_identifier(sides);
                }
                _ => {}
            }
            it.send(now, proxies, sides);
        }
    }

    /// Asks once for what has not come, and again at each heartbeat while a PDU cannot be made.
    pub async fn ask(
        &mut self,
        now: Instant,
        classes: &Classes<T>,
        sides: &mut Sides,
    ) -> Result<()> {
        let (start, heartbeat, known) = (Instant::now(), sides.settings.heartbeat, self.0.len());
        let due = Vec::from_iter(self.0.iter_mut().filter(|(_, it)| {
            now >= it.next_request && (it.first_asked.is_none() || !it.state.is_complete())
        }));
        let is_crowd = due.len() >= CROWD.max(known / 4);
        let (federate, tag) = (&mut sides.federate, Stamp::now().tag());
        let mut by_class = HashMap::<_, Members>::default();
        for (&object, it) in due {
            it.first_asked.get_or_insert(now);
            it.next_request = now + heartbeat;
            let Some(class) = classes.get(it.class).filter(|_| it.missing != 0) else { continue };
            if is_crowd {
                *by_class.entry(class.handle).or_default() |= it.missing;
                continue;
            }
            let missing = class.attributes.handles(it.missing);
            match federate.request_instance_attribute_value_update(object, missing, &tag).await {
                // Its removal is on the way.
                Err(Error::ObjectInstanceNotKnown(_)) => {}
                asked => asked?,
            }
            if start.elapsed() > ASKING {
                break;
            }
        }
        for (class, missing) in
            by_class.into_iter().filter_map(|(it, of)| Some((classes.get(it)?, of)))
        {
            let missing = class.attributes.handles(missing);
            federate.request_class_attribute_value_update(class.handle, missing, &tag).await?;
        }
        Ok(())
    }
}

impl<T: Object> Reflection<T> {
    fn entity(&self, sides: &Sides) -> Option<EntityId> {
        let own = self.proxy_of.map(|key| key.entity);
        own.or_else(|| self.state.entity(&sides.names)).or(self.assigned)
    }

    /// Numbers are taken in turn, so that a new object does not pass for one that has just gone.
    fn free_identifier(&self, sides: &mut Sides) -> Option<EntityId> {
        let (site, application) = (sides.settings.site, sides.settings.application);
        (0..NUMBERS).find_map(|_| {
            sides.last_number = sides.last_number % NUMBERS + 1;
            let entity = EntityId { site, application, number: sides.last_number };
            let keys = [Key::entity(entity), self.state.key(entity)];
            (!keys.iter().any(|&key| sides.names.is_native(key))).then_some(entity)
        })
    }

    fn send(&mut self, now: Instant, proxies: &Proxies<T>, sides: &mut Sides) {
        let Some(entity) = self.entity(sides) else { return };
        match self.proxy_of {
            Some(key) if proxies.is_heard(key) || sides.names.is_native(key) => {
                return self.sent = None;
            }
            Some(_) => {}
            None => sides.names.insert(&self.name, self.state.key(entity), self.state.stream()),
        }
        if self.sent.is_some_and(|(_, before)| before != entity) {
            self.withdraw(sides);
        }
        if self.state.is_complete() {
            self.sent = Some((now, entity));
            self.emit(now, entity, Presence::Active, sides);
        }
    }

    fn withdraw(&mut self, sides: &mut Sides) {
        if let Some((_, entity)) = self.sent.take() {
            self.emit(Instant::now(), entity, Presence::Gone, sides);
        }
    }

    fn emit(&self, now: Instant, entity: EntityId, presence: Presence, sides: &mut Sides) {
        let (since, stamp) = self.valid;
        let age = now - since;
        let pdu = self.state.after(age.as_secs_f64()).pdu(entity, presence);
        sides.exercise.send(pdu, stamp.after(age), &mut sides.tally);
    }
}
