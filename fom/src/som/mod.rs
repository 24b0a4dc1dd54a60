//! Whether a federate, as its SOM describes it, can take part in a federation.

mod values;

use std::fmt::{self, Display};

use crate::diagnostic::printable;
use crate::encoding::dynamic::Layouts;
use crate::merge::union::Union;
use crate::omt::*;
use crate::{DimensionHandle, Error, Fdd, Fom, Module, NameNotFound, Place};
use values::Comparison;

/// Something that a SOM relies on, and that a FOM lacks or defines otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit {
    /// Where the SOM has it.
    pub place: Place,
    /// What does not fit.
    pub cause: String,
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.cause)
    }
}

impl Fom {
    /// Where the SOM made of `modules` does not fit this model, by file and line.
    ///
    /// What the SOM marks `Neither` or does not state is left out, and so is the MOM. Datatypes are
    /// compared by their layouts, and those that the SOM does not define are this model's.
    pub fn misfits(&self, modules: &[Module]) -> Result<Vec<Misfit>, Error> {
        let (mut som, mut union, fom) = (ObjectModel::default(), Union::default(), self.model());
        modules.iter().try_for_each(|module| union.model(&mut som, module.model()))?;
        fill_in(&mut som.datatypes, &fom.datatypes);
        fill_in(&mut som.notes, &fom.notes);

        let mut check = Check {
            fom,
            fdd: self.fdd(),
            som_layouts: Layouts::new(&som),
            fom_layouts: Layouts::new(fom),
            comparison: Comparison::default(),
            misfits: Vec::new(),
        };
        for (path, class) in som.object_classes.iter().filter(|(path, _)| !is_in_mom(path)) {
            check.object_class(path, class);
        }
        for path in som.interaction_classes.keys().filter(|path| !is_in_mom(path)) {
            check.interaction_class(path, &som.interaction_classes);
        }
        check.small_tables(&som);

        let mut misfits = check.misfits;
        misfits.sort_by_key(|misfit| (misfit.place.file.clone(), misfit.place.line));
        Ok(misfits)
    }
}

fn fill_in<T: Clone>(own: &mut Table<T>, borrowed: &Table<T>) {
    for (name, row) in borrowed {
        own.entry(name.clone()).or_insert_with(|| row.clone());
    }
}

fn is_used(sharing: Option<Sharing>) -> bool {
    sharing != Some(Sharing::Neither)
}

/// In its methods, `own` is from the SOM and `theirs` from the FOM.
struct Check<'a> {
    fom: &'a ObjectModel,
    fdd: &'a Fdd,
    som_layouts: Layouts<'a>,
    fom_layouts: Layouts<'a>,
    comparison: Comparison,
    misfits: Vec<Misfit>,
}

/// A definition in the SOM, and what messages call it.
struct Subject<'a>(&'a About, String);

impl Check<'_> {
    fn object_class(&mut self, path: &str, class: &ObjectClass) -> Option<()> {
        let (fom, fdd) = (self.fom, self.fdd);
        let attributes = || class.attributes.iter().filter(|(_, it)| is_used(it.sharing));
        if class.is_scaffolding || (!is_used(class.sharing) && attributes().next().is_none()) {
            return None;
        }
        let handle = self.found(&class.about, fdd.object_class_handle(path))?;
        let subject = |about| Subject(about, format!("object class \"{path}\""));
        let available = fdd.object_class_dimensions(handle);
        self.dimensions(&subject(&class.about), &class.dimensions, &available);

        for (name, own) in attributes().filter(|(name, _)| *name != PRIVILEGE_TO_DELETE) {
            let Some(found) = self.found(&own.about, fdd.attribute_handle(handle, name)) else {
                continue;
            };
            let declarer = fdd.object_class(fdd.attribute(found)?.class)?;
            let theirs = fom.object_classes[&declarer.name].attributes.get(name)?;
            let subject = Subject(&own.about, format!("attribute \"{name}\" of \"{path}\""));
            self.datatype(&subject, &own.datatype, &theirs.datatype);
            self.delivery(&subject, &own.delivery, &theirs.delivery, &available);
        }
        for (name, own) in class.directed_interactions.iter().filter(|(_, it)| is_used(it.sharing))
        {
            let found = self.found(&own.about, fdd.interaction_class_handle(name));
            if found.is_some_and(|found| !fdd.directed_interactions(handle).contains(&found)) {
                let cause = format_args!("the FOM does not let \"{name}\" be directed at it");
                self.report(&subject(&own.about), cause);
            }
        }
        Some(())
    }

    /// Parameters have no sharing of their own, so a class that is used brings in all it inherits.
    fn interaction_class(&mut self, path: &str, classes: &Table<InteractionClass>) -> Option<()> {
        let (fom, fdd, class) = (self.fom, self.fdd, &classes[path]);
        let is_sent =
            |path, class: &InteractionClass| is_used(class.sharing) && path != INTERACTION_ROOT;
        if !is_sent(path, class) {
            return None;
        }
        let handle = self.found(&class.about, fdd.interaction_class_handle(path))?;
        let theirs = &fom.interaction_classes[&fdd.interaction_class(handle)?.name];
        let subject = Subject(&class.about, format!("interaction class \"{path}\""));
        let available = fdd.interaction_class_dimensions(handle);
        self.delivery(&subject, &class.delivery, &theirs.delivery, &available);

        // A superclass that is used has had its turn.
        let above = superclasses(path).filter_map(|path| Some((path, classes.get(path)?)));
        let unchecked = above.take_while(|&(path, class)| !is_sent(path, class));
        for (name, own) in unchecked.map(|it| it.1).chain([class]).flat_map(|it| &it.parameters) {
            let Some(found) = self.found(&own.about, fdd.parameter_handle(handle, name)) else {
                continue;
            };
            let declarer = fdd.interaction_class(fdd.parameter(found)?.class)?;
            let theirs = fom.interaction_classes[&declarer.name].parameters.get(name)?;
            let subject = Subject(&own.about, format!("parameter \"{name}\" of \"{path}\""));
            self.datatype(&subject, &own.datatype, &theirs.datatype);
        }
        Some(())
    }

    fn small_tables(&mut self, som: &ObjectModel) {
        let fom = self.fom;
        for (name, own) in &som.dimensions {
            let theirs = fom.dimensions.get(name).filter(|it| !it.about.place.is_built_in());
            if let Some(theirs) = theirs {
                let subject = Subject(&own.about, format!("dimension \"{name}\""));
                self.cell(&subject, "upper bound", &own.upper_bound, &theirs.upper_bound);
            }
        }
        for (name, own) in &som.update_rates {
            if self.found(&own.about, self.fdd.update_rate(name)).is_some() {
                let subject = Subject(&own.about, format!("update rate \"{name}\""));
                self.cell(&subject, "rate", &own.rate, &fom.update_rates[name].rate);
            }
        }
        for (name, own) in &som.time {
            if let Some(theirs) = fom.time.get(name) {
                self.datatype(&Subject(&own.about, name.clone()), &own.datatype, &theirs.datatype);
            }
        }
    }

    fn delivery(
        &mut self,
        subject: &Subject,
        own: &Delivery,
        theirs: &Delivery,
        available: &[DimensionHandle],
    ) {
        self.cell(subject, "order", &own.order, &theirs.order);
        self.cell(subject, "transportation", &own.transportation, &theirs.transportation);
        self.dimensions(subject, &own.dimensions, available);
    }

    fn dimensions(&mut self, subject: &Subject, own: &Table<Place>, available: &[DimensionHandle]) {
        for name in own.keys() {
            if !self.fdd.dimension_handle(name).is_ok_and(|found| available.contains(&found)) {
                self.report(subject, format_args!("the FOM does not give it dimension \"{name}\""));
            }
        }
    }

    fn cell<T: PartialEq + Display>(
        &mut self,
        subject: &Subject,
        property: &str,
        own: &Option<Stated<T>>,
        theirs: &Option<Stated<T>>,
    ) {
        if let (Some(own), Some(theirs)) = (own, theirs)
            && own.value != theirs.value
        {
            self.report(subject, format_args!("{property} {}", differ(&own.value, &theirs.value)));
        }
    }

    fn datatype(&mut self, subject: &Subject, own: &Option<String>, theirs: &Option<String>) {
        let (Some(own), Some(theirs)) = (own, theirs) else { return };
        match (self.som_layouts.get(own), self.fom_layouts.get(theirs)) {
            (Ok(own), Ok(theirs)) => {
                if let Err(difference) = self.comparison.fits(&own, &theirs) {
                    self.report(subject, difference);
                }
            }
            // With an encoding in prose, the name is all there is to go by.
            (Err(_), Err(_)) if own == theirs => {}
            (Err(error), _) | (_, Err(error)) => {
                self.report(subject, format_args!("its datatype cannot be compared: {error}"));
            }
        }
    }

    fn found<T>(&mut self, about: &About, found: Result<T, NameNotFound>) -> Option<T> {
        let misfit =
            |error: NameNotFound| Misfit { place: about.place.clone(), cause: error.to_string() };
        found.map_err(|error| self.misfits.push(misfit(error))).ok()
    }

    fn report(&mut self, Subject(about, name): &Subject, cause: impl Display) {
        let cause = printable(&format!("{name}: {cause}"));
        self.misfits.push(Misfit { place: about.place.clone(), cause });
    }
}

fn differ(own: impl Display, theirs: impl Display) -> String {
    format!("is {own} here but {theirs} in the FOM")
}
