//! The tables of the Object Model Template, for one module or for a merged model.
//!
//! A module may restate a definition by name only, so most properties are optional. A cell that is
//! empty or says `NA` is `None`. Datatypes are referred to by name, and a name may be undefined.

mod classes;
mod datatypes;
mod identification;
mod keywords;
mod tables;

use std::collections::BTreeSet;

use indexmap::IndexMap;

pub use classes::*;
pub use datatypes::*;
pub use identification::*;
pub use keywords::*;
pub use tables::*;

use crate::fdd::missing;
use crate::{NameNotFound, Place};

/// The name of the class that every object class descends from.
pub const OBJECT_ROOT: &str = "HLAobjectRoot";
/// The name of the class that every interaction class descends from.
pub const INTERACTION_ROOT: &str = "HLAinteractionRoot";
/// The name of the attribute whose owner may delete an object.
pub const PRIVILEGE_TO_DELETE: &str = "HLAprivilegeToDeleteObject";
/// The name of the predefined reliable transportation.
pub const RELIABLE: &str = "HLAreliable";
/// The name of the predefined best-effort transportation.
pub const BEST_EFFORT: &str = "HLAbestEffort";

/// Whether `name` is what HLA 1.3, which ignores letter case there, calls `predefined`.
pub(crate) fn is_hla13_spelling(name: &str, predefined: &str) -> bool {
    name.eq_ignore_ascii_case(match predefined {
        OBJECT_ROOT => "ObjectRoot",
        INTERACTION_ROOT => "InteractionRoot",
        PRIVILEGE_TO_DELETE => "privilegeToDelete",
        RELIABLE => "reliable",
        BEST_EFFORT => "best_effort",
        _ => return false,
    })
}

/// The paths of a class's superclasses, nearest first.
pub fn superclasses(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('.').map(|(dot, _)| &path[..dot])
}

/// Whether the class with this path is part of the management object model, of any edition.
pub fn is_in_mom(path: &str) -> bool {
    let top = path.split('.').nth(1).unwrap_or_default();
    top == "HLAmanager" || top.eq_ignore_ascii_case("Manager")
}

/// Definitions by name, in the order they were declared.
pub type Table<T> = IndexMap<String, T>;

/// Every table but the identification, which belongs to a [`Module`](crate::Module).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectModel {
    /// By full path from `HLAobjectRoot`.
    pub object_classes: Table<ObjectClass>,
    /// By full path from `HLAinteractionRoot`.
    pub interaction_classes: Table<InteractionClass>,
    /// The dimensions of regions.
    pub dimensions: Table<Dimension>,
    /// How time is represented, under the 2025 names `logicalTime` and `logicalTimeInterval`.
    pub time: Table<Representation>,
    /// What user-supplied tags hold, under names such as `updateReflectTag`.
    pub tags: Table<Representation>,
    /// Synchronization points, by label.
    pub synchronizations: Table<Synchronization>,
    /// Transportation types.
    pub transportations: Table<Transportation>,
    /// Update rates.
    pub update_rates: Table<UpdateRate>,
    /// The switches that are stated.
    pub switches: SwitchTable,
    /// Datatypes of every kind, which share one name space.
    pub datatypes: Table<Datatype>,
    /// Notes, by label.
    pub notes: Table<About>,
    /// The services marked as used, under their XML names.
    pub services_used: BTreeSet<String>,
}

impl ObjectModel {
    /// The paths of the object classes, then of the interaction classes.
    pub fn class_paths(&self) -> impl Iterator<Item = &str> {
        self.object_classes.keys().chain(self.interaction_classes.keys()).map(String::as_str)
    }

    /// The paths that end in `name`, such as `Aircraft` or `Platform.Aircraft`: one or more.
    pub fn classes_called(&self, name: &str) -> Result<Vec<&str>, NameNotFound> {
        let end = format!(".{name}");
        let paths: Vec<_> =
            self.class_paths().filter(|it| *it == name || it.ends_with(&end)).collect();
        if paths.is_empty() {
            return Err(missing("class", name, "the FOM", self.class_paths()));
        }
        Ok(paths)
    }
}

/// What every definition has: its place, its entry in the lexicon, and its notes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct About {
    /// Where it is declared.
    pub place: Place,
    /// What it means.
    pub semantics: Option<String>,
    /// The notes it refers to.
    pub notes: Vec<NoteReference>,
}

impl About {
    pub(crate) fn at(place: Place) -> Self {
        Self { place, semantics: None, notes: Vec::new() }
    }
}

/// A pointer into [`ObjectModel::notes`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoteReference {
    /// The XML name of the property that the notes are about, or `None` for the whole definition.
    pub property: Option<String>,
    /// The labels of the notes.
    pub labels: Vec<String>,
}

/// A value that decides run-time behaviour, with the place that a conflict would have to name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stated<T> {
    /// The value.
    pub value: T,
    /// Where it is given. For a default, the definition that left it out.
    pub place: Place,
}

impl<T> Stated<T> {
    pub(crate) fn new(value: T, place: &Place) -> Self {
        Self { value, place: place.clone() }
    }
}
