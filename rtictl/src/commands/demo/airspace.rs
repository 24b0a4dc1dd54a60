//! The simulation: how aircraft fly, and what is said.

use std::f64::consts::PI;
use std::fmt;

use federate_sdk::reckoning::*;
use serde::{Serialize, Serializer};

/// East, north and up from the radar, in metres or metres per second.
pub type Vector = DVec3;
/// Logical time.
pub type Seconds = u32;

/// When the exercise ends.
pub const END: Seconds = 400;
/// How far the radar sees, in metres.
pub const RADAR_RANGE: f64 = 35_000.0;
/// How long the radar takes to react, which is its lookahead.
pub const RADAR_DELAY: Seconds = 1;
/// An aircraft reports when dead reckoning would be more metres off than this, or after a silence
/// of this many seconds.
pub const RECKONING: (f64, Seconds) = (1.0, 20);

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
    /// At the start.
    pub position: Vector,
    pub velocity: Vector,
}

impl Flight {
    const fn new(
        number: u8,
        callsign: &'static str,
        step: Seconds,
        position: [f64; 3],
        [east, north]: [f64; 2],
    ) -> Self {
        let (position, velocity) = (Vector::from_array(position), Vector::new(east, north, 0.0));
        Self { callsign, number, step, position, velocity }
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

/// An aircraft that points along its velocity, with its wings level.
pub fn flying(position: Vector, velocity: Vector) -> Motion {
    let Vector { x: east, y: north, z: up } = velocity;
    // The third axis points up here and down in the aircraft, hence the half roll.
    let angles = Angles { yaw: north.atan2(east), pitch: -up.atan2(east.hypot(north)), roll: PI };
    Motion { velocity, ..Motion::at_rest(position, angles.into()) }
}

/// What an aircraft says of its motion.
#[derive(Clone, Copy, Debug)]
pub struct Report {
    pub time: Seconds,
    pub flight: &'static Flight,
    pub spatial: Spatial,
}

/// Where an aircraft is, in truth or by dead reckoning.
#[derive(Clone, Copy, Debug)]
pub struct Fix {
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
    time: Seconds,
    pub position: Vector,
    velocity: Vector,
    cleared_height: f64,
    sender: Sender,
}

impl Aircraft {
    /// It reports at least once in `heartbeat`.
    pub fn new(flight: &'static Flight, heartbeat: Seconds) -> Self {
        let Flight { position, velocity, .. } = *flight;
        let thresholds =
            Thresholds { position: RECKONING.0, heartbeat: heartbeat.into(), ..Default::default() };
        let sender = Sender::new(Algorithm::Fpw, thresholds);
        Self { flight, time: 0, position, velocity, cleared_height: position.z, sender }
    }

    /// If it is far out and not heading roughly for the radar, turns right for a step.
    pub fn keep_near(&mut self) {
        let (position, velocity) = (self.position.truncate(), self.velocity.truncate());
        let closing = -position.normalize().dot(velocity);
        if position.length() > TURN.0 && closing < 0.9 * velocity.length() {
            let angle = (TURN.1 * f64::from(self.flight.step)).to_radians();
            self.velocity = self.velocity.rotate_z(-angle);
        }
    }

    /// Obeys the calls that have come since the last step, and flies one more. Gives a report, if
    /// the last one no longer serves.
    pub fn step<'a>(&mut self, calls: impl IntoIterator<Item = &'a Call>) -> Option<Report> {
        if calls.into_iter().any(|call| call.flight == self.flight && call.phrase == Phrase::Climb)
        {
            self.cleared_height += CLIMB_HEIGHT;
        }
        let step = f64::from(self.flight.step);
        self.velocity.z = CLIMB_RATE.min((self.cleared_height - self.position.z) / step);
        self.position += self.velocity * step;
        self.time += self.flight.step;
        let spatial =
            self.sender.update(self.time.into(), &flying(self.position, self.velocity))?;
        Some(Report { time: self.time, flight: self.flight, spatial })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The built-in FOM's dimensions end 70 km from the radar, and a region has to fit.
    #[test]
    fn a_patrol_never_strays() {
        for flight in &FLIGHTS {
            let mut aircraft = Aircraft::new(flight, flight.step);
            for _ in 0..100_000 {
                aircraft.keep_near();
                aircraft.step([]);
                assert!(aircraft.position.truncate().length() < 65_000.0);
            }
        }
    }
}
