//! The limits of [`fom::limits`].

use std::{fmt::Display, sync::Arc};

use fom::{
    Fom, Module,
    encoding::dynamic::{Layout, LayoutError, Layouts},
    limits::*,
};

use crate::capped;

/// `attempt` succeeds at `limit`, and fails with `cause` at one more.
#[track_caller]
fn edge<T, E: Display>(limit: usize, cause: &str, attempt: impl Fn(usize) -> Result<T, E>) {
    let refusal = |size| attempt(size).err().map(|error| error.to_string());
    assert_eq!(refusal(limit), None);
    let refusal = refusal(limit + 1).expect("one more is refused");
    assert!(refusal.contains(cause), "{refusal}");
}

fn read(text: String) -> Result<Module, fom::Error> {
    Module::parse("m", text.as_bytes())
}

fn xml(content: &str) -> Result<Module, fom::Error> {
    read(format!("<objectModel>{content}</objectModel>"))
}

fn fed_classes(classes: &str) -> Result<Module, fom::Error> {
    read(format!("(FED (objects (class ObjectRoot {classes})))"))
}

/// The layout of `A0`, among arrays of this element and cardinality that are called `A0`, `A1` and so on.
fn array(arrays: &[(String, String)]) -> Result<Arc<Layout>, LayoutError> {
    let rows = arrays.iter().enumerate().map(|(index, (element, length))| {
        format!("<arrayData name='A{index}' dataType='{element}' cardinality='{length}'/>")
    });
    let rows = String::from_iter(rows);
    let module = xml(&format!("<dataTypes><arrayDataTypes>{rows}</arrayDataTypes></dataTypes>"));
    Layouts::new(Fom::merge(&[module.unwrap()], None).unwrap().model()).get("A0")
}

#[test]
fn the_size_of_a_module() {
    capped(256, || {
        edge(MODULE_BYTES, "limit of 32 MiB", |size| {
            read("(FED)".to_owned() + &" ".repeat(size - 5))
        });
        Ok(())
    })
}

#[test]
fn the_nodes_of_a_module() {
    capped(512, || {
        edge(NODES, "1000000 nodes", |count| xml(&"<a/>".repeat(count - 1)));
        edge(NODES, "1000000 nodes", |count| read(format!("(FED {})", "a ".repeat(count - 2))));
        edge(NODES, "1000000 list items", |count| {
            read(format!("<objectModel notes='{}'/>", "a ".repeat(count)))
        });
        Ok(())
    })
}

#[test]
fn nesting() {
    capped(32, || {
        let nested = |[open, close]: [&str; 2], levels| open.repeat(levels) + &close.repeat(levels);
        let cause = "limit of 128";
        edge(DEPTH, cause, |levels| xml(&nested(["<a>", "</a>"], levels - 1)));
        edge(DEPTH, cause, |levels| read(format!("(FED {})", nested(["(a ", ")"], levels - 1))));
        edge(DEPTH, "more than 128 deep", |levels| {
            let elements = (1..levels - 1).map(|it| format!("A{it}")).chain(["HLAoctet".into()]);
            array(&Vec::from_iter(elements.map(|it| (it, "1".into()))))
        });
        Ok(())
    })
}

#[test]
fn names_classes_and_warnings() {
    capped(256, || {
        let (name, cause) = (|size| "n".repeat(size), "limit of 1024 bytes");
        edge(NAME_BYTES, cause, |size| xml(&format!("<{}/>", name(size))));
        edge(NAME_BYTES, cause, |size| {
            fed_classes(&format!("(attribute {} reliable receive)", name(size)))
        });
        edge(NAME_BYTES, cause, |size| {
            fed_classes(&format!("(class {})", name(size - "HLAobjectRoot.".len())))
        });
        edge(CLASSES, "limit of 65536 classes", |count| {
            fed_classes(&String::from_iter((1..count).map(|it| format!("(class c{it})"))))
        });
        edge(WARNINGS, "past the first 1000", |count| {
            let module = xml(&String::from_iter((0..count).map(|it| format!("<x{it}/>")))).unwrap();
            let last = module.warnings()[count - 1].cause.clone();
            if last.contains("left out") { Err(last) } else { Ok(()) }
        });
        Ok(())
    })
}

#[test]
fn datatypes_and_values() {
    capped(32, || {
        let octets = |length: usize| ("HLAoctet".into(), length.to_string());
        edge(DATATYPE_BYTES, "larger than 67108864 bytes", |size| array(&[octets(size)]));
        edge(EMPTY_COMPONENTS, "too many components are empty", |count| {
            array(&[("A1".into(), count.to_string()), octets(0)]).unwrap().from_bytes(&[])
        });
        Ok(())
    })
}
