//! The federates. Each has a thread and a TCP connection of its own.

use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};
use federate_sdk::EmbeddedRti;

use super::airspace::{Aircraft, END, Flight, RADAR_DELAY, RECKONING, Traffic};
use super::member::{Exercise, Member, PATIENCE, RADAR, roster};
use super::radar::Radar;

/// Runs the exercise and stops `rti`. Gives what the observer saw, or the first failure.
pub fn run(exercise: Exercise, rti: EmbeddedRti) -> Result<Traffic> {
    thread::scope(|scope| {
        // When the RTI stops, so do federates that are waiting for one that has failed.
        let _rti = rti;
        let (finished, outcomes) = mpsc::channel();
        for name in roster() {
            let finished = finished.clone();
            scope.spawn(move || {
                let outcome = match Flight::named(name) {
                    Some(flight) => aircraft(exercise, flight).map(|()| None),
                    None if name == RADAR => radar(exercise).map(|()| None),
                    None => observer(exercise).map(Some),
                };
                // Nobody listens after the first failure.
                let _ = finished.send(outcome.with_context(|| format!("federate {name} failed")));
            });
        }
        drop(finished);
        let seen = outcomes.iter().try_fold(None, |seen, outcome| outcome.map(|o| seen.or(o)))?;
        seen.context("the observer did not finish")
    })
}

/// Time-stepped: it advances by a step, and says where it will be if others could not reckon that.
fn aircraft(exercise: Exercise, flight: &'static Flight) -> Result<()> {
    let (mut member, object) = Member::aircraft(exercise, flight)?;
    let mut aircraft = Aircraft::new(flight, RECKONING.1);
    for time in (1..=END / flight.step).map(|steps| steps * flight.step) {
        if let Some(report) = aircraft.step(&member.heard()?.calls) {
            member.report(object, report)?;
        }
        member.federate.advance_to(f64::from(time), PATIENCE)?;
    }
    member.finish()
}

/// Event-driven: it has no step, and goes from each report straight to the next.
fn radar(exercise: Exercise) -> Result<()> {
    let mut member = Member::join(exercise, RADAR, "radar")?;
    let mut now = member.federate.become_regulating(f64::from(RADAR_DELAY), PATIENCE)?;
    member.subscribe_reports()?;
    member.publish_calls()?;
    member.start()?;

    let mut radar = Radar::default();
    while now < f64::from(END) {
        now = member.federate.advance_to_next_message(f64::from(END), PATIENCE)?;
        for call in radar.watch(&member.heard()?.reports) {
            member.say(call)?;
        }
    }
    member.finish()
}

/// Constrained but not regulating: it hears everything in order and holds nobody back.
fn observer(exercise: Exercise) -> Result<Traffic> {
    let mut member = Member::observer(exercise)?;
    member.federate.advance_to(f64::from(END), PATIENCE)?;
    let seen = member.heard()?;
    member.finish()?;
    Ok(seen)
}

#[cfg(test)]
mod tests {
    use federate_sdk::blocking::Federate;

    use super::super::{create, member::FEDERATION, model::BuiltIn};
    use super::*;

    #[test]
    fn the_first_failure_ends_the_exercise_and_is_the_one_reported() {
        let rti = EmbeddedRti::start().unwrap();
        let exercise = create(&rti, &BuiltIn).unwrap();
        let mut namesake = Federate::connect(exercise.address).unwrap();
        namesake.join_federation_execution(RADAR, "namesake", FEDERATION).unwrap();

        let failure = format!("{:#}", run(exercise, rti).unwrap_err());
        assert!(failure.contains("federate radar failed: FederateNameAlreadyInUse"), "{failure}");
    }
}
