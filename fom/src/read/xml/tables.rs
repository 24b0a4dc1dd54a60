//! Every table but the classes, the datatypes and the identification.

use super::{Builder, Node, name_of, notation};
use crate::omt::*;
use crate::{Error, Switch};

/// Each row's name in XML, and the name it is kept under.
const TIME_ROWS: [(&str, &str); 4] = [
    ("logicalTime", "logicalTime"),
    ("timeStamp", "logicalTime"),
    ("logicalTimeInterval", "logicalTimeInterval"),
    ("lookahead", "logicalTimeInterval"),
];

pub(super) fn read(root: &Node, builder: &mut Builder) -> Result<(), Error> {
    builder.model.dimensions =
        builder.table(root.rows("dimensions", "dimension"), Builder::dimension)?;
    builder.model.time = builder.representations(root, "time", &TIME_ROWS)?;
    builder.model.tags = builder.representations(root, "tags", &TAGS.map(|tag| (tag, tag)))?;

    let points =
        ["synchronizationPoint", "synchronization"].map(|row| root.rows("synchronizations", row));
    builder.model.synchronizations =
        builder.table(points.into_iter().flatten(), Builder::synchronization)?;
    builder.model.update_rates =
        builder.table(root.rows("updateRates", "updateRate"), Builder::update_rate)?;
    builder.model.notes =
        builder.table(root.rows("notes", "note"), |builder, note| Ok(builder.about(note)))?;

    root.rows("transportations", "transportation")
        .try_for_each(|row| builder.transportation_type(row))?;
    root.each("switches").try_for_each(|table| builder.switches(table))?;
    for service in root.each("serviceUtilization").flat_map(|table| &table.children) {
        builder.service(service.visit());
    }
    Ok(())
}

impl Builder {
    fn dimension(&mut self, node: &Node) -> Result<Dimension, Error> {
        let inputs = node.each("inputDataTypes").chain([node]);
        let whole_number = format!("a whole number from 1 to {}", u32::MAX);
        let range = "Excluded or a range, not empty, such as [0..10)";
        Ok(Dimension {
            about: self.about(node),
            input_datatypes: inputs.flat_map(|list| list.strings("dataType")).collect(),
            input_description: node.string("inputDataDescription"),
            normalization: node.string("normalization"),
            upper_bound: self.stated(node, "upperBound", &whole_number, notation::upper_bound)?,
            default_range: self.stated(node, "value", range, notation::default_range)?,
        })
    }

    fn representations(
        &mut self,
        root: &Node,
        table: &str,
        rows: &[(&str, &str)],
    ) -> Result<Table<Representation>, Error> {
        let mut representations = Table::new();
        for &(row, name) in rows {
            for node in root.rows(table, row) {
                let row =
                    Representation { about: self.about(node), datatype: node.string("dataType") };
                self.union.row(&mut representations, name.to_owned(), row, "")?;
            }
        }
        Ok(representations)
    }

    fn synchronization(&mut self, node: &Node) -> Result<Synchronization, Error> {
        Ok(Synchronization {
            about: self.about(node),
            datatype: node.string("dataType"),
            capability: self.keyword(node, "capability"),
        })
    }

    fn update_rate(&mut self, node: &Node) -> Result<UpdateRate, Error> {
        let rate =
            self.stated(node, "rate", "a number of updates a second, such as 2.5", notation::rate)?;
        Ok(UpdateRate { about: self.about(node), rate })
    }

    fn transportation_type(&mut self, node: &Node) -> Result<(), Error> {
        let name = self.transportation(name_of(node), node.line)?.value;
        let row = Transportation {
            about: self.about(node),
            reliable: self.stated_keyword(node, "reliable")?,
        };
        self.union.row(&mut self.model.transportations, name, row, "")
    }

    /// The schemas say what an element without its XML attribute means: off, or no action.
    fn switches(&mut self, table: &Node) -> Result<(), Error> {
        if table.children.is_empty() {
            self.warn(table.line, "the switches table is empty, and sets nothing");
        }
        for &switch in Switch::ALL {
            for node in table.each(switch.name()) {
                let flags = [(switch, self.switch(node, "isEnabled", "false")?)].into();
                let given = SwitchTable { flags, automatic_resign_action: None };
                self.union.switches(&mut self.model.switches, &given)?;
            }
        }
        for node in table.each("automaticResignAction") {
            let automatic_resign_action = Some(self.switch(node, "resignAction", "NoAction")?);
            let given = SwitchTable { automatic_resign_action, ..SwitchTable::default() };
            self.union.switches(&mut self.model.switches, &given)?;
        }
        Ok(())
    }

    fn switch<K: Keyword>(
        &self,
        node: &Node,
        property: &str,
        absent: &str,
    ) -> Result<Stated<K>, Error> {
        let word = node.child(property).unwrap_or(node).value().unwrap_or(absent);
        self.binding(node.name, word, node.line)
    }

    fn service(&mut self, node: &Node) {
        // The other two are fixed by the schema, and say nothing about the model.
        let _ = (node.child("section"), node.child("isCallback"));
        if self.keyword(node, "isUsed") == Some(true) {
            self.model.services_used.insert(node.name.to_owned());
        }
    }
}
