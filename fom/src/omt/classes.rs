//! Classes and their members.

use super::{About, OrderType, Ownership, Sharing, Stated, Table, UpdateType};
use crate::Place;

/// An object class, with what it declares itself.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectClass {
    /// Place, semantics and notes.
    pub about: About,
    /// Whether it is only a name, written to reach its subclasses and defined elsewhere.
    pub is_scaffolding: bool,
    /// Whether it is published or subscribed.
    pub sharing: Option<Sharing>,
    /// The dimensions named on the class. Before 2025 they are named on attributes.
    pub dimensions: Table<Place>,
    /// The interaction classes that may be directed at its instances, by name as written.
    pub directed_interactions: Table<DirectedInteraction>,
    /// Its attributes, less the inherited ones.
    pub attributes: Table<Attribute>,
}

impl ObjectClass {
    pub(crate) fn new(about: About) -> Self {
        Self {
            about,
            is_scaffolding: false,
            sharing: None,
            dimensions: Table::new(),
            directed_interactions: Table::new(),
            attributes: Table::new(),
        }
    }
}

/// An interaction class that may be directed at the instances of an object class.
#[derive(Clone, Debug, PartialEq)]
pub struct DirectedInteraction {
    /// Place and notes.
    pub about: About,
    /// Whether it is published or subscribed.
    pub sharing: Option<Sharing>,
}

/// An attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// Place, semantics and notes.
    pub about: About,
    /// The datatype of its values.
    pub datatype: Option<String>,
    /// How it is updated.
    pub update_type: Option<UpdateType>,
    /// When it is updated, in prose.
    pub update_condition: Option<String>,
    /// Whether every instance must have a value for it.
    pub value_required: Option<bool>,
    /// Whether its ownership moves.
    pub ownership: Option<Ownership>,
    /// Whether it is published or subscribed.
    pub sharing: Option<Sharing>,
    /// How its updates travel.
    pub delivery: Delivery,
}

impl Attribute {
    pub(crate) fn new(about: About, delivery: Delivery) -> Self {
        Self {
            about,
            datatype: None,
            update_type: None,
            update_condition: None,
            value_required: None,
            ownership: None,
            sharing: None,
            delivery,
        }
    }
}

/// An interaction class, with what it declares itself.
#[derive(Clone, Debug, PartialEq)]
pub struct InteractionClass {
    /// Place, semantics and notes.
    pub about: About,
    /// Whether it is published or subscribed.
    pub sharing: Option<Sharing>,
    /// How it travels.
    pub delivery: Delivery,
    /// Its parameters, less the inherited ones.
    pub parameters: Table<Parameter>,
}

impl InteractionClass {
    pub(crate) fn new(about: About, delivery: Delivery) -> Self {
        Self { about, sharing: None, delivery, parameters: Table::new() }
    }
}

/// A parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Place, semantics and notes.
    pub about: About,
    /// The datatype of its values.
    pub datatype: Option<String>,
}

/// How an attribute or an interaction travels. A merged model always has both order and
/// transportation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Delivery {
    /// The preferred order.
    pub order: Option<Stated<OrderType>>,
    /// The name of the transportation type.
    pub transportation: Option<Stated<String>>,
    /// The available dimensions, and where each is named.
    pub dimensions: Table<Place>,
}
