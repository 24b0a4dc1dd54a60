//! What the daemon logs of a wait that has grown long.

use serde_json::Value;
use tempfile::TempDir;

use super::{daemon::Daemon, *};

#[test]
fn a_long_wait_is_logged_once_and_names_stay_text() -> Outcome {
    for format in ["text", "json"] {
        let mut daemon = Daemon::start_in(TempDir::new()?, |command| {
            command
                .args(["--log=warn", "--long-wait=1", "--log-format", format])
                .stderr(Stdio::piped())
        })?;
        let mut log = BufReader::new(daemon.process.child.stderr.take().unwrap()).lines();
        let mut next_sentence = || -> Outcome<String> {
            let line = log.next().unwrap()?;
            if format == "text" {
                return Ok(line);
            }
            let entry: Value = serde_json::from_str(&line)?;
            assert_eq!(
                [&entry["level"], &entry["span"]["federation"]],
                ["WARN", "Port"],
                "{entry}"
            );
            Ok(entry["message"].as_str().unwrap().to_owned())
        };
        let (mut eager, mut slow) =
            (daemon.member("Port", "eager")?, daemon.member("Port", "s\n\x1b[2J")?);
        slow.become_regulating(1, PATIENCE)?;
        eager.become_constrained(PATIENCE)?;
        eager.time_advance_request(10)?;
        let sentence = next_sentence()?;
        let cause =
            r" s for time 10: s\n\u{1b}[2J stands at 0 with lookahead 1 and has asked for no";
        assert!(sentence.contains("eager has waited ") && sentence.contains(cause), "{sentence}");

        // The first wait goes on through the reviews that this one takes.
        eager.register_federation_synchronization_point("ready", "")?;
        eager.heard();
        eager.synchronization_point_achieved("ready", true)?;
        let sentence = next_sentence()?;
        assert!(sentence.contains(" s at synchronization point \"ready\": "), "{sentence}");
    }
    Ok(())
}
