//! What the demo prints.

use std::fmt;
use std::net::SocketAddr;
use std::time::Duration;

use serde::Serialize;

use super::airspace::*;
use super::member::{Exercise, roster};
use super::{plan_view, radar};

#[derive(Serialize)]
pub struct Summary {
    pub ok: bool,
    /// The first difference from the expected result.
    mismatch: Option<String>,
    rti: SocketAddr,
    model: String,
    federates: usize,
    logical_seconds: Seconds,
    wall_seconds: f64,
    reports: usize,
    calls: Vec<Call>,
    #[serde(skip)]
    tracks: Vec<Fix>,
}

impl Summary {
    pub fn new(
        exercise: Exercise,
        took: Duration,
        mismatch: Option<String>,
        seen: Traffic,
    ) -> Self {
        Self {
            ok: mismatch.is_none(),
            mismatch,
            rti: exercise.address,
            model: exercise.model.title(),
            federates: roster().count(),
            logical_seconds: END,
            wall_seconds: took.as_secs_f64(),
            reports: seen.reports.len(),
            tracks: radar::tracks(&seen.reports),
            calls: seen.calls,
        }
    }

    /// The lines beside the plan view.
    fn legend(&self) -> Vec<String> {
        let mut lines = vec![String::new()];
        for flight in &FLIGHTS {
            let track = self.tracks.iter().filter(|fix| fix.flight == flight);
            let mut heights: Vec<_> = track.map(|fix| fix.position.z.round()).collect();
            heights.dedup();
            let initial = flight.callsign[..1].to_lowercase();
            let Vector { x: east, y: north, .. } = flight.velocity;
            let heading = east.atan2(north).to_degrees().rem_euclid(360.0);
            lines.push(format!("{initial} {}, heading {heading:03.0}", flight.callsign));
            lines.push(format!("  steps of {} s", flight.step));
            lines.extend(match heights[..] {
                [] => None,
                [level] => Some(format!("  at {level} m")),
                [first, .., last] => Some(format!("  {first} to {last} m")),
            });
            lines.push(String::new());
        }
        let range = format!(". its range, {} km", RADAR_RANGE / 1000.0);
        lines.extend(["+ radar".into(), "  event-driven".into(), range, String::new()]);
        lines.extend(["Capitals: after the".into(), "call to climb".into()]);
        lines
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rti, model, federates, logical_seconds, wall_seconds, reports, .. } = self;
        writeln!(f, "Air traffic: {} aircraft, a radar and an observer", FLIGHTS.len())?;
        writeln!(f, "{federates} federates over TCP at {rti}, with {model}\n")?;

        let picture = plan_view::draw(&self.tracks);
        let border = format!("+{}+", "-".repeat(picture[0].len()));
        let mut legend = self.legend().into_iter();
        writeln!(f, "{border}")?;
        for row in picture {
            let line = format!("|{row}|  {}", legend.next().unwrap_or_default());
            writeln!(f, "{}", line.trim_end())?;
        }
        writeln!(f, "{border}\n")?;

        for call in &self.calls {
            writeln!(f, "{:>4} s  radar: {call}", call.time)?;
        }
        writeln!(f, "\n{logical_seconds} s of logical time took {wall_seconds:.2} s.")?;
        let steps = self.tracks.len();
        writeln!(f, "With dead reckoning, {reports} reports stood for {steps} positions.")?;
        match &self.mismatch {
            Some(mismatch) => write!(f, "failed: {mismatch}"),
            None => write!(
                f,
                "ok: all {reports} reports and {} calls came in time order, and match a run \
                 with no RTI",
                self.calls.len()
            ),
        }
    }
}
