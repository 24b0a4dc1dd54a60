//! The traits of generated classes.

use std::{fmt, marker::PhantomData};

use rti_protocol::{InteractionClassHandle, ObjectClassHandle};

use super::support::{ClassHandle, Decoded, Description, Encoded, Rooted};

/// An object class or an interaction class. A value of it has some, all or none of the class's
/// attributes or parameters.
///
/// These members are numbered from 0, the inherited ones first.
pub trait Class: Default + 'static {
    /// [`ObjectClassHandle`] or [`InteractionClassHandle`].
    type Handle: ClassHandle;

    /// The names by which its handles are looked up.
    const DESCRIPTION: &'static Description;

    /// Appends a member's value to `out`, if it has one.
    fn encode_member(&self, member: usize, out: &mut Vec<u8>) -> Encoded;

    /// Gives a member the value in `bytes`.
    fn decode_member(&mut self, member: usize, bytes: &[u8]) -> Decoded;
}

/// An object class. It dereferences to its superclass.
pub trait ObjectClass: Class<Handle = ObjectClassHandle> + Rooted {}

impl<C: Class<Handle = ObjectClassHandle> + Rooted> ObjectClass for C {}

/// An interaction class.
pub trait InteractionClass: Class<Handle = InteractionClassHandle> {}

impl<C: Class<Handle = InteractionClassHandle>> InteractionClass for C {}

/// An attribute that class `C` declares or inherits, such as `Aircraft::SPATIAL`.
pub struct Attribute<C> {
    pub(super) member: usize,
    class: PhantomData<fn() -> C>,
}

impl<C: Class> Attribute<C> {
    /// The member of `C` with this number.
    pub const fn at(member: usize) -> Self {
        Self { member, class: PhantomData }
    }

    /// Its name in the FOM.
    pub fn name(self) -> &'static str {
        C::DESCRIPTION.members()[self.member]
    }
}

impl<C> Clone for Attribute<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Attribute<C> {}

impl<C: Class> fmt::Debug for Attribute<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
