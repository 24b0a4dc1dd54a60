//! The loader, on models small enough to read here.

mod fdd;
mod merging;
mod reading;
mod refusals;
#[path = "../resaved/mod.rs"]
mod resaved;
#[path = "../rewritten/mod.rs"]
mod rewritten;
mod som;
mod writing;

use fom::{Error, Fom, Module};

const HARBOUR: &str = include_str!("harbour.xml");

/// A module of the given edition whose `tables` start on line 2.
fn xml(edition: u32, tables: &str) -> String {
    format!(
        "<objectModel xmlns='http://standards.ieee.org/IEEE1516-{edition}'>\n{tables}</objectModel>"
    )
}

fn module(name: &str, tables: &str) -> Module {
    Module::parse(name, xml(2025, tables).as_bytes()).unwrap()
}

fn objects(classes: &str) -> String {
    format!("<objects><objectClass name='HLAobjectRoot'>{classes}</objectClass></objects>")
}

/// An objects table with one class, which has one attribute.
fn class(name: &str, attribute: &str, order: &str) -> String {
    objects(&format!(
        "<objectClass name='{name}'>\
         <attribute name='{attribute}' order='{order}' transportation='HLAreliable'/></objectClass>"
    ))
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Fom, Error> {
    Fom::merge(&[Module::parse("m", bytes.as_ref())?], None)
}

fn warnings(fom: &Fom) -> Vec<String> {
    fom.warnings().iter().map(ToString::to_string).collect()
}
