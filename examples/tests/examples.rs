//! The examples, run as processes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use federate_sdk::EmbeddedRti;

/// An RTI, and a way to start `program` as its federate. The federates end when it is dropped.
fn federation(program: &str) -> impl Fn(&str) -> Child {
    let rti = EmbeddedRti::start().unwrap();
    let address = rti.listen("127.0.0.1:0").unwrap().to_string();
    move |args| {
        let _running = &rti;
        let mut command = Command::new(program);
        command.arg(&address).args(args.split(' '));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
    }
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

#[test]
fn rooms_close_three_tenths_of_the_gap_to_their_mean_each_minute() {
    let start = federation(env!("CARGO_BIN_EXE_rooms"));
    let rooms = [("kitchen", 31.0), ("hall", 21.0), ("cellar", 8.0)]
        .map(|(name, celsius)| (start(&format!("{name} {celsius} kitchen hall cellar")), celsius));
    for (room, first) in rooms {
        let output = room.wait_with_output().unwrap();
        assert!(output.status.success());
        let line = |minute| {
            format!("minute {minute}: {:.2} °C\n", 20.0 + (first - 20.0) * 0.7_f64.powi(minute))
        };
        assert_eq!(
            String::from_utf8(output.stdout).unwrap(),
            String::from_iter((1..=10).map(line))
        );
    }
}
