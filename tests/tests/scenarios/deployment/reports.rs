//! Service reports in a daemon's data folder.

use std::{fs, thread, time::Instant};

use super::daemon::Daemon;
use crate::prelude::*;

#[test]
fn service_reports_go_to_a_file_in_which_users_text_is_escaped() -> Outcome {
    let daemon = Daemon::start()?;
    let mut a = daemon.member("../a b", "a")?;
    a.set_send_service_reports_to_file_switch(true)?;
    a.set_service_reporting_switch(true)?;
    a.reserve_object_instance_name("x\n\u{1b}")?;
    let expected = r#"federate 1 #0 ReserveObjectInstanceName(name: "x\n\u{1b}")
federate 1 #1 ObjectInstanceNameReservationSucceeded(name: "x\n\u{1b}")
"#;
    // Nothing tells a federate when its reports have been written.
    let file = daemon.site.path().join("data/reports/___a_b-9a549e0fc1b55c16a4e808d83e411919.log");
    let (read, start) = (|| fs::read_to_string(&file).unwrap_or_default(), Instant::now());
    while read().len() < expected.len() && start.elapsed() < PATIENCE {
        thread::yield_now();
    }
    assert_eq!(read(), expected);
    Ok(())
}
