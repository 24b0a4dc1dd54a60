//! What one federate publishes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{
    Manner, Owned, attribute_name, check_attributes, check_directed, check_interaction_class,
    lookup::check_parameters, object_class_name, serving,
};
use crate::*;

const PRIVILEGE: AttributeHandle = AttributeHandle::PRIVILEGE_TO_DELETE;

/// One federate's publications, with the manner in which it would send each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Publications {
    objects: BTreeMap<ObjectClassHandle, Publication>,
    interactions: BTreeSet<InteractionClassHandle>,
    directed: BTreeSet<(InteractionClassHandle, ObjectClassHandle)>,
    /// Where the federate has replaced the FOM's manner for attributes that it comes to own.
    attribute_defaults: BTreeMap<AttributeHandle, Manner>,
    /// Where it has replaced the FOM's manner for an interaction class that it publishes.
    interaction_manners: BTreeMap<InteractionClassHandle, Manner>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Publication {
    /// What the federate named.
    explicit: AttributeHandleSet,
    /// Once the federate has named the privilege to delete, it no longer comes by itself.
    privilege_named: bool,
    /// All that is published, ready to be shared with the next object registered.
    attributes: Owned,
}

impl Publications {
    /// Applies a call. The result is the attributes that it has unpublished, which the federate
    /// must no longer own.
    pub fn apply(
        &mut self,
        fdd: &Fdd,
        call: &PublishCall,
    ) -> Result<Option<(ObjectClassHandle, AttributeHandleSet)>> {
        use PublishCall::*;
        match *call {
            PublishObjectClassAttributes { class, ref attributes } => {
                check_attributes(fdd, class, attributes)?;
                self.change(fdd, class, attributes, |explicit| explicit.union(attributes));
            }
            UnpublishObjectClass { class } => {
                check_attributes(fdd, class, [])?;
                let gone = self.objects.remove(&class);
                return Ok(gone.map(|gone| (class, gone.attributes.attributes().collect())));
            }
            UnpublishObjectClassAttributes { class, ref attributes } => {
                check_attributes(fdd, class, attributes)?;
                let gone = self.change(fdd, class, attributes, |old| old.difference(attributes));
                return Ok((!gone.is_empty()).then_some((class, gone)));
            }
            PublishInteractionClass { class } => {
                check_interaction_class(fdd, class)?;
                self.interactions.insert(class);
            }
            UnpublishInteractionClass { class } => {
                check_interaction_class(fdd, class)?;
                self.interactions.remove(&class);
                self.drop_unused_manners();
            }
            PublishObjectClassDirectedInteractions { class, ref interactions } => {
                check_directed(fdd, class, interactions)?;
                self.directed.extend(interactions.iter().map(|interaction| (interaction, class)));
            }
            UnpublishObjectClassDirectedInteractions { class, ref interactions } => {
                check_directed(fdd, class, interactions.iter().flatten())?;
                let named =
                    |interaction| interactions.as_ref().is_none_or(|set| set.contains(interaction));
                self.directed.retain(|&(interaction, at)| at != class || !named(interaction));
                self.drop_unused_manners();
            }
            ChangeDefaultAttributeOrderType { class, ref attributes, order } => {
                check_attributes(fdd, class, attributes)?;
                self.change_defaults(fdd, attributes, |manner| manner.order = order);
            }
            ChangeDefaultAttributeTransportationType { class, ref attributes, transportation } => {
                check_attributes(fdd, class, attributes)?;
                let transportation = serving(fdd, transportation)?;
                self.change_defaults(fdd, attributes, |manner| {
                    manner.transportation = transportation
                });
            }
            ChangeInteractionOrderType { class, order } => {
                self.change_interaction(fdd, class, |manner| manner.order = order)?;
            }
        }
        Ok(None)
    }

    /// Replaces the explicit attributes of `class`, and returns all that is no longer published.
    fn change(
        &mut self,
        fdd: &Fdd,
        class: ObjectClassHandle,
        named: &AttributeHandleSet,
        change: impl FnOnce(&AttributeHandleSet) -> AttributeHandleSet,
    ) -> AttributeHandleSet {
        let old = self.objects.remove(&class).unwrap_or_default();
        let explicit = change(&old.explicit);
        let privilege_named = old.privilege_named || named.contains(PRIVILEGE);
        let implicit = (!privilege_named && !explicit.is_empty()).then_some(PRIVILEGE);
        let attributes = self.newly_owned(fdd, explicit.iter().chain(implicit));
        let gone = old.attributes.attributes().filter(|&old| !attributes.contains(old)).collect();
        if !explicit.is_empty() {
            self.objects.insert(class, Publication { explicit, privilege_named, attributes });
        }
        gone
    }

    fn change_defaults(
        &mut self,
        fdd: &Fdd,
        attributes: &AttributeHandleSet,
        change: impl Fn(&mut Manner),
    ) {
        let defaults = self.newly_owned(fdd, attributes).changed(attributes, &change);
        self.attribute_defaults
            .extend(defaults.iter().map(|(attribute, &manner)| (attribute, manner)));
        for publication in self.objects.values_mut() {
            publication.attributes = publication.attributes.changed(attributes, &change);
        }
    }

    /// `attributes`, each with the manner that it has when this federate comes to own it.
    pub fn newly_owned(
        &self,
        fdd: &Fdd,
        attributes: impl IntoIterator<Item = AttributeHandle>,
    ) -> Owned {
        let entry = |attribute| {
            let &fom::Attribute { order, transportation, .. } = fdd.attribute(attribute)?;
            let transportation = serving(fdd, transportation).ok()?;
            let changed = self.attribute_defaults.get(&attribute).copied();
            Some((attribute, changed.unwrap_or(Manner { order, transportation })))
        };
        attributes.into_iter().filter_map(entry).collect()
    }

    /// Each published object class, with its published attributes.
    pub fn object_classes(&self) -> impl Iterator<Item = (ObjectClassHandle, &Owned)> {
        self.objects.iter().map(|(&class, publication)| (class, &publication.attributes))
    }

    /// Whether `attribute` is published at exactly `class`.
    pub fn has_attribute(&self, class: ObjectClassHandle, attribute: AttributeHandle) -> bool {
        self.objects
            .get(&class)
            .is_some_and(|publication| publication.attributes.contains(attribute))
    }

    /// Checks that `class` is published, and all of `needed` at it. The result is all that is
    /// published there, which is what a registrar owns.
    pub fn check_object_class(
        &self,
        fdd: &Fdd,
        class: ObjectClassHandle,
        needed: impl IntoIterator<Item = AttributeHandle> + Clone,
    ) -> Result<&Owned> {
        check_attributes(fdd, class, needed.clone())?;
        let Some(Publication { attributes, .. }) = self.objects.get(&class) else {
            return Err(Error::ObjectClassNotPublished(format!(
                "this federate publishes no attribute of {}; publishing at another class does not count",
                object_class_name(fdd, class)
            )));
        };
        match needed.into_iter().find(|&attribute| !attributes.contains(attribute)) {
            None => Ok(attributes),
            Some(attribute) => Err(Error::AttributeNotPublished(format!(
                "this federate does not publish {} at {}",
                attribute_name(fdd, attribute),
                object_class_name(fdd, class)
            ))),
        }
    }

    /// The published interaction classes.
    pub fn interaction_classes(&self) -> impl Iterator<Item = InteractionClassHandle> {
        self.interactions.iter().copied()
    }

    /// The published directed interactions, each with the object class that it is published at.
    pub fn directed_interactions(
        &self,
    ) -> impl Iterator<Item = (InteractionClassHandle, ObjectClassHandle)> {
        self.directed.iter().copied()
    }

    /// Checks that an interaction may be sent, and tells how. A directed one gives the known class
    /// of its target.
    #[inline]
    pub fn check_interaction(
        &self,
        fdd: &Fdd,
        class: InteractionClassHandle,
        target: Option<ObjectClassHandle>,
        values: &ParameterValues,
    ) -> Result<Manner> {
        check_parameters(fdd, class, values.handles())?;
        let published = match target {
            None => self.interactions.contains(&class),
            Some(target) => self.directed.contains(&(class, target)),
        };
        if !published {
            return Err(not_published(fdd, class, target));
        }
        self.interaction_manner(fdd, class)
    }

    /// How the federate sends an interaction class, or would if it published it.
    #[inline]
    pub fn interaction_manner(&self, fdd: &Fdd, class: InteractionClassHandle) -> Result<Manner> {
        let &fom::InteractionClass { order, transportation, .. } =
            check_interaction_class(fdd, class)?;
        let transportation = serving(fdd, transportation)?;
        Ok(self
            .interaction_manners
            .get(&class)
            .copied()
            .unwrap_or(Manner { order, transportation }))
    }

    /// Changes how an interaction class is sent. It must be published, plainly or as directed.
    pub fn change_interaction(
        &mut self,
        fdd: &Fdd,
        class: InteractionClassHandle,
        change: impl FnOnce(&mut Manner),
    ) -> Result<()> {
        let mut manner = self.interaction_manner(fdd, class)?;
        if !self.sends(class) {
            return Err(not_published(fdd, class, None));
        }
        change(&mut manner);
        self.interaction_manners.insert(class, manner);
        Ok(())
    }

    fn sends(&self, class: InteractionClassHandle) -> bool {
        self.interactions.contains(&class) || self.directed.iter().any(|pair| pair.0 == class)
    }

    fn drop_unused_manners(&mut self) {
        let mut manners = std::mem::take(&mut self.interaction_manners);
        manners.retain(|&class, _| self.sends(class));
        self.interaction_manners = manners;
    }
}

fn not_published(
    fdd: &Fdd,
    class: InteractionClassHandle,
    target: Option<ObjectClassHandle>,
) -> Error {
    let name = fdd.interaction_class(class).map_or("", |class| &class.name);
    let directed =
        target.map(|target| format!(" as directed to {}", object_class_name(fdd, target)));
    Error::InteractionClassNotPublished(format!(
        "this federate does not publish {name:?}{}",
        directed.unwrap_or_default()
    ))
}
