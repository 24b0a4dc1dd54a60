//! `rtictl demo`, run as a process.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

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

/// The times follow from the flight plans. ALPHA crosses the 35 km circle at 51.9 s and 331.4 s,
/// reports every 4 s, and is answered 1 s later.
fn assert_outcome(rpr: Option<&Path>, model: &str) {
    let summary: Value = serde_json::from_str(&demo(&["--json"], rpr).unwrap()).unwrap();
    assert_eq!([&summary["ok"], &summary["model"]], [&json!(true), &json!(model)]);
    assert_eq!(summary["reports"], 400 / 4 + 400 / 5 + 400 / 10);
    let calls = [
        (46, "BRAVO", "contact"),
        (53, "ALPHA", "contact"),
        (61, "CHARLIE", "contact"),
        (165, "ALPHA", "climb"),
        (333, "ALPHA", "leaving"),
        (351, "CHARLIE", "leaving"),
        (371, "BRAVO", "leaving"),
    ];
    let call = |(time, flight, phrase)| json!({ "time": time, "flight": flight, "phrase": phrase });
    assert_eq!(summary["calls"], json!(calls.map(call)));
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
    assert!(text.lines().last().unwrap().starts_with("ok: all 220 reports"), "{text}");
    let fits = |line: &str| line.len() <= 80 && line.bytes().all(|b| matches!(b, b' '..=b'~'));
    assert!(text.lines().all(fits), "{text}");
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
    assert_refused(&models.join("rpr3-modules"), "another version");
}
