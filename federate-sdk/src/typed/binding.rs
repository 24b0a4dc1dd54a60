//! A generated class's handles in one federation, and the way between its values and a message's.

use std::{fmt::Display, sync::Arc};

use rti_protocol::*;

use super::{
    Class,
    support::{Description, Kind},
};
use crate::Federate;

/// Handles are kept as numbers, so that one binding serves both kinds of class.
#[derive(Debug)]
pub(super) struct Binding {
    pub description: &'static Description,
    pub class: u32,
    /// By the members' numbers.
    pub members: Vec<u32>,
    /// `HLAprivilegeToDeleteObject`, which is no member. An interaction class has none.
    pub privilege: Option<AttributeHandle>,
}

impl Binding {
    /// The number of the member with this handle. A module that the class was not generated from may
    /// have added others.
    #[inline]
    pub fn member(&self, handle: impl Key) -> Option<usize> {
        self.members.iter().position(|&member| member == handle.number())
    }

    /// Those of `members` that have a value.
    #[inline]
    pub fn encode<H: Key>(
        &self,
        values: &impl Class,
        members: impl IntoIterator<Item = usize>,
        writer: &mut ValuesWriter,
    ) -> Result<Values<H>> {
        let entries = members.into_iter().map(|it| (H::from_number(self.members[it]), it));
        writer.write(entries, |member, out| {
            let encoded = values.encode_member(member, out);
            encoded.map_err(|fault| Error::CouldNotEncode(self.blame(member, &fault)))
        })
    }

    /// All the members that have a value.
    #[inline]
    pub fn encode_all<H: Key>(
        &self,
        values: &impl Class,
        writer: &mut ValuesWriter,
    ) -> Result<Values<H>> {
        self.encode(values, 0..self.members.len(), writer)
    }

    /// Takes in every value that decodes, and reports the first that does not.
    #[inline]
    pub fn decode(&self, message: &Values<impl Key>, values: &mut impl Class) -> Result<()> {
        let mut first_fault = None;
        for (handle, bytes) in message.iter() {
            if let Some(member) = self.member(handle)
                && let Err(fault) = values.decode_member(member, bytes)
            {
                first_fault.get_or_insert_with(|| self.blame(member, &fault));
            }
        }
        first_fault.map_or(Ok(()), |cause| Err(Error::CouldNotDecode(cause)))
    }

    #[cold]
    fn blame(&self, member: usize, fault: &dyn Display) -> String {
        let Description { kind, path, .. } = self.description;
        let noun = if *kind == Kind::Object { "attribute" } else { "parameter" };
        format!("{noun} {:?} of {path:?}: {fault}", self.description.members()[member])
    }
}

/// A class's binding and the federate's writer. As an `async fn`, it would slow every send.
macro_rules! encoder {
    ($federate:ident, $class:ty) => {
        loop {
            match $federate.client.typed.encoder(<$class>::DESCRIPTION) {
                Some(encoder) => break encoder,
                None => drop($federate.bind(<$class>::DESCRIPTION).await?),
            }
        }
    };
}
pub(super) use encoder;

impl Federate {
    /// Looks up a class's handles, unless that has been done since joining or the last restore.
    pub(super) async fn bind(&mut self, class: &'static Description) -> Result<Arc<Binding>> {
        match self.client.typed.binding(class) {
            Some(binding) => Ok(binding.clone()),
            None => {
                let binding = Arc::new(Box::pin(self.look_up(class)).await?);
                self.client.typed.insert(binding.clone());
                Ok(binding)
            }
        }
    }

    async fn look_up(&mut self, description: &'static Description) -> Result<Binding> {
        let mut members = Vec::new();
        let (class, privilege) = match description.kind {
            Kind::Object => {
                let class = self.get_object_class_handle(description.path).await?;
                for name in description.members() {
                    members.push(self.get_attribute_handle(class, name).await?.0);
                }
                let privilege = fom::omt::PRIVILEGE_TO_DELETE;
                (class.0, Some(self.get_attribute_handle(class, privilege).await?))
            }
            Kind::Interaction => {
                let class = self.get_interaction_class_handle(description.path).await?;
                for name in description.members() {
                    members.push(self.get_parameter_handle(class, name).await?.0);
                }
                (class.0, None)
            }
        };
        Ok(Binding { description, class, members, privilege })
    }
}
