//! What is generated, and what is refused.

use fom::generate::{Generated, Generator};

fn generate(model: &str, classes: &[&str]) -> Result<Generated, String> {
    let generator = Generator::new([format!("models/{model}.xml")]);
    generator.classes(classes.iter().copied()).generate().map_err(|error| error.to_string())
}

#[test]
fn a_pick_brings_its_superclasses_and_only_the_datatypes_that_they_need() {
    let Generated { classes, code, .. } = generate("harbour", &["Ferry"]).unwrap();
    assert!(classes.values().eq(["HLAobjectRoot", "Vessel", "Ferry"]));
    assert!(code.contains("pub type Route") && !code.contains("pub struct Manifest"));
}

#[test]
fn without_a_pick_there_is_everything_but_the_mom() {
    let Generated { classes, code, .. } = generate("harbour", &[]).unwrap();
    assert_eq!(classes.len(), 8);
    assert!(code.contains("pub struct Manifest") && !code.contains("HLAmanager"));
}

#[test]
fn a_pick_may_be_any_end_of_a_path_that_fits_one_class() {
    let names = |pick| Vec::from_iter(generate("hostile", &[pick]).unwrap().classes.into_values());
    assert_eq!(names("Default.Twin"), ["HLAobjectRoot", "DefaultObject", "DefaultTwin"]);
    assert_eq!(names("Twin"), ["HLAobjectRoot", "Twin", "HLAinteractionRoot", "TwinInteraction"]);

    let refusal = |pick| generate("harbour", &[pick]).unwrap_err();
    assert!(refusal("Fery").ends_with("did you mean \"HLAobjectRoot.Vessel.Ferry\"?"));
    assert!(refusal("HLAadjust").ends_with("give more of its path"));
    assert!(refusal("").contains("is not in the FOM"));
}

#[test]
fn the_docs_have_the_models_words_and_say_why_a_member_is_raw_bytes() {
    let code = generate("harbour", &[]).unwrap().code;
    assert!(code.contains("/// Anything that floats.") && code.contains("/// Units: m."));

    let code = generate("hostile", &[]).unwrap().code.replace("\n        ///", "");
    for cause in [
        "no datatype is given",
        "\"NoSuchType\" is not in the FOM",
        "contain itself",
        "its encoding is not a known one",
    ] {
        assert!(code.lines().any(|it| it.contains("Raw bytes") && it.contains(cause)), "{cause}");
    }
}

#[test]
fn the_order_of_the_modules_changes_no_type() {
    let types = |modules: [&str; 2]| {
        let code = Generator::new(modules).generate().unwrap().code;
        code[..code.find("pub fn modules").unwrap()].to_owned()
    };
    let [harbour, tugs] = ["models/harbour.xml", "models/tugs.xml"];
    assert_eq!(types([harbour, tugs]), types([tugs, harbour]));
}

#[test]
fn there_is_one_warning_for_each_thing_that_the_code_leaves_out() {
    assert_eq!(generate("harbour", &[]).unwrap().warnings, [""; 0]);
    assert_eq!(generate("hostile", &["Twin"]).unwrap().warnings, [""; 0]);

    let warnings = generate("hostile", &[]).unwrap().warnings;
    let subjects = Vec::from_iter(warnings.iter().filter_map(|it| it.split('"').nth(1)));
    assert_eq!(subjects, ["Large", "Undefined", "Recursive", "Prose", "Vast"]);
    let cause = r#""Large" is left out of "TooLarge": its value is no 8-bit unsigned integer"#;
    assert!(warnings[0].starts_with("models/hostile.xml:") && warnings[0].ends_with(cause));
}
