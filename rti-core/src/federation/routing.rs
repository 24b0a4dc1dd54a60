//! Whom a message is for, and which part of it each of them gets.

use rti_protocol::{rules::ByAttribute, *};
use smallvec::SmallVec;

use super::Federation;
use crate::{
    Federates,
    declarations::{Interest, Rate},
    message::{Content, Message, Part, View},
    objects::Object,
};

impl Federation {
    /// Visits all who may want `message`, and possibly others, in order.
    #[inline]
    pub(super) fn each_candidate(
        &self,
        message: &Message,
        object: Option<&Object>,
        mut visit: impl FnMut(FederateHandle),
    ) {
        let (sent, mut all) = (message.regions.as_deref(), Federates::new());
        match (&message.content, object) {
            // In a large world many have met an object once, and few are near it now.
            (Content::Update { .. }, Some(object)) if sent.is_some() => {
                for class in self.fdd.object_class_ancestry(object.class()) {
                    self.declarations.objects.candidates(
                        class,
                        sent,
                        |_| true,
                        |federate| all.push(federate),
                    );
                }
            }
            (_, Some(object)) => return object.knowers().iter().for_each(|knower| visit(knower.0)),
            (&Content::Interaction { class, .. }, None) => {
                for class in self.fdd.interaction_class_ancestry(class) {
                    self.declarations.interactions.candidates(
                        class,
                        sent,
                        |_| true,
                        |federate| all.push(federate),
                    );
                }
            }
            (_, None) => {}
        }
        all.sort_unstable();
        all.dedup();
        all.into_iter().for_each(visit);
    }

    /// The object that a message is about, if it is about one and that is still there.
    #[inline]
    pub(super) fn subject(&self, message: &Message) -> Option<&Object> {
        match message.content {
            Content::Update { object, .. } | Content::Removal { object } => {
                self.objects.get(object)
            }
            Content::Interaction { target, .. } => self.objects.get(target?),
        }
    }

    /// What `federate` would get of `message`, which is about `object`, if it were delivered now.
    #[inline]
    pub(super) fn view(
        &self,
        federate: FederateHandle,
        message: &Message,
        object: Option<&Object>,
    ) -> Option<View> {
        let conveys = || self.members[federate].switches.convey_regions;
        let sent = message.regions.as_deref();
        match message.content {
            Content::Update { ref values, .. } => {
                let class = object?.known_class(federate)?;
                // Usually one subscription covers all of it.
                let mut covered = false;
                self.declarations.objects.matching(federate, class, sent, |wanted| {
                    covered |= values.handles().all(|attribute| wanted.contains(attribute));
                });
                let part = if covered {
                    Part::Whole
                } else {
                    let subscriptions = self.subscriptions(federate, class, message);
                    part_of(values.handles(), |it| {
                        subscriptions.iter().any(|wanted| wanted.contains(it))
                    })?
                };
                Some(View {
                    part,
                    with_regions: conveys() && !self.fdd.object_class_dimensions(class).is_empty(),
                })
            }
            Content::Interaction { class, target: None, .. } => {
                let received = self.fdd.interaction_class_ancestry(class).find(|&class| {
                    let mut heard = false;
                    self.declarations
                        .interactions
                        .matching(federate, class, sent, |_| heard = true);
                    heard
                })?;
                let with_regions =
                    conveys() && !self.fdd.interaction_class_dimensions(class).is_empty();
                Some(View { part: promotion(class, received), with_regions })
            }
            Content::Interaction { class, target: Some(_), .. } => {
                let object = object?;
                let wanted = self
                    .declarations
                    .directed
                    .all(federate, object.known_class(federate)?)
                    .next()?;
                let owns = !object.owned_by(federate).is_empty();
                let mut ancestry = self.fdd.interaction_class_ancestry(class);
                let received = ancestry
                    .find(|class| wanted.get(class).is_some_and(|&universal| universal || owns))?;
                Some(View { part: promotion(class, received), with_regions: false })
            }
            Content::Removal { .. } => object?.known_class(federate).map(|_| View::PLAIN),
        }
    }

    fn subscriptions(
        &self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        update: &Message,
    ) -> SmallVec<&ByAttribute<Interest>, 2> {
        let mut found = SmallVec::new();
        self.declarations
            .objects
            .matching(federate, class, update.regions.as_deref(), |it| found.push(it));
        found
    }

    /// Whether [`thin`](Self::thin) would leave all of a message, whenever it came.
    pub(super) fn spares(
        &self,
        federate: FederateHandle,
        message: &Message,
        object: Option<&Object>,
    ) -> bool {
        let is_unmetered = |class| {
            let subscriptions = self.subscriptions(federate, class, message);
            subscriptions
                .iter()
                .flat_map(|it| it.iter())
                .all(|entry| matches!(entry.1.rate, Rate::Full))
        };
        let is_update = matches!(message.content, Content::Update { .. });
        !self.members[federate].congested
            && object
                .filter(|_| is_update)
                .and_then(|it| it.known_class(federate))
                .is_none_or(is_unmetered)
    }

    /// What is left of a best-effort message for a federate that gets it now: nothing if the
    /// federate has fallen behind, and of an update only the attributes that are due at their rate.
    pub(super) fn thin(
        &mut self,
        federate: FederateHandle,
        message: &Message,
        view: View,
    ) -> Option<View> {
        if self.members[federate].congested {
            return None;
        }
        let Content::Update { object, ref values } = message.content else { return Some(view) };
        let subscriptions =
            self.subscriptions(federate, self.objects.get(object)?.known_class(federate)?, message);
        let rate_of = |attribute| {
            let interests =
                subscriptions.iter().filter_map(|subscription| subscription.get(attribute));
            Some((
                attribute,
                interests.map(|interest| &interest.rate).reduce(Rate::faster)?.clone(),
            ))
        };
        let mut due: SmallVec<_, 4> = values.handles().filter_map(rate_of).collect();
        drop(subscriptions);
        due.retain(|(attribute, rate)| self.meters.pass(federate, object, *attribute, rate));
        let part = part_of(values.handles(), |attribute| {
            due.binary_search_by_key(&attribute, |entry| entry.0).is_ok()
        })?;
        Some(View { part, ..view })
    }
}

/// `None` if nothing is wanted.
fn part_of(
    sent: impl Iterator<Item = AttributeHandle> + Clone,
    wanted: impl Fn(AttributeHandle) -> bool,
) -> Option<Part> {
    if sent.clone().all(&wanted) {
        return Some(Part::Whole);
    }
    let part: Vec<_> = sent.filter(|&attribute| wanted(attribute)).collect();
    (!part.is_empty()).then(|| Part::Attributes(part.into()))
}

fn promotion(sent: InteractionClassHandle, received: InteractionClassHandle) -> Part {
    if sent == received { Part::Whole } else { Part::Promoted(received) }
}
