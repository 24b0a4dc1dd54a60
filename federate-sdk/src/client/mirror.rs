//! A joined federate's own state, as far as it has been told: enough to judge its sends without
//! asking the RTI.

use std::{collections::HashSet, sync::Arc};

use rti_protocol::{rules::*, *};

use super::{known::KnownObjects, points::Points};

/// A joined federate's own state.
#[derive(Debug)]
pub struct Mirror {
    pub(super) membership: Membership,
    pub(super) fdd: Arc<Fdd>,
    pub(super) clock: Clock,
    pub(super) publications: Publications,
    pub(super) regions: Regions,
    pub(super) objects: KnownObjects,
    pub(super) lingering: Lingering,
    pub(super) points: Points,
    /// The names that it has reserved and no object has borne since. They count from when the news
    /// arrives, which is in order with the answers to its later calls.
    pub(super) unused_names: HashSet<String>,
    /// The highest serial among the objects that it has registered.
    pub(super) registered: u32,
    /// The highest serial among its timestamp-order messages.
    pub(super) sent: u64,
    pub(super) pause: Option<Pause>,
    /// A waiting method has taken its callback ahead of others, which may still be about objects
    /// that it would otherwise forget now.
    overtaken: bool,
    /// One such callback was the grant of a flush.
    flush_overtaken: bool,
    /// How many callbacks it has taken that the RTI must be told of.
    unacknowledged: u32,
    /// What it becomes when it takes `FederationRestored`.
    pub(super) restored: Option<Box<Standing>>,
}

impl From<Standing> for Mirror {
    fn from(standing: Standing) -> Self {
        let Standing {
            membership,
            fdd,
            clock,
            publications,
            regions,
            objects,
            lingering,
            achieved,
            registered,
            sent,
        } = standing;
        Self {
            membership,
            fdd,
            clock,
            publications,
            regions,
            objects: objects.into(),
            lingering,
            points: achieved.into(),
            unused_names: HashSet::new(),
            registered,
            sent,
            pause: None,
            overtaken: false,
            flush_overtaken: false,
            unacknowledged: 0,
            restored: None,
        }
    }
}

impl Mirror {
    /// Who the federate is.
    pub fn membership(&self) -> &Membership {
        &self.membership
    }

    /// Its time state.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The merged object model.
    pub fn fdd(&self) -> &Arc<Fdd> {
        &self.fdd
    }

    pub(super) fn overtake(&mut self) {
        self.overtaken = true;
    }

    #[inline]
    pub(super) fn caught_up(&mut self) {
        if std::mem::take(&mut self.overtaken) {
            self.flush_overtaken = false;
            self.expire();
        }
    }

    /// The call that must go out before any other, if there is one.
    #[inline]
    pub(super) fn take_acknowledgement(&mut self) -> Option<Call> {
        (self.unacknowledged > 0).then(|| {
            FederationCall::Acknowledge { count: std::mem::take(&mut self.unacknowledged) }.into()
        })
    }

    /// Refuses what the federate may not do yet, although the RTI, being ahead of it, would allow
    /// it. Answers what the federate knows by itself.
    pub(super) fn check(&self, call: &Call) -> Result<Option<Reply>> {
        use {ObjectCall::*, RegionCall::*, TimeCall::*};
        self.pause.map_or(Ok(()), |pause| pause.check(call))?;
        let (clock, objects) = (&self.clock, &self.objects);
        Ok(match *call {
            // A miss goes to the RTI: a module that has just been added may be on its way here.
            Call::Lookup(ref call) => look_up(&self.fdd, call).ok(),
            Call::Object(GetKnownObjectClassHandle { object }) => {
                Some(objects.get(object)?.class.into())
            }
            Call::Object(GetObjectInstanceHandle { ref name }) => Some(objects.named(name)?.into()),
            Call::Object(GetObjectInstanceName { object }) => Some(objects.name(object)?.into()),
            Call::Object(
                LocalDeleteObjectInstance { object }
                | RequestInstanceAttributeValueUpdate { object, .. }
                | RequestAttributeTransportationTypeChange { object, .. }
                | QueryAttributeTransportationType { object, .. }
                | GetUpdateRateValueForAttribute { object, .. }
                | ChangeAttributeOrderType { object, .. },
            )
            | Call::Region(
                AssociateRegionsForUpdates { object, .. }
                | UnassociateRegionsForUpdates { object, .. },
            ) => objects.get(object).map(|_| None)?,
            Call::Ownership(ref call) => objects.get(call.subject().0).map(|_| None)?,
            Call::Region(GetDimensionHandleSet { region }) => {
                Some(self.regions.dimensions(region)?.into())
            }
            Call::Region(GetRangeBounds { region, dimension }) => {
                Some(self.regions.range(region, dimension)?.into())
            }
            Call::Time(QueryLogicalTime {}) => Some(clock.time_type().time(clock.time()).into()),
            Call::Time(QueryLookahead {}) => Some(clock.lookahead()?.into()),
            Call::Time(Retract { message }) if message.sender != self.membership.federate => None,
            Call::Time(ref call) => clock.clone().apply(call).map(|()| None)?,
            _ => None,
        })
    }

    /// Takes note of a call that has succeeded. The rules that let it pass there let it pass here.
    pub(super) fn commit(&mut self, call: &Call, reply: &Reply) {
        use ObjectCall::*;
        let fdd = &self.fdd;
        match (call, reply) {
            (Call::Federation(FederationCall::SynchronizationPointAchieved { label, .. }), _) => {
                self.points.achieved(label);
            }
            (Call::Publish(call), _) => {
                if let Ok(Some((class, gone))) = self.publications.apply(fdd, call) {
                    self.objects.of_class(class).for_each(|it| it.owned = it.owned.without(&gone));
                }
            }
            (Call::Object(RegisterObjectInstance { class, name, .. }), &Reply::Object(object)) => {
                let owned = self.publications.check_object_class(fdd, *class, []).cloned();
                self.objects.insert(object, *class, name.as_deref(), owned.unwrap_or_default());
                self.spend_names(name);
            }
            (Call::Object(ReleaseObjectInstanceName { name }), _) => self.spend_names([name]),
            (Call::Object(ReleaseMultipleObjectInstanceNames { names }), _) => {
                self.spend_names(names)
            }
            (&Call::Object(LocalDeleteObjectInstance { object }), _) => self.forget(object),
            (&Call::Object(ChangeAttributeOrderType { object, ref attributes, order }), _) => {
                self.objects.change(object, |it| {
                    it.owned = it.owned.changed(attributes, |manner| manner.order = order)
                });
            }
            (Call::Ownership(call), _) => {
                call.divested(reply).into_iter().for_each(|it| self.disown(call.subject().0, it))
            }
            (&Call::Object(DeleteObjectInstance { object, .. }), &Reply::Retraction(deletion)) => {
                self.deleted(object, deletion)
            }
            (&Call::Region(RegionCall::DeleteRegion { region }), _) => self.regions.delete(region),
            (&Call::Time(TimeCall::Retract { message }), _) => {
                self.lingering.remove(message);
            }
            (Call::Time(call), _) => {
                let _ = self.clock.apply(call);
                self.expire();
            }
            _ => {}
        }
    }

    /// Takes note of a callback. `None` if one of the federate's own calls has overtaken it.
    #[inline]
    pub(super) fn deliver(&mut self, callback: Callback) -> Option<Callback> {
        match callback {
            Callback::ReflectAttributeValues { object, .. } => {
                self.passes(Subject::Object(object)).then_some(callback)
            }
            Callback::ReceiveInteraction { .. } => Some(callback),
            _ => self.deliver_other(callback),
        }
    }

    /// Whether a message is still for the federate.
    #[inline]
    pub(super) fn passes(&self, subject: Subject) -> bool {
        !matches!(subject, Subject::Object(object) if !self.objects.contains(object))
    }

    fn deliver_other(&mut self, mut callback: Callback) -> Option<Callback> {
        use Callback::*;
        self.unacknowledged += u32::from(callback.is_acknowledged());
        let time_type = self.clock.time_type();
        let tick = |time| time_type.tick(time).ok();
        // The federate may have divested since.
        if let Some((object, attributes)) = callback.for_owner() {
            let owned = &self.objects.get(object).ok()?.owned;
            *attributes = attributes.filter(|attribute| owned.contains(attribute));
            attributes.first()?;
        }
        match callback {
            DiscoverObjectInstance { object, class, ref name, .. } => {
                // Forgetting it may have been put off, behind a grant that was taken early.
                self.lingering.forgotten(object);
                self.objects.insert(object, class, Some(name), Owned::default());
            }
            RemoveObjectInstance { object, ref delivery, .. } => {
                self.objects.get(object).ok()?;
                self.removed(object, delivery);
            }
            AttributeOwnershipAcquisitionNotification { object, ref attributes, .. } => {
                self.objects.get(object).ok()?;
                self.own(object, attributes);
            }
            _ if callback.object().is_some_and(|it| !self.objects.contains(it)) => return None,
            AnnounceSynchronizationPoint { ref label, .. } if self.points.has_achieved(label) => {
                return None;
            }
            FederationSynchronized { ref label, ref failed } => {
                self.points.synchronized(label, failed)
            }
            InitiateFederateSave { .. } => self.pause = Some(Pause::Save),
            FederationRestoreBegun {} => self.pause = Some(Pause::Restore),
            FederationSaved {} | FederationNotSaved { .. } | FederationNotRestored { .. } => {
                self.pause = None
            }
            FederationRestored {} => *self = Self::from(*self.restored.take()?),
            TimeRegulationEnabled { time } => self.clock.regulation_enabled(tick(time)?),
            TimeConstrainedEnabled { .. } => self.clock.constraint_enabled(),
            TimeAdvanceGrant { time } => self.clock.granted(tick(time)?, None),
            FlushQueueGrant { time, optimistic_time } => {
                self.flush_overtaken |= self.overtaken;
                self.clock.granted(tick(time)?, tick(optimistic_time))
            }
            RequestRetraction { message } => drop(self.lingering.remove(message)),
            _ => {}
        }
        self.expire();
        Some(callback)
    }

    pub(super) fn spend_names<'a>(&mut self, names: impl IntoIterator<Item = &'a String>) {
        names.into_iter().for_each(|name| _ = self.unused_names.remove(name));
    }

    pub(super) fn disown(&mut self, object: ObjectInstanceHandle, attributes: &AttributeHandleSet) {
        self.objects.change(object, |it| it.owned = it.owned.without(attributes));
    }

    pub(super) fn deleted(
        &mut self,
        object: ObjectInstanceHandle,
        timed: Option<MessageRetractionHandle>,
    ) {
        let Some(deletion) = timed else { return self.forget(object) };
        self.lingering.sent(deletion, object);
        self.expire();
    }

    pub(super) fn own(&mut self, object: ObjectInstanceHandle, attributes: &AttributeHandleSet) {
        let gained = self.publications.newly_owned(&self.fdd, attributes);
        self.objects.change(object, |it| {
            it.owned = it.owned.with(gained.iter().map(|(attribute, &manner)| (attribute, manner)))
        });
    }

    fn removed(&mut self, object: ObjectInstanceHandle, delivery: &Delivery) {
        let in_flush = self.clock.is_flushing() || self.flush_overtaken;
        match delivery.timestamp {
            Some(Timestamp {
                received_order: OrderType::TimeStamp,
                retraction: Some(deletion),
                ..
            }) if in_flush => {
                self.lingering.flushed(deletion, object);
            }
            _ => self.forget(object),
        }
    }

    fn forget(&mut self, object: ObjectInstanceHandle) {
        self.lingering.forgotten(object);
        self.objects.remove(object);
    }

    pub(super) fn expire(&mut self) {
        while !self.overtaken
            && let Some(object) = self.lingering.expire(&self.clock)
        {
            self.forget(object);
        }
    }
}
