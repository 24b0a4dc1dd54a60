//! Discoveries and advisories agree with testing every subscription against every attribute.

use std::collections::BTreeSet;

use rti_protocol::{FederateSwitch::*, *};

use super::Ledger;
use crate::{record::Record, view::View};

impl Ledger {
    /// Checks that the discoveries of the last input were called for.
    pub(super) fn check_discoveries(&mut self) {
        for (federate, object) in std::mem::take(&mut self.discoveries) {
            if !self.lagging && self.is_live(object) {
                let view = &self.members[&federate].view;
                let class = view.objects.get(&object).map(|known| known.class);
                assert_eq!(class, self.discoverable(view, object), "{federate} discovers {object}");
            }
        }
    }

    /// Checks that no discovery or advisory is missing. A save holds them back, so it must be over.
    pub fn check_relevance(&self, record: &mut Record) {
        for view in self.views() {
            for &object in self.objects.keys().filter(|&&object| self.is_live(object)) {
                self.check_object(view, object, record);
            }
            self.check_classes(view);
        }
    }

    fn check_object(&self, view: &View, object: ObjectInstanceHandle, record: &mut Record) {
        let federate = view.handle;
        let Some(known) = view.objects.get(&object) else {
            let class = self.discoverable(view, object);
            return assert_eq!(class, None, "{federate} has not discovered {object}");
        };
        if view.advice.complete.contains(&AttributeScopeAdvisory) {
            let scope = self.scope(view, known.class, object);
            assert_eq!(known.in_scope, scope, "{federate}'s scope in {object}");
            record.count("scope compared");
        }
        if view.advice.complete.contains(&AttributeRelevanceAdvisory) {
            let wanted = known.owned.filter(|attribute| self.is_wanted(view, object, attribute));
            assert_eq!(known.turned_on, wanted, "what {federate} should update in {object}");
            record.count("relevance compared");
        }
    }

    fn check_classes(&self, view: &View) {
        let (federate, model) = (view.handle, &view.model);
        if view.advice.complete.contains(&ObjectClassRelevanceAdvisory) {
            let wants = |other: &View, class| {
                other.discovery_class(class).is_some_and(|at| {
                    let active = |it| other.declared.to_attribute(at, it).any(|it| *it.1);
                    view.declared.published(class).iter().any(active)
                })
            };
            let wanted = model
                .classes
                .into_iter()
                .filter(|&it| self.others(view).any(|other| wants(other, it)));
            assert_eq!(
                view.advice.registering,
                wanted.collect(),
                "what {federate} should register"
            );
        }
        if view.advice.complete.contains(&InteractionRelevanceAdvisory) {
            let wants = |other: &View, class| {
                model
                    .interaction_lineage(class)
                    .any(|at| other.declared.to_interaction(at).any(|it| *it.1))
            };
            let sends = view.declared.sends.iter().copied();
            let wanted: BTreeSet<_> =
                sends.filter(|&it| self.others(view).any(|other| wants(other, it))).collect();
            assert_eq!(view.advice.sending, wanted, "what {federate} should send");
        }
    }

    fn others(&self, view: &View) -> impl Iterator<Item = &View> {
        self.views().filter(|other| other.handle != view.handle)
    }

    fn discoverable(&self, view: &View, object: ObjectInstanceHandle) -> Option<ObjectClassHandle> {
        let class = view.discovery_class(self.objects[&object].class);
        class.filter(|&class| !self.scope(view, class, object).is_empty())
    }

    /// The attributes that somebody else owns and that `view` hears at `class`.
    fn scope(
        &self,
        view: &View,
        class: ObjectClassHandle,
        object: ObjectInstanceHandle,
    ) -> AttributeHandleSet {
        let heard = |&attribute: &AttributeHandle| {
            let owner = self.others(view).find(|other| other.owns(object, attribute));
            owner.is_some_and(|owner| {
                view.hearing(class, attribute, &owner.footprint(object, attribute)).next().is_some()
            })
        };
        view.model.attributes(class).iter().copied().filter(heard).collect()
    }

    /// Whether anybody actively subscribes to an attribute that `owner` owns.
    fn is_wanted(
        &self,
        owner: &View,
        object: ObjectInstanceHandle,
        attribute: AttributeHandle,
    ) -> bool {
        let (model, sent) = (&owner.model, owner.footprint(object, attribute));
        self.others(owner).any(|other| {
            let known = other.objects.get(&object).map(|known| known.class);
            model
                .lineage(self.objects[&object].class)
                .filter(|&class| !model.switches.advisories_use_known_class || known == Some(class))
                .any(|class| other.hearing(class, attribute, &sent).any(|active| active))
        })
    }
}
