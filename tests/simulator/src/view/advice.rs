//! What a federate has been advised of.

use std::collections::BTreeSet;

use fom::Switches;
use rti_protocol::*;

use super::View;

#[derive(Clone)]
pub struct Advice {
    /// The advisories that the federate has had from the start, so that they add up to the truth.
    pub complete: Vec<FederateSwitch>,
    pub registering: BTreeSet<ObjectClassHandle>,
    pub sending: BTreeSet<InteractionClassHandle>,
}

impl Advice {
    pub fn new(switches: &Switches) -> Self {
        use FederateSwitch::*;
        let all = [
            (AttributeScopeAdvisory, switches.attribute_scope_advisory),
            (AttributeRelevanceAdvisory, switches.attribute_relevance_advisory),
            (ObjectClassRelevanceAdvisory, switches.object_class_relevance_advisory),
            (InteractionRelevanceAdvisory, switches.interaction_relevance_advisory),
        ];
        let complete = all.into_iter().filter(|pair| pair.1).map(|pair| pair.0).collect();
        Self { complete, registering: BTreeSet::new(), sending: BTreeSet::new() }
    }
}

impl View {
    /// Withdrawing a declaration ends the advice about it without a word.
    pub(super) fn revise_advice(&mut self, call: &Call) {
        let Self { advice, declared, .. } = self;
        match *call {
            Call::Federation(FederationCall::SetFederateSwitch { switch, on: false }) => {
                return advice.complete.retain(|&it| it != switch);
            }
            Call::Publish(_) => {
                advice.registering.retain(|&class| !declared.published(class).is_empty());
                advice.sending.retain(|class| declared.sends.contains(class));
            }
            Call::Subscribe(_) => self.objects.values_mut().for_each(|known| {
                let subscribed = |it| declared.to_attribute(known.class, it).next().is_some();
                known.in_scope = known.in_scope.filter(subscribed);
            }),
            Call::Ownership(_) | Call::Object(ObjectCall::LocalDeleteObjectInstance { .. }) => {}
            _ => return,
        }
        // The call has crossed a save, and with it any advice that the save holds back.
        if self.is_paused() {
            self.advice.complete.clear();
        }
    }

    pub(super) fn heard_advice(&mut self, callback: &Callback) {
        use Callback::*;
        match *callback {
            AttributesInScope { object, ref attributes } => {
                self.change(object, |it| it.in_scope = it.in_scope.union(attributes))
            }
            AttributesOutOfScope { object, ref attributes } => {
                self.change(object, |it| it.in_scope = it.in_scope.difference(attributes))
            }
            TurnUpdatesOnForObjectInstance { object, ref attributes, .. } => {
                self.change(object, |it| it.turned_on = it.turned_on.union(attributes))
            }
            TurnUpdatesOffForObjectInstance { object, ref attributes } => {
                self.change(object, |it| it.turned_on = it.turned_on.difference(attributes))
            }
            StartRegistrationForObjectClass { class } => {
                self.advice.registering.insert(class);
            }
            StopRegistrationForObjectClass { class } => {
                self.advice.registering.remove(&class);
            }
            TurnInteractionsOn { class } => {
                self.advice.sending.insert(class);
            }
            TurnInteractionsOff { class } => {
                self.advice.sending.remove(&class);
            }
            _ => {}
        }
    }
}
