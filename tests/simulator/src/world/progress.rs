//! There is no deadlock: from any state, federates that cooperate finish what is under way and reach
//! a common later time.

use rti_protocol::AdvanceKind;

use super::World;
use crate::{behaviour::cooperation, view::Role};

/// A federation that is still busy after this many rounds goes in circles.
const ROUNDS: u32 = 10_000;

impl World<'_> {
    pub(super) fn check_progress(&mut self) {
        self.pause(false);
        // Beyond every time that has been named, by more than any lookahead.
        let goal = self.temper.horizon.ceil() + 10.0;
        self.temper.horizon = goal;
        self.record.note(format_args!("all cooperate to reach {goal}"));
        let rests = (0..ROUNDS).any(|_| !self.cooperate(goal));
        assert!(rests, "the federation is busy, and gets nowhere");
        for view in self.ledger.views() {
            let (federate, time) = (view.handle, &view.time);
            assert!(!view.is_paused(), "deadlock: {federate} is still {:?}", view.phase);
            assert!(time.now >= goal, "deadlock: {federate} does not reach {goal}: {time:?}");
            assert!(view.points.is_empty(), "deadlock: {federate} waits at {:?}", view.points);
            assert!(!self.ledger.save_requested, "deadlock: a save never begins");
        }
        self.record.count("common time reached");
    }

    /// One round. Returns whether any federate had something to do.
    fn cooperate(&mut self, goal: f64) -> bool {
        self.drain();
        let mut busy = false;
        for seat in 0..self.seats.len() {
            let Some(view) = &self.seats[seat].federate.view else { continue };
            let alone = self
                .ledger
                .views()
                .all(|other| other.handle == view.handle || other.time.regulating == Role::Off);
            let stranded = alone && !self.model.switches.non_regulated_grant;
            let kind = self.dice.one_of(&[AdvanceKind::TimeAdvance, AdvanceKind::NextMessage]);
            if let Some(mut call) = cooperation::next_call(view, kind, goal, stranded) {
                self.call(seat, &mut call).expect("the SDK accepts a cooperative call");
                busy = true;
            }
        }
        busy
    }
}
