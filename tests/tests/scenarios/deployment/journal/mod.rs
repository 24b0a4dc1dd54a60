//! A daemon with a journal that is killed or stopped, and started again.

mod files;
mod killed;
mod moments;

use std::{fs, path::PathBuf};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{daemon::*, exercise::*, *};

/// A daemon that comes back at the same address.
struct Journaled {
    program: PathBuf,
    daemon: Option<Process>,
    listen: String,
    admin: String,
    flags: &'static [&'static str],
    site: TempDir,
}

impl Journaled {
    fn start(flags: &'static [&'static str]) -> Outcome<Self> {
        let listen = unused_loopback();
        let (program, site) = (PROGRAMS["rti-server"].clone(), TempDir::new()?);
        let mut this = Self { program, daemon: None, listen, admin: String::new(), flags, site };
        this.come_back().map(|()| this)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["--journal", "--data-dir=data", "--admin=127.0.0.1:0", "--listen"]);
        command.arg(&self.listen).args(self.flags).current_dir(&self.site);
        command
    }

    fn come_back(&mut self) -> Outcome {
        let log = fs::File::create(self.site.path().join("log"))?;
        let daemon = self.daemon.insert(Process::spawn(self.command().stderr(log))?);
        let Some(listen) = daemon.output.next() else { panic!("it has ended: {}", self.log()) };
        self.admin = daemon.read()?.replace("admin ", "");
        self.listen = listen?.replace("listen ", "");
        Ok(())
    }

    fn log(&self) -> String {
        fs::read_to_string(self.site.path().join("log")).unwrap()
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.daemon.as_ref().unwrap().child)
    }

    fn end(&mut self, signal: Signal) -> Outcome {
        kill_process(self.pid(), signal)?;
        let status = self.daemon.take().unwrap().child.wait()?;
        assert_eq!(status.success(), signal != Signal::KILL, "{}", self.log());
        Ok(())
    }

    fn restart(&mut self, signal: Signal) -> Outcome {
        self.end(signal).and_then(|()| self.come_back())
    }

    /// Kills it, stops it in order, and kills it again, so that its state goes through both a replay
    /// and a checkpoint.
    fn shake(&mut self) -> Outcome {
        [Signal::KILL, Signal::TERM, Signal::KILL].into_iter().try_for_each(|it| self.restart(it))
    }

    /// Why it does not start.
    fn refusal(&self) -> Outcome<String> {
        let output = self.command().output()?;
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]));
        Ok(String::from_utf8(output.stderr)?)
    }

    fn connect(&self, scheme: &str, name: &str) -> Outcome<Actor> {
        Ok(Actor::new(name, blocking::Federate::connect(format!("{scheme}://{}", self.listen))?))
    }

    fn member(&self, scheme: &str, name: &str) -> Outcome<Actor> {
        member(format!("{scheme}://{}", self.listen), "Exercise", name)
    }

    fn files(&self, extension: &str) -> Vec<PathBuf> {
        let all = fs::read_dir(self.site.path().join("data/journal")).unwrap();
        let paths = all.map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension() == Some(extension.as_ref())).collect()
    }

    fn rtictl(&self, args: &[&str]) -> Outcome<serde_json::Value> {
        rtictl(&self.admin, args)
    }
}

fn spec() -> FederationSpec {
    FederationSpec::new("Exercise").module(sample_module()).time_type(TimeType::Integer64)
}

/// On the Federate Protocol, expectations by name need an RTI in this process.
fn seen_vehicle(owner: &mut Actor, watcher: &mut Actor) -> Outcome<ObjectInstanceHandle> {
    owner.publish(VEHICLE, ["Position"]).and(watcher.subscribe(VEHICLE, ["Position"]))?;
    let vehicle = owner.register(VEHICLE)?;
    watcher.hears([like!(DiscoverObjectInstance { .. })]);
    Ok(vehicle)
}
