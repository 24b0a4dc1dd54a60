//! Sends that are like earlier ones.

use rti_protocol::*;

use super::Federation;
use crate::{
    Federates,
    message::{Content, Message},
    routes::{Kind, Route},
};

impl Federation {
    /// Whether [`repeat`](Self::repeat) is worth trying.
    #[inline]
    pub fn has_routes(&self) -> bool {
        !self.routes.is_empty()
    }

    /// Handles a send as [`call`](Self::call) would, if one like it has succeeded since anything else
    /// happened: `pass_on` must give its [callback](PlainSend::callback) to these receivers.
    /// Otherwise it does nothing, and gives false.
    #[inline]
    pub fn repeat(
        &mut self,
        sender: FederateHandle,
        send: &PlainSend<'_>,
        pass_on: impl FnOnce(&[FederateHandle], &Delivery),
    ) -> bool {
        let object = match send.subject {
            Subject::Object(object) if self.associations.of(object).is_empty() => {
                self.objects.get(object)
            }
            _ => None,
        };
        let fits = |route: &&mut Route| {
            send.has_exactly(&route.handles)
                && match &route.kind {
                    Kind::Update(shape) => object.is_some_and(|object| object.has(shape)),
                    Kind::Interaction(class) => send.subject == Subject::Interaction(*class),
                }
        };
        let Some(route) = self.routes.of(sender).iter_mut().find(fits) else { return false };
        route.taken += 1;
        pass_on(&route.receivers, &route.delivery);
        true
    }

    /// Whether a call leaves alone who wants what. A command to the MOM may change anything.
    pub(super) fn is_inert(&self, call: &Call) -> bool {
        self.mom.audited.is_empty()
            && match *call {
                Call::Object(ObjectCall::SendInteraction { class, .. }) => {
                    self.catalog.command(class).is_none()
                }
                Call::Object(ObjectCall::UpdateAttributeValues { .. })
                | Call::Time(TimeCall::RequestAdvance { .. }) => true,
                _ => false,
            }
    }

    /// All of `message` has gone to `receivers` at once, and none of it to anybody else.
    pub(super) fn learn(&mut self, message: &Message, receivers: Federates) {
        let (kind, handles) = match message.content {
            _ if message.sender == FederateHandle::RTI => return,
            Content::Update { object, ref values } if self.associations.of(object).is_empty() => {
                let Some(shape) = self.objects[object].shape() else { return };
                (Kind::Update(shape), values.handles().map(Key::number).collect())
            }
            Content::Interaction { class, ref values, .. } => {
                (Kind::Interaction(class), values.handles().map(Key::number).collect())
            }
            _ => return,
        };
        let delivery = Delivery::plain(message.sender, message.transportation);
        if let Some(old) = self.routes.learn(Route { kind, handles, receivers, delivery, taken: 0 })
        {
            self.count_route(&old);
        }
    }

    #[inline]
    pub(super) fn forget_routes(&mut self) {
        if self.has_routes() {
            self.routes.forget().for_each(|route| self.count_route(&route));
        }
    }
}
