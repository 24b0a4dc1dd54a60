//! Files that do not load, and what the user is told.

use fom::ErrorKind::{self, Invalid, Unreadable};
use fom::{Module, limits};

use crate::{HARBOUR, class, load, objects, xml};

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, kind: ErrorKind, cause: &str) {
    let error = load(bytes).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}

#[test]
fn what_is_no_object_model_is_named() {
    refused(" \n", Unreadable, "m:1: the file is empty");
    refused(b"PK\x03\x04\x14\0", Unreadable, "zip archive");
    refused(b"\x7fELF\0\0", Unreadable, "binary");
    refused(b"\x89PNG\r\n", Unreadable, "binary");
    refused(b"(FED) ;; caf\xe9", Unreadable, "save it as UTF-8");
    refused("{}", Unreadable, "not an object model");
    refused(
        "\n<html/>",
        Invalid,
        "m:2: the file is not an object model: its root element is <html>",
    );
    refused("(define x 1)", Invalid, "it has no (FED ...)");
}

#[test]
fn bad_syntax_is_placed() {
    refused(
        xml(2025, "<objects>\n</object>"),
        Unreadable,
        "m:3: not well-formed XML: expected `</objects>`",
    );
    refused("<objectModel>\n<objects>\n", Unreadable, "ends inside <objects> of line 2");
    refused(
        "<objectModel/>\n<objectModel/>",
        Unreadable,
        "m:2: not well-formed XML: there is a second root",
    );
    refused("<objectModel/>\n\nx", Unreadable, "m:3: not well-formed XML: there is text outside");
    refused("<objectModel a='1' a='2'/>", Unreadable, "duplicated attribute");
    refused("(FED\n(objects\n(class A)", Unreadable, "m:2: unbalanced parentheses");
    refused("(FED)\n)", Unreadable, "m:2: this \")\" closes nothing");
    refused("(FED (spaces))\n(objects)", Unreadable, "m:2: this list comes after the end");
    refused("(FED\n(Federation \"x))", Unreadable, "m:2: a quote is not closed");
}

#[test]
fn no_part_of_a_file_passes_for_the_whole() {
    for whole in
        [HARBOUR.trim_end(), "(FED (objects (class \"É\" (attribute b reliable receive))))"]
    {
        for length in 0..whole.len() {
            assert!(Module::parse("m", &whole.as_bytes()[..length]).is_err(), "{length} bytes");
        }
    }
}

#[test]
fn what_decides_run_time_behaviour_must_make_sense() {
    let spoil =
        |good: &str, bad: &str, cause| refused(HARBOUR.replacen(good, bad, 1), Invalid, cause);
    spoil(">Receive<", ">Recieve<", "m:20: order \"Recieve\" is not one of Receive, TimeStamp");
    spoil(
        ">Radio<",
        ">Raido<",
        "m:19: transportation \"Raido\" is not in the FOM; did you mean \"Radio\"?",
    );
    spoil(">Berth<", ">Dock<", "m:13: dimension \"Dock\" is not in the FOM");
    spoil(
        "Signal.Hail",
        "Hail",
        "m:14: interaction class \"HLAinteractionRoot.Hail\" is not in the FOM",
    );
    spoil(">12<", ">4294967296<", "upperBound \"4294967296\" is not a whole number");
    spoil("[2..5)", "[5..2)", "value \"[5..2)\" is not Excluded or a range");
    spoil("[2..5)", "[2..13)", "default range [2..13) goes past the upper bound 12");
    spoil("0.5", "0,5", "rate \"0,5\" is not a number");
    spoil("<rate>0.5</rate>", "", "update rate \"Slow\" has no rate");
    spoil("\"true\"", "\"maybe\"", "autoProvide \"maybe\" is not one of");
    spoil(">Ferry<", "><", "m:23: class without a name");
    spoil(">Ferry<", ">Car.Ferry<", "holds a dot");
    spoil(">Load<", ">Position<", "is already inherited from \"HLAobjectRoot.Vessel\" at m:15");
    refused(
        "(FED (objects (class A\n(attribute b reliable receive S))))",
        Invalid,
        "m:2: \"b\" names the routing space \"S\"",
    );
}

#[test]
fn entities_are_never_expanded() {
    for definition in ["\"text\"", "SYSTEM \"other.xml\""] {
        let doctype = format!("<!DOCTYPE objectModel [<!ENTITY e {definition}>]>\n");
        refused(
            format!("{doctype}<objectModel>&e;</objectModel>"),
            Unreadable,
            "m:2: the entity &e; is not expanded",
        );
        refused(format!("{doctype}<objectModel name='&e;'/>"), Unreadable, "entity `e`");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    refused(vec![b' '; limits::MODULE_BYTES + 1], Unreadable, "limit of 32 MiB");
    refused("<a>".repeat(100_000), Unreadable, "nesting is deeper than the limit");
    refused("(".repeat(100_000), Unreadable, "nesting is deeper than the limit");
    refused(format!("(FED {})", "a ".repeat(limits::NODES)), Unreadable, "limit of 1000000 nodes");

    let labels = format!("<objectModel notes='{}'/>", "a ".repeat(limits::NODES + 1));
    refused(labels, Unreadable, "limit of 1000000 list items");

    let long = "n".repeat(limits::NAME_BYTES + 1);
    refused(xml(2025, &class("A", &long, "Receive")), Unreadable, "limit of 1024 bytes");
    refused(format!("<{long}/>"), Unreadable, "limit of 1024 bytes");

    let classes: String = (0..=limits::CLASSES).map(|n| format!("(class c{n})")).collect();
    refused(
        format!("(FED (objects (class ObjectRoot {classes})))"),
        Unreadable,
        "limit of 65536 classes",
    );

    let space = format!("(space S {})", format!("(dimension {})", &long[..1000]).repeat(200));
    let uses = "(attribute a reliable receive S)".repeat(200);
    refused(
        format!("(FED (spaces {space}) (objects (class A {uses})))"),
        Unreadable,
        "routing spaces expand",
    );
}

#[test]
fn the_deepest_hierarchy_allowed_loads() {
    let depth = limits::DEPTH - 3;
    let nested = "<objectClass name='c'>".repeat(depth) + &"</objectClass>".repeat(depth);
    assert_eq!(
        load(xml(2025, &objects(&nested))).unwrap().fdd().counts().object_classes,
        depth + 1
    );
}

#[test]
fn messages_are_safe_to_print() {
    let error =
        Module::parse("a\x1b[2J\n", xml(2025, &class("A", "b", "\x1b[31m\u{202e}")).as_bytes());
    assert!(
        error.unwrap_err().to_string().starts_with(r#"a\u{1b}[2J\n:2: order "\u{1b}[31m\u{202e}""#)
    );
    refused(
        xml(2025, &class("A\x07", "b", "Receive")),
        Invalid,
        r#""A\u{7}" holds a control character"#,
    );
    assert!(
        load(xml(2025, &class("A", "b", &"é".repeat(100_000)))).unwrap_err().cause().len() < 700
    );
}
