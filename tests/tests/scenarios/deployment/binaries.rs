//! `rti-server` and `rtictl` together, as processes.

use serde_json::{Value, json};

use super::{daemon::*, *};
use crate::flow::run_many_federations;

impl Daemon {
    fn timed_member(&self, name: &str) -> Outcome<Actor> {
        let mut actor = self.member("Exercise", name)?;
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
    let site = tempfile::TempDir::new()?;
    let mut daemon = Daemon::start_in(site, |command| command.args(["--resume-grace", "1"]))?;
    let [mut a, _b] = [daemon.timed_member("a")?, daemon.timed_member("b")?];
    a.time_advance_request(10)?;
    daemon.process.child.kill()?;
    a.wait_for_grant(PATIENCE).fails_with(NotConnected);
    a.hears([like!(ConnectionLost { .. })]);
    Ok(())
}
