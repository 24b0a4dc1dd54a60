//! What it means to repeat each kind of definition.

use super::union::{Definition, Repeat, fill};
use crate::omt::*;
use crate::{Error, mim};

macro_rules! definition {
    ($type:ty, $kind:literal, |$held:ident, $given:ident, $repeat:ident| $body:block) => {
        impl Definition for $type {
            const KIND: &str = $kind;

            fn about(&self) -> &About {
                &self.about
            }

            fn about_mut(&mut self) -> &mut About {
                &mut self.about
            }

            fn absorb(&mut self, $given: &Self, $repeat: &mut Repeat) -> Result<(), Error> {
                let $held = self;
                $body
                Ok(())
            }
        }
    };
}

definition!(ObjectClass, "object class", |held, given, repeat| {
    held.is_scaffolding &= given.is_scaffolding;
    fill(&mut held.sharing, &given.sharing);
    repeat.dimensions(&mut held.dimensions, &given.dimensions);
    repeat.rows(&mut held.directed_interactions, &given.directed_interactions)?;
    repeat.rows(&mut held.attributes, &given.attributes)?;
});

definition!(DirectedInteraction, "directed interaction", |held, given, _repeat| {
    fill(&mut held.sharing, &given.sharing);
});

definition!(Attribute, "attribute", |held, given, repeat| {
    member_datatype(&mut held.datatype, &given.datatype, repeat);
    fill(&mut held.update_type, &given.update_type);
    fill(&mut held.update_condition, &given.update_condition);
    fill(&mut held.value_required, &given.value_required);
    fill(&mut held.ownership, &given.ownership);
    fill(&mut held.sharing, &given.sharing);
    delivery(&mut held.delivery, &given.delivery, repeat)?;
});

definition!(InteractionClass, "interaction class", |held, given, repeat| {
    fill(&mut held.sharing, &given.sharing);
    delivery(&mut held.delivery, &given.delivery, repeat)?;
    repeat.rows(&mut held.parameters, &given.parameters)?;
});

definition!(Parameter, "parameter", |held, given, repeat| {
    member_datatype(&mut held.datatype, &given.datatype, repeat);
});

definition!(Dimension, "dimension", |held, given, repeat| {
    fill(&mut held.input_datatypes, &given.input_datatypes);
    fill(&mut held.input_description, &given.input_description);
    fill(&mut held.normalization, &given.normalization);
    repeat.must_agree("upper bound", &mut held.upper_bound, &given.upper_bound)?;
    repeat.must_agree("default range", &mut held.default_range, &given.default_range)?;
});

definition!(Representation, "time or tag", |held, given, repeat| {
    // A row that says `NA` still says something: that there is no such tag.
    if held.datatype.is_some() != given.datatype.is_some() {
        repeat.only_one_has("datatype");
    }
    repeat.should_agree("datatype", &mut held.datatype, &given.datatype);
});

definition!(Synchronization, "synchronization point", |held, given, repeat| {
    repeat.should_agree("datatype", &mut held.datatype, &given.datatype);
    fill(&mut held.capability, &given.capability);
});

definition!(Transportation, "transportation", |held, given, repeat| {
    repeat.must_agree("reliable", &mut held.reliable, &given.reliable)?;
});

definition!(UpdateRate, "update rate", |held, given, repeat| {
    repeat.must_agree("rate", &mut held.rate, &given.rate)?;
});

definition!(Enumerator, "enumerator", |held, given, repeat| {
    repeat.should_agree("value", &mut held.values, &given.values);
});

definition!(Field, "field", |held, given, repeat| {
    repeat.should_agree("datatype", &mut held.datatype, &given.datatype);
});

definition!(Alternative, "alternative", |held, given, repeat| {
    fill(&mut held.name, &given.name);
    repeat.should_agree("datatype", &mut held.datatype, &given.datatype);
});

definition!(Datatype, "datatype", |held, given, repeat| {
    // The editions define a few of the MIM's datatypes differently, and either is right.
    if !mim::varies_by_edition(repeat.name()) {
        structure(&mut held.kind, &given.kind, repeat)?;
    }
});

/// A note.
impl Definition for About {
    const KIND: &str = "note";

    fn about(&self) -> &About {
        self
    }

    fn about_mut(&mut self) -> &mut About {
        self
    }

    fn absorb(&mut self, given: &Self, repeat: &mut Repeat) -> Result<(), Error> {
        repeat.should_agree("text", &mut self.semantics, &given.semantics);
        Ok(())
    }
}

/// Every edition has its own names for the datatypes of the MOM's members.
fn member_datatype(held: &mut Option<String>, given: &Option<String>, repeat: &mut Repeat) {
    if !repeat.restates_the_mim() {
        repeat.should_agree("datatype", held, given);
    }
}

fn delivery(held: &mut Delivery, given: &Delivery, repeat: &mut Repeat) -> Result<(), Error> {
    repeat.dimensions(&mut held.dimensions, &given.dimensions);
    repeat.must_agree("order", &mut held.order, &given.order)?;
    repeat.must_agree("transportation", &mut held.transportation, &given.transportation)
}

fn structure(
    held: &mut DatatypeKind,
    given: &DatatypeKind,
    repeat: &mut Repeat,
) -> Result<(), Error> {
    use DatatypeKind::*;
    match (held, given) {
        (Basic(held), Basic(given)) => {
            repeat.should_agree("size", &mut held.bits, &given.bits);
            repeat.should_agree("byte order", &mut held.endian, &given.endian);
            fill(&mut held.interpretation, &given.interpretation);
            fill(&mut held.encoding, &given.encoding);
        }
        (Simple(held), Simple(given)) => {
            repeat.should_agree("representation", &mut held.representation, &given.representation);
            fill(&mut held.units, &given.units);
            fill(&mut held.resolution, &given.resolution);
            fill(&mut held.accuracy, &given.accuracy);
        }
        (Reference(held), Reference(given)) => {
            repeat.should_agree("representation", &mut held.representation, &given.representation);
            repeat.should_agree("class", &mut held.class, &given.class);
            repeat.should_agree("attribute", &mut held.attribute, &given.attribute);
        }
        (Enumerated(held), Enumerated(given)) => {
            repeat.should_agree("representation", &mut held.representation, &given.representation);
            repeat.rows(&mut held.enumerators, &given.enumerators)?;
        }
        (Array(held), Array(given)) => {
            repeat.should_agree("element datatype", &mut held.element, &given.element);
            repeat.should_agree("cardinality", &mut held.cardinality, &given.cardinality);
            repeat.should_agree("encoding", &mut held.encoding, &given.encoding);
        }
        (FixedRecord(held), FixedRecord(given)) => {
            repeat.should_agree("encoding", &mut held.encoding, &given.encoding);
            // A field more would move the others, so a record cannot be extended.
            if held.fields.is_empty() || held.fields.keys().eq(given.fields.keys()) {
                repeat.rows(&mut held.fields, &given.fields)?;
            } else if !given.fields.is_empty() {
                repeat.differs("fields");
            }
        }
        (VariantRecord(held), VariantRecord(given)) => {
            fill(&mut held.discriminant, &given.discriminant);
            let datatype = &mut held.discriminant_datatype;
            repeat.should_agree("discriminant", datatype, &given.discriminant_datatype);
            repeat.should_agree("encoding", &mut held.encoding, &given.encoding);
            repeat.rows(&mut held.alternatives, &given.alternatives)?;
        }
        _ => repeat.differs("kind"),
    }
    Ok(())
}
