//! The federation and its members at a glance.

use rti_protocol::{admin::*, *};

use super::{Connections, Federation};
use crate::members::{Member, Refusal};

impl Federation {
    /// How many objects and held messages there are. A late join or a save takes time in proportion.
    pub fn bulk(&self) -> usize {
        self.objects.len() + self.time.held()
    }

    /// How the federation represents time.
    pub fn time_type(&self) -> TimeType {
        self.time.time_type()
    }

    /// The name of a member.
    pub fn name_of(&self, federate: FederateHandle) -> Option<String> {
        self.members.name_of(federate).ok()
    }

    /// The federation at a glance, under the name that the RTI knows it by.
    pub fn status(&self, name: String) -> FederationStatus {
        FederationStatus {
            name,
            time_type: self.time.time_type().name().to_owned(),
            federates: self.members.len(),
            objects: self.objects.len() - self.mom_objects(),
        }
    }

    /// The members, in the order in which they joined.
    pub fn federates(&self, connections: &Connections) -> Vec<FederateStatus> {
        let (bounds, traffic) = (self.time.bounds(), self.traffic());
        let exception = |refusal: &Refusal| Exception {
            service: refusal.service.clone(),
            exception: refusal.exception.to_owned(),
            details: refusal.details.clone(),
            seconds_ago: self.meters.now.saturating_sub(refusal.at).as_secs_f64(),
        };
        let time = |tick| self.time.time_type().time(tick).into();
        let status = |(federate, member): (FederateHandle, &Member)| {
            let timeline = &self.time[federate];
            let (clock, traffic) = (timeline.clock(), &traffic[&federate]);
            FederateStatus {
                handle: federate.0,
                name: member.name.clone(),
                federate_type: member.federate_type.clone(),
                regulating: clock.is_regulating(),
                constrained: clock.is_constrained(),
                time: time(clock.time()),
                requested_time: clock.advance().map(|advance| time(advance.to)),
                lookahead: clock.lookahead().ok().map(|lookahead| lookahead.0.into()),
                galt: bounds.galt(federate).map(time),
                held_messages: timeline.queue.len(),
                sent: traffic.updates_sent.total()
                    + traffic.interactions_sent.total()
                    + traffic.directed_sent.total(),
                received: traffic.reflections_received.total()
                    + traffic.interactions_received.total()
                    + traffic.directed_received.total(),
                link: self.link(federate, connections),
                unwritten_bytes: connections.get(&federate).map_or(0, |it| it.unwritten),
                exceptions: member.refusals.iter().map(exception).collect(),
            }
        };
        self.members.iter().map(status).collect()
    }

    pub(super) fn link(&self, federate: FederateHandle, connections: &Connections) -> Link {
        match connections.get(&federate) {
            Some(connection) if connection.outage.is_some() => Link::Dropped,
            _ if self.members[federate].congested => Link::Congested,
            _ => Link::Up,
        }
    }
}
