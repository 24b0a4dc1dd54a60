//! Save and restore.

mod contents;
mod restoring;
mod saving;
mod timed;
mod waiting;

use crate::prelude::*;

pub fn told_to_save(label: &str) -> Expected {
    exactly(InitiateFederateSave { label: label.into(), time: None })
}

pub fn saved() -> Expected {
    exactly(FederationSaved {})
}

/// Has federates that have been told to save do so.
pub fn do_their_part<const N: usize>(members: [&mut Actor; N]) -> Result<()> {
    members.into_iter().try_for_each(|it| it.federate_save_begun().and(it.federate_save_complete()))
}

/// Runs an untimed save, and expects each member's next callback to be `outcome`.
#[track_caller]
pub fn try_save<const N: usize>(
    mut members: [&mut Actor; N],
    label: &str,
    outcome: Callback,
) -> Outcome {
    members[0].request_federation_save(label)?;
    for member in &mut members {
        member.hears([told_to_save(label)]);
        do_their_part([member])?;
    }
    for member in members {
        assert_eq!(member.next_callback_within(PATIENCE)?.as_ref(), Some(&outcome));
    }
    Ok(())
}

#[track_caller]
pub fn save<const N: usize>(members: [&mut Actor; N], label: &str) -> Outcome {
    try_save(members, label, FederationSaved {})
}

/// Runs a restore until all have been told. Returns the name that each is to take over.
#[track_caller]
pub fn begin_restore<const N: usize>(
    members: [&mut Actor; N],
    label: &str,
) -> Outcome<[String; N]> {
    members[0].request_federation_restore(label)?;
    let accepted = RequestFederationRestoreSucceeded { label: label.into() };
    assert_eq!(members[0].next_callback_within(PATIENCE)?, Some(accepted));
    Ok(members.map(|member| match &member.heard()[..] {
        [FederationRestoreBegun {}, InitiateFederateRestore { label: told, name, .. }]
            if told == label =>
        {
            name.clone()
        }
        other => panic!("expected the start of a restore, but heard {other:?}"),
    }))
}

/// Runs a restore, and takes the callbacks up to its success.
#[track_caller]
pub fn restore<const N: usize>(mut members: [&mut Actor; N], label: &str) -> Outcome {
    begin_restore(members.each_mut().map(|it| &mut **it), label)?;
    members.iter_mut().try_for_each(|it| it.federate_restore_complete())?;
    for member in members {
        assert_eq!(member.next_callback_within(PATIENCE)?, Some(FederationRestored {}));
    }
    Ok(())
}

/// Asks for a restore that must be refused for `cause`.
#[track_caller]
pub fn refused_restore(requester: &mut Actor, label: &str, cause: &'static str) -> Outcome {
    requester.request_federation_restore(label)?;
    // The Federate Protocol conveys neither the object model nor the cause.
    let cause = if requester.object_model().is_some() { cause } else { "" };
    let label = label.to_owned();
    requester.hears([matching(cause, move |heard| {
        matches!(heard, RequestFederationRestoreFailed { label: about, cause: given }
            if *about == label && given.contains(cause))
    })]);
    Ok(())
}
