//! Journals that are torn, damaged, foreign, old or cannot be written.

use rustix::process::{Resource, Rlimit, getrlimit, prlimit};
use serde_json::json;

use super::*;

/// The names that files get for the federation and for the label `s`.
const EXERCISE: &str = "Exercise-c0e69826365d5386bd5aa8cf537f4b4d";
const LABEL: &str = "s-7ae127d7df4853bc8e13f5b18cd893aa";

/// A daemon that has been killed at time 2, its one federate, and its journal with the size at time 1.
fn killed() -> Outcome<(Journaled, Actor, PathBuf, usize)> {
    let mut rti = Journaled::start(&[])?;
    let mut a = rti.member("tcp", "a")?;
    // Joining is work, and must not bring on a checkpoint below.
    rti.restart(Signal::TERM)?;
    a.advance_to(1, PATIENCE)?;
    let [file] = rti.files("journal").try_into().unwrap();
    let earlier = fs::read(&file)?.len();
    a.advance_to(2, PATIENCE)?;
    rti.end(Signal::KILL)?;
    Ok((rti, a, file, earlier))
}

#[test]
fn a_torn_tail_is_dropped() -> Outcome {
    let (mut rti, mut a, file, earlier) = killed()?;
    let whole = fs::read(&file)?;
    fs::write(&file, [&whole[..], &whole[earlier..earlier + 20]].concat())?;
    rti.come_back()?;
    assert_eq!(a.advance_to(3, PATIENCE)?, LogicalTime::from(3));
    Ok(())
}

#[test]
fn after_the_machine_has_gone_down_only_what_was_synced_is_trusted() -> Outcome {
    for (flags, signal, is_trusted) in [
        (&[][..], Signal::KILL, false),
        (&[], Signal::TERM, true),
        (&["--journal-sync"], Signal::KILL, true),
    ] {
        let mut rti = Journaled::start(flags)?;
        let mut a = rti.member("tcp", "a")?;
        rti.end(signal)?;
        let marker = rti.site.path().join("data/journal/unsynced");
        if marker.exists() {
            fs::write(marker, "an earlier boot")?;
        }
        rti.come_back()?;
        assert_eq!(a.advance_to(1, PATIENCE).is_ok(), is_trusted);
        assert_eq!(rti.files("incomplete").is_empty(), is_trusted);
    }
    Ok(())
}

#[test]
fn other_damage_is_refused_with_its_cause_and_changes_nothing() -> Outcome {
    let (mut rti, mut a, file, earlier) = killed()?;
    let whole = fs::read(&file)?;
    let flipped = |index: usize| {
        let mut bytes = whole.clone();
        bytes[index] ^= 2;
        bytes
    };
    for (bytes, cause) in [
        (flipped(500), "the block at byte 12 does not match its checksum".to_owned()),
        (flipped(earlier + 2), format!("the block at byte {earlier} does not match")),
        (flipped(8), "format version 3".into()),
        (whole[..500].to_vec(), "its start is cut short".into()),
        (Vec::new(), "not a Partita journal".into()),
    ] {
        fs::write(&file, &bytes)?;
        let refusal = rti.refusal()?;
        assert!(refusal.contains(&cause) && refusal.contains("Exercise-"), "{refusal}");
        assert_eq!(fs::read(&file)?, bytes);
    }
    fs::write(&file, whole)?;
    rti.come_back()?;
    assert_eq!(a.advance_to(3, PATIENCE)?, LogicalTime::from(3));
    Ok(())
}

#[test]
fn another_build_replays_nothing_and_opens_what_an_orderly_stop_has_left() -> Outcome {
    let (mut rti, mut a, ..) = killed()?;
    let other = another_build(rti.site.path())?;
    let first = std::mem::replace(&mut rti.program, other.clone());
    assert!(rti.refusal()?.contains("another build of rti-server wrote it"));

    rti.program = first;
    rti.come_back().and_then(|()| rti.end(Signal::TERM))?;
    rti.program = other;
    rti.come_back()?;
    assert_eq!(a.advance_to(3, PATIENCE)?, LogicalTime::from(3));
    Ok(())
}

#[test]
fn a_data_folder_that_is_in_use_or_cannot_be_written_is_named() -> Outcome {
    let mut rti = Journaled::start(&[])?;
    rti.listen = "127.0.0.1:0".into();
    assert!(rti.refusal()?.contains("another rti-server keeps its journal in"));
    rti.end(Signal::TERM)?;
    let folder = rti.site.path().join("data/journal");
    fs::remove_dir_all(&folder).and(fs::write(&folder, ""))?;
    assert!(rti.refusal()?.contains(&format!("cannot write to {folder:?}")));
    Ok(())
}

#[test]
fn a_full_disk_costs_the_journal_for_a_while_and_never_the_exercise() -> Outcome {
    let mut rti = Journaled::start(&[])?;
    let mut a = rti.member("tcp", "a")?;
    let usual = getrlimit(Resource::Fsize);
    let limit = |to| prlimit(Some(rti.pid()), Resource::Fsize, to);
    limit(Rlimit { current: Some(2000), ..usual })?;
    a.advance_to(1, PATIENCE)?;
    assert_eq!(rti.files("journal").len(), 0);
    assert!(rti.log().contains("it would not survive a restart: File too large"), "{}", rti.log());

    limit(usual)?;
    let times = (2..).take_while(|_| rti.files("journal").is_empty());
    let last = times.map(|time| a.advance_to(time, PATIENCE).unwrap()).last().unwrap();
    rti.restart(Signal::KILL)?;
    a.flush()?;
    assert_eq!(rti.rtictl(&["federates", "Exercise"])?[0]["time"].to_string(), last.to_string());
    Ok(())
}

#[test]
fn a_stop_or_a_start_on_a_full_disk_loses_nothing() -> Outcome {
    let mut rti = Journaled::start(&[])?;
    let mut a = rti.member("tcp", "a")?;
    let file = rti.files("journal").remove(0);
    rti.restart(Signal::TERM)?;
    // The entries have the tag once. A checkpoint has it with the point, and in the output too.
    a.register_federation_synchronization_point("large", vec![0; 100_000])?;
    a.flush()?;
    let room = Rlimit { current: Some(fs::metadata(file)?.len() + 1000), maximum: None };
    prlimit(Some(rti.pid()), Resource::Fsize, room)?;
    rti.end(Signal::TERM)?;
    assert!(rti.log().contains("cannot write a checkpoint"), "{}", rti.log());

    rti.come_back().and_then(|()| rti.end(Signal::KILL))?;
    for blocks in ["0", "8"] {
        let (daemon, mut limited) = (rti.command(), Command::new("sh"));
        limited.args(["-c", r#"ulimit -f "$0" && exec "$@""#, blocks]).arg(daemon.get_program());
        let output = limited.args(daemon.get_args()).current_dir(&rti.site).output()?;
        assert!(String::from_utf8(output.stderr)?.contains("File too large"));
    }
    rti.come_back()?;
    assert_eq!(a.advance_to(1, PATIENCE)?, LogicalTime::from(1));
    Ok(())
}

/// Version 1 has a regulating `a` on the native protocol at time 1, and a constrained `b` on the
/// Federate Protocol that waits for time 5, with an update of `a`'s vehicle held for time 3.
#[test]
fn a_checkpoint_and_a_save_of_every_release_open() -> Outcome {
    let mut rti = Journaled::start(&["--resume-grace=600"])?;
    rti.end(Signal::TERM)?;
    let data = rti.site.path().join("data");
    let saves = data.join("saves").join(EXERCISE);
    fs::create_dir_all(&saves)?;
    fs::write(saves.join(format!("{LABEL}.save")), include_bytes!("version-1.save"))?;
    let journal = data.join("journal").join(format!("{EXERCISE}.journal"));
    fs::write(journal, include_bytes!("version-1.journal"))?;
    rti.come_back()?;

    let members = rti.rtictl(&["federates", "Exercise"])?;
    let fields = ["name", "time", "requested_time", "held_messages"];
    let rows = [0, 1].map(|row| fields.map(|field| members[row][field].clone()));
    assert_eq!(json!(rows), json!([["a", 1, null, 0], ["b", 0, 5, 1]]));
    let mut c = rti.member("tcp", "c")?;
    c.subscribe(VEHICLE, ["Position"])?;
    let [DiscoverObjectInstance { object: vehicle, .. }] = c.heard()[..] else { panic!() };
    c.resign_federation_execution(NoAction)?;

    for name in ["a", "b"] {
        rti.rtictl(&["evict", "Exercise", name, "--yes"])?;
    }
    let [mut a, mut b] = [rti.member("tcp", "a")?, rti.member("tcp", "b")?];
    crate::saves::restore([&mut a, &mut b], "s")?;
    a.advance_to(5, PATIENCE)?;
    b.hears([reflection(vehicle, [("Position", "held")]).at(3), grant(5)]);
    Ok(())
}
