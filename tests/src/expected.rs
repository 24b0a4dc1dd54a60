//! Descriptions of callbacks.

use std::{collections::BTreeMap, fmt};

use federate_sdk::{Callback::*, *};

type Check = Box<dyn Fn(&Callback, Option<&Fdd>) -> bool>;

/// A callback that a scenario expects. Any [`Callback`] converts into one that matches only itself.
///
/// An interaction, a reflection or a removal must have no timestamp unless [`at`](Self::at) or
/// [`stamped`](Self::stamped) gives one. Other details count only where they are given.
pub struct Expected {
    text: String,
    checks: Vec<Check>,
    /// The time, the sent order and the received order.
    stamp: Option<(LogicalTime, OrderType, OrderType)>,
    /// Whether the checks leave the timestamp to `stamp`.
    is_message: bool,
}

/// Exactly this callback.
pub fn exactly(callback: Callback) -> Expected {
    matching(&format!("{callback:?}"), move |heard| *heard == callback)
}

/// Any callback that `check` accepts. Failures show `description`.
pub fn matching(description: &str, check: impl Fn(&Callback) -> bool + 'static) -> Expected {
    Expected::new(description.to_owned(), move |heard, _| check(heard))
}

/// Any callback that fits a pattern: `like!(Callback::ConnectionLost { .. })`.
#[macro_export]
macro_rules! like {
    ($pattern:pat $(if $guard:expr)?) => {
        $crate::matching(stringify!($pattern $(if $guard)?), move |heard| {
            matches!(heard, $pattern $(if $guard)?)
        })
    };
}

/// A grant to `time`.
pub fn grant(time: impl Into<LogicalTime>) -> Expected {
    exactly(TimeAdvanceGrant { time: time.into() })
}

/// The answer to a request to flush the queue.
pub fn flush_grant(time: impl Into<LogicalTime>, optimistic: impl Into<LogicalTime>) -> Expected {
    exactly(FlushQueueGrant { time: time.into(), optimistic_time: optimistic.into() })
}

/// The discovery of `object`, as `class`.
pub fn discovery(object: ObjectInstanceHandle, class: &str) -> Expected {
    let name = class.to_owned();
    Expected::new(format!("discovery of {object} as {class}"), move |heard, fdd| {
        let expected = fdd.and_then(|fdd| fdd.object_class_handle(&name).ok());
        matches!(*heard, DiscoverObjectInstance { object: found, class, .. }
            if found == object && Some(class) == expected)
    })
}

/// An interaction, received as `class`.
pub fn interaction(class: &str) -> Expected {
    let name = class.to_owned();
    Expected::message(format!("interaction {class}"), move |heard, fdd| {
        let expected = fdd.and_then(|fdd| fdd.interaction_class_handle(&name).ok());
        matches!(*heard, ReceiveInteraction { class, .. } if Some(class) == expected)
    })
}

/// An interaction directed at `object`, received as `class`.
pub fn directed(class: &str, object: ObjectInstanceHandle) -> Expected {
    let name = class.to_owned();
    Expected::message(format!("interaction {class} directed at {object}"), move |heard, fdd| {
        let expected = fdd.and_then(|fdd| fdd.interaction_class_handle(&name).ok());
        matches!(*heard, ReceiveDirectedInteraction { class, object: found, .. }
            if Some(class) == expected && found == object)
    })
}

/// A reflection of exactly these attribute values.
pub fn reflection<const N: usize>(
    object: ObjectInstanceHandle,
    values: [(&str, &str); N],
) -> Expected {
    let about_object = Expected::message(
        format!("reflection of {object}"),
        move |heard, _| matches!(*heard, ReflectAttributeValues { object: found, .. } if found == object),
    );
    about_object.with(values)
}

/// The removal of `object`.
pub fn removal(object: ObjectInstanceHandle) -> Expected {
    Expected::message(
        format!("removal of {object}"),
        move |heard, _| matches!(*heard, RemoveObjectInstance { object: found, .. } if found == object),
    )
}

impl Expected {
    fn new(text: String, check: impl Fn(&Callback, Option<&Fdd>) -> bool + 'static) -> Self {
        Self { text, checks: vec![Box::new(check)], stamp: None, is_message: false }
    }

    fn message(text: String, check: impl Fn(&Callback, Option<&Fdd>) -> bool + 'static) -> Self {
        Self { is_message: true, ..Self::new(text, check) }
    }

    /// Adds a condition, which is given the federate's object model if it is joined.
    pub fn and(
        mut self,
        description: &str,
        check: impl Fn(&Callback, Option<&Fdd>) -> bool + 'static,
    ) -> Self {
        self.text = format!("{} {description}", self.text);
        self.checks.push(Box::new(check));
        self
    }

    /// Sent and received in timestamp order, at `time`.
    pub fn at(self, time: impl Into<LogicalTime>) -> Self {
        self.stamped(time, OrderType::TimeStamp, OrderType::TimeStamp)
    }

    /// With a timestamp, and sent and received in these orders.
    pub fn stamped(
        self,
        time: impl Into<LogicalTime>,
        sent: OrderType,
        received: OrderType,
    ) -> Self {
        Self { stamp: Some((time.into(), sent, received)), is_message: true, ..self }
    }

    /// With exactly these attribute or parameter values.
    pub fn with<const N: usize>(self, values: [(&str, &str); N]) -> Self {
        let expected = BTreeMap::from(values.map(|(name, value)| (name.into(), value.into())));
        self.and(&format!("with {values:?}"), move |heard, fdd| {
            fdd.and_then(|fdd| named_values(heard, fdd)).is_some_and(|heard| heard == expected)
        })
    }

    /// With this user-supplied tag.
    pub fn tagged(self, tag: &str) -> Self {
        let expected = Tag::from(tag);
        self.and(&format!("tagged {tag:?}"), move |heard, _| {
            message_parts(heard).is_some_and(|(tag, _)| *tag == expected)
        })
    }

    /// With this producing federate.
    pub fn by(self, federate: FederateHandle) -> Self {
        self.and(&format!("by federate {federate}"), move |heard, _| match *heard {
            DiscoverObjectInstance { producer, .. } => producer == federate,
            _ => message_parts(heard).is_some_and(|(_, delivery)| delivery.producer == federate),
        })
    }

    /// Sent with this transportation type.
    pub fn via(self, transportation: &str) -> Self {
        let name = transportation.to_owned();
        self.and(&format!("via {name}"), move |heard, fdd| {
            let expected = fdd.and_then(|fdd| fdd.transportation_handle(&name).ok());
            message_parts(heard).is_some_and(|(_, it)| Some(it.transportation) == expected)
        })
    }

    /// With these conveyed regions, or with `None` without any.
    pub fn conveying(self, regions: Option<&[Extent]>) -> Self {
        let expected = regions.map(<[_]>::to_vec);
        self.and(&format!("conveying {regions:?}"), move |heard, _| {
            message_parts(heard)
                .is_some_and(|(_, it)| it.sent_regions.as_deref() == expected.as_deref())
        })
    }

    pub(crate) fn matches(&self, heard: &Callback, fdd: Option<&Fdd>) -> bool {
        let stamp = message_parts(heard).and_then(|(_, delivery)| delivery.timestamp);
        let stamp = stamp.map(|stamp| (stamp.time, stamp.sent_order(), stamp.received_order));
        (!self.is_message || stamp == self.stamp) && self.checks.iter().all(|it| it(heard, fdd))
    }
}

fn message_parts(callback: &Callback) -> Option<(&Tag, &Delivery)> {
    match callback {
        ReceiveInteraction { tag, delivery, .. }
        | ReceiveDirectedInteraction { tag, delivery, .. }
        | ReflectAttributeValues { tag, delivery, .. }
        | RemoveObjectInstance { tag, delivery, .. } => Some((tag, delivery)),
        _ => None,
    }
}

fn named_values(callback: &Callback, fdd: &Fdd) -> Option<BTreeMap<String, Vec<u8>>> {
    match callback {
        ReceiveInteraction { values, .. } | ReceiveDirectedInteraction { values, .. } => values
            .iter()
            .map(|(it, value)| Some((fdd.parameter(it)?.name.clone(), value.into())))
            .collect(),
        ReflectAttributeValues { values, .. } => values
            .iter()
            .map(|(it, value)| Some((fdd.attribute(it)?.name.clone(), value.into())))
            .collect(),
        _ => None,
    }
}

impl From<Callback> for Expected {
    fn from(callback: Callback) -> Self {
        exactly(callback)
    }
}

impl fmt::Debug for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        match self.stamp {
            Some((time, sent, received)) => {
                write!(f, " at {time} (sent {sent:?}, received {received:?})")
            }
            None => Ok(()),
        }
    }
}
