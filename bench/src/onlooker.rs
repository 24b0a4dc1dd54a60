//! An operator's tool that looks on during a run, to show what that costs.

use std::{
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use crate::suites::launch;

/// What the console's overview asks for, and how often.
const POLLED: [&str; 6] =
    ["federations", "federates", "why", "steering", "flows", "positions?limit=1000"];
const PERIOD: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Onlookers {
    /// Poll the admin API as an open console does
    #[arg(long, requires = "admin", conflicts_with = "record")]
    console: bool,
    /// Have this rtictl record the run, into a temporary file
    #[arg(long, value_name = "RTICTL", requires = "admin")]
    record: Option<PathBuf>,
    /// The RTI's admin address
    #[arg(long, value_name = "ADDRESS")]
    admin: Option<String>,
}

pub enum Onlooker {
    Console { stop: Sender<()>, polling: JoinHandle<Result<()>> },
    Recorder { process: Child, _folder: TempDir },
}

impl Onlookers {
    /// Returns once the one that was asked for is looking.
    pub fn start(&self, federation: &str) -> Result<Option<Onlooker>> {
        let Some(admin) = &self.admin else { return Ok(None) };
        match &self.record {
            Some(rtictl) => Onlooker::recorder(launch::command(rtictl, false)?, admin, federation),
            None if self.console => Onlooker::console(admin.clone(), federation.into()),
            None => return Ok(None),
        }
        .map(Some)
    }
}

impl Onlooker {
    fn console(admin: String, federation: String) -> Result<Self> {
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let poll = move || {
            POLLED.iter().try_for_each(|route| {
                let request = agent.get(format!("http://{admin}/api/{route}"));
                let answer = request.query("federation", &federation).call();
                let answer = answer.and_then(|it| it.into_body().read_to_vec());
                answer.map(drop).with_context(|| format!("the console cannot ask for {route}"))
            })
        };
        poll()?;
        let (stop, stopped) = mpsc::channel();
        let polling = thread::spawn(move || {
            while stopped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                poll()?;
            }
            Ok(())
        });
        Ok(Self::Console { stop, polling })
    }

    fn recorder(mut rtictl: Command, admin: &str, federation: &str) -> Result<Self> {
        let folder = TempDir::with_prefix("rti-bench-")?;
        rtictl.args(["record", "--json", "--admin", admin, federation]);
        rtictl.arg(folder.path().join("run.mcap")).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut process, mut note) = (rtictl.spawn()?, String::new());
        BufReader::new(process.stderr.as_mut().expect("it is piped")).read_line(&mut note)?;
        ensure!(note.starts_with("recording"), "the recorder did not start: {}", note.trim());
        Ok(Self::Recorder { process, _folder: folder })
    }

    /// Checks that it has looked on to the end. A recording must have `messages` at least.
    pub fn finish(self, messages: u64) -> Result<()> {
        match self {
            Self::Console { stop, polling } => {
                drop(stop);
                polling.join().ok().context("the console has crashed")?
            }
            Self::Recorder { process, _folder } => {
                kill_process(Pid::from_child(&process), Signal::INT)?;
                let output = process.wait_with_output()?;
                let complaint = String::from_utf8_lossy(&output.stderr);
                ensure!(output.status.success(), "the recorder failed: {}", complaint.trim());
                let recorded = serde_json::from_slice::<Value>(&output.stdout)?["messages"].take();
                ensure!(recorded.as_u64() >= Some(messages), "only {recorded} were recorded");
                Ok(())
            }
        }
    }
}
