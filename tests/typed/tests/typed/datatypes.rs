//! Generated datatypes against bytes worked out from the rules.

use std::fmt::Debug;

use federate_sdk::encoding::Encoding;

use crate::prelude::*;

#[track_caller]
pub fn is_encoded_as<E: Encoding<Value: PartialEq + Debug>>(value: E::Value, digits: &str) {
    let bytes = hex::decode(digits.replace(' ', "")).unwrap();
    assert_eq!(E::to_bytes(&value).unwrap(), bytes);
    assert_eq!(E::from_bytes(&bytes).unwrap(), value);
}

#[test]
fn a_record_has_its_fields_wire_forms_and_padding() {
    let manifest = Manifest { call_sign: "SBX".into(), cleared: true, cargo: Cargo::Cars(7) };
    is_encoded_as::<Manifest>(manifest, "53425800 00000001 01000000 00000007");
}

#[test]
fn an_alias_has_its_wire_form_under_the_same_name() {
    is_encoded_as::<encodings::Tonnes>(1.0, "0000803f");
    is_encoded_as::<Metres>(1.0, "3ff0000000000000");
    is_encoded_as::<Route>(vec![QUAY], &format!("00000001 00000000 {}", "00".repeat(16)));
    is_encoded_as::<Survey>(Survey::default(), &"00".repeat(160));
}

#[test]
fn values_that_the_fom_does_not_list_are_kept() {
    is_encoded_as::<CargoKind>(CargoKind::Mail, "04");
    is_encoded_as::<CargoKind>(CargoKind::Unlisted(9), "09");
    assert_eq!((CargoKind::from(2), CargoKind::Grain.number()), (CargoKind::Coal, 3));
    assert!(Cargo::to_bytes(&Cargo::Other(CargoKind::Unlisted(1))).is_err());
    is_encoded_as::<Cargo>(Cargo::Other(CargoKind::Empty), "00");
    is_encoded_as::<Load>(Load::Other(CargoKind::Unlisted(9), vec![7]), "09000000 00000001 07");
}

#[test]
fn an_alternative_of_several_enumerators_holds_the_one_at_hand() {
    is_encoded_as::<Cargo>(Cargo::Bulk(CargoKind::Grain, 1.0), "03000000 0000803f");
    assert!(Cargo::to_bytes(&Cargo::Bulk(CargoKind::Cars, 1.0)).is_err());
    assert_eq!(Cargo::default(), Cargo::Cars(0));
}
