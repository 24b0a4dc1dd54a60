//! The object and interaction class tables.

use super::{Builder, Node, name_of, notation};
use crate::omt::*;
use crate::{Error, Place};

pub(super) fn read(root: &Node, builder: &mut Builder) -> Result<(), Error> {
    for class in root.rows("objects", "objectClass") {
        builder.object_class(class, None)?;
    }
    for class in root.rows("interactions", "interactionClass") {
        builder.interaction_class(class, None)?;
    }
    Ok(())
}

impl Builder {
    fn object_class(&mut self, node: &Node, parent: Option<&str>) -> Result<(), Error> {
        let path = self.class_path(OBJECT_ROOT, parent, name_of(node), node.line)?;
        let mut class = ObjectClass {
            is_scaffolding: node.children.iter().all(|c| matches!(c.name, "name" | "objectClass")),
            sharing: self.keyword(node, "sharing"),
            dimensions: self.available_dimensions(node)?,
            ..ObjectClass::new(self.about(node))
        };
        class.directed_interactions =
            self.table(node.each("directedInteraction"), |builder, row| {
                Ok(DirectedInteraction {
                    about: builder.about(row),
                    sharing: builder.keyword(row, "sharing"),
                })
            })?;
        for row in node.each("attribute") {
            let attribute = self.attribute(row)?;
            self.add_attribute((&path, &mut class), name_of(row), attribute)?;
        }
        self.add_object_class(&path, class)?;
        node.each("objectClass").try_for_each(|subclass| self.object_class(subclass, Some(&path)))
    }

    fn attribute(&mut self, node: &Node) -> Result<Attribute, Error> {
        Ok(Attribute {
            about: self.about(node),
            datatype: node.string("dataType"),
            update_type: self.keyword(node, "updateType"),
            update_condition: node.string("updateCondition"),
            value_required: self.keyword(node, "valueRequired"),
            ownership: self.keyword(node, "ownership"),
            sharing: self.keyword(node, "sharing"),
            delivery: self.delivery(node)?,
        })
    }

    fn interaction_class(&mut self, node: &Node, parent: Option<&str>) -> Result<(), Error> {
        let path = self.class_path(INTERACTION_ROOT, parent, name_of(node), node.line)?;
        let mut class = InteractionClass::new(self.about(node), self.delivery(node)?);
        class.sharing = self.keyword(node, "sharing");
        for row in node.each("parameter") {
            let parameter = Parameter { about: self.about(row), datatype: row.string("dataType") };
            self.add_parameter((&path, &mut class), name_of(row), parameter)?;
        }
        self.add_interaction_class(&path, class)?;
        let mut subclasses = node.each("interactionClass");
        subclasses.try_for_each(|subclass| self.interaction_class(subclass, Some(&path)))
    }

    fn delivery(&mut self, node: &Node) -> Result<Delivery, Error> {
        let order = self.stated_keyword::<OrderType>(node, "order")?;
        if let (Some(order), Some((word, line))) = (&order, node.cell("order"))
            && word != order.value.to_string()
        {
            self.warn(line, format_args!("\"{word}\" is read as {}", order.value));
        }
        let transportation =
            node.cell("transportation").map(|(name, line)| self.transportation(Some(name), line));
        Ok(Delivery {
            order,
            transportation: transportation.transpose()?,
            dimensions: self.available_dimensions(node)?,
        })
    }

    /// The 2000 edition lists them in one string, and later ones as elements.
    fn available_dimensions(&self, node: &Node) -> Result<Table<Place>, Error> {
        let mut dimensions = Table::new();
        for list in node.each("dimensions") {
            let words = notation::words(list.value().unwrap_or_default()).map(|w| (w, list.line));
            let elements = list.each("dimension").filter_map(|d| Some((d.value()?, d.line)));
            for (name, line) in words.chain(elements) {
                dimensions.insert(self.name("dimension", Some(name), line)?, self.place(line));
            }
        }
        Ok(dimensions)
    }
}
