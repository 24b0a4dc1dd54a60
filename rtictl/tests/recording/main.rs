//! Taps and recordings: `rtictl tail`, `record`, `replay` and `export` as processes, and the routes
//! for values, positions and traffic.

#[path = "../daemon/mod.rs"]
mod daemon;
mod files;
mod harbour;
mod looking;
mod plan;
mod replaying;

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use federate_sdk::blocking::Federate;
use serde_json::Value;

use self::daemon::Daemon;

const PATIENCE: Duration = Duration::from_secs(60);

/// A recording of [`harbour::exercise`] in the first format, which every release must read.
const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recording/harbour-1.mcap");

impl Daemon {
    /// With the harbour federation, and nobody in it.
    fn start() -> Self {
        let daemon = Self::empty();
        let mut creator = Federate::connect(daemon.listen).unwrap();
        creator.create_federation_execution(&harbour::spec()).unwrap();
        daemon
    }

    fn spawn(&self, args: &[&str]) -> Child {
        rtictl(args).arg(format!("--admin={}", self.admin)).spawn().unwrap()
    }

    /// Returns once it is recording.
    fn record(&self) -> (Child, PathBuf) {
        let file = self.data.path().join("harbour.mcap");
        let mut recorder = self.spawn(&["record", harbour::NAME, file.to_str().unwrap()]);
        let mut note = String::new();
        BufReader::new(recorder.stderr.as_mut().unwrap()).read_line(&mut note).unwrap();
        assert!(note.starts_with("recording"), "{note}");
        (recorder, file)
    }

    fn destroy(&self) {
        let mut federate = Federate::connect(self.listen).unwrap();
        federate.destroy_federation_execution(harbour::NAME).unwrap();
    }
}

fn rtictl(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rtictl"));
    command.args(args).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Its output and its warnings, or its message if it ended with status 1.
fn outcome(child: Child) -> Result<(String, String), String> {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    match output.status.code() {
        Some(0) => Ok((out, err)),
        Some(1) => Err(out + &err),
        other => panic!("{other:?}: {err}"),
    }
}

fn export(file: impl AsRef<Path>, args: &[&str]) -> Result<(String, String), String> {
    outcome(rtictl(&["export"]).arg(file.as_ref()).args(args).spawn().unwrap())
}

/// JSON Lines, without their wall times.
fn entries(lines: &str) -> Vec<Value> {
    let entry = |line| {
        let mut entry: Value = serde_json::from_str(line).unwrap();
        assert!(entry.as_object_mut().unwrap().remove("wall").unwrap().as_f64() > Some(1e9));
        entry
    };
    lines.lines().map(entry).collect()
}
