//! Known bytes: the standard's worked examples, and what other implementations write.

use std::fmt::Debug;

use fom::encoding::*;

use crate::types::*;
use crate::{bytes, from_json, layout, to_json};

/// `value` as an `E`, and `json` as a `datatype`, are both `digits`, there and back.
#[track_caller]
fn both<E: Encoding<Value: Debug + PartialEq>>(
    value: E::Value,
    datatype: &str,
    json: &str,
    digits: &str,
) {
    let (layout, bytes) = (layout(datatype), bytes(digits));
    assert_eq!(E::to_bytes(&value).unwrap(), bytes);
    assert_eq!(E::from_bytes(&bytes).unwrap(), value);
    assert_eq!(layout.to_bytes(&from_json(json)).unwrap(), bytes);
    assert_eq!(to_json(datatype, &bytes), json);
    assert_eq!(layout.alignment, E::ALIGNMENT);
}

#[test]
fn a_field_is_padded_to_its_own_boundary_and_nothing_follows_the_last() {
    let (a, b, c) = (1, true, 1.0);
    let digits = "01000000 00000001 3ff0000000000000";
    both::<Rising>(Rising { a, b, c }, "Rising", r#"{"a":1,"b":true,"c":1.0}"#, digits);
    let digits = "3ff0000000000000 00000001 01";
    both::<Falling>(Falling { c, b, a }, "Falling", r#"{"c":1.0,"b":true,"a":1}"#, digits);
    let digits = "01 00000000000000 3ff0000000000000";
    both::<Pair<u8, f64>>(Pair { a, b: c }, "Gapped", r#"{"a":1,"b":1.0}"#, digits);
}

#[test]
fn an_alternative_is_padded_to_the_largest_boundary_of_any() {
    let json = r#"{"kind":"One","Number":7}"#;
    both::<Choice>(Choice::Number(7), "Choice", json, "01000000 00000007");
    let json = r#"{"kind":"Two","Pair":{"a":170,"b":187}}"#;
    both::<Choice>(Choice::Pair { a: 0xaa, b: 0xbb }, "Choice", json, "02000000 aabb");
    let (json, digits) = (r#"{"kind":"One","Double":1.0}"#, "01 00000000000000 3ff0000000000000");
    both::<Ranged>(Ranged::Double(1, 1.0), "Ranged", json, digits);
}

#[test]
fn a_range_of_enumerators_runs_in_the_order_of_their_table() {
    let (json, digits) = (r#"{"kind":"Nine","Double":0.0}"#, "09 00000000000000 0000000000000000");
    both::<Ranged>(Ranged::Double(9, 0.0), "Ranged", json, digits);
    let json = r#"{"kind":"Three","Octet":5}"#;
    both::<Ranged>(Ranged::Octet(3, 5), "Ranged", json, "03 00000000000000 05");
}

#[test]
fn a_discriminant_without_an_alternative_stands_alone() {
    both::<Choice>(Choice::Nothing(Kind::Three), "Choice", r#"{"kind":"Three"}"#, "03");
    both::<Choice>(Choice::Nothing(Kind::Unlisted(77)), "Choice", r#"{"kind":77}"#, "4d");
}

#[test]
fn a_fixed_array_pads_between_elements_and_has_no_count() {
    let value = [Pair { a: 1, b: 0xaa }, Pair { a: 2, b: 0xbb }];
    let json = r#"[{"a":1,"b":170},{"a":2,"b":187}]"#;
    both::<[Pair<i32, u8>; 2]>(value, "TwoTagged", json, "00000001 aa000000 00000002 bb");
    both::<[i32; 3]>([1, 2, 3], "ThreeIntegers", "[1,2,3]", "00000001 00000002 00000003");
    let (value, json) = ([[1, 2, 3], [4, 5, -6]], "[[1,2,3],[4,5,-6]]");
    both::<[[i16; 3]; 2]>(value, "Grid", json, "0001 0002 0003 0004 0005 fffa");
}

#[test]
fn a_variable_array_pads_after_its_count() {
    both::<Vec<f64>>(vec![1.0], "Doubles", "[1.0]", "00000001 00000000 3ff0000000000000");
    both::<Vec<f64>>(vec![], "Doubles", "[]", "00000000");
    let digits = "00000002 00000001 61000000 00000002 6263";
    both::<Vec<AsciiString>>(vec!["a".into(), "bc".into()], "Words", r#"["a","bc"]"#, digits);
    both::<Vec<u8>>(vec![0xa1, 2], "HLAopaqueData", r#""a102""#, "00000002 a102");
    both::<Vec<Empty>>(vec![Empty, Empty], "Empties", "[{},{}]", "00000002");
}

#[test]
fn padding_that_some_implementations_put_at_the_end_is_taken() {
    let padded = bytes("00000000 00000000");
    assert_eq!(Vec::<f64>::from_bytes(&padded).unwrap(), [0.0; 0]);
    assert_eq!(to_json("Doubles", &padded), "[]");
    let padded = bytes("03000000");
    assert_eq!(Choice::from_bytes(&padded).unwrap(), Choice::Nothing(Kind::Three));
    assert_eq!(to_json("Choice", &padded), r#"{"kind":"Three"}"#);
}

#[test]
fn strings_count_their_units() {
    both::<AsciiString>("Hi".into(), "HLAASCIIstring", r#""Hi""#, "00000002 4869");
    both::<String>("Hi".into(), "HLAunicodeString", r#""Hi""#, "00000002 0048 0069");
    both::<String>("😀".into(), "HLAunicodeString", r#""😀""#, "00000002 d83d de00");
    both::<String>("\0".into(), "HLAunicodeString", r#""\u0000""#, "00000001 0000");
    both::<FixedAsciiString<3>>("Hi".into(), "Code", r#""Hi""#, "4869 00");
    both::<FixedUnicodeString<3>>("é".into(), "WideCode", r#""é""#, "00e9 0000 0000");
    both::<AsciiChar>('\0', "HLAASCIIchar", r#""\u0000""#, "00");
    both::<char>('é', "HLAunicodeChar", r#""é""#, "00e9");
}

#[test]
fn numbers_keep_their_byte_order_and_every_digit() {
    both::<LittleEndian<i16>>(-2, "HLAinteger16LE", "-2", "feff");
    both::<LittleEndian<u16>>(0xfffe, "HLAoctetPairLE", "65534", "feff");
    both::<LittleEndian<f64>>(-0.0, "HLAfloat64LE", "-0.0", "0000000000000080");
    both::<i64>((1 << 53) - 1, "HLAinteger64BE", "9007199254740991", "001fffffffffffff");
    both::<i64>(i64::MIN, "HLAinteger64BE", r#""-9223372036854775808""#, "8000000000000000");
    both::<f32>(0.1, "HLAfloat32BE", "0.1", "3dcccccd");
    both::<f32>(f32::NEG_INFINITY, "HLAfloat32BE", r#""-inf""#, "ff800000");
    // The shortest spelling of this one, read as a double, narrows to its neighbour.
    both::<f32>(7.038531e-26, "HLAfloat32BE", "7.038530691851209e-26", "15ae43fd");

    assert_eq!(to_json("HLAfloat64BE", &bytes("7ff8000000000000")), r#""NaN""#);
    let unquoted = from_json("18446744073709551615");
    assert_eq!(layout("HLAunsignedInteger64BE").to_bytes(&unquoted).unwrap(), [0xff; 8]);
}

#[test]
fn an_extendable_variant_states_its_length_and_lies_on_eight_bytes() {
    let json = r#"{"kind":"One","Number":7}"#;
    both::<Extendable>(Extendable::Number(7), "Extendable", json, "01000000 00000004 00000007");
    let digits = "0000000000000001 00000004 00000000 00000007";
    both::<Extendable64>(Extendable64::Number(7), "Extendable64", json, digits);

    let (value, json) =
        (Pair { a: 0xaa, b: Extendable::Number(7) }, format!(r#"{{"a":170,"b":{json}}}"#));
    let digits = "aa00000000000000 01000000 00000004 00000007";
    both::<Pair<u8, Extendable>>(value, "Wrapped", &json, digits);
}

#[test]
fn an_unknown_alternative_is_kept_or_skipped() {
    let value = Extendable::Unknown(Kind::Unlisted(4), vec![0xab]);
    both::<Extendable>(
        value,
        "Extendable",
        r##"{"kind":4,"#bytes":"ab"}"##,
        "04000000 00000001 ab",
    );
    let value =
        Pair::<Extendable64, u8>::from_bytes(&bytes("0000000000000002 00000001 00000000 ab 05"));
    assert_eq!(value.unwrap(), Pair { a: Extendable64::Skipped(2), b: 5 });
}

#[test]
fn a_lengthless_array_runs_to_the_end_or_as_far_as_other_fields_say() {
    let value = vec![0x1011, 0x2021, 0x3031];
    both::<LengthlessArray<i16>>(value, "Shorts", "[4113,8225,12337]", "1011 2021 3031");
    let (value, digits) = (vec![vec![0xa1], vec![0xb2, 0xb3]], "00000001 a1000000 00000002 b2b3");
    both::<LengthlessArray<Vec<u8>>>(value, "Blobs", r#"["a1","b2b3"]"#, digits);

    let value = Harmonics { order: 1, terms: vec![5, 6], last: 7 };
    let json = r#"{"order":1,"terms":[5,6],"last":7}"#;
    both::<Harmonics>(value, "Harmonics", json, "0000000000000001 0005 0006 07");
}

/// No datatype has a boundary of 4 and one byte, so this vector needs an encoding written by hand.
#[test]
fn a_lengthless_array_pads_between_elements() {
    /// `a1` is one byte, and any other starts two.
    struct Uneven;

    impl Encoding for Uneven {
        type Value = Vec<u8>;
        const ALIGNMENT: usize = 4;

        fn encode(value: &Vec<u8>, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            writer.bytes(value);
            Ok(())
        }

        fn decode(reader: &mut Reader<'_>) -> Result<Vec<u8>, DecodeError> {
            reader.bytes(if reader.rest().starts_with(&[0xa1]) { 1 } else { 2 }).map(Vec::from)
        }
    }

    let (value, bytes) = (vec![vec![0xa1], vec![0xb2, 0xb3]], bytes("a1000000 b2b3"));
    assert_eq!(LengthlessArray::<Uneven>::to_bytes(&value).unwrap(), bytes);
    assert_eq!(LengthlessArray::<Uneven>::from_bytes(&bytes).unwrap(), value);
}

#[test]
fn rpr_padding_fills_up_to_the_next_multiple() {
    both::<NullTerminatedString>("Hi".into(), "Id", r#""Hi""#, "4869 00");
    for (id, digits) in [("", "00 000000"), ("abc", "61626300")] {
        both::<Padded<4>>(
            Padded(id.into(), ()),
            "Padded32",
            &format!(r#"{{"id":"{id}"}}"#),
            digits,
        );
    }
    for (id, digits) in [("ab", "616200 0000000000"), ("abcdefg", "6162636465666700")] {
        both::<Padded<8>>(
            Padded(id.into(), ()),
            "Padded64",
            &format!(r#"{{"id":"{id}"}}"#),
            digits,
        );
    }
}

#[test]
fn an_rpr_extended_variant_adds_no_padding() {
    let json = r#"{"kind":"One","Number":7}"#;
    both::<RprExtended>(RprExtended::Number(7), "RprExtended", json, "00000001 00000004 00000007");
    let json = r#"{"kind":true,"Record":{"a":2,"b":0.0}}"#;
    let digits = "01 00000010 0200000000000000 0000000000000000";
    both::<RprShort>(RprShort::Record(Pair { a: 2, b: 0.0 }), "RprShort", json, digits);
}

#[test]
fn padding_counts_from_the_start_of_the_value_and_not_of_the_buffer() {
    let mut buffer = vec![0xee];
    Pair::append_to(&Pair { a: 1_u8, b: 2_i32 }, &mut buffer).unwrap();
    assert_eq!(buffer, bytes("ee 01000000 00000002"));
}
