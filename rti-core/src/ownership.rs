//! Attributes on their way from one owner to another.
//!
//! Who owns what is kept with the objects. Here is only what is being negotiated, attribute by
//! attribute. A call changes it and leaves its consequences in an [`Effects`].

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use rti_protocol::*;
use serde::{Deserialize, Serialize};

use crate::unseen::Pursuit;

pub type Key = (ObjectInstanceHandle, AttributeHandle);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Transfers {
    open: BTreeMap<Key, Transfer>,
    /// What each federate is a candidate for.
    candidacies: BTreeSet<(FederateHandle, Key)>,
    requests: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Transfer {
    stance: Stance,
    /// Oldest first.
    candidates: Vec<Candidate>,
    /// Those who have had the present offer, and the one who made it.
    offered: BTreeSet<FederateHandle>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stance {
    /// The owner has not offered the attribute, or it has never had an owner.
    #[default]
    Keeping,
    /// On offer, with no taker yet.
    Offering(Request),
    /// The owner has been asked to confirm.
    Confirming(Request),
    /// Divested, and on offer until somebody takes it.
    Abandoned(Request),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Candidate {
    federate: FederateHandle,
    pursuit: Pursuit,
    request: Request,
    /// The present owner has been asked to release the attribute to it.
    owner_asked: bool,
}

/// One call. No callback mixes the attributes of two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    number: u64,
    tag: Tag,
    #[serde(skip)]
    made: Duration,
}

/// What a federate that has asked for a transfer waits for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pending<'a> {
    /// The owner's answer to this candidate.
    Release(FederateHandle),
    /// The owner's confirmation to this candidate.
    Confirmation(FederateHandle),
    /// A taker for the owner's offer, which these have had or made.
    Taker(&'a BTreeSet<FederateHandle>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Word {
    // Outcomes sort first: a new owner hears that it is one before it is asked to release.
    Acquired(Pursuit),
    Unavailable(Pursuit),
    Cancelled,
    Release,
    Confirm,
    Assume,
}

/// What a call on one object has led to.
#[derive(Debug, Default)]
pub struct Effects {
    /// By word, receiver and request: the tag and the attributes.
    pub callbacks: BTreeMap<(Word, FederateHandle, u64), (Tag, Vec<AttributeHandle>)>,
    /// The attributes that each federate gets.
    pub gained: BTreeMap<FederateHandle, Vec<AttributeHandle>>,
    /// The attributes that the caller no longer owns.
    pub lost: Vec<AttributeHandle>,
}

impl Effects {
    fn tell(
        &mut self,
        receiver: FederateHandle,
        word: Word,
        about: &Request,
        tag: &Tag,
        attribute: AttributeHandle,
    ) {
        let entry = self.callbacks.entry((word, receiver, about.number));
        entry.or_insert_with(|| (tag.clone(), Vec::new())).1.push(attribute);
    }

    fn turn_down(&mut self, candidate: &Candidate, tag: &Tag, attribute: AttributeHandle) {
        self.tell(
            candidate.federate,
            Word::Unavailable(candidate.pursuit),
            &candidate.request,
            tag,
            attribute,
        );
    }
}

impl Transfer {
    /// The oldest that is acquiring, or else the oldest that is willing.
    fn winner(&self) -> Option<usize> {
        (0..self.candidates.len()).min_by_key(|&index| self.candidates[index].pursuit)
    }

    /// Gives the attribute to the best candidate, with `tag` or else that candidate's own.
    fn hand_over(
        &mut self,
        attribute: AttributeHandle,
        tag: Option<&Tag>,
        effects: &mut Effects,
    ) -> bool {
        let Some(winner) = self.winner() else { return false };
        let Candidate { federate, pursuit, request, .. } = self.candidates.remove(winner);
        effects.gained.entry(federate).or_default().push(attribute);
        effects.tell(
            federate,
            Word::Acquired(pursuit),
            &request,
            tag.unwrap_or(&request.tag),
            attribute,
        );
        self.begin_with(federate, attribute, effects);
        true
    }

    /// `owner` is new to the attribute, so it has not been asked about any candidate.
    fn begin_with(
        &mut self,
        owner: FederateHandle,
        attribute: AttributeHandle,
        effects: &mut Effects,
    ) {
        self.candidates.iter_mut().for_each(|candidate| candidate.owner_asked = false);
        self.keep(owner, attribute, effects);
    }

    /// `owner` is not offering: the willing are turned down, and it is asked about the others.
    fn keep(&mut self, owner: FederateHandle, attribute: AttributeHandle, effects: &mut Effects) {
        self.stance = Stance::Keeping;
        self.offered.clear();
        self.candidates.retain_mut(|candidate| {
            if candidate.pursuit == Pursuit::Willing {
                effects.turn_down(candidate, &Tag::default(), attribute);
                return false;
            }
            if !std::mem::replace(&mut candidate.owner_asked, true) {
                effects.tell(
                    owner,
                    Word::Release,
                    &candidate.request,
                    &candidate.request.tag,
                    attribute,
                );
            }
            true
        });
    }

    /// `owner` is offering: it is asked to confirm as soon as there is a candidate.
    fn offer(
        &mut self,
        owner: FederateHandle,
        offer: Request,
        attribute: AttributeHandle,
        effects: &mut Effects,
    ) {
        self.offered.insert(owner);
        self.stance = match self.winner().map(|winner| &self.candidates[winner].request) {
            Some(request) => {
                effects.tell(owner, Word::Confirm, request, &request.tag, attribute);
                Stance::Confirming(offer)
            }
            None => Stance::Offering(offer),
        };
    }
}

impl Transfers {
    pub fn request(&mut self, tag: Tag, now: Duration) -> Request {
        self.requests += 1;
        Request { number: self.requests, tag, made: now }
    }

    pub fn stance(&self, key: Key) -> &Stance {
        self.open.get(&key).map_or(&Stance::Keeping, |transfer| &transfer.stance)
    }

    pub fn is_wanted(&self, key: Key) -> bool {
        self.open.get(&key).is_some_and(|transfer| !transfer.candidates.is_empty())
    }

    pub fn pursuit(&self, federate: FederateHandle, key: Key) -> Option<Pursuit> {
        let mut candidates = self.open.get(&key)?.candidates.iter();
        candidates
            .find(|candidate| candidate.federate == federate)
            .map(|candidate| candidate.pursuit)
    }

    /// All that `federate` is a candidate for.
    pub fn pursued(&self, federate: FederateHandle) -> impl Iterator<Item = Key> {
        let first = (
            ObjectInstanceHandle { registrar: FederateHandle::RTI, serial: 0 },
            AttributeHandle(0),
        );
        self.candidacies
            .range((federate, first)..)
            .map_while(move |&(it, key)| (it == federate).then_some(key))
    }

    /// The attributes of `object` that are being negotiated.
    pub fn of(&self, object: ObjectInstanceHandle) -> impl Iterator<Item = Key> {
        self.open
            .range((object, AttributeHandle(0))..=(object, AttributeHandle(u32::MAX)))
            .map(|entry| *entry.0)
    }

    /// The objects that have attributes being negotiated.
    pub fn objects(&self) -> BTreeSet<ObjectInstanceHandle> {
        self.open.keys().map(|key| key.0).collect()
    }

    /// Every request that is unanswered, with the wall time at which it was made.
    pub fn pending(&self) -> impl Iterator<Item = (Key, Pending<'_>, Duration)> {
        self.open.iter().flat_map(|(&key, Transfer { stance, candidates, offered })| {
            let offer = match stance {
                Stance::Offering(offer) => Some((key, Pending::Taker(offered), offer.made)),
                _ => None,
            };
            let answer = match stance {
                Stance::Confirming(_) => Pending::Confirmation,
                _ => Pending::Release,
            };
            candidates
                .iter()
                .map(move |it| (key, answer(it.federate), it.request.made))
                .chain(offer)
        })
    }

    /// Every change goes through here, which keeps the index true and drops what is settled.
    fn change<T>(&mut self, key: Key, change: impl FnOnce(&mut Transfer) -> T) -> T {
        let mut transfer = self.open.remove(&key).unwrap_or_default();
        for candidate in &transfer.candidates {
            self.candidacies.remove(&(candidate.federate, key));
        }
        let result = change(&mut transfer);
        self.candidacies
            .extend(transfer.candidates.iter().map(|candidate| (candidate.federate, key)));
        if transfer.stance != Stance::Keeping || !transfer.candidates.is_empty() {
            self.open.insert(key, transfer);
        }
        result
    }

    /// Makes `federate` a candidate, in place of any earlier request of its own.
    pub fn acquire(
        &mut self,
        key: Key,
        owner: Option<FederateHandle>,
        federate: FederateHandle,
        pursuit: Pursuit,
        request: &Request,
        effects: &mut Effects,
    ) {
        let candidate =
            Candidate { federate, pursuit, request: request.clone(), owner_asked: false };
        if owner == Some(FederateHandle::RTI) {
            return effects.turn_down(&candidate, &Tag::default(), key.1);
        }
        self.change(key, |transfer| {
            transfer.candidates.retain(|earlier| earlier.federate != federate);
            transfer.candidates.push(candidate);
            match (owner, transfer.stance.clone()) {
                (None, _) => drop(transfer.hand_over(key.1, None, effects)),
                (Some(owner), Stance::Offering(offer)) => {
                    transfer.offer(owner, offer, key.1, effects)
                }
                (Some(_), Stance::Confirming(_)) => {}
                (Some(owner), Stance::Keeping | Stance::Abandoned(_)) => {
                    transfer.keep(owner, key.1, effects)
                }
            }
        });
    }

    /// Ends `federate`'s candidacy. The owner is not told.
    pub fn withdraw(&mut self, key: Key, federate: FederateHandle) {
        self.change(key, |transfer| {
            transfer.candidates.retain(|candidate| candidate.federate != federate)
        });
    }

    pub fn cancel_acquisition(
        &mut self,
        key: Key,
        federate: FederateHandle,
        request: &Request,
        effects: &mut Effects,
    ) {
        self.withdraw(key, federate);
        effects.tell(federate, Word::Cancelled, request, &request.tag, key.1);
    }

    /// `owner` gives the attribute up, whether or not anybody wants it.
    pub fn abandon(
        &mut self,
        key: Key,
        owner: FederateHandle,
        request: &Request,
        effects: &mut Effects,
    ) {
        effects.lost.push(key.1);
        self.change(key, |transfer| {
            if !transfer.hand_over(key.1, None, effects) {
                (transfer.stance, transfer.offered) =
                    (Stance::Abandoned(request.clone()), [owner].into());
            }
        });
    }

    pub fn negotiate(
        &mut self,
        key: Key,
        owner: FederateHandle,
        request: &Request,
        effects: &mut Effects,
    ) {
        self.change(key, |transfer| transfer.offer(owner, request.clone(), key.1, effects));
    }

    pub fn cancel_offer(&mut self, key: Key, owner: FederateHandle, effects: &mut Effects) {
        self.change(key, |transfer| transfer.keep(owner, key.1, effects));
    }

    /// Gives the attribute anew to an owner that has forgotten it, and with it all offers and requests.
    pub fn regain(
        &mut self,
        key: Key,
        owner: FederateHandle,
        request: &Request,
        effects: &mut Effects,
    ) {
        effects.tell(owner, Word::Acquired(Pursuit::Acquiring), request, &request.tag, key.1);
        self.change(key, |transfer| transfer.begin_with(owner, key.1, effects));
    }

    /// Passes the attribute on if somebody wants it.
    pub fn hand_over(&mut self, key: Key, tag: &Tag, effects: &mut Effects) {
        if self.change(key, |transfer| transfer.hand_over(key.1, Some(tag), effects)) {
            effects.lost.push(key.1);
        }
    }

    /// Turns down all candidates. An offer stands, and waits for the next one.
    pub fn deny(&mut self, key: Key, tag: &Tag, effects: &mut Effects) {
        self.change(key, |transfer| {
            transfer
                .candidates
                .drain(..)
                .for_each(|candidate| effects.turn_down(&candidate, tag, key.1));
            if let Stance::Confirming(offer) = &transfer.stance {
                transfer.stance = Stance::Offering(offer.clone());
            }
        });
    }

    /// Offers the attribute, if it is on offer, to those of `eligible` who have not had it.
    pub fn advertise(
        &mut self,
        key: Key,
        eligible: impl Iterator<Item = FederateHandle>,
        effects: &mut Effects,
    ) {
        let Some(Transfer { stance, offered, .. }) = self.open.get_mut(&key) else { return };
        if let Stance::Offering(offer) | Stance::Abandoned(offer) = stance {
            for federate in eligible.filter(|&federate| offered.insert(federate)) {
                effects.tell(federate, Word::Assume, offer, &offer.tag, key.1);
            }
        }
    }

    /// The object is gone, and pending requests end without a word.
    pub fn end(&mut self, object: ObjectInstanceHandle) {
        for key in Vec::from_iter(self.of(object)) {
            self.change(key, std::mem::take);
        }
    }
}
