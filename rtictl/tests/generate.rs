//! `rtictl fom generate` and `rtictl new`, run as processes.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use federate_sdk::EmbeddedRti;
use tempfile::TempDir;

const TUG: &str = "(FED (objects (class ObjectRoot (class Tug (attribute Pull reliable receive))))
    (interactions (class InteractionRoot (class Hail reliable receive (parameter Words)))))";

/// A folder with `tug.fed` in it.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("tug.fed", TUG);
        desk
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn output_of(&self, args: &[&str]) -> Output {
        Command::new(env!("CARGO_BIN_EXE_rtictl")).current_dir(&self.0).args(args).output().unwrap()
    }

    fn rtictl(&self, args: &[&str]) -> (i32, String) {
        let Output { status, stdout, stderr } = self.output_of(args);
        let text = if status.success() { stdout } else { stderr };
        (status.code().unwrap(), String::from_utf8(text).unwrap())
    }

    /// Builds a crate that has been made, with the workspace's versions and what it has built.
    fn build(&self, name: &str) -> impl Fn(&str) -> Command + use<> {
        self.write(&format!("{name}/Cargo.lock"), &checked_in("Cargo.lock"));
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(self.0.path().join(name)).env("CARGO_TARGET_DIR", target);
        cargo.env("CARGO_PROFILE_DEV_DEBUG", "line-tables-only");
        let Output { status, stderr, .. } = cargo.args(["build", "--offline"]).output().unwrap();
        let log = String::from_utf8_lossy(&stderr);
        assert!(status.success() && !log.contains("warning"), "{log}");
        move |program| {
            let mut command = Command::new(target.join("debug").join(program));
            command.stdout(Stdio::piped());
            command
        }
    }
}

fn checked_in(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

#[test]
fn generate_prints_the_classes_that_are_picked() {
    let desk = Desk::new();
    let (status, code) = desk.rtictl(&["fom", "generate", "tug.fed", "--class", "Hail"]);
    assert_eq!(
        (status, code.contains("struct Hail"), code.contains("struct Tug")),
        (0, true, false)
    );

    let (status, error) = desk.rtictl(&["fom", "generate", "tug.fed", "--class", "Hail,Tog"]);
    assert!(status == 1 && error.contains("did you mean \"HLAobjectRoot.Tug\"?"), "{error}");
}

#[test]
fn a_misspelt_datatype_gets_a_warning() {
    let desk = Desk::new();
    desk.write(
        "tug.xml",
        "<objectModel><objects><objectClass name='Tug'>
        <attribute name='Pull' dataType='HLAoctett'/></objectClass></objects></objectModel>",
    );
    for args in [&["fom", "generate", "tug.xml"][..], &["new", "tug", "--fom", "tug.xml"]] {
        let Output { status, stderr, .. } = desk.output_of(args);
        assert!(status.success());
        assert_eq!(
            String::from_utf8(stderr).unwrap(),
            "warning: tug.xml:2: \"Pull\" is left as raw bytes: datatype \"HLAoctett\" is not in the \
             FOM; did you mean \"HLAoctet\"?\n"
        );
    }
}

#[test]
fn new_overwrites_nothing_and_leaves_nothing_when_it_fails() {
    let desk = Desk::new();
    desk.write("taken/Cargo.toml", "mine");
    assert_eq!(desk.rtictl(&["new", "taken", "--fom", "tug.fed"]).0, 1);
    assert_eq!(desk.read("taken/Cargo.toml"), "mine");

    for name in ["../up", "a/b", "a\"b", "a\nb", "1st", "", "fom", "deps", "rti-protocol"] {
        assert_eq!(desk.rtictl(&["new", name, "--fom", "tug.fed"]).0, 2, "{name:?}");
    }
    assert_eq!(desk.rtictl(&["new", "tug", "--fom", "missing.xml"]).0, 1);
    assert_eq!(desk.rtictl(&["new", "tug", "--fom", "tug.fed", "--sdk", "taken"]).0, 1);
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 2);
}

#[test]
fn new_quotes_a_url_and_keeps_modules_of_one_name_apart() {
    let desk = Desk::new();
    desk.write("other/tug.fed", "(FED)");
    let url = "https://localhost/a\n\"b\".git";
    let args = ["new", "tug", "--fom", "tug.fed", "other/tug.fed", "--sdk", url];
    assert_eq!(desk.rtictl(&args).0, 0);
    let source = "federate-sdk = { git = \"\"\"\nhttps://localhost/a\n\"b\".git\"\"\" }";
    assert!(desk.read("tug/Cargo.toml").contains(source), "{}", desk.read("tug/Cargo.toml"));
    assert_eq!([desk.read("tug/fom/tug.fed"), desk.read("tug/fom/2-tug.fed")], [TUG, "(FED)"]);
}

#[test]
#[ignore = "builds a crate, which takes a minute"]
fn a_new_crate_builds_and_joins_its_federation() {
    let (desk, rti) = (Desk::new(), EmbeddedRti::start().unwrap());
    let federation = "\"); {} //";
    desk.rtictl(&["new", "new-tug", "--fom", "tug.fed", "--federation", federation]);
    let program = desk.build("new-tug");
    let address = rti.listen("127.0.0.1:0").unwrap().to_string();
    let mut tug = program("new-tug").arg(address).spawn().unwrap();
    let mut lines = BufReader::new(tug.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut converse = || -> federate_sdk::Result<_> {
        let joined = lines.next();
        let mut caller = federate_sdk::blocking::Federate::connect(&rti)?;
        caller.join_federation_execution("caller", "test", federation)?;
        let hail = caller.get_interaction_class_handle("Hail")?;
        let words = caller.get_parameter_handle(hail, "Words")?;
        caller.publish_interaction_class(hail)?;
        caller.send_interaction(hail, [(words, [7])], "")?;
        Ok([joined, lines.next()].map(Option::unwrap_or_default))
    };
    let printed = converse();
    tug.kill().and_then(|()| tug.wait()).unwrap();
    assert_eq!(printed.unwrap(), ["joined", "Hail { words: Some([7]) }"]);
}

#[test]
#[ignore = "builds a crate, which takes a minute"]
fn the_tutorial_prints_what_it_says() {
    let tutorial = checked_in("docs/tutorial.md");
    let blocks = |kind| tutorial.split("```").filter_map(move |block| block.strip_prefix(kind));
    let (desk, rti) = (Desk::new(), EmbeddedRti::start().unwrap());
    desk.write("Harbour.xml", blocks("xml\n").next().unwrap());
    desk.rtictl(&["new", "ferry", "--fom", "Harbour.xml"]);
    let files = ["ferry/src/main.rs", "ferry/src/bin/tower.rs"];
    files.iter().zip(blocks("rust,no_run\n")).for_each(|(file, code)| desk.write(file, code));

    let program = desk.build("ferry");
    let address = rti.listen("127.0.0.1:0").unwrap().to_string();
    let running = ["tower", "ferry"].map(|name| program(name).arg(&address).spawn().unwrap());
    let printed =
        running.map(|it| String::from_utf8(it.wait_with_output().unwrap().stdout).unwrap());
    assert_eq!(printed, [blocks("text\n").next().unwrap(), "stopping: fog ahead\n"]);
}
