//! Looking up and declaring the classes of one kind of object.

use federate_sdk::{AttributeHandle, Federate, ObjectClassHandle};

use crate::{
    Result,
    rpr::{Binding, Fits, Members, Object},
};

pub struct Class<T> {
    pub handle: ObjectClassHandle,
    pub attributes: Binding<T, AttributeHandle>,
    /// The attribute that grows stale, if there is one.
    pub motion: Members,
    fits: Fits<T>,
}

/// Those of `T`'s classes that the federation has.
pub struct Classes<T>(Vec<Class<T>>);

impl<T: Object> Classes<T> {
    /// Publishes and subscribes. What the federation does not have is added to `lacking`.
    pub async fn declare(federate: &mut Federate, lacking: &mut Vec<String>) -> Result<Self> {
        let mut classes = Vec::new();
        for &(path, fits) in T::CLASSES {
            let Some(handle) = found(federate.get_object_class_handle(path).await)? else {
                lacking.push(path.into());
                continue;
            };
            let mut members = Vec::new();
            for member in T::members() {
                let attribute = found(federate.get_attribute_handle(handle, member.name).await)?;
                members.extend(attribute.map(|attribute| (attribute, member)));
            }
            let attributes = Binding::new(members);
            let all = attributes.handles(attributes.all());
            federate.publish_object_class_attributes(handle, &*all).await?;
            federate.subscribe_object_class_attributes(handle, all).await?;
            let motion = T::MOTION.map_or(0, |name| attributes.named(name));
            classes.push(Class { handle, attributes, motion, fits });
        }
        if !classes.is_empty() {
            let has = |name| classes.iter().any(|class| class.attributes.named(name) != 0);
            let names = T::members().into_iter().map(|member| member.name);
            lacking.extend(names.filter(|name| !has(name)).map(String::from));
        }
        Ok(Self(classes))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, handle: ObjectClassHandle) -> Option<&Class<T>> {
        self.0.iter().find(|class| class.handle == handle)
    }

    /// The class that fits `state` best, or else its nearest superclass.
    pub fn fitting(&self, state: &T) -> Option<&Class<T>> {
        self.0.iter().rfind(|class| (class.fits)(state))
    }
}

/// The outcome of a look-up, with `None` for a name that is not in the FOM.
pub fn found<H>(lookup: federate_sdk::Result<H>) -> Result<Option<H>> {
    match lookup {
        Err(federate_sdk::Error::NameNotFound(_)) => Ok(None),
        lookup => Ok(Some(lookup?)),
    }
}
