//! Writes a merged model as IEEE 1516-2025 XML.

mod datatypes;
mod element;

use indexmap::{IndexMap, IndexSet};

use crate::omt::*;
use crate::{Switch, Switches};
use element::Element;

/// In the order of the schema. The 2025 edition has no switch for conveying the producing federate.
const SWITCHES: [Switch; 13] = [
    Switch::AutoProvide,
    Switch::ConveyRegionDesignatorSets,
    Switch::AttributeScopeAdvisory,
    Switch::AttributeRelevanceAdvisory,
    Switch::ObjectClassRelevanceAdvisory,
    Switch::InteractionRelevanceAdvisory,
    Switch::ServiceReporting,
    Switch::ExceptionReporting,
    Switch::DelaySubscriptionEvaluation,
    Switch::NonRegulatedGrant,
    Switch::AllowRelaxedDdm,
    Switch::AdvisoriesUseKnownClass,
    Switch::SendServiceReportsToFile,
];

/// The schema has the automatic resign action amid the switches.
const RESIGN_ACTION_PLACE: usize = 10;

/// Every table of `model` but the services used, which are a matter of single federates.
pub(crate) fn document(name: &str, model: &ObjectModel, switches: Option<Switches>) -> String {
    let root = Element::new("objectModel")
        .attribute("xmlns", "http://standards.ieee.org/IEEE1516-2025")
        .table(Element::row("modelIdentification", name).cell("type", ["FOM"]))
        .table(class_tree("objects", &model.object_classes, object_class))
        .table(class_tree("interactions", &model.interaction_classes, interaction_class))
        .table(table("dimensions", &model.dimensions, dimension))
        .table(representations("time", &["logicalTime", "logicalTimeInterval"], &model.time))
        .table(representations("tags", &TAGS, &model.tags))
        .table(table("synchronizations", &model.synchronizations, synchronization))
        .table(table("transportations", &model.transportations, transportation))
        .children(switches.map(switch_table))
        .table(table("updateRates", &model.update_rates, update_rate))
        .table(datatypes::tables(&model.datatypes))
        .table(table("notes", &model.notes, |label, note| {
            Element::new("note").cell("label", [label]).about(note)
        }));
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{root}")
}

fn rows<T>(table: &Table<T>, row: fn(&str, &T) -> Element) -> impl Iterator<Item = Element> {
    table.iter().map(move |(name, definition)| row(name, definition))
}

fn table<T>(name: &'static str, table: &Table<T>, row: fn(&str, &T) -> Element) -> Element {
    Element::new(name).children(rows(table, row))
}

fn value<T>(stated: &Option<Stated<T>>) -> Option<&T> {
    stated.as_ref().map(|stated| &stated.value)
}

/// A cell that the schema does not let a row leave out.
fn required(text: &Option<String>) -> [&str; 1] {
    [text.as_deref().unwrap_or("NA")]
}

/// Nests classes by their paths.
fn class_tree<T>(name: &'static str, classes: &Table<T>, row: fn(&str, &T) -> Element) -> Element {
    let mut deepest_first = Vec::from_iter(classes);
    deepest_first.sort_by_key(|(path, _)| std::cmp::Reverse(superclasses(path).count()));
    let mut subclasses = IndexMap::<&str, Vec<Element>>::new();
    for (path, class) in deepest_first {
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        let own = subclasses.swap_remove(path.as_str()).unwrap_or_default();
        subclasses.entry(parent).or_default().push(row(name, class).children(own));
    }
    Element::new(name).children(subclasses.swap_remove("").unwrap_or_default())
}

fn object_class(name: &str, class: &ObjectClass) -> Element {
    // Earlier editions name dimensions on attributes.
    let of_attributes = class.attributes.values().flat_map(|it| it.delivery.dimensions.keys());
    let dimensions: IndexSet<_> = class.dimensions.keys().chain(of_attributes).collect();
    Element::row("objectClass", name)
        .cell("sharing", class.sharing)
        .children(rows(&class.directed_interactions, |name, directed| {
            let row = Element::row("directedInteraction", name);
            row.cell("sharing", directed.sharing).notes(&directed.about)
        }))
        .table(Element::new("dimensions").cell("dimension", dimensions))
        .about(&class.about)
        .children(rows(&class.attributes, attribute))
}

fn attribute(name: &str, attribute: &Attribute) -> Element {
    Element::row("attribute", name)
        .cell("dataType", &attribute.datatype)
        .cell("updateType", attribute.update_type)
        .cell("updateCondition", &attribute.update_condition)
        .cell("valueRequired", attribute.value_required)
        .cell("ownership", attribute.ownership)
        .cell("sharing", attribute.sharing)
        .cell("transportation", value(&attribute.delivery.transportation))
        .cell("order", value(&attribute.delivery.order))
        .about(&attribute.about)
}

fn interaction_class(name: &str, class: &InteractionClass) -> Element {
    Element::row("interactionClass", name)
        .cell("sharing", class.sharing)
        .table(Element::new("dimensions").cell("dimension", class.delivery.dimensions.keys()))
        .cell("transportation", value(&class.delivery.transportation))
        .cell("order", value(&class.delivery.order))
        .about(&class.about)
        .children(rows(&class.parameters, |name, parameter| {
            let row = Element::row("parameter", name);
            row.cell("dataType", &parameter.datatype).about(&parameter.about)
        }))
}

fn dimension(name: &str, dimension: &Dimension) -> Element {
    Element::row("dimension", name)
        .table(Element::new("inputDataTypes").cell("dataType", &dimension.input_datatypes))
        .cell("inputDataDescription", required(&dimension.input_description))
        .cell("upperBound", value(&dimension.upper_bound))
        .cell("normalization", required(&dimension.normalization))
        .cell("outputDataSemantics", required(&dimension.about.semantics))
        .cell("value", value(&dimension.default_range))
        .notes(&dimension.about)
}

fn representations(
    name: &'static str,
    rows: &[&'static str],
    table: &Table<Representation>,
) -> Element {
    Element::new(name).children(rows.iter().filter_map(|&row| {
        let Representation { about, datatype } = table.get(row)?;
        Some(Element::new(row).cell("dataType", datatype).about(about))
    }))
}

fn synchronization(label: &str, point: &Synchronization) -> Element {
    Element::new("synchronizationPoint")
        .cell("label", [label])
        .cell("dataType", &point.datatype)
        .cell("capability", point.capability)
        .about(&point.about)
}

fn transportation(name: &str, transportation: &Transportation) -> Element {
    let reliable = value(&transportation.reliable).map(|&yes| if yes { "Yes" } else { "No" });
    Element::row("transportation", name).cell("reliable", reliable).about(&transportation.about)
}

fn update_rate(name: &str, rate: &UpdateRate) -> Element {
    Element::row("updateRate", name).cell("rate", value(&rate.rate)).about(&rate.about)
}

/// States every switch, because the defaults differ between editions.
fn switch_table(switches: Switches) -> Element {
    let flag =
        |switch: Switch| Element::new(switch.name()).attribute("isEnabled", switches.is_on(switch));
    let resign = Element::new("automaticResignAction")
        .attribute("resignAction", switches.automatic_resign_action);
    let mut rows = Vec::from(SWITCHES.map(flag));
    rows.insert(RESIGN_ACTION_PLACE, resign);
    Element::new("switches").children(rows)
}
