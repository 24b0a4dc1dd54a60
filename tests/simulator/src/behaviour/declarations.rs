//! Publishing and subscribing, without regions.

use rti_protocol::{PublishCall::*, SubscribeCall::*, *};

use super::Turn;

pub fn settle_in(turn: &mut Turn<'_>) {
    let directed = InteractionClassHandleSet::from(&turn.model.interactions[..2]);
    for class in turn.model.classes {
        let attributes = turn.attributes(class).union(&turn.attributes(class));
        turn.plan.push_back(PublishObjectClassAttributes { class, attributes }.into());
        let (interactions, universal) = (directed.clone(), turn.dice.flip());
        turn.plan.push_back(PublishObjectClassDirectedInteractions { class, interactions }.into());
        let interactions = turn.dice.some(&directed);
        turn.plan.push_back(
            SubscribeObjectClassDirectedInteractions { class, interactions, universal }.into(),
        );
        if turn.dice.within(0..14) > turn.temper.regions {
            let call = subscribe_to_attributes(turn, class);
            turn.plan.push_back(call.into());
        }
    }
    for class in turn.model.interactions {
        turn.plan.push_back(PublishInteractionClass { class }.into());
        if turn.dice.within(0..14) > turn.temper.regions {
            turn.plan.push_back(SubscribeInteractionClass { class, active: true }.into());
        }
    }
    for _ in 0..2 {
        let call = super::objects::register(turn, None);
        turn.plan.push_back(call.into());
    }
}

pub fn publish(turn: &mut Turn<'_>) -> Option<Call> {
    let (class, interaction) = (turn.class(), turn.interaction());
    let (attributes, interactions) =
        (turn.attributes(class), turn.dice.some(&turn.model.interactions[..2]));
    let call = match turn.dice.within(0..20) {
        0..6 => PublishObjectClassAttributes { class, attributes },
        6..8 => UnpublishObjectClassAttributes { class, attributes },
        8 => UnpublishObjectClass { class },
        9..12 => PublishInteractionClass { class: interaction },
        12 => UnpublishInteractionClass { class: interaction },
        13..16 => PublishObjectClassDirectedInteractions { class, interactions },
        16 => UnpublishObjectClassDirectedInteractions {
            class,
            interactions: turn.dice.flip().then_some(interactions),
        },
        17 => ChangeDefaultAttributeOrderType { class, attributes, order: turn.order() },
        18 => ChangeInteractionOrderType { class: interaction, order: turn.order() },
        _ => {
            let (attributes, transportation) = ([turn.model.lossy.0].into(), turn.transportation());
            ChangeDefaultAttributeTransportationType { class, attributes, transportation }
        }
    };
    Some(call.into())
}

pub fn subscribe(turn: &mut Turn<'_>) -> Option<Call> {
    let (class, interactions) = (turn.class(), turn.dice.some(&turn.model.interactions[..2]));
    let call = match turn.dice.within(0..11) {
        0..3 => subscribe_to_attributes(turn, class),
        3 => UnsubscribeObjectClassAttributes { class, attributes: turn.attributes(class) },
        4 => UnsubscribeObjectClass { class },
        5..7 => SubscribeInteractionClass { class: turn.interaction(), active: turn.dice.flip() },
        7 => UnsubscribeInteractionClass { class: turn.interaction() },
        8..10 => SubscribeObjectClassDirectedInteractions {
            class,
            interactions,
            universal: turn.dice.flip(),
        },
        _ => UnsubscribeObjectClassDirectedInteractions {
            class,
            interactions: turn.dice.flip().then_some(interactions),
        },
    };
    Some(call.into())
}

fn subscribe_to_attributes(turn: &mut Turn<'_>, class: ObjectClassHandle) -> SubscribeCall {
    let (attributes, (active, rate)) = (turn.attributes(class), interest(turn));
    SubscribeObjectClassAttributes { class, attributes, active, rate }
}

/// Whether a subscription is active, and its update rate.
pub fn interest(turn: &mut Turn<'_>) -> (bool, String) {
    (!turn.dice.one_in(4), turn.dice.one_of(&["", "", "Slow"]).into())
}
