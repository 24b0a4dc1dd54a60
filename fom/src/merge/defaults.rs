//! Fills in the run-time properties that no module gives.
//!
//! A default is written into the model, so a module that comes later cannot change it under a
//! running federation.

use std::fmt::Display;

use crate::Place;
use crate::diagnostic::Warnings;
use crate::omt::{DefaultRange, Delivery, ObjectModel, OrderType, RELIABLE, Stated};

pub(super) fn apply(model: &mut ObjectModel, warnings: &mut Warnings) {
    for attribute in model.object_classes.values_mut().flat_map(|c| c.attributes.values_mut()) {
        let mut gaps = Gaps { kind: "an attribute", place: &attribute.about.place, warnings };
        gaps.delivery(&mut attribute.delivery);
    }
    for class in model.interaction_classes.values_mut() {
        let mut gaps = Gaps { kind: "an interaction class", place: &class.about.place, warnings };
        gaps.delivery(&mut class.delivery);
    }
    for transportation in model.transportations.values_mut() {
        let place = &transportation.about.place;
        let mut gaps = Gaps { kind: "a transportation", place, warnings };
        gaps.fill("value for reliable", &mut transportation.reliable, true);
    }
    // The standard lets a dimension do without either, so these are not irregular.
    for dimension in model.dimensions.values_mut() {
        let place = &dimension.about.place;
        dimension.upper_bound.get_or_insert_with(|| Stated::new(u32::MAX, place));
        dimension.default_range.get_or_insert_with(|| Stated::new(DefaultRange::Excluded, place));
    }
}

struct Gaps<'a> {
    kind: &'a str,
    place: &'a Place,
    warnings: &'a mut Warnings,
}

impl Gaps<'_> {
    /// These defaults lose nothing: a message with no timestamp goes in receive order anyway.
    fn delivery(&mut self, delivery: &mut Delivery) {
        self.fill("order", &mut delivery.order, OrderType::TimeStamp);
        self.fill("transportation", &mut delivery.transportation, RELIABLE.to_owned());
    }

    fn fill<T: Display>(&mut self, property: &str, cell: &mut Option<Stated<T>>, default: T) {
        if cell.is_none() {
            let cause = format_args!("{} has no {property}; {default} is used", self.kind);
            self.warnings.warn(self.place, cause);
            *cell = Some(Stated::new(default, self.place));
        }
    }
}
