//! What a federate publishes and subscribes to.

use std::collections::{BTreeMap, BTreeSet};

use rti_protocol::*;

use super::{Footprint, View, space::each_pair};
use crate::model::PRIVILEGE;

/// A subscription's region, `None` being the default one, and whether it is active.
type Subscriptions = BTreeMap<Option<RegionHandle>, bool>;

#[derive(Clone, Default)]
pub struct Declarations {
    /// The attributes named at each class, and whether the privilege has ever been among them.
    publications: BTreeMap<ObjectClassHandle, (AttributeHandleSet, bool)>,
    pub sends: BTreeSet<InteractionClassHandle>,
    attributes: BTreeMap<(ObjectClassHandle, AttributeHandle), Subscriptions>,
    interactions: BTreeMap<InteractionClassHandle, Subscriptions>,
    /// With whether each is universal.
    pub directed: BTreeMap<(ObjectClassHandle, InteractionClassHandle), bool>,
}

impl Declarations {
    pub fn published(&self, class: ObjectClassHandle) -> AttributeHandleSet {
        match self.publications.get(&class) {
            Some((named, false)) => named.union(&[PRIVILEGE].into()),
            Some((named, true)) => named.clone(),
            None => HandleSet::default(),
        }
    }

    pub fn to_attribute(
        &self,
        class: ObjectClassHandle,
        attribute: AttributeHandle,
    ) -> impl Iterator<Item = (&Option<RegionHandle>, &bool)> {
        self.attributes.get(&(class, attribute)).into_iter().flatten()
    }

    pub fn to_interaction(
        &self,
        class: InteractionClassHandle,
    ) -> impl Iterator<Item = (&Option<RegionHandle>, &bool)> {
        self.interactions.get(&class).into_iter().flatten()
    }

    pub(super) fn subscribed(&mut self, call: &SubscribeCall) {
        use SubscribeCall::*;
        let mut to_attribute = |class, (attribute, region), active| {
            set(self.attributes.entry((class, attribute)).or_default(), region, active)
        };
        let mut to_interaction = |class, region, active| {
            set(self.interactions.entry(class).or_default(), region, active)
        };
        let regional = |regions| each_pair(regions).map(|(it, region)| (it, Some(region)));
        match *call {
            SubscribeObjectClassAttributes { class, ref attributes, active, .. } => {
                attributes.iter().for_each(|it| to_attribute(class, (it, None), Some(active)))
            }
            UnsubscribeObjectClassAttributes { class, ref attributes } => {
                attributes.iter().for_each(|it| to_attribute(class, (it, None), None))
            }
            SubscribeObjectClassAttributesWithRegions { class, ref regions, active, .. } => {
                regional(regions).for_each(|it| to_attribute(class, it, Some(active)))
            }
            UnsubscribeObjectClassAttributesWithRegions { class, ref regions } => {
                regional(regions).for_each(|it| to_attribute(class, it, None))
            }
            UnsubscribeObjectClass { class } => {
                let at_class = self.attributes.iter_mut().filter(|entry| entry.0.0 == class);
                at_class.for_each(|entry| set(entry.1, None, None));
            }
            SubscribeInteractionClass { class, active } => {
                to_interaction(class, None, Some(active))
            }
            UnsubscribeInteractionClass { class } => to_interaction(class, None, None),
            SubscribeInteractionClassWithRegions { class, ref regions, active } => {
                regions.iter().for_each(|it| to_interaction(class, Some(it), Some(active)))
            }
            UnsubscribeInteractionClassWithRegions { class, ref regions } => {
                regions.iter().for_each(|it| to_interaction(class, Some(it), None))
            }
            SubscribeObjectClassDirectedInteractions { class, ref interactions, universal } => {
                self.directed.extend(interactions.iter().map(|it| ((class, it), universal)))
            }
            UnsubscribeObjectClassDirectedInteractions { class, ref interactions } => {
                self.directed.retain(|&(at, it), _| {
                    at != class || interactions.as_ref().is_some_and(|gone| !gone.contains(it))
                })
            }
        }
    }
}

fn set(subscriptions: &mut Subscriptions, region: Option<RegionHandle>, active: Option<bool>) {
    match active {
        Some(active) => subscriptions.insert(region, active),
        None => subscriptions.remove(&region),
    };
}

impl View {
    pub(super) fn published(&mut self, call: &PublishCall) {
        use PublishCall::*;
        let Declarations { publications, sends, .. } = &mut self.declared;
        match *call {
            PublishObjectClassAttributes { class, ref attributes }
            | UnpublishObjectClassAttributes { class, ref attributes } => {
                let (named, privilege_named) = publications.entry(class).or_default();
                *privilege_named |= attributes.contains(PRIVILEGE);
                *named = match call {
                    PublishObjectClassAttributes { .. } => named.union(attributes),
                    _ => named.difference(attributes),
                };
            }
            UnpublishObjectClass { class } => drop(publications.remove(&class)),
            PublishInteractionClass { class } => {
                sends.insert(class);
            }
            UnpublishInteractionClass { class } => {
                sends.remove(&class);
            }
            _ => {}
        }
        publications.retain(|_, (named, _)| !named.is_empty());
        for known in self.objects.values_mut() {
            known.disown(&known.owned.difference(&self.declared.published(known.class)));
        }
    }

    /// Whether each of the subscriptions that hear `attribute` at `class` is active.
    pub fn hearing(
        &self,
        class: ObjectClassHandle,
        attribute: AttributeHandle,
        sent: &Footprint,
    ) -> impl Iterator<Item = bool> {
        let available = self.model.object_dimensions(class);
        let subscriptions = self.declared.to_attribute(class, attribute);
        subscriptions.filter(|it| self.regions.space(*it.0, available).hears(sent)).map(|it| *it.1)
    }

    pub fn hears_interaction(&self, class: InteractionClassHandle, sent: &Footprint) -> bool {
        let available = self.model.interaction_dimensions(class);
        self.declared
            .to_interaction(class)
            .any(|it| self.regions.space(*it.0, available).hears(sent))
    }

    /// The class that the federate would discover an object of `class` as.
    pub fn discovery_class(&self, class: ObjectClassHandle) -> Option<ObjectClassHandle> {
        self.model.lineage(class).find(|&class| {
            let attributes = self.model.attributes(class);
            attributes.iter().any(|&it| self.declared.to_attribute(class, it).next().is_some())
        })
    }
}
