//! FOM modules, XML or FED: each is read, they are merged, and the model is put to use.

use fom::{Fom, Module, encoding::dynamic::Layouts};

/// Stands between two modules. No text has it, in UTF-8 or Latin-1.
pub const BETWEEN: u8 = 0x1c;

/// Accepted if the modules merge.
pub fn run(input: &[u8]) -> bool {
    let modules = input.splitn(3, |&byte| byte == BETWEEN).map(|text| Module::parse("m", text));
    let Ok(modules) = modules.collect::<Result<Vec<_>, _>>() else { return false };
    let (first, later) = modules.split_at(1);
    if let [_, ..] = later {
        drop(Fom::merge(later, first.first()));
        if let Ok(fom) = Fom::merge(first, None) {
            drop((fom.extend(later), fom.misfits(later)));
        }
    }
    let Ok(fom) = Fom::merge(&modules, None) else { return false };
    drop(fom.to_xml("merged"));
    let mut layouts = Layouts::new(fom.model());
    for name in modules.iter().flat_map(|module| module.model().datatypes.keys()) {
        drop(layouts.get(name).map(|it| (it.form(), it.parts(), it.from_bytes(&[0; 64]))));
    }
    true
}
