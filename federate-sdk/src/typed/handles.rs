//! The way from generated classes to the untyped services.

use std::{fmt, marker::PhantomData, sync::Arc};

use rti_protocol::*;

use super::{Attribute, Class, ObjectClass, binding::Binding, support::ClassHandle};
use crate::federate::both;

/// The handles of class `C` in one federation, for services that have no typed form.
pub struct Handles<C> {
    binding: Arc<Binding>,
    class: PhantomData<fn() -> C>,
}

/// [`AttributeValues`] or [`ParameterValues`].
type ValuesOf<C> = Values<<<C as Class>::Handle as ClassHandle>::Member>;

both!(
    impl Federate {
        /// The handles of a class. Like every typed service, it fails with `NameNotFound` if the
        /// federation lacks the class or one of its members.
        pub async fn handles<C: Class>(&mut self) -> Result<Handles<C>> {
            Ok(Handles { binding: self.bind(C::DESCRIPTION).await?, class: PhantomData })
        }
    }
);

impl<C: Class> Handles<C> {
    /// The class's handle.
    pub fn class(&self) -> C::Handle {
        C::Handle::from_number(self.binding.class)
    }

    /// Encodes all the members that have a value.
    pub fn encode(&self, values: &C) -> Result<ValuesOf<C>> {
        self.binding.encode_all(values, &mut ValuesWriter::default())
    }

    /// Decodes the values of a callback about this class or a subclass.
    pub fn decode(&self, message: &ValuesOf<C>) -> Result<C> {
        let mut values = C::default();
        self.binding.decode(message, &mut values).map(|()| values)
    }
}

impl<C: ObjectClass> Handles<C> {
    /// One attribute's handle.
    pub fn attribute(&self, attribute: Attribute<C>) -> AttributeHandle {
        AttributeHandle(self.binding.members[attribute.member])
    }

    /// The handles of some attributes.
    pub fn attributes(
        &self,
        attributes: impl IntoIterator<Item = Attribute<C>>,
    ) -> AttributeHandleSet {
        attributes.into_iter().map(|attribute| self.attribute(attribute)).collect()
    }

    /// The handles of all attributes but the privilege to delete.
    pub fn all_attributes(&self) -> AttributeHandleSet {
        self.binding.all_attributes()
    }

    /// The handle of `HLAprivilegeToDeleteObject`.
    pub fn privilege_to_delete(&self) -> AttributeHandle {
        self.binding.privilege.expect("every object class has it")
    }
}

impl<C> Clone for Handles<C> {
    fn clone(&self) -> Self {
        Self { binding: self.binding.clone(), class: PhantomData }
    }
}

impl<C> fmt::Debug for Handles<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handles").field(&self.binding.description.path).finish()
    }
}
