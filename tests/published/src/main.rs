//! Holds the generated codec of every datatype against the dynamic one, on seeded random values.
//!
//! The models are not in this repository, so there is code only when `.ci/generated` builds this.

#[path = "../../../fom/tests/arbitrary/mod.rs"]
mod arbitrary;

// Only generated code names it, and without the models there is none.
use federate_sdk as _;
use std::{fmt::Debug, sync::LazyLock};

use fom::{
    Fom, Module,
    encoding::{
        DecodeError, Encoding,
        dynamic::{Layouts, Value},
    },
};
use regex::Regex;

const SEEDS: u64 = 50;

include!(concat!(env!("OUT_DIR"), "/sets.rs"));

struct Set {
    name: &'static str,
    files: &'static [&'static str],
    mim: Option<&'static str>,
    /// By datatype.
    echoes: &'static [(&'static str, Echo)],
}

/// What a generated type makes of bytes: its value as `Debug` shows it, and that encoded again.
type Echo = fn(&[u8]) -> Result<(String, Vec<u8>), DecodeError>;

#[allow(dead_code, reason = "there may be no sets")]
fn echo<E: Encoding<Value: Debug>>(bytes: &[u8]) -> Result<(String, Vec<u8>), DecodeError> {
    let value = E::from_bytes(bytes)?;
    Ok((format!("{value:?}"), E::to_bytes(&value).expect("what was decoded can be encoded")))
}

fn main() {
    assert!(SETS.iter().any(|set| !set.echoes.is_empty()), "run this through .ci/generated");
    SETS.iter().for_each(compare);
}

fn compare(set: &Set) {
    let read = |file| Module::read(file).unwrap();
    let modules = Vec::from_iter(set.files.iter().copied().map(read));
    let fom = Fom::merge(&modules, set.mim.map(read).as_ref()).unwrap();
    for (name, datatype) in &fom.model().datatypes {
        let is_generated = set.echoes.iter().any(|(generated, _)| generated == name);
        assert!(is_generated || datatype.about.place.is_built_in(), "{}: no {name}", set.name);
    }

    let mut layouts = Layouts::new(fom.model());
    for (name, echo) in set.echoes {
        let layout = layouts.get(name).unwrap();
        for seed in 0..SEEDS {
            let case = format!("{}: {name}, seed {seed}", set.name);
            let value = arbitrary::value(&layout, &mut fastrand::Rng::with_seed(seed));
            let bytes = layout.to_bytes(&value).expect(&case);
            let (shown, again) = echo(&bytes).expect(&case);
            assert_eq!(again, bytes, "{case}");

            // The same bytes would also come back from a type that had a sign or byte order wrong.
            let (generated, dynamic) = (numbers_in(&shown), numbers_of(&value));
            let agree =
                |(a, b): (&f64, &f64)| a == b || a.is_nan() && b.is_nan() || *a as f32 as f64 == *b;
            let is_same =
                generated.len() == dynamic.len() && generated.iter().zip(&dynamic).all(agree);
            assert!(is_same, "{case}: {shown} is not {value:?}");
        }
    }
    println!("{}: {} datatypes agree on {SEEDS} values each", set.name, set.echoes.len());
}

fn numbers_of(value: &Value) -> Vec<f64> {
    match value {
        Value::Integer(number) => vec![*number as f64],
        Value::Float(number) => vec![*number],
        Value::Bytes(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
        Value::Array(elements) => elements.iter().flat_map(numbers_of).collect(),
        Value::Record(fields) => fields.values().flat_map(numbers_of).collect(),
        Value::Nothing | Value::Boolean(_) | Value::Text(_) => Vec::new(),
    }
}

fn numbers_in(shown: &str) -> Vec<f64> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])+'|[-.[:word:]]+"#).expect("a valid pattern")
    });
    TOKEN.find_iter(shown).filter_map(|token| token.as_str().parse().ok()).collect()
}
