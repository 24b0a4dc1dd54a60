//! The frames of updates and interactions, without the detour through [`Call`] and [`Callback`].
//!
//! Those enums are large, and moving one through a few layers costs more than routing a message. The
//! fields here are those of the service table, which a test makes sure of.

use bytes::{Buf, BytesMut};

use super::{
    MAX_FRAME, MAX_RTI_FRAME, binary,
    frame::{self, CALLBACK, Frame, TELL},
};
use crate::{values::is_well_formed, *};

const UPDATE: u16 = 62;
const SEND: u16 = 64;
const REFLECT: u16 = 31;
const RECEIVE: u16 = 33;

/// What is left of a frame's fields.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    #[inline(always)]
    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = u64::from_le_bytes(self.take()?).try_into().ok()?;
        let (bytes, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(bytes)
    }

    #[inline(always)]
    fn subject(&mut self, is_object: bool) -> Option<Subject> {
        let first = self.number()?;
        Some(match is_object {
            true => Subject::Object(ObjectInstanceHandle {
                registrar: FederateHandle(first),
                serial: self.number()?,
            }),
            false => Subject::Interaction(InteractionClassHandle(first)),
        })
    }
}

/// The plain send at the front of `buffer` and the size of its frame, if that is what is there and it
/// wants no reply.
#[inline]
pub fn peek_plain_send(buffer: &[u8]) -> Option<(PlainSend<'_>, usize)> {
    let Frame { kind: TELL, tag: service @ (UPDATE | SEND), fields, size } =
        frame::peek(buffer, MAX_FRAME).ok()??
    else {
        return None;
    };
    let mut fields = Fields(fields);
    let subject = fields.subject(service == UPDATE)?;
    // An enum or an option begins with the number of its variant, and the first is the plain one.
    let is_everywhere = service == UPDATE || fields.number()? == 0;
    let send = PlainSend {
        subject,
        entries: fields.bytes().filter(|_| is_everywhere)?,
        tag: fields.bytes()?,
    };
    (fields.take()? == [0]).then_some((send, size))
}

/// Appends the frame of [`PlainSend::callback`]. `delivery` must have no timestamp and no regions.
#[inline]
pub fn put_plain_callback(send: &PlainSend<'_>, delivery: &Delivery, out: &mut BytesMut) {
    frame::put_with(CALLBACK, out, |out| {
        let mut put = |bytes: &[u8]| out.extend_from_slice(bytes);
        match send.subject {
            Subject::Object(ObjectInstanceHandle { registrar, serial }) => {
                put(&REFLECT.to_le_bytes());
                put([registrar.0, serial].map(u32::to_le_bytes).as_flattened());
            }
            Subject::Interaction(class) => {
                put(&RECEIVE.to_le_bytes());
                put(&class.0.to_le_bytes());
            }
        }
        for bytes in [send.entries, send.tag] {
            put(&(bytes.len() as u64).to_le_bytes());
            put(bytes);
        }
        put([delivery.producer.0, delivery.transportation.0].map(u32::to_le_bytes).as_flattened());
        put(&[0, 0]);
    });
}

/// Takes a reflection or an interaction off `buffer`, if that comes next and is `wanted`.
#[inline(always)]
pub fn take_message(
    buffer: &mut BytesMut,
    wanted: impl FnOnce(Subject) -> bool,
) -> Option<Callback> {
    let Frame { kind: CALLBACK, tag: service @ (REFLECT | RECEIVE), fields, size } =
        frame::peek(buffer, MAX_RTI_FRAME).ok()??
    else {
        return None;
    };
    let mut fields = Fields(fields);
    let subject = fields.subject(service == REFLECT).filter(|&subject| wanted(subject))?;
    let send = PlainSend {
        subject,
        entries: fields.bytes().filter(|it| is_well_formed(it))?,
        tag: fields.bytes()?,
    };
    let callback = match fields.0 {
        [_, _, _, _, _, _, _, _, 0, 0] => {
            let (producer, transportation) =
                (FederateHandle(fields.number()?), TransportationTypeHandle(fields.number()?));
            send.callback(Delivery::plain(producer, transportation))
        }
        delivery => send.callback(binary::get(delivery).ok()?),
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
