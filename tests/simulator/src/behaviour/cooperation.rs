//! What a federate does that only wants the federation to get on.

use rti_protocol::*;

use crate::view::{Phase, Role, View};

/// The next call on the way to `goal`, or `None` if the federate must wait or is there. One that is
/// `stranded` waits for a regulating federate where there is none, and the FOM forbids going alone.
pub fn next_call(view: &View, kind: AdvanceKind, goal: f64, stranded: bool) -> Option<Call> {
    let time = &view.time;
    if view.is_paused() {
        take_part(view).map(Call::from)
    } else if let Some((label, _)) = view.points.iter().find(|(_, achieved)| !**achieved) {
        let label = label.clone();
        Some(FederationCall::SynchronizationPointAchieved { label, successfully: true }.into())
    } else if stranded && time.is_constrained() {
        Some(TimeCall::DisableTimeConstrained {}.into())
    } else {
        let ready = !time.is_advancing() && time.constrained != Role::Asked && time.now < goal;
        ready.then(|| TimeCall::RequestAdvance { kind, time: goal.into() }.into())
    }
}

pub fn take_part(view: &View) -> Option<SaveCall> {
    match view.phase {
        Phase::ToldToSave => Some(SaveCall::FederateSaveBegun {}),
        Phase::Saving => Some(SaveCall::FederateSaveEnded { complete: true }),
        Phase::ToldToRestore => Some(SaveCall::FederateRestoreEnded { complete: true }),
        Phase::Running | Phase::Waiting => None,
    }
}
