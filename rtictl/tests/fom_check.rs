//! `rtictl fom check`, run as a process.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const FILES: [(&str, &str); 5] = [
    ("tug.fed", "(FED (objects (class ObjectRoot (class Tug (attribute Pull reliable receive)))))"),
    (
        "other.fed",
        "(FED (objects (class ObjectRoot\n(class Tug (attribute Pull reliable timestamp)))))",
    ),
    (
        "odd.fed",
        "(FED\n(\x1b[2J) (interactions (class InteractionRoot (class Hail reliable receive (parameter Words)))))",
    ),
    (
        "mim.xml",
        "<objectModel><objects><objectClass name='HLAobjectRoot'><attribute name='Id' order='Receive' transportation='HLAreliable'/></objectClass></objects></objectModel>",
    ),
    ("empty.xml", ""),
];

/// The command, in a folder that holds `FILES`.
fn command(args: &str) -> (Command, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in FILES {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_rtictl"));
    command.current_dir(&folder).args(["fom", "check"]).args(args.split_whitespace());
    (command, folder)
}

fn check(args: &str) -> (i32, String) {
    let (mut command, _folder) = command(args);
    let output = command.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn check_json(args: &str) -> (i32, Value) {
    let (status, text) = check(&format!("{args} --json"));
    (status, serde_json::from_str(&text).unwrap())
}

#[test]
fn warnings_do_not_fail_the_check_or_reach_the_terminal_raw() {
    let report = "warning: odd.fed:2: unexpected (\\u{1b}[2J ...) is ignored\n\
        ok: 2 object classes with 1 attribute, 2 interaction classes with 1 parameter; 1 warning\n";
    assert_eq!(check("tug.fed odd.fed"), (0, report.to_owned()));
}

#[test]
fn json_has_the_counts() {
    let report = json!({
        "ok": true, "object_classes": 2, "interaction_classes": 1, "attributes": 1, "parameters": 0,
        "warnings": [], "errors": [],
    });
    assert_eq!(check_json("tug.fed"), (0, report));
}

#[test]
fn a_conflict_fails_and_names_both_files() {
    let (status, report) = check("tug.fed other.fed");
    assert_eq!(status, 1);
    assert!(report.starts_with("error: ") && report.ends_with("failed: 1 error, 0 warnings\n"));
    assert!(report.contains("tug.fed:1") && report.contains("other.fed:2"), "{report}");
}

#[test]
fn every_unreadable_file_is_reported_in_json_too() {
    let (status, report) = check_json("empty.xml odd.fed absent.xml .");
    assert_eq!((status, &report["ok"]), (1, &json!(false)));
    let files: Vec<_> = report["errors"].as_array().unwrap().iter().map(|e| &e["file"]).collect();
    assert_eq!(files, ["empty.xml", "absent.xml", "."]);
    assert_eq!(report["errors"][0]["cause"], "the file is empty");
    assert_eq!(report["warnings"][0]["line"], 2);
}

#[test]
fn a_mim_may_stand_alone_or_be_among_the_files() {
    for args in ["mim.xml", "--mim mim.xml", "mim.xml --mim mim.xml", "./mim.xml --mim mim.xml"] {
        let (status, report) = check_json(args);
        assert_eq!((status, &report["attributes"]), (0, &json!(1)), "{args}");
    }
}

#[test]
fn no_file_is_wrong_usage() {
    assert_eq!(check(""), (2, String::new()));
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    for (args, status) in [("tug.fed", 0), ("empty.xml", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let (mut command, _folder) = command(args);
        let output = command.stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &b""[..]));
    }
}
