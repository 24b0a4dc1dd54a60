//! Writes the first inputs of every target to `fuzz/corpus`. They come from the repository's own models,
//! and from an exercise that is run here.

#[path = "../../fom/tests/arbitrary/mod.rs"]
mod arbitrary;
mod exercise;
mod traffic;

use std::{fs, path::Path};

use fastrand::Rng;
use rmpv::Value;
use rti_fuzz::{frames, journals, models, packed, saves, values};
use rti_tests::Link;

const FED: &str = r#"(FED (Federation Traffic) (FEDversion v1.3) ;; a comment
  (spaces (space Geo (dimension X) (dimension Y)))
  (objects (class ObjectRoot (attribute privilegeToDelete reliable timestamp)
    (class Vehicle (attribute Speed best_effort receive Geo) (class "Truck"))))
  (interactions (class InteractionRoot reliable receive
    (class Horn reliable timestamp Geo (parameter Pitch)))))"#;

const MODELS: [&str; 7] = [
    FED,
    include_str!("../../fom/tests/small_models/harbour.xml"),
    include_str!("../../fom/tests/encodings/datatypes.xml"),
    include_str!("../../tests/src/sample.xml"),
    include_str!("../../tests/tests/scenarios/extras.xml"),
    include_str!("../../tests/typed/models/hostile.xml"),
    include_str!("../../examples/chat/Chat.xml"),
];

type Inputs = Vec<Vec<u8>>;
type Run = fn(&[u8]) -> bool;

/// Each target with inputs that it must accept, and with others.
fn seeds() -> [(&'static str, Run, Inputs, Inputs); 5] {
    let runs = [Link::TCP, Link::FEDPRO].map(|link| exercise::run(link).unwrap());
    let journal = |kind, file: &[u8]| [vec![kind], contents(file)].concat();
    let old_save = include_bytes!("../../tests/tests/scenarios/deployment/journal/version-1.save");
    let old = include_bytes!("../../tests/tests/scenarios/deployment/journal/version-1.journal");
    let saved = runs.iter().map(|it| &it.save[..]).chain([&old_save[..]]);
    let federations = runs.iter().flat_map(|it| &it.journals).map(Vec::as_slice).chain([&old[..]]);
    let journaled = (federations.map(|file| journal(journals::FEDERATION, file)))
        .chain(runs.iter().map(|it| journal(journals::SESSION, &it.session)));
    let extreme = extremes(&runs[0].save[16..]);
    let blocks = [&[2][..], &1_u64.to_le_bytes(), b"\x01\x80"].concat();

    let alone = MODELS.map(|text| text.as_bytes().to_vec());
    let editions = MODELS.map(|it| it.replace("1516-2025", "1516-2010").into_bytes());
    let pairs = alone.iter().flat_map(|it| [[&it[..], it], [it, &alone[0]]]);
    let mixed = pairs.map(|it| it.join(&models::BETWEEN)).chain(editions);

    let valued = (0..).zip(&*values::LAYOUTS).map(|(index, layout)| {
        let value = arbitrary::value(layout, &mut Rng::with_seed(1));
        [vec![index], layout.to_bytes(&value).unwrap()].concat()
    });
    let traffic = runs.iter().map(|it| &it.traffic);
    let whole = traffic.clone().flat_map(|it| it.whole()).collect();
    [
        ("frames", frames::run, whole, traffic.flat_map(|it| it.variations()).collect()),
        ("models", models::run, alone[..4].to_vec(), mixed.collect()),
        ("values", values::run, valued.collect(), Vec::new()),
        ("saves", saves::run, saved.map(|file| file[16..].to_vec()).collect(), extreme),
        ("journals", journals::run, journaled.collect(), vec![blocks]),
    ]
}

/// `packed` once for each number after its model, with that number huge. Chance would take long over it.
fn extremes(packed: &[u8]) -> Inputs {
    fn numbers(rest: &mut &[u8], found: &mut Vec<[usize; 2]>) {
        let before = *rest;
        let (value, header) = (packed::take(rest).unwrap(), if before[0] < 0xa0 { 1 } else { 3 });
        let parts = match value {
            Value::Integer(_) => return found.push([before.len(), rest.len()]),
            Value::Array(items) => items.len(),
            Value::Map(fields) => 2 * fields.len(),
            _ => return,
        };
        *rest = &before[header..];
        (0..parts).for_each(|_| numbers(rest, found));
    }
    // The model is the first field.
    let (mut rest, mut found) = (&packed[b"\x8c\xa3fdd".len()..], Vec::new());
    packed::take(&mut rest);
    while !rest.is_empty() {
        numbers(&mut rest, &mut found);
    }
    let huge = packed::encode(&[(u32::MAX - 1).into()]);
    let places = found.into_iter().map(|left| left.map(|it| packed.len() - it));
    places.map(|[start, end]| [&packed[..start], &huge, &packed[end..]].concat()).collect()
}

/// A journal's state and entries.
fn contents(file: &[u8]) -> Vec<u8> {
    let (mut rest, mut payloads) = (&file[12..], Vec::new());
    while let Some(&size) = rest.first_chunk() {
        let (payload, later) = rest[16..].split_at(u64::from_le_bytes(size) as usize);
        payloads.push(payload);
        rest = &later[1..];
    }
    let state = packed::take(&mut payloads[0]).unwrap()["state"].clone();
    [packed::encode(&[state]), payloads.concat()].concat()
}

fn main() -> std::io::Result<()> {
    for (target, _, good, others) in seeds() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        for (index, input) in good.iter().chain(&others).enumerate() {
            fs::write(folder.join(format!("seed-{index}")), input)?;
        }
    }
    Ok(())
}

/// A target that refused everything would never have a finding.
#[test]
fn every_target_accepts_real_input() {
    for (target, run, good, _) in seeds() {
        good.iter().enumerate().for_each(|(index, it)| assert!(run(it), "{target} {index}"));
    }
}
