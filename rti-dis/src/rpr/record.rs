//! Structs whose fields are attributes or parameters, and their handles in a federation.

use federate_sdk::{
    Key, Values,
    encoding::{DecodeError, Encoding},
};

use crate::counts::Skip;

pub trait Record: Default + 'static {
    fn members() -> Vec<Member<Self>>;
}

/// Declares a [`Record`], with a row for each field: its encoding, and its name in the FOM. A last
/// row that opens with `..` takes in the members of another record.
macro_rules! record {
    (
        $(#[$doc:meta])*
        $name:ident {
            $($field:ident: $encoding:ty = $member:literal,)*
            $(..$part:ident: $part_type:ty,)?
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Default)]
        pub struct $name {
            $($field: <$encoding as federate_sdk::encoding::Encoding>::Value,)*
            $($part: $part_type,)?
        }

        impl $crate::rpr::Record for $name {
            fn members() -> Vec<$crate::rpr::record::Member<Self>> {
                let own = [$($crate::rpr::record::Member::new::<$encoding>(
                    $member,
                    |it: &Self| &it.$field,
                    |it| &mut it.$field,
                )),*];
                own.into_iter()
                    $(.chain(<$part_type>::members().into_iter().map(|member| {
                        member.within(|it: &Self| &it.$part, |it| &mut it.$part)
                    })))?
                    .collect()
            }
        }
    };
}
pub(super) use record;

type Read<T> = dyn Fn(&mut T, &[u8]) -> Result<(), DecodeError> + Send + Sync;
type Write<T> = dyn Fn(&T) -> Option<Vec<u8>> + Send + Sync;
type Differs<T> = dyn Fn(&T, &T) -> bool + Send + Sync;

/// An attribute or a parameter, and where a `T` keeps it.
pub struct Member<T> {
    pub name: &'static str,
    read: Box<Read<T>>,
    write: Box<Write<T>>,
    differs: Box<Differs<T>>,
}

impl<T: 'static> Member<T> {
    pub fn new<E: Encoding<Value: PartialEq>>(
        name: &'static str,
        field: impl Fn(&T) -> &E::Value + Copy + Send + Sync + 'static,
        field_mut: impl Fn(&mut T) -> &mut E::Value + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            read: Box::new(move |it, bytes| E::from_bytes(bytes).map(|new| *field_mut(it) = new)),
            // What is not given, or is a name beyond ASCII, has no encoding. The default has to do.
            write: Box::new(move |it| E::to_bytes(field(it)).ok()),
            differs: Box::new(move |one, other| field(one) != field(other)),
        }
    }

    /// The same member, of a record that holds a `T`.
    pub fn within<U: 'static>(self, of: fn(&U) -> &T, of_mut: fn(&mut U) -> &mut T) -> Member<U> {
        let Self { name, read, write, differs } = self;
        Member {
            name,
            read: Box::new(move |it, bytes| read(of_mut(it), bytes)),
            write: Box::new(move |it| write(of(it))),
            differs: Box::new(move |one, other| differs(of(one), of(other))),
        }
    }
}

/// Some of a binding's members, as a bit for each.
pub type Members = u128;

/// The members of `T` that a class has, by handle.
pub struct Binding<T, H>(Vec<(H, Member<T>)>);

impl<T: Record, H: Key> Binding<T, H> {
    pub fn new(mut members: Vec<(H, Member<T>)>) -> Self {
        assert!(members.len() < Members::BITS as usize);
        members.sort_by_key(|&(handle, _)| handle);
        Self(members)
    }

    pub fn all(&self) -> Members {
        (1 << self.0.len()) - 1
    }

    pub fn named(&self, name: &str) -> Members {
        self.select(|_, member| member.name == name)
    }

    pub fn among(&self, handles: &[H]) -> Members {
        self.select(|handle, _| handles.contains(&handle))
    }

    pub fn changed(&self, old: &T, new: &T) -> Members {
        self.select(|_, member| (member.differs)(old, new))
    }

    pub fn handles(&self, members: Members) -> Vec<H> {
        self.each(members).map(|&(handle, _)| handle).collect()
    }

    pub fn write(&self, record: &T, members: Members) -> Values<H> {
        let value = |(handle, member): &(H, Member<T>)| Some((*handle, (member.write)(record)?));
        self.each(members).filter_map(value).collect()
    }

    /// Takes in the values that can be read. Gives those members, and the fault of another.
    pub fn read(&self, record: &mut T, values: &Values<H>) -> (Members, Option<Skip>) {
        let (mut members, mut fault) = (0, None);
        for (handle, bytes) in values.iter() {
            let Ok(index) = self.0.binary_search_by_key(&handle, |it| it.0) else { continue };
            let Member { name, read, .. } = &self.0[index].1;
            match read(record, bytes) {
                Ok(()) => members |= 1 << index,
                Err(error) => fault = Some(Skip::Malformed(format!("{name}: {error}"))),
            }
        }
        (members, fault)
    }

    fn select(&self, mut is_chosen: impl FnMut(H, &Member<T>) -> bool) -> Members {
        let members = self.0.iter().rev();
        members
            .fold(0, |set, (handle, member)| set << 1 | Members::from(is_chosen(*handle, member)))
    }

    fn each(&self, members: Members) -> impl Iterator<Item = &(H, Member<T>)> {
        self.0.iter().enumerate().filter(move |(index, _)| members >> index & 1 == 1).map(|it| it.1)
    }
}
