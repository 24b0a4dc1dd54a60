//! The files of a new crate. Text from the user goes into them only as a quoted string.

use fom::generate::Generated;
use fom::omt::{INTERACTION_ROOT, OBJECT_ROOT};

use super::sdk::Sdk;

pub fn manifest(name: &str, sdk: &Sdk) -> String {
    let [federate_sdk, fom] = ["federate-sdk", "fom"].map(|package| sdk.source_of(package));
    format!(
        r#"[package]
name = {name:?}
version = "0.1.0"
edition = "2024"

[dependencies]
federate-sdk = {{ {federate_sdk} }}

[build-dependencies]
fom = {{ {fom}, features = ["generate"] }}

# Take this out to make the crate a member of a workspace around it.
[workspace]
"#
    )
}

pub fn build_script(modules: &[String], mim: Option<&str>, classes: &[String]) -> String {
    let modules: String = modules.iter().map(|module| format!("        {module:?},\n")).collect();
    let mim = mim.map(|mim| format!(".mim({mim:?})")).unwrap_or_default();
    let classes = if classes.is_empty() { String::new() } else { format!(".classes({classes:?})") };
    format!(
        r#"//! Generates the types of the object model, again whenever a module changes.

fn main() {{
    let modules = [
{modules}    ];
    fom::generate::Generator::new(modules){mim}{classes}.build("fom.rs");
}}
"#
    )
}

/// It listens to one class of each kind, as a start.
pub fn program(name: &str, federation: &str, generated: &Generated) -> String {
    let (mut subscriptions, mut readings) = (String::new(), String::new());
    for (root, reading) in [(OBJECT_ROOT, "reflection"), (INTERACTION_ROOT, "interaction")] {
        let Some(class) = first_leaf(generated, root) else { continue };
        subscriptions += &format!("    federate.subscribe::<fom::{class}>()?;\n");
        readings += &format!(
            r#"if let Some({reading}) = event.{reading}::<fom::{class}>()? {{
            println!("{{:?}}", {reading}.values);
        }} else "#
        );
    }
    let printing = match readings.as_str() {
        "" => r#"println!("{:?}", event.callback);"#.to_owned(),
        _ => readings + "{\n            println!(\"{:?}\", event.callback);\n        }",
    };
    format!(
        r#"//! A federate that prints what it hears. Its argument is the RTI's address.

use federate_sdk::blocking::Federate;

/// The types of the object model. `cargo doc --open` shows them.
mod fom {{
    include!(concat!(env!("OUT_DIR"), "/fom.rs"));
}}

fn main() -> federate_sdk::Result<()> {{
    let rti = std::env::args().nth(1).unwrap_or("127.0.0.1:15164".into());
    let mut federate = Federate::connect(rti)?;
    federate.create_or_join(&fom::federation({federation:?}), "", {name:?})?;
{subscriptions}    println!("joined");

    loop {{
        let event = federate.next_event()?;
        {printing}
    }}
}}
"#
    )
}

/// The struct of the first class below `root` that has no subclass.
fn first_leaf<'a>(generated: &'a Generated, root: &str) -> Option<&'a str> {
    let is_below = |path: &str, above: &str| fom::omt::superclasses(path).any(|it| it == above);
    let is_leaf = |path| !generated.classes.keys().any(|other| is_below(other, path));
    let mut classes = generated.classes.iter();
    classes.find(|(path, _)| is_below(path, root) && is_leaf(path)).map(|(_, name)| name.as_str())
}
