//! What one file gives, in each format.

use fom::omt::*;
use fom::{AttributeHandle, Format, Module, ObjectClassHandle, TransportationTypeHandle};

use crate::{HARBOUR, load, objects, resaved, warnings, xml};

#[test]
fn every_table_is_kept() {
    let fom = load(HARBOUR).unwrap();
    assert_eq!(fom.warnings(), []);
    let identification = fom.modules()[0].identification();
    assert_eq!(identification.name.as_deref(), Some("Málaga harbour"));
    assert_eq!(identification.contacts[0].organization.as_deref(), Some("Ports & Piers"));

    let model = fom.model();
    let position = &model.object_classes["HLAobjectRoot.Vessel"].attributes["Position"];
    assert_eq!(position.update_type, Some(UpdateType::Periodic));
    assert_eq!(position.about.place.to_string(), "m:15");
    assert_eq!(position.about.semantics.as_deref(), Some("Where it is, to <1 m → roughly"));
    let note = NoteReference { property: Some("dataType".into()), labels: vec!["datum".into()] };
    assert_eq!(position.about.notes, [note]);
    assert_eq!(model.notes["datum"].semantics.as_deref(), Some("WGS 84"));
    assert_eq!(model.time["logicalTime"].datatype.as_deref(), Some("HLAinteger64Time"));
    assert_eq!(model.tags["sendReceiveTag"].datatype.as_deref(), Some("HLAASCIIstring"));
    assert_eq!(model.synchronizations["Moored"].capability, Some(Capability::Achieve));
}

#[test]
fn datatypes_are_kept_in_full() {
    let fom = load(HARBOUR).unwrap();
    let kind = |name: &str| &fom.model().datatypes[name].kind;

    let DatatypeKind::Enumerated(enumerated) = kind("Kind") else { panic!() };
    assert_eq!(enumerated.enumerators["Trucks"].values, [2, 3].map(EnumeratorValue::Integer));

    let DatatypeKind::Array(array) = kind("Tracks") else { panic!() };
    let axes = [Cardinality::Fixed(2), Cardinality::Bounded(1..=8), Cardinality::Dynamic];
    assert_eq!(
        (&array.cardinality[..], &array.encoding),
        (&axes[..], &Some(Encoding::VariableArray))
    );

    let DatatypeKind::FixedRecord(record) = kind("Fix") else { panic!() };
    assert!(record.fields.keys().eq(["North", "East"]));

    let DatatypeKind::VariantRecord(variant) = kind("Cargo") else { panic!() };
    assert_eq!(
        variant.alternatives[0].selectors,
        [Selector::Range("Cars".into(), "Trucks".into())]
    );
    assert_eq!(variant.alternatives[1].selectors, [Selector::Other]);
    assert_eq!(variant.alternatives[1].datatype, None);
}

#[test]
fn encodings_and_prefixes_make_no_difference() {
    let expected = load(HARBOUR).unwrap();
    for (form, resave) in resaved::FORMS {
        let fom = load(resave(HARBOUR)).unwrap();
        assert!(fom.model() == expected.model() && fom.warnings().is_empty(), "{form}");
        assert_eq!(fom.modules()[0].format(), Format::Ieee2025, "{form}");
    }
}

#[test]
fn the_2000_format_writes_properties_as_xml_attributes() {
    let fom = load(
        r#"<!DOCTYPE objectModel SYSTEM "HLA.dtd">
        <objectModel DTDversion="1516.2" name="Old" pocOrg="Yard">
          <objects><objectClass name="HLAobjectRoot"><objectClass name="Tug">
            <attribute name="Pull" dimensions="X Y" order="Receive" transportation="HLAreliable"/>
          </objectClass></objectClass></objects>
          <dimensions>
            <dimension name="X" upperBound="9" value="[3)"/><dimension name="Y"/>
          </dimensions>
          <switches autoProvide="Enabled" serviceReporting="Disabled"/>
        </objectModel>"#,
    )
    .unwrap();
    assert_eq!(fom.modules()[0].format(), Format::Ieee2000);
    assert_eq!(fom.modules()[0].identification().name.as_deref(), Some("Old"));
    assert_eq!(warnings(&fom), ["m:1: the DOCTYPE is ignored"]);

    let fdd = fom.fdd();
    let dimensions = fdd.object_class_dimensions(fdd.object_class_handle("Tug").unwrap());
    let dimensions = dimensions.iter().map(|&d| fdd.dimension(d).unwrap());
    let bounds: Vec<_> = dimensions.map(|d| (d.upper_bound, d.default_range.clone())).collect();
    assert_eq!(bounds, [(9, Some(3..4)), (u32::MAX, None)]);
    assert!(fdd.switches().auto_provide && !fdd.switches().service_reporting);
}

#[test]
fn a_fed_file_keeps_its_own_spellings() {
    let fed = r#";; (not a list
        (Fed (Federation Yard) (FedVersion v1_3) (Vendor x)
          (Spaces (Space "Sea chart" (Dimension X)))
          (Objects (Class objectRoot (Attribute privilegeToDelete reliable timestamp)
            (Class Tug (Attribute Pull BEST_EFFORT RECEIVE "Sea chart")))) ;; the end
          (Interactions))"#;
    for line_end in ["\n", "\r\n", "\r"] {
        let fom = load(fed.replace('\n', line_end)).unwrap();
        assert_eq!(warnings(&fom), ["m:2: unexpected (Vendor ...) is ignored"]);

        let fdd = fom.fdd();
        assert_eq!(fdd.object_class_handle("objectRoot"), Ok(ObjectClassHandle::ROOT));
        let tug = fdd.object_class_handle("ObjectRoot.Tug").unwrap();
        assert_eq!(fdd.object_class(tug).unwrap().name, "HLAobjectRoot.Tug");
        let privilege = fdd.attribute_handle(tug, "privilegeToDelete");
        assert_eq!(privilege, Ok(AttributeHandle::PRIVILEGE_TO_DELETE));
        let pull = fdd.attribute(fdd.attribute_handle(tug, "Pull").unwrap()).unwrap();
        assert_eq!(pull.transportation, TransportationTypeHandle::BEST_EFFORT);
        assert_eq!(fdd.object_class_dimensions(tug), [fdd.dimension_handle("X").unwrap()]);
    }
}

#[test]
fn irregularities_are_warnings_with_their_lines() {
    let fom = load(xml(
        2010,
        "<objects xsi:type='x'>
           <objectClass name='Tug' sharing='Often'>
             <attribute name='A' oder='Receive' transportation='HLAreliable' dataType='Knots'/>
             <attribute name='B' order='timestamp' transportation='HLAreliable' dataType='Knots'/>
             <objectClass name='Small'/>
         </objectClass></objects><weather/>",
    ));
    assert_eq!(
        warnings(&fom.unwrap()),
        [
            "m:2: prefix \"xsi\" is never declared",
            "m:3: a class is outside HLAobjectRoot, and is put under it",
            "m:3: sharing \"Often\" is not one of Publish, Subscribe, PublishSubscribe, Neither, and is ignored",
            "m:4: an attribute has no order; TimeStamp is used",
            "m:4: datatype \"Knots\" is not defined (2 times in this file)",
            "m:4: unexpected \"oder\" on <attribute> is ignored",
            "m:5: \"timestamp\" is read as TimeStamp",
            "m:6: object class \"HLAobjectRoot.Tug.Small\" is only a name; no module defines it",
            "m:7: unexpected <weather> in <objectModel> is ignored",
        ]
    );
}

#[test]
fn warnings_are_bounded() {
    let unknown: String = (0..2 * fom::limits::WARNINGS).map(|n| format!("<x{n}/>\n")).collect();
    let module = Module::parse("m", xml(2025, &objects(&unknown)).as_bytes()).unwrap();
    let (last, kept) = module.warnings().split_last().unwrap();
    assert_eq!(kept.len(), fom::limits::WARNINGS);
    assert_eq!(last.cause, "warnings past the first 1000 are left out");
}
