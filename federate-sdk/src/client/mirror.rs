//! A joined federate's own state, as far as it has been told: enough to judge its sends without
//! asking the RTI.

use std::collections::BTreeSet;

use rti_protocol::{rules::*, *};

use super::known::KnownObjects;

#[derive(Debug)]
pub struct Mirror {
    pub membership: Membership,
    pub clock: Clock,
    publications: Publications,
    objects: KnownObjects,
    lingering: Lingering,
    /// The synchronization points that it has achieved and that are still open.
    achieved: BTreeSet<String>,
    /// How many objects it has registered.
    registered: u32,
    /// How many messages it has sent in timestamp order.
    sent: u64,
}

/// A stamp for the RTI, and the retraction handle that the RTI will make of it.
type Stamped = (Option<Stamp>, Option<MessageRetractionHandle>);

impl Mirror {
    pub fn new(membership: Membership) -> Self {
        Self {
            clock: Clock::new(membership.time_type),
            membership,
            publications: Publications::default(),
            objects: KnownObjects::default(),
            lingering: Lingering::default(),
            achieved: BTreeSet::new(),
            registered: 0,
            sent: 0,
        }
    }

    pub fn has_achieved(&self, label: &str) -> bool {
        self.achieved.contains(label)
    }

    /// Checks that an object of `class` may be registered, and takes a handle for it.
    pub fn next_object(&mut self, class: ObjectClassHandle) -> Result<ObjectInstanceHandle> {
        self.publications.object_class(&self.membership.fdd, class)?;
        self.registered = self.registered.checked_add(1).ok_or_else(|| {
            Error::RTIinternalError("this federate has used up its object handles; rejoin".into())
        })?;
        Ok(ObjectInstanceHandle { registrar: self.membership.federate, serial: self.registered })
    }

    #[inline]
    pub fn update(
        &mut self,
        object: ObjectInstanceHandle,
        values: &AttributeValues,
        time: Option<LogicalTime>,
    ) -> Result<Stamped> {
        let known = self.objects.get(object)?;
        let order = known.owned.check(&self.membership.fdd, known.class, values.handles())?;
        if let Some((time, deletion)) = time.zip(known.deleted_at) {
            self.clock.check_not_after(time, deletion)?;
        }
        self.stamp(time, order)
    }

    #[inline]
    pub fn interact(
        &mut self,
        class: InteractionClassHandle,
        values: &ParameterValues,
        time: Option<LogicalTime>,
    ) -> Result<Stamped> {
        let manner = self.publications.interaction(&self.membership.fdd, class, values)?;
        self.stamp(time, manner.order)
    }

    pub fn delete(
        &mut self,
        object: ObjectInstanceHandle,
        time: Option<LogicalTime>,
    ) -> Result<Stamped> {
        let known = self.objects.get(object)?;
        let order = known.owned.check_privilege(object)?;
        if known.deleted_at.is_some() {
            return Err(already_deleted(object));
        }
        let stamped = self.stamp(time, order)?;
        if let Some(deletion) = stamped.1 {
            self.objects.change(object, |known| known.deleted_at = Some(deletion.time));
            self.lingering.sent(deletion, object);
            self.expire();
        } else {
            self.objects.remove(object);
        }
        Ok(stamped)
    }

    #[inline]
    fn stamp(&mut self, time: Option<LogicalTime>, order: OrderType) -> Result<Stamped> {
        let Some(time) = time else { return Ok((None, None)) };
        let retraction = self.clock.check_timestamp(time, order)?.map(|time| {
            self.sent += 1;
            MessageRetractionHandle { time, sender: self.membership.federate, serial: self.sent }
        });
        Ok((Some(Stamp { time, serial: retraction.map(|message| message.serial) }), retraction))
    }

    /// Refuses what the federate may not do yet, although the RTI, being ahead of it, would allow
    /// it. Answers what the federate knows by itself.
    pub fn check(&self, call: &Call) -> Result<Option<Reply>> {
        use {ObjectCall::*, TimeCall::*};
        let (clock, objects) = (&self.clock, &self.objects);
        Ok(match *call {
            // A miss goes to the RTI: a module that has just been added may be on its way here.
            Call::Lookup(ref call) => look_up(&self.membership.fdd, call).ok(),
            Call::Object(GetKnownObjectClassHandle { object }) => {
                Some(objects.get(object)?.class.into())
            }
            Call::Object(GetObjectInstanceHandle { ref name }) => Some(objects.named(name)?.into()),
            Call::Object(GetObjectInstanceName { object }) => Some(objects.name(object)?.into()),
            Call::Object(
                LocalDeleteObjectInstance { object }
                | RequestInstanceAttributeValueUpdate { object, .. }
                | ChangeAttributeOrderType { object, .. },
            ) => objects.get(object).map(|_| None)?,
            Call::Time(QueryLogicalTime {}) => Some(clock.time_type().time(clock.time()).into()),
            Call::Time(QueryLookahead {}) => Some(clock.lookahead()?.into()),
            Call::Time(Retract { message }) if message.sender != self.membership.federate => None,
            Call::Time(ref call) => clock.clone().apply(call).map(|()| None)?,
            _ => None,
        })
    }

    /// Takes note of a call that has succeeded. The rules that let it pass there let it pass here.
    pub fn commit(&mut self, call: &Call) {
        use ObjectCall::*;
        let fdd = &self.membership.fdd;
        match *call {
            Call::Federation(FederationCall::SynchronizationPointAchieved {
                ref label, ..
            }) => {
                self.achieved.insert(label.clone());
            }
            Call::Declaration(ref call) => {
                if let Ok(Some((class, gone))) = self.publications.apply(fdd, call) {
                    self.objects.of_class(class).for_each(|it| it.owned = it.owned.without(&gone));
                }
            }
            Call::Object(RegisterObjectInstance { class, ref name, serial }) => {
                let object = ObjectInstanceHandle { registrar: self.membership.federate, serial };
                let owned = self.publications.object_class(fdd, class).cloned().unwrap_or_default();
                self.objects.insert(object, class, name.as_deref(), owned);
            }
            Call::Object(LocalDeleteObjectInstance { object }) => self.objects.remove(object),
            Call::Object(ChangeAttributeOrderType { object, ref attributes, order }) => {
                self.objects.change(object, |it| it.owned = it.owned.with_order(attributes, order));
            }
            Call::Time(TimeCall::Retract { message }) => self.retracted(message),
            Call::Time(ref call) => {
                let _ = self.clock.apply(call);
                self.expire();
            }
            _ => {}
        }
    }

    /// Takes note of a callback. `None` if one of the federate's own calls has overtaken it.
    #[inline]
    pub fn deliver(&mut self, mut callback: Callback) -> Option<Callback> {
        use Callback::*;
        let time_type = self.clock.time_type();
        let tick = |time| time_type.tick(time).ok();
        match callback {
            ReflectAttributeValues { object, .. } => {
                return self.objects.contains(object).then_some(callback);
            }
            ReceiveInteraction { .. } => return Some(callback),
            DiscoverObjectInstance { object, class, ref name, .. } => {
                self.objects.insert(object, class, Some(name), Owned::default());
            }
            RemoveObjectInstance { object, ref delivery, .. } => {
                self.objects.get(object).ok()?;
                self.removed(object, delivery);
            }
            ProvideAttributeValueUpdate { object, ref mut attributes, .. } => {
                let owned = &self.objects.get(object).ok()?.owned;
                *attributes = attributes.filter(|attribute| owned.contains(attribute));
                attributes.first()?;
            }
            AnnounceSynchronizationPoint { ref label, .. } if self.has_achieved(label) => {
                return None;
            }
            FederationSynchronized { ref label, .. } => drop(self.achieved.remove(label)),
            TimeRegulationEnabled { time } => self.clock.regulation_enabled(tick(time)?),
            TimeConstrainedEnabled { .. } => self.clock.constraint_enabled(),
            TimeAdvanceGrant { time } => self.clock.granted(tick(time)?, None),
            FlushQueueGrant { time, optimistic_time } => {
                self.clock.granted(tick(time)?, tick(optimistic_time))
            }
            RequestRetraction { message } => self.retracted(message),
            _ => {}
        }
        self.expire();
        Some(callback)
    }

    fn removed(&mut self, object: ObjectInstanceHandle, delivery: &Delivery) {
        // No request is open if a waiting method has taken the grant ahead of this callback.
        let in_flush = self.clock.is_flushing()
            || (self.clock.advance().is_none() && self.clock.requested_lookahead().is_none());
        match delivery.timestamp {
            Some(Timestamp {
                received_order: OrderType::TimeStamp,
                retraction: Some(deletion),
                ..
            }) if in_flush => {
                self.lingering.flushed(deletion, object);
            }
            _ => self.objects.remove(object),
        }
    }

    fn retracted(&mut self, message: MessageRetractionHandle) {
        if let Some(object) = self.lingering.retracted(message) {
            self.objects.change(object, |known| known.deleted_at = None);
        }
    }

    fn expire(&mut self) {
        while let Some(object) = self.lingering.expire(&self.clock) {
            self.objects.remove(object);
        }
    }
}
