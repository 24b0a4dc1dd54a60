//! The three callbacks that time management can hold back, before they are cut to fit a receiver.

use rti_protocol::*;

#[derive(Clone, Debug)]
pub struct Message {
    pub content: Content,
    pub tag: Tag,
    pub sender: FederateHandle,
    pub transportation: TransportationTypeHandle,
    pub time: Option<LogicalTime>,
    /// Present if the message was sent in timestamp order.
    pub retraction: Option<MessageRetractionHandle>,
}

#[derive(Clone, Debug)]
pub enum Content {
    Update { object: ObjectInstanceHandle, values: AttributeValues },
    Interaction { class: InteractionClassHandle, values: ParameterValues },
    Removal { object: ObjectInstanceHandle },
}

/// The part of a message that one receiver has subscribed to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    Whole,
    /// Of an update, only what is in this set.
    Attributes(AttributeHandleSet),
    /// Of an interaction, what this superclass has.
    Promoted(InteractionClassHandle),
}

impl View {
    /// `None` if the subscription covers none of the values.
    pub fn of_update(values: &AttributeValues, subscribed: &AttributeHandleSet) -> Option<Self> {
        let (mut any, mut all) = (false, true);
        for attribute in values.handles() {
            let wanted = subscribed.contains(attribute);
            (any, all) = (any || wanted, all && wanted);
        }
        any.then(|| if all { Self::Whole } else { Self::Attributes(subscribed.clone()) })
    }

    pub fn of_interaction(sent: InteractionClassHandle, received: InteractionClassHandle) -> Self {
        if sent == received { Self::Whole } else { Self::Promoted(received) }
    }
}

impl Message {
    pub fn removed_object(&self) -> Option<ObjectInstanceHandle> {
        match self.content {
            Content::Removal { object } => Some(object),
            _ => None,
        }
    }

    pub fn callback(&self, fdd: &Fdd, view: &View, received_order: OrderType) -> Callback {
        let Self { transportation, retraction, .. } = *self;
        let timestamp = self.time.map(|time| Timestamp { time, received_order, retraction });
        let delivery = Delivery { producer: self.sender, transportation, timestamp };
        let tag = self.tag.clone();
        match self.content {
            Content::Update { object, ref values } => {
                let values = match view {
                    View::Attributes(wanted) => {
                        values.filter(|attribute| wanted.contains(attribute))
                    }
                    _ => values.clone(),
                };
                Callback::ReflectAttributeValues { object, values, tag, delivery }
            }
            Content::Interaction { class, ref values } => {
                let (class, values) = match *view {
                    View::Promoted(class) => {
                        (class, values.filter(|parameter| fdd.has_parameter(class, parameter)))
                    }
                    _ => (class, values.clone()),
                };
                Callback::ReceiveInteraction { class, values, tag, delivery }
            }
            Content::Removal { object } => {
                let delivery = Delivery { producer: object.registrar, ..delivery };
                Callback::RemoveObjectInstance { object, tag, delivery }
            }
        }
    }
}
