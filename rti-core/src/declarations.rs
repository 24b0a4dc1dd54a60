//! What each member publishes, and who subscribes to each class.

use rti_protocol::{rules::Publications, *};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ByFederate;

/// Subscribers to a class or its ancestors, each with the nearest class it subscribes to.
pub type Audience<Class> = SmallVec<[(FederateHandle, Class); 16]>;

#[derive(Debug, Default)]
pub struct Declarations {
    publications: ByFederate<Publications>,
    /// A subscription is never empty: a class is subscribed to exactly when it has an entry.
    object_subscribers: FxHashMap<ObjectClassHandle, ByFederate<AttributeHandleSet>>,
    interaction_subscribers: FxHashMap<InteractionClassHandle, ByFederate<()>>,
}

impl Declarations {
    pub fn joined(&mut self, federate: FederateHandle) {
        self.publications.insert(federate, Publications::default());
    }

    pub fn left(&mut self, federate: FederateHandle) {
        self.publications.shift_remove(&federate);
        for subscribers in self.object_subscribers.values_mut() {
            subscribers.shift_remove(&federate);
        }
        for subscribers in self.interaction_subscribers.values_mut() {
            subscribers.shift_remove(&federate);
        }
    }

    pub fn publications(&self, federate: FederateHandle) -> &Publications {
        &self.publications[&federate]
    }

    pub fn publications_mut(&mut self, federate: FederateHandle) -> &mut Publications {
        &mut self.publications[&federate]
    }

    /// The attributes that `federate` subscribes to at exactly `class`.
    pub fn subscription(
        &self,
        federate: FederateHandle,
        class: ObjectClassHandle,
    ) -> Option<&AttributeHandleSet> {
        self.object_subscribers.get(&class)?.get(&federate)
    }

    pub fn change_subscription(
        &mut self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        change: impl FnOnce(&AttributeHandleSet) -> AttributeHandleSet,
    ) {
        let attributes = change(&self.subscription(federate, class).cloned().unwrap_or_default());
        let subscribers = self.object_subscribers.entry(class).or_default();
        if attributes.is_empty() {
            subscribers.shift_remove(&federate);
        } else {
            subscribers.insert(federate, attributes);
        }
    }

    pub fn subscribe_interaction(
        &mut self,
        federate: FederateHandle,
        class: InteractionClassHandle,
    ) {
        self.interaction_subscribers.entry(class).or_default().insert(federate, ());
    }

    pub fn unsubscribe_interaction(
        &mut self,
        federate: FederateHandle,
        class: InteractionClassHandle,
    ) {
        self.interaction_subscribers.entry(class).or_default().shift_remove(&federate);
    }

    /// The class that `federate` would discover an object of `class` as, and its subscription there.
    pub fn discovery_class(
        &self,
        fdd: &Fdd,
        federate: FederateHandle,
        class: ObjectClassHandle,
    ) -> Option<(ObjectClassHandle, &AttributeHandleSet)> {
        fdd.object_class_ancestry(class)
            .find_map(|class| Some((class, self.subscription(federate, class)?)))
    }

    /// The class that `federate` would receive an interaction of `class` as.
    pub fn received_class(
        &self,
        fdd: &Fdd,
        federate: FederateHandle,
        class: InteractionClassHandle,
    ) -> Option<InteractionClassHandle> {
        fdd.interaction_class_ancestry(class).find(|class| {
            self.interaction_subscribers.get(class).is_some_and(|all| all.contains_key(&federate))
        })
    }

    pub fn object_audience(
        &self,
        fdd: &Fdd,
        class: ObjectClassHandle,
    ) -> Audience<ObjectClassHandle> {
        audience(&self.object_subscribers, fdd.object_class_ancestry(class))
    }

    pub fn interaction_audience(
        &self,
        fdd: &Fdd,
        class: InteractionClassHandle,
    ) -> Audience<InteractionClassHandle> {
        audience(&self.interaction_subscribers, fdd.interaction_class_ancestry(class))
    }
}

fn audience<Class: Copy + Eq + std::hash::Hash, T>(
    subscribers: &FxHashMap<Class, ByFederate<T>>,
    ancestry: impl Iterator<Item = Class>,
) -> Audience<Class> {
    let mut audience = Audience::new();
    for class in ancestry {
        let Some(subscribers) = subscribers.get(&class) else { continue };
        let promoted = !audience.is_empty();
        audience.extend(subscribers.keys().map(|&federate| (federate, class)));
        if promoted {
            // The sort is stable, so each federate keeps its nearest class.
            audience.sort_by_key(|entry| entry.0);
            audience.dedup_by_key(|entry| entry.0);
        }
    }
    audience
}
