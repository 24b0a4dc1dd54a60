//! The ownership management calls. Each checks all of its attributes before it changes any.

use std::collections::BTreeMap;

use rti_protocol::{rules::*, *};

use super::Federation;
use crate::{
    outbox::Post,
    ownership::{Effects, Key, Stance, Word},
    unseen::{Item, Outcome, Pursuit},
};

impl Federation {
    pub(super) fn ownership_call(
        &mut self,
        federate: FederateHandle,
        call: OwnershipCall,
        out: &mut Post<'_>,
    ) -> Result<Reply> {
        use OwnershipCall::*;
        let (object, attributes) = call.subject();
        let (found, class) = self.objects.known(federate, object)?;
        check_attributes(&self.fdd, class, &attributes)?;
        // The caller's removal is held back, and will end whatever it asks for here.
        let attributes = if found.is_deleted() { HandleSet::default() } else { attributes };
        let keys = || attributes.iter().map(|attribute| (object, attribute));
        let (mut effects, mut outcome) = (Effects::default(), Ok(Reply::Done(())));
        match call {
            UnconditionalAttributeOwnershipDivestiture { tag, .. } => {
                self.check_owns(federate, object, &attributes)?;
                let request = self.transfers.request(tag, self.meters.now);
                keys()
                    .for_each(|key| self.transfers.abandon(key, federate, &request, &mut effects));
            }
            NegotiatedAttributeOwnershipDivestiture { tag, .. } => {
                self.check_owns(federate, object, &attributes)?;
                let offered = |key| *self.transfers.stance(key) != Stance::Keeping;
                self.refuse(keys(), offered, Error::AttributeAlreadyBeingDivested, "is offering")?;
                let request = self.transfers.request(tag, self.meters.now);
                keys().for_each(|key| {
                    self.transfers.negotiate(key, federate, &request, &mut effects)
                });
            }
            ConfirmDivestiture { tag, .. } => {
                self.check_owns(federate, object, &attributes)?;
                let unasked = |key| !matches!(self.transfers.stance(key), Stance::Confirming(_));
                self.refuse(
                    keys(),
                    unasked,
                    Error::AttributeDivestitureWasNotRequested,
                    "has not been asked to confirm giving up",
                )?;
                let unwanted: Vec<_> =
                    keys().filter(|&key| !self.transfers.is_wanted(key)).collect();
                match self.refuse(
                    unwanted.iter().copied(),
                    |_| true,
                    Error::NoAcquisitionPending,
                    "has no taker left for",
                ) {
                    Ok(()) => {
                        keys().for_each(|key| self.transfers.hand_over(key, &tag, &mut effects))
                    }
                    // The one failure that changes something: those attributes are on offer again.
                    Err(error) => {
                        unwanted
                            .into_iter()
                            .for_each(|key| self.transfers.deny(key, &tag, &mut effects));
                        outcome = Err(error);
                    }
                }
            }
            AttributeOwnershipReleaseDenied { tag, .. } => {
                self.check_owns(federate, object, &attributes)?;
                let wanted: Vec<_> = keys().filter(|&key| self.transfers.is_wanted(key)).collect();
                wanted.into_iter().for_each(|key| self.transfers.deny(key, &tag, &mut effects));
            }
            AttributeOwnershipDivestitureIfWanted { tag, .. } => {
                self.check_owns(federate, object, &attributes)?;
                keys().for_each(|key| self.transfers.hand_over(key, &tag, &mut effects));
                outcome = Ok(HandleSet::from(effects.lost.clone()).into());
            }
            CancelNegotiatedAttributeOwnershipDivestiture { .. } => {
                self.check_owns(federate, object, &attributes)?;
                let kept = |key| *self.transfers.stance(key) == Stance::Keeping;
                self.refuse(
                    keys(),
                    kept,
                    Error::AttributeDivestitureWasNotRequested,
                    "is not offering",
                )?;
                keys().for_each(|key| self.transfers.cancel_offer(key, federate, &mut effects));
            }
            AttributeOwnershipAcquisition { tag, .. } => {
                self.acquire(federate, object, &attributes, Pursuit::Acquiring, tag, &mut effects)?
            }
            AttributeOwnershipAcquisitionIfAvailable { tag, .. } => {
                self.acquire(federate, object, &attributes, Pursuit::Willing, tag, &mut effects)?
            }
            CancelAttributeOwnershipAcquisition { .. } => {
                self.refuse(
                    keys(),
                    |key| self.knows_it_owns(federate, key),
                    Error::AttributeAlreadyOwned,
                    "already owns",
                )?;
                let idle = |key| self.pursuit(federate, key) != Some(Pursuit::Acquiring);
                self.refuse(
                    keys(),
                    idle,
                    Error::AttributeAcquisitionWasNotRequested,
                    "is not acquiring",
                )?;
                let request = self.transfers.request(Tag::default(), self.meters.now);
                for key in keys() {
                    match self.transfers.pursuit(federate, key) {
                        Some(_) => {
                            self.transfers.cancel_acquisition(key, federate, &request, &mut effects)
                        }
                        None => self.members[federate].unseen.repursue(
                            object,
                            key.1,
                            Pursuit::Cancelling,
                        ),
                    }
                }
            }
            QueryAttributeOwnership { attributes, .. } => {
                self.report_owners(federate, object, &attributes, out);
                return outcome;
            }
            IsAttributeOwnedByFederate { attribute, .. } => {
                return Ok(self.knows_it_owns(federate, (object, attribute)).into());
            }
        }
        self.take_effect(federate, object, effects, out);
        self.review(object, None, out);
        outcome
    }

    fn acquire(
        &mut self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
        attributes: &AttributeHandleSet,
        pursuit: Pursuit,
        tag: Tag,
        effects: &mut Effects,
    ) -> Result<()> {
        let keys = || attributes.iter().map(|attribute| (object, attribute));
        let (_, class) = self.objects.known(federate, object)?;
        self.declarations[federate]
            .publications
            .check_object_class(&self.fdd, class, attributes)?;
        self.refuse(
            keys(),
            |key| self.knows_it_owns(federate, key),
            Error::FederateOwnsAttributes,
            "already owns",
        )?;
        if pursuit == Pursuit::Willing {
            let acquiring =
                |key| self.pursuit(federate, key).is_some_and(|it| it != Pursuit::Willing);
            self.refuse(
                keys(),
                acquiring,
                Error::AttributeAlreadyBeingAcquired,
                "is already acquiring",
            )?;
        }
        let request = self.transfers.request(tag, self.meters.now);
        for key @ (_, attribute) in keys() {
            let upgrade = (self.pursuit(federate, key), pursuit)
                == (Some(Pursuit::Willing), Pursuit::Acquiring);
            let owner = self.objects[object].owner_of(attribute).map(|owner| owner.federate);
            if upgrade && owner == Some(federate) {
                self.members[federate].unseen.repursue(object, attribute, pursuit);
            } else if upgrade || self.pursuit(federate, key).is_none() {
                self.transfers.acquire(key, owner, federate, pursuit, &request, effects);
            }
        }
        Ok(())
    }

    fn report_owners(
        &self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
        attributes: &AttributeHandleSet,
        out: &mut Post<'_>,
    ) {
        let mut by_owner = BTreeMap::<_, Vec<_>>::new();
        for attribute in attributes {
            by_owner
                .entry(self.objects[object].owner_of(attribute).map(|owner| owner.federate))
                .or_default()
                .push(attribute);
        }
        for (owner, attributes) in by_owner {
            let attributes = attributes.into();
            let answer = match owner {
                None => Callback::AttributeIsNotOwned { object, attributes },
                Some(FederateHandle::RTI) => Callback::AttributeIsOwnedByRti { object, attributes },
                Some(owner) => Callback::InformAttributeOwnership { object, attributes, owner },
            };
            out.send(federate, answer);
        }
    }

    /// Divests those of `owner`'s attributes that `chosen` accepts, as unpublishing and resigning do.
    pub(super) fn abandon(
        &mut self,
        owner: FederateHandle,
        object: ObjectInstanceHandle,
        chosen: impl Fn(AttributeHandle) -> bool,
        out: &mut Post<'_>,
    ) {
        let (request, mut effects) =
            (self.transfers.request(Tag::default(), self.meters.now), Effects::default());
        for attribute in
            self.objects[object].owned_by(owner).attributes().filter(|&attribute| chosen(attribute))
        {
            self.transfers.abandon((object, attribute), owner, &request, &mut effects);
        }
        self.take_effect(owner, object, effects, out);
        self.review(object, None, out);
    }

    /// Tells an owner that had the removal of a doomed object what it owns and who wants that.
    pub(super) fn regain(
        &mut self,
        owner: FederateHandle,
        object: ObjectInstanceHandle,
        owned: &Owned,
        out: &mut Post<'_>,
    ) {
        let (request, mut effects) =
            (self.transfers.request(Tag::default(), self.meters.now), Effects::default());
        for attribute in owned.attributes() {
            self.transfers.regain((object, attribute), owner, &request, &mut effects);
        }
        self.tell(object, effects, out);
    }

    /// Offers the object's attributes that are on offer to all who could own them, or to `only`.
    pub(super) fn advertise(
        &mut self,
        object: ObjectInstanceHandle,
        only: Option<FederateHandle>,
        out: &mut Post<'_>,
    ) {
        let keys = Vec::from_iter(self.transfers.of(object));
        if keys.is_empty() {
            return;
        }
        let (found, mut effects) = (&self.objects[object], Effects::default());
        let one = only.and_then(|federate| Some((federate, found.known_class(federate)?)));
        let knowers = if only.is_some() { one.as_slice() } else { found.knowers() };
        for key in keys {
            let eligible = knowers.iter().filter(|&&(federate, class)| {
                self.declarations[federate].publications.has_attribute(class, key.1)
            });
            self.transfers.advertise(key, eligible.map(|knower| knower.0), &mut effects);
        }
        self.tell(object, effects, out);
    }

    /// Moves ownership in one step, so that third parties see no gap, and then tells those concerned.
    pub(super) fn take_effect(
        &mut self,
        caller: FederateHandle,
        object: ObjectInstanceHandle,
        mut effects: Effects,
        out: &mut Post<'_>,
    ) {
        let lost = HandleSet::from(std::mem::take(&mut effects.lost));
        if !lost.is_empty() {
            self.objects.change_owned(caller, object, |owned| owned.without(&lost));
            self.associations.retain(object, |region, attribute| {
                region.creator != caller || !lost.contains(attribute)
            });
            self.advisories.disowned(caller, object, &lost);
        }
        for (&owner, attributes) in &effects.gained {
            self.own(owner, object, attributes.iter().copied());
        }
        self.tell(object, effects, out);
    }

    /// Gives attributes to `owner`, each with its present default order and transportation.
    pub(super) fn own(
        &mut self,
        owner: FederateHandle,
        object: ObjectInstanceHandle,
        attributes: impl Iterator<Item = AttributeHandle>,
    ) {
        let gained = self.declarations[owner].publications.newly_owned(&self.fdd, attributes);
        self.objects.change_owned(owner, object, |owned| {
            owned.with(gained.iter().map(|(attribute, &manner)| (attribute, manner)))
        });
    }

    fn tell(&mut self, object: ObjectInstanceHandle, effects: Effects, out: &mut Post<'_>) {
        use Callback::*;
        for ((word, receiver, _), (tag, attributes)) in effects.callbacks {
            // An owner that has had the removal of a doomed object hears no more of it.
            if self.objects[object].known_class(receiver).is_none() {
                continue;
            }
            let attributes = HandleSet::from(attributes);
            let mut unseen = |pursuit, acquired| {
                let outcome = Outcome { pursuit, acquired };
                self.members[receiver].unseen.push(Item::Outcome {
                    object,
                    attributes: attributes.clone(),
                    outcome,
                });
            };
            let callback = match word {
                Word::Acquired(pursuit) => {
                    unseen(pursuit, true);
                    AttributeOwnershipAcquisitionNotification { object, attributes, tag }
                }
                Word::Unavailable(pursuit) => {
                    unseen(pursuit, false);
                    AttributeOwnershipUnavailable { object, attributes, tag }
                }
                Word::Cancelled => {
                    unseen(Pursuit::Cancelling, false);
                    ConfirmAttributeOwnershipAcquisitionCancellation { object, attributes }
                }
                Word::Release => RequestAttributeOwnershipRelease { object, attributes, tag },
                Word::Confirm => RequestDivestitureConfirmation { object, attributes, tag },
                Word::Assume => RequestAttributeOwnershipAssumption { object, attributes, tag },
            };
            out.send(receiver, callback);
        }
    }

    /// How `federate` takes itself to be after an attribute.
    fn pursuit(&self, federate: FederateHandle, key: Key) -> Option<Pursuit> {
        let unseen =
            || self.members[federate].unseen.outcome(key.0, key.1).map(|outcome| outcome.pursuit);
        self.transfers.pursuit(federate, key).or_else(unseen)
    }

    fn knows_it_owns(&self, federate: FederateHandle, (object, attribute): Key) -> bool {
        self.objects[object].owned_by(federate).contains(attribute)
            && !self.members[federate].unseen.has_acquired(object, attribute)
    }

    /// What `federate` has been told that it owns of an object.
    pub(super) fn known_owned(
        &self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
    ) -> Owned {
        let owned = self.objects[object].owned_by(federate);
        owned.without(
            &owned
                .attributes()
                .filter(|&it| self.members[federate].unseen.has_acquired(object, it))
                .collect(),
        )
    }

    pub(super) fn check_owns(
        &self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
        attributes: &AttributeHandleSet,
    ) -> Result<()> {
        let (found, class) = self.objects.known(federate, object)?;
        if found.is_deleted() {
            return check_attributes(&self.fdd, class, attributes);
        }
        self.known_owned(federate, object).check(&self.fdd, class, attributes).map(drop)
    }

    /// Checks that `federate` is not after any attribute that `chosen` accepts.
    pub(super) fn check_pursues_none(
        &self,
        federate: FederateHandle,
        chosen: impl Fn(ObjectInstanceHandle, AttributeHandle) -> bool,
    ) -> Result<()> {
        let mut pursued =
            self.transfers.pursued(federate).chain(self.members[federate].unseen.pursued());
        pursued
            .find(|key| chosen(key.0, key.1))
            .map_or(Ok(()), |key| Err(self.acquisition_pending(key.0)))
    }

    pub(super) fn acquisition_pending(&self, object: ObjectInstanceHandle) -> Error {
        let name =
            self.objects.get(object).map_or_else(|| object.to_string(), |found| found.name(object));
        Error::OwnershipAcquisitionPending(format!(
            "this federate has not heard the outcome of its request for attributes of {name:?}"
        ))
    }

    /// Fails with `exception` for the first of `keys` that is `wrong`.
    fn refuse(
        &self,
        mut keys: impl Iterator<Item = Key>,
        wrong: impl Fn(Key) -> bool,
        exception: fn(String) -> Error,
        state: &str,
    ) -> Result<()> {
        match keys.find(|&key| wrong(key)) {
            None => Ok(()),
            Some((object, attribute)) => Err(exception(format!(
                "this federate {state} {} of {:?}",
                attribute_name(&self.fdd, attribute),
                self.objects[object].name(object)
            ))),
        }
    }
}
