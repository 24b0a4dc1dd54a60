//! Random federates on the real engine and the real client core, with no threads, sockets or clock.
//! A seed decides everything, so a failure can be run again.
//!
//! | Module | Job |
//! |---|---|
//! | `world` | Picks each step, and carries bytes between federates, engine and disk |
//! | `federate`, `engine` | The code under test, behind the little that the SDK and daemon add |
//! | `behaviour` | What federates call: at random, or cooperating |
//! | `view` | What follows for a federate from its calls and callbacks |
//! | `oracle` | What must hold. A broken rule is a panic |
//! | `model`, `dice`, `record` | The FOM, the random choices, and what a run leaves behind |

mod behaviour;
mod dice;
mod engine;
mod federate;
mod model;
mod oracle;
mod record;
mod view;
mod world;

use std::fmt;

use record::Record;
pub use record::Tally;
use world::World;

/// One seed in this many is run a second time, and must give the same bytes.
const REPEAT_EVERY: u64 = 32;

/// A run that broke a rule or panicked.
#[derive(Debug)]
pub struct Failure {
    seed: u64,
    steps: u64,
    cause: String,
    story: Vec<String>,
}

/// Runs one seed for `steps` steps, and tells what it reached. A failure keeps its last `tail`
/// events.
pub fn simulate(seed: u64, steps: u64, tail: usize) -> Result<Tally, Failure> {
    let run = |tail| {
        let mut record = Record::new(tail);
        match rti_core::catch_panic(|| World::new(seed, &mut record).run(steps)) {
            Ok(()) => Ok(record),
            Err(cause) => Err(Failure { seed, steps, cause, story: record.into_story() }),
        }
    };
    // Writing the story is slow, so only a run that has failed is repeated with it.
    let mut record = run(0).map_err(|failure| run(tail).err().unwrap_or(failure))?;
    if seed.is_multiple_of(REPEAT_EVERY) {
        if run(0)?.digest() != record.digest() {
            let cause = "a second run gave other bytes".into();
            return Err(Failure { seed, steps, cause, story: Vec::new() });
        }
        record.count("repeated run");
    }
    Ok(record.tally)
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, steps, cause, story } = self;
        story.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        writeln!(f, "\nseed {seed} failed: {cause}")?;
        write!(
            f,
            "to repeat: cargo run -p rti-simulator -- --seed {seed} --seeds 1 --steps {steps}"
        )
    }
}
