//! Values. The first byte picks a datatype of the encoding tests or the MIM.

use std::sync::{Arc, LazyLock};

use fom::{
    Fom, Module,
    encoding::dynamic::{Layout, Layouts},
};

/// The datatypes.
pub static LAYOUTS: LazyLock<Vec<Arc<Layout>>> = LazyLock::new(|| {
    let module = Module::parse("m", include_bytes!("../../fom/tests/encodings/datatypes.xml"));
    let fom = Fom::merge(&[module.unwrap()], None).unwrap();
    let mut layouts = Layouts::new(fom.model());
    fom.model().datatypes.keys().map(|name| layouts.get(name).unwrap()).collect()
});

/// Accepted if it decodes. It must then come back the same from JSON and from its own bytes.
pub fn run(input: &[u8]) -> bool {
    let [datatype, bytes @ ..] = input else { return false };
    let layout = &LAYOUTS[usize::from(*datatype) % LAYOUTS.len()];
    let json = |bytes| layout.from_bytes(bytes).map(|it| serde_json::to_string(&it).unwrap());
    let Ok(first) = json(bytes).inspect_err(|it| assert!(it.offset() <= bytes.len())) else {
        return false;
    };
    let again = layout.to_bytes(&serde_json::from_str(&first).unwrap());
    match &again {
        Ok(bytes) => assert_eq!(json(bytes).unwrap(), first, "{:?}", layout.name),
        // The bound of a cardinality holds only for what is sent.
        Err(error) => assert!(error.to_string().contains("be at most"), "{error}"),
    }
    true
}
