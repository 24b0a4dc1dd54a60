//! Messages come in timestamp order and never in a federate's past, and grants fit their requests.

use rti_protocol::{AdvanceKind::*, Callback::*, *};

use crate::view::{Role, View};

/// The timestamps of the first and the last timestamp-order message since the federate last moved.
#[derive(Clone, Default)]
pub struct Receipts(Option<(f64, f64)>);

impl Receipts {
    pub fn check(&mut self, view: &View, callback: &Callback) {
        let (federate, clock) = (view.handle, &view.time);
        match *callback {
            TimeAdvanceGrant { time } => self.check_grant(view, time.as_f64()),
            FlushQueueGrant { time, optimistic_time } => {
                let Some((FlushQueue, to)) = clock.advance else {
                    panic!("{federate} has not asked for a flush")
                };
                let first = self.0.take().map_or(to, |(first, _)| first.min(to));
                assert!(optimistic_time == first, "{federate}'s optimistic time is not {first}");
                assert!(time >= clock.now && time <= first, "{federate} is flushed to {time}");
            }
            TimeRegulationEnabled { time } => {
                assert_eq!(clock.regulating, Role::Asked, "{federate} has not asked to regulate");
                let reached = self.0.take().map_or(clock.now, |(_, last)| last);
                assert!(time >= reached, "{federate} is put back from {reached} to {time}");
            }
            TimeConstrainedEnabled { time } => {
                assert_eq!(clock.constrained, Role::Asked, "{federate} has not asked for that");
                assert!(time == clock.now, "becoming constrained moves {federate}");
            }
            _ => match super::message(callback).map(|(_, delivery)| delivery.timestamp) {
                Some(Some(Timestamp { time, received_order: OrderType::TimeStamp, .. })) => {
                    self.check_message(view, time.as_f64())
                }
                Some(_) => assert!(clock.takes_receive_order(), "{federate} is not advancing"),
                None => {}
            },
        }
    }

    fn check_message(&mut self, view: &View, time: f64) {
        let (federate, clock) = (view.handle, &view.time);
        assert!(clock.is_constrained() && clock.is_advancing(), "{federate} is not waiting");
        assert!(!clock.has_passed(time), "{federate} gets a message at {time}, in its past");
        let (_, last) = self.0.get_or_insert((time, time));
        assert!(time >= *last, "{federate} gets a message at {time} after one at {last}");
        *last = time;
    }

    fn check_grant(&mut self, view: &View, time: f64) {
        let (federate, clock, received) = (view.handle, &view.time, self.0.take());
        let due = match (clock.advance, received) {
            (None | Some((FlushQueue, _)), _) => panic!("{federate} has not asked for a grant"),
            (Some((NextMessage | NextMessageAvailable, to)), Some((first, _)))
                if clock.is_constrained() =>
            {
                first.min(to)
            }
            (Some((_, to)), _) => to,
        };
        assert!(time == due && time >= clock.now, "{federate} is granted {time}, not {due}");
        assert!(received.is_none_or(|it| it.1 <= time), "{federate} has had a later message");
    }
}
