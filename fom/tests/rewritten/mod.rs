//! Checking that a merged model, written as XML, is read back as itself.

use std::{collections::BTreeMap, fmt::Debug};

use fom::{Fom, Format, Module, Switches, omt::*};
use regex::Regex;

pub fn assert_reads_back(fom: &Fom, name: &str) {
    let module = Module::parse(name, fom.to_xml(name).as_bytes()).unwrap();
    assert_eq!(module.format(), Format::Ieee2025);
    assert_eq!(module.identification().name.as_deref(), Some(name));
    let (written, read) = (definitions(fom.model()), definitions(module.model()));
    assert!(written.keys().eq(read.keys()), "{name}");
    written.iter().for_each(|(key, row)| assert_eq!(&read[key], row, "{key:?} of {name}"));
    let switches = Switches { convey_producing_federate: false, ..fom.fdd().switches() };
    assert_eq!(Fom::merge(&[module], fom.mim()).unwrap().fdd().switches(), switches);
}

/// Each definition as text, without what differs between editions and files: places, notes on
/// single cells, and whether dimensions stand on a class or on its attributes.
fn definitions(model: &ObjectModel) -> BTreeMap<(usize, String), String> {
    fn rows<T: Debug>(table: &Table<T>) -> Vec<(String, String)> {
        table.iter().map(|(name, row)| (name.clone(), format!("{row:?}"))).collect()
    }
    let mut classes = model.object_classes.clone();
    for class in classes.values_mut() {
        for attribute in class.attributes.values_mut() {
            class.dimensions.extend(attribute.delivery.dimensions.drain(..));
        }
        class.is_scaffolding = false;
    }
    let tables = [
        rows(&classes),
        rows(&model.interaction_classes),
        rows(&model.dimensions),
        rows(&model.time),
        rows(&model.tags),
        rows(&model.synchronizations),
        rows(&model.transportations),
        rows(&model.update_rates),
        rows(&model.datatypes),
        rows(&model.notes),
    ];
    let noise = r"Place \{[^}]*\}|(, )?NoteReference \{ property: Some[^}]*\}(, )?";
    let noise = &Regex::new(noise).unwrap();
    let table = |(index, rows): (usize, Vec<(String, String)>)| {
        rows.into_iter().map(move |(name, row)| ((index, name), noise.replace_all(&row, "").into()))
    };
    tables.into_iter().enumerate().flat_map(table).collect()
}
