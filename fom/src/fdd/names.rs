//! From names to handles.

use super::catalogue::{Catalogue, Keyed};
use super::{Attribute, Dimension, Fdd, InteractionClass, ObjectClass, Parameter, Transportation};
use crate::diagnostic::printable;
use crate::handle::Handle;
use crate::omt::{INTERACTION_ROOT, OBJECT_ROOT, PRIVILEGE_TO_DELETE, is_hla13_spelling};
use crate::{
    AttributeHandle, DimensionHandle, InteractionClassHandle, ObjectClassHandle, ParameterHandle,
    TransportationTypeHandle,
};

/// The scope of the names that are unique in the whole model. A member's scope is its class.
pub(super) const GLOBAL: u32 = 0;

/// A name that the model lacks. Its text offers the nearest name that the model has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NameNotFound(String);

impl Fdd {
    /// The object class with this path, from which the root may be left out.
    pub fn object_class_handle(&self, name: &str) -> Result<ObjectClassHandle, NameNotFound> {
        find_class(&self.object_classes, OBJECT_ROOT, name)
            .ok_or_else(|| missing("object class", name, "the FOM", names(&self.object_classes)))
    }

    /// The interaction class with this path, from which the root may be left out.
    pub fn interaction_class_handle(
        &self,
        name: &str,
    ) -> Result<InteractionClassHandle, NameNotFound> {
        let classes = &self.interaction_classes;
        find_class(classes, INTERACTION_ROOT, name)
            .ok_or_else(|| missing("interaction class", name, "the FOM", names(classes)))
    }

    /// The attribute of this name that `class` declares or inherits.
    pub fn attribute_handle(
        &self,
        class: ObjectClassHandle,
        name: &str,
    ) -> Result<AttributeHandle, NameNotFound> {
        let find =
            |name| self.object_class_ancestry(class).find_map(|c| self.attributes.find(c.0, name));
        let old_spelling = is_hla13_spelling(name, PRIVILEGE_TO_DELETE);
        find(name).or_else(|| find(old_spelling.then_some(PRIVILEGE_TO_DELETE)?)).ok_or_else(|| {
            let owner =
                describe("object class", class.0, self.object_class(class).map(|c| &c.name));
            let known = self.attributes_of(class).filter_map(|a| self.attribute(a));
            missing("attribute", name, &owner, known.map(|a| a.name.as_str()))
        })
    }

    /// The parameter of this name that `class` declares or inherits.
    pub fn parameter_handle(
        &self,
        class: InteractionClassHandle,
        name: &str,
    ) -> Result<ParameterHandle, NameNotFound> {
        let mut ancestry = self.interaction_class_ancestry(class);
        ancestry.find_map(|c| self.parameters.find(c.0, name)).ok_or_else(|| {
            let path = self.interaction_class(class).map(|c| &c.name);
            let owner = describe("interaction class", class.0, path);
            let known = self.parameters_of(class).filter_map(|p| self.parameter(p));
            missing("parameter", name, &owner, known.map(|p| p.name.as_str()))
        })
    }

    /// The dimension of this name.
    pub fn dimension_handle(&self, name: &str) -> Result<DimensionHandle, NameNotFound> {
        find_global(&self.dimensions, "dimension", name)
    }

    /// The transportation type of this name.
    pub fn transportation_handle(
        &self,
        name: &str,
    ) -> Result<TransportationTypeHandle, NameNotFound> {
        find_global(&self.transportations, "transportation", name)
    }

    /// The update rate of this name, in updates a second.
    pub fn update_rate(&self, name: &str) -> Result<f64, NameNotFound> {
        let known = self.update_rates.keys().map(String::as_str);
        let rate = self.update_rates.get(name).copied();
        rate.ok_or_else(|| missing("update rate", name, "the FOM", known))
    }
}

/// A path without its root. The root's own is empty, so it sorts first.
pub(super) fn below_root(path: &str) -> &str {
    path.split_once('.').map_or("", |(_, rest)| rest)
}

fn find_class<H: Handle, T: Keyed>(classes: &Catalogue<H, T>, root: &str, name: &str) -> Option<H> {
    if name.is_empty() || name.ends_with('.') {
        return None;
    }
    let first = name.split('.').next()?;
    let rooted = || classes.find(GLOBAL, below_root(name));
    if first == root {
        return rooted();
    }
    classes.find(GLOBAL, name).or_else(|| is_hla13_spelling(first, root).then(rooted)?)
}

fn find_global<H: Handle, T: Keyed>(
    catalogue: &Catalogue<H, T>,
    kind: &str,
    name: &str,
) -> Result<H, NameNotFound> {
    catalogue.find(GLOBAL, name).ok_or_else(|| missing(kind, name, "the FOM", names(catalogue)))
}

fn names<H: Handle, T: Keyed>(catalogue: &Catalogue<H, T>) -> impl Iterator<Item = &str> {
    catalogue.iter().map(|(_, item)| item.key().1)
}

fn describe(kind: &str, handle: u32, path: Option<&String>) -> String {
    match path {
        Some(path) => format!("{kind} \"{path}\""),
        None => format!("{kind} {handle}, which does not exist"),
    }
}

pub(crate) fn missing<'a>(
    kind: &str,
    name: &str,
    owner: &str,
    known: impl Iterator<Item = &'a str>,
) -> NameNotFound {
    let hint = nearest(name, known).map(|near| format!("; did you mean \"{near}\"?"));
    let hint = hint.unwrap_or_default();
    NameNotFound(printable(&format!("{kind} \"{name}\" is not in {owner}{hint}")))
}

/// Compares the last parts of paths, since leaving out the superclasses is the commonest slip.
fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    /// Edit distance is quadratic, and the name may come from anybody.
    const LONGEST_COMPARED: usize = 64;
    let leaf = |path: &str| path.rsplit('.').next().unwrap_or(path).to_lowercase();
    let wanted = Some(leaf(name)).filter(|leaf| (1..=LONGEST_COMPARED).contains(&leaf.len()))?;
    let tolerance = (wanted.len() / 3).min(3);

    let scored = known.filter_map(|candidate| {
        let leaf = Some(leaf(candidate)).filter(|l| l.len().abs_diff(wanted.len()) <= tolerance)?;
        let distance = strsim::osa_distance(&wanted, &leaf);
        let same_parts =
            candidate.rsplit('.').zip(name.rsplit('.')).filter(|(a, b)| a == b).count();
        (distance <= tolerance).then_some((distance, std::cmp::Reverse(same_parts), candidate))
    });
    scored.min().map(|(_, _, candidate)| candidate)
}

macro_rules! keyed {
    ($($type:ty: |$item:ident| $key:expr,)*) => {$(
        impl Keyed for $type {
            fn key(&self) -> (u32, &str) {
                let $item = self;
                $key
            }
        }
    )*};
}

keyed! {
    ObjectClass: |class| (GLOBAL, below_root(&class.name)),
    InteractionClass: |class| (GLOBAL, below_root(&class.name)),
    Attribute: |attribute| (attribute.class.0, &attribute.name),
    Parameter: |parameter| (parameter.class.0, &parameter.name),
    Dimension: |dimension| (GLOBAL, &dimension.name),
    Transportation: |transportation| (GLOBAL, &transportation.name),
}
