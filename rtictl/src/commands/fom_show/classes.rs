//! Class trees.

use std::fmt;

use fom::omt::{self, ObjectModel, Table};
use serde::Serialize;

use crate::text;

/// Each class is followed by its subclasses, in the order of their names.
#[derive(Serialize)]
pub struct Tree(Vec<Class>);

#[derive(Serialize)]
struct Class {
    path: String,
    #[serde(flatten)]
    delivery: Delivery,
    /// The attributes or parameters that it declares itself.
    members: Vec<Member>,
}

#[derive(Serialize)]
struct Member {
    name: String,
    datatype: Option<String>,
    #[serde(flatten)]
    delivery: Delivery,
}

#[derive(Default, Serialize)]
struct Delivery {
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transportation: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dimensions: Vec<String>,
}

impl Tree {
    pub fn of_objects(model: &ObjectModel, is_shown: impl Fn(&str) -> bool) -> Self {
        Self::new(&model.object_classes, is_shown, |class| {
            let dimensions = class.dimensions.keys().cloned().collect();
            let members = class.attributes.iter().map(|(name, attribute)| Member {
                name: name.clone(),
                datatype: attribute.datatype.clone(),
                delivery: Delivery::from(&attribute.delivery),
            });
            (Delivery { dimensions, ..Delivery::default() }, members.collect())
        })
    }

    pub fn of_interactions(model: &ObjectModel, is_shown: impl Fn(&str) -> bool) -> Self {
        Self::new(&model.interaction_classes, is_shown, |class| {
            let members = class.parameters.iter().map(|(name, parameter)| Member {
                name: name.clone(),
                datatype: parameter.datatype.clone(),
                delivery: Delivery::default(),
            });
            (Delivery::from(&class.delivery), members.collect())
        })
    }

    fn new<C>(
        classes: &Table<C>,
        is_shown: impl Fn(&str) -> bool,
        content: impl Fn(&C) -> (Delivery, Vec<Member>),
    ) -> Self {
        let shown = classes.iter().filter(|(path, _)| is_shown(path)).map(|(path, class)| {
            let (delivery, members) = content(class);
            Class { path: path.clone(), delivery, members }
        });
        let mut classes: Vec<_> = shown.collect();
        classes.sort_by(|a, b| a.path.split('.').cmp(b.path.split('.')));
        Self(classes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn datatypes(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|class| &class.members).flat_map(|member| &member.datatype)
    }
}

impl From<&omt::Delivery> for Delivery {
    fn from(delivery: &omt::Delivery) -> Self {
        Self {
            order: delivery.order.as_ref().map(|order| order.value.to_string()),
            transportation: delivery.transportation.as_ref().map(|it| it.value.clone()),
            dimensions: delivery.dimensions.keys().cloned().collect(),
        }
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |name, datatype: &Option<String>, delivery: &Delivery| {
            let Delivery { order, transportation, dimensions } = delivery;
            let [datatype, order, transportation] =
                [datatype, order, transportation].map(|cell| cell.clone().unwrap_or_default());
            [name, datatype, order, transportation, dimensions.join(", ")]
        };
        let mut rows = Vec::new();
        for Class { path, delivery, members } in &self.0 {
            let indent = "  ".repeat(omt::superclasses(path).count());
            let name = path.rsplit('.').next().unwrap_or(path);
            rows.push(row(format!("{indent}{name}"), &None, delivery));
            for Member { name, datatype, delivery } in members {
                rows.push(row(format!("{indent}  .{name}"), datatype, delivery));
            }
        }
        text::table(f, ["CLASS", "DATATYPE", "ORDER", "TRANSPORTATION", "DIMENSIONS"], rows)
    }
}
