//! Which classes are generated.

use std::collections::HashSet;

use super::Error;
use crate::diagnostic::printable;
use crate::omt::{ObjectModel, is_in_mom, superclasses};

/// Full paths. With a class come its superclasses.
pub(super) struct Picks<'a> {
    model: &'a ObjectModel,
    paths: HashSet<&'a str>,
}

impl<'a> Picks<'a> {
    /// No names stand for every class outside the MOM.
    pub fn of(model: &'a ObjectModel, names: &[String]) -> Result<Self, Error> {
        let mut picked = Vec::new();
        if names.is_empty() {
            picked.extend(model.class_paths().filter(|path| !is_in_mom(path)));
        }
        for name in names {
            picked.extend(named(model, name)?);
        }
        let paths = picked.into_iter().flat_map(|path| superclasses(path).chain([path])).collect();
        Ok(Self { model, paths })
    }

    pub fn contains(&self, path: &str) -> bool {
        self.paths.contains(path)
    }

    /// In the model's order.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.model.class_paths().filter(|path| self.contains(path))
    }
}

/// An object class and an interaction class may have the same path, and then both are meant.
fn named<'a>(model: &'a ObjectModel, name: &str) -> Result<Vec<&'a str>, Error> {
    let fitting = model.classes_called(name).map_err(|error| Error::Pick(error.to_string()))?;
    let is_whole = |path: &&str| path.split_once('.').is_some_and(|(_, rest)| rest == name);
    let whole: Vec<_> = fitting.iter().copied().filter(is_whole).collect();
    match fitting[..] {
        [_] => Ok(fitting),
        _ if !whole.is_empty() => Ok(whole),
        _ => Err(Error::Pick(printable(&format!(
            "class \"{name}\" could be {}; give more of its path",
            fitting.join(" or ")
        )))),
    }
}
