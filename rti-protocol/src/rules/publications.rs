//! What one federate publishes.

use std::collections::BTreeMap;

use super::{
    Manner, Owned, check_attributes, check_interaction_class, lookup::check_parameters,
    object_class_name,
};
use crate::*;

const PRIVILEGE: AttributeHandle = AttributeHandle::PRIVILEGE_TO_DELETE;

/// One federate's publications, with the manner in which it would send each.
#[derive(Clone, Debug, Default)]
pub struct Publications {
    objects: BTreeMap<ObjectClassHandle, Publication>,
    interactions: BTreeMap<InteractionClassHandle, Manner>,
    /// Where the federate has replaced the FOM's order.
    default_orders: BTreeMap<AttributeHandle, OrderType>,
}

#[derive(Clone, Debug, Default)]
struct Publication {
    /// What the federate named.
    explicit: AttributeHandleSet,
    /// Once the federate has named the privilege to delete, it no longer comes by itself.
    privilege_named: bool,
    /// All that is published, ready to be shared with the next object registered.
    attributes: Owned,
}

impl Publications {
    /// Applies a call; those about subscriptions change nothing here. The result is the attributes
    /// that the call has unpublished, which the federate must no longer own.
    pub fn apply(
        &mut self,
        fdd: &Fdd,
        call: &DeclarationCall,
    ) -> Result<Option<(ObjectClassHandle, AttributeHandleSet)>> {
        use DeclarationCall::*;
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
                let &fom::InteractionClass { order, transportation, .. } =
                    check_interaction_class(fdd, class)?;
                self.interactions.entry(class).or_insert(Manner { order, transportation });
            }
            UnpublishInteractionClass { class } => {
                check_interaction_class(fdd, class)?;
                self.interactions.remove(&class);
            }
            ChangeDefaultAttributeOrderType { class, ref attributes, order } => {
                check_attributes(fdd, class, attributes)?;
                self.default_orders.extend(attributes.iter().map(|attribute| (attribute, order)));
                for publication in self.objects.values_mut() {
                    publication.attributes = publication.attributes.with_order(attributes, order);
                }
            }
            ChangeInteractionOrderType { class, order } => {
                let manner = self.interaction(fdd, class, &ParameterValues::default())?;
                self.interactions.insert(class, Manner { order, ..manner });
            }
            SubscribeObjectClassAttributes { .. }
            | UnsubscribeObjectClass { .. }
            | UnsubscribeObjectClassAttributes { .. }
            | SubscribeInteractionClass { .. }
            | UnsubscribeInteractionClass { .. } => {}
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
        let attributes: Owned = (explicit.iter().chain(implicit))
            .filter_map(|attribute| Some((attribute, self.default_manner(fdd, attribute)?)))
            .collect();
        let gone = old.attributes.attributes().filter(|&old| !attributes.contains(old)).collect();
        if !explicit.is_empty() {
            self.objects.insert(class, Publication { explicit, privilege_named, attributes });
        }
        gone
    }

    fn default_manner(&self, fdd: &Fdd, attribute: AttributeHandle) -> Option<Manner> {
        let &fom::Attribute { order, transportation, .. } = fdd.attribute(attribute)?;
        let order = self.default_orders.get(&attribute).copied().unwrap_or(order);
        Some(Manner { order, transportation })
    }

    /// The attributes published at `class`, which are those that a registrar owns.
    pub fn object_class(&self, fdd: &Fdd, class: ObjectClassHandle) -> Result<&Owned> {
        if let Some(publication) = self.objects.get(&class) {
            return Ok(&publication.attributes);
        }
        check_attributes(fdd, class, [])?;
        Err(Error::ObjectClassNotPublished(format!(
            "this federate publishes no attribute of {}; publishing at another class does not count",
            object_class_name(fdd, class)
        )))
    }

    /// Checks that an interaction may be sent, and tells how.
    #[inline]
    pub fn interaction(
        &self,
        fdd: &Fdd,
        class: InteractionClassHandle,
        values: &ParameterValues,
    ) -> Result<Manner> {
        check_parameters(fdd, class, values.handles())?;
        match self.interactions.get(&class) {
            Some(&manner) => Ok(manner),
            None => Err(Error::InteractionClassNotPublished(format!(
                "this federate does not publish {:?}",
                check_interaction_class(fdd, class)?.name
            ))),
        }
    }
}
