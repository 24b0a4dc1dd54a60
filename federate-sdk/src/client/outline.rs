//! What a federate on the Federate Protocol knows of its own state.
//!
//! That protocol tells it neither the object model, nor what a restore or the MOM makes of it. So the
//! RTI is the judge, and this keeps only what the RTI cannot know: which callbacks have been taken.
//! A send goes without waiting once the RTI has accepted one like it.

use std::collections::{BTreeMap, BTreeSet};

use rti_protocol::{
    rules::{Advance, Pause, Table},
    *,
};

use super::{points::Points, requests::Requests};

/// A joined federate's own state, as far as it can tell.
#[derive(Debug)]
pub struct Outline {
    pub(super) membership: Membership,
    pub(super) pause: Option<Pause>,
    pub(super) standing: Standing,
    /// Its standing at each of its saves, by label and by the name that it had.
    saved: BTreeMap<(String, String), Standing>,
    /// The label of the restore under way, and who it is once that has succeeded.
    heir_to: Option<(String, String, FederateHandle)>,
    /// Not all that it knows: those from before a restore are missing.
    objects: Table<ObjectInstanceHandle, Known>,
    /// It has deleted these, and may have callbacks about them that were on their way.
    forgotten: BTreeSet<ObjectInstanceHandle>,
    /// The same for attributes that it has given up.
    divested: BTreeMap<ObjectInstanceHandle, AttributeHandleSet>,
    proven_updates: Table<ObjectInstanceHandle, AttributeHandleSet>,
    proven_interactions: Table<InteractionClassHandle, HandleSet<ParameterHandle>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Standing {
    pub requests: Requests,
    pub points: Points,
    /// From the last callback that gave one.
    time: Option<LogicalTime>,
}

#[derive(Debug)]
struct Known {
    class: ObjectClassHandle,
    name: Option<String>,
    /// Its removal has arrived, and has not been taken.
    is_removed: bool,
}

impl Outline {
    pub(super) fn new(membership: Membership) -> Self {
        let time = Some(membership.time_type.time(Tick::ZERO));
        Self { standing: Standing { time, ..Standing::default() }, ..Self::blank(membership) }
    }

    fn blank(membership: Membership) -> Self {
        Self {
            membership,
            pause: None,
            standing: Standing::default(),
            saved: BTreeMap::new(),
            heir_to: None,
            objects: Table::default(),
            forgotten: BTreeSet::new(),
            divested: BTreeMap::new(),
            proven_updates: Table::default(),
            proven_interactions: Table::default(),
        }
    }

    /// Whether the RTI has accepted a send like this one, and nothing has changed since.
    #[inline]
    pub fn is_proven(&self, call: &Call) -> bool {
        fn covers<H: Key>(proven: Option<&HandleSet<H>>, values: &Values<H>) -> bool {
            proven.is_some_and(|proven| values.handles().all(|handle| proven.contains(handle)))
        }
        use ObjectCall::*;
        self.pause.is_none()
            && match call {
                Call::Object(UpdateAttributeValues { object, values, stamp: None, .. }) => {
                    covers(self.proven_updates.get(object), values)
                }
                Call::Object(SendInteraction {
                    class,
                    reach: Reach::Everywhere,
                    values,
                    stamp: None,
                    ..
                }) => covers(self.proven_interactions.get(class), values),
                _ => false,
            }
    }

    pub(super) fn doubt(&mut self) {
        self.proven_updates.clear();
        self.proven_interactions.clear();
    }

    /// Refuses what the federate may not do yet, although the RTI, being ahead of it, would allow
    /// it. Answers what the federate knows by itself.
    pub(super) fn check(&self, call: &Call) -> Result<Option<Reply>> {
        use {ObjectCall::*, TimeCall::*};
        let Standing { requests, time, .. } = &self.standing;
        // Whether an interaction is a step of the save is in the object model.
        if !matches!(call, Call::Object(SendInteraction { reach: Reach::Everywhere, .. })) {
            self.pause.map_or(Ok(()), |pause| pause.check(call))?;
        }
        self.check_times(call)?;
        let known = |object| self.objects.get(object);
        Ok(match call {
            Call::Object(GetKnownObjectClassHandle { object }) => {
                self.class_of(*object).map(Reply::from)
            }
            Call::Object(GetObjectInstanceName { object }) => {
                known(object).and_then(|it| it.name.clone()).map(Reply::from)
            }
            Call::Time(QueryLogicalTime {}) => time
                .filter(|_| requests.advance.is_some() || requests.regulation.is_some())
                .map(Reply::from),
            Call::Time(call) => requests.check(call).map(|()| None)?,
            _ => None,
        })
    }

    /// The wire has only the federation's own type, so a time that does not fit cannot be sent.
    fn check_times(&self, call: &Call) -> Result<()> {
        use {ObjectCall::*, TimeCall::*};
        let time_type = self.membership.time_type;
        match *call {
            Call::Time(EnableTimeRegulation { lookahead } | ModifyLookahead { lookahead }) => {
                time_type.lookahead(lookahead).map(drop)
            }
            Call::Time(RequestAdvance { time, .. })
            | Call::Save(SaveCall::RequestFederationSave { time: Some(time), .. })
            | Call::Object(
                UpdateAttributeValues { stamp: Some(Stamp { time, .. }), .. }
                | SendInteraction { stamp: Some(Stamp { time, .. }), .. }
                | DeleteObjectInstance { stamp: Some(Stamp { time, .. }), .. },
            ) => time_type.tick(time).map(drop),
            _ => Ok(()),
        }
    }

    /// Takes note of a call that has succeeded.
    pub(super) fn commit(&mut self, call: &Call, reply: &Reply) {
        use {ObjectCall::*, TimeCall::*};
        let (time_type, requests) = (self.membership.time_type, &mut self.standing.requests);
        match (call, reply) {
            (Call::Object(UpdateAttributeValues { object, values, .. }), _) => {
                let proven = self.proven_updates.entry(*object).or_default();
                *proven = proven.iter().chain(values.handles()).collect();
            }
            (Call::Object(SendInteraction { class, reach: Reach::Everywhere, values, .. }), _) => {
                let proven = self.proven_interactions.entry(*class).or_default();
                *proven = proven.iter().chain(values.handles()).collect();
            }
            (Call::Object(RegisterObjectInstance { class, name, .. }), &Reply::Object(object)) => {
                self.objects
                    .insert(object, Known { class: *class, name: name.clone(), is_removed: false });
            }
            (&Call::Object(GetKnownObjectClassHandle { object }), &Reply::ObjectClass(class)) => {
                self.objects.entry(object).or_insert(Known {
                    class,
                    name: None,
                    is_removed: false,
                });
            }
            // One that can be retracted leaves the object known until the federate has got there.
            (&Call::Object(DeleteObjectInstance { object, .. }), Reply::Retraction(Some(_))) => {
                self.drop_object(object)
            }
            (
                &Call::Object(
                    DeleteObjectInstance { object, .. } | LocalDeleteObjectInstance { object },
                ),
                _,
            ) => {
                self.drop_object(object);
                self.forgotten.insert(object);
            }
            (Call::Ownership(call), _) => {
                if let Some(attributes) = call.divested(reply) {
                    let object = call.subject().0;
                    self.proven_updates.swap_remove(&object);
                    let divested = self.divested.entry(object).or_default();
                    *divested = divested.union(attributes);
                }
            }
            (Call::Publish(_), _) => self.doubt(),
            (Call::Federation(FederationCall::SynchronizationPointAchieved { label, .. }), _) => {
                self.standing.points.achieved(label)
            }
            (
                &Call::Federation(FederationCall::GetFederateName { federate }),
                Reply::Name(name),
            ) if federate == self.membership.federate => self.membership.name.clone_from(name),
            (&Call::Time(RequestAdvance { kind, time }), _) => {
                requests.advance = time_type.tick(time).ok().map(|to| Advance { kind, to })
            }
            (&Call::Time(EnableTimeRegulation { lookahead }), _) => {
                requests.regulation = time_type.lookahead(lookahead).ok()
            }
            (Call::Time(EnableTimeConstrained {}), _) => requests.constraint = true,
            _ => {}
        }
    }

    fn drop_object(&mut self, object: ObjectInstanceHandle) {
        self.objects.swap_remove(&object);
        self.proven_updates.swap_remove(&object);
    }

    /// Takes note of a callback that has been decoded, and may be taken much later.
    #[inline]
    pub(super) fn arrived(&mut self, callback: &Callback) {
        if let Callback::RemoveObjectInstance { object, .. } = callback {
            self.objects.entry(*object).and_modify(|known| known.is_removed = true);
        }
    }

    #[inline]
    pub(super) fn class_of(&self, object: ObjectInstanceHandle) -> Option<ObjectClassHandle> {
        self.objects.get(&object).map(|known| known.class)
    }

    /// `None` if the outline does not have the object.
    pub(super) fn is_removed(&self, object: ObjectInstanceHandle) -> Option<bool> {
        self.objects.get(&object).map(|known| known.is_removed)
    }

    #[inline]
    pub(super) fn caught_up(&mut self) {
        if !self.forgotten.is_empty() || !self.divested.is_empty() {
            (self.forgotten, self.divested) = Default::default();
        }
    }

    /// Takes note of a callback. `None` if one of the federate's own calls has overtaken it.
    #[inline]
    pub(super) fn deliver(&mut self, mut callback: Callback) -> Option<Callback> {
        use Callback::*;
        if let Some((object, attributes)) = callback.for_owner()
            && let Some(divested) = self.divested.get(&object)
        {
            *attributes = attributes.difference(divested);
            attributes.first()?;
        }
        let Standing { requests, points, time: now } = &mut self.standing;
        match callback {
            DiscoverObjectInstance { object, class, ref name, .. } => {
                self.forgotten.remove(&object);
                self.objects
                    .insert(object, Known { class, name: Some(name.clone()), is_removed: false });
            }
            _ if callback.object().is_some_and(|it| self.forgotten.contains(&it)) => return None,
            RemoveObjectInstance { object, .. } => self.drop_object(object),
            AttributeOwnershipAcquisitionNotification { object, ref attributes, .. } => {
                self.divested.entry(object).and_modify(|it| *it = it.difference(attributes));
            }
            AnnounceSynchronizationPoint { ref label, .. } if points.has_achieved(label) => {
                return None;
            }
            FederationSynchronized { ref label, ref failed } => points.synchronized(label, failed),
            TimeAdvanceGrant { time } | FlushQueueGrant { time, .. } => {
                (requests.advance, *now) = (None, Some(time))
            }
            TimeRegulationEnabled { time } => (requests.regulation, *now) = (None, Some(time)),
            TimeConstrainedEnabled { time } => (requests.constraint, *now) = (false, Some(time)),
            InitiateFederateSave { ref label, .. } => {
                self.pause = Some(Pause::Save);
                self.saved
                    .insert((label.clone(), self.membership.name.clone()), self.standing.clone());
            }
            FederationRestoreBegun {} => self.pause = Some(Pause::Restore),
            InitiateFederateRestore { ref label, ref name, handle } => {
                self.heir_to = Some((label.clone(), name.clone(), handle))
            }
            FederationSaved {} | FederationNotSaved { .. } | FederationNotRestored { .. } => {
                self.pause = None
            }
            FederationRestored {} => self.restored(),
            _ => {}
        }
        Some(callback)
    }

    fn restored(&mut self) {
        let Some((label, name, federate)) = self.heir_to.take() else { return };
        let saved = std::mem::take(&mut self.saved);
        let standing = saved.get(&(label, name.clone())).cloned().unwrap_or_default();
        let membership = Membership { federate, name, ..self.membership.clone() };
        *self = Self { saved, standing, ..Self::blank(membership) };
    }
}
