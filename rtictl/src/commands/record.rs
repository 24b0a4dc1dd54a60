//! `rtictl record`: all of a federation's traffic, into an MCAP file.

use std::{
    fmt,
    fs::File,
    path::PathBuf,
    process::ExitCode,
    sync::atomic::Ordering,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rti_protocol::admin::FederationStatus;
use serde::Serialize;

use crate::{
    admin::Admin,
    output::Output,
    stop::stop_signal,
    traffic::{Fidelity, Live, Recorder},
};

#[derive(clap::Args)]
pub struct Args {
    /// The federation's name
    federation: String,
    /// The MCAP file to write
    file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// If the federation is not running, wait for it
    #[arg(long)]
    wait: bool,
}

#[derive(Default, Serialize)]
struct Summary {
    messages: u64,
    seconds: f64,
}

pub fn run(args: &Args, admin: &Admin, output: Output) -> Result<ExitCode> {
    let Args { federation, file: path, force, wait } = args;
    ensure!(*force || !path.exists(), "{path:?} exists; choose another name, or give --force");
    while *wait && !is_running(admin, federation)? {
        std::thread::sleep(Duration::from_millis(10));
    }
    let (opened, stop) = (Instant::now(), stop_signal()?);
    let mut live = Live::open(admin, federation, Fidelity::Lossless)?;
    let first = live.next()?.context("the federation has ended")?;
    let (began, cannot_write) = (first.wall, || format!("cannot write {path:?}"));
    let file = if *force { File::create(path) } else { File::create_new(path) };
    let mut recorder = Recorder::new(file.with_context(cannot_write)?, federation)?;
    recorder.write(&first).with_context(cannot_write)?;
    output.note(format_args!("recording {federation:?} until it ends, or until Ctrl-C"));

    let (mut summary, mut stop_after) = (Summary::default(), None);
    let ending = loop {
        let batch = match live.next() {
            Ok(Some(batch)) => batch,
            ending => break ending.map(drop),
        };
        recorder.write(&batch).with_context(cannot_write)?;
        let length = Duration::from_nanos(batch.wall.abs_diff(began));
        summary.messages += batch.messages;
        summary.seconds = length.as_secs_f64();
        // What happened before the signal may still be on its way.
        if stop.load(Ordering::Relaxed) && length > *stop_after.get_or_insert(opened.elapsed()) {
            break Ok(());
        }
    };
    drop(live);
    recorder.finish().with_context(cannot_write)?;
    ending.with_context(|| format!("{path:?} ends early, after {} messages", summary.messages))?;
    output.print(&summary)?;
    Ok(ExitCode::SUCCESS)
}

fn is_running(admin: &Admin, federation: &str) -> Result<bool> {
    let running: Vec<FederationStatus> = admin.get("federations", &[])?;
    Ok(running.iter().any(|status| status.name == federation))
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "recorded {} messages in {:.1} s", self.messages, self.seconds)
    }
}
