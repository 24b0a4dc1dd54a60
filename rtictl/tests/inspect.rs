//! The commands that look into a daemon, run as processes against one.

mod daemon;

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::process::Command;
use std::thread;
use std::time::Duration;

use federate_sdk::{FederationSpec, FomModule, blocking::Federate};
use serde_json::{Value, json};

use self::daemon::Daemon;

const PATIENCE: Duration = Duration::from_secs(30);

const MODEL: &str = "<objectModel>
    <objects><objectClass><name>HLAobjectRoot</name><objectClass>
        <name>Ship</name>
        <dimensions><dimension>Quay</dimension></dimensions>
        <attribute>
            <name>Course</name><dataType>HLAopaqueData</dataType>
            <transportation>HLAreliable</transportation><order>Receive</order>
        </attribute>
    </objectClass></objectClass></objects>
    <dimensions><dimension><name>Quay</name><upperBound>10</upperBound></dimension></dimensions>
</objectModel>";

impl Daemon {
    fn join(&self, federation: &str, name: &str) -> Federate {
        let spec = FederationSpec::new(federation).module(FomModule::new("harbour", MODEL));
        let mut federate = Federate::connect(self.listen).unwrap();
        federate.create_or_join(&spec, name, "tug").unwrap();
        federate
    }

    fn says(&self, args: &[&str]) -> String {
        rtictl(self.admin, args).unwrap()
    }

    fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.says(&[&["--json"], args].concat())).unwrap()
    }
}

/// What it printed, or its message if it ended with status 1.
fn rtictl(admin: SocketAddr, args: &[&str]) -> Result<String, String> {
    // A request that went to this proxy would never be answered.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_rtictl"))
        .env("ALL_PROXY", format!("http://{}", proxy.local_addr().unwrap()))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy")
        .arg(format!("--admin={admin}"))
        .args(args)
        .output()
        .unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

#[test]
fn the_tables_show_who_waits_for_whom() {
    let daemon = Daemon::empty();
    assert_eq!(daemon.says(&["federations"]), "no federation is running\n");
    let [mut slow, mut eager] = ["slow", "eager"].map(|name| daemon.join("Harbour", name));
    slow.become_regulating(1.5, PATIENCE).unwrap();
    eager.become_constrained(PATIENCE).unwrap();
    eager.time_advance_request(10.0).unwrap();
    eager.flush().unwrap();

    assert_eq!(
        daemon.says(&["federations"]),
        "NAME     FEDERATES  OBJECTS  TIME TYPE\n\
         Harbour  2          0        HLAfloat64Time\n"
    );
    assert_eq!(
        daemon.says(&["federates", "Harbour"]),
        "HANDLE  NAME   TYPE  TIMING       TIME  REQUESTED  LOOKAHEAD  GALT  HELD  SENT/S  RECEIVED/S  LINK\n\
         1       slow   tug   regulating   0     -          1.5        -     0     0       0           up\n\
         2       eager  tug   constrained  0     10         -          1.5   0     0       0           up\n"
    );
    let eager = &daemon.json(&["federates", "Harbour"])[1];
    assert_eq!([&eager["requested_time"], &eager["galt"]], [&json!(10.0), &json!(1.5)]);

    let cause =
        " s for time 10: slow stands at 0 with lookahead 1.5 and has asked for no advance\n";
    let (why, top) = (daemon.says(&["why", "Harbour"]), daemon.says(&["top", "Harbour"]));
    assert!(why.starts_with("eager has waited ") && why.ends_with(cause), "{why}");
    assert!(top.contains("\n2       eager  tug ") && top.ends_with(cause), "{top}");
    let why = daemon.json(&["why", "Harbour"]);
    let [seconds, explanation] = ["seconds", "explanation"].map(|key| &why["waits"][0][key]);
    assert!(seconds.is_f64() && explanation.is_string());
    let wait = json!({
        "kind": "time", "waiting": ["eager"], "blocked_by": ["slow"], "seconds": seconds, "explanation": explanation,
    });
    assert_eq!(why, json!({ "waits": [wait] }));

    slow.time_advance_request(10.0).unwrap();
    slow.flush().unwrap();
    assert_eq!(daemon.says(&["why", "Harbour"]), "nobody is waiting\n");
}

#[test]
fn each_list_has_a_table() -> federate_sdk::Result<()> {
    let daemon = Daemon::empty();
    let [mut tug, mut pilot] = ["tug", "pilot"].map(|name| daemon.join("Harbour", name));
    let ship = tug.get_object_class_handle("Ship")?;
    let (course, quay) =
        (tug.get_attribute_handle(ship, "Course")?, tug.get_dimension_handle("Quay")?);
    let [here, there] = [(&mut tug, 0..2), (&mut pilot, 5..9)].map(|(federate, range)| {
        let region = federate.create_region([quay]).unwrap();
        federate.set_range_bounds(region, quay, range).unwrap();
        federate.commit_region_modifications([region]).map(|()| region).unwrap()
    });
    tug.publish_object_class_attributes(ship, [course])?;
    pilot.subscribe_object_class_attributes_with_regions(ship, [([course], [there])], true)?;
    for _ in 0..3 {
        tug.register_object_instance_with_regions(ship, [([course], [here])])?;
    }
    tug.register_federation_synchronization_point("moored", "")?;
    tug.get_federate_handle("nobody").unwrap_err();
    tug.request_federation_save("noon")?;

    for (args, printed) in [
        (
            "flows Harbour",
            "CLASS  FEDERATE  ROLE                    MESSAGES  ATTRIBUTES\n\
             Ship   tug       publishes               0         Course\n\
             Ship   pilot     subscribes in 1 region  0         Course\n",
        ),
        (
            "objects Harbour --class Ship --offset 1 --limit 1",
            "NAME          CLASS  OWNERS  KNOWN BY  REGIONS\n\
             HLAobject1-2  Ship   tug     tug       (Quay 0..2)\n\
             2 to 2 of 3; --offset shows others\n",
        ),
        ("objects Harbour --name dinghy", "no objects\n"),
        (
            "regions Harbour",
            "HANDLE  FEDERATE  RANGES     OBJECTS  SUBSCRIPTIONS\n\
             1-1     tug       Quay 0..2  3        -\n\
             2-1     pilot     Quay 5..9  0        Ship\n",
        ),
        ("sync-points Harbour", "LABEL   ACHIEVED BY  AWAITED\nmoored  -            tug, pilot\n"),
        (
            "saves Harbour",
            "SAVING  TIME  NOT TOLD  WORKING     DONE\n\
             noon    -     -         tug, pilot  -\n\nno save is on disk\n",
        ),
        (
            "why Harbour --federate pilot --class Ship",
            "the regions do not overlap: pilot subscribes in (Quay 5..9), but tug updates HLAobject1-1 in (Quay 0..2)\n",
        ),
    ] {
        assert_eq!(daemon.says(&Vec::from_iter(args.split(' '))), printed);
    }
    let federates = daemon.says(&["federates", "Harbour"]);
    assert!(federates.contains("\n\ntug got NameNotFound from "), "{federates}");
    assert!(daemon.says(&["completions", "bash"]).contains("sync-points"));
    Ok(())
}

#[test]
fn monitoring_sees_who_blocks_whatever_its_name() {
    let daemon = Daemon::empty();
    let [mut slow, mut eager] = ["a\"}\\\nb", "eager"].map(|name| daemon.join("Harbour", name));
    slow.become_regulating(1.5, PATIENCE).unwrap();
    eager.become_constrained(PATIENCE).unwrap();
    eager.time_advance_request(10.0).unwrap();
    eager.flush().unwrap();
    let get = |path| {
        let request = ureq::get(format!("http://{}/{path}", daemon.admin)).config().proxy(None);
        request.build().call().unwrap().body_mut().read_to_string().unwrap()
    };
    let metrics = get("metrics");
    let value = |sample: &str| -> f64 {
        metrics
            .lines()
            .find_map(|line| line.strip_prefix(sample))
            .expect(&metrics)
            .trim()
            .parse()
            .unwrap()
    };
    let slow = r#"{federation="Harbour",federate="a\"}\\\nb"}"#;
    assert_eq!(value(&format!("partita_federate_lookahead{slow}")), 1.5);
    let waited = value(r#"partita_wait_seconds{federation="Harbour",kind="time"}"#);
    assert!(waited > 0.0 && waited == value(&format!("partita_federate_blocking_seconds{slow}")));
    assert!(metrics.contains("# TYPE partita_federate_sent_total counter\n"));
    assert_eq!(serde_json::from_str::<Value>(&get("health")).unwrap()["status"], "ok");

    assert_eq!(daemon.says(&["why", "Harbour"]).lines().count(), 1);
}

#[test]
fn any_federation_name_can_be_asked_about() {
    let daemon = Daemon::empty();
    for name in ["", ".", "..", "a/../b", "a b+c", "50%25&x=y#z?", "Übung 港", "-x", "a\nb"] {
        let _member = daemon.join(name, &format!("in {name}"));
        assert_eq!(daemon.json(&["federates", "--", name])[0]["name"], format!("in {name}"));
    }
}

#[test]
fn names_stay_text_and_columns_stay_aligned() {
    let daemon = Daemon::empty();
    let names = ["", "\x1b[2J\t\n", "O'Hare", "\u{9b}\u{202e}", "港港"];
    let _members = names.map(|name| daemon.join(name, "a"));
    assert_eq!(
        daemon.says(&["federations"]),
        r#"NAME            FEDERATES  OBJECTS  TIME TYPE
""              1          0        HLAfloat64Time
\u{1b}[2J\t\n   1          0        HLAfloat64Time
O'Hare          1          0        HLAfloat64Time
\u{9b}\u{202e}  1          0        HLAfloat64Time
港港            1          0        HLAfloat64Time
"#
    );
    assert!(!daemon.says(&["federations", "--json"]).contains(['\x1b', '\u{9b}']));
    assert_eq!(daemon.json(&["federations"])[3]["name"], names[3]);
}

#[test]
fn no_command_lets_a_federates_text_through_to_the_terminal() -> federate_sdk::Result<()> {
    const SLY: &str = "\x1b[2J\u{9b}\r";
    let daemon = Daemon::empty();
    let (mut sly, mut eager) = (daemon.join(SLY, SLY), daemon.join(SLY, "eager"));
    let ship = sly.get_object_class_handle("Ship")?;
    let course = sly.get_attribute_handle(ship, "Course")?;
    sly.publish_object_class_attributes(ship, [course])?;
    eager.subscribe_object_class_attributes(ship, [course])?;
    sly.reserve_object_instance_name(SLY)?;
    sly.register_object_instance_with_name(ship, SLY)?;
    sly.create_region([sly.object_model().unwrap().dimension_handle("Quay").unwrap()])?;
    sly.register_federation_synchronization_point(SLY, "")?;
    sly.get_federate_handle(format!("{SLY}?")).unwrap_err();
    sly.request_federation_save(SLY)?;

    let silence = ["why", "--federate=eager", "--class=Ship"];
    let plain = ["why", "top", "federates", "flows", "objects", "regions", "sync-points", "saves"];
    for command in plain.chunks(1).chain([&silence[..]]) {
        for (json, escape) in [(&[][..], r"\u{1b}"), (&["--json"], r"\u001b")] {
            let said = daemon.says(&[command, &[SLY], json].concat());
            assert!(said.contains(escape) && !said.contains(['\x1b', '\u{9b}', '\r']), "{said:?}");
        }
    }
    Ok(())
}

#[test]
fn a_failure_names_its_cause() {
    let fails = |admin, args: &[&str], cause| {
        let message = rtictl(admin, args).unwrap_err();
        assert!(message.contains(cause), "{message}");
    };
    let daemon = Daemon::empty();
    fails(daemon.admin, &["federates", "Port"], "no federation called \"Port\" is running");
    fails(daemon.listen, &["federations"], "the port for federates");

    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    fails(silent.local_addr().unwrap(), &["federations", "--timeout=1"], "within 1 s");

    // Bound, so that nobody else gets the port, but not listening.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    fails(closed.local_addr().unwrap(), &["federations"], "start rti-server");

    let website = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = website.local_addr().unwrap();
    thread::spawn(move || {
        let (mut socket, _) = website.accept().unwrap();
        BufReader::new(&socket).lines().map(Result::unwrap).find(String::is_empty);
        socket.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>").unwrap();
    });
    fails(address, &["federations"], "is not the admin API");
}
