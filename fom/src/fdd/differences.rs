//! Tells a federate how the federation it found differs from the one it would have created.

use std::fmt::Display;

use super::names::{GLOBAL, below_root};
use super::{Dimension, Fdd};
use crate::omt::DefaultRange;
use crate::{DimensionHandle, OrderType, Switch, TransportationTypeHandle};

impl Fdd {
    /// One sentence for each thing in `given` that this FDD, a running federation's, lacks or
    /// defines differently. Things are compared by name. What only this FDD has is no difference,
    /// and a missing class stands for its members.
    pub fn differences(&self, given: &Fdd) -> Vec<String> {
        let mut comparison = Comparison { running: self, given, sentences: Vec::new() };
        comparison.object_classes();
        comparison.interaction_classes();
        comparison.tables();
        comparison.switches();
        comparison.sentences
    }

    fn transportation_name(&self, handle: TransportationTypeHandle) -> &str {
        self.transportation(handle).map_or("unknown", |transportation| &transportation.name)
    }
}

struct Comparison<'a> {
    running: &'a Fdd,
    given: &'a Fdd,
    sentences: Vec<String>,
}

impl Comparison<'_> {
    fn object_classes(&mut self) {
        let Self { running, given, .. } = *self;
        for (_, class) in given.object_classes() {
            let subject = format!("object class \"{}\"", class.name);
            let found = running.object_classes.find(GLOBAL, below_root(&class.name));
            let Some(handle) = self.present(&subject, found) else { continue };

            for wanted in class.attributes.iter().filter_map(|&a| given.attribute(a)) {
                let subject = format!("attribute \"{}\" of {subject}", wanted.name);
                let mut ancestry = running.object_class_ancestry(handle);
                let found = ancestry.find_map(|c| running.attributes.find(c.0, &wanted.name));
                if let Some(held) = self.present(&subject, found.and_then(|a| running.attribute(a)))
                {
                    let held = (held.order, held.transportation);
                    self.delivery(&subject, held, (wanted.order, wanted.transportation));
                }
            }
            let lineage = || running.object_lineage(handle);
            self.dimensions(&subject, &class.dimensions, |d| {
                lineage().any(|c| has(&c.dimensions, d))
            });

            for wanted in
                class.directed_interactions.iter().filter_map(|&i| given.interaction_class(i))
            {
                let found = running.interaction_classes.find(GLOBAL, below_root(&wanted.name));
                let subject = format!("directed interaction \"{}\" of {subject}", wanted.name);
                self.present(
                    &subject,
                    found.filter(|&i| lineage().any(|c| has(&c.directed_interactions, i))),
                );
            }
        }
    }

    fn interaction_classes(&mut self) {
        let Self { running, given, .. } = *self;
        for (_, class) in given.interaction_classes() {
            let subject = format!("interaction class \"{}\"", class.name);
            let found = running.interaction_classes.find(GLOBAL, below_root(&class.name));
            let found = found.and_then(|handle| Some((handle, running.interaction_class(handle)?)));
            let Some((handle, held)) = self.present(&subject, found) else { continue };

            let held = (held.order, held.transportation);
            self.delivery(&subject, held, (class.order, class.transportation));
            for wanted in class.parameters.iter().filter_map(|&p| given.parameter(p)) {
                let mut ancestry = running.interaction_class_ancestry(handle);
                let found = ancestry.find_map(|c| running.parameters.find(c.0, &wanted.name));
                self.present(&format!("parameter \"{}\" of {subject}", wanted.name), found);
            }
            let lineage = || running.interaction_lineage(handle);
            self.dimensions(&subject, &class.dimensions, |d| {
                lineage().any(|c| has(&c.dimensions, d))
            });
        }
    }

    fn tables(&mut self) {
        let Self { running, given, .. } = *self;
        let range = |dimension: &Dimension| {
            dimension.default_range.clone().map_or(DefaultRange::Excluded, DefaultRange::Range)
        };
        for (_, wanted) in given.dimensions() {
            let subject = format!("dimension \"{}\"", wanted.name);
            let found = running.dimensions.find(GLOBAL, &wanted.name);
            if let Some(held) = self.present(&subject, found.and_then(|d| running.dimension(d))) {
                self.equal(&subject, "upper bound", held.upper_bound, wanted.upper_bound);
                self.equal(&subject, "default range", range(held), range(wanted));
            }
        }
        for (_, wanted) in given.transportations() {
            let subject = format!("transportation \"{}\"", wanted.name);
            let found = running.transportations.find(GLOBAL, &wanted.name);
            if let Some(held) =
                self.present(&subject, found.and_then(|t| running.transportation(t)))
            {
                self.equal(&subject, "reliability", held.reliable, wanted.reliable);
            }
        }
        for (name, wanted) in &given.update_rates {
            let subject = format!("update rate \"{name}\"");
            if let Some(held) = self.present(&subject, running.update_rates.get(name)) {
                self.equal(&subject, "value", held, wanted);
            }
        }
    }

    /// These two change what a federate is granted and delivered, and nobody can change them.
    fn switches(&mut self) {
        for switch in [Switch::NonRegulatedGrant, Switch::DelaySubscriptionEvaluation] {
            if self.given.stated_switches.contains(&switch) {
                let [held, wanted] =
                    [self.running, self.given].map(|fdd| fdd.switches.is_on(switch));
                self.equal(&format!("switch {switch}"), "value", held, wanted);
            }
        }
    }

    fn delivery(
        &mut self,
        subject: &str,
        held: (OrderType, TransportationTypeHandle),
        wanted: (OrderType, TransportationTypeHandle),
    ) {
        let Self { running, given, .. } = *self;
        self.equal(subject, "order", held.0, wanted.0);
        let (held, wanted) =
            (running.transportation_name(held.1), given.transportation_name(wanted.1));
        self.equal(subject, "transportation", held, wanted);
    }

    /// `is_available` takes the running federation's handles.
    fn dimensions(
        &mut self,
        subject: &str,
        wanted: &[DimensionHandle],
        is_available: impl Fn(DimensionHandle) -> bool,
    ) {
        let Self { running, given, .. } = *self;
        for wanted in wanted.iter().filter_map(|&d| given.dimension(d)) {
            let found = running.dimensions.find(GLOBAL, &wanted.name);
            let subject = format!("dimension \"{}\" of {subject}", wanted.name);
            self.present(&subject, found.filter(|&d| is_available(d)));
        }
    }

    fn present<T>(&mut self, subject: &str, found: Option<T>) -> Option<T> {
        if found.is_none() {
            self.sentences.push(format!("{subject} is not in the federation"));
        }
        found
    }

    fn equal<T: PartialEq + Display>(&mut self, subject: &str, property: &str, held: T, wanted: T) {
        if held != wanted {
            self.sentences.push(format!(
                "{subject} has {property} {held} in the federation but {wanted} in the given FOM"
            ));
        }
    }
}

fn has<H: Ord>(sorted: &[H], handle: H) -> bool {
    sorted.binary_search(&handle).is_ok()
}
