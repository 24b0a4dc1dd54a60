//! Steering with `rtictl`, through a daemon that has a token.

use std::fs;

use super::{daemon::*, *};
use crate::saves::*;

struct Operator(Daemon);

impl Operator {
    fn start() -> Outcome<Self> {
        let site = tempfile::tempdir()?;
        fs::write(site.path().join("token"), "0123456789abcdef\n")?;
        fs::write(site.path().join("sample.xml"), sample_module().content)?;
        Daemon::start_in(site, |it| it.args(["--admin-token-file", "token"])).map(Self)
    }

    /// What it prints, or its complaint if it ends with status 1.
    fn run(&self, line: &str) -> std::result::Result<String, String> {
        let output = Command::new(&PROGRAMS["rtictl"])
            .args(["--admin", &self.0.admin, "--token-file", "token"])
            .args(line.split(' '))
            .current_dir(&self.0.site)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        match output.status.code() {
            Some(0) => Ok(text(&output.stdout)),
            Some(1) => Err(text(&output.stderr)),
            _ => panic!("{output:?}"),
        }
    }

    #[track_caller]
    fn says(&self, line: &str, expected: &str) {
        assert_eq!(self.run(line).as_deref(), Ok(expected));
    }

    #[track_caller]
    fn refuses(&self, line: &str, cause: &str) {
        let complaint = self.run(line).unwrap_err();
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[test]
fn a_federation_is_steered_from_its_creation_to_its_end() -> Outcome {
    let operator = Operator::start()?;
    operator.refuses("pause Drill", "no federation called \"Drill\"");
    operator.says("create Drill sample.xml --integer-time", "created");
    operator.refuses("create Drill sample.xml", "is running");
    operator.says("pause Drill", "logical time is paused");

    let (mut a, mut b) = (operator.0.member("Drill", "a")?, operator.0.member("Drill", "b")?);
    a.subscribe_interaction("Note")?;
    operator.says(r#"send Drill Note {"Data":""}"#, "sent to a");
    operator.says("send Drill Ping", "sent, but nobody subscribes to it");
    operator.refuses("send Drill Note [", "not a JSON object");
    a.hears([interaction("Note")]);

    a.time_advance_request(7)?;
    operator.says("break Drill 5", "logical time runs to 5; held: a");
    operator.says("step Drill", "logical time runs to 7");
    a.hears([grant(7)]);
    operator.says("pace Drill 0.5", "logical time runs to 7 at 0.5 a second");
    operator.says("resume Drill", "logical time runs at 0.5 a second");
    operator.says("pace Drill --off", "logical time runs");

    operator.refuses("restore Drill none --yes", "no save");
    operator.refuses("evict Drill b", "confirm that with --yes");
    b.hears_nothing();
    operator.says("evict Drill b --yes --reason late", "evicted");
    assert_eq!(b.next_callback()?, FederateResigned { reason: "late".into() });
    operator.refuses("destroy Drill --yes", "\"a\" must resign");
    operator.says("destroy Drill --yes --evict", "destroyed");

    fs::write(operator.0.site.path().join("token"), "0123456789abcdeg")?;
    operator.refuses("federations", "token is missing or wrong");
    Ok(())
}

#[test]
fn a_save_is_waited_for_replaced_only_when_asked_and_given_up_if_it_hangs() -> Outcome {
    let operator = Operator::start()?;
    let mut a = operator.0.member("Drill", "a")?;
    std::thread::scope(|scope| {
        scope.spawn(|| operator.says("save Drill noon", "saved"));
        a.hears([told_to_save("noon")]);
        do_their_part([&mut a])
    })?;
    a.hears([saved()]);
    assert!(operator.run("saves Drill").unwrap().contains("noon"));
    operator.refuses("save Drill noon", "would replace the save \"noon\"");
    operator.refuses("restore Drill noon", "confirm that with --yes");
    a.hears_nothing();

    operator.refuses("save Drill noon --yes --timeout 1", "`rtictl abort`");
    operator.says("abort Drill", "aborted");
    assert!(matches!(a.heard()[..], [InitiateFederateSave { .. }, FederationNotSaved { .. }]));

    std::thread::scope(|scope| {
        scope.spawn(|| operator.says("restore Drill noon --yes", "restored"));
        while !matches!(a.next_callback()?, InitiateFederateRestore { .. }) {}
        a.federate_restore_complete()
    })?;
    Ok(())
}
