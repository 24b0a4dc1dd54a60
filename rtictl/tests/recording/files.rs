//! What `record` writes, and what `export` makes of it.

use std::{collections::BTreeMap, env, fs, io::Cursor};

use federate_sdk::ResignAction;
use serde_json::json;

use crate::{harbour::*, *};

fn recorded_exercise(daemon: &Daemon) -> PathBuf {
    let (recorder, file) = daemon.record();
    exercise(daemon).unwrap();
    daemon.destroy();
    assert!(outcome(recorder).unwrap().0.starts_with("recorded 13 messages"));
    file
}

#[test]
fn a_recording_has_everything_though_nobody_subscribes_and_so_has_one_in_the_first_format() {
    let daemon = Daemon::start();
    let (lines, warnings) = export(recorded_exercise(&daemon), &["--json"]).unwrap();
    let all = entries(&lines);
    let kinds = Vec::from_iter(all.iter().map(|entry| entry["kind"].as_str().unwrap()));
    assert_eq!(
        kinds.join(" "),
        "model join join register update update update update update interaction retract advance \
         update update interaction update update interaction announce achieve synchronized resign \
         delete resign"
    );
    assert_eq!(
        all[13],
        json!({
            "kind": "update", "federate": "skipper", "class": "Vessel.Tug", "object": "Anna",
            "time": 5.0, "order": "TimeStamp", "transportation": "HLAreliable",
            "regions": [{"Basin": [5, 20]}], "values": {"Position": {"X": 7.0, "Y": 8.0}},
        })
    );
    assert_eq!((&all[6]["values"]["Cargo"], &all[6]["tag"]), (&json!(HOSTILE), &json!("6c6f6164")));
    assert_eq!(all[7]["values"]["Position"]["#bytes"], "010203");
    assert_eq!(all[16]["transportation"], "HLAbestEffort");
    assert_eq!((all, warnings), (entries(&export(FORMAT_1, &["--json"]).unwrap().0), "".into()));
}

#[test]
fn in_csv_text_stays_text_and_numbers_stay_numbers() {
    let (csv, _) =
        export(FORMAT_1, &["--class=Vessel", "--kind=update", "--federate=skipper"]).unwrap();
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap);
    let cells = Vec::from_iter(rows.map(|row| format!("{}|{}|{}", &row[2], &row[7], &row[8])));
    assert_eq!(cells[2..4], ["|Cargo|'=1+1\\u{1b}[2J", "|Position.#bytes|0x010203"]);
    assert_eq!(cells[5..7], ["2|Position.X|-1.5", "2|Position.Y|2.0"]);
    assert_eq!(cells.len(), 11);
    assert!(export(FORMAT_1, &["--class=Tugg"]).unwrap().1.contains("is not in the FOM"));
}

#[test]
fn a_file_is_replaced_only_when_asked_and_none_is_made_for_no_federation() {
    let daemon = Daemon::empty();
    let file = daemon.data.path().join("precious");
    let record = |more: &[&str]| {
        outcome(daemon.spawn(&[&["record", NAME, file.to_str().unwrap()], more].concat()))
            .unwrap_err()
    };
    assert!(record(&[]).contains("no federation called") && !file.exists());
    fs::write(&file, "precious").unwrap();
    assert!(record(&[]).contains("--force"));
    assert!(record(&["--force"]).contains("no federation called"));
    assert_eq!(fs::read(&file).unwrap(), b"precious");
}

#[test]
fn a_cut_or_damaged_file_gives_an_error_or_a_true_beginning_with_a_warning() {
    let (whole, file) = (fs::read(FORMAT_1).unwrap(), tempfile::NamedTempFile::new().unwrap());
    let (all, mut partial) = (export(FORMAT_1, &["--json"]).unwrap().0, 0);
    for at in (0..whole.len()).step_by(whole.len() / 40) {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x7f;
        for bytes in [&whole[..at], &damaged] {
            fs::write(&file, bytes).unwrap();
            match export(&file, &["--json"]) {
                Ok((lines, warning)) if lines != all => {
                    assert!(all.starts_with(&lines) && warning.contains("only the first part"));
                    partial += 1;
                }
                Ok(_) => {}
                Err(message) => assert!(message.contains("cannot read"), "{message}"),
            }
        }
    }
    assert!(partial > 0);
}

#[test]
fn foreign_and_newer_files_are_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mcap = |key: &str, version: &str| {
        let mut writer = mcap::Writer::new(Cursor::new(Vec::new())).unwrap();
        let about = BTreeMap::from([(key.into(), version.into())]);
        writer.add_channel(0, "hla", "msgpack", &about).unwrap();
        writer.finish().unwrap();
        writer.into_inner().into_inner()
    };
    for (bytes, cause) in [
        (b"wall,kind,federate\n".into(), "not an MCAP file"),
        (mcap("robot", "1"), "not one from `rtictl record`"),
        (mcap("partita.format", "2"), "use a newer one"),
    ] {
        fs::write(&file, bytes).unwrap();
        let message = export(&file, &[]).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[cfg(unix)]
mod signals {
    use std::{sync::mpsc, time::Instant};

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    fn signal(child: &Child, signal: Signal) {
        kill_process(Pid::from_child(child), signal).unwrap();
    }

    #[test]
    fn all_that_was_sent_before_a_signal_is_in_the_file() {
        for stop in [Signal::INT, Signal::TERM] {
            let daemon = Daemon::start();
            let (recorder, file) = daemon.record();
            exercise(&daemon).unwrap();
            signal(&recorder, stop);
            assert!(outcome(recorder).unwrap().0.starts_with("recorded 13 messages"));
            assert_eq!(export(file, &[]).unwrap().1, "");
        }
    }

    /// Suspends the recorder, and sends until that holds up the sender. `then` must free it.
    fn flood(daemon: &Daemon, recorder: &Child, then: Signal) {
        let mut member = Member::join(daemon, &spec(), "skipper").unwrap();
        let anna = member.register("Anna").unwrap();
        signal(recorder, Signal::STOP);
        let (sent, progress) = mpsc::channel();
        let sender = thread::spawn(move || {
            for _ in 0..1000 {
                let values = [(member.cargo, vec![0; 100_000])];
                member.federate.update_attribute_values(anna, values, "").unwrap();
                sent.send(()).unwrap();
            }
            member.federate.resign_federation_execution(ResignAction::DeleteObjects).unwrap();
        });
        let before =
            std::iter::from_fn(|| progress.recv_timeout(Duration::from_secs(2)).ok()).count();
        let why = outcome(daemon.spawn(&["why", NAME]));
        signal(recorder, then);
        assert!(before < 600, "{before}");
        let (why, cause) = (why.unwrap().0, " to send: `rtictl record` is not keeping up");
        assert!(why.starts_with("skipper has waited ") && why.contains(cause), "{why}");
        sender.join().unwrap();
    }

    #[test]
    fn a_slow_recorder_slows_senders_and_loses_nothing() {
        let daemon = Daemon::start();
        let (recorder, _) = daemon.record();
        flood(&daemon, &recorder, Signal::CONT);
        daemon.destroy();
        assert!(outcome(recorder).unwrap().0.starts_with("recorded 1001 messages"));
    }

    #[test]
    fn a_killed_recorder_frees_senders_and_leaves_its_complete_chunks() {
        let daemon = Daemon::start();
        let (mut recorder, file) = daemon.record();
        exercise(&daemon).unwrap();
        let all = entries(&export(FORMAT_1, &["--json"]).unwrap().0);
        let (read, began) = (|| export(&file, &["--json"]).unwrap(), Instant::now());
        while entries(&read().0) != all {
            assert!(began.elapsed() < PATIENCE, "the last chunk stays open");
        }
        flood(&daemon, &recorder, Signal::KILL);
        recorder.wait().unwrap();
        let (lines, warning) = read();
        assert!(entries(&lines).starts_with(&all) && warning.contains("cut short"), "{warning}");
    }
}

#[test]
#[ignore = "needs a Python with mcap and msgpack, which PARTITA_PYTHON names"]
fn pythons_mcap_package_reads_a_recording() {
    let daemon = Daemon::start();
    let output = Command::new(env::var_os("PARTITA_PYTHON").expect("PARTITA_PYTHON is not set"))
        .arg(Path::new(FORMAT_1).with_file_name("read.py"))
        .arg(recorded_exercise(&daemon))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let sizes = [("skipper", &[8, 8, 12, 3, 16, 6, 16, 16, 8][..]), ("pilot", &[8, 7, 8])];
    let lines =
        sizes.iter().flat_map(|(name, all)| all.iter().map(move |it| format!("{name} {it}\n")));
    assert_eq!(String::from_utf8(output.stdout).unwrap(), String::from_iter(lines));
}
