//! What generated code is built from. Programs have no use for it.

use std::{any::TypeId, fmt, ops::DerefMut};

use fom::encoding::{DecodeError, EncodeError, Encoding};
use rti_protocol::*;

use super::Class;

/// A class's names in the FOM.
#[derive(Debug)]
pub struct Description {
    pub(super) id: TypeId,
    pub(super) kind: Kind,
    pub(super) path: &'static str,
    parent: Option<&'static Description>,
    declared: &'static [&'static str],
}

impl Description {
    /// Describes `C` by its full path, its superclass and the members that it declares itself.
    pub const fn of<C: Class>(
        path: &'static str,
        parent: Option<&'static Self>,
        declared: &'static [&'static str],
    ) -> Self {
        Self { id: TypeId::of::<C>(), kind: C::Handle::KIND, path, parent, declared }
    }

    /// The class and its superclasses, nearest first.
    pub(super) fn lineage(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self), |class| class.parent)
    }

    /// The names of all its members, by number.
    pub(super) fn members(&self) -> Vec<&'static str> {
        let mut members = self.parent.map(Self::members).unwrap_or_default();
        members.extend(self.declared);
        members
    }

    /// Whether `path` is that of this class or of a subclass.
    #[inline]
    pub(super) fn includes(&self, path: &str) -> bool {
        path.strip_prefix(self.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

/// The two kinds of class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Its members are attributes.
    Object,
    /// Its members are parameters.
    Interaction,
}

/// The handle of either kind of class.
pub trait ClassHandle {
    /// Which kind.
    const KIND: Kind;

    /// The handle of one of its members.
    type Member: Key;

    /// The handle with this number.
    fn from_number(number: u32) -> Self;
}

impl ClassHandle for ObjectClassHandle {
    const KIND: Kind = Kind::Object;
    type Member = AttributeHandle;

    fn from_number(number: u32) -> Self {
        Self(number)
    }
}

impl ClassHandle for InteractionClassHandle {
    const KIND: Kind = Kind::Interaction;
    type Member = ParameterHandle;

    fn from_number(number: u32) -> Self {
        Self(number)
    }
}

/// What every object class dereferences to in the end. It takes no part in comparisons.
#[derive(Clone, Debug, Default)]
pub struct Root {
    /// The attributes that have been set and not sent.
    pub(super) unsent: Vec<usize>,
}

impl PartialEq for Root {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A [`Root`], or a class that dereferences to one through its superclasses.
pub trait Rooted {
    /// Its root.
    fn root(this: &Self) -> &Root;

    /// Its root, to change.
    fn root_mut(this: &mut Self) -> &mut Root;
}

impl Rooted for Root {
    fn root(this: &Self) -> &Root {
        this
    }

    fn root_mut(this: &mut Self) -> &mut Root {
        this
    }
}

impl<C: Class + DerefMut<Target: Rooted>> Rooted for C {
    fn root(this: &Self) -> &Root {
        C::Target::root(this)
    }

    fn root_mut(this: &mut Self) -> &mut Root {
        C::Target::root_mut(this)
    }
}

/// Notes that an attribute has been set.
#[inline]
pub fn mark(object: &mut impl Rooted, member: usize) {
    let unsent = &mut Rooted::root_mut(object).unsent;
    if !unsent.contains(&member) {
        unsent.push(member);
    }
}

/// A [`Root`] or an object class, as `Debug` shows it.
pub trait Listed {
    /// Adds the attributes that have a value, the inherited ones first.
    fn list(this: &Self, list: &mut fmt::DebugStruct<'_, '_>);
}

impl Listed for Root {
    fn list(_: &Self, _: &mut fmt::DebugStruct<'_, '_>) {}
}

/// [`Listed::list`] for one attribute.
pub fn list(list: &mut fmt::DebugStruct<'_, '_>, name: &str, member: &Option<impl fmt::Debug>) {
    if let Some(value) = member {
        list.field(name, value);
    }
}

/// `Debug` for an object class.
pub fn debug(object: &impl Listed, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut list = f.debug_struct(name);
    Listed::list(object, &mut list);
    list.finish()
}

/// Whether a member had a value to encode.
pub type Encoded = Result<bool, EncodeError>;

/// Whether a member's bytes were a value of its datatype.
pub type Decoded = Result<(), DecodeError>;

/// [`Class::encode_member`] for a member of datatype `E`.
#[inline]
pub fn encode<E: Encoding>(member: &Option<E::Value>, out: &mut Vec<u8>) -> Encoded {
    member.as_ref().map_or(Ok(false), |value| E::append_to(value, out).map(|()| true))
}

/// [`Class::decode_member`] for a member of datatype `E`.
#[inline]
pub fn decode<E: Encoding>(member: &mut Option<E::Value>, bytes: &[u8]) -> Decoded {
    *member = Some(E::from_bytes(bytes)?);
    Ok(())
}

/// Implements `Encoding` for an enum that has a `number` method and is `From` such a number.
#[doc(hidden)]
#[macro_export]
macro_rules! encode_enumeration {
    ($name:ty as $carrier:ty) => {
        const _: () = {
            use $crate::encoding as hla;

            impl hla::Encoding for $name {
                type Value = Self;
                const ALIGNMENT: usize = <$carrier as hla::Encoding>::ALIGNMENT;

                #[inline]
                fn encode(value: &Self, to: &mut hla::Writer<'_>) -> Result<(), hla::EncodeError> {
                    let listed = Self::from(value.number());
                    if listed != *value {
                        let cause = format_args!("{value:?} would be read as {listed:?}");
                        return Err(hla::EncodeError::new(cause));
                    }
                    <$carrier as hla::Encoding>::encode(&value.number(), to)
                }

                #[inline]
                fn decode(from: &mut hla::Reader<'_>) -> Result<Self, hla::DecodeError> {
                    <$carrier as hla::Encoding>::decode(from).map(Self::from)
                }
            }
        };
    };
}
