//! The checks that only the merged model can pass or fail.

use std::collections::HashMap;

use super::union::Definition;
use crate::Error;
use crate::diagnostic::Warnings;
use crate::omt::{About, DatatypeKind, ObjectModel, Table, superclasses};

pub(super) fn model(model: &ObjectModel, warnings: &mut Warnings) -> Result<(), Error> {
    nothing_is_hidden(&model.object_classes, |class| &class.attributes)?;
    nothing_is_hidden(&model.interaction_classes, |class| &class.parameters)?;
    scaffolding_is_defined(model, warnings);
    datatypes_are_defined(model, warnings);
    enumerators_are_distinct(model, warnings);
    Ok(())
}

/// One name for two members of a class would leave a look-up to guess.
fn nothing_is_hidden<C, M: Definition>(
    classes: &Table<C>,
    members: impl Fn(&C) -> &Table<M>,
) -> Result<(), Error> {
    for (path, class) in classes.iter().filter(|(_, class)| !members(class).is_empty()) {
        for superclass in superclasses(path) {
            let inherited = members(&classes[superclass]);
            for (name, member) in members(class) {
                let Some(hidden) = inherited.get(name) else { continue };
                let (here, there) = (&member.about().place, &hidden.about().place);
                let cause = format_args!(
                    "{} \"{name}\" of \"{path}\" is already inherited from \"{superclass}\" at {there}",
                    M::KIND
                );
                return Err(Error::conflict(here, there, cause));
            }
        }
    }
    Ok(())
}

/// Usually a module is missing from the set, but a class with nothing in it still works.
fn scaffolding_is_defined(model: &ObjectModel, warnings: &mut Warnings) {
    for (path, class) in model.object_classes.iter().filter(|(_, class)| class.is_scaffolding) {
        let cause = format_args!("object class \"{path}\" is only a name; no module defines it");
        warnings.warn(&class.about.place, cause);
    }
}

/// Only a warning, since the RTI passes values on without looking into them.
fn datatypes_are_defined(model: &ObjectModel, warnings: &mut Warnings) {
    let mut check = |about: &About, names: &mut dyn Iterator<Item = &str>| {
        for name in names.filter(|&name| !model.datatypes.contains_key(name)) {
            warnings.warn(&about.place, format_args!("datatype \"{name}\" is not defined"));
        }
    };
    let attributes = model.object_classes.values().flat_map(|class| class.attributes.values());
    let parameters = model.interaction_classes.values().flat_map(|class| class.parameters.values());
    let uses = attributes
        .map(|attribute| (&attribute.about, &attribute.datatype))
        .chain(parameters.map(|parameter| (&parameter.about, &parameter.datatype)))
        .chain(model.time.values().chain(model.tags.values()).map(|r| (&r.about, &r.datatype)))
        .chain(model.synchronizations.values().map(|point| (&point.about, &point.datatype)));
    for (about, datatype) in uses {
        check(about, &mut datatype.as_deref().into_iter());
    }
    for dimension in model.dimensions.values() {
        check(&dimension.about, &mut dimension.input_datatypes.iter().map(String::as_str));
    }
    for datatype in model.datatypes.values() {
        check(&datatype.about, &mut datatype.kind.components().into_iter());
    }
}

fn enumerators_are_distinct(model: &ObjectModel, warnings: &mut Warnings) {
    for datatype in model.datatypes.values() {
        let DatatypeKind::Enumerated(enumerated) = &datatype.kind else { continue };
        let mut taken = HashMap::with_capacity(enumerated.enumerators.len());
        for (name, enumerator) in &enumerated.enumerators {
            let place = &enumerator.about.place;
            for value in &enumerator.values {
                if let Some((other, there)) = taken.insert(value, (name, place)) {
                    let cause = format_args!(
                        "enumerator \"{name}\" has the value of \"{other}\" at {there}"
                    );
                    warnings.warn(place, cause);
                }
            }
        }
    }
}
