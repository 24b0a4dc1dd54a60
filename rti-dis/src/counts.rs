//! What was carried, and what was skipped and why.

use std::{
    fmt::Display,
    time::{Duration, Instant},
};

use serde::Serialize;

use crate::rpr::Key;

/// Totals since the gateway started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// PDUs that went to the federation, or kept an object there alive.
    pub from_dis: u64,
    /// PDUs sent, with heartbeats.
    pub to_dis: u64,
    /// PDUs and HLA values that could not be read.
    pub malformed: u64,
    /// PDUs and interactions that have no counterpart on the other side.
    pub unmapped: u64,
    /// PDUs of another exercise.
    pub other_exercise: u64,
    /// What the other side has already.
    pub echoes: u64,
    /// Datagrams and PDUs lost to a limit, to a clash of identifiers, or to a failed send.
    pub dropped: u64,
}

/// Why something is not carried.
#[derive(Debug, PartialEq, Eq)]
pub enum Skip {
    Malformed(String),
    Unmapped(String),
    Dropped(String),
    /// Another gateway has registered its name.
    Taken(Key),
    OtherExercise(u8),
    Echo,
}

/// Keeps the counts, and logs an example of each kind of skip now and then.
#[derive(Default)]
pub struct Tally {
    pub counts: Counts,
    logged: [Option<Instant>; 4],
}

impl Tally {
    const QUIET: Duration = Duration::from_secs(10);

    /// Notes datagrams that found the queue full.
    pub fn overflow(&mut self, datagrams: u64) {
        self.counts.dropped += datagrams - 1;
        self.skip(Skip::Dropped("the federation is too far behind".into()), "the queue");
    }

    pub fn skip(&mut self, skip: Skip, source: impl Display) {
        let (counts, [malformed, unmapped, dropped, foreign]) =
            (&mut self.counts, &mut self.logged);
        let (count, logged, kind, cause): (_, _, _, &dyn Display) = match &skip {
            Skip::Malformed(cause) => (&mut counts.malformed, malformed, "malformed", cause),
            Skip::Unmapped(cause) => (&mut counts.unmapped, unmapped, "unmapped", cause),
            Skip::Dropped(cause) => (&mut counts.dropped, dropped, "dropped", cause),
            Skip::Taken(key) => {
                let cause = format!("another gateway carries a {key} already");
                return self.skip(Skip::Dropped(cause), source);
            }
            Skip::OtherExercise(id) => (&mut counts.other_exercise, foreign, "in exercise", id),
            Skip::Echo => return counts.echoes += 1,
        };
        *count += 1;
        if logged.is_none_or(|at| at.elapsed() >= Self::QUIET) {
            *logged = Some(Instant::now());
            tracing::warn!("{source}: {kind}: {cause} ({count} so far)");
        }
    }
}
