//! Adds definitions to tables, and reconciles those that are given twice.
//!
//! What decides run-time behaviour must agree. Datatypes should, but the RTI never looks into a
//! value, so a difference is only a warning. Of everything else, the first that is given is kept.

use std::collections::btree_map;
use std::fmt::Display;

use indexmap::map::Entry;

use crate::diagnostic::Warnings;
use crate::omt::{About, ObjectModel, Stated, SwitchTable, Table};
use crate::{Error, Place};

/// A row of a table, which modules may repeat and add to.
pub(crate) trait Definition: Clone {
    /// What messages call it.
    const KIND: &str;

    fn about(&self) -> &About;

    fn about_mut(&mut self) -> &mut About;

    /// Takes in what `given` adds to the properties other than [`About`].
    fn absorb(&mut self, given: &Self, repeat: &mut Repeat) -> Result<(), Error>;
}

/// The state of a merge, whether of one file's rows or of whole modules.
#[derive(Default)]
pub(crate) struct Union {
    pub warnings: Warnings,
    /// Counts the definitions and values that were new, to tell which modules contribute.
    pub additions: usize,
}

impl Union {
    pub fn model(&mut self, held: &mut ObjectModel, given: &ObjectModel) -> Result<(), Error> {
        self.table(&mut held.object_classes, &given.object_classes, "")?;
        self.table(&mut held.interaction_classes, &given.interaction_classes, "")?;
        self.table(&mut held.dimensions, &given.dimensions, "")?;
        self.table(&mut held.time, &given.time, "")?;
        self.table(&mut held.tags, &given.tags, "")?;
        self.table(&mut held.synchronizations, &given.synchronizations, "")?;
        self.table(&mut held.transportations, &given.transportations, "")?;
        self.table(&mut held.update_rates, &given.update_rates, "")?;
        self.table(&mut held.datatypes, &given.datatypes, "")?;
        self.table(&mut held.notes, &given.notes, "")?;
        held.services_used.extend(given.services_used.iter().cloned());
        Ok(())
    }

    pub fn switches(&mut self, held: &mut SwitchTable, given: &SwitchTable) -> Result<(), Error> {
        for (&switch, given) in &given.flags {
            match held.flags.entry(switch) {
                btree_map::Entry::Occupied(held) => {
                    self.agree("switch", switch.name(), held.get(), given)?;
                }
                btree_map::Entry::Vacant(free) => {
                    free.insert(given.clone());
                    self.additions += 1;
                }
            }
        }
        let (held, given) = (&mut held.automatic_resign_action, &given.automatic_resign_action);
        self.binding("switch", "automaticResignAction", held, given)
    }

    /// Adds one row. `owner` is how messages name the definition that the table is part of.
    pub fn row<T: Definition>(
        &mut self,
        table: &mut Table<T>,
        name: String,
        given: T,
        owner: &str,
    ) -> Result<(), Error> {
        let mut entry = match table.entry(name) {
            Entry::Occupied(entry) => entry,
            Entry::Vacant(free) => {
                free.insert(given);
                self.additions += 1;
                return Ok(());
            }
        };
        let of = if owner.is_empty() { "" } else { " of " };
        let name = entry.key().clone();
        let subject = format!("{} \"{name}\"{of}{owner}", T::KIND);
        let held = entry.get_mut();
        let (here, there) = (given.about().place.clone(), held.about().place.clone());
        held.absorb(&given, &mut Repeat { union: self, name, subject, here, there })?;

        let (held, given) = (held.about_mut(), given.about());
        fill(&mut held.semantics, &given.semantics);
        fill(&mut held.notes, &given.notes);
        Ok(())
    }

    fn table<T: Definition>(
        &mut self,
        held: &mut Table<T>,
        given: &Table<T>,
        owner: &str,
    ) -> Result<(), Error> {
        given.iter().try_for_each(|(name, row)| self.row(held, name.clone(), row.clone(), owner))
    }

    fn binding<T: Clone + PartialEq + Display>(
        &mut self,
        subject: &str,
        property: &str,
        held: &mut Option<Stated<T>>,
        given: &Option<Stated<T>>,
    ) -> Result<(), Error> {
        match (&*held, given) {
            (Some(held), Some(given)) => return self.agree(subject, property, held, given),
            (None, Some(_)) => self.additions += 1,
            (_, None) => {}
        }
        fill(held, given);
        Ok(())
    }

    fn agree<T: PartialEq + Display>(
        &mut self,
        subject: &str,
        property: &str,
        held: &Stated<T>,
        given: &Stated<T>,
    ) -> Result<(), Error> {
        if held.value == given.value {
            return Ok(());
        }
        let cause = format!(
            "{subject}: {property} is {} here but {} at {}",
            given.value, held.value, held.place
        );
        // Real files restate the roots and the MOM every which way.
        if held.place.is_built_in() {
            self.warnings.warn(&given.place, format_args!("{cause}, which stands"));
            return Ok(());
        }
        Err(Error::conflict(&given.place, &held.place, cause))
    }
}

/// A definition that is given `here` after it was given `there`.
pub(crate) struct Repeat<'a> {
    union: &'a mut Union,
    name: String,
    subject: String,
    here: Place,
    there: Place,
}

impl Repeat<'_> {
    /// A property that decides run-time behaviour.
    pub fn must_agree<T: Clone + PartialEq + Display>(
        &mut self,
        property: &str,
        held: &mut Option<Stated<T>>,
        given: &Option<Stated<T>>,
    ) -> Result<(), Error> {
        self.union.binding(&self.subject, property, held, given)
    }

    /// A property that decides how values are encoded.
    pub fn should_agree<T: Cell + PartialEq>(&mut self, property: &str, held: &mut T, given: &T) {
        if !held.is_blank() && !given.is_blank() && held != given {
            self.differs(property);
        }
        fill(held, given);
    }

    pub fn differs(&mut self, property: &str) {
        let Self { subject, here, there, .. } = self;
        let cause = format_args!("{subject} differs in its {property} from {there}, which stands");
        self.union.warnings.warn(here, cause);
    }

    pub fn only_one_has(&mut self, property: &str) {
        let Self { subject, here, there, .. } = self;
        let cause = format_args!(
            "{subject} has a {property} either here or at {there}, not both; it is kept"
        );
        self.union.warnings.warn(here, cause);
    }

    /// A table inside the definition.
    pub fn rows<T: Definition>(
        &mut self,
        held: &mut Table<T>,
        given: &Table<T>,
    ) -> Result<(), Error> {
        self.union.table(held, given, &self.subject)
    }

    pub fn dimensions(&mut self, held: &mut Table<Place>, given: &Table<Place>) {
        for (name, place) in given {
            if !held.contains_key(name) {
                held.insert(name.clone(), place.clone());
                self.union.additions += 1;
            }
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn restates_the_mim(&self) -> bool {
        self.there.is_built_in()
    }
}

/// A property that a module may leave blank.
pub(crate) trait Cell: Clone {
    fn is_blank(&self) -> bool;
}

impl<T: Clone> Cell for Option<T> {
    fn is_blank(&self) -> bool {
        self.is_none()
    }
}

impl<T: Clone> Cell for Vec<T> {
    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

/// Keeps the first value that is given.
pub(crate) fn fill<T: Cell>(held: &mut T, given: &T) {
    if held.is_blank() {
        held.clone_from(given);
    }
}
