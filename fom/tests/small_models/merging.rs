//! Several modules, at creation and at a join.

use std::slice::from_ref;
use std::sync::Arc;

use fom::omt::{DatatypeKind, EnumeratorValue};
use fom::{ErrorKind, Fom, Module, OrderType, ResignAction, Switches};

use crate::{HARBOUR, class, load, module, objects, warnings, xml};

fn switches(name: &str, switches: &str) -> Module {
    module(name, &format!("<switches>{switches}</switches>"))
}

fn extension() -> Module {
    let enumerator = "<dataTypes><enumeratedDataTypes><enumeratedData name='Kind'>
        <enumerator name='Bikes' value='4'/></enumeratedData></enumeratedDataTypes></dataTypes>";
    let tables = class("Vessel", "Draught", "Receive") + &class("Buoy", "Light", "Receive");
    module("extension", &(tables + enumerator))
}

#[test]
fn modules_add_to_each_other_in_any_order() {
    let (harbour, extension) = (Module::parse("h", HARBOUR.as_bytes()).unwrap(), extension());
    let one = Fom::merge(&[harbour.clone(), extension.clone()], None).unwrap();
    let other = Fom::merge(&[extension.clone(), harbour, extension], None).unwrap();
    assert!(one.fdd() == other.fdd() && one.model() == other.model());
    assert_eq!((one.warnings(), other.modules().len()), (&[][..], 2));

    let ferry = one.fdd().object_class_handle("Vessel.Ferry").unwrap();
    assert!(one.fdd().attribute_handle(ferry, "Draught").is_ok());
    let DatatypeKind::Enumerated(kind) = &one.model().datatypes["Kind"].kind else { panic!() };
    assert_eq!((kind.enumerators.len(), kind.representation.as_deref()), (3, Some("HLAoctet")));
}

#[test]
fn a_conflict_names_both_places() {
    let rate = |rate| format!("<updateRates><updateRate name='R' rate='{rate}'/></updateRates>");
    let dimension = |cells| format!("<dimensions><dimension name='D' {cells}/></dimensions>");
    let radio =
        |r| format!("<transportations><transportation name='T' reliable='{r}'/></transportations>");
    let switch = |on| format!("<switches><autoProvide isEnabled='{on}'/></switches>");
    for (a, b, cause) in [
        (
            class("A", "x", "Receive"),
            class("A", "x", "TimeStamp"),
            "attribute \"x\" of object class \"HLAobjectRoot.A\": order is TimeStamp here but Receive",
        ),
        (rate(1), rate(2), "update rate \"R\": rate is 2 here but 1"),
        (
            dimension("upperBound='1'"),
            dimension("upperBound='2'"),
            "dimension \"D\": upper bound is 2 here but 1",
        ),
        (
            dimension("value='1'"),
            dimension("value='Excluded'"),
            "dimension \"D\": default range is Excluded here but [1..2)",
        ),
        (radio("No"), radio("Yes"), "transportation \"T\": reliable is true here but false"),
        (switch(false), switch(true), "switch: autoProvide is true here but false"),
    ] {
        let (a, b) = (module("a", &a), module("b", &b));
        let at_join = Fom::merge(from_ref(&a), None).unwrap().extend(from_ref(&b));
        for result in
            [Fom::merge(&[a.clone(), b.clone()], None), Fom::merge(&[b, a], None), at_join]
        {
            let error = result.unwrap_err();
            assert_eq!(error.to_string(), format!("b:2: {cause} at a:2"));
            assert_eq!(error.kind(), ErrorKind::Inconsistent);
        }
    }
}

#[test]
fn datatypes_that_differ_are_a_warning() {
    let size = |r| {
        format!(
            "<dataTypes><simpleDataTypes><simpleData name='S' representation='{r}'/></simpleDataTypes></dataTypes>"
        )
    };
    let modules = [module("b", &size("HLAoctet")), module("a", &size("HLAinteger16BE"))];
    assert_eq!(
        warnings(&Fom::merge(&modules, None).unwrap()),
        ["b:2: datatype \"S\" differs in its representation from a:2, which stands"]
    );
}

#[test]
fn the_mim_outranks_a_module_that_restates_it() {
    let fom = load("(FED (interactions (class InteractionRoot reliable receive)))").unwrap();
    assert_eq!(fom.fdd().interaction_classes().next().unwrap().1.order, OrderType::TimeStamp);
    assert!(warnings(&fom)[0].ends_with("but TimeStamp at the standard MIM, which stands"));
}

#[test]
fn the_mim_has_the_names_of_both_editions() {
    let fom = Fom::merge(&[], None).unwrap();
    let federate = fom.fdd().object_class_handle("HLAmanager.HLAfederate").unwrap();
    for name in ["HLAconveyProducingFederate", "HLAreportServiceFile"] {
        assert!(fom.fdd().attribute_handle(federate, name).is_ok());
    }
    assert_eq!(fom.warnings(), []);
}

#[test]
fn a_given_mim_extends_the_built_in_one_and_chooses_its_edition() {
    let receive = |fom: &Fom| match &fom.model().datatypes["HLAorderType"].kind {
        DatatypeKind::Enumerated(order) => order.enumerators["Receive"].values.clone(),
        other => panic!("{other:?}"),
    };
    let mim = Module::parse("mim", xml(2010, &class("HLAmanager", "Site", "Receive")).as_bytes())
        .unwrap();
    let fom = Fom::merge(from_ref(&mim), Some(&mim)).unwrap();
    let federate = fom.fdd().object_class_handle("HLAmanager.HLAfederate").unwrap();
    assert!(fom.fdd().attribute_handle(federate, "Site").is_ok() && fom.modules().is_empty());
    assert_eq!(receive(&fom), [EnumeratorValue::Integer(0)]);
    assert_eq!(receive(&Fom::merge(&[], None).unwrap()), [EnumeratorValue::Integer(1)]);
}

#[test]
fn switches_merge_one_by_one_over_their_defaults() {
    let modules = [
        switches("a", "<allowRelaxedDDM isEnabled='true'/><autoProvide/>"),
        switches("b", "<serviceReporting isEnabled='1'/><automaticResignAction/>"),
    ];
    let expected = Switches {
        allow_relaxed_ddm: true,
        service_reporting: true,
        automatic_resign_action: ResignAction::NoAction,
        ..Switches::default()
    };
    assert_eq!(Fom::merge(&modules, None).unwrap().fdd().switches(), expected);

    let [old, new] = [2010, 2025].map(|edition| load(xml(edition, "")).unwrap().fdd().switches());
    assert_eq!(new.automatic_resign_action, ResignAction::CancelThenDeleteThenDivest);
    assert!(old.non_regulated_grant && !new.non_regulated_grant);
}

#[test]
fn a_join_leaves_a_defaulted_switch_alone() {
    let created = load(xml(2010, "")).unwrap();
    let on = created.extend(&[switches("on", "<autoProvide isEnabled='true'/>")]).unwrap();
    let off = on.extend(&[switches("off", "<autoProvide isEnabled='false'/>")]).unwrap();
    assert!(Arc::ptr_eq(created.fdd(), off.fdd()));
    assert_eq!(
        warnings(&off),
        ["on:2: switch autoProvide stays false, as the federation was created"]
    );
}

#[test]
fn a_join_changes_no_handle() {
    let created = load(HARBOUR).unwrap();
    let joined = created.extend(&[extension()]).unwrap();
    let (before, after) = (created.fdd(), joined.fdd());
    for (handle, class) in before.object_classes() {
        assert_eq!(after.object_class_handle(&class.name), Ok(handle));
        for attribute in before.attributes_of(handle) {
            assert_eq!(after.attribute(attribute), before.attribute(attribute));
        }
    }
    let buoy = after.object_class_handle("Buoy").unwrap();
    assert_eq!(buoy.0 as usize, before.object_classes().count() + 1);
    assert_eq!(after.object_classes().next().unwrap().1.children.len(), 3);
}

#[test]
fn a_join_with_nothing_new_keeps_the_fdd_and_the_module_list() {
    let created = load(HARBOUR).unwrap();
    let again = Module::parse("copy", HARBOUR.as_bytes()).unwrap();
    for module in [again, module("outline", &objects("<objectClass name='Vessel'/>"))] {
        let joined = created.extend(&[module]).unwrap();
        assert!(Arc::ptr_eq(created.fdd(), joined.fdd()));
        assert_eq!(joined.modules().len(), 1);
    }
}

#[test]
fn a_join_cannot_change_what_is_running() {
    let defaulted = load(xml(2025, &class("A", "x", "NA"))).unwrap();
    let error = defaulted.extend(&[module("b", &class("A", "x", "Receive"))]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Inconsistent);

    let hiding = module("b", &class("Vessel", "Load", "Receive"));
    assert_eq!(
        load(HARBOUR).unwrap().extend(&[hiding]).unwrap_err().kind(),
        ErrorKind::Inconsistent
    );
}
