//! Generates the code under test.

use std::{env, fs, path::Path};

use fom::generate::Generator;

fn main() {
    Generator::new(["models/harbour.xml"]).build("harbour.rs");
    Generator::new(["models/harbour.xml", "models/tugs.xml"]).classes(["Tug"]).build("tugs.rs");
    Generator::new(["models/hostile.xml"]).build("hostile.rs");
    Generator::new(["models/harbour.xml"])
        .classes(["HLAobjectRoot.HLAmanager.HLAfederate"])
        .build("mom.rs");

    // The programs in the docs include this one.
    let tutorial = "../../docs/tutorial.md";
    let text = fs::read_to_string(tutorial).expect("the tutorial");
    let xml = text.split("```").find_map(|block| block.strip_prefix("xml\n")).expect("its model");
    let model = Path::new(&env::var("OUT_DIR").expect("Cargo sets it")).join("Harbour.xml");
    fs::write(&model, xml).expect("a file in OUT_DIR");
    let code = Generator::new([&model]).generate().expect("the tutorial's model loads").code;
    fs::write(model.with_file_name("fom.rs"), code).expect("a file in OUT_DIR");
    println!("cargo::rerun-if-changed={tutorial}");
}
