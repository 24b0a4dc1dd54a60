//! The harness itself: a scenario that is wrong must fail.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::prelude::*;

fn complaint(run: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(run)).expect_err("it passed").downcast().unwrap()
}

#[apply(scenario)]
fn a_callback_that_differs_in_any_way_fails_the_scenario(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
    for wrong in [
        None,
        Some(grant(1)),
        Some(interaction("Ping")),
        Some(interaction("Note").at(1)),
        Some(interaction("Note").with([])),
        Some(interaction("Note").with([("Data", "other")])),
        Some(interaction("Note").tagged("other")),
        Some(interaction("Note").by(b.handle())),
        Some(interaction("Note").via("HLAbestEffort")),
    ] {
        a.send_with("Note", [("Data", "sent")])?;
        let complaint = complaint(|| b.hears(wrong));
        assert!(complaint.starts_with(r#"federate "b" expected"#), "{complaint}");
        assert!(complaint.contains("> ReceiveInteraction"), "{complaint}");
    }
    a.send_at(1, "Note")?;
    assert!(complaint(|| b.hears([interaction("Note")])).contains("Timestamp"));
}

#[test]
fn a_step_that_fails_is_reported_with_its_link_and_line() {
    let line = line!() + 1;
    let scenario = |rti: &Rti| Ok(rti.connect("a")?.send("Note")?);
    let complaint = complaint(|| on_link(Link::TCP, scenario));
    for part in ["tcp link", &format!("harness.rs:{line}:"), "FederateNotExecutionMember"] {
        assert!(complaint.contains(part), "{complaint}");
    }
}
