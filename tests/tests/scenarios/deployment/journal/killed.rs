//! An exercise whose daemon is killed again and again, against one that is left alone.

use std::{thread, time::Duration};

use super::*;

#[test]
fn a_hundred_kills_change_nothing_that_any_federate_hears() -> Outcome {
    let (mut rti, mut dice) =
        (Journaled::start(&["--resume-grace=30"])?, fastrand::Rng::with_seed(8));
    goes_as_if_undisturbed(&[(); 3].map(|()| rti.listen.clone()), |course| {
        for kill in 0..100 {
            // The others come while federates are resuming.
            if dice.u8(..4) > 0 {
                assert!(course.await_progress(), "stuck after {kill} kills: {}", rti.log());
            }
            thread::sleep(Duration::from_micros(dice.u64(..15_000)));
            if kill % 10 == 0 {
                rti.restart(Signal::TERM)?;
            }
            rti.restart(Signal::KILL)?;
        }
        Ok(())
    })
}
