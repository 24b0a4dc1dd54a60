//! What readings of the RTI's clock prove about it.
//!
//! The RTI read its clock after the question left and before the answer came. That confines the
//! clock to an interval, whatever the delays were in either direction. The interval widens as the
//! two clocks may drift apart, and every further reading can only narrow it.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// How much faster one clock may run than the other: 200 parts in a million, which is twice what
/// two ordinary crystals differ by at worst.
const DRIFT_DIVISOR: u32 = 5_000;

/// The RTI's clock at one instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The best estimate.
    pub time: SystemTime,
    /// The RTI's clock is no further from `time` than this.
    pub error: Duration,
}

impl Reading {
    /// The time in seconds since 1970, as [dead reckoning](crate::reckoning) takes it.
    pub fn seconds(self) -> f64 {
        self.time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
    }
}

/// At the local instant `at`, the RTI's time since 1970 was within these bounds.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    at: Instant,
    earliest: Duration,
    latest: Duration,
}

impl Estimate {
    /// From one question and its answer.
    pub fn new(asked: Instant, time: Duration, answered: Instant) -> Self {
        let Self { latest, .. } = Self { at: asked, earliest: time, latest: time }.moved(answered);
        Self { at: answered, earliest: time, latest }
    }

    /// What both prove. If they contradict each other, a clock has been stopped or set, as by a
    /// restart of the RTI, and only the newer counts.
    pub fn narrowed(self, newer: Self) -> Self {
        let older = self.moved(newer.at);
        let (earliest, latest) =
            (older.earliest.max(newer.earliest), older.latest.min(newer.latest));
        if earliest <= latest { Self { earliest, latest, ..newer } } else { newer }
    }

    pub fn reading(self, at: Instant) -> Reading {
        let Self { earliest, latest, .. } = self.moved(at);
        let time = latest - (latest - earliest) / 2;
        Reading { time: UNIX_EPOCH + time, error: time - earliest }
    }

    fn moved(self, at: Instant) -> Self {
        let (ahead, back) = (at.duration_since(self.at), self.at.duration_since(at));
        let drift = (ahead + back) / DRIFT_DIVISOR;
        Self {
            at,
            earliest: (self.earliest + ahead).saturating_sub(back + drift),
            latest: (self.latest + ahead + drift).saturating_sub(back),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An RTI whose clock gains so many parts in a million. Local times are in µs from `start`.
    struct Skewed {
        start: Instant,
        shown_at_start: Duration,
        gain: i64,
    }

    impl Skewed {
        fn new(gain: i64) -> Self {
            Self { start: Instant::now(), shown_at_start: Duration::from_secs(1 << 30), gain }
        }

        fn local(&self, micros: u64) -> Instant {
            self.start + Duration::from_micros(micros)
        }

        fn shows(&self, micros: u64) -> Duration {
            let gained = micros as i64 * self.gain / 1000;
            self.shown_at_start + Duration::from_nanos((micros * 1000).strict_add_signed(gained))
        }

        fn ask(&self, at: u64, there: u64, back: u64) -> Estimate {
            Estimate::new(self.local(at), self.shows(at + there), self.local(at + there + back))
        }

        /// How far off `estimate` is and what bound it claims, which must be no less, in µs.
        #[track_caller]
        fn judge(&self, estimate: Estimate, at: u64) -> [u128; 2] {
            let Reading { time, error } = estimate.reading(self.local(at));
            let off = time.duration_since(UNIX_EPOCH).unwrap().abs_diff(self.shows(at));
            assert!(off <= error, "{off:?} off at {at} µs, with a bound of {error:?}");
            [off, error].map(|it| it.as_micros())
        }
    }

    #[test]
    fn the_bound_is_half_the_round_trip_and_a_lopsided_link_uses_it_up() {
        let rti = Skewed::new(0);
        assert_eq!(rti.judge(rti.ask(0, 1000, 1000), 2000), [0, 1000]);
        assert_eq!(rti.judge(rti.ask(0, 2000, 0), 2000), [1000, 1000]);
        assert_eq!(rti.judge(rti.ask(0, 0, 2000), 2000), [999, 1000]);
    }

    #[test]
    fn the_bound_grows_as_fast_as_the_clocks_may_drift_forwards_and_backwards() {
        for gain in [-200, 200] {
            let rti = Skewed::new(gain);
            let estimate = rti.ask(10_000_000, 0, 0);
            assert_eq!(rti.judge(estimate, 70_000_000), [12_000, 12_000]);
            assert_eq!(rti.judge(estimate, 0), [2000, 2000]);
        }
    }

    #[test]
    fn the_quickest_trip_each_way_sets_the_bound_and_a_slow_one_spoils_nothing() {
        let rti = Skewed::new(0);
        let estimate = rti.ask(0, 10, 5000).narrowed(rti.ask(5010, 5000, 10));
        assert_eq!(rti.judge(estimate, 10_020), [1, 11]);
        let held_up = estimate.narrowed(rti.ask(10_020, 0, 1_000_000));
        assert!(rti.judge(held_up, 1_010_020)[1] <= rti.judge(estimate, 1_010_020)[1]);
    }

    #[test]
    fn the_bound_holds_for_a_day_of_skew_and_uneven_delays() {
        for gain in [-199, -37, 0, 120, 199] {
            let rti = Skewed::new(gain);
            let mut estimate = rti.ask(0, 300, 30_000);
            for round in 1..17_280 {
                let (at, there, back) =
                    (round * 5_000_000, round * 7919 % 900, round * 31 % 40_000);
                rti.judge(estimate, at);
                estimate = estimate.narrowed(rti.ask(at, there, back));
                let [_, bound] = rti.judge(estimate, at + there + back);
                assert!(bound <= u128::from(there + back) / 2 + 5);
            }
        }
    }

    #[test]
    fn a_clock_that_has_been_set_is_followed() {
        let before = Skewed::new(0);
        let after = Skewed { shown_at_start: Duration::from_secs(1 << 29), ..before };
        let estimate = before.ask(0, 10, 10).narrowed(after.ask(1000, 100, 100));
        assert_eq!(after.judge(estimate, 1200), [0, 100]);
    }
}
