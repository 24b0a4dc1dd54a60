//! The commonest kind of message, in a form that borrows from the bytes that it came in.

use crate::{values::split_entry, *};

/// An update or an interaction with no timestamp, regions or target.
#[derive(Clone, Copy, Debug)]
pub struct PlainSend<'a> {
    /// What it is about.
    pub subject: Subject,
    /// As in [`Values`], and not checked yet.
    pub(crate) entries: &'a [u8],
    pub(crate) tag: &'a [u8],
}

/// What a [`PlainSend`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// It is an update.
    Object(ObjectInstanceHandle),
    /// It is an interaction.
    Interaction(InteractionClassHandle),
}

impl PlainSend<'_> {
    /// The bytes of its values and its tag.
    #[inline]
    pub fn size(&self) -> usize {
        self.entries.len() + self.tag.len()
    }

    /// Whether it has a value for exactly the attributes or parameters with these ascending numbers.
    #[inline]
    pub fn has_exactly(&self, handles: &[u32]) -> bool {
        let mut rest = self.entries;
        handles.iter().all(|&wanted| split_entry(&mut rest).is_some_and(|entry| entry.0 == wanted))
            && rest.is_empty()
    }

    /// The same with only the values that `kept` marks, by position. They are copied to `room`.
    #[inline]
    pub fn only<'a>(&'a self, kept: &[bool], room: &'a mut Vec<u8>) -> PlainSend<'a> {
        room.clear();
        let mut rest = self.entries;
        for &is_kept in kept {
            let before = rest;
            if split_entry(&mut rest).is_some() && is_kept {
                room.extend_from_slice(&before[..before.len() - rest.len()]);
            }
        }
        PlainSend { entries: room, ..*self }
    }

    /// What its receivers get, if they get all of it.
    #[inline(always)]
    pub fn callback(&self, delivery: Delivery) -> Callback {
        let (entries, tag) = (self.entries, self.tag.into());
        match self.subject {
            Subject::Object(object) => Callback::ReflectAttributeValues {
                object,
                values: Values::of(entries),
                tag,
                delivery,
            },
            Subject::Interaction(class) => {
                Callback::ReceiveInteraction { class, values: Values::of(entries), tag, delivery }
            }
        }
    }
}

impl Call {
    /// The call as a plain send, if it is one.
    #[inline]
    pub fn as_plain_send(&self) -> Option<PlainSend<'_>> {
        use ObjectCall::*;
        let (subject, entries, tag) = match self {
            Self::Object(UpdateAttributeValues { object, values, tag, stamp: None }) => {
                (Subject::Object(*object), values.entries(), tag)
            }
            Self::Object(SendInteraction {
                class,
                reach: Reach::Everywhere,
                values,
                tag,
                stamp: None,
            }) => (Subject::Interaction(*class), values.entries(), tag),
            _ => return None,
        };
        Some(PlainSend { subject, entries, tag })
    }
}
