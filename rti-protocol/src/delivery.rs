//! What accompanies an update, an interaction or a deletion on its way.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Extent, FederateHandle, LogicalTime, MessageRetractionHandle, OrderType,
    TransportationTypeHandle,
};

/// The timestamp that a sender puts on a message.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// The timestamp.
    pub time: LogicalTime,
    /// The sender's number for the message's retraction handle. Without one the message goes in
    /// receive order: its sender may not have heard yet that it is regulating.
    pub serial: Option<u64>,
}

/// How a message reached its receiver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    /// The sender. In a removal, the federate that registered the object.
    pub producer: FederateHandle,
    /// The transportation type that the message was sent with.
    pub transportation: TransportationTypeHandle,
    /// The timestamp, if the sender gave one.
    pub timestamp: Option<Timestamp>,
    /// The regions that the message was sent with, if the receiver has asked for them to be
    /// conveyed and the class has dimensions. None at all stands for the default region.
    pub sent_regions: Option<Arc<[Extent]>>,
}

impl Delivery {
    /// That of a message with no timestamp and no regions.
    pub fn plain(producer: FederateHandle, transportation: TransportationTypeHandle) -> Self {
        Self { producer, transportation, timestamp: None, sent_regions: None }
    }

    /// The message's time, if the sender gave one.
    pub fn time(&self) -> Option<LogicalTime> {
        self.timestamp.map(|timestamp| timestamp.time)
    }
}

/// The timestamp of a received message.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timestamp {
    /// The time that the sender gave.
    pub time: LogicalTime,
    /// `TimeStamp` if the message was sent so and the receiver is time-constrained.
    pub received_order: OrderType,
    /// Present if the message was sent in timestamp order.
    pub retraction: Option<MessageRetractionHandle>,
}

impl Timestamp {
    /// `TimeStamp` if that is the message's preferred order and its sender was regulating.
    pub fn sent_order(&self) -> OrderType {
        if self.retraction.is_some() { OrderType::TimeStamp } else { OrderType::Receive }
    }
}
