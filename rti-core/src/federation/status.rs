//! What an operator can see of a federation. Looking changes nothing.

use rti_protocol::{admin::*, *};

use super::Federation;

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
    pub fn federates(&self) -> Vec<FederateStatus> {
        let bounds = self.time.bounds();
        let time = |tick| self.time.time_type().time(tick).into();
        let status = |(federate, member): (FederateHandle, &crate::members::Member)| {
            let timeline = &self.time[federate];
            let clock = timeline.clock();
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
                sent: 0,
                received: 0,
                link: Link::Up,
                unwritten_bytes: 0,
                exceptions: Vec::new(),
            }
        };
        self.members.iter().map(status).collect()
    }
}
