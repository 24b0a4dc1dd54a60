//! Ownership: an event-driven unit moves its vehicles in leaps. For a stretch that needs detail it
//! hands them to a time-stepped platform federate, and then takes them back.

mod convoy;

use anyhow::{Result, bail};
use convoy::Convoy;

mod fom {
    include!(concat!(env!("OUT_DIR"), "/handover.rs"));
}

/// In minutes.
const END: i64 = 30;
/// In kilometres along the road.
const TOWN: std::ops::Range<f64> = 10.0..12.0;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    match &args[..] {
        [rti, role] if role == "unit" => unit(Convoy::join(rti, role, &[0.0, -0.5, -1.0])?),
        [rti, role] if role == "platform" => platform(Convoy::join(rti, role, &[])?),
        _ => bail!("usage: handover RTI-ADDRESS unit|platform"),
    }
}

/// Marches for ten minutes to the town, and for ten more once it is through.
fn unit(mut convoy: Convoy) -> Result<()> {
    convoy.drive(TOWN.start, 10)?;
    convoy.hand_over(10)?;
    let mut now = 0;
    while now < END {
        convoy.federate.next_message_request(END)?;
        now = convoy.wait_for_grant()?;
        if convoy.take_over_if_asked(now)? {
            convoy.drive(10.0, now + 10)?;
        }
    }
    convoy.finish(END)
}

/// Drives the vehicles through the town, minute by minute.
fn platform(mut convoy: Convoy) -> Result<()> {
    let mut is_driving = false;
    for now in 1..=END {
        convoy.federate.time_advance_request(now)?;
        convoy.wait_for_grant()?;
        is_driving |= convoy.take_over_if_asked(now)?;
        if is_driving {
            convoy.drive(0.5, now + 1)?;
            if convoy.positions().all(|position| position >= TOWN.end) {
                convoy.hand_over(now + 1)?;
                is_driving = false;
            }
        }
    }
    convoy.finish(END)
}
