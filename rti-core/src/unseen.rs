//! Callbacks that have been sent and not yet taken.
//!
//! The engine settles a request at once, but for the federate it stays open until it has taken the
//! callback. Calls that cross such a callback are judged by what is kept here.

use std::collections::{BTreeMap, VecDeque};

use rti_protocol::*;
use serde::{Deserialize, Serialize};

/// One federate's unacknowledged callbacks, in the order of sending.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unseen {
    queue: VecDeque<Item>,
    /// The outcomes in `queue`, by attribute, oldest first.
    outcomes: BTreeMap<(ObjectInstanceHandle, AttributeHandle), Vec<Outcome>>,
    /// The attributes in `queue` whose transportation is changing.
    changing: BTreeMap<ObjectInstanceHandle, AttributeHandleSet>,
    initiations: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Item {
    Outcome {
        object: ObjectInstanceHandle,
        attributes: AttributeHandleSet,
        outcome: Outcome,
    },
    AttributeTransportation {
        object: ObjectInstanceHandle,
        attributes: AttributeHandleSet,
        to: TransportationTypeHandle,
    },
    InteractionTransportation {
        class: InteractionClassHandle,
        to: TransportationTypeHandle,
    },
    /// Of a save or a restore.
    Initiation,
}

/// How a request for an attribute has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// What the federate takes itself to be doing until it hears.
    pub pursuit: Pursuit,
    pub acquired: bool,
}

/// How a federate is after an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pursuit {
    /// It will have the owner asked.
    Acquiring,
    /// It takes the attribute if it is available.
    Willing,
    /// It has withdrawn from acquiring.
    Cancelling,
}

impl Unseen {
    pub fn push(&mut self, item: Item) {
        match item {
            Item::Outcome { object, ref attributes, outcome } => {
                attributes.iter().for_each(|attribute| {
                    self.outcomes.entry((object, attribute)).or_default().push(outcome)
                });
            }
            Item::AttributeTransportation { object, ref attributes, .. } => {
                let changing = self.changing.entry(object).or_default();
                *changing = changing.union(attributes);
            }
            Item::InteractionTransportation { .. } => {}
            Item::Initiation => self.initiations += 1,
        }
        self.queue.push_back(item);
    }

    /// The federate has taken the oldest callback.
    pub fn pop(&mut self) -> Option<Item> {
        let item = self.queue.pop_front()?;
        match item {
            Item::Outcome { object, ref attributes, .. } => {
                for attribute in attributes {
                    let later =
                        self.outcomes.remove(&(object, attribute)).map(|mut all| all.split_off(1));
                    self.outcomes.extend(
                        later
                            .filter(|later| !later.is_empty())
                            .map(|later| ((object, attribute), later)),
                    );
                }
            }
            Item::AttributeTransportation { object, ref attributes, .. } => {
                let rest =
                    self.changing.remove(&object).map(|changing| changing.difference(attributes));
                self.changing
                    .extend(rest.filter(|rest| !rest.is_empty()).map(|rest| (object, rest)));
            }
            Item::InteractionTransportation { .. } => {}
            Item::Initiation => self.initiations -= 1,
        }
        Some(item)
    }

    /// The latest outcome for an attribute that the federate has not heard of.
    pub fn outcome(
        &self,
        object: ObjectInstanceHandle,
        attribute: AttributeHandle,
    ) -> Option<Outcome> {
        self.outcomes.get(&(object, attribute))?.last().copied()
    }

    /// The federate has called again while an outcome was on its way, and that outcome will do.
    pub fn repursue(
        &mut self,
        object: ObjectInstanceHandle,
        attribute: AttributeHandle,
        pursuit: Pursuit,
    ) {
        if let Some(outcome) =
            self.outcomes.get_mut(&(object, attribute)).and_then(|all| all.last_mut())
        {
            outcome.pursuit = pursuit;
        }
    }

    /// The attributes that the federate still takes itself to be after.
    pub fn pursued(&self) -> impl Iterator<Item = (ObjectInstanceHandle, AttributeHandle)> {
        self.outcomes.keys().copied()
    }

    pub fn pursues(&self, object: ObjectInstanceHandle) -> bool {
        self.outcomes
            .range((object, AttributeHandle(0))..=(object, AttributeHandle(u32::MAX)))
            .next()
            .is_some()
    }

    /// Whether the federate owns `attribute` without knowing it.
    pub fn has_acquired(&self, object: ObjectInstanceHandle, attribute: AttributeHandle) -> bool {
        self.outcome(object, attribute).is_some_and(|outcome| outcome.acquired)
    }

    pub fn is_changing(&self, object: ObjectInstanceHandle, attribute: AttributeHandle) -> bool {
        self.changing.get(&object).is_some_and(|changing| changing.contains(attribute))
    }

    /// The transportation that an attribute has once the federate has taken its callbacks, if one of
    /// them changes that.
    pub fn attribute_change(
        &self,
        wanted: ObjectInstanceHandle,
        attribute: AttributeHandle,
    ) -> Option<TransportationTypeHandle> {
        // Acquiring the attribute anew undoes the change.
        if !self.is_changing(wanted, attribute) || self.has_acquired(wanted, attribute) {
            return None;
        }
        self.queue.iter().find_map(|item| match *item {
            Item::AttributeTransportation { object, ref attributes, to } => {
                (object == wanted && attributes.contains(attribute)).then_some(to)
            }
            _ => None,
        })
    }

    /// The same for an interaction class.
    pub fn class_change(&self, wanted: InteractionClassHandle) -> Option<TransportationTypeHandle> {
        self.queue.iter().find_map(|item| match *item {
            Item::InteractionTransportation { class, to } => (class == wanted).then_some(to),
            _ => None,
        })
    }

    pub fn has_initiation(&self) -> bool {
        self.initiations > 0
    }
}
