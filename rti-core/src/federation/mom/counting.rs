//! Keeping each member's counts, which the MOM may be asked for at any time.

use rti_protocol::*;

use super::{Federation, RTI};
use crate::{
    message::{Content, Message},
    mom::Counts,
    objects::Use,
    routes::Route,
};

impl Federation {
    /// Counts one call, and a message for each of the transportation types that it took.
    #[inline]
    pub(crate) fn count_update(
        &mut self,
        sender: FederateHandle,
        object: ObjectInstanceHandle,
        transportations: impl IntoIterator<Item = TransportationTypeHandle>,
    ) {
        let (Some(traffic), Some(object)) =
            (self.mom.traffic(sender), self.objects.get_mut(object))
        else {
            return;
        };
        traffic.updates += 1;
        transportations.into_iter().for_each(|by| traffic.updates_sent.add(by, object.class().0));
        if object.is_first(sender, Use::Updated) {
            traffic.objects_updated.add(object.class().0);
        }
    }

    #[inline]
    pub(crate) fn count_interaction(&mut self, message: &Message) {
        if let Content::Interaction { class, target, .. } = message.content
            && let Some(traffic) = self.mom.traffic(message.sender)
        {
            let tally = match target {
                None => &mut traffic.interactions_sent,
                Some(_) => &mut traffic.directed_sent,
            };
            tally.add(message.transportation, class.0);
        }
    }

    #[inline]
    pub(crate) fn count_delivery(&mut self, receivers: &[FederateHandle], message: &Message) {
        let by = message.transportation;
        match message.content {
            Content::Update { object, .. } => {
                let Some(object) = self.objects.get_mut(object) else { return };
                for &federate in receivers {
                    let traffic = &mut self.mom[federate].traffic;
                    traffic.reflections_received.add(by, object.class().0);
                    if object.is_first(federate, Use::Reflected) {
                        traffic.objects_reflected.add(object.class().0);
                    }
                }
            }
            Content::Interaction { class, target: None, .. } => receivers
                .iter()
                .for_each(|&it| self.mom[it].traffic.interactions_received.add(by, class.0)),
            Content::Interaction { class, target: Some(_), .. } => receivers
                .iter()
                .for_each(|&it| self.mom[it].traffic.directed_received.add(by, class.0)),
            Content::Removal { .. } => {
                receivers.iter().for_each(|&it| self.mom[it].traffic.removed += 1)
            }
        }
    }

    /// Counts the messages that have taken a route.
    pub(crate) fn count_route(&mut self, route: &Route) {
        route.parties().for_each(|federate| self.mom[federate].traffic.add_route(federate, route));
    }

    pub(crate) fn count_discovery(
        &mut self,
        federate: FederateHandle,
        object: ObjectInstanceHandle,
    ) {
        self.mom[federate].traffic.discovered += 1;
        if object.registrar == RTI {
            self.follow(object);
        }
    }

    /// The member may have begun or ended an advance.
    pub(crate) fn count_time(&mut self, federate: FederateHandle) {
        let advancing = self.time[federate].clock().advance().is_some();
        self.mom[federate].stopwatch.set(advancing, self.meters.now);
        self.mom.stale = true;
    }

    /// The objects whose privilege to delete `federate` owns, by registered class.
    pub(super) fn deletable(&self, federate: FederateHandle) -> Counts {
        let mut counts = Counts::default();
        for object in self.objects.known_by(federate).into_iter().map(|it| &self.objects[it]) {
            if object.owned_by(federate).contains(AttributeHandle::PRIVILEGE_TO_DELETE) {
                counts.add(object.class().0);
            }
        }
        counts
    }
}
