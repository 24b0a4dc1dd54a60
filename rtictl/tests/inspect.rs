//! `rtictl federations` and `rtictl federates`, run as processes against a daemon.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::process::Command;
use std::thread;
use std::time::Duration;

use federate_sdk::{FederationSpec, FomModule, blocking::Federate};
use rti_server::{AdminApi, Config, Rti};
use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(30);

struct Daemon {
    listen: SocketAddr,
    admin: SocketAddr,
    _running: (Rti, TempDir),
}

impl Daemon {
    fn start() -> Self {
        let data = tempfile::tempdir().unwrap();
        let rti = Rti::start(Config::new(data.path())).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let api = runtime.block_on(AdminApi::bind(([127, 0, 0, 1], 0).into())).unwrap();
        let (listen, admin) = (rti.listen("127.0.0.1:0").unwrap(), api.local_addr().unwrap());
        let serving = api.serve(rti.directory().clone());
        thread::spawn(move || runtime.block_on(serving));
        Self { listen, admin, _running: (rti, data) }
    }

    fn join(&self, federation: &str, name: &str) -> Federate {
        let spec =
            FederationSpec::new(federation).module(FomModule::new("empty", "<objectModel/>"));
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
    let daemon = Daemon::start();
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
        "HANDLE  NAME   TYPE  TIMING       TIME  REQUESTED  LOOKAHEAD  GALT  HELD\n\
         1       slow   tug   regulating   0     -          1.5        -     0\n\
         2       eager  tug   constrained  0     10         -          1.5   0\n"
    );
    let eager = &daemon.json(&["federates", "Harbour"])[1];
    assert_eq!([&eager["requested_time"], &eager["galt"]], [&json!(10.0), &json!(1.5)]);
}

#[test]
fn any_federation_name_can_be_asked_about() {
    let daemon = Daemon::start();
    for name in ["", ".", "..", "a/../b", "a b+c", "50%25&x=y#z?", "Übung 港", "-x", "a\nb"] {
        let _member = daemon.join(name, &format!("in {name}"));
        assert_eq!(daemon.json(&["federates", "--", name])[0]["name"], format!("in {name}"));
    }
}

#[test]
fn names_stay_text_and_columns_stay_aligned() {
    let daemon = Daemon::start();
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
fn a_failure_names_its_cause() {
    let fails = |admin, args: &[&str], cause| {
        let message = rtictl(admin, args).unwrap_err();
        assert!(message.contains(cause), "{message}");
    };
    let daemon = Daemon::start();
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
