//! An operator's hold on logical time.
//!
//! It only delays grants that are safe already, as a slow network would. So it cannot break the order
//! of anything.

use std::time::Duration;

use rti_protocol::{FederateHandle, Tick, TimeType};
use serde::{Deserialize, Serialize};

/// A federation that is further behind its pace than this goes on from where it is, without a rush.
const MOST_LAG: Duration = Duration::from_secs(1);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Hold {
    pub stop: Stop,
    pub pace: Option<Pace>,
    /// The grants that it kept back when steps were last taken.
    pub held: Vec<(FederateHandle, Tick)>,
    /// When the pace lets the first of those go.
    pub alarm: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    #[default]
    Nowhere,
    Here,
    After(Tick),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Pace {
    /// Units of logical time in a second.
    pub rate: f64,
    /// The latest time that has been granted, and when that was due.
    pub front: Option<(f64, Duration)>,
}

impl Hold {
    #[inline]
    pub fn is_off(&self) -> bool {
        self.stop == Stop::Nowhere && self.pace.is_none()
    }

    /// Begins a round of [`admits`](Self::admits).
    #[inline]
    pub fn reconsider(&mut self) {
        self.held.clear();
        self.alarm = None;
    }

    /// Whether `federate` may go from one time to another at the wall time `now`.
    pub fn admits(
        &mut self,
        federate: FederateHandle,
        [from, to]: [Tick; 2],
        time_type: TimeType,
        now: Duration,
    ) -> bool {
        let is_stopped = match self.stop {
            Stop::Nowhere => false,
            Stop::Here => true,
            Stop::After(last) => to > last,
        };
        let times = [from, to].map(|tick| time_type.time(tick).as_f64());
        let admitted = !is_stopped && self.keeps_pace(times, now);
        self.held.extend((!admitted).then_some((federate, to)));
        admitted
    }

    fn keeps_pace(&mut self, [from, to]: [f64; 2], now: Duration) -> bool {
        let Some(Pace { rate, front }) = &mut self.pace else { return true };
        let (latest, was_due) = *front.get_or_insert((from, now));
        if to <= latest {
            return true;
        }
        let wait = Duration::try_from_secs_f64((to - latest) / *rate).unwrap_or(Duration::MAX);
        let due = was_due.saturating_add(wait);
        if due > now {
            // Timers cannot count as far as the final time lies ahead.
            let due = due.min(now + Duration::from_secs(3600));
            self.alarm = Some(self.alarm.map_or(due, |alarm| alarm.min(due)));
            return false;
        }
        *front = Some((to, if now - due > MOST_LAG { now } else { due }));
        true
    }

    /// Logical time has jumped.
    pub fn restored(&mut self) {
        self.pace.iter_mut().for_each(|pace| pace.front = None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pace_does_not_drift_and_does_not_rush_after_a_stall() {
        let mut hold = Hold { pace: Some(Pace { rate: 10.0, front: None }), ..Hold::default() };
        let mut alarm_for = |from: i64, at| {
            let times = [from, from + 1].map(|it| TimeType::Integer64.tick(it.into()).unwrap());
            hold.reconsider();
            let now = Duration::from_millis(at);
            let admitted = hold.admits(FederateHandle(1), times, TimeType::Integer64, now);
            assert_eq!(admitted, hold.held.is_empty());
            hold.alarm.map(|alarm| alarm.as_millis())
        };
        assert_eq!(alarm_for(5, 1000), Some(1100));
        assert_eq!(alarm_for(5, 1130), None);
        assert_eq!(alarm_for(6, 1140), Some(1200), "lateness is made up for");
        assert_eq!(alarm_for(0, 1150), None, "a laggard may catch up");
        assert_eq!(alarm_for(6, 9000), None);
        assert_eq!(alarm_for(7, 9000), Some(9100));
    }
}
