//! The simulation: how aircraft fly and what the radar decides.

use std::fmt;

use serde::{Serialize, Serializer};

/// East, north and up from the radar, in metres or metres per second.
pub type Vector = [f64; 3];
/// Logical time.
pub type Seconds = u32;

/// When the exercise ends.
pub const END: Seconds = 400;
/// How far the radar sees, in metres.
pub const RADAR_RANGE: f64 = 35_000.0;
/// How long the radar takes to react, which is its lookahead.
pub const RADAR_DELAY: Seconds = 1;

/// Aircraft nearer than this, sideways and vertically, are in conflict.
const SEPARATION: (f64, f64) = (25_000.0, 300.0);
const CLIMB_HEIGHT: f64 = 600.0;
const CLIMB_RATE: f64 = 10.0;
/// On patrol, an aircraft turns back this many metres from the radar, at this many degrees a second.
const TURN: (f64, f64) = (40_000.0, 1.5);

/// The first two would collide if the radar did not step in.
pub static FLIGHTS: [Flight; 3] = [
    Flight::new(1, "ALPHA", 4, [-46_000.0, 10_000.0, 9_000.0], [240.0, 0.0]),
    Flight::new(2, "BRAVO", 5, [32_750.0, -28_250.0, 9_000.0], [-110.0, 170.0]),
    Flight::new(3, "CHARLIE", 10, [-44_000.0, 2_000.0, 6_000.0], [180.0, -90.0]),
];

/// A flight plan.
#[derive(PartialEq)]
pub struct Flight {
    pub callsign: &'static str,
    pub number: u8,
    /// Its time step, which is its lookahead too.
    pub step: Seconds,
    pub start: Motion,
}

impl Flight {
    const fn new(
        number: u8,
        callsign: &'static str,
        step: Seconds,
        position: Vector,
        [east, north]: [f64; 2],
    ) -> Self {
        Self { callsign, number, step, start: Motion { position, velocity: [east, north, 0.0] } }
    }

    pub fn named(callsign: &str) -> Option<&'static Self> {
        FLIGHTS.iter().find(|flight| flight.callsign == callsign)
    }
}

impl fmt::Debug for Flight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.callsign)
    }
}

impl Serialize for Flight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.callsign)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub position: Vector,
    pub velocity: Vector,
}

/// Where an aircraft says it is.
#[derive(Clone, Copy, Debug)]
pub struct Report {
    pub time: Seconds,
    pub flight: &'static Flight,
    pub position: Vector,
}

/// What the radar says to an aircraft.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Call {
    pub time: Seconds,
    pub flight: &'static Flight,
    pub phrase: Phrase,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phrase {
    Contact,
    Climb,
    Leaving,
}

impl Phrase {
    fn words(self) -> &'static str {
        match self {
            Self::Contact => "radar contact",
            Self::Climb => "crossing traffic at your level, climb now",
            Self::Leaving => "leaving radar cover, good day",
        }
    }
}

impl Call {
    /// The call that displays as `text`.
    pub fn parse(time: Seconds, text: &str) -> Option<Self> {
        let (callsign, words) = text.split_once(", ")?;
        let phrases = [Phrase::Contact, Phrase::Climb, Phrase::Leaving];
        let phrase = phrases.into_iter().find(|phrase| phrase.words() == words)?;
        Some(Self { time, flight: Flight::named(callsign)?, phrase })
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.flight.callsign, self.phrase.words())
    }
}

/// Messages, in the order in which they came.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    pub reports: Vec<Report>,
    pub calls: Vec<Call>,
}

/// A flight under way.
#[derive(Clone)]
pub struct Aircraft {
    flight: &'static Flight,
    motion: Motion,
    cleared_height: f64,
}

impl Aircraft {
    pub fn new(flight: &'static Flight) -> Self {
        Self { flight, motion: flight.start, cleared_height: flight.start.position[2] }
    }

    /// If it is far out and not heading roughly for the radar, turns right for a step.
    pub fn keep_near(&mut self) {
        let Motion { position, velocity: [east, north, _] } = &mut self.motion;
        let distance = ground_distance(*position, [0.0; 3]);
        let closing = -(position[0] * *east + position[1] * *north) / distance;
        if distance > TURN.0 && closing < 0.9 * east.hypot(*north) {
            let (sine, cosine) = (TURN.1 * f64::from(self.flight.step)).to_radians().sin_cos();
            (*east, *north) = (*east * cosine + *north * sine, *north * cosine - *east * sine);
        }
    }

    /// Obeys the calls that have come since the last step, and flies one more.
    pub fn step<'a>(&mut self, calls: impl IntoIterator<Item = &'a Call>) -> Motion {
        if calls.into_iter().any(|call| call.flight == self.flight && call.phrase == Phrase::Climb)
        {
            self.cleared_height += CLIMB_HEIGHT;
        }
        let step = f64::from(self.flight.step);
        let Motion { position, velocity } = &mut self.motion;
        velocity[2] = CLIMB_RATE.min((self.cleared_height - position[2]) / step);
        *position = [0, 1, 2].map(|axis| position[axis] + velocity[axis] * step);
        self.motion
    }
}

/// The aircraft in radar cover, in the order in which they entered it.
#[derive(Clone, Default)]
pub struct Radar(Vec<Track>);

#[derive(Clone)]
struct Track {
    last: Report,
    told_to_climb: bool,
}

impl Radar {
    /// Takes in all the reports of one instant, and answers them.
    pub fn watch(&mut self, mut reports: Vec<Report>) -> Vec<Call> {
        let Some(now) = reports.first().map(|report| report.time) else { return Vec::new() };
        let mut calls = Vec::new();
        let mut say = |flight, phrase| calls.push(Call { time: now + RADAR_DELAY, flight, phrase });
        // HLA leaves the order of simultaneous messages open, and the outcome must not hang on it.
        reports.sort_by_key(|report| report.flight.number);
        for report in reports {
            let covered = ground_distance(report.position, [0.0; 3]) <= RADAR_RANGE;
            match (self.0.iter().position(|track| track.last.flight == report.flight), covered) {
                (Some(track), true) => self.0[track].last = report,
                (Some(track), false) => say(self.0.remove(track).last.flight, Phrase::Leaving),
                (None, true) => {
                    self.0.push(Track { last: report, told_to_climb: false });
                    say(report.flight, Phrase::Contact);
                }
                (None, false) => {}
            }
        }
        // Of two in conflict, the later arrival gives way.
        let mut earlier = Vec::new();
        for Track { last, told_to_climb } in &mut self.0 {
            if !*told_to_climb && earlier.iter().any(|&other| in_conflict(last.position, other)) {
                *told_to_climb = true;
                say(last.flight, Phrase::Climb);
            }
            earlier.push(last.position);
        }
        calls
    }
}

pub fn ground_distance(a: Vector, b: Vector) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn in_conflict(a: Vector, b: Vector) -> bool {
    ground_distance(a, b) < SEPARATION.0 && (a[2] - b[2]).abs() < SEPARATION.1
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The built-in FOM's dimensions end 70 km from the radar, and a region has to fit.
    #[test]
    fn a_patrol_never_strays() {
        for flight in &FLIGHTS {
            let mut aircraft = Aircraft::new(flight);
            for _ in 0..100_000 {
                aircraft.keep_near();
                assert!(ground_distance(aircraft.step([]).position, [0.0; 3]) < 65_000.0);
            }
        }
    }
}
