//! Encodings, through both front ends: derived types, and layouts with JSON.

#[path = "../arbitrary/mod.rs"]
mod arbitrary;
mod layouts;
mod random;
mod refusals;
#[path = "../round_trip/mod.rs"]
mod round_trip;
mod types;
mod vectors;

use std::sync::{Arc, LazyLock};

use fom::encoding::dynamic::{Layout, Layouts, Value};
use fom::{Fom, Module};

static FOM: LazyLock<Fom> = LazyLock::new(|| load(include_str!("datatypes.xml")));

fn load(xml: &str) -> Fom {
    Fom::merge(&[Module::parse("m", xml.as_bytes()).unwrap()], None).unwrap()
}

fn layout(datatype: &str) -> Arc<Layout> {
    Layouts::new(FOM.model()).get(datatype).unwrap()
}

fn from_json(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// The JSON of `bytes` as a `datatype`.
fn to_json(datatype: &str, bytes: &[u8]) -> String {
    serde_json::to_string(&layout(datatype).from_bytes(bytes).unwrap()).unwrap()
}

fn bytes(digits: &str) -> Vec<u8> {
    hex::decode(digits.replace(' ', "")).unwrap()
}
