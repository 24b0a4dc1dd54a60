//! The examples, run as processes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use federate_sdk::EmbeddedRti;

/// An RTI, and a way to start `program` as its federate. The federates end when it is dropped.
fn federation(program: &str) -> impl Fn(&str) -> Child {
    let rti = EmbeddedRti::start().unwrap();
    let address = rti.listen("127.0.0.1:0").unwrap().to_string();
    move |argument| {
        let _running = &rti;
        let mut command = Command::new(program);
        command.arg(&address).arg(argument);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
    }
}

/// Runs a federate with each of `args`, and gives what they print.
fn outputs<const N: usize>(program: &str, args: [&str; N]) -> [String; N] {
    let start = federation(program);
    args.map(&start).map(|federate| {
        let output = federate.wait_with_output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    })
}

#[test]
fn chat_carries_lines_to_the_others_as_plain_text() {
    let start = federation(env!("CARGO_BIN_EXE_chat"));
    let mut ada = start("ada");
    let mut screen = BufReader::new(ada.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(screen.next().unwrap().starts_with("You are ada."));

    let mut bob = start("bob");
    bob.stdin.take().unwrap().write_all("grüß dich\n\x1b[2Jbye\n".as_bytes()).unwrap();
    assert!(bob.wait().unwrap().success());
    assert_eq!(Vec::from_iter(screen.by_ref().take(2)), ["bob: grüß dich", "bob:  [2Jbye"]);
    // Waiting closes her input.
    assert!(ada.wait().unwrap().success());
}

/// The product of the two is constant, which makes them exponentials.
#[test]
fn the_cosimulation_is_as_exact_as_a_method_of_fourth_order() {
    let [y0, y1] = outputs(env!("CARGO_BIN_EXE_cosimulation"), ["y0", "y1"]);
    for (output, start, sign) in [(y0, 1.1, 1.0), (y1, 0.9, -1.0)] {
        assert_eq!(output.lines().count(), 10);
        for (line, step) in output.lines().zip(1..) {
            let value: f64 = line.split_once(" = ").unwrap().1.parse().unwrap();
            let exact = start * f64::exp(sign * 0.1 * f64::from(step) / (1.1 * 0.9));
            assert!((value - exact).abs() < 1e-5, "{line}, not {exact}");
        }
    }
}

#[test]
fn the_vehicles_change_hands_at_both_ends_of_the_town() {
    let [unit, platform] = outputs(env!("CARGO_BIN_EXE_handover"), ["unit", "platform"]);
    let end = "minute 30: ended at [23.0, 22.5, 22.0]\n";
    assert_eq!(platform, format!("minute 10: took over at [10.0, 9.5, 9.0]\n{end}"));
    assert_eq!(unit, format!("minute 16: took over at [13.0, 12.5, 12.0]\n{end}"));
}

#[test]
fn each_sensor_sees_its_own_stretch() {
    let [_, west, east] = outputs(env!("CARGO_BIN_EXE_sensors"), ["target", "west", "east"]);
    let contacts = |places: [u32; 4]| places.map(|km| format!("contact at {km} km\n")).concat();
    assert_eq!((west, east), (contacts([0, 10, 20, 30]), contacts([30, 40, 50, 60])));
}

#[test]
fn a_restore_brings_back_the_tank_its_content_and_the_time() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tank");
    let [story] = outputs(env!("CARGO_BIN_EXE_checkpoint"), [file.to_str().unwrap()]);
    let expected =
        "minute 1: 40 litres\nminute 2: 130 litres\nthe tank bursts\nminute 2: 50 litres\n";
    assert_eq!(story, expected);
}
