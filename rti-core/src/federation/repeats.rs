//! Sends that are like earlier ones.

use rti_protocol::*;
use smallvec::SmallVec;

use super::Federation;
use crate::{
    Federates,
    message::{Content, Message, Part, View},
    routes::{Cut, Kind, Route},
};

impl Federation {
    /// Whether [`repeat`](Self::repeat) is worth trying.
    #[inline]
    pub fn has_routes(&self) -> bool {
        !self.routes.is_empty()
    }

    /// Handles a send as [`call`](Self::call) would, if one like it has succeeded since anything else
    /// happened: `pass_on` must give these receivers the [callback](PlainSend::callback) of that part
    /// of it. Otherwise it does nothing, and gives false.
    #[inline]
    pub fn repeat(
        &mut self,
        sender: FederateHandle,
        send: &PlainSend<'_>,
        pass_on: impl FnMut(&[FederateHandle], &PlainSend<'_>, &Delivery),
    ) -> bool {
        let object = match send.subject {
            Subject::Object(object) if self.associations.of(object).is_empty() => {
                self.objects.get(object)
            }
            _ => None,
        };
        let fits = |kind: &Kind| match kind {
            Kind::Update(shape) => object.is_some_and(|object| object.has(shape)),
            Kind::Interaction(class) => send.subject == Subject::Interaction(*class),
        };
        let taken = self.routes.take(sender, send, fits, pass_on);
        taken.inspect(|&transportation| self.tap.repeat(sender, transportation, send)).is_some()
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

    /// All of `message` has gone to `receivers`, these views of it to `others`, and none is held.
    pub(super) fn learn(
        &mut self,
        message: &Message,
        receivers: Federates,
        others: &[(View, FederateHandle)],
    ) {
        let (kind, handles): (_, SmallVec<_, _>) = match message.content {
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
        let cut = |same_view: &[(View, FederateHandle)]| {
            let View { part: Part::Attributes(wanted), with_regions: false } = &same_view[0].0
            else {
                return None;
            };
            let kept = handles.iter().map(|&it| wanted.contains(AttributeHandle(it))).collect();
            Some(Cut { kept, receivers: same_view.iter().map(|entry| entry.1).collect() })
        };
        let Some(cuts) = others.chunk_by(|a, b| a.0 == b.0).map(cut).collect() else { return };
        let route = Route { kind, handles, receivers, cuts, delivery, taken: 0 };
        if let Some(old) = self.routes.learn(route) {
            self.count_route(&old);
        }
    }

    /// Has every send judged anew, as it is after a checkpoint.
    #[inline]
    pub fn forget_routes(&mut self) {
        if self.has_routes() {
            self.routes.forget().for_each(|route| self.count_route(&route));
        }
    }
}
