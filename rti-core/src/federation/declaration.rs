//! Publishing and subscribing. They take effect at once, whatever the logical time.

use rti_protocol::{rules::*, *};

use super::Federation;
use crate::{
    declarations::{DefaultInterest, Interest, Rate},
    outbox::Post,
};

impl Federation {
    pub(super) fn publish_call(
        &mut self,
        federate: FederateHandle,
        call: &PublishCall,
        out: &mut Post<'_>,
    ) -> Result<()> {
        let mut new = self.declarations[federate].publications.clone();
        let unpublished = new.apply(&self.fdd, call)?;
        if let Some((class, gone)) = &unpublished {
            self.check_pursues_none(federate, |object, attribute| {
                gone.contains(attribute)
                    && self.objects.known(federate, object).is_ok_and(|known| known.1 == *class)
            })?;
        }
        self.declarations[federate].publications = new;

        match *call {
            PublishCall::PublishObjectClassAttributes { class, .. } => {
                self.advise_registration(federate, class, out);
                self.transfers
                    .objects()
                    .into_iter()
                    .for_each(|object| self.advertise(object, Some(federate), out));
            }
            PublishCall::UnpublishObjectClass { class }
            | PublishCall::UnpublishObjectClassAttributes { class, .. } => {
                let gone = unpublished.map(|(_, gone)| gone).unwrap_or_default();
                for object in self.owned_objects(federate) {
                    if self.objects[object]
                        .owners()
                        .iter()
                        .any(|it| it.federate == federate && it.known_class == class)
                    {
                        self.abandon(federate, object, |attribute| gone.contains(attribute), out);
                    }
                }
                self.advise_registration(federate, class, out);
            }
            PublishCall::PublishInteractionClass { class }
            | PublishCall::UnpublishInteractionClass { class } => {
                self.advise_interactions(federate, class, out);
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn subscribe_call(
        &mut self,
        federate: FederateHandle,
        call: SubscribeCall,
        out: &mut Post<'_>,
    ) -> Result<()> {
        use SubscribeCall::*;
        let (fdd, declared) = (&*self.fdd, &mut self.declarations);
        let interest =
            |active, rate: &str| Ok::<_, Error>(Interest { active, rate: Rate::named(fdd, rate)? });
        match call {
            SubscribeObjectClassAttributes { class, attributes, active, rate } => {
                check_attributes(fdd, class, &attributes)?;
                declared.objects.change(
                    federate,
                    class,
                    adding(&attributes, &interest(active, &rate)?),
                );
                self.object_subscription_changed(federate, class, out);
            }
            UnsubscribeObjectClass { class } => {
                check_attributes(fdd, class, [])?;
                declared.objects.change(federate, class, |_| None);
                self.object_subscription_changed(federate, class, out);
            }
            UnsubscribeObjectClassAttributes { class, attributes } => {
                check_attributes(fdd, class, &attributes)?;
                declared.objects.change(federate, class, removing(&attributes));
                self.object_subscription_changed(federate, class, out);
            }
            SubscribeObjectClassAttributesWithRegions { class, regions, active, rate } => {
                let uses = declared[federate].regions.for_attributes(fdd, class, &regions)?;
                let interest = interest(active, &rate)?;
                let before = declared.default_interest(federate, class);
                let changed = uses.into_iter().filter_map(|(region, extent, attributes)| {
                    let change = adding(attributes, &interest);
                    declared.objects.add_regional(fdd, class, (region, extent), change)
                });
                let changed = changed.collect();
                self.regional_subscription_changed(federate, class, before, changed, out);
            }
            UnsubscribeObjectClassAttributesWithRegions { class, regions } => {
                check_attributes(fdd, class, regions.attributes())?;
                regions
                    .regions()
                    .try_for_each(|region| declared[federate].regions.check(region))?;
                let (before, mut changed) =
                    (declared.default_interest(federate, class), Vec::new());
                for (attributes, regions) in &regions.0 {
                    changed.extend(regions.iter().filter_map(|region| {
                        declared.objects.change_regional(class, region, removing(attributes))
                    }));
                }
                self.regional_subscription_changed(federate, class, before, changed, out);
            }
            SubscribeInteractionClass { class, active } => {
                check_interaction_class(fdd, class)?;
                declared
                    .interactions
                    .change(federate, class, |_| Some(Interest { active, rate: Rate::Full }));
                self.advise_all_interactions(class, out);
            }
            UnsubscribeInteractionClass { class } => {
                check_interaction_class(fdd, class)?;
                declared.interactions.change(federate, class, |_| None);
                self.advise_all_interactions(class, out);
            }
            SubscribeInteractionClassWithRegions { class, regions, active } => {
                check_interaction_class(fdd, class)?;
                for region in regions
                    .iter()
                    .zip(declared[federate].regions.for_interaction(fdd, class, &regions)?)
                {
                    declared.interactions.add_regional(fdd, class, region, |_| {
                        Some(Interest { active, rate: Rate::Full })
                    });
                }
                self.advise_all_interactions(class, out);
            }
            UnsubscribeInteractionClassWithRegions { class, regions } => {
                check_interaction_class(fdd, class)?;
                regions.iter().try_for_each(|region| declared[federate].regions.check(region))?;
                for region in &regions {
                    declared.interactions.change_regional(class, region, |_| None);
                }
                self.advise_all_interactions(class, out);
            }
            SubscribeObjectClassDirectedInteractions { class, interactions, universal } => {
                check_directed(fdd, class, &interactions)?;
                declared.directed.change(federate, class, |old| {
                    let mut all = old.cloned().unwrap_or_default();
                    all.extend(interactions.iter().map(|interaction| (interaction, universal)));
                    Some(all)
                });
            }
            UnsubscribeObjectClassDirectedInteractions { class, interactions } => {
                check_directed(fdd, class, interactions.iter().flatten())?;
                declared.directed.change(federate, class, |old| {
                    let (mut rest, gone) = (old?.clone(), interactions?);
                    rest.retain(|&interaction, _| !gone.contains(interaction));
                    Some(rest)
                });
            }
        }
        Ok(())
    }

    /// Dropping a class can cause discoveries too, by uncovering a subscription higher up.
    fn object_subscription_changed(
        &mut self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        out: &mut Post<'_>,
    ) {
        self.advise_all_registration(class, out);
        for object in self.objects_under(class) {
            self.review(object, Some(federate), out);
        }
    }

    /// Objects away from the `changed` regions are concerned only by way of the default region.
    fn regional_subscription_changed(
        &mut self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        before: DefaultInterest,
        changed: Vec<Extent>,
        out: &mut Post<'_>,
    ) {
        if self.declarations.default_interest(federate, class) != before {
            return self.object_subscription_changed(federate, class, out);
        }
        self.advise_all_registration(class, out);
        self.review_swept(federate, changed.chunks(1).map(|extent| (class, extent)), out);
    }
}

type Subscription = ByAttribute<Interest>;

fn adding(
    attributes: &AttributeHandleSet,
    interest: &Interest,
) -> impl FnOnce(Option<&Subscription>) -> Option<Subscription> {
    |old| {
        let added = attributes.iter().map(|attribute| (attribute, interest.clone()));
        Some(old.cloned().unwrap_or_default().with(added)).filter(|new| !new.is_empty())
    }
}

fn removing(
    attributes: &AttributeHandleSet,
) -> impl FnOnce(Option<&Subscription>) -> Option<Subscription> {
    |old| Some(old?.without(attributes)).filter(|new| !new.is_empty())
}
