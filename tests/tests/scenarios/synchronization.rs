//! Synchronization points.

use federate_sdk::SynchronizationPointFailureReason::{self, *};

use crate::prelude::*;

fn registered(label: &str) -> Callback {
    SynchronizationPointRegistrationSucceeded { label: label.into() }
}

fn not_registered(label: &str, reason: SynchronizationPointFailureReason) -> Callback {
    SynchronizationPointRegistrationFailed { label: label.into(), reason }
}

fn announced(label: &str, tag: &str) -> Callback {
    AnnounceSynchronizationPoint { label: label.into(), tag: tag.into() }
}

fn synchronized<const N: usize>(label: &str, failed: [FederateHandle; N]) -> Callback {
    FederationSynchronized { label: label.into(), failed: failed.into() }
}

#[apply(scenario)]
fn a_point_completes_when_all_have_achieved_it_with_or_without_success(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    // The label is free again after the first round.
    for tag in ["first", "second"] {
        a.register_federation_synchronization_point("go", tag)?;
        a.hears([registered("go"), announced("go", tag)]);
        b.hears([announced("go", tag)]);
        b.synchronization_point_achieved("go", false)?;
        b.hears_nothing();
        a.synchronization_point_achieved("go", true)?;
        let done = synchronized("go", [b.handle()]);
        a.hears([done.clone()]);
        b.hears([done]);
    }
}

#[apply(scenario)]
fn a_label_in_use_or_a_member_that_has_left_fails_by_callback(rti: &Rti) {
    let [mut a, mut b, gone] = rti.federation().join(["a", "b", "gone"])?;
    let set = [a.handle(), gone.handle()];
    drop(gone);
    a.register_federation_synchronization_point_with_set("go", "", set)?;
    a.hears([not_registered("go", SetMemberNotJoined)]);
    a.register_federation_synchronization_point_with_set("go", "", [FederateHandle(999)])
        .fails_with(InvalidFederateHandle);

    a.register_federation_synchronization_point("go", "a")?;
    b.register_federation_synchronization_point("go", "b")?;
    a.hears([registered("go"), announced("go", "a")]);
    b.hears([announced("go", "a"), not_registered("go", LabelNotUnique)]);
}

#[apply(scenario)]
fn a_point_for_everybody_waits_for_those_who_join_later(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.register_federation_synchronization_point_with_set("go", "tag", [])?;
    a.hears([registered("go"), announced("go", "tag")]);
    a.synchronization_point_achieved("go", true)?;
    let mut late = rti.federation().member("late")?;
    late.hears([announced("go", "tag")]);
    b.synchronization_point_achieved("go", true)?;
    a.hears_nothing();
    late.synchronization_point_achieved("go", true)?;
    a.hears([synchronized("go", [])]);
}

#[apply(scenario)]
fn a_point_for_a_set_concerns_nobody_else(rti: &Rti) {
    let [mut registrar, mut member] = rti.federation().join(["registrar", "member"])?;
    registrar.register_federation_synchronization_point_with_set("go", "", [member.handle()])?;
    let mut late = rti.federation().member("late")?;
    registrar
        .synchronization_point_achieved("go", true)
        .fails_with(SynchronizationPointLabelNotAnnounced);
    member.hears([announced("go", "")]);
    member.synchronization_point_achieved("go", true)?;
    member.hears([synchronized("go", [])]);
    registrar.hears([registered("go")]);
    late.hears_nothing();
}

#[apply(scenario)]
fn a_departure_can_complete_a_point_and_is_not_listed(rti: &Rti) {
    let [mut registrar, mut idle, mut c] = rti.federation().join(["registrar", "idle", "c"])?;
    registrar.register_federation_synchronization_point("go", "")?;
    registrar.synchronization_point_achieved("go", false)?;
    registrar.resign_federation_execution(NoAction)?;
    c.hears([announced("go", "")]);
    c.synchronization_point_achieved("go", true)?;
    c.hears_nothing();
    idle.resign_federation_execution(NoAction)?;
    c.hears([synchronized("go", [])]);
}

#[apply(scenario)]
fn a_point_whose_set_has_left_vanishes(rti: &Rti) {
    let [mut a, b] = rti.federation().join(["a", "b"])?;
    a.register_federation_synchronization_point_with_set("go", "", [b.handle()])?;
    b.abort();
    a.register_federation_synchronization_point("go", "again")?;
    a.hears([registered("go"), registered("go"), announced("go", "again")]);
}

#[apply(scenario)]
fn a_point_is_achieved_once_and_only_if_announced(rti: &Rti) {
    let [mut a, _b] = rti.federation().join(["a", "b"])?;
    a.synchronization_point_achieved("go", true).fails_with(SynchronizationPointLabelNotAnnounced);
    a.register_federation_synchronization_point("go", "")?;
    a.synchronization_point_achieved("go", true)?;
    a.synchronization_point_achieved("go", true).fails_with(SynchronizationPointLabelNotAnnounced);
}

#[apply(scenario)]
fn points_hold_up_neither_each_other_nor_time(rti: &Rti) {
    let mut a = rti.federation().timed(1).member("a")?;
    a.register_federation_synchronization_point("first", "")?;
    a.register_federation_synchronization_point("second", "")?;
    a.hears([
        registered("first"),
        announced("first", ""),
        registered("second"),
        announced("second", ""),
    ]);
    a.time_advance_request(5)?;
    a.synchronization_point_achieved("second", true)?;
    a.hears([grant(5), synchronized("second", []).into()]);
}
