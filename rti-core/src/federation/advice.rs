//! Working out advisories, and asking owners for attributes that come into scope.

use std::collections::BTreeMap;

use rti_protocol::{rules::ByAttribute, *};

use super::Federation;
use crate::{Federates, declarations::Rate, outbox::Post};

impl Federation {
    /// Reports changes of scope to `federates`, and with `everybody` to all who had any.
    pub(super) fn advise_scope(
        &mut self,
        object: ObjectInstanceHandle,
        mut federates: Federates,
        everybody: bool,
        out: &mut Post<'_>,
    ) {
        if everybody {
            federates.extend(self.advisories.in_scope(object).map(|entry| entry.0));
        }
        federates.retain(|&federate| self.members[federate].switches.attribute_scope.is_tracked());
        federates.sort_unstable();
        federates.dedup();
        let mut entered_anywhere = AttributeHandleSet::default();
        for federate in federates {
            let Some(class) = self.objects[object].known_class(federate) else { continue };
            let mut scope = Vec::new();
            self.each_in_scope(federate, class, object, |attribute, _| scope.push(attribute));
            let scope = HandleSet::from(scope);
            let old = self.advisories.replace_scope(federate, object, &scope);
            if old == scope {
                continue;
            }
            let entered = scope.difference(&old);
            entered_anywhere = entered_anywhere.union(&entered);
            if !self.members[federate].switches.attribute_scope.is_on() {
                continue;
            }
            // A federate is not told of what it did itself, by acquiring or by unsubscribing.
            let owned = self.objects[object].owned_by(federate);
            let attributes = old.difference(&scope).filter(|attribute| {
                !owned.contains(attribute)
                    && self
                        .declarations
                        .objects
                        .all(federate, class)
                        .any(|it| it.contains(attribute))
            });
            if !attributes.is_empty() {
                out.send(federate, Callback::AttributesOutOfScope { object, attributes });
            }
            if !entered.is_empty() {
                out.send(federate, Callback::AttributesInScope { object, attributes: entered });
            }
        }
        if self.switches.auto_provide && !entered_anywhere.is_empty() {
            self.ask_owners(None, object, &entered_anywhere, &Tag::default(), out);
        }
    }

    /// Tells the object's owners which of their attributes are actively wanted, and how often.
    pub(super) fn advise_updates(&mut self, object: ObjectInstanceHandle, out: &mut Post<'_>) {
        let found = &self.objects[object];
        let switch = |owner| self.members[owner].switches.attribute_relevance;
        let owners: Federates = found
            .owners()
            .iter()
            .map(|owner| owner.federate)
            .filter(|&owner| owner != FederateHandle::RTI && switch(owner).is_tracked())
            .collect();
        let mut both_ways = [None, None];
        for owner in owners.into_iter().filter(|&owner| found.known_class(owner).is_some()) {
            // The 2010 edition has no switch for this.
            let by_known_class =
                self.switches.advisories_use_known_class || self.edition(owner) == Edition::Evolved;
            let rates = both_ways[usize::from(by_known_class)]
                .get_or_insert_with(|| self.wanted_rates(object, by_known_class));
            let owned = found.owned_by(owner);
            let wanted = rates
                .iter()
                .filter(|entry| owned.contains(entry.0))
                .map(|(attribute, rate)| (attribute, rate.clone()))
                .collect();
            let old = self.advisories.replace_wanted(owner, object, &wanted);
            if switch(owner).is_on() {
                report_wanted(owner, object, &old, &wanted, out);
            }
        }
    }

    /// The highest rate at which each attribute is actively wanted.
    fn wanted_rates(
        &self,
        object: ObjectInstanceHandle,
        by_known_class: bool,
    ) -> ByAttribute<Rate> {
        let found = &self.objects[object];
        let mut rates = BTreeMap::<AttributeHandle, &Rate>::new();
        for (federate, class) in self.audience(object, found, None) {
            if !by_known_class || found.known_class(federate) == Some(class) {
                self.each_in_scope(federate, class, object, |attribute, interest| {
                    if interest.active {
                        let rate = rates.entry(attribute).or_insert(&interest.rate);
                        *rate = rate.faster(&interest.rate);
                    }
                });
            }
        }
        rates.into_iter().map(|(attribute, rate)| (attribute, rate.clone())).collect()
    }

    /// Advises all publishers that a subscription at `class` concerns.
    pub(super) fn advise_all_registration(&mut self, class: ObjectClassHandle, out: &mut Post<'_>) {
        for federate in self.members.with(|switches| switches.object_class_relevance.is_tracked()) {
            let published =
                self.declarations[federate].publications.object_classes().map(|entry| entry.0);
            let concerned: Vec<_> = published
                .filter(|&it| self.fdd.object_class_ancestry(it).any(|it| it == class))
                .collect();
            concerned.into_iter().for_each(|class| self.advise_registration(federate, class, out));
        }
    }

    pub(super) fn advise_registration(
        &mut self,
        publisher: FederateHandle,
        class: ObjectClassHandle,
        out: &mut Post<'_>,
    ) {
        let switch = self.members[publisher].switches.object_class_relevance;
        if !switch.is_tracked() {
            return;
        }
        let (declared, subscriptions) = (&self.declarations, &self.declarations.objects);
        let published =
            declared[publisher].publications.check_object_class(&self.fdd, class, []).ok();
        let wants = |other, at| {
            let mut interests = subscriptions.all(other, at).flat_map(ByAttribute::iter);
            other != publisher
                && declared.discovery_class(&self.fdd, other, class) == Some(at)
                && interests.any(|(attribute, interest)| {
                    interest.active && published.is_some_and(|it| it.contains(attribute))
                })
        };
        let wanted = self
            .fdd
            .object_class_ancestry(class)
            .any(|at| subscriptions.subscribers(at).any(|other| wants(other, at)));
        // Unpublishing a class resets it without a word.
        if self.advisories.set_registration(publisher, class, wanted)
            && switch.is_on()
            && published.is_some()
        {
            let advice = match wanted {
                true => Callback::StartRegistrationForObjectClass { class },
                false => Callback::StopRegistrationForObjectClass { class },
            };
            out.send(publisher, advice);
        }
    }

    /// Advises all publishers that a subscription at `class` concerns.
    pub(super) fn advise_all_interactions(
        &mut self,
        class: InteractionClassHandle,
        out: &mut Post<'_>,
    ) {
        for federate in self.members.with(|switches| switches.interaction_relevance.is_tracked()) {
            let published = self.declarations[federate].publications.interaction_classes();
            let concerned: Vec<_> = published
                .filter(|&it| self.fdd.interaction_class_ancestry(it).any(|it| it == class))
                .collect();
            concerned.into_iter().for_each(|class| self.advise_interactions(federate, class, out));
        }
    }

    pub(super) fn advise_interactions(
        &mut self,
        publisher: FederateHandle,
        class: InteractionClassHandle,
        out: &mut Post<'_>,
    ) {
        let switch = self.members[publisher].switches.interaction_relevance;
        if !switch.is_tracked() {
            return;
        }
        let subscriptions = &self.declarations.interactions;
        let published =
            self.declarations[publisher].publications.interaction_classes().any(|it| it == class);
        let wants = |other, at| {
            other != publisher && subscriptions.all(other, at).any(|interest| interest.active)
        };
        let wanted = published
            && (self.catalog.command(class).is_some()
                || self
                    .fdd
                    .interaction_class_ancestry(class)
                    .any(|at| subscriptions.subscribers(at).any(|other| wants(other, at))));
        if self.advisories.set_interactions(publisher, class, wanted) && switch.is_on() && published
        {
            let advice = match wanted {
                true => Callback::TurnInteractionsOn { class },
                false => Callback::TurnInteractionsOff { class },
            };
            out.send(publisher, advice);
        }
    }

    /// Asks each owner but the requester for its share of `wanted`.
    pub(super) fn ask_owners(
        &mut self,
        requester: Option<FederateHandle>,
        object: ObjectInstanceHandle,
        wanted: &AttributeHandleSet,
        tag: &Tag,
        out: &mut Post<'_>,
    ) {
        if object.registrar == FederateHandle::RTI {
            self.provide(object, wanted, out);
        }
        let found = &self.objects[object];
        let is_asked = |owner| owner != FederateHandle::RTI && Some(owner) != requester;
        for owner in found.owners().iter().filter(|owner| is_asked(owner.federate)) {
            let attributes = wanted.filter(|attribute| owner.owned.contains(attribute));
            if !attributes.is_empty() && found.known_class(owner.federate).is_some() {
                out.send(
                    owner.federate,
                    Callback::ProvideAttributeValueUpdate { object, attributes, tag: tag.clone() },
                );
            }
        }
    }
}

fn report_wanted(
    owner: FederateHandle,
    object: ObjectInstanceHandle,
    old: &ByAttribute<Rate>,
    new: &ByAttribute<Rate>,
    out: &mut Post<'_>,
) {
    let attributes: AttributeHandleSet =
        old.attributes().filter(|&attribute| !new.contains(attribute)).collect();
    if !attributes.is_empty() {
        out.send(owner, Callback::TurnUpdatesOffForObjectInstance { object, attributes });
    }
    let mut by_rate = BTreeMap::<_, Vec<_>>::new();
    for (attribute, rate) in
        new.iter().filter(|&(attribute, rate)| old.get(attribute) != Some(rate))
    {
        let name = match rate {
            Rate::Limited { name, .. } => Some(name.to_string()),
            Rate::Full => None,
        };
        by_rate.entry(name).or_default().push(attribute);
    }
    for (rate, attributes) in by_rate {
        out.send(
            owner,
            Callback::TurnUpdatesOnForObjectInstance {
                object,
                attributes: attributes.into(),
                rate,
            },
        );
    }
}
