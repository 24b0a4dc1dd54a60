//! Resolving datatypes, and those that cannot be.

use fom::encoding::dynamic::{Layouts, Value};

use crate::{bytes, layout, load};

/// Why `A` has no layout, given `rows` of one `table`.
fn fault(table: &str, rows: &str) -> String {
    let fom = load(&format!(
        "<objectModel><dataTypes><{table}>{rows}</{table}></dataTypes></objectModel>"
    ));
    Layouts::new(fom.model()).get("A").unwrap_err().to_string()
}

#[test]
fn offsets_are_known_up_to_the_first_field_of_varying_size() {
    let parts = layout("Medley").parts().into_iter().filter(|part| part.datatype.is_some());
    let known = Vec::from_iter(parts.flat_map(|part| part.offset));
    assert_eq!(known, [0, 2, 4, 8, 12, 14, 16, 20, 26, 40]);
    let sizes = ["Falling", "TwoTagged", "Empty", "Choice"].map(|name| layout(name).size);
    assert_eq!(sizes, [Some(13), Some(13), Some(0), None]);
}

#[test]
fn a_fault_names_the_datatype_that_has_it() {
    let array = |rest| fault("arrayDataTypes", &format!("<arrayData name='A' {rest}/>"));
    for (rest, cause) in [
        ("", "no datatype is given for its elements"),
        ("dataType='A'", r#"it makes "A" contain itself"#),
        (
            "dataType='HLAoctett'",
            r#"datatype "HLAoctett" is not in the FOM; did you mean "HLAoctet"?"#,
        ),
        ("dataType='HLAoctet' encoding='Sparse'", r#"its encoding is not a known one: "Sparse""#),
        ("dataType='HLAoctet' encoding='HLAfixedArray'", "it has no fixed cardinality"),
        (
            "dataType='HLAcount' cardinality='9999999999999999999'",
            "it is larger than 67108864 bytes",
        ),
    ] {
        assert_eq!(array(rest), format!("m:1: datatype \"A\": {cause}"));
    }

    let variant = |discriminant| {
        let row = format!(
            "<variantRecordData name='A' dataType='{discriminant}'><alternative enumerator='HLAtru'/></variantRecordData>"
        );
        fault("variantRecordDataTypes", &row)
    };
    assert!(variant("HLAcount").ends_with("its discriminant is not an enumeration"));
    assert!(variant("HLAboolean").ends_with(r#"did you mean "HLAtrue"?"#));
    let odd = fault("basicDataRepresentations", "<basicData name='A' size='24'/>");
    assert!(odd.ends_with("it is no integer of 8 to 64 bits, nor a float of 32 or 64"));
}

/// Records `R0` to `R{levels}`, each with two fields of the one before.
fn doubling(levels: usize) -> fom::Fom {
    let record = |level| {
        let field = |name| format!("<field name='{name}' dataType='R{level}'/>");
        format!(
            "<fixedRecordData name='R{}'>{}{}</fixedRecordData>",
            level + 1,
            field('a'),
            field('b')
        )
    };
    let records = String::from_iter((0..levels).map(record));
    load(&format!(
        "<objectModel><dataTypes><fixedRecordDataTypes><fixedRecordData name='R0'/>{records}\
         </fixedRecordDataTypes></dataTypes></objectModel>"
    ))
}

#[test]
fn deep_nesting_is_refused_from_the_top_and_from_the_bottom() {
    let fom = doubling(10_000);
    let mut layouts = Layouts::new(fom.model());
    assert!(layouts.get("R10000").unwrap_err().to_string().ends_with("more than 128 deep"));
    assert_eq!((0..).find(|level| layouts.get(&format!("R{level}")).is_err()), Some(128));
}

#[test]
fn a_datatype_of_countless_empty_records_does_not_hang_its_reader() {
    let layout = Layouts::new(doubling(127).model()).get("R127").unwrap();
    assert!(layout.from_bytes(&[]).unwrap_err().to_string().ends_with("components are empty"));
}

#[test]
fn a_models_own_basic_type_is_signed_or_not_as_its_prose_says() {
    for (name, prose, all_ones) in [
        ("A", "Two's complement, most significant octet first", -1),
        ("A", "A signed pair of octets", -1),
        ("A", "Two octets in the range [-32768, 32767]", -1),
        ("A", "A number", -1),
        ("A", "Two octets, assigned by the sender", 65535),
        ("A", "Unsigned", 65535),
        ("A", "[0..65535]", 65535),
        ("UInt16", "A number", 65535),
    ] {
        let fom = load(&format!(
            r#"<objectModel><dataTypes><basicDataRepresentations>
            <basicData name="{name}" size="16" encoding="{prose}"/>
            </basicDataRepresentations></dataTypes></objectModel>"#
        ));
        let layout = Layouts::new(fom.model()).get(name).unwrap();
        assert_eq!(layout.from_bytes(&[0xff; 2]), Ok(Value::Integer(all_ones)), "{prose}");
    }
}

#[test]
fn an_enumerator_may_be_written_with_the_other_sign_than_its_representation() {
    for (representation, value, digits) in [
        ("HLAinteger32BE", "0x80000000", "80000000"),
        ("HLAinteger16LE", "65534", "feff"),
        ("HLAinteger16BE", "0X1F", "001f"),
        ("HLAoctet", "-1", "ff"),
    ] {
        let fom = load(&format!(
            "<objectModel><dataTypes><enumeratedDataTypes>
            <enumeratedData name='A' representation='{representation}'>
            <enumerator name='Top' value='{value}'/>
            </enumeratedData></enumeratedDataTypes></dataTypes></objectModel>"
        ));
        let (layout, top) =
            (Layouts::new(fom.model()).get("A").unwrap(), Value::Text("Top".into()));
        assert_eq!(layout.to_bytes(&top), Ok(bytes(digits)));
        assert_eq!(layout.from_bytes(&bytes(digits)), Ok(top));
    }
}
