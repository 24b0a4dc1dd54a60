//! Journals and saves whose checksums are right, and whose contents are nonsense.

use std::{fs, io};

use federate_sdk::EmbeddedRti;
use rmpv::Value;
use rti_core::Saved;
use rti_server::Durability;

use crate::capped;

const JOURNAL: &[u8] = include_bytes!("../scenarios/deployment/journal/version-1.journal");

/// Replaces what `path` leads to. The engine's checkpoint is packed a second time.
fn set(value: &mut Value, path: &[&str], new: Value) {
    let [step, rest @ ..] = path else { return *value = new };
    match value {
        Value::Binary(bytes) => *bytes = changed(bytes, path, new),
        Value::Array(items) => set(&mut items[step.parse::<usize>().unwrap()], rest, new),
        Value::Map(fields) => {
            let field = fields.iter_mut().find(|it| it.0.as_str() == Some(step));
            set(&mut field.expect(step).1, rest, new)
        }
        other => panic!("{other} has no {step}"),
    }
}

fn changed(mut packed: &[u8], path: &[&str], new: Value) -> Vec<u8> {
    let (mut value, mut bytes) = (rmpv::decode::read_value(&mut packed).unwrap(), Vec::new());
    set(&mut value, path, new);
    rmpv::encode::write_value(&mut bytes, &value).unwrap();
    bytes
}

/// Starts an RTI from the kept journal, with one value of its state changed.
fn recover(path: &str, new: impl Into<Value>) -> io::Result<EmbeddedRti> {
    let path = Vec::from_iter(["state"].into_iter().chain(path.split('.')));
    let payload = changed(&JOURNAL[28..], &path, new.into());
    let size = (payload.len() as u64).to_le_bytes();
    let sums = [&size[..], &payload].map(|it| crc32fast::hash(it).to_le_bytes());
    let file = [&JOURNAL[..12], &size, sums.as_flattened(), &payload, b"\n"].concat();
    EmbeddedRti::start_with(|config| {
        let folder = config.data_dir.join("journal");
        fs::create_dir_all(&folder).and(fs::write(folder.join("x.journal"), file)).unwrap();
        config.journal = Some(Durability::Crash);
    })
}

#[test]
fn a_journal_that_makes_no_sense_is_refused_with_its_cause() {
    capped(64, || {
        for (path, number, cause) in [
            ("federation.model.fdd.parameters.items.0.class", 9999, "contradict each other (index"),
            ("federation.state.members", 1, "cannot be decoded"),
            ("members.0.seat", u32::MAX.into(), "seat is out of range"),
            ("now.secs", u64::MAX, "age is out of range"),
        ] {
            let refusal = recover(path, number).expect_err(path).to_string();
            assert!(refusal.contains(cause) && refusal.contains("x.journal"), "{refusal}");
        }
        Ok(())
    })
}

#[test]
fn classes_in_a_journal_cannot_form_a_ring() {
    capped(64, || {
        let root = fom::ObjectClassHandle::ROOT;
        let rti = recover("federation.model.fdd.object_classes.items.0.children.0", root.0)?;
        let fdd = rti_tests::block_on(rti.directory().object_model("Exercise"))?;
        assert!(!fdd.object_class(root).unwrap().children.contains(&root));
        Ok(())
    })
}

#[test]
fn a_stray_entry_among_the_deletions_does_not_hang_the_federation() {
    capped(64, || {
        let list = |numbers: &[u32]| Value::from_iter(numbers.iter().copied());
        let deletions = Value::Map(vec![(list(&[0, 1, 1]), list(&[1, 1]))]);
        let rti = recover("federation.state.objects.doomed", deletions)?;
        rti_tests::block_on(rti.directory().evict("Exercise", "b", ""))?;
        Ok(())
    })
}

#[test]
fn a_save_that_is_nested_without_end_is_refused() {
    capped(64, || {
        let state = [&b"\x81\xa1x"[..], &[0x91; 100_000]].concat();
        let file = [b"PRTASAVE\x01\0\0\0", &crc32fast::hash(&state).to_le_bytes()[..], &state];
        assert!(Saved::decode(&file.concat()).unwrap_err().contains("depth limit"));
        Ok(())
    })
}
