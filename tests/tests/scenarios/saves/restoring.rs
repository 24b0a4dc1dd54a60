//! The steps of a restore, who becomes whom, and the ways in which it fails.

use federate_sdk::RestoreStatus::*;

use super::{saving::refuses_services, *};

fn join(rti: &Rti, name: &str, federate_type: &str) -> Result<Actor> {
    let mut actor = rti.connect(name)?;
    actor.create_or_join(&rti.federation().spec(), name, federate_type).map(|_| actor)
}

#[apply(scenario)]
fn a_restore_takes_each_federate_through_its_steps_in_order(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    save([&mut a, &mut b], "s")?;
    let (handle, own) = (b.handle(), a.handle());
    drop(b);
    let mut c = rti.federation().member("c")?;
    let newcomer = c.handle();
    let told = |name: &str, handle| InitiateFederateRestore {
        label: "s".into(),
        name: name.into(),
        handle,
    };
    let status = |before, after, status| FederateRestoreStatus { before, after, status };

    a.federate_restore_complete().fails_with(RestoreNotRequested);
    a.abort_federation_restore().fails_with(RestoreNotInProgress);
    a.query_federation_restore_status()?;
    let response = [own, newcomer].map(|it| status(it, None, NoRestoreInProgress)).into();
    a.hears([FederationRestoreStatusResponse { response }]);
    a.request_federation_restore("s")?;
    a.hears([
        RequestFederationRestoreSucceeded { label: "s".into() },
        FederationRestoreBegun {},
        told("a", own),
    ]);
    a.federate_restore_complete()?;
    a.federate_restore_complete().fails_with(RestoreNotRequested);
    a.query_federation_restore_status()?;
    let response = vec![
        status(own, Some(own), WaitingForFederationToRestore),
        status(newcomer, Some(handle), Restoring),
    ];
    a.hears([FederationRestoreStatusResponse { response }]);

    c.federate_restore_complete().fails_with(RestoreNotRequested);
    c.request_federation_restore("s")?;
    c.hears([
        exactly(FederationRestoreBegun {}),
        exactly(told("b", handle)),
        like!(RequestFederationRestoreFailed { .. }),
    ]);
    c.federate_restore_complete()?;
    assert_eq!(c.handle(), newcomer);
    c.hears([FederationRestored {}]);
    a.hears([FederationRestored {}]);
    assert_eq!((c.handle(), &*c.membership().unwrap().name), (handle, "b"));
    assert_eq!(a.get_federate_handle("b")?, handle);
    a.get_federate_handle("c").fails_with(NameNotFound);
}

#[apply(scenario)]
fn a_federate_that_restores_may_only_look_things_up_and_resign(rti: &Rti) {
    let ([mut a, mut b, mut c], [x, _]) = shared_vehicle(&rti.federation().exchanging(["Note"]))?;
    save([&mut a, &mut b, &mut c], "s")?;
    begin_restore([&mut a, &mut b, &mut c], "s")?;
    refuses_services(&mut a, &x, RestoreInProgress)?;
    a.federate_save_begun().fails_with(RestoreInProgress);
    a.query_federation_save_status().fails_with(RestoreInProgress);
    a.abort_federation_save().fails_with(SaveNotInProgress);
    rti.federation().member("late").fails_with(RestoreInProgress);
}

#[apply(scenario)]
fn a_restore_needs_the_same_label_federation_model_and_number_of_each_type(rti: &Rti) {
    let [mut a, mut b] = [join(rti, "a", "tank")?, join(rti, "b", "tank")?];
    save([&mut a, &mut b], "s")?;
    refused_restore(&mut a, "S", "no save with that label")?;
    b.hears_nothing();
    refused_restore(
        &mut rti.federation().named("Other").member("a")?,
        "s",
        "no save with that label",
    )?;
    drop(b);
    refused_restore(&mut a, "s", r#"{"tank": 2}; joined now are: {"tank": 1}"#)?;
    let plane = join(rti, "b", "plane")?;
    refused_restore(&mut a, "s", r#"{"plane": 1, "tank": 1}"#)?;
    drop((a, plane));

    for (federation, cause) in [
        (with_extras(rti), "another object model"),
        (rti.federation().time_type(TimeType::Float64), "HLAinteger64Time"),
    ] {
        rti.connect("operator")?.destroy_federation_execution(Federation::NAME)?;
        refused_restore(&mut federation.member("a")?, "s", cause)?;
    }
}

#[apply(scenario)]
fn federates_take_over_their_own_names_first_and_the_rest_in_the_order_of_joining(rti: &Rti) {
    let cast = |roles: [(&str, &str); 4]| roles.map(|(name, role)| join(rti, name, role).unwrap());
    let mut old = cast([("a", "tank"), ("b", "tank"), ("c", "tank"), ("d", "plane")]);
    let handles = old.each_ref().map(Actor::handle);
    save(old.each_mut(), "s")?;
    drop(old);
    rti.connect("operator")?.destroy_federation_execution(Federation::NAME)?;

    let mut new = cast([("b", "plane"), ("x", "tank"), ("a", "tank"), ("y", "tank")]);
    assert_eq!(begin_restore(new.each_mut(), "s")?, ["d", "b", "a", "c"]);
    new.iter_mut().try_for_each(|it| it.federate_restore_complete())?;
    for (federate, saved) in new.iter_mut().zip([3, 1, 0, 2]) {
        federate.hears([FederationRestored {}]);
        assert_eq!(federate.handle(), handles[saved]);
    }
    // Callbacks follow the new handles.
    new[0].register_federation_synchronization_point_with_set("p", "", [handles[0]])?;
    new[2].hears([AnnounceSynchronizationPoint { label: "p".into(), tag: "".into() }]);
    assert!(!handles.contains(&join(rti, "late", "tank")?.handle()));
}

#[apply(scenario)]
fn a_failed_restore_leaves_state_handles_and_queued_messages_as_they_were(rti: &Rti) {
    use RestoreFailureReason::*;
    let federation = rti.federation().exchanging(["Note"]);
    let [mut a, mut old] = federation.join(["a", "old"])?;
    save([&mut a, &mut old], "s")?;
    drop(old);
    for reason in [FederateReportedFailure, Aborted, FederateResigned] {
        let mut b = federation.member("b")?;
        let (vehicle, handle) = (watched_vehicle(&mut a, &mut b)?, b.handle());
        a.request_federation_restore("s")?;
        a.hears([
            like!(RequestFederationRestoreSucceeded { .. }),
            like!(FederationRestoreBegun {}),
            like!(InitiateFederateRestore { .. }),
        ]);
        a.federate_restore_complete()?;
        b.send("Note")?;
        assert_eq!(b.heard().len(), 2);
        match reason {
            FederateReportedFailure => b.federate_restore_not_complete()?,
            Aborted => b.abort_federation_restore()?,
            _ => b.resign_federation_execution(NoAction)?,
        }
        a.hears([exactly(FederationNotRestored { reason }), interaction("Note").by(handle)]);
        a.delete(vehicle)?;
        if reason != FederateResigned {
            b.hears([exactly(FederationNotRestored { reason }), removal(vehicle)]);
            assert_eq!(b.handle(), handle);
        }
    }
}

#[apply(scenario)]
fn a_later_save_replaces_one_with_its_label_and_no_other(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    for (time, label) in [(1, "kept"), (2, "replaced"), (3, "replaced")] {
        a.advance_to(time, PATIENCE)?;
        save([&mut a], label)?;
    }
    for (time, label) in [(1, "kept"), (3, "replaced"), (1, "kept")] {
        restore([&mut a], label)?;
        assert_eq!(a.query_logical_time()?, LogicalTime::from(time));
    }
}
