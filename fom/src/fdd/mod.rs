//! The run-time view of an object model: names, handles and inheritance.

mod build;
mod catalogue;
mod differences;
mod names;

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use names::NameNotFound;
pub(crate) use names::missing;

use crate::omt::is_in_mom;
use crate::{
    AttributeHandle, DimensionHandle, InteractionClassHandle, ObjectClassHandle, OrderType,
    ParameterHandle, Switch, Switches, TransportationTypeHandle,
};
use catalogue::Catalogue;

/// The FOM document data: what a federation needs of its model at run time, with no datatypes or
/// prose. Equal models serialize to equal bytes. A bad handle gives `None`, `false` or nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fdd {
    object_classes: Catalogue<ObjectClassHandle, ObjectClass>,
    attributes: Catalogue<AttributeHandle, Attribute>,
    interaction_classes: Catalogue<InteractionClassHandle, InteractionClass>,
    parameters: Catalogue<ParameterHandle, Parameter>,
    dimensions: Catalogue<DimensionHandle, Dimension>,
    transportations: Catalogue<TransportationTypeHandle, Transportation>,
    update_rates: BTreeMap<String, f64>,
    switches: Switches,
    stated_switches: BTreeSet<Switch>,
}

/// An object class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectClass {
    /// Its full path from `HLAobjectRoot`.
    pub name: String,
    /// Its superclass, which has a lower handle. The root has none.
    pub parent: Option<ObjectClassHandle>,
    /// Its direct subclasses.
    pub children: Vec<ObjectClassHandle>,
    attributes: Vec<AttributeHandle>,
    dimensions: Vec<DimensionHandle>,
    directed_interactions: Vec<InteractionClassHandle>,
}

/// An interaction class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InteractionClass {
    /// Its full path from `HLAinteractionRoot`.
    pub name: String,
    /// Its superclass, which has a lower handle. The root has none.
    pub parent: Option<InteractionClassHandle>,
    /// Its direct subclasses.
    pub children: Vec<InteractionClassHandle>,
    /// Its preferred order.
    pub order: OrderType,
    /// Its transportation type.
    pub transportation: TransportationTypeHandle,
    parameters: Vec<ParameterHandle>,
    dimensions: Vec<DimensionHandle>,
}

/// An attribute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// The class that declares it.
    pub class: ObjectClassHandle,
    /// Its preferred order.
    pub order: OrderType,
    /// Its transportation type.
    pub transportation: TransportationTypeHandle,
}

/// A parameter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// The class that declares it.
    pub class: InteractionClassHandle,
}

/// A dimension.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dimension {
    /// Its name.
    pub name: String,
    /// Coordinates lie below this. It is `u32::MAX` where the model gives none.
    pub upper_bound: u32,
    /// What a region that leaves the dimension out covers. `None` is `Excluded`.
    pub default_range: Option<Range<u32>>,
}

/// A transportation type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transportation {
    /// Its name.
    pub name: String,
    /// Whether every message must arrive.
    pub reliable: bool,
}

/// The size of a model, without the MOM (`HLAmanager`, or HLA 1.3's `Manager`, and all below).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Object classes, the root included.
    pub object_classes: usize,
    /// Interaction classes, the root included.
    pub interaction_classes: usize,
    /// Attributes, each once, without the privilege to delete.
    pub attributes: usize,
    /// Parameters, each once.
    pub parameters: usize,
}

impl Fdd {
    /// The object class with this handle.
    #[inline]
    pub fn object_class(&self, class: ObjectClassHandle) -> Option<&ObjectClass> {
        self.object_classes.get(class)
    }

    /// The interaction class with this handle.
    #[inline]
    pub fn interaction_class(&self, class: InteractionClassHandle) -> Option<&InteractionClass> {
        self.interaction_classes.get(class)
    }

    /// The attribute with this handle.
    #[inline]
    pub fn attribute(&self, attribute: AttributeHandle) -> Option<&Attribute> {
        self.attributes.get(attribute)
    }

    /// The parameter with this handle.
    #[inline]
    pub fn parameter(&self, parameter: ParameterHandle) -> Option<&Parameter> {
        self.parameters.get(parameter)
    }

    /// The dimension with this handle.
    #[inline]
    pub fn dimension(&self, dimension: DimensionHandle) -> Option<&Dimension> {
        self.dimensions.get(dimension)
    }

    /// The transportation type with this handle.
    #[inline]
    pub fn transportation(&self, handle: TransportationTypeHandle) -> Option<&Transportation> {
        self.transportations.get(handle)
    }

    /// Every object class, by handle.
    pub fn object_classes(&self) -> impl Iterator<Item = (ObjectClassHandle, &ObjectClass)> {
        self.object_classes.iter()
    }

    /// Every interaction class, by handle.
    pub fn interaction_classes(
        &self,
    ) -> impl Iterator<Item = (InteractionClassHandle, &InteractionClass)> {
        self.interaction_classes.iter()
    }

    /// Every dimension, by handle.
    pub fn dimensions(&self) -> impl Iterator<Item = (DimensionHandle, &Dimension)> {
        self.dimensions.iter()
    }

    /// Every transportation type, by handle.
    pub fn transportations(
        &self,
    ) -> impl Iterator<Item = (TransportationTypeHandle, &Transportation)> {
        self.transportations.iter()
    }

    /// The switches that the federation was created with.
    pub fn switches(&self) -> Switches {
        self.switches
    }

    /// `class` and its superclasses, the root last.
    pub fn object_class_ancestry(
        &self,
        class: ObjectClassHandle,
    ) -> impl Iterator<Item = ObjectClassHandle> {
        ancestry(class, |class| self.object_class(class).map(|class| class.parent))
    }

    /// `class` and its superclasses, the root last.
    pub fn interaction_class_ancestry(
        &self,
        class: InteractionClassHandle,
    ) -> impl Iterator<Item = InteractionClassHandle> {
        ancestry(class, |class| self.interaction_class(class).map(|class| class.parent))
    }

    /// Whether `class` declares or inherits `attribute`.
    #[inline]
    pub fn has_attribute(&self, class: ObjectClassHandle, attribute: AttributeHandle) -> bool {
        self.attribute(attribute).is_some_and(|attribute| {
            self.object_class_ancestry(class).any(|c| c == attribute.class)
        })
    }

    /// Whether `class` declares or inherits `parameter`.
    #[inline]
    pub fn has_parameter(&self, class: InteractionClassHandle, parameter: ParameterHandle) -> bool {
        self.parameter(parameter).is_some_and(|parameter| {
            self.interaction_class_ancestry(class).any(|c| c == parameter.class)
        })
    }

    /// The attributes of `class`: its own, then those of each superclass.
    pub fn attributes_of(&self, class: ObjectClassHandle) -> impl Iterator<Item = AttributeHandle> {
        self.object_lineage(class).flat_map(|class| &class.attributes).copied()
    }

    /// The parameters of `class`: its own, then those of each superclass.
    pub fn parameters_of(
        &self,
        class: InteractionClassHandle,
    ) -> impl Iterator<Item = ParameterHandle> {
        self.interaction_lineage(class).flat_map(|class| &class.parameters).copied()
    }

    /// The dimensions named on `class`, on its superclasses or on their attributes, sorted.
    pub fn object_class_dimensions(&self, class: ObjectClassHandle) -> Vec<DimensionHandle> {
        sorted_set(self.object_lineage(class).flat_map(|class| &class.dimensions).copied())
    }

    /// The dimensions named on `class` or on its superclasses, sorted.
    pub fn interaction_class_dimensions(
        &self,
        class: InteractionClassHandle,
    ) -> Vec<DimensionHandle> {
        sorted_set(self.interaction_lineage(class).flat_map(|class| &class.dimensions).copied())
    }

    /// The interactions that `class` or a superclass lets be directed at its instances, sorted.
    pub fn directed_interactions(&self, class: ObjectClassHandle) -> Vec<InteractionClassHandle> {
        sorted_set(self.object_lineage(class).flat_map(|c| &c.directed_interactions).copied())
    }

    /// How large the model is.
    pub fn counts(&self) -> Counts {
        let objects = || self.object_classes().filter(|(_, class)| !is_in_mom(&class.name));
        let interactions = || self.interaction_classes().filter(|(_, c)| !is_in_mom(&c.name));
        let attributes = objects().flat_map(|(_, class)| &class.attributes);
        Counts {
            object_classes: objects().count(),
            interaction_classes: interactions().count(),
            attributes: attributes.filter(|&&a| a != AttributeHandle::PRIVILEGE_TO_DELETE).count(),
            parameters: interactions().map(|(_, class)| class.parameters.len()).sum(),
        }
    }

    fn object_lineage(&self, class: ObjectClassHandle) -> impl Iterator<Item = &ObjectClass> {
        self.object_class_ancestry(class).filter_map(|class| self.object_class(class))
    }

    fn interaction_lineage(
        &self,
        class: InteractionClassHandle,
    ) -> impl Iterator<Item = &InteractionClass> {
        self.interaction_class_ancestry(class).filter_map(|class| self.interaction_class(class))
    }
}

/// `parent_of` gives `None` for a bad handle. Each step must lower the handle, so the walk ends
/// even in a damaged FDD that came off the wire.
fn ancestry<H: Copy + Ord>(
    class: H,
    parent_of: impl Fn(H) -> Option<Option<H>>,
) -> impl Iterator<Item = H> {
    let first = parent_of(class).map(|_| class);
    successors(first, move |&class| parent_of(class)?.filter(|&parent| parent < class))
}

fn sorted_set<H: Ord>(handles: impl IntoIterator<Item = H>) -> Vec<H> {
    let mut handles: Vec<_> = handles.into_iter().collect();
    handles.sort_unstable();
    handles.dedup();
    handles
}
