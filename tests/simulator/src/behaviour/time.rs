//! Time management. Times lie close together, so that many are equal.

use rti_protocol::{AdvanceKind::*, TimeCall::*, *};

use super::Turn;
use crate::view::Role;

pub fn settle_in(turn: &mut Turn<'_>) {
    for call in [EnableTimeRegulation { lookahead: lookahead(turn) }, EnableTimeConstrained {}] {
        if !turn.dice.one_in(4) {
            turn.plan.push_back(call.into());
        }
    }
}

fn lookahead(turn: &mut Turn<'_>) -> LogicalTimeInterval {
    (turn.dice.one_of(&[0.0, 0.0, 1.0, 2.0, 5.0]) * turn.temper.unit).into()
}

/// `earliest` or a little later, and rarely too early.
fn from(turn: &mut Turn<'_>, earliest: f64) -> LogicalTime {
    let units =
        if turn.blunders() { -1.0 } else { turn.dice.one_of(&[0.0, 0.0, 1.0, 1.0, 2.0, 3.0, 8.0]) };
    let time = earliest + units * turn.temper.unit;
    turn.temper.horizon = turn.temper.horizon.max(time);
    time.into()
}

pub fn timestamp(turn: &mut Turn<'_>) -> LogicalTime {
    let clock = turn.clock;
    let lowest = if clock.is_regulating() { clock.lowest_timestamp() } else { clock.time() };
    from(turn, clock.time_type().time(lowest).as_f64())
}

pub fn advance(turn: &mut Turn<'_>) -> Option<Call> {
    if turn.view.time.is_advancing() && !turn.blunders() {
        return None;
    }
    let kinds = [TimeAdvance, TimeAdvanceAvailable, NextMessage, NextMessageAvailable, FlushQueue];
    let (kind, time) = (turn.dice.one_of(&kinds), from(turn, turn.view.time.now));
    Some(RequestAdvance { kind, time }.into())
}

pub fn retract(turn: &mut Turn<'_>) -> Option<Call> {
    Some(Retract { message: *turn.dice.pick(turn.view.sent.iter())? }.into())
}

pub fn change_role(turn: &mut Turn<'_>) -> Option<Call> {
    let time = &turn.view.time;
    let call = match turn.dice.within(0..16) {
        0..4 if time.regulating == Role::Off => EnableTimeRegulation { lookahead: lookahead(turn) },
        0..4 => ModifyLookahead { lookahead: lookahead(turn) },
        4..8 => EnableTimeConstrained {},
        8 => DisableTimeRegulation {},
        9..11 => DisableTimeConstrained {},
        11 => EnableAsynchronousDelivery {},
        12 => DisableAsynchronousDelivery {},
        13 => QueryGalt {},
        14 => QueryLits {},
        _ => QueryLookahead {},
    };
    Some(call.into())
}
