//! What each federate has last been advised of. Advisories report changes only, and everything
//! starts as off or out of scope.

use std::collections::{BTreeMap, BTreeSet};

use rti_protocol::{rules::ByAttribute, *};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::declarations::Rate;

/// An advisory switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Advisory {
    /// Off, and never been on. Nothing is computed for it, which keeps the common case cheap.
    Untracked,
    /// Changes are followed and not reported, so switching on replays nothing.
    Off,
    On,
}

impl Advisory {
    pub fn starting(on: bool) -> Self {
        if on { Self::On } else { Self::Untracked }
    }

    pub fn is_tracked(self) -> bool {
        self != Self::Untracked
    }

    pub fn is_on(self) -> bool {
        self == Self::On
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Advisories {
    /// The attributes in scope at each federate where there are any.
    scopes: FxHashMap<ObjectInstanceHandle, BTreeMap<FederateHandle, AttributeHandleSet>>,
    /// The attributes whose updates each owner has been asked to turn on.
    wanted: BTreeMap<(ObjectInstanceHandle, FederateHandle), ByAttribute<Rate>>,
    registration: BTreeSet<(FederateHandle, ObjectClassHandle)>,
    interactions: BTreeSet<(FederateHandle, InteractionClassHandle)>,
}

impl Advisories {
    pub fn in_scope(
        &self,
        object: ObjectInstanceHandle,
    ) -> impl Iterator<Item = (FederateHandle, &AttributeHandleSet)> {
        self.scopes.get(&object).into_iter().flatten().map(|(&federate, scope)| (federate, scope))
    }

    /// Records what is in scope, and returns what was.
    pub fn replace_scope(
        &mut self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
        scope: &AttributeHandleSet,
    ) -> AttributeHandleSet {
        if !scope.is_empty() {
            return self
                .scopes
                .entry(object)
                .or_default()
                .insert(federate, scope.clone())
                .unwrap_or_default();
        }
        let Some(scopes) = self.scopes.get_mut(&object) else { return HandleSet::default() };
        let old = scopes.remove(&federate).unwrap_or_default();
        if scopes.is_empty() {
            self.scopes.remove(&object);
        }
        old
    }

    /// Records what is wanted of an owner, and returns what was.
    pub fn replace_wanted(
        &mut self,
        owner: FederateHandle,
        object: ObjectInstanceHandle,
        wanted: &ByAttribute<Rate>,
    ) -> ByAttribute<Rate> {
        let old = match wanted.is_empty() {
            true => self.wanted.remove(&(object, owner)),
            false => self.wanted.insert((object, owner), wanted.clone()),
        };
        old.unwrap_or_default()
    }

    /// The objects that some owner has been asked to update.
    pub fn wanted_objects(&self) -> Vec<ObjectInstanceHandle> {
        self.wanted.keys().map(|key| key.0).collect()
    }

    /// If `owner` comes to own these attributes again, it starts from off.
    pub fn disowned(
        &mut self,
        owner: FederateHandle,
        object: ObjectInstanceHandle,
        attributes: &AttributeHandleSet,
    ) {
        if let Some(wanted) = self.wanted.get(&(object, owner)) {
            self.replace_wanted(owner, object, &wanted.without(attributes));
        }
    }

    pub fn forget(&mut self, federate: FederateHandle, object: ObjectInstanceHandle) {
        self.replace_scope(federate, object, &HandleSet::default());
        self.wanted.remove(&(object, federate));
    }

    /// Records whether registration is advised. Returns whether that is a change.
    pub fn set_registration(
        &mut self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        on: bool,
    ) -> bool {
        if on {
            self.registration.insert((federate, class))
        } else {
            self.registration.remove(&(federate, class))
        }
    }

    /// Records whether an interaction class is turned on. Returns whether that is a change.
    pub fn set_interactions(
        &mut self,
        federate: FederateHandle,
        class: InteractionClassHandle,
        on: bool,
    ) -> bool {
        if on {
            self.interactions.insert((federate, class))
        } else {
            self.interactions.remove(&(federate, class))
        }
    }

    pub fn left(&mut self, federate: FederateHandle) {
        self.registration.retain(|entry| entry.0 != federate);
        self.interactions.retain(|entry| entry.0 != federate);
    }
}
