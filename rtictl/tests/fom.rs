//! `rtictl fom check`, `show` and `merge`, run as processes.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const FILES: [(&str, &str); 6] = [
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
    (
        "tow.xml",
        "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2025'>
        <objects><objectClass name='HLAobjectRoot'><objectClass name='Tug' semantics='a&#155;2J'>
          <attribute name='Tow' dataType='Line' order='Receive' transportation='HLAreliable'/>
        </objectClass></objectClass></objects>
        <dataTypes><fixedRecordDataTypes><fixedRecordData name='Line'>
          <field name='Taut' dataType='HLAoctet'/><field name='Metres' dataType='HLAfloat64LE'/>
        </fixedRecordData></fixedRecordDataTypes>
        <arrayDataTypes><arrayData name='Knots' dataType='Line' encoding='a&#155;2J'/></arrayDataTypes>
        </dataTypes></objectModel>",
    ),
];

/// The command, in a folder that holds `FILES`.
fn command(args: &str) -> (Command, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in FILES {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_rtictl"));
    command.current_dir(&folder).arg("fom").args(args.split_whitespace());
    (command, folder)
}

/// The exit status, the output and the errors.
fn run(args: &str) -> (i32, String, String) {
    let (mut command, _folder) = command(args);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn check(args: &str) -> (i32, String) {
    let (status, report, _) = run(&format!("check {args}"));
    (status, report)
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
    for (args, status) in [("check tug.fed", 0), ("check empty.xml", 1), ("show tug.fed", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let (mut command, _folder) = command(args);
        let output = command.stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &b""[..]));
    }
}

#[test]
fn a_som_fits_or_has_each_misfit_named() {
    assert_eq!(
        check("tug.fed tow.xml --som tug.fed"),
        (0, "ok: the SOM fits; 0 warnings\n".into())
    );
    let report = "\
        misfit: other.fed:2: attribute \"Pull\" of \"HLAobjectRoot.Tug\": order is TimeStamp here but Receive in the FOM\n\
        misfit: tow.xml:3: attribute \"Tow\" is not in object class \"HLAobjectRoot.Tug\"\n\
        failed: 2 misfits, 0 warnings\n";
    assert_eq!(check("tug.fed --som tow.xml --som other.fed"), (1, report.into()));

    let (status, report) = check_json("tug.fed --som tow.xml");
    assert_eq!(
        (status, &report["ok"], &report["misfits"][0]["line"]),
        (1, &json!(false), &json!(3))
    );
    assert_eq!(check_json("tug.fed --som absent.xml").1["errors"][0]["file"], "absent.xml");
}

#[test]
fn show_prints_a_class_among_its_relatives_with_the_layouts_it_uses() {
    let shown = "\
CLASS                          DATATYPE  ORDER      TRANSPORTATION  DIMENSIONS
HLAobjectRoot
  .HLAprivilegeToDeleteObject  HLAtoken  TimeStamp  HLAreliable
  Tug
    .Tow                       Line      Receive    HLAreliable

HLAbyte: 8-bit unsigned integer; size 1, boundary 1

HLAfloat64LE: 64-bit little-endian float; size 8, boundary 8

HLAoctet: 8-bit unsigned integer; size 1, boundary 1

HLAtoken: fixed array of 0 HLAbyte; size 0, boundary 1

Line: fixed record; size 16, boundary 8
  OFFSET  SIZE  NAME       DATATYPE
  0       1     Taut       HLAoctet
  1       7     (padding)
  8       8     Metres     HLAfloat64LE
";
    assert_eq!(run("show tow.xml odd.fed --class Tug"), (0, shown.into(), String::new()));
    let (_, everything, _) = run("show tow.xml odd.fed");
    assert!(
        everything.contains("    .Words") && !everything.contains("HLAmanager"),
        "{everything}"
    );
}

#[test]
fn show_gives_a_layout_as_json() {
    let shown: Value = serde_json::from_str(&run("show tow.xml --datatype Line --json").1).unwrap();
    let line = &shown["datatypes"][0];
    assert_eq!((&shown["object_classes"], &line["size"]), (&json!([]), &json!(16)));
    let metres = json!({
        "offset": 8, "size": 8, "name": "Metres", "datatype": "HLAfloat64LE", "condition": null,
    });
    assert_eq!(line["parts"][2], metres);
}

#[test]
fn show_says_what_it_cannot_find_or_lay_out() {
    for (args, error) in [
        ("--class Tugg", "class \"Tugg\" is not in the FOM; did you mean \"HLAobjectRoot.Tug\"?"),
        ("--class Submarine", "class \"Submarine\" is not in the FOM"),
        ("--datatype Lines", "datatype \"Lines\" is not in the FOM; did you mean \"Line\"?"),
        (
            "--datatype Knots",
            r#"tow.xml:8: datatype "Knots": its encoding is not a known one: "a\u{9b}2J""#,
        ),
    ] {
        let expected = (1, String::new(), format!("rtictl: {error}\n"));
        assert_eq!(run(&format!("show tow.xml {args}")), expected);
    }
}

#[test]
fn merge_writes_one_2025_file_that_has_it_all_and_warns_aside() {
    let (status, xml, warnings) = run("merge tug.fed odd.fed tow.xml --name Port");
    assert_eq!((status, warnings.lines().count()), (0, 1), "{warnings}");
    assert!(!xml.contains('\u{9b}'));

    let module = fom::Module::parse("merged", xml.as_bytes()).unwrap();
    assert_eq!(module.format(), fom::Format::Ieee2025);
    assert_eq!(module.identification().name.as_deref(), Some("Port"));
    let tug = &module.model().object_classes["HLAobjectRoot.Tug"];
    assert!(tug.attributes.contains_key("Pull") && tug.attributes.contains_key("Tow"));
    assert_eq!(tug.about.semantics.as_deref(), Some("a\u{9b}2J"));

    let (status, xml, error) = run("merge tug.fed other.fed");
    assert!(status == 1 && xml.is_empty() && error.contains("other.fed:2"), "{error}");
}
