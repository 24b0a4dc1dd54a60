//! The frames of updates and interactions, without the detour through [`Call`] and [`Callback`].
//!
//! Those enums are large, and moving one through a few layers costs more than routing a message. The
//! fields here are those of the service table, which a test makes sure of.

use bytes::{Buf, BytesMut};
use serde_bytes::Bytes;

use super::{
    MAX_FRAME, MAX_RTI_FRAME, binary,
    frame::{self, CALLBACK, Frame, TELL},
};
use crate::*;

const UPDATE: u16 = 62;
const SEND: u16 = 64;
const REFLECT: u16 = 31;
const RECEIVE: u16 = 33;

/// The plain send at the front of `buffer` and the size of its frame, if that is what is there and it
/// wants no reply.
#[inline]
pub fn peek_plain_send(buffer: &[u8]) -> Option<(PlainSend<'_>, usize)> {
    let Frame { kind: TELL, tag, fields, size } = frame::peek(buffer, MAX_FRAME).ok()?? else {
        return None;
    };
    // An option or an enum begins with the number of its variant, and the first is the plain one.
    let (subject, entries, tag) = match tag {
        UPDATE => match binary::get(fields).ok()? {
            (object, entries, tag, 0_u8) => (Subject::Object(object), entries, tag),
            _ => return None,
        },
        SEND => match binary::get(fields).ok()? {
            (class, 0_u32, entries, tag, 0_u8) => (Subject::Interaction(class), entries, tag),
            _ => return None,
        },
        _ => return None,
    };
    Some((PlainSend { subject, entries, tag }, size))
}

/// Appends the frame of [`PlainSend::callback`].
#[inline]
pub fn put_plain_callback(send: &PlainSend<'_>, delivery: &Delivery, out: &mut BytesMut) {
    let rest = (Bytes::new(send.entries), Bytes::new(send.tag), delivery);
    frame::put_with(CALLBACK, out, |out| match send.subject {
        Subject::Object(object) => binary::put(&(REFLECT, object, rest), out),
        Subject::Interaction(class) => binary::put(&(RECEIVE, class, rest), out),
    });
}

/// Takes a reflection or an interaction off `buffer`, if that comes next and is `wanted`.
#[inline(always)]
pub fn take_message(
    buffer: &mut BytesMut,
    wanted: impl FnOnce(Subject) -> bool,
) -> Option<Callback> {
    let Frame { kind: CALLBACK, tag, fields, size } = frame::peek(buffer, MAX_RTI_FRAME).ok()??
    else {
        return None;
    };
    let callback = match tag {
        REFLECT => {
            let (object, entries, tag, delivery) =
                binary::get::<(_, &[u8], &[u8], _)>(fields).ok()?;
            let values = Values::checked(entries).filter(|_| wanted(Subject::Object(object)))?;
            Callback::ReflectAttributeValues { object, values, tag: tag.into(), delivery }
        }
        RECEIVE => {
            let (class, entries, tag, delivery) =
                binary::get::<(_, &[u8], &[u8], _)>(fields).ok()?;
            let values =
                Values::checked(entries).filter(|_| wanted(Subject::Interaction(class)))?;
            Callback::ReceiveInteraction { class, values, tag: tag.into(), delivery }
        }
        _ => return None,
    };
    buffer.advance(size);
    Some(callback)
}

#[cfg(test)]
mod tests {
    use super::{super::*, *};

    #[test]
    fn the_frames_are_those_of_the_service_table() {
        let object = ObjectInstanceHandle { registrar: FederateHandle(3), serial: 0 };
        let stamps = [None, Some(Stamp { time: 0.into(), serial: None })];
        let reaches = [Reach::Everywhere, Reach::Object(object), Reach::Regions([].into())];
        let (class, tag) = (InteractionClassHandle(5), || Tag::from("tag"));
        let updates = stamps.map(|stamp| {
            let values = [(AttributeHandle(2), "a"), (AttributeHandle(7), "")].into();
            ObjectCall::UpdateAttributeValues { object, values, tag: tag(), stamp }
        });
        let interactions = reaches.into_iter().flat_map(|reach| {
            let values = ParameterValues::default();
            stamps.map(|stamp| ObjectCall::SendInteraction {
                class,
                reach: reach.clone(),
                values: values.clone(),
                tag: tag(),
                stamp,
            })
        });
        let delivery = Delivery::plain(FederateHandle(3), TransportationTypeHandle::RELIABLE);
        for call in interactions.chain(updates).map(Call::from) {
            let [mut frame, mut direct, mut general] = Default::default();
            put_call(Mode::Tell, &call, &mut frame);
            let peeked = peek_plain_send(&frame);
            assert_eq!(peeked.is_some(), call.as_plain_send().is_some(), "{call:?}");
            let Some(((peeked, size), send)) = peeked.zip(call.as_plain_send()) else { continue };
            let callback = send.callback(delivery.clone());
            put_plain_callback(&peeked, &delivery, &mut direct);
            put_callback(&callback, &mut general);
            assert_eq!((size, &direct), (frame.len(), &general));
            assert_eq!(take_message(&mut direct, |it| it == send.subject), Some(callback));
            assert!(direct.is_empty());
        }
    }
}
