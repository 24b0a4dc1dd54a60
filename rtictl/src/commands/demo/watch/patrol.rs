//! Federates that go on for good, and put up with whatever an operator does.

use std::{
    collections::HashMap,
    mem,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use federate_sdk::{Callback, Error};

use super::super::{airspace::*, member::*, radar::Radar};
use super::{GLANCE, sector::Sector};

/// Who stalls, for how long, and once in how much logical time.
pub const DAWDLER: &str = "CHARLIE";
const STALL: Duration = Duration::from_secs(6);
const STALL_PERIOD: Seconds = 1200;

/// How far ahead the radar and the observer ask to advance.
const STRIDE: Seconds = 20;

/// Runs the federate called `name`, until it is evicted or fails.
pub fn take_part(exercise: Exercise, name: &str, stop: &AtomicBool) -> Result<()> {
    let outcome = match Flight::named(name) {
        Some(flight) => aircraft(exercise, flight, stop),
        None if name == RADAR => radar(exercise),
        None => observer(exercise),
    };
    outcome.or_else(|error| match error.downcast_ref() {
        // A call has crossed its eviction.
        Some(Error::FederateNotExecutionMember(_)) => Ok(()),
        _ => Err(error),
    })
}

fn aircraft(exercise: Exercise, flight: &'static Flight, stop: &AtomicBool) -> Result<()> {
    let (mut member, object) = Member::aircraft(exercise, flight)?;
    let sector = Sector::around(&mut member.federate, flight.position, 2_000.0)?;
    if let Some(sector) = sector {
        member.report_within(object, sector.region)?;
    }
    // The console reckons only a `Spatial`. Otherwise it has to be told of every step.
    let is_reckoned = exercise.model.names().motion == ["Spatial"];
    let mut aircraft = Aircraft::new(flight, if is_reckoned { RECKONING.1 } else { flight.step });
    keep_going(member, move |member, now, heard| {
        if flight.callsign == DAWDLER && now % STALL_PERIOD == STALL_PERIOD / 2 {
            let end = Instant::now() + STALL;
            while Instant::now() < end && !stop.load(Ordering::Relaxed) {
                thread::sleep(GLANCE);
            }
        }
        aircraft.keep_near();
        let (report, time) = (aircraft.step(&heard.calls), now + flight.step);
        if let Some(sector) = sector {
            sector.move_to(&mut member.federate, aircraft.position)?;
        }
        if let Some(report) = report {
            member.report(object, report)?;
        }
        Ok(member.federate.time_advance_request(f64::from(time))?)
    })
}

fn radar(exercise: Exercise) -> Result<()> {
    let mut member = Member::join(exercise, RADAR, "radar")?;
    member.federate.become_regulating(f64::from(RADAR_DELAY), PATIENCE)?;
    // Wider than its range, so that it sees aircraft leave.
    match Sector::around(&mut member.federate, Vector::ZERO, RADAR_RANGE + 3_000.0)? {
        Some(sector) => member.subscribe_reports_within(sector.region)?,
        None => member.subscribe_reports()?,
    }
    member.publish_calls()?;
    member.start()?;
    let mut radar = Radar::default();
    keep_going(member, move |member, now, heard| {
        radar.watch(&heard.reports).into_iter().try_for_each(|call| member.say(call))?;
        Ok(member.federate.next_message_request(f64::from(now + STRIDE))?)
    })
}

fn observer(exercise: Exercise) -> Result<()> {
    keep_going(Member::observer(exercise)?, |member, now, _| {
        Ok(member.federate.time_advance_request(f64::from(now + STRIDE))?)
    })
}

/// Calls `act` at each grant, with the time and what has been heard on the way there. It must ask
/// for the next advance. What it has captured is the federate's state, so a save is a clone of it.
fn keep_going(
    mut member: Member,
    mut act: impl FnMut(&mut Member, Seconds, Traffic) -> Result<()> + Clone,
) -> Result<()> {
    let (mut heard, mut saves, mut pending) = (Traffic::default(), HashMap::new(), None);
    act(&mut member, 0, Traffic::default())?;
    loop {
        match member.federate.next_callback()? {
            Callback::TimeAdvanceGrant { time } => match time.as_f64() as Seconds {
                now if now > Seconds::MAX - STRIDE => return Ok(()),
                now => act(&mut member, now, mem::take(&mut heard))?,
            },
            Callback::InitiateFederateSave { label, .. } => {
                member.federate.federate_save_begun()?;
                pending = Some((label, (act.clone(), heard.clone())));
                member.federate.federate_save_complete()?;
            }
            Callback::FederationSaved {} => saves.extend(pending.take()),
            Callback::InitiateFederateRestore { label, .. } => {
                pending = saves.get(&label).cloned().map(|state| (label, state));
                match pending {
                    Some(_) => member.federate.federate_restore_complete()?,
                    None => member.federate.federate_restore_not_complete()?,
                }
            }
            Callback::FederationRestored {} => {
                if let Some((_, state)) = pending.take() {
                    (act, heard) = state;
                    member.rewind();
                }
            }
            Callback::FederateResigned { .. } => return Ok(()),
            Callback::CallRefused { error } => return Err(error.into()),
            // An operator or a visiting federate may send what is no part of the exercise.
            other => drop(member.hear(other, &mut heard)),
        }
    }
}
