//! A SOM against a FOM. Each SOM is the harbour itself, with one thing changed.

use super::*;

fn misfits(changes: &[(&str, &str)]) -> Vec<String> {
    let som = changes.iter().fold(HARBOUR.to_owned(), |som, (old, new)| {
        assert!(som.contains(old), "{old}");
        som.replace(old, new)
    });
    let som = Module::parse("som", som.as_bytes()).unwrap();
    load(HARBOUR).unwrap().misfits(&[som]).unwrap().into_iter().map(|it| it.cause).collect()
}

#[test]
fn other_names_for_datatypes_and_fewer_enumerators_fit() {
    let fewer = [
        ("<enumerator><name>Trucks</name><value>2</value><value>3</value></enumerator>", ""),
        ("[Cars .. Trucks]", "Cars"),
    ];
    for changes in [&[][..], &[(">Fix<", ">Spot<"), (">Angle<", ">Degrees<")], &fewer] {
        assert_eq!(misfits(changes), [""; 0]);
    }
}

#[test]
fn what_the_federate_does_not_use_need_not_be_there() {
    let unused = ("<name>Load</name>", "<name>Tons</name><sharing>Neither</sharing>");
    assert_eq!(misfits(&[unused]), [""; 0]);
}

#[test]
fn a_som_may_use_the_datatypes_of_the_fom_and_move_an_attribute_down() {
    let som = |datatype| {
        let attribute = format!("<attribute name='Position' dataType='{datatype}'/>");
        let ferry = format!("<objectClass name='Ferry'>{attribute}</objectClass>");
        module("som", &objects(&format!("<objectClass name='Vessel'>{ferry}</objectClass>")))
    };
    let fom = load(HARBOUR).unwrap();
    assert_eq!(fom.misfits(&[som("Fix")]).unwrap(), []);
    assert_eq!(fom.misfits(&[som("Angle")]).unwrap().len(), 1);
}

#[test]
fn each_misfit_is_named() {
    let (position, load) = (
        r#"attribute "Position" of "HLAobjectRoot.Vessel""#,
        r#"attribute "Load" of "HLAobjectRoot.Vessel.Ferry""#,
    );
    let cases = [
        (">Ferry<", ">Fery<", r#"object class "HLAobjectRoot.Vessel.Fery" is not in the FOM; did you mean "Vessel.Ferry"?"#.into()),
        (">Load<", ">Tons<", r#"attribute "Tons" is not in object class "HLAobjectRoot.Vessel.Ferry""#.into()),
        (">Sender<", ">From<", r#"parameter "From" is not in interaction class "HLAinteractionRoot.Signal""#.into()),
        ("Signal.Hail<", "Signal<", r#"object class "HLAobjectRoot.Vessel": the FOM does not let "HLAinteractionRoot.Signal" be directed at it"#.into()),
        ("<dimension>Berth<", "<dimension>Channel<", r#"object class "HLAobjectRoot.Vessel": the FOM does not give it dimension "Channel""#.into()),
        ("<transportation>Radio<", "<transportation>HLAreliable<", format!("{position}: transportation is HLAreliable here but Radio in the FOM")),
        (">12<", ">13<", r#"dimension "Berth": upper bound is 13 here but 12 in the FOM"#.into()),
        (">0.5<", ">2<", r#"update rate "Slow": rate is 2 here but 0.5 in the FOM"#.into()),
        ("HLAinteger64Time", "HLAfloat64Time", "logicalTime: HLAfloat64Time is 64-bit big-endian float here but 64-bit big-endian integer in the FOM".into()),
        ("HLAfloat64BE", "HLAfloat64LE", format!(r#"{position}: Fix: field "North": Angle is 64-bit little-endian float here but 64-bit big-endian float in the FOM"#)),
        (">East<", ">West<", format!(r#"{position}: Fix: field 2 is "West" here but "East" in the FOM"#)),
        ("<value>1<", "<value>4<", format!(r#"{load}: Cargo: Kind: enumerator "Cars" is 4 here but 1 in the FOM"#)),
        ("[Cars .. Trucks]", "Cars", format!("{load}: Cargo: the alternative for 2: it is absent here but HLAcount in the FOM")),
        ("<dataType>NA<", "<dataType>Angle<", format!("{load}: Cargo: the boundary of its alternatives is 8 here but 4 in the FOM")),
        ("<dataType>Cargo<", "<dataType>Freight<", format!(r#"{load}: its datatype cannot be compared: datatype "Freight" is not in the FOM"#)),
    ];
    for (old, new, cause) in cases {
        assert_eq!(misfits(&[(old, new)]), [cause; 1]);
    }
}
