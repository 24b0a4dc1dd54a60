//! Object instances: registering them and sending what has changed.

use std::ops::{Deref, DerefMut};

use rti_protocol::*;

use super::{ObjectClass, binding::encoder, catalogue::AnyClass};
use crate::{Federate, federate::both};

/// An object instance with the latest values of its attributes. It dereferences to its class, which
/// has a getter and a setter for each.
///
/// It is plain data: dropping it does not delete the instance, and a clone is a snapshot. Only
/// a setter marks an attribute for the next update; assigning all the values at once does not.
#[derive(Clone, Debug, PartialEq)]
pub struct Object<C> {
    handle: ObjectInstanceHandle,
    name: String,
    values: C,
}

impl<C: ObjectClass> Object<C> {
    pub(super) fn new(handle: ObjectInstanceHandle, name: String) -> Self {
        Self { handle, name, values: C::default() }
    }

    /// Its handle, for ownership, regions and deletion.
    pub fn handle(&self) -> ObjectInstanceHandle {
        self.handle
    }

    /// Its name in the federation.
    pub fn instance_name(&self) -> &str {
        &self.name
    }
}

impl<C> Deref for Object<C> {
    type Target = C;

    fn deref(&self) -> &C {
        &self.values
    }
}

impl<C> DerefMut for Object<C> {
    fn deref_mut(&mut self) -> &mut C {
        &mut self.values
    }
}

both!(
    impl Federate {
        /// Creates an object, with no values yet. This federate owns the attributes that it publishes.
        pub async fn register<C: ObjectClass>(&mut self) -> Result<Object<C>> {
            let class = self.handles::<C>().await?.class();
            let object = self.register_object_instance(class).await?;
            self.object(object).await
        }

        /// Reserves a name and creates an object under it.
        pub async fn register_named<C: ObjectClass>(&mut self, name: &str) -> Result<Object<C>> {
            let class = self.handles::<C>().await?.class();
            self.reserve_object_instance_name(name).await?;
            let object = self.register_object_instance_with_name(class, name).await?;
            Ok(Object::new(object, name.to_owned()))
        }

        /// An object that this federate knows as `C` or a subclass, with no values yet. It serves for
        /// one that was registered by an untyped service, acquired or restored.
        pub async fn object<C: ObjectClass>(
            &mut self,
            object: ObjectInstanceHandle,
        ) -> Result<Object<C>> {
            let name = self.get_object_instance_name(object).await?;
            let class = self.get_known_object_class_handle(object).await?;
            let known = self.known_class(AnyClass::Object(class)).await?;
            if !C::DESCRIPTION.includes(&known.path) {
                let (known, wanted) = (&known.path, C::DESCRIPTION.path);
                let cause = format!("object {name:?} is known as {known:?}, which is no {wanted:?}");
                return Err(Error::ObjectClassNotDefined(cause));
            }
            Ok(Object::new(object, name))
        }

        /// Sends the attributes that have been set since the object's last update, in receive order.
        ///
        /// If it fails they count as unsent still, except those that this federate does not own.
        #[inline]
        pub async fn update<C: ObjectClass>(&mut self, object: &mut Object<C>) -> Result<()> {
            self.update_with(object, "", None).await.map(drop)
        }

        /// Sends the attributes that have been set, with a timestamp.
        pub async fn update_at<C: ObjectClass>(
            &mut self,
            object: &mut Object<C>,
            time: impl Into<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            self.update_with(object, "", Some(time.into())).await
        }

        /// Sends the attributes that have been set, with a tag, and with or without a timestamp.
        #[inline]
        pub async fn update_with<C: ObjectClass>(
            &mut self,
            object: &mut Object<C>,
            tag: impl Into<Tag>,
            time: Option<LogicalTime>,
        ) -> Result<Option<MessageRetractionHandle>> {
            let Object { handle, values, .. } = object;
            let ((binding, writer), unsent) = (encoder!(self, C), &C::root(values).unsent);
            let changes: AttributeValues = binding.encode(values, unsent.iter().copied(), writer)?;
            let sent = match time {
                _ if changes.is_empty() => return Ok(None),
                None => self.update_attribute_values(*handle, changes, tag).await.map(|()| None),
                Some(time) => {
                    self.update_attribute_values_with_time(*handle, changes, tag, time).await
                }
            };
            match sent {
                Ok(_) => C::root_mut(values).unsent.clear(),
                Err(Error::AttributeNotOwned(_)) => {
                    C::root_mut(values).unsent = Box::pin(self.owned::<C>(*handle, unsent)).await?
                }
                Err(_) => {}
            }
            sent
        }
    }
);

impl Federate {
    /// Those of `members` that this federate owns.
    pub(super) async fn owned<C: ObjectClass>(
        &mut self,
        object: ObjectInstanceHandle,
        members: &[usize],
    ) -> Result<Vec<usize>> {
        let binding = self.bind(C::DESCRIPTION).await?;
        let mut owned = Vec::new();
        for &member in members {
            let attribute = AttributeHandle(binding.members[member]);
            if self.is_attribute_owned_by_federate(object, attribute).await? {
                owned.push(member);
            }
        }
        Ok(owned)
    }
}
