//! The methods that wait for one callback: they time out, can be cancelled, and lose no other.

use std::{thread, time::Duration};

use futures_util::FutureExt;

use crate::{prelude::*, traffic::async_member};

const BRIEFLY: Duration = Duration::from_millis(10);

fn chatting(rti: &Rti) -> Federation<'_> {
    rti.federation().exchanging(["Note", "Ping"])
}

#[apply(scenario)]
fn an_advance_that_times_out_stays_open_and_leaves_the_messages_queued(rti: &Rti) {
    let [mut a, mut b] = chatting(rti).timed(1).join(["a", "b"])?;
    b.send("Note")?;
    b.send_at(3, "Ping")?;
    // On the Federate Protocol, this may run out before the RTI has answered the request.
    a.advance_to(5, BRIEFLY).fails_with(TimedOut);
    a.flush()?;
    let cause = a.advance_to(5, BRIEFLY).fails_with(TimedOut);
    assert!(cause.contains("time 5"), "{cause}");
    a.advance_to(6, PATIENCE).fails_with(InTimeAdvancingState);
    a.wait_for_grant(BRIEFLY).fails_with(TimedOut);

    b.send_at(8, "Ping")?;
    b.time_advance_request(20)?;
    assert_eq!(a.advance_to(5, PATIENCE)?, 5);
    assert_eq!(a.wait_for_grant(Duration::ZERO)?, 5);
    assert_eq!(a.advance_to_next_message(15, Duration::MAX)?, 8);
    a.hears([interaction("Note"), interaction("Ping").at(3), interaction("Ping").at(8)]);
}

#[apply(scenario)]
fn a_wait_to_become_constrained_can_be_taken_up_again(rti: &Rti) {
    let [mut ahead, mut behind] = chatting(rti).join(["ahead", "behind"])?;
    behind.become_regulating(1, PATIENCE)?;
    ahead.advance_to(10, PATIENCE)?;
    ahead.become_constrained(BRIEFLY).fails_with(TimedOut);
    behind.advance_to(10, PATIENCE)?;
    for _ in 0..2 {
        assert_eq!(ahead.become_constrained(PATIENCE)?, 10);
    }
    ahead.hears_nothing();
}

#[apply(scenario)]
fn synchronizing_takes_only_the_callbacks_about_its_own_point(rti: &Rti) {
    let [mut a, mut b] = chatting(rti).join(["a", "b"])?;
    b.send("Note")?;
    b.register_federation_synchronization_point("other", "")?;
    a.synchronize("go", BRIEFLY).fails_with(TimedOut);
    a.flush()?;
    b.synchronization_point_achieved("go", false)?;
    assert_eq!(a.synchronize("go", PATIENCE)?, [b.handle()].into());
    a.hears([
        interaction("Note"),
        like!(AnnounceSynchronizationPoint { label, .. } if label == "other"),
    ]);
}

#[apply(scenario)]
fn one_label_can_be_synchronized_on_again_and_again(rti: &Rti) {
    let mut federates = rti.federation().join(["a", "b", "c"])?;
    thread::scope(|scope| {
        for federate in &mut federates {
            scope.spawn(|| {
                (0..50).for_each(|_| drop(federate.synchronize("step", PATIENCE).unwrap()))
            });
        }
    });
    federates.iter_mut().for_each(Actor::hears_nothing);
}

#[apply(scenario)]
fn waiting_for_federates_names_those_that_are_missing(rti: &Rti) {
    let [mut a, mut b] = chatting(rti).join(["a", "b"])?;
    b.send("Note")?;
    let cause = a.wait_for_federates(["a", "b", "late"], BRIEFLY).fails_with(TimedOut);
    assert!(cause.contains(r#"["late"]"#), "{cause}");
    thread::scope(|scope| {
        let late = scope.spawn(|| chatting(rti).member("late"));
        a.wait_for_federates(["b", "late"], PATIENCE)?;
        late.join().unwrap()
    })?;
    a.hears([interaction("Note")]);
}

#[apply(scenario)]
fn a_wait_ends_when_the_federate_is_evicted(rti: &Rti) {
    let [mut a, _b] = chatting(rti).timed(1).join(["a", "b"])?;
    a.time_advance_request(5)?;
    rti.evict("a", "enough")?;
    assert!(a.wait_for_grant(PATIENCE).fails_with(FederateNotExecutionMember).contains("enough"));
    a.hears([FederateResigned { reason: "enough".into() }]);
}

#[apply(scenario)]
fn a_cancelled_wait_goes_on_when_it_is_called_again(rti: &Rti) {
    let mut b = chatting(rti).timed(1).member("b")?;
    block_on(async {
        let mut a = async_member(rti, "a").await?;
        b.send("Note")?;
        // Dropped after one poll, these have made their request and usually not had the answer.
        a.become_regulating(1, PATIENCE).now_or_never().transpose()?;
        a.become_regulating(1, PATIENCE).await?;
        a.become_constrained(PATIENCE).now_or_never().transpose()?;
        a.become_constrained(PATIENCE).await?;

        assert_eq!(a.advance_to(5, PATIENCE).now_or_never(), None);
        b.advance_to(5, PATIENCE)?;
        assert_eq!(a.advance_to(5, PATIENCE).await?, 5);

        assert_eq!(a.synchronize("go", PATIENCE).now_or_never(), None);
        b.synchronize("go", PATIENCE)?;
        a.synchronize("go", PATIENCE).await?;

        assert_eq!(a.wait_for_federates(["c"], PATIENCE).now_or_never(), None);
        let _c = rti.federation().member("c")?;
        a.wait_for_federates(["c"], PATIENCE).await?;

        a.flush().await?;
        assert!(matches!(a.pending_callbacks()?[..], [ReceiveInteraction { .. }]));
        Outcome::Ok(())
    })?;
}

#[apply(scenario)]
fn a_cancelled_call_takes_effect_and_its_answer_goes_to_no_other(rti: &Rti) {
    let mut b = chatting(rti).member("b")?;
    block_on(async {
        let mut a = async_member(rti, "a").await?;
        let ping = a.get_interaction_class_handle("Ping").await?;
        a.publish_interaction_class(ping).now_or_never().transpose()?;
        a.send_interaction(ping, ParameterValues::default(), "").await?;
        drop(a.get_federate_handle("absent").now_or_never());
        assert_eq!(a.get_federate_handle("b").await?, b.handle());
        Outcome::Ok(())
    })?;
    b.hears([interaction("Ping")]);
}

#[apply(scenario)]
fn a_cancelled_join_still_makes_a_member_that_resigns_when_dropped(rti: &Rti) {
    let mut b = chatting(rti).member("b")?;
    let spec = rti.federation().spec();
    block_on(async {
        let mut a = Federate::connect(rti.address()).await?;
        a.join_federation_execution("a", "actor", Federation::NAME).now_or_never().transpose()?;
        a.create_or_join(&spec, "a", "actor").await.fails_with(FederateAlreadyExecutionMember);
        assert_eq!(a.membership().map(|it| it.federate), Some(b.get_federate_handle("a")?));
        Outcome::Ok(())
    })?;
    b.get_federate_handle("a").fails_with(NameNotFound);
}

#[apply(scenario)]
fn a_synchronization_whose_callback_was_taken_meanwhile_is_not_begun_again(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.synchronize("go", Duration::ZERO).fails_with(Error::TimedOut);
    b.synchronize("go", Duration::MAX)?;
    a.flush()?;
    assert!(matches!(a.pending_callbacks()?.pop(), Some(Callback::FederationSynchronized { .. })));
    assert!(a.synchronize("go", Duration::ZERO)?.is_empty());
    b.hears_nothing();
}

#[apply(scenario)]
fn a_federate_that_is_far_behind_does_not_hold_up_those_it_waits_for(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Ping"]).join(["a", "b"])?;
    let (ping, bulk) = (a.get_interaction_class_handle("Ping")?, vec![0; 9 << 20]);
    let send = |a: &mut Actor| a.send_interaction(ping, ParameterValues::default(), &bulk);
    send(&mut a)?;
    a.flush()?;
    b.flush()?;
    std::thread::scope(|scope| {
        scope.spawn(|| b.synchronize("sent", PATIENCE).unwrap());
        send(&mut a).and_then(|()| send(&mut a)).and_then(|()| a.synchronize("sent", PATIENCE))
    })?;
    b.hears([interaction("Ping"), interaction("Ping"), interaction("Ping")]);
}

#[apply(scenario)]
fn a_zero_timeout_waits_for_no_timer(rti: &Rti) {
    block_on(async {
        let mut a = async_member(rti, "a").await?;
        a.flush().await?;
        let looked = tokio::task::unconstrained(a.next_callback_within(Duration::ZERO));
        assert_eq!(looked.now_or_never(), Some(Ok(None)));
        Outcome::Ok(())
    })?;
}
