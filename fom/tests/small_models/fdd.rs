//! The run-time view.

use fom::*;

use crate::{HARBOUR, load, xml};

fn harbour() -> Fdd {
    Fdd::clone(load(HARBOUR).unwrap().fdd())
}

#[test]
fn predefined_handles_are_fixed() {
    let fdd = harbour();
    assert_eq!(fdd.object_class_handle("HLAobjectRoot"), Ok(ObjectClassHandle::ROOT));
    assert_eq!(
        fdd.interaction_class_handle("HLAinteractionRoot"),
        Ok(InteractionClassHandle::ROOT)
    );
    let privilege = fdd.attribute_handle(ObjectClassHandle::ROOT, "HLAprivilegeToDeleteObject");
    assert_eq!(privilege, Ok(AttributeHandle::PRIVILEGE_TO_DELETE));
    assert_eq!(fdd.transportation_handle("HLAreliable"), Ok(TransportationTypeHandle::RELIABLE));
    assert_eq!(
        fdd.transportation_handle("HLAbestEffort"),
        Ok(TransportationTypeHandle::BEST_EFFORT)
    );
}

#[test]
fn an_object_class_inherits() {
    let fdd = harbour();
    let [vessel, ferry] =
        ["Vessel", "HLAobjectRoot.Vessel.Ferry"].map(|c| fdd.object_class_handle(c).unwrap());
    assert!(fdd.object_class_ancestry(ferry).eq([ferry, vessel, ObjectClassHandle::ROOT]));

    let [load, position] = ["Load", "Position"].map(|a| fdd.attribute_handle(ferry, a).unwrap());
    assert!(fdd.attributes_of(ferry).eq([load, position, AttributeHandle::PRIVILEGE_TO_DELETE]));
    assert!(fdd.has_attribute(ferry, position) && !fdd.has_attribute(vessel, load));
    let position = fdd.attribute(position).unwrap();
    assert_eq!((position.class, position.order), (vessel, OrderType::Receive));
    assert!(!fdd.transportation(position.transportation).unwrap().reliable);

    let [berth, channel] = ["Berth", "Channel"].map(|d| fdd.dimension_handle(d).unwrap());
    assert_eq!(fdd.object_class_dimensions(vessel), [berth]);
    assert_eq!(fdd.object_class_dimensions(ferry), [berth, channel]);
    assert_eq!(
        fdd.directed_interactions(ferry),
        [fdd.interaction_class_handle("Signal.Hail").unwrap()]
    );
}

#[test]
fn an_interaction_class_inherits() {
    let fdd = harbour();
    let [signal, hail] =
        ["Signal", "Signal.Hail"].map(|c| fdd.interaction_class_handle(c).unwrap());
    let [words, sender] = ["Words", "Sender"].map(|p| fdd.parameter_handle(hail, p).unwrap());
    assert!(fdd.parameters_of(hail).eq([words, sender]));
    assert!(fdd.has_parameter(hail, sender) && !fdd.has_parameter(signal, words));
    assert_eq!(fdd.interaction_class(signal).unwrap().children, [hail]);
    assert_eq!(fdd.interaction_class_dimensions(hail), [fdd.dimension_handle("Channel").unwrap()]);
}

#[test]
fn a_missing_name_comes_with_the_nearest_one() {
    let fdd = harbour();
    let class = |name| fdd.object_class_handle(name).unwrap_err().to_string();
    assert_eq!(
        class("Frery"),
        r#"object class "Frery" is not in the FOM; did you mean "Vessel.Ferry"?"#
    );
    assert!(class("vessel").ends_with(r#"did you mean "Vessel"?"#));
    for name in ["Submarine", "", "HLAobjectRoot.", "Vessel."] {
        assert_eq!(class(name), format!("object class \"{name}\" is not in the FOM"));
    }
    let vessel = fdd.object_class_handle("Vessel").unwrap();
    assert_eq!(
        fdd.attribute_handle(vessel, "Positon").unwrap_err().to_string(),
        r#"attribute "Positon" is not in object class "HLAobjectRoot.Vessel"; did you mean "Position"?"#
    );
    assert_eq!(fdd.update_rate("Slow"), Ok(0.5));
    assert!(fdd.update_rate("slow").unwrap_err().to_string().ends_with(r#""Slow"?"#));
}

#[test]
fn bad_handles_give_nothing() {
    let fdd = harbour();
    for n in [0, 9999, u32::MAX] {
        let (object, interaction) = (ObjectClassHandle(n), InteractionClassHandle(n));
        assert!(fdd.object_class(object).is_none() && fdd.dimension(DimensionHandle(n)).is_none());
        assert_eq!(
            fdd.object_class_ancestry(object).count() + fdd.parameters_of(interaction).count(),
            0
        );
        assert!(!fdd.has_attribute(object, AttributeHandle::PRIVILEGE_TO_DELETE));
        assert!(!fdd.has_parameter(InteractionClassHandle::ROOT, ParameterHandle(n)));
        assert!(fdd.attribute_handle(object, "privilegeToDelete").is_err());
    }
}

#[test]
fn it_survives_serialization() {
    let json = serde_json::to_string(&harbour()).unwrap();
    assert_eq!(serde_json::from_str::<Fdd>(&json).unwrap(), harbour());
    assert_eq!(json, serde_json::to_string(&harbour()).unwrap());
}

#[test]
fn differences_are_what_the_federation_lacks_or_defines_otherwise() {
    let running = harbour();
    assert_eq!(running.differences(load(xml(2010, "")).unwrap().fdd()), [""; 0]);

    let changes = [
        (">Ferry<", ">Barge<"),
        (">Receive<", ">TimeStamp<"),
        (">HLAbestEffort<", ">Radio<"),
        (">Words<", ">Flags<"),
        (">12<", ">13<"),
        ("0.5", "2"),
        ("autoProvide", "nonRegulatedGrant"),
    ];
    let given = changes.iter().fold(HARBOUR.to_owned(), |text, (a, b)| text.replacen(a, b, 1));
    assert_eq!(
        running.differences(load(given).unwrap().fdd()),
        [
            r#"attribute "Position" of object class "HLAobjectRoot.Vessel" has order Receive in the federation but TimeStamp in the given FOM"#,
            r#"object class "HLAobjectRoot.Vessel.Barge" is not in the federation"#,
            r#"interaction class "HLAinteractionRoot.Signal" has transportation HLAbestEffort in the federation but Radio in the given FOM"#,
            r#"parameter "Flags" of interaction class "HLAinteractionRoot.Signal.Hail" is not in the federation"#,
            r#"dimension "Berth" has upper bound 12 in the federation but 13 in the given FOM"#,
            r#"update rate "Slow" has value 0.5 in the federation but 2 in the given FOM"#,
            "switch nonRegulatedGrant has value false in the federation but true in the given FOM",
        ]
    );
}
