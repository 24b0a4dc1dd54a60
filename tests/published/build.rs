//! Generates code for those sets in `PARTITA_MODELS` that `PARTITA_SETS` names, or for `all`.

use std::{env, fs, path::PathBuf};

use fom::generate::Generator;

#[derive(serde::Deserialize)]
struct Set {
    name: String,
    modules: Vec<String>,
    mim: Option<String>,
    loads: bool,
}

fn main() {
    println!("cargo::rerun-if-env-changed=PARTITA_SETS");
    let out = PathBuf::from(env::var("OUT_DIR").expect("Cargo sets it"));
    let (mut modules, mut entries) = (String::new(), String::new());
    for Set { name, modules: files, mim, .. } in chosen_sets() {
        let files =
            Vec::from_iter(files.into_iter().filter(|file| Some(file) != mim.as_ref()).map(model));
        let mim = mim.map(model);
        let generator = mim.iter().fold(Generator::new(&files), Generator::mim);
        let generated = generator.generate().unwrap_or_else(|error| panic!("{name}: {error}"));

        let module = name.replace('-', "_");
        let path = out.join(format!("{module}.rs"));
        fs::write(&path, generated.code).expect("a file in OUT_DIR");
        modules += &format!("/// {name}\npub mod {module} {{ include!({path:?}); }}\n");
        let echoes =
            generated.encodings.iter().map(|(name, it)| format!("({name:?}, echo::<{it}>),"));
        entries += &format!(
            "Set {{ name: {name:?}, files: &{files:?}, mim: {mim:?}, echoes: {{
                #[allow(unused_imports)] use {{federate_sdk::encoding, {module}::*}};
                &[{}]
            }} }},\n",
            String::from_iter(echoes)
        );
    }
    let code = format!("{modules}const SETS: &[Set] = &[{entries}];");
    fs::write(out.join("sets.rs"), code).expect("a file in OUT_DIR");
}

fn chosen_sets() -> Vec<Set> {
    let Ok(chosen) = env::var("PARTITA_SETS") else { return Vec::new() };
    let list = fs::read(model("expected.json".into())).expect("the list of sets");
    let mut sets: Vec<Set> = serde_json::from_slice(&list).expect("the list of sets");
    sets.retain(|set| set.loads && (chosen == "all" || chosen.split(' ').any(|it| it == set.name)));
    assert!(sets.len() >= chosen.split(' ').count(), "not all of {chosen:?} are sets that load");
    sets
}

fn model(file: String) -> PathBuf {
    println!("cargo::rerun-if-env-changed=PARTITA_MODELS");
    let path = PathBuf::from(env::var("PARTITA_MODELS").expect("PARTITA_MODELS")).join(file);
    println!("cargo::rerun-if-changed={}", path.display());
    path
}
