//! The attributes that one federate owns in one object, and how it sends each.

use std::sync::Arc;

use super::{attribute_name, check_attributes};
use crate::*;

/// How an attribute or an interaction is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Manner {
    /// The preferred order.
    pub order: OrderType,
    /// The transportation type.
    pub transportation: TransportationTypeHandle,
}

/// Attributes with their [`Manner`]. Objects that are owned alike share one list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Owned(Arc<[(AttributeHandle, Manner)]>);

impl Owned {
    /// How `attribute` is sent, if it is in the list.
    #[inline]
    pub fn manner(&self, attribute: AttributeHandle) -> Option<Manner> {
        let index = self.0.binary_search_by_key(&attribute, |entry| entry.0).ok()?;
        Some(self.0[index].1)
    }

    /// Whether `attribute` is in the list.
    pub fn contains(&self, attribute: AttributeHandle) -> bool {
        self.manner(attribute).is_some()
    }

    /// Whether nothing is owned.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The attributes, in ascending order.
    pub fn attributes(&self) -> impl Iterator<Item = AttributeHandle> {
        self.0.iter().map(|entry| entry.0)
    }

    /// The list without `attributes`.
    pub fn without(&self, attributes: &AttributeHandleSet) -> Self {
        Self(self.0.iter().copied().filter(|entry| !attributes.contains(entry.0)).collect())
    }

    /// The list with `order` for those of `attributes` that are in it.
    pub fn with_order(&self, attributes: &AttributeHandleSet, order: OrderType) -> Self {
        let change = |&(attribute, manner): &(AttributeHandle, Manner)| {
            (
                attribute,
                if attributes.contains(attribute) { Manner { order, ..manner } } else { manner },
            )
        };
        Self(self.0.iter().map(change).collect())
    }

    /// Checks that all of `attributes` are owned, in an object known as `class`. The result is
    /// `TimeStamp` if any of them prefers that order.
    #[inline]
    pub fn check(
        &self,
        fdd: &Fdd,
        class: ObjectClassHandle,
        attributes: impl IntoIterator<Item = AttributeHandle>,
    ) -> Result<OrderType> {
        let (mut attributes, mut order) = (attributes.into_iter(), OrderType::Receive);
        while let Some(attribute) = attributes.next() {
            match self.manner(attribute) {
                Some(manner) if manner.order == OrderType::TimeStamp => order = manner.order,
                Some(_) => {}
                None => {
                    check_attributes(fdd, class, attributes.chain([attribute]))?;
                    return Err(Error::AttributeNotOwned(format!(
                        "this federate does not own attribute {}; a registrar owns the attributes \
                         that it published before registering",
                        attribute_name(fdd, attribute)
                    )));
                }
            }
        }
        Ok(order)
    }

    /// Checks that the owner may delete the object, and gives the deletion's preferred order.
    pub fn check_privilege(&self, object: ObjectInstanceHandle) -> Result<OrderType> {
        let privilege = self.manner(AttributeHandle::PRIVILEGE_TO_DELETE);
        privilege.map(|manner| manner.order).ok_or_else(|| {
            Error::DeletePrivilegeNotHeld(format!(
                "this federate does not own HLAprivilegeToDeleteObject of object {object}"
            ))
        })
    }
}

impl FromIterator<(AttributeHandle, Manner)> for Owned {
    fn from_iter<I: IntoIterator<Item = (AttributeHandle, Manner)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        Self(entries.into())
    }
}
