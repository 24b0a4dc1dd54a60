//! Runs the real program against an RTI on loopback.

use std::{
    net::SocketAddr,
    process::{Child, Command, Output, Stdio},
    time::{Duration, Instant},
};

use federate_sdk::{Callback, EmbeddedRti, blocking::Federate};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(60);

/// A run that goes on until something ends it.
const ENDLESS: &str = "pingpong --count 4000000000";

struct Rti {
    embedded: EmbeddedRti,
    address: SocketAddr,
}

impl Rti {
    fn start() -> Self {
        let embedded = EmbeddedRti::start().unwrap();
        Self { address: embedded.listen("127.0.0.1:0").unwrap(), embedded }
    }

    fn federations(&self) -> Vec<String> {
        let mut federate = Federate::connect(&self.embedded).unwrap();
        federate.list_federation_executions().unwrap();
        match federate.next_callback().unwrap() {
            Callback::ReportFederationExecutions { report } => {
                report.into_iter().map(|federation| federation.name).collect()
            }
            other => panic!("{other:?}"),
        }
    }

    /// Joins a run of `pingpong`, and returns once its pongs are flowing.
    fn gatecrash(&self) -> Federate {
        let deadline = Instant::now() + PATIENCE;
        let federation = loop {
            // No callback tells of a new federation.
            match self.federations().pop() {
                Some(name) => break name,
                None => assert!(Instant::now() < deadline, "no federation was created"),
            }
        };
        let mut guest = Federate::connect(&self.embedded).unwrap();
        guest.join_federation_execution("guest", "test", &federation).unwrap();
        let pong = guest.get_interaction_class_handle("Pong").unwrap();
        guest.subscribe_interaction_class(pong).unwrap();
        loop {
            match guest.next_callback_within(PATIENCE).unwrap().expect("a pong") {
                Callback::AnnounceSynchronizationPoint { label, .. } => {
                    guest.synchronization_point_achieved(label, true).unwrap();
                }
                Callback::ReceiveInteraction { .. } => break,
                _ => {}
            }
        }
        guest.unsubscribe_interaction_class(pong).unwrap();
        guest
    }
}

struct Run(Child);

impl Run {
    fn start(rti: SocketAddr, arguments: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rti-bench"));
        command.args(arguments.split(' ')).arg(format!("--rti={rti}"));
        Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// The federates share the run's standard error, so this returns only when all have ended.
    fn output(self) -> Output {
        self.0.wait_with_output().unwrap()
    }

    fn result(self, status: i32) -> Value {
        let output = self.output();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        assert!(output.stderr.is_empty(), "{output:?}");
        assert_eq!(str::from_utf8(&output.stdout).unwrap().lines().count(), 1);
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(result["ok"], status == 0);
        result
    }

    fn passes(self) -> Value {
        self.result(0)
    }

    fn fails_with(self, cause: &str) {
        let result = self.result(1);
        assert!(result["error"].as_str().unwrap().contains(cause), "{result}");
        assert_eq!(result.get("per_second"), None);
    }
}

#[test]
fn every_workload_does_its_work_through_both_interfaces() {
    let rti = Rti::start();
    for api in ["blocking", "async"] {
        for (workload, work, extras) in [
            ("updates --count 50 --size 65536", 50, &[][..]),
            ("updates --count 1 --size 16", 1, &[]),
            ("typed --count 50", 50, &[]),
            ("untyped --count 50", 50, &[]),
            ("fanout --count 50", 400, &[]),
            ("pingpong --count 50", 50, &["p50_us", "p99_us"]),
            ("lockstep --count 50 --federates 4", 50, &[]),
            ("events --count 50", 40, &[]),
            ("events --count 50 --federates 2 --seed 7", 46, &[]),
            ("latejoin --count 50", 50, &["discover_seconds"]),
            ("regions --count 2500", 2500, &[]),
            ("regions --count 500 --objects 9000", 500, &[]),
            ("avatars --count 2 --federates 30", 60, &["p50_us", "p99_us"]),
            ("federations --count 5 --federations 7", 35, &[]),
            ("queued --count 500", 500, &[]),
            ("joinstall --count 50", 50, &["p50_us", "p99_us"]),
            ("savestall --count 50", 50, &["p50_us", "p99_us"]),
            ("idle --count 10", 10, &[]),
        ] {
            let result = Run::start(rti.address, &format!("{workload} --api {api}")).passes();
            assert_eq!(result["work"], work, "{result}");
            assert!(result["per_second"].as_f64().unwrap() > 0.0, "{result}");
            for key in ["p50_us", "p99_us", "discover_seconds"] {
                assert_eq!(result[key].is_f64(), extras.contains(&key), "{result}");
            }
        }
    }
    assert!(rti.federations().is_empty());
}

#[test]
fn the_result_has_the_documented_keys() {
    let rti = Rti::start();
    let pid = std::process::id();
    let arguments = format!("fanout --federates 3 --count 5 --server-pid {pid} --label \"é\u{9b}");
    let mut result = Run::start(rti.address, &arguments).passes();
    let mut take = |key| result.as_object_mut().unwrap().remove(key).unwrap().as_f64().unwrap();
    assert!(take("seconds") >= 0.0 && take("per_second") > 0.0);
    assert!(take("us_per_item") > 0.0);
    if cfg!(target_os = "linux") {
        assert!(take("server_us_per_item") >= 0.0 && take("server_cores") <= take("cores"));
    }
    assert_eq!(take("server_peak_rss_kib") > 0.0, cfg!(target_os = "linux"));
    let rest = json!({
        "label": "\"é ", "workload": "fanout", "federates": 3, "count": 5, "size": 64,
        "window": 0, "evoke": "single", "ok": true, "work": 10,
    });
    assert_eq!(result, rest);
}

#[test]
fn wrong_usage_is_named_and_gives_status_2() {
    let rti = Rti::start();
    for (arguments, cause) in [
        ("sprint", "sprint"),
        ("updates --federates 3", "--federates must be 2"),
        ("events --federates 9", "--federates must be from 2 to 8"),
        ("updates --count 0", "--count"),
        ("updates --size 15", "--size"),
        ("updates --timeout 3601", "--timeout"),
        ("updates --api telepathy", "--api"),
    ] {
        let output = Run::start(rti.address, arguments).output();
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(str::from_utf8(&output.stderr).unwrap().contains(cause), "{output:?}");
        assert!(output.stdout.is_empty());
    }
}

#[test]
fn an_address_without_an_rti_fails_the_run() {
    // Bound, so that the port stays ours, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    Run::start(address, "fanout").fails_with(&format!("no RTI at {address}"));
}

#[test]
fn a_wrong_message_fails_the_run() {
    let out_of_sequence = [u64::MAX.to_ne_bytes(), 0_u64.to_ne_bytes()].concat();
    for (value, cause) in [
        (&out_of_sequence[..], "federate 1: expected message"),
        (b"short", "federate 1: a value has 5 bytes instead of 16"),
    ] {
        let rti = Rti::start();
        let run = Run::start(rti.address, &format!("{ENDLESS} --size 16"));
        let mut guest = rti.gatecrash();
        let ping = guest.get_interaction_class_handle("Ping").unwrap();
        let data = guest.get_parameter_handle(ping, "Data").unwrap();
        guest.publish_interaction_class(ping).unwrap();
        guest.send_interaction(ping, [(data, value)], "").unwrap();
        run.fails_with(cause);
    }
}

#[test]
fn a_run_that_takes_too_long_fails() {
    let rti = Rti::start();
    Run::start(rti.address, &format!("{ENDLESS} --timeout 1")).fails_with("timeout");
}

#[test]
fn losing_the_rti_fails_the_run() {
    let rti = Rti::start();
    let run = Run::start(rti.address, ENDLESS);
    drop(rti.gatecrash());
    drop(rti);
    run.fails_with("connection");
}

#[cfg(target_os = "linux")]
#[test]
fn a_federate_that_crashes_fails_the_run() {
    use rustix::process::{Pid, Signal, kill_process};

    let rti = Rti::start();
    let run = Run::start(rti.address, ENDLESS);
    let _guest = rti.gatecrash();
    let children = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", run.0.id()));
    let first = children.unwrap().split(' ').next().unwrap().parse().unwrap();
    kill_process(Pid::from_raw(first).unwrap(), Signal::KILL).unwrap();
    run.fails_with("federate 0 died");
}

#[test]
fn federates_end_when_the_supervisor_is_killed() {
    let rti = Rti::start();
    let mut run = Run::start(rti.address, ENDLESS);
    let _guest = rti.gatecrash();
    run.0.kill().unwrap();
    let (ended, end) = std::sync::mpsc::channel();
    std::thread::spawn(move || ended.send(run.output()));
    assert!(end.recv_timeout(PATIENCE).is_ok(), "a federate outlived the supervisor");
}
