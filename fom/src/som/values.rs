//! Whether the values of a SOM's datatype mean the same to those who read them by a FOM's.

use std::collections::HashSet;
use std::ptr;

use super::differ;
use crate::encoding::dynamic::{Enumeration, Field, Layout, Shape, VariantRecord};

/// The first difference, in words.
type Outcome = Result<(), String>;

/// Remembers the pairs that fit, since a datatype may be reached by countless ways. Their
/// `Layouts` keep them in place.
#[derive(Default)]
pub(super) struct Comparison(HashSet<(*const Layout, *const Layout)>);

impl Comparison {
    /// Datatypes may have other names, and `theirs` may have more enumerators and alternatives.
    pub fn fits(&mut self, own: &Layout, theirs: &Layout) -> Outcome {
        let pair = (ptr::from_ref(own), ptr::from_ref(theirs));
        if !self.0.contains(&pair) {
            self.shapes(own, theirs)?;
            self.0.insert(pair);
        }
        Ok(())
    }

    fn shapes(&mut self, own: &Layout, theirs: &Layout) -> Outcome {
        use Shape::*;
        let within = |difference| format!("{own}: {difference}");
        match (own.underlying(), theirs.underlying()) {
            (Number(a), Number(b)) | (Boolean(a), Boolean(b)) if a == b => Ok(()),
            (Character(a), Character(b)) if a == b => Ok(()),
            (Text(a), Text(b)) if a == b => Ok(()),
            (Padding(a), Padding(b)) if a == b => Ok(()),
            (Enumeration(a), Enumeration(b)) if a.representation == b.representation => {
                enumerators(a, b).map_err(within)
            }
            (Array(a), Array(b)) if a.length == b.length => self.fits(&a.element, &b.element),
            (Record(a), Record(b)) => self.fields(a, b).map_err(within),
            (Variant(a), Variant(b)) if a.framing.form == b.framing.form => {
                self.alternatives(a, b).map_err(within)
            }
            (a, b) => Err(format!("{own} {}", differ(a, b))),
        }
    }

    /// Names count, because two fields of one datatype in the other order would go unnoticed.
    fn fields(&mut self, own: &[Field], theirs: &[Field]) -> Outcome {
        for index in 0..own.len().max(theirs.len()) {
            match (own.get(index), theirs.get(index)) {
                (Some(a), Some(b)) if a.name == b.name && a.count != b.count => {
                    return Err(format!("field \"{}\" has another length in the FOM", a.name));
                }
                (Some(a), Some(b)) if a.name == b.name => {
                    let within = |difference| format!("field \"{}\": {difference}", a.name);
                    self.fits(&a.layout, &b.layout).map_err(within)?;
                }
                (a, b) => {
                    let name = |it: Option<&Field>| {
                        it.map_or("absent".into(), |it| format!("\"{}\"", it.name))
                    };
                    return Err(format!("field {} {}", index + 1, differ(name(a), name(b))));
                }
            }
        }
        Ok(())
    }

    fn alternatives(&mut self, own: &VariantRecord, theirs: &VariantRecord) -> Outcome {
        self.fits(&own.discriminant, &theirs.discriminant)?;
        let known = match &own.discriminant.shape {
            Shape::Enumeration(enumeration) => enumeration.enumerators.values().copied().collect(),
            _ => vec![0, 1],
        };
        for value in known {
            let [a, b] = [own, theirs].map(|record| record.chosen_by(value)?.layout.as_deref());
            match (a, b) {
                (Some(a), Some(b)) => self.fits(a, b),
                // The length of an alternative lets a reader skip it.
                (None, _) if b.is_none() || own.framing.length_boundary().is_some() => Ok(()),
                _ => {
                    let name = |it: Option<&Layout>| it.map_or("absent".into(), Layout::to_string);
                    Err(format!("it {}", differ(name(a), name(b))))
                }
            }
            .map_err(|difference| format!("the alternative for {value}: {difference}"))?;
        }
        // One alternative more can move all the others.
        let boundaries = |record: &VariantRecord| {
            let whole = record.framing.alignment(record.discriminant.alignment);
            (whole, record.framing.alternative_boundary())
        };
        if boundaries(own) != boundaries(theirs) {
            let [a, b] = [own, theirs].map(|record| record.framing.alternatives);
            return Err(format!("the boundary of its alternatives {}", differ(a, b)));
        }
        Ok(())
    }
}

fn enumerators(own: &Enumeration, theirs: &Enumeration) -> Outcome {
    own.enumerators.iter().try_for_each(|(name, value)| match theirs.enumerators.get(name) {
        Some(same) if same == value => Ok(()),
        Some(other) => Err(format!("enumerator \"{name}\" {}", differ(value, other))),
        None => Err(format!("enumerator \"{name}\" is not in the FOM")),
    })
}
