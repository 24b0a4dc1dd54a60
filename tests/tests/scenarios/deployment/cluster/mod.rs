//! Daemons that are one RTI. These tests need `nats-server` on the path, and run with `--ignored`.

mod failover;
mod nats;
mod operating;
mod spread;
mod storage;
mod trunks;

use std::{fs, path::Path, sync::mpsc, thread};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use serde_json::Value;
use tempfile::TempDir;

use self::nats::Nats;
use super::{daemon::*, *};

const JOURNALED: [&str; 2] = ["--journal", "--resume-grace=30"];

/// A daemon in a cluster.
struct Node {
    daemon: Daemon,
    id: String,
}

impl Node {
    fn start(nats: &Nats, flags: &[&str]) -> Outcome<Self> {
        Self::run(&PROGRAMS["rti-server"], nats, flags)
    }

    fn run(program: &Path, nats: &Nats, flags: &[&str]) -> Outcome<Self> {
        let site = TempDir::new()?;
        let log = fs::File::create(site.path().join("log"))?;
        // No other test may take its port once it is dead.
        let mut daemon = Daemon::run(program, site, &unused_loopback(), |command| {
            command.args(["--cluster", &nats.urls().join(",")]).args(flags).stderr(log)
        })?;
        Ok(Self { id: daemon.process.read()?.replace("node ", ""), daemon })
    }

    fn three(nats: &Nats, flags: &[&str]) -> Outcome<[Self; 3]> {
        Ok([Self::start(nats, flags)?, Self::start(nats, flags)?, Self::start(nats, flags)?])
    }

    fn signal(&self, signal: Signal) -> Outcome {
        Ok(kill_process(Pid::from_child(&self.daemon.process.child), signal)?)
    }

    /// Some of its threads would go on for a moment after the signal alone.
    fn suspend(&self) -> Outcome {
        self.signal(Signal::STOP)?;
        waitpid(Some(Pid::from_child(&self.daemon.process.child)), WaitOptions::UNTRACED)?;
        Ok(())
    }

    fn end(&mut self, signal: Signal) -> Outcome {
        self.signal(signal)?;
        let status = self.daemon.process.child.wait()?;
        assert_eq!(status.success(), signal != Signal::KILL, "{}", self.log());
        Ok(())
    }

    fn log(&self) -> String {
        fs::read_to_string(self.daemon.site.path().join("log")).unwrap()
    }

    fn rtictl(&self, args: &[&str]) -> Outcome<Value> {
        rtictl(&self.daemon.admin, &[&["--timeout=60"], args].concat())
    }

    /// What a command that must fail says.
    fn complaint(&self, args: &[&str]) -> Outcome<String> {
        let mut rtictl = Command::new(&PROGRAMS["rtictl"]);
        let output =
            rtictl.args(["--timeout=60", "--admin", &self.daemon.admin]).args(args).output()?;
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        Ok(String::from_utf8(output.stderr)?)
    }

    /// An `rtictl tail` through this node, once it has shown something of `sender`'s.
    fn tail(&self, federation: &str, sender: &mut Actor) -> Outcome<Process> {
        let mut tail = Command::new(&PROGRAMS["rtictl"]);
        let mut tail = Process::spawn(tail.args([
            "--admin",
            &self.daemon.admin,
            "--json",
            "tail",
            federation,
        ]))?;
        sender.publish_interaction("Note")?;
        thread::scope(|scope| {
            let mut lines = tail.output.by_ref().map(Result::unwrap);
            let hearing = scope.spawn(move || lines.any(|it| it.contains("Note")));
            while !hearing.is_finished() {
                sender.send("Note").and(sender.flush()).unwrap();
            }
            assert!(hearing.join().unwrap());
        });
        Ok(tail)
    }

    /// The id of a federation's home, if it has one.
    fn home_of(&self, federation: &str) -> Outcome<Option<String>> {
        let status = self.rtictl(&["cluster"])?;
        let has_it =
            |node: &&Value| node["federations"].as_array().unwrap().contains(&federation.into());
        let home = status["nodes"].as_array().unwrap().iter().find(has_it);
        Ok(home.map(|node| node["id"].as_str().unwrap().into()))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("The log of node {}:\n{}", self.id, self.log());
        }
    }
}

/// Why a daemon with these flags does not start.
fn refusal(flags: &[&str]) -> Outcome<String> {
    let (site, mut command) = (TempDir::new()?, Command::new(&PROGRAMS["rti-server"]));
    command.args(["--listen=127.0.0.1:0", "--admin=127.0.0.1:0", "--data-dir=data"]);
    let output = command.args(flags).current_dir(&site).output()?;
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]));
    Ok(String::from_utf8(output.stderr)?)
}

/// Does what would hang if it failed.
fn within_patience<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Outcome<T> {
    let (done, outcome) = mpsc::channel();
    thread::spawn(move || _ = done.send(work()));
    Ok(outcome.recv_timeout(PATIENCE)?)
}

/// For each node, its address and then the others'.
fn addresses(nodes: &[Node; 3]) -> [String; 3] {
    [0, 1, 2].map(|first| [0, 1, 2].map(|it| &*nodes[(first + it) % 3].daemon.listen).join(","))
}
