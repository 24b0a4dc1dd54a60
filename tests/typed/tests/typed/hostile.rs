//! What becomes of names that Rust cannot take as they are.

use rti_typed_tests::hostile::*;

use crate::{
    datatypes::is_encoded_as,
    prelude::{Federate, Rti, apply, heard, reflections, scenario},
};

#[test]
fn members_that_collide_keep_their_own_names_in_the_fom() {
    let names = [
        (SelfObject::TYPE, "type"),
        (SelfObject::TYPE_2, "Type"),
        (SelfObject::X, "X"),
        (SelfObject::SET_X_2, "set_X"),
        (SelfObject::DESCRIPTION, "Description"),
        (SelfObject::ATTRIBUTE_1, "1"),
        (SelfObject::_3D, "3D"),
        (SelfObject::GROSSE, "Größe"),
        (SelfObject::UNNAMED, "\");\\{}"),
        (SelfObject::UNNAMED_2, "?"),
    ];
    names.into_iter().for_each(|(attribute, name)| assert_eq!(attribute.name(), name));
}

#[test]
fn enumerators_and_alternatives_that_collide_keep_their_values() {
    is_encoded_as::<Value>(Value::Self2, "ffff");
    is_encoded_as::<Value>(Value::Unlisted2, "0001");
    is_encoded_as::<Value>(Value::NotSet2, "0003");
    is_encoded_as::<Value>(Value::_1_2, "0004");
    is_encoded_as::<Choice>(Choice::Value(9), "0000 0000 0000 0000 09");
    is_encoded_as::<Choice>(Choice::Other2(Value::_12, 1), "0005 0000 0000 0000 0100");
    is_encoded_as::<Choice>(Choice::None, "0006");
    is_encoded_as::<Flag>(Flag::On(1), "00000001 01");
}

#[apply(scenario)]
fn such_a_model_still_makes_a_federation(rti: &Rti) {
    let [mut owner, mut tower] =
        [Federate::connect(rti.address())?, Federate::connect(rti.address())?];
    owner.create_or_join(&federation("Hostile"), "owner", "typed")?;
    tower.create_or_join(&federation("Hostile"), "tower", "typed")?;
    tower.subscribe::<SelfSelf>()?;
    owner.publish::<SelfSelf>()?;

    let mut object = owner.register::<SelfSelf>()?;
    object.set_x(1);
    object.set_x_3(-2);
    object.set_set_x_2(3);
    object.set_handle(4);
    object.set_unnamed(5);
    for set in [SelfObject::set_untyped, SelfObject::set_undefined, SelfObject::set_recursive] {
        set(&mut object, vec![6, 7]);
    }
    owner.update(&mut object)?;

    let [seen] = &reflections::<SelfSelf>(&heard(&mut owner, &mut tower)?)?[..] else {
        panic!("one reflection")
    };
    assert_eq!(*seen, *object);
    assert_eq!((seen.x(), seen.x_3(), seen.handle_()), (Some(1), Some(-2), Some(4)));
}
