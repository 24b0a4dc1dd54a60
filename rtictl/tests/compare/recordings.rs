//! Recordings and their exports, against each other and against tables.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use federate_sdk::{blocking::Federate, encoding::*, *};

use super::{daemon::Daemon, *};

const HARBOUR: &[u8] = include_bytes!("../recording/harbour-1.mcap");

#[test]
fn a_recording_and_its_exports_give_the_same_series() {
    let folder = files("t,Anna.Position.X,Anna.Position.Y\n2,-1.5,2\n3,2.75,6\n5,7,8", HARBOUR);
    let export = |options| rtictl(&folder, &format!("export b.csv {options}")).out;
    let resaved = export("").replace(',', ";").replace("1.5", "1,5").replace(".0;", ";");
    let resaved = resaved.replace("1799082802.", "1799082802,");
    let expected = rtictl(&folder, "compare a.csv b.csv --json").series();
    assert_eq!(expected["Anna.Position.X"]["max_error"], 0.0);
    assert_eq!(expected["Anna.Position.Y"]["max_error"], 1.0);
    for form in [HARBOUR.into(), export("").into(), export("--json").into(), Vec::from(resaved)] {
        fs::write(folder.path().join("form"), form).unwrap();
        let ran = rtictl(&folder, "compare a.csv form --json");
        assert_eq!(ran.series(), expected);
        ran.ends(0, "cannot be decoded: 1");
        ran.ends(0, "compared like any others: 1");
        for options in ["", "--wall"] {
            let both = format!("compare form b.csv --max-error 0 --min-coverage 1 {options}");
            rtictl(&folder, &both).ends(0, "passed: 2 of 2");
        }
    }
}

#[test]
fn a_recording_that_is_cut_short_is_told_of() {
    let cut = &HARBOUR[..HARBOUR.windows(4).rposition(|it| it == b"\x04\x22\x4d\x18").unwrap() + 9];
    compare(HARBOUR, cut, "--max-error 0 --min-coverage 1").ends(1, "it is cut short");
}

/// Records two tugs that have no names, after `idlers` others have joined.
fn record(idlers: usize, file: &Path) -> Result<()> {
    let daemon = Daemon::empty();
    let module = FomModule::new("Harbour.xml", include_str!("../recording/Harbour.xml"));
    let spec = FederationSpec::new("Harbour").module(module);
    let join = |name: &str| -> Result<Federate> {
        let mut federate = Federate::connect(daemon.listen)?;
        federate.create_or_join(&spec, name, "crew")?;
        Ok(federate)
    };
    let _idlers = Result::<Vec<_>>::from_iter((0..idlers).map(|it| join(&format!("idler {it}"))))?;
    let mut skipper = join("skipper")?;
    let mut recorder = Command::new(env!("CARGO_BIN_EXE_rtictl"));
    recorder.args(["record", "Harbour", &format!("--admin={}", daemon.admin)]).arg(file);
    let mut recorder = recorder.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(recorder.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();

    let sailed = sail(&mut skipper, (1 + idlers) as f64);
    let destroy = format!("destroy Harbour --evict --yes --admin={}", daemon.admin);
    rtictl(".", &destroy).ends(0, "destroyed");
    assert!(recorder.wait().unwrap().success());
    sailed
}

fn sail(skipper: &mut Federate, scale: f64) -> Result<()> {
    let tug = skipper.get_object_class_handle("Vessel.Tug")?;
    let position = skipper.get_attribute_handle(tug, "Position")?;
    let cargo = skipper.get_attribute_handle(tug, "Cargo")?;
    skipper.publish_object_class_attributes(tug, [position, cargo])?;
    for x in [1.0, 2.0] {
        let object = skipper.register_object_instance(tug)?;
        let value = <[f64; 2]>::to_bytes(&[x * scale, 0.0]).unwrap();
        for text in ["007", "-5", "true"] {
            let text = AsciiString::to_bytes(&text.into()).unwrap();
            skipper.update_attribute_values(
                object,
                [(position, value.clone()), (cargo, text)],
                "",
            )?;
            skipper.flush()?;
        }
    }
    Ok(())
}

#[test]
fn objects_without_names_are_known_by_their_sender_whoever_joined_first() -> Result<()> {
    let folder = TempDir::new().unwrap();
    record(0, &folder.path().join("a.mcap"))?;
    record(2, &folder.path().join("b.mcap"))?;
    rtictl(&folder, "compare a.mcap b.mcap").ends(1, "--from-start");
    // With only one tug's series read, time counts from that tug's first update.
    for (name, error) in [("skipper.Vessel.Tug", 2.0), ("skipper.Vessel.Tug#2", 4.0)] {
        let name = format!("{name}.Position.X");
        let command = format!("compare a.mcap b.mcap --json --from-start --series {name}");
        assert_eq!(rtictl(&folder, &command).series()[name]["max_error"], error);
    }
    Ok(())
}

#[test]
fn a_string_of_digits_is_no_series_in_any_form() -> Result<()> {
    let folder = TempDir::new().unwrap();
    record(0, &folder.path().join("a.mcap"))?;
    for options in ["", "--json"] {
        let export = rtictl(&folder, &format!("export a.mcap {options}")).out;
        assert!(export.contains("007"));
        fs::write(folder.path().join("export"), export).unwrap();
        rtictl(&folder, "compare export a.mcap --max-error 0").ends(0, "passed: 4 of 4");
    }
    Ok(())
}

#[test]
fn exports_keep_truths_elements_and_values_that_are_not_finite() {
    let head = r#"{"wall":1.5,"kind":"interaction","federate":"gun","class":"Fire""#;
    let json = format!(
        r#"{head},"time":0,"values":{{"Hit":true,"Aim":[1,2.5],"By":"Ada"}}}}
           {head},"time":1,"values":{{"Aim":["-inf",3]}}}}"#
    );
    let header = rtictl(files(HARBOUR, ""), "export a.csv").out.lines().next().unwrap().to_owned();
    let rows = ["0,Hit,true", "0,Aim[0],1", "0,Aim[1],2.5", "1,Aim[0],'-inf", "1,Aim[1],3"];
    let csv = rows.iter().fold(header, |csv, row| {
        csv + "\n1,1.5," + &row.replacen(',', ",interaction,gun,Fire,,", 1) + ",,,,,"
    });
    let reference = "t,gun.Fire.Hit,gun.Fire.Aim[0],gun.Fire.Aim[1]\n0,1,1,2.5\n1,,1,3";
    for export in [json, csv] {
        let ran = compare(reference, export, "--max-error 0");
        ran.ends(1, "gun.Fire.Aim[0]: the candidate is NaN or infinite");
        ran.ends(1, "2 of 3 series met");
    }
}
