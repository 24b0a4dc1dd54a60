//! Callbacks and their responses.

use bytes::BytesMut;

use super::{
    Terms,
    calls::open_envelope,
    overloads::{is_default, overloads},
    protobuf::{Field, Proto, Writer, fields, read},
    values::optional,
};
use crate::{Callback::*, *};

/// The rows of the service table that have one number.
mod plain {
    use super::*;

    macro_rules! rows {
        ($($(#[$doc:meta])* [$($number:literal),*] $name:ident $fields:tt => $method:ident;)*) => {
            lines! { [] $([$($number),*] $name $fields)* }
        };
    }

    macro_rules! lines {
        ([$($done:tt)*]) => { overloads! { Callback: $($done)* } };
        ([$($done:tt)*] [$number:literal] $name:ident($($field:ident: $type:ty),*) $($rest:tt)*) => {
            lines! { [$($done)* [$number] ($($field),*) $name { $($field),* };] $($rest)* }
        };
        ($done:tt $numbers:tt $name:ident $fields:tt $($rest:tt)*) => { lines! { $done $($rest)* } };
    }

    with_callbacks!(rows);
}

mod overloaded {
    use super::*;

    overloads! { Callback:
        [10] (label) InitiateFederateSave { label, time: None };
        [11] (label, time) InitiateFederateSave { label, time: Some(time) };
        [42] (object, attributes) TurnUpdatesOnForObjectInstance { object, attributes, rate: None };
        [43] (object, attributes, rate) TurnUpdatesOnForObjectInstance { object, attributes, rate: Some(rate) };
        [16] (label) RequestFederationRestoreFailed { label, cause } without cause;
    }
}

/// The numbers of the callbacks that name their producer. The next number has a timestamp as well.
const DISCOVER: u16 = 30;
const REFLECT: u16 = 31;
const RECEIVE: u16 = 33;
const RECEIVE_DIRECTED: u16 = 35;
const REMOVE: u16 = 37;

/// Appends the envelope of a callback, in the terms of one federate.
#[inline]
pub fn put_callback(callback: &Callback, terms: &Terms, out: &mut BytesMut) {
    let out = &mut Writer::new(out, terms);
    let told = |producer| terms.names_producer().then_some(producer);
    let timed = |number, delivery: &Delivery| number + u16::from(delivery.timestamp.is_some());
    let put_delivery = |tag: &Tag, delivery: &Delivery, out: &mut Writer<'_>| {
        out.put(tag).put(&delivery.transportation).optional(told(delivery.producer).as_ref());
    };
    match callback {
        DiscoverObjectInstance { object, class, name, producer } => {
            out.at(DISCOVER).message(|out| {
                out.put(object).put(class).put(name).optional(told(*producer).as_ref());
            });
        }
        ReflectAttributeValues { object, values, tag, delivery } => {
            out.at(timed(REFLECT, delivery)).message(|out| {
                put_delivery(tag, delivery, out.put(object).put(values));
                put_timestamp(delivery, out.optional(delivery.sent_regions.as_ref()));
            });
        }
        ReceiveInteraction { class, values, tag, delivery } => {
            out.at(timed(RECEIVE, delivery)).message(|out| {
                put_delivery(tag, delivery, out.put(class).put(values));
                put_timestamp(delivery, out.optional(delivery.sent_regions.as_ref()));
            });
        }
        ReceiveDirectedInteraction { class, object, values, tag, delivery } => {
            out.at(timed(RECEIVE_DIRECTED, delivery)).message(|out| {
                put_delivery(tag, delivery, out.put(class).put(object).put(values));
                put_timestamp(delivery, out);
            });
        }
        RemoveObjectInstance { object, tag, delivery } => {
            out.at(timed(REMOVE, delivery)).message(|out| {
                out.put(object).put(tag).optional(told(delivery.producer).as_ref());
                put_timestamp(delivery, out);
            });
        }
        RequestFederationRestoreFailed { label, .. } => {
            let (label, cause) = (label.clone(), String::new());
            overloaded::put(&RequestFederationRestoreFailed { label, cause }, out);
        }
        _ => _ = overloaded::put(callback, out).or_else(|| plain::put(callback, out)),
    }
}

#[inline]
fn put_timestamp(delivery: &Delivery, out: &mut Writer<'_>) {
    if let Some(it) = &delivery.timestamp {
        out.put(&it.time).put(&it.sent_order()).put(&it.received_order);
        out.optional(it.retraction.as_ref());
    }
}

#[inline]
fn get_delivery(
    [transportation, producer, regions]: [Field<'_>; 3],
    [time, _sent_order, received_order, retraction]: [Field<'_>; 4],
    terms: &mut Terms,
) -> Result<Delivery> {
    let timestamp = match optional(time, terms)? {
        None => None,
        Some(time) => {
            let received_order = Proto::get(received_order, terms)?;
            Some(Timestamp { time, received_order, retraction: optional(retraction, terms)? })
        }
    };
    Ok(Delivery {
        producer: Proto::get(producer, terms)?,
        transportation: optional(transportation, terms)?
            .unwrap_or(TransportationTypeHandle::RELIABLE),
        timestamp,
        sent_regions: optional(regions, terms)?,
    })
}

/// Decodes the envelope of a callback. `None` for one of a later edition.
#[inline]
pub fn get_callback(envelope: &[u8], terms: &mut Terms) -> Result<Option<Callback>> {
    fn get<T: Proto>(field: Field<'_>, terms: &mut Terms) -> Result<T> {
        T::get(field, terms)
    }
    let (number, message) = open_envelope(envelope)?;
    let absent = Field::default();
    Ok(Some(match number {
        REFLECT..RECEIVE_DIRECTED => {
            let [subject, values, tag, how, producer, regions, timestamp @ ..] =
                fields::<10>(message)?;
            let delivery = get_delivery([how, producer, regions], timestamp, terms)?;
            let tag = get(tag, terms)?;
            if number < RECEIVE {
                let (object, values) = (get(subject, terms)?, get(values, terms)?);
                ReflectAttributeValues { object, values, tag, delivery }
            } else {
                let (class, values) = (get(subject, terms)?, get(values, terms)?);
                ReceiveInteraction { class, values, tag, delivery }
            }
        }
        RECEIVE_DIRECTED..REMOVE => {
            let [class, object, values, tag, how, producer, timestamp @ ..] =
                fields::<10>(message)?;
            ReceiveDirectedInteraction {
                class: get(class, terms)?,
                object: get(object, terms)?,
                values: get(values, terms)?,
                tag: get(tag, terms)?,
                delivery: get_delivery([how, producer, absent], timestamp, terms)?,
            }
        }
        _ if number == REMOVE || number == REMOVE + 1 => {
            let [object, tag, producer, timestamp @ ..] = fields::<7>(message)?;
            let delivery = get_delivery([absent, producer, absent], timestamp, terms)?;
            RemoveObjectInstance { object: get(object, terms)?, tag: get(tag, terms)?, delivery }
        }
        _ => match overloaded::get(number, message, terms)? {
            None => return plain::get(number, message, terms),
            Some(callback) => callback,
        },
    }))
}

/// The envelope of the response to a callback that has been handled.
pub const CALLBACK_SUCCEEDED: [u8; 2] = [0x0a, 0];

/// What the envelope of the response to a callback says has gone wrong, if anything.
pub fn callback_failure(envelope: &[u8]) -> Option<String> {
    let [_, failure] = fields(envelope).ok()?;
    let (name, details): (String, String) = optional(failure, &mut Terms::default()).ok()??;
    Some(format!("{name}: {details}"))
}
