//! Generates the code under test.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use fom::generate::Generator;

fn main() {
    Generator::new(["models/harbour.xml"]).build("harbour.rs");
    Generator::new(["models/harbour.xml", "models/tugs.xml"]).classes(["Tug"]).build("tugs.rs");
    Generator::new(["models/harbour.xml"])
        .classes(["HLAobjectRoot.HLAmanager.HLAfederate"])
        .build("mom.rs");

    // `build` would repeat its warnings at every build.
    let out = PathBuf::from(env::var("OUT_DIR").expect("Cargo sets it"));
    let hostile = "models/hostile.xml";
    write(hostile, &out.join("hostile.rs"));
    println!("cargo::rerun-if-changed={hostile}");

    // The programs in the docs include this one.
    let tutorial = "../../docs/tutorial.md";
    let text = fs::read_to_string(tutorial).expect("the tutorial");
    let xml = text.split("```").find_map(|block| block.strip_prefix("xml\n")).expect("its model");
    let model = out.join("Harbour.xml");
    fs::write(&model, xml).expect("a file in OUT_DIR");
    write(model, &out.join("fom.rs"));
    println!("cargo::rerun-if-changed={tutorial}");
}

fn write(model: impl Into<PathBuf>, file: &Path) {
    let code = Generator::new([model]).generate().expect("the model loads").code;
    fs::write(file, code).expect("a file in OUT_DIR");
}
