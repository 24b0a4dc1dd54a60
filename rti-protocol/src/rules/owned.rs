//! The attributes that one federate owns in one object, and how it sends each.

use serde::{Deserialize, Serialize};

use super::{ByAttribute, attribute_name, check_attributes};
use crate::*;

/// How an attribute or an interaction is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Manner {
    /// The preferred order.
    pub order: OrderType,
    /// The transportation type.
    pub transportation: TransportationTypeHandle,
}

/// Owned attributes.
pub type Owned = ByAttribute<Manner>;

impl Owned {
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
            match self.get(attribute) {
                Some(manner) if manner.order == OrderType::TimeStamp => order = manner.order,
                Some(_) => {}
                None => {
                    check_attributes(fdd, class, attributes.chain([attribute]))?;
                    return Err(Error::AttributeNotOwned(format!(
                        "this federate does not own attribute {}; it must have published it before \
                         registering the object, or have acquired it",
                        attribute_name(fdd, attribute)
                    )));
                }
            }
        }
        Ok(order)
    }

    /// Checks that the owner may delete the object, and gives the deletion's preferred order.
    pub fn check_privilege(&self, object: ObjectInstanceHandle) -> Result<OrderType> {
        let privilege = self.get(AttributeHandle::PRIVILEGE_TO_DELETE);
        privilege.map(|manner| manner.order).ok_or_else(|| {
            Error::DeletePrivilegeNotHeld(format!(
                "this federate does not own HLAprivilegeToDeleteObject of object {object}"
            ))
        })
    }
}
