//! The manual's validation of the Runge-Kutta example, run as it is written.

use std::{env, os::unix::fs::symlink};

use super::{daemon::*, *};

const MANUAL: &str = include_str!("../../../../docs/validation.md");

#[test]
fn the_manuals_commands_print_what_it_shows() -> Outcome {
    let section = MANUAL.split("\n## ").find(|it| it.starts_with("The Runge-Kutta")).unwrap();
    let blocks = |language| {
        String::from_iter(section.split("```").filter_map(|it| it.strip_prefix(language)))
    };
    let daemon = Daemon::start()?;
    let site = daemon.site.path();
    symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples"), site.join("examples"))?;
    let programs = PROGRAMS["cosimulation"].parent().unwrap().display();
    let output = Command::new("sh")
        .args(["-ec", &blocks("sh\n").replace("127.0.0.1:15164", &daemon.listen)])
        .env("PATH", format!("{programs}:{}", env::var("PATH")?))
        .env("PARTITA_ADMIN", &daemon.admin)
        .current_dir(site)
        .output()?;
    assert!(output.status.success(), "{output:?}");
    let [printed, warned] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    let (shown, table) = (blocks("text\n"), printed.find("SERIES").unwrap());
    assert_eq!(shown, [&warned[warned.find("warning").unwrap()..], &printed[table..]].concat());
    assert!(std::fs::read_to_string(site.join("report.html"))?.contains("passed: 2 of 2"));
    Ok(())
}
