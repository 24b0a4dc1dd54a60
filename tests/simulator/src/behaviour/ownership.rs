//! Pushing and pulling attributes.

use rti_protocol::{OwnershipCall::*, *};

use super::Turn;

pub fn call(turn: &mut Turn<'_>) -> Option<Call> {
    let (view, tag) = (turn.view, turn.tag());
    let call = if turn.dice.flip() {
        let (object, attributes) = turn.owned_object()?;
        match turn.dice.within(0..8) {
            0 => UnconditionalAttributeOwnershipDivestiture { object, attributes, tag },
            1..4 => NegotiatedAttributeOwnershipDivestiture { object, attributes, tag },
            4 => CancelNegotiatedAttributeOwnershipDivestiture { object, attributes },
            5 => ConfirmDivestiture { object, attributes, tag },
            6 => AttributeOwnershipReleaseDenied { object, attributes, tag },
            _ => AttributeOwnershipDivestitureIfWanted { object, attributes, tag },
        }
    } else {
        let (object, attributes) =
            turn.object(|known| view.declared.published(known.class).difference(&known.owned))?;
        match turn.dice.within(0..8) {
            0..3 => AttributeOwnershipAcquisition { object, attributes, tag },
            3..5 => AttributeOwnershipAcquisitionIfAvailable { object, attributes, tag },
            5..7 => CancelAttributeOwnershipAcquisition { object, attributes },
            _ => QueryAttributeOwnership { object, attributes },
        }
    };
    Some(call.into())
}

pub fn answer(turn: &mut Turn<'_>, callback: &Callback) -> Option<Call> {
    use Callback::*;
    let (RequestAttributeOwnershipAssumption { object, attributes, tag }
    | RequestAttributeOwnershipRelease { object, attributes, tag }
    | RequestDivestitureConfirmation { object, attributes, tag }) = callback
    else {
        return None;
    };
    let (object, attributes, tag) = (*object, attributes.clone(), tag.clone());
    let call = match (callback, turn.dice.within(0..4)) {
        (_, 0) => return None,
        (RequestDivestitureConfirmation { .. }, _) => {
            ConfirmDivestiture { object, attributes, tag }
        }
        (RequestAttributeOwnershipRelease { .. }, 1) => {
            AttributeOwnershipReleaseDenied { object, attributes, tag }
        }
        (RequestAttributeOwnershipRelease { .. }, _) => {
            AttributeOwnershipDivestitureIfWanted { object, attributes, tag }
        }
        (_, 1) => AttributeOwnershipAcquisition { object, attributes, tag },
        _ => AttributeOwnershipAcquisitionIfAvailable { object, attributes, tag },
    };
    Some(call.into())
}
