//! A federate's line to the supervisor, which keeps barriers and results away from the RTI.
//!
//! The federate writes a [`Note`] to standard output and waits. Once all have done so, the
//! supervisor writes each a line to let it go on. A federate that is a thread has channels instead.

use std::{
    io::{self, Write},
    sync::mpsc::{self, Receiver},
    thread,
};

use anyhow::Result;
use rustix::process::{Signal, getpid, kill_process};
use serde::{Deserialize, Serialize};

use crate::measurement::Measurement;

#[derive(Serialize, Deserialize)]
pub enum Note {
    AtBarrier,
    Measured(Measurement),
    Failed(String),
}

pub struct Tether {
    pub post: Box<dyn Fn(Note) -> Result<()>>,
    pub releases: Receiver<()>,
}

impl Tether {
    /// From here on, this process ends when the supervisor does, however that comes about.
    pub fn attach() -> Self {
        let (release, releases) = mpsc::channel();
        thread::spawn(move || {
            let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|_| release.send(()));
            // `exit` would have the SDK wait for an RTI that may be stuck.
            kill_process(getpid(), Signal::KILL)
        });
        let post = |note| Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&note)?)?);
        Self { post: Box::new(post), releases }
    }

    /// Sends a note, and waits until every federate has sent one.
    pub fn report(&self, note: Note) -> Result<()> {
        (self.post)(note)?;
        Ok(self.releases.recv()?)
    }

    /// Arrives at a barrier without waiting. Call the result until it says that all have arrived.
    pub fn approach_barrier(&self) -> Result<impl Fn() -> bool> {
        (self.post)(Note::AtBarrier)?;
        Ok(|| self.releases.try_recv().is_ok())
    }

    pub fn barrier(&self) -> Result<()> {
        self.report(Note::AtBarrier)
    }
}
