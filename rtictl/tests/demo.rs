//! `rtictl demo`, run as a process.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

/// What it printed, or its message if it ended with status 1. Either way it must leave no file.
fn demo(args: &[&str], rpr: Option<&Path>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_rtictl"));
    command.arg("demo").args(args).current_dir(&folder).env("TMPDIR", folder.path());
    if let Some(rpr) = rpr {
        command.arg("--rpr").arg(rpr);
    }
    let output = command.output().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

/// The times follow from the flight plans. ALPHA crosses the 35 km circle at 51.9 s and 331.4 s.
/// The radar sees that at the next report of any aircraft, and answers 1 s later. Each reports after
/// its first step and every 20 s from then on, which for ALPHA starts afresh with its climb, at 172 s.
fn assert_outcome(rpr: Option<&Path>, model: &str) {
    let summary: Value = serde_json::from_str(&demo(&["--json"], rpr).unwrap()).unwrap();
    assert_eq!([&summary["ok"], &summary["model"]], [&json!(true), &json!(model)]);
    assert_eq!(summary["reports"], 3 * 400 / 20 + 1);
    let calls = [
        (45, "BRAVO", "contact"),
        (65, "ALPHA", "contact"),
        (65, "CHARLIE", "contact"),
        (165, "ALPHA", "climb"),
        (333, "ALPHA", "leaving"),
        (351, "CHARLIE", "leaving"),
        (371, "BRAVO", "leaving"),
    ];
    let call = |(time, flight, phrase)| json!({ "time": time, "flight": flight, "phrase": phrase });
    assert_eq!(summary["calls"], json!(calls.map(call)));
}

/// With `--watch` it goes on through whatever an operator does, and Ctrl-C ends it cleanly.
fn assert_watchable(rpr: Option<&Path>) {
    /// Ends the demo if the test fails.
    struct Running(std::process::Child);
    impl Drop for Running {
        fn drop(&mut self) {
            let _ = (self.0.kill(), self.0.wait());
        }
    }
    let (folder, program) = (tempfile::tempdir().unwrap(), env!("CARGO_BIN_EXE_rtictl"));
    let mut command = Command::new(program);
    command.args(["demo", "--watch", "--json", "--admin=127.0.0.1:0"]).env("TMPDIR", folder.path());
    command.args(rpr.into_iter().flat_map(|rpr| [Path::new("--rpr"), rpr]));
    let mut demo = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    let printed = serde_json::Deserializer::from_reader(demo.0.stdout.take().unwrap());
    let printed: Value = printed.into_iter().next().unwrap().unwrap();
    let admin = printed["admin"].as_str().unwrap();
    assert_eq!(printed["console"], format!("http://{admin}/"));

    let ask = |verb, args: &[&str]| {
        let common = [verb, "AirTraffic", "--json", "--timeout=60", "--admin", admin];
        let output = Command::new(program).args(common).args(args).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let reach = |members, time| {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let all = ask("federates", &[]);
            let there =
                all.as_array().unwrap().iter().filter(|it| it["time"].as_f64() >= Some(time));
            if there.count() == members {
                break;
            }
            assert!(Instant::now() < deadline, "{all}");
        }
    };
    reach(5, 1.0);
    ask("save", &["early"]);
    ask("send", &[if rpr.is_some() { "Comment" } else { "RadioCall" }]);
    ask("pace", &["400"]);
    for _ in 0..2 {
        reach(5, 420.0);
        ask("restore", &["early", "--yes"]);
    }
    ask("evict", &["CHARLIE", "--yes"]);
    ask("pace", &["--off"]);
    reach(4, 3000.0);

    kill_process(Pid::from_child(&demo.0), Signal::INT).unwrap();
    assert!(demo.0.wait().unwrap().success());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

fn assert_refused(rpr: &Path, cause: &str) {
    let message = demo(&[], Some(rpr)).unwrap_err();
    assert!(message.contains("as the RPR FOM 2.0") && message.contains(cause), "{message}");
}

#[test]
fn the_radar_makes_its_calls_at_the_right_times() {
    assert_outcome(None, "the built-in FOM");
}

#[test]
fn the_output_is_plain_text_that_fits_a_terminal() {
    let text = demo(&[], None).unwrap();
    assert!(text.contains("9000 to 9600 m") && text.contains("aaAA"), "{text}");
    assert!(text.contains("61 reports stood for 220 positions"), "{text}");
    assert!(text.lines().last().unwrap().starts_with("ok: all 61 reports"), "{text}");
    let fits = |line: &str| line.len() <= 80 && line.bytes().all(|b| matches!(b, b' '..=b'~'));
    assert!(text.lines().all(fits), "{text}");
}

#[test]
fn it_can_be_watched_and_steered() {
    assert_watchable(None);
}

#[test]
fn watching_at_an_address_in_use_names_a_way_out() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let message = demo(&["--watch", "--admin", &taken.local_addr().unwrap().to_string()], None);
    assert!(message.unwrap_err().contains("--admin 127.0.0.1:0 picks a free port"));
}

#[test]
fn a_folder_without_the_rpr_fom_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    assert_refused(&folder.path().join("absent"), "absent");
    write("._hidden.xml", "\0");
    assert_refused(folder.path(), "no .xml file");
    write("Other.XML", "<objectModel/>");
    assert_refused(folder.path(), "do not define the datatype");
    write("broken.xml", "<objectModel>\n</objects>");
    assert_refused(folder.path(), "broken.xml:2");
}

#[test]
#[ignore = "needs the published object models, in the folder that PARTITA_MODELS names"]
fn it_runs_on_the_rpr_fom_2_and_refuses_version_3() {
    let models = PathBuf::from(env::var_os("PARTITA_MODELS").expect("PARTITA_MODELS is not set"));
    assert_outcome(Some(&models.join("rpr2-modules")), "the RPR FOM 2.0");
    assert_watchable(Some(&models.join("rpr2-modules")));
    assert_refused(&models.join("rpr3-modules"), "another version");
}
