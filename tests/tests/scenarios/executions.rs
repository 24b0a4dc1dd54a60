//! Creating, joining, listing and destroying federations.

use crate::prelude::*;

#[apply(scenario)]
fn a_federation_lasts_from_its_creation_until_it_is_destroyed(rti: &Rti) {
    let (spec, name) = (rti.federation().spec(), Federation::NAME);
    let [mut manager, mut a] = [rti.connect("manager")?, rti.connect("a")?];
    a.join_federation_execution("a", "actor", name).fails_with(FederationExecutionDoesNotExist);
    manager.create_federation_execution(&spec)?;
    a.create_federation_execution(&spec).fails_with(FederationExecutionAlreadyExists);

    a.join_federation_execution("a", "actor", name)?;
    let cause = manager.destroy_federation_execution(name).fails_with(FederatesCurrentlyJoined);
    assert!(cause.contains(r#""a""#), "{cause}");
    a.destroy_federation_execution(name).fails_with(FederatesCurrentlyJoined);
    a.resign_federation_execution(NoAction)?;
    a.join_federation_execution("a", "actor", name)?;
    a.resign_federation_execution(NoAction)?;

    manager.destroy_federation_execution(name)?;
    manager.destroy_federation_execution(name).fails_with(FederationExecutionDoesNotExist);
    manager.create_federation_execution(&spec)?;
}

#[apply(scenario)]
fn federations_and_their_members_can_be_listed_from_inside_and_outside(rti: &Rti) {
    let [mut a, _b] = rti.federation().join(["a", "b"])?;
    // Unless told otherwise, time is floating-point.
    a.create_federation_execution(&FederationSpec::new("Other").module(sample_module()))?;
    let running =
        |name: &str, time_type| FederationExecutionInformation { name: name.into(), time_type };
    let member = |name: &str| FederationExecutionMemberInformation {
        name: name.into(),
        federate_type: "actor".into(),
    };

    for mut asker in [rti.connect("outsider")?, a] {
        asker.list_federation_executions()?;
        asker.list_federation_execution_members("Exercise")?;
        asker.list_federation_execution_members("exercise")?;
        asker.hears([
            ReportFederationExecutions {
                report: vec![
                    running("Exercise", TimeType::Integer64),
                    running("Other", TimeType::Float64),
                ],
            },
            ReportFederationExecutionMembers {
                federation: "Exercise".into(),
                report: vec![member("a"), member("b")],
            },
            ReportFederationExecutionDoesNotExist { federation: "exercise".into() },
        ]);
    }
}

#[apply(scenario)]
fn a_federate_name_is_unique_among_current_members(rti: &Rti) {
    let mut first = rti.federation().member("pilot")?;
    let mut second = rti.connect("second")?;
    second
        .join_federation_execution("pilot", "other", "Exercise")
        .fails_with(FederateNameAlreadyInUse);
    let old = first.handle();
    first.resign_federation_execution(NoAction)?;
    assert_ne!(second.join_federation_execution("pilot", "other", "Exercise")?, old);
}

#[apply(scenario)]
fn the_rti_makes_up_names_that_do_not_clash(rti: &Rti) {
    let [mut a, b] = rti.federation().join(["", ""])?;
    let names = [a.handle(), b.handle()].map(|federate| a.get_federate_name(federate).unwrap());
    assert!(!names[0].is_empty() && names[0] != names[1], "{names:?}");
    assert_eq!(b.membership().unwrap().name, names[1]);
    assert_eq!(a.get_federate_handle(&names[1])?, b.handle());
}

#[apply(scenario)]
fn a_connection_is_a_member_of_one_federation_at_a_time(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    a.create_federation_execution(&rti.federation().named("Other").spec())?;
    a.join_federation_execution("b", "actor", "Other").fails_with(FederateAlreadyExecutionMember);
    a.resign_federation_execution(NoAction)?;
    a.join_federation_execution("b", "actor", "Other")?;
}

#[apply(scenario)]
fn federations_do_not_hear_each_other(rti: &Rti) {
    let federation = rti.federation().exchanging(["Note"]);
    let [mut a, mut b] = federation.join(["a", "b"])?;
    let mut namesake = federation.named("Other").member("b")?;
    a.send("Note")?;
    b.hears([interaction("Note")]);
    namesake.hears_nothing();
}

#[apply(scenario)]
fn a_call_is_checked_for_connection_then_membership_then_handles_then_state(rti: &Rti) {
    let mut a = rti.federation().timed(1).member("a")?;
    let (ping, unknown) = (a.get_interaction_class_handle("Ping")?, InteractionClassHandle(9999));
    let send = |a: &mut Actor, class, parameter| {
        a.send_interaction_with_time(class, [(parameter, "")], "", 0)
    };
    let (data, stray) = (a.get_parameter_handle(ping, "Data")?, ParameterHandle(9999));
    send(&mut a, unknown, stray).fails_with(InteractionClassNotDefined);
    send(&mut a, ping, stray).fails_with(InteractionParameterNotDefined);
    send(&mut a, ping, data).fails_with(InteractionClassNotPublished);
    a.publish_interaction_class(ping)?;
    send(&mut a, ping, data).fails_with(InvalidLogicalTime);

    a.disconnect().fails_with(FederateIsExecutionMember);
    a.resign_federation_execution(NoAction)?;
    send(&mut a, unknown, stray).fails_with(FederateNotExecutionMember);
    a.publish_interaction_class(unknown).fails_with(FederateNotExecutionMember);
    a.resign_federation_execution(NoAction).fails_with(FederateNotExecutionMember);

    a.disconnect()?;
    send(&mut a, unknown, stray).fails_with(NotConnected);
    a.publish_interaction_class(unknown).fails_with(NotConnected);
    a.list_federation_executions().fails_with(NotConnected);
}
