//! `rti-server` and `rtictl` together, as processes.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::flow::run_many_federations;

/// The workspace's programs, by name. Cargo gives a test only those of its own package.
static PROGRAMS: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    // With `--examples`, features resolve as for `cargo test --workspace`, whose build then serves.
    cargo.args(["build", "--workspace", "--bin=rti-server", "--bin=rtictl", "--examples"]);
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

struct Daemon {
    process: Process,
    listen: String,
    admin: String,
    _data: TempDir,
}

impl Daemon {
    fn start() -> Outcome<Self> {
        let data = TempDir::new()?;
        let mut command = Command::new(&PROGRAMS["rti-server"]);
        command.args(["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--data-dir"]);
        let mut process = Process::spawn(command.arg(data.path()).stderr(Stdio::null()))?;
        let (listen, admin) =
            (process.read()?.replace("listen ", ""), process.read()?.replace("admin ", ""));
        Ok(Self { process, listen, admin, _data: data })
    }

    fn timed_member(&self, name: &str) -> Outcome<Actor> {
        let spec = FederationSpec::new("Exercise").module(sample_module());
        let mut actor = Actor::new(name, blocking::Federate::connect(&self.listen)?);
        actor.create_or_join(&spec.time_type(TimeType::Integer64), name, "actor")?;
        actor.become_regulating(2, PATIENCE)?;
        actor.become_constrained(PATIENCE)?;
        Ok(actor)
    }

    /// These fields of each row that `rtictl` reports.
    fn report(&self, command: &[&str], fields: &[&str]) -> Outcome<Value> {
        let mut rtictl = Command::new(&PROGRAMS["rtictl"]);
        let output = rtictl.args(["--admin", &self.admin]).args(command).arg("--json").output()?;
        assert!(output.status.success(), "{output:?}");
        let rows: Vec<Value> = serde_json::from_slice(&output.stdout)?;
        Ok(rows
            .iter()
            .map(|row| Value::from_iter(fields.iter().map(|&it| row[it].clone())))
            .collect())
    }
}

#[test]
fn an_operator_sees_a_federation_and_who_holds_it_back() -> Outcome {
    let daemon = Daemon::start()?;
    let federations = || daemon.report(&["federations"], &["name", "federates", "objects"]);
    let times =
        || daemon.report(&["federates", "Exercise"], &["name", "time", "requested_time", "galt"]);
    assert_eq!(federations()?, json!([]));

    let [mut a, mut b] = [daemon.timed_member("a")?, daemon.timed_member("b")?];
    let vehicle = watched_vehicle(&mut b, &mut a)?;
    b.update_at(4, vehicle, [("Position", "p")])?;
    a.time_advance_request(10)?;
    assert_eq!(federations()?, json!([["Exercise", 2, 1]]));
    assert_eq!(times()?, json!([["a", 0, 10, 2], ["b", 0, null, 12]]));

    b.time_advance_request(9)?;
    a.hears([reflection(vehicle, [("Position", "p")]).at(4), grant(10)]);
    b.abort();
    assert_eq!(times()?, json!([["a", 10, null, null]]));

    a.resign_federation_execution(NoAction)?;
    a.destroy_federation_execution("Exercise")?;
    assert_eq!(federations()?, json!([]));
    Ok(())
}

#[test]
fn the_daemon_runs_many_federations_on_its_threads() -> Outcome {
    let daemon = Daemon::start()?;
    run_many_federations(&Address::from(&daemon.listen));
    Ok(())
}

#[test]
fn a_waiting_federate_learns_that_the_daemon_has_been_killed() -> Outcome {
    let mut daemon = Daemon::start()?;
    let [mut a, _b] = [daemon.timed_member("a")?, daemon.timed_member("b")?];
    a.time_advance_request(10)?;
    daemon.process.child.kill()?;
    a.wait_for_grant(PATIENCE).fails_with(NotConnected);
    a.hears([like!(ConnectionLost { .. })]);
    Ok(())
}
