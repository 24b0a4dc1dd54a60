//! Bad bytes, and values that have no bytes.

use std::fmt::Debug;

use fom::encoding::{dynamic::Value, *};

use crate::types::*;
use crate::{bytes, from_json, layout};

#[track_caller]
fn neither_decodes<E: Encoding<Value: Debug>>(datatype: &str, digits: &str, message: &str) {
    assert_eq!(E::from_bytes(&bytes(digits)).unwrap_err().to_string(), message);
    assert_eq!(layout(datatype).from_bytes(&bytes(digits)).unwrap_err().to_string(), message);
}

#[track_caller]
fn neither_encodes<E: Encoding>(value: E::Value, datatype: &str, json: &str, message: &str) {
    let mut buffer = vec![1, 2, 3];
    assert_eq!(E::append_to(&value, &mut buffer).unwrap_err().to_string(), message);
    assert_eq!(buffer, [1, 2, 3]);
    assert_eq!(refusal(datatype, json), message);
}

fn refusal(datatype: &str, json: &str) -> String {
    layout(datatype).to_bytes(&from_json(json)).unwrap_err().to_string()
}

#[test]
fn bad_bytes_are_named_by_field_and_offset() {
    let message = "[1].b at byte 12: needs 1 byte, with 0 left";
    neither_decodes::<[Pair<i32, u8>; 2]>("TwoTagged", "00000001 aa000000 00000002", message);
    let message = "b.Number at byte 16: needs 4 bytes, with 2 left";
    let digits = "aa00000000000000 01000000 00000002 00000007";
    neither_decodes::<Pair<u8, Extendable>>("Wrapped", digits, message);
    let message = "b at byte 4: 2 is neither 0 nor 1";
    neither_decodes::<Rising>("Rising", "01000000 00000002 3ff0000000000000", message);

    let error = Kind32::from_bytes(&bytes("00000002")).unwrap_err();
    assert_eq!(error.to_string(), "at byte 0: 2 is not among the expected values");
}

#[test]
fn bytes_after_the_value_are_refused() {
    neither_decodes::<i32>("HLAcount", "00000001 00", "at byte 4: 1 byte left after the value");
    neither_decodes::<Choice>("Choice", "03 000100", "at byte 1: 3 bytes left after the value");
    let message = "Number at byte 12: 1 byte left after the value";
    neither_decodes::<Extendable>("Extendable", "01000000 00000005 00000007 01", message);
}

#[test]
fn bad_text_is_not_patched_up() {
    let message = "at byte 4: the text is not ASCII";
    neither_decodes::<AsciiString>("HLAASCIIstring", "00000002 c3a9", message);
    let message = "at byte 4: the text is not UTF-16";
    neither_decodes::<String>("HLAunicodeString", "00000001 d83d", message);
    neither_decodes::<NullTerminatedString>("Id", "4869", "at byte 0: no NUL ends the text");
}

/// Each of these would ask for gigabytes, or take minutes, if its count were believed.
#[test]
fn no_count_is_believed() {
    let message = "[0] at byte 4: needs 8 bytes, with 0 left";
    neither_decodes::<Vec<f64>>("Doubles", "7fffffff", message);
    let message = "at byte 4: needs 4294967294 bytes, with 0 left";
    neither_decodes::<String>("HLAunicodeString", "7fffffff", message);
    let message = "at byte 0: a length of -1 is negative";
    neither_decodes::<Vec<u8>>("HLAopaqueData", "ffffffff", message);
    let message = "[65540] at byte 4: too many components are empty";
    neither_decodes::<Vec<Empty>>("Empties", "7fffffff", message);
    let message = "terms[1] at byte 10: needs 2 bytes, with 0 left";
    neither_decodes::<Harmonics>("Harmonics", "0000000100000000 0001", message);
    assert!(LengthlessArray::<Empty>::from_bytes(&[1]).is_err());
}

#[test]
fn a_value_that_does_not_fit_is_refused_and_leaves_the_buffer_alone() {
    let (value, message) = (vec!["a".into(), "é".into()], r#"[1]: "é" is not ASCII"#);
    neither_encodes::<Vec<AsciiString>>(value, "Words", r#"["a","é"]"#, message);
    let message = r#""a\0" holds a NUL, which would end it"#;
    neither_encodes::<NullTerminatedString>("a\0".into(), "Id", r#""a\u0000""#, message);
    let message = r#""a\0" ends in a NUL, which would be taken for filling"#;
    neither_encodes::<FixedAsciiString<3>>("a\0".into(), "Code", r#""a\u0000""#, message);
    let message = r#""ab😀" is longer than 3"#;
    neither_encodes::<FixedUnicodeString<3>>("ab😀".into(), "WideCode", r#""ab😀""#, message);
    neither_encodes::<char>('😀', "HLAunicodeChar", r#""😀""#, "'😀' does not fit 16 bits");

    let value = Harmonics { order: 2, terms: vec![1], last: 0 };
    let (json, message) =
        (r#"{"order":2,"terms":[1],"last":0}"#, "terms: its length is 1, but must be 5");
    neither_encodes::<Harmonics>(value, "Harmonics", json, message);
}

#[test]
fn a_value_that_would_be_read_as_another_is_refused() {
    let message = |error: EncodeError| error.to_string();
    let error = Ranged::to_bytes(&Ranged::Double(3, 0.0)).map_err(message);
    assert_eq!(error.unwrap_err(), "3 does not stand for Double");
    let error = Choice::to_bytes(&Choice::Nothing(Kind::One)).map_err(message);
    assert_eq!(error.unwrap_err(), "One does not stand for Nothing");
    let error = Choice::to_bytes(&Choice::Nothing(Kind::Unlisted(1))).map_err(message);
    assert_eq!(error.unwrap_err(), "1 does not stand for Unlisted");
    let error = <[LengthlessArray<u8>; 2]>::to_bytes(&[vec![1], vec![2]]).map_err(message);
    assert!(error.unwrap_err().starts_with("more follows a lengthless array"));
}

#[test]
fn json_of_the_wrong_shape_is_told_what_is_due() {
    for (datatype, json, message) in [
        ("Octets", r#"{"a":1}"#, "b: it is missing"),
        ("Octets", r#"{"a":1,"b":256}"#, "b: expected a number from 0 to 255, found 256"),
        ("Octets", r#"{"a":1.5,"b":1}"#, "a: expected a whole number, found 1.5"),
        ("Octets", "[1,2]", "expected a record, found an array"),
        ("Padded32", r#"{"Id":""}"#, r#"field "Id" is not in this record; did you mean "id"?"#),
        ("Kind", r#""Thre""#, r#"enumerator "Thre" is not in "Kind"; did you mean "Three"?"#),
        ("Choice", r#"{"kind":"One","Pair":{}}"#, "Number: it is missing"),
        ("Choice", r#"{"kind":3,"Number":1}"#, r#"field "Number" is not in this record"#),
        ("Choice", r#"{"kind":-1}"#, "kind: expected a number from 0 to 255, found -1"),
        ("Grid", "[[1,2,3],[4]]", "[1]: its length is 1, but must be 3"),
        ("Flag", "1", "expected true or false, found 1"),
        ("HLAASCIIchar", r#""ab""#, r#"expected one character, found "ab""#),
        ("HLAopaqueData", r#""abc""#, r#"expected pairs of hex digits, found "abc""#),
        ("HLAfloat32BE", "1e39", "expected a number that fits a 32-bit float, found 1e39"),
        ("HLAfloat64BE", r#""1e999""#, r#"expected a number, found "1e999""#),
        ("HLAinteger64BE", "1e17", "expected a whole number, found 1e17"),
    ] {
        assert_eq!(refusal(datatype, json), message);
    }
}

#[test]
fn a_whole_number_may_be_written_as_a_float() {
    assert_eq!(layout("Octets").to_bytes(&from_json(r#"{"a":2.0,"b":1e2}"#)), Ok(vec![2, 100]));
    assert_eq!(layout("Kind").to_bytes(&from_json("9.0")), Ok(vec![9]));
}

#[test]
fn the_upper_bound_of_a_cardinality_holds_for_what_is_encoded() {
    type Initials = AtMost<String, 2>;
    type Rows = AtMost<Vec<AtMost<Vec<u8>, 1>>, 2>;
    let message = "its length is 3, but must be at most 2";
    neither_encodes::<Initials>("a😀".into(), "Initials", r#""a😀""#, message);
    neither_encodes::<Rows>(vec![vec![]; 3], "Rows", "[[],[],[]]", message);
    let message = "[1]: its length is 2, but must be at most 1";
    neither_encodes::<Rows>(vec![vec![1], vec![2, 3]], "Rows", r#"["01","0203"]"#, message);

    for (text, digits) in [("", "00000000"), ("ab", "00000002 0061 0062")] {
        assert_eq!(Initials::to_bytes(&text.into()), Ok(bytes(digits)));
        assert_eq!(layout("Initials").to_bytes(&Value::Text(text.into())), Ok(bytes(digits)));
    }
    let long = bytes("00000003 0061 0062 0063");
    assert_eq!(Initials::from_bytes(&long).unwrap(), "abc");
    assert_eq!(layout("Initials").from_bytes(&long), Ok(Value::Text("abc".into())));
    assert_eq!(layout("Initials").form(), "UTF-16 string, at most 2 long");
}
