//! What the observer should have seen, computed in a plain loop with no RTI and no encoding.

use std::fmt::Debug;

use super::airspace::*;
use super::radar::{Radar, tracks};

/// Geocentric coordinates round positions and velocities, by far less than this.
const TOLERANCE: f64 = 0.001;

/// The first way in which `seen` is wrong, if any.
pub fn compare(seen: &Traffic) -> Option<String> {
    let (expected, flown) = simulate();
    let mut reports = seen.reports.clone();
    reports.sort_by_key(|report| (report.time, report.flight.number));
    let same_report = |a: &Report, b: &Report| {
        let [ours, theirs] = [a, b].map(|report| report.spatial.motion_after(0.0));
        (a.time, a.flight) == (b.time, b.flight)
            && ours.position.distance(theirs.position) <= TOLERANCE
            && ours.velocity.distance(theirs.velocity) <= TOLERANCE
    };
    difference(&reports, &expected.reports, same_report)
        .or_else(|| difference(&seen.calls, &expected.calls, Call::eq))
        .or_else(|| difference(&tracks(&seen.reports), &flown, is_reckoned_well))
}

fn is_reckoned_well(reckoned: &Fix, flown: &Fix) -> bool {
    (reckoned.time, reckoned.flight) == (flown.time, flown.flight)
        && reckoned.position.distance(flown.position) <= RECKONING.0
}

fn difference<T: Debug>(seen: &[T], expected: &[T], same: fn(&T, &T) -> bool) -> Option<String> {
    let agreed = seen.iter().zip(expected).take_while(|(a, b)| same(a, b)).count();
    match (seen.get(agreed), expected.get(agreed)) {
        (None, None) => None,
        (None, Some(expected)) => Some(format!("the observer missed {expected:?}")),
        (Some(seen), None) => Some(format!("the observer saw an extra {seen:?}")),
        (Some(seen), Some(expected)) => {
            Some(format!("the observer saw {seen:?}, not {expected:?}"))
        }
    }
}

/// The messages, and where the aircraft truly were after each step.
fn simulate() -> (Traffic, Vec<Fix>) {
    let mut fleet = FLIGHTS.each_ref().map(|flight| (flight, Aircraft::new(flight, RECKONING.1)));
    let mut radar = Radar::default();
    let (mut traffic, mut flown) = (Traffic::default(), Vec::new());
    for time in 1..=END {
        let mut reports = Vec::new();
        for (flight, aircraft) in fleet.iter_mut().filter(|(flight, _)| time % flight.step == 0) {
            // The step that ends now began with the calls that came during the step before.
            let heard =
                |call: &&Call| call.time.next_multiple_of(flight.step) + flight.step == time;
            reports.extend(aircraft.step(traffic.calls.iter().filter(heard)));
            flown.push(Fix { time, flight, position: aircraft.position });
        }
        traffic.reports.extend(&reports);
        traffic.calls.extend(radar.watch(&reports).into_iter().filter(|call| call.time <= END));
    }
    (traffic, flown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anything_lost_repeated_moved_or_late_fails_the_check() {
        assert_eq!(compare(&simulate().0), None);
        let faults: [fn(&mut Traffic); 8] = [
            |seen| seen.reports.truncate(seen.reports.len() - 1),
            |seen| seen.reports.push(seen.reports[7]),
            |seen| seen.reports[7].spatial.position[2] += 0.01,
            |seen| seen.reports[7].spatial.position[0] = f64::NAN,
            |seen| seen.reports[7].spatial.velocity[1] += 0.01,
            |seen| seen.calls[2].time += 1,
            |seen| seen.calls.push(seen.calls[0]),
            |seen| seen.calls.clear(),
        ];
        for (number, fault) in faults.into_iter().enumerate() {
            let (mut seen, _) = simulate();
            fault(&mut seen);
            assert!(compare(&seen).is_some(), "fault {number} passed");
        }
    }

    #[test]
    fn a_climb_that_went_unreported_would_be_reckoned_wrong() {
        let (mut seen, flown) = simulate();
        seen.reports.retain(|report| report.spatial.velocity[2] == 0.0);
        assert!(difference(&tracks(&seen.reports), &flown, is_reckoned_well).is_some());
    }
}
