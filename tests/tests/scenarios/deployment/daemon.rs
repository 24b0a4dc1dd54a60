//! `rti-server` as a child process.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use serde_json::Value;
use tempfile::TempDir;

use super::*;

/// The workspace's programs, by name. Cargo gives a test only those of its own package.
pub static PROGRAMS: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    // With `--examples`, features resolve as for `cargo test --workspace`, whose build then serves.
    cargo.args(["build", "--workspace", "--bin=rti-server", "--bin=rtictl", "--examples"]);
    cargo.arg("--bin=cosimulation");
    cargo.args(["--message-format=json-render-diagnostics", "--target-dir"]);
    cargo.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    let built = cargo.args((!cfg!(debug_assertions)).then_some("--release")).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let program = |message: Value| {
        Some((message["target"]["name"].as_str()?.into(), message["executable"].as_str()?.into()))
    };
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter();
    messages.map(Result::unwrap).filter_map(program).collect()
});

/// For a daemon that must get its port again. At the usual address another test could take it.
#[cfg(target_os = "linux")]
pub fn unused_loopback() -> String {
    format!("127.{}.{}.1:0", fastrand::u8(1..), fastrand::u8(..))
}

/// A copy of the daemon in `folder` that passes for another build.
#[cfg(target_os = "linux")]
pub fn another_build(folder: &Path) -> Outcome<PathBuf> {
    // Through another process, because this one's children would keep the file open for writing.
    let (copy, other) = (r#"cp "$0" "$1" && echo >> "$1""#, folder.join("other"));
    let mut shell = Command::new("sh");
    assert!(shell.args(["-c", copy]).args([&PROGRAMS["rti-server"], &other]).status()?.success());
    Ok(other)
}

pub struct Daemon {
    pub process: Process,
    pub listen: String,
    pub admin: String,
    /// Its working folder, which holds the data folder `data`.
    pub site: TempDir,
}

impl Daemon {
    pub fn start() -> Outcome<Self> {
        Self::start_in(TempDir::new()?, |command| command)
    }

    pub fn start_in(
        site: TempDir,
        adjust: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Outcome<Self> {
        Self::start_at(site, "127.0.0.1:0", adjust)
    }

    pub fn start_at(
        site: TempDir,
        listen: &str,
        adjust: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Outcome<Self> {
        Self::run(&PROGRAMS["rti-server"], site, listen, adjust)
    }

    pub fn run(
        program: &Path,
        site: TempDir,
        listen: &str,
        adjust: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Outcome<Self> {
        let mut command = Command::new(program);
        command.args(["--listen", listen, "--admin", "127.0.0.1:0", "--data-dir", "data"]);
        let mut process = Process::spawn(adjust(command.current_dir(&site).stderr(Stdio::null())))?;
        let (listen, admin) =
            (process.read()?.replace("listen ", ""), process.read()?.replace("admin ", ""));
        Ok(Self { process, listen, admin, site })
    }

    /// Kills it, and starts another on the same data folder.
    pub fn restart(self) -> Outcome<Self> {
        drop(self.process);
        Self::start_in(self.site, |command| command)
    }

    pub fn member(&self, federation: &str, name: &str) -> Outcome<Actor> {
        member(&self.listen, federation, name)
    }
}

/// A member of a federation of the sample module, with integer time.
pub fn member(rti: impl Into<Address>, federation: &str, name: &str) -> Outcome<Actor> {
    let spec = FederationSpec::new(federation).module(sample_module());
    let mut actor = Actor::new(name, blocking::Federate::connect(rti)?);
    actor.create_or_join(&spec.time_type(TimeType::Integer64), name, "actor")?;
    Ok(actor)
}

/// What a command that must succeed prints as JSON.
#[cfg(target_os = "linux")]
pub fn rtictl(admin: &str, args: &[&str]) -> Outcome<Value> {
    let mut rtictl = Command::new(&PROGRAMS["rtictl"]);
    let output = rtictl.args(["--admin", admin, "--json"]).args(args).output()?;
    assert!(output.status.success(), "{output:?}");
    Ok(serde_json::from_slice(&output.stdout)?)
}
