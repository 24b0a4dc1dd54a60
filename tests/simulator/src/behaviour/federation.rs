//! Resigning, synchronization points, switches, saves and restores.

use rti_protocol::{FederateSwitch::*, FederationCall::*, ResignAction::*, SaveCall::*, *};

use super::{Turn, cooperation, time};

fn label(turn: &mut Turn<'_>) -> String {
    turn.dice.one_of(&["first", "first", "first", "second"]).into()
}

fn action(turn: &mut Turn<'_>) -> ResignAction {
    turn.dice.one_of(&[
        UnconditionallyDivestAttributes,
        DeleteObjects,
        CancelPendingOwnershipAcquisitions,
        DeleteObjectsThenDivest,
        CancelThenDeleteThenDivest,
        NoAction,
    ])
}

pub fn resign(turn: &mut Turn<'_>) -> Option<Call> {
    turn.dice.flip().then(|| ResignFederationExecution { action: action(turn) }.into())
}

pub fn synchronize_or_switch(turn: &mut Turn<'_>) -> Option<Call> {
    let call = match turn.dice.within(0..12) {
        0..3 => {
            let set =
                (0..turn.dice.within(0..3)).map(|back| turn.view.handle.0.saturating_sub(back));
            let set = set.map(FederateHandle).collect();
            RegisterFederationSynchronizationPoint { label: label(turn), tag: turn.tag(), set }
        }
        3..9 => SynchronizationPointAchieved { label: label(turn), successfully: turn.dice.flip() },
        9 => SetAutomaticResignDirective { action: action(turn) },
        _ => {
            let switch = turn.dice.one_of(&[
                ObjectClassRelevanceAdvisory,
                AttributeRelevanceAdvisory,
                AttributeScopeAdvisory,
                InteractionRelevanceAdvisory,
                ConveyRegionDesignatorSets,
            ]);
            SetFederateSwitch { switch, on: turn.dice.flip() }
        }
    };
    Some(call.into())
}

pub fn save_or_restore(turn: &mut Turn<'_>) -> Option<Call> {
    let call = match turn.dice.within(0..5) {
        0 => RequestFederationSave { label: label(turn), time: None },
        1 => RequestFederationSave { label: label(turn), time: Some(time::timestamp(turn)) },
        _ => RequestFederationRestore { label: label(turn) },
    };
    Some(call.into())
}

/// Takes the next step of a save or restore, or now and then spoils it.
pub fn take_part(turn: &mut Turn<'_>) -> Option<Call> {
    let call = match turn.dice.within(0..150) {
        0 => AbortFederationSave {},
        1 => AbortFederationRestore {},
        2..4 => FederateSaveEnded { complete: false },
        4..6 => FederateRestoreEnded { complete: false },
        6 => QueryFederationSaveStatus {},
        7 => QueryFederationRestoreStatus {},
        _ => cooperation::take_part(turn.view)?,
    };
    Some(call.into())
}
