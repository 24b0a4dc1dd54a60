//! One run of a workload on a fresh daemon.

use std::{env, fmt, path::PathBuf, process::Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{daemon::Daemon, launch};

/// A run's line of JSON.
pub type Figures = serde_json::Value;

/// Long enough for the slowest peer on a busy machine.
const TIMEOUT: [&str; 2] = ["--timeout", "180"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    /// With the scheme of its address.
    Partita(&'static str),
    Peer,
    Relay,
}

pub const TCP: Side = Side::Partita("tcp");

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Trial {
    pub side: Side,
    /// The workload and its options, between spaces.
    pub arguments: String,
    pub pinned: bool,
    pub journaled: bool,
    /// With any NATS servers there are two nodes, and all federates but the first are on the edge.
    pub nats_servers: usize,
    pub onlooker: Option<Tool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tool {
    Console,
    Recorder,
}

impl Side {
    pub fn runs(self, workload: &str, count: u32) -> Trial {
        let arguments = format!("{workload} --count {count}");
        Trial {
            side: self,
            arguments,
            pinned: false,
            journaled: false,
            nats_servers: 0,
            onlooker: None,
        }
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.side {
            Side::Partita(scheme) => write!(f, "Partita over {scheme}"),
            Side::Peer => write!(f, "the peer"),
            Side::Relay => write!(f, "the bare relay"),
        }?;
        if self.nats_servers > 0 {
            write!(f, " across two nodes (NATS servers: {})", self.nats_servers)?;
        }
        f.write_str(if self.journaled { " with a journal" } else { "" })?;
        f.write_str(match self.onlooker {
            Some(Tool::Console) => " with a console",
            Some(Tool::Recorder) => " with a recorder",
            None => "",
        })?;
        write!(f, "{}, {}", if self.pinned { " on one core" } else { "" }, self.arguments)
    }
}

/// Another RTI's programs.
#[derive(Clone, clap::Args)]
pub struct Peer {
    /// OpenRTI's rtinode
    #[arg(long = "peer-daemon", value_name = "PATH")]
    daemon: PathBuf,
    /// A program that runs the same workloads on that RTI
    #[arg(long = "peer-federate", value_name = "PATH")]
    federate: PathBuf,
    /// The object model that it takes
    #[arg(long = "peer-fom", value_name = "PATH")]
    fom: PathBuf,
}

pub struct Programs {
    server: PathBuf,
    peer: Option<Peer>,
    pub nats: PathBuf,
}

impl Programs {
    pub fn new(mut server: PathBuf, mut peer: Option<Peer>) -> Result<Self> {
        let peers = peer.iter_mut().flat_map(|it| [&mut it.daemon, &mut it.federate, &mut it.fom]);
        for path in peers.chain([&mut server]) {
            ensure!(path.is_file(), "there is no file {}", path.display());
            // A bare name would be looked for in PATH.
            *path = std::path::absolute(&path)?;
        }
        Ok(Self { server, peer, nats: "nats-server".into() })
    }

    pub fn run(&self, trial: &Trial) -> Result<Figures> {
        let (this, data) = (env::current_exe()?, TempDir::with_prefix("rti-bench-")?);
        let command = |program| launch::command(program, trial.pinned);
        let federates = |program| {
            let mut command = command(program)?;
            command.args(trial.arguments.split(' '));
            anyhow::Ok(command)
        };
        let (_servers, urls) =
            Daemon::nats(|| command(&self.nats), trial.nats_servers, data.path())?;
        let node = || {
            let mut server = command(&self.server)?;
            server.args(["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--log", "off"]);
            server.arg("--data-dir").arg(data.path()).args(trial.journaled.then_some("--journal"));
            Daemon::announcing(server.args(urls.iter().flat_map(|url| ["--cluster", url])))
        };
        let edge = (!urls.is_empty()).then(node).transpose()?;
        let (daemon, scheme, mut federates) = match trial.side {
            Side::Partita(scheme) => (node()?, scheme, federates(&this)?),
            Side::Relay => {
                (Daemon::announcing(command(&this)?.arg("relay"))?, "relay", federates(&this)?)
            }
            Side::Peer => {
                let peer = self.peer.as_ref().context("no peer was given")?;
                let mut federates = federates(&peer.federate)?;
                federates.arg("--fom").arg(&peer.fom);
                (Daemon::silent(command(&peer.daemon)?.arg("-i"))?, "rti", federates)
            }
        };
        federates.arg("--rti").arg(format!("{scheme}://{}", daemon.address));
        if let Some(edge) = &edge {
            federates.arg("--edge").arg(format!("{scheme}://{}", edge.address));
        }
        if let Some(tool) = trial.onlooker {
            federates.arg("--admin").arg(daemon.admin()?.to_string());
            match tool {
                Tool::Console => federates.arg("--console"),
                Tool::Recorder => {
                    federates.arg("--record").arg(self.server.with_file_name("rtictl"))
                }
            };
        }
        federates.arg("--server-pid").arg(daemon.id().to_string()).args(TIMEOUT);
        let output = federates.stderr(Stdio::inherit()).output()?;
        let figures = serde_json::from_slice(&output.stdout).ok();
        passed(figures.with_context(|| format!("the run gave no result, and {}", output.status))?)
    }
}

/// The figures of a run, or the reason why it failed.
pub fn passed(figures: Figures) -> Result<Figures> {
    ensure!(figures["ok"] == true, "{}", figures["error"].as_str().unwrap_or("the run failed"));
    Ok(figures)
}
