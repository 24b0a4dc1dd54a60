//! Where reports put the aircraft, and what the radar decides.

use std::collections::BTreeMap;

use federate_sdk::reckoning::{Receiver, Smoothing};

use super::airspace::*;

/// Aircraft nearer than this, sideways and vertically, are in conflict.
const SEPARATION: (f64, f64) = (25_000.0, 300.0);

/// Where `reports` put each aircraft after each of its steps.
pub fn tracks(reports: &[Report]) -> Vec<Fix> {
    let mut picture = Picture::default();
    let mut tracks = Vec::new();
    for time in 1..=END {
        picture.take(reports.iter().filter(|report| report.time == time));
        tracks.extend(picture.at(time).filter(|fix| time % fix.flight.step == 0));
    }
    tracks
}

/// The aircraft that have reported, by number: HLA leaves the order of simultaneous messages open,
/// and no outcome may hang on it.
#[derive(Clone, Default)]
struct Picture(BTreeMap<u8, (&'static Flight, Receiver)>);

impl Picture {
    fn take<'a>(&mut self, reports: impl IntoIterator<Item = &'a Report>) {
        for &Report { time, flight, spatial } in reports {
            let first = (flight, Receiver::new(Smoothing::NONE));
            let (_, receiver) = self.0.entry(flight.number).or_insert(first);
            receiver.update(time.into(), spatial, time.into());
        }
    }

    fn at(&self, time: Seconds) -> impl Iterator<Item = Fix> {
        self.0.values().filter_map(move |&(flight, ref receiver)| {
            Some(Fix { time, flight, position: receiver.motion(time.into())?.position })
        })
    }
}

#[derive(Clone, Default)]
pub struct Radar {
    picture: Picture,
    /// The aircraft in its cover, in the order in which they entered it.
    tracks: Vec<Track>,
}

#[derive(Clone)]
struct Track {
    last: Fix,
    told_to_climb: bool,
}

impl Radar {
    /// Takes in all the reports of one instant, reckons where the other aircraft are, and answers.
    pub fn watch(&mut self, reports: &[Report]) -> Vec<Call> {
        let Some(now) = reports.first().map(|report| report.time) else { return Vec::new() };
        let mut calls = Vec::new();
        let mut say = |flight, phrase| calls.push(Call { time: now + RADAR_DELAY, flight, phrase });
        let Self { picture, tracks } = self;
        picture.take(reports);
        for fix in picture.at(now) {
            let covered = ground_distance(fix.position, Vector::ZERO) <= RADAR_RANGE;
            match (tracks.iter().position(|track| track.last.flight == fix.flight), covered) {
                (Some(track), true) => tracks[track].last = fix,
                (Some(track), false) => say(tracks.remove(track).last.flight, Phrase::Leaving),
                (None, true) => {
                    tracks.push(Track { last: fix, told_to_climb: false });
                    say(fix.flight, Phrase::Contact);
                }
                (None, false) => {}
            }
        }
        // Of two in conflict, the later arrival gives way.
        let mut earlier = Vec::new();
        for Track { last, told_to_climb } in tracks {
            if !*told_to_climb && earlier.iter().any(|&other| in_conflict(last.position, other)) {
                *told_to_climb = true;
                say(last.flight, Phrase::Climb);
            }
            earlier.push(last.position);
        }
        calls
    }
}

fn ground_distance(a: Vector, b: Vector) -> f64 {
    (a - b).truncate().length()
}

fn in_conflict(a: Vector, b: Vector) -> bool {
    ground_distance(a, b) < SEPARATION.0 && (a.z - b.z).abs() < SEPARATION.1
}
