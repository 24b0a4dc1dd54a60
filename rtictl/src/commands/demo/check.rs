//! What the observer should have seen, computed in a plain loop with no RTI and no encoding.

use std::fmt::Debug;

use super::airspace::*;

/// Geocentric coordinates round positions, by far less than this many metres.
const TOLERANCE: f64 = 0.001;

/// The first way in which `seen` is wrong, if any.
pub fn compare(seen: &Traffic) -> Option<String> {
    let expected = simulate();
    let mut reports = seen.reports.clone();
    reports.sort_by_key(|report| (report.time, report.flight.number));
    let same_report = |a: &Report, b: &Report| {
        let near = |axis: usize| (a.position[axis] - b.position[axis]).abs() <= TOLERANCE;
        (a.time, a.flight) == (b.time, b.flight) && (0..3).all(near)
    };
    difference(&reports, &expected.reports, same_report)
        .or_else(|| difference(&seen.calls, &expected.calls, Call::eq))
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

fn simulate() -> Traffic {
    let mut fleet = FLIGHTS.each_ref().map(|flight| (flight, Aircraft::new(flight)));
    let mut radar = Radar::default();
    let mut traffic = Traffic::default();
    for time in 1..=END {
        let mut reports = Vec::new();
        for (flight, aircraft) in fleet.iter_mut().filter(|(flight, _)| time % flight.step == 0) {
            // The step that ends now began with the calls that came during the step before.
            let heard =
                |call: &&Call| call.time.next_multiple_of(flight.step) + flight.step == time;
            let Motion { position, .. } = aircraft.step(traffic.calls.iter().filter(heard));
            reports.push(Report { time, flight, position });
        }
        traffic.reports.extend(&reports);
        traffic.calls.extend(radar.watch(reports).into_iter().filter(|call| call.time <= END));
    }
    traffic
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anything_lost_repeated_moved_or_late_fails_the_check() {
        assert_eq!(compare(&simulate()), None);
        let faults: [fn(&mut Traffic); 7] = [
            |seen| seen.reports.truncate(seen.reports.len() - 1),
            |seen| seen.reports.push(seen.reports[7]),
            |seen| seen.reports[7].position[2] += 0.01,
            |seen| seen.reports[7].position[0] = f64::NAN,
            |seen| seen.calls[2].time += 1,
            |seen| seen.calls.push(seen.calls[0]),
            |seen| seen.calls.clear(),
        ];
        for (number, fault) in faults.into_iter().enumerate() {
            let mut seen = simulate();
            fault(&mut seen);
            assert!(compare(&seen).is_some(), "fault {number} passed");
        }
    }
}
