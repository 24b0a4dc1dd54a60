//! Saves in the daemon's data folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::{daemon::Daemon, *};
use crate::{regions::*, saves::*};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// A lone federate that has saved as "s" at time 1 and is now at 2, and the file of that save.
fn saved_once() -> Outcome<(Daemon, Actor, PathBuf)> {
    let daemon = Daemon::start()?;
    let mut a = daemon.member("Exercise", "a")?;
    a.advance_to(1, PATIENCE)?;
    save([&mut a], "s")?;
    a.advance_to(2, PATIENCE)?;
    let [file] = files_under(daemon.site.path()).try_into().unwrap();
    Ok((daemon, a, file))
}

#[track_caller]
fn stands_at(federate: &mut Actor, time: i64) -> Outcome {
    assert_eq!(federate.query_logical_time()?, LogicalTime::from(time));
    Ok(())
}

fn not_saved(cause: std::io::ErrorKind) -> Callback {
    let cause = format!("the RTI cannot write to its data folder: {cause}");
    FederationNotSaved { reason: SaveFailureReason::RtiUnableToSave(cause) }
}

#[test]
fn a_save_is_restored_after_the_daemon_has_been_killed_and_started_again() -> Outcome {
    let daemon = Daemon::start()?;
    let [mut a, mut b] = [daemon.member("Exercise", "a")?, daemon.member("Exercise", "b")?];
    a.become_regulating(1, PATIENCE)?;
    b.become_constrained(PATIENCE)?;
    let ((x, _), _) = (place(&mut a, 0..10)?, watch(&mut b, 5..15)?);
    b.hears([discovery(x.object, VEHICLE)]);
    a.update_at(3, x.object, [("Position", "queued")])?;
    b.time_advance_request(5)?;
    save([&mut a, &mut b], "s")?;

    let daemon = daemon.restart()?;
    let [mut b, mut a] = [daemon.member("Exercise", "b")?, daemon.member("Exercise", "a")?];
    restore([&mut a, &mut b], "s")?;
    a.update_at(4, x.object, [("Position", "new")])?;
    a.advance_to(5, PATIENCE)?;
    let position = |value| reflection(x.object, [("Position", value)]);
    b.hears([position("queued").at(3), position("new").at(4), grant(5)]);
    Ok(())
}

#[test]
fn a_file_that_is_not_a_whole_save_is_refused_with_the_cause_and_changes_nothing() -> Outcome {
    let (_daemon, mut a, file) = saved_once()?;
    let whole = fs::read(&file)?;
    assert_eq!(whole[..12], *b"PRTASAVE\x01\0\0\0");
    let flipped = |index: usize| {
        let mut bytes = whole.clone();
        bytes[index] ^= 2;
        bytes
    };
    for (bytes, cause) in [
        (flipped(whole.len() / 2), "checksum does not match"),
        (flipped(12), "checksum does not match"),
        (whole[..whole.len() - 1].to_vec(), "checksum does not match"),
        ([&whole[..], b"\n"].concat(), "checksum does not match"),
        (whole[..10].to_vec(), "header is damaged"),
        (Vec::new(), "not a Partita save"),
        (sample_module().content, "not a Partita save"),
        (flipped(8), "format version 3"),
        // Zero is the checksum of nothing.
        ([&whole[..12], &[0; 4]].concat(), "cannot be decoded"),
    ] {
        fs::write(&file, &bytes)?;
        refused_restore(&mut a, "s", cause)?;
        stands_at(&mut a, 2)?;
        assert_eq!(fs::read(&file)?, bytes);
    }
    fs::write(&file, whole)?;
    restore([&mut a], "s")?;
    stands_at(&mut a, 1)
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_written_fails_the_save() -> Outcome {
    use std::io::ErrorKind::{IsADirectory, NotADirectory};
    let (daemon, mut a, file) = saved_once()?;
    let [data, aside] = ["data", "aside"].map(|name| daemon.site.path().join(name));

    // Permissions would not stop a test that runs as root. Something in the way does.
    fs::rename(&data, &aside)?;
    fs::write(&data, "")?;
    try_save([&mut a], "s", not_saved(NotADirectory))?;
    refused_restore(&mut a, "s", "cannot be read")?;
    fs::remove_file(&data)?;
    fs::create_dir_all(&file)?;
    try_save([&mut a], "s", not_saved(IsADirectory))?;
    assert_eq!(files_under(&data), [] as [PathBuf; 0]);

    fs::remove_dir_all(&data)?;
    fs::rename(&aside, &data)?;
    restore([&mut a], "s")?;
    stands_at(&mut a, 1)
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_room_fails_the_save_and_keeps_the_previous_one() -> Outcome {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
    let (daemon, mut a, file) = saved_once()?;
    let (whole, usual) = (fs::read(&file)?, getrlimit(Resource::Fsize));
    let limit = |to| prlimit(Some(Pid::from_child(&daemon.process.child)), Resource::Fsize, to);

    limit(Rlimit { current: Some(whole.len() as u64 / 2), ..usual })?;
    try_save([&mut a], "s", not_saved(std::io::ErrorKind::FileTooLarge))?;
    assert_eq!(fs::read(&file)?, whole);
    assert_eq!(files_under(daemon.site.path()), [file]);
    restore([&mut a], "s")?;
    stands_at(&mut a, 1)?;

    limit(usual)?;
    save([&mut a], "s")
}

#[test]
fn any_federation_name_and_label_has_a_file_of_its_own_inside_the_data_folder() -> Outcome {
    let daemon = Daemon::start()?;
    let long = "é".repeat(100);
    let (longer, longest) = (format!("{long}1"), long.repeat(100));
    let names = [
        "../x", "../../x", "a/b", "a\\b", "a_b", "A_B", "..", "NUL", "\0\n", &long, &longer,
        &longest,
    ];
    let as_federation = names.map(|name| (name, "s"));
    let as_label = names.map(|name| ("Exercise", name));
    let all = Vec::from_iter(as_federation.into_iter().chain(as_label).chain([("Exercise", "")]));
    for (time, &(federation, label)) in (1_i64..).zip(&all) {
        let mut a = daemon.member(federation, "a")?;
        a.advance_to(time, PATIENCE)?;
        save([&mut a], label)?;
    }
    for (time, &(federation, label)) in (1_i64..).zip(&all) {
        let mut a = daemon.member(federation, "a")?;
        restore([&mut a], label)?;
        stands_at(&mut a, time)?;
    }

    let files = files_under(daemon.site.path());
    let saves = daemon.site.path().join("data").join("saves");
    assert!(files.iter().all(|file| file.ancestors().nth(2) == Some(&saves)), "{files:?}");
    let ignoring_case = files.iter().map(|file| file.to_string_lossy().to_lowercase());
    assert_eq!(std::collections::BTreeSet::from_iter(ignoring_case).len(), all.len());
    Ok(())
}

#[test]
fn an_operator_can_have_constrained_federates_save_without_advancing() -> Outcome {
    const VARIABLE: &str = "PARTITA_SAVE_WITHOUT_ADVANCE";
    for (flags, variable, told) in [
        ("", None, false),
        ("--save-without-advance", None, true),
        ("", Some("true"), true),
        ("--config rti.toml", None, true),
        ("--config rti.toml", Some("0"), false),
        ("--save-without-advance=false", Some("true"), false),
    ] {
        let site = TempDir::new()?;
        fs::write(site.path().join("rti.toml"), "save-without-advance = true")?;
        let daemon = Daemon::start_in(site, |command| {
            command.args(flags.split_whitespace()).envs(variable.map(|value| (VARIABLE, value)))
        })?;
        let mut a = daemon.member("Exercise", "a")?;
        a.become_constrained(PATIENCE)?;
        if told {
            save([&mut a], "s")?;
        } else {
            a.request_federation_save("s")?;
        }
        a.hears_nothing();
    }
    Ok(())
}
