//! The callbacks that time management can hold back, before they are cut to fit a receiver.

use std::sync::Arc;

pub use rti_protocol::tap::Content;
use rti_protocol::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub content: Content,
    pub tag: Tag,
    pub sender: FederateHandle,
    pub transportation: TransportationTypeHandle,
    /// The regions as they were at sending. `None` is the default region.
    pub regions: Option<Arc<[Extent]>>,
    pub time: Option<LogicalTime>,
    /// Present if the message was sent in timestamp order.
    pub retraction: Option<MessageRetractionHandle>,
    /// The federation's era, if everybody for whom the message was held wanted all of it then.
    #[serde(skip)]
    pub whole_in: Option<u64>,
}

/// The form in which one receiver gets a message.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct View {
    pub part: Part,
    pub with_regions: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Whole,
    /// Of an update, only these.
    Attributes(AttributeHandleSet),
    /// Of an interaction, what this superclass has.
    Promoted(InteractionClassHandle),
}

impl View {
    pub const PLAIN: Self = Self { part: Part::Whole, with_regions: false };
}

impl Message {
    /// What [`size`](Self::size) counts besides values and tag.
    pub const OVERHEAD: usize = 256;

    /// A message with no tag, in receive order, sent reliably to the default region.
    pub fn plain(sender: FederateHandle, content: Content) -> Self {
        let (tag, transportation) = (Tag::default(), TransportationTypeHandle::RELIABLE);
        Self {
            content,
            tag,
            sender,
            transportation,
            regions: None,
            time: None,
            retraction: None,
            whole_in: None,
        }
    }

    /// About how much memory it takes while it is held. Saves count on the formula.
    pub fn size(&self) -> usize {
        Self::OVERHEAD + self.content.size() + self.tag.len()
    }

    pub fn is_best_effort(&self) -> bool {
        self.transportation == TransportationTypeHandle::BEST_EFFORT
    }

    pub fn removed_object(&self) -> Option<ObjectInstanceHandle> {
        match self.content {
            Content::Removal { object } => Some(object),
            _ => None,
        }
    }

    pub fn first_attribute(&self) -> Option<AttributeHandle> {
        match &self.content {
            Content::Update { values, .. } => values.handles().next(),
            _ => None,
        }
    }

    #[inline]
    pub fn callback(&self, fdd: &Fdd, view: &View, received_order: OrderType) -> Callback {
        let Self { transportation, retraction, .. } = *self;
        let timestamp = self.time.map(|time| Timestamp { time, received_order, retraction });
        let sent_regions = view.with_regions.then(|| self.regions.clone().unwrap_or_default());
        let delivery = Delivery { producer: self.sender, transportation, timestamp, sent_regions };
        let tag = self.tag.clone();
        match self.content {
            Content::Update { object, ref values } => {
                let values = match &view.part {
                    Part::Attributes(wanted) => {
                        values.filter(|attribute| wanted.contains(attribute))
                    }
                    _ => values.clone(),
                };
                Callback::ReflectAttributeValues { object, values, tag, delivery }
            }
            Content::Interaction { class, target, ref values } => {
                let (class, values) = match view.part {
                    Part::Promoted(class) => {
                        (class, values.filter(|parameter| fdd.has_parameter(class, parameter)))
                    }
                    _ => (class, values.clone()),
                };
                match target {
                    None => Callback::ReceiveInteraction { class, values, tag, delivery },
                    Some(object) => Callback::ReceiveDirectedInteraction {
                        class,
                        object,
                        values,
                        tag,
                        delivery,
                    },
                }
            }
            Content::Removal { object } => {
                let delivery = Delivery { producer: object.registrar, ..delivery };
                Callback::RemoveObjectInstance { object, tag, delivery }
            }
        }
    }
}
