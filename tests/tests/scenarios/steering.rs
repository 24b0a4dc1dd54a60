//! What an operator can have a federation do.

use rti_protocol::admin::{Ended, Steering};
use serde_json::{Value, json};

use crate::{prelude::*, saves::*};

/// Gives an order as the admin API takes it.
fn order(rti: &Rti, order: Value) -> Result<Steering> {
    let order = serde_json::from_value(order).unwrap();
    block_on(rti.server().directory().steer(Federation::NAME, order))
}

fn command(rti: &Rti, command: &str) -> Result<Steering> {
    order(rti, json!({ "command": command }))
}

fn ended(rti: &Rti) -> Result<Option<Ended>> {
    Ok(block_on(rti.server().directory().steering(Federation::NAME))?.ended)
}

#[apply(scenario)]
fn a_paused_federation_moves_one_grant_at_a_time(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Ping"]).timed(10).join(["a", "b"])?;
    command(rti, "pause")?;
    command(rti, "step").fails_with(InvalidLogicalTime);
    a.send_at(10, "Ping")?;
    a.time_advance_request(3)?;
    b.next_message_request(50)?;
    a.hears_nothing();

    assert_eq!(command(rti, "step")?.held, ["b"]);
    a.hears([grant(3)]);
    b.hears_nothing();
    a.time_advance_request(12)?;
    assert_eq!(command(rti, "step")?.held, ["a"]);
    b.hears([interaction("Ping").at(10), grant(10)]);
    a.hears_nothing();
    assert_eq!(command(rti, "resume")?, Steering::default());
    a.hears([grant(12)]);
}

#[apply(scenario)]
fn a_break_grants_its_time_and_holds_every_kind_of_request_beyond(rti: &Rti) {
    let [mut a, mut b] = rti.federation().timed(100).join(["a", "b"])?;
    order(rti, json!({ "command": "break", "time": 1.5 })).fails_with(InvalidLogicalTime);
    order(rti, json!({ "command": "break", "time": 5 }))?;
    a.time_advance_request(5)?;
    a.hears([grant(5)]);
    a.time_advance_request_available(6)?;
    b.flush_queue_request(6)?;
    a.hears_nothing();
    b.hears_nothing();
    command(rti, "resume")?;
    a.hears([grant(6)]);
    b.hears([flush_grant(6, 6)]);
}

#[apply(scenario)]
fn a_pace_holds_a_grant_until_its_wall_time(rti: &Rti) {
    let [mut a] = rti.federation().timed(1).join(["a"])?;
    let pace = |rate: Value| order(rti, json!({ "command": "pace", "rate": rate }));
    pace(json!(0)).fails_with(InvalidLogicalTime);
    pace(json!(1000))?;
    assert_eq!(a.advance_to(20, PATIENCE)?, 20, "nothing but the clock wakes the federation");
    a.time_advance_request(i64::MAX)?;
    a.hears_nothing();
    pace(Value::Null)?;
    a.hears([grant(i64::MAX)]);
}

#[apply(scenario)]
fn an_operator_saves_and_restores_and_learns_how_that_ends(rti: &Rti) {
    let [mut a] = rti.federation().join(["a"])?;
    let labelled = |command| order(rti, json!({ "command": command, "label": "one" }));
    let outcome = |failure: Option<&str>| {
        Some(Ended { label: "one".into(), failure: failure.map(String::from) })
    };
    assert_eq!(labelled("save")?.ended, None);
    a.hears([told_to_save("one")]);
    labelled("restore").fails_with(SaveInProgress);
    do_their_part([&mut a])?;
    assert_eq!(a.next_callback()?, FederationSaved {});
    assert_eq!(ended(rti)?, outcome(None));

    for failure in [Some("a federate reported a failure"), None] {
        labelled("restore")?;
        assert_eq!(a.next_callback()?, FederationRestoreBegun {});
        assert!(matches!(a.next_callback()?, InitiateFederateRestore { .. }));
        assert_eq!(ended(rti)?, None);
        if failure.is_some() {
            a.federate_restore_not_complete()
        } else {
            a.federate_restore_complete()
        }?;
        a.next_callback()?;
        assert_eq!(ended(rti)?, outcome(failure));
    }
}

#[apply(scenario)]
fn an_operator_aborts_what_the_federates_do_not_finish(rti: &Rti) {
    let [mut a] = rti.federation().timed(1).join(["a"])?;
    let labelled = |command| order(rti, json!({ "command": command, "label": "one" }));
    command(rti, "abort").fails_with(SaveNotInProgress);

    // Nobody has been told of this one.
    labelled("save")?;
    assert!(command(rti, "abort")?.ended.unwrap().failure.is_some());
    a.time_advance_request(1)?;
    a.hears([grant(1)]);

    a.disable_time_constrained()?;
    labelled("save")?;
    a.hears([told_to_save("one")]);
    command(rti, "abort")?;
    let reason = rti_protocol::SaveFailureReason::Aborted;
    assert_eq!(a.next_callback()?, FederationNotSaved { reason });

    save([&mut a], "one")?;
    begin_restore([&mut a], "one")?;
    command(rti, "abort")?;
    let reason = rti_protocol::RestoreFailureReason::Aborted;
    assert_eq!(a.next_callback()?, FederationNotRestored { reason });
    assert_eq!(a.advance_to(2, PATIENCE)?, 2);
}

#[apply(scenario)]
fn an_operator_sends_an_interaction_from_json(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.subscribe_interaction("Note")?;
    let send = |class, parameters: Value| {
        order(rti, json!({ "command": "send", "class": class, "parameters": parameters }))
    };
    assert_eq!(
        send("Note.Memo", json!({ "Data": "6869", "Topic": "" }))?.receivers.unwrap(),
        ["a"]
    );
    a.hears([interaction("Note").with([("Data", "\0\0\0\x02hi")])]);
    b.hears_nothing();
    assert!(send("Note", json!({ "Data": 1 })).fails_with(CouldNotEncode).contains("Data"));
    send("Note", json!({ "Topic": "" })).fails_with(NameNotFound);
    send("HLAmanager.HLAfederate.HLAservice.HLAenableTimeConstrained", json!({}))
        .fails_with(InteractionClassNotPublished);
    a.hears_nothing();
}
