//! Waits for anything but time.

use rti_protocol::admin::{
    ReasonKind::NotReading,
    WaitKind::{Ownership, Restore, Save, SlowReader, Synchronization, Time},
};

use super::*;
use crate::{flow::send_until_stalled, saves::*, traffic::*};

#[apply(scenario)]
fn a_synchronization_point_waits_for_those_who_have_not_achieved_it(rti: &Rti) {
    let [mut a, mut b, mut c] = rti.federation().join(["a", "b", "c"])?;
    a.register_federation_synchronization_point("ready", "")?;
    [&mut a, &mut b, &mut c].into_iter().for_each(|it| drop(it.heard()));
    explains(rti, []);
    b.synchronization_point_achieved("ready", true)?;
    let sentence = "b has waited at synchronization point \"ready\": a and c have not achieved it";
    explains(rti, [(Synchronization, "b", "a c", sentence)]);
    a.synchronization_point_achieved("ready", true)?;
    c.synchronization_point_achieved("ready", false)?;
    explains(rti, []);
}

#[apply(scenario)]
fn a_save_waits_for_each_federate_at_its_own_stage(rti: &Rti) {
    let [mut done, mut busy, mut deaf, mut idle] =
        rti.federation().join(["done", "busy", "deaf", "idle"])?;
    idle.become_constrained(PATIENCE)?;
    done.request_federation_save("noon")?;
    [&mut done, &mut busy, &mut deaf].into_iter().for_each(|it| it.hears([told_to_save("noon")]));
    do_their_part([&mut done])?;
    busy.federate_save_begun()?;
    let sentence = "done has waited for save \"noon\": deaf has been told to save and not begun; busy \
                    has begun to save and not finished; idle is time-constrained, and so told to \
                    save only while advancing";
    explains(rti, [(Save, "done", "deaf busy idle", sentence)]);
}

#[apply(scenario)]
fn a_timed_save_waits_for_whoever_has_not_reached_its_time(rti: &Rti) {
    let [mut pace, mut early, mut late] = rti.federation().join(["pace", "early", "late"])?;
    pace.become_regulating(1, PATIENCE)?;
    early.become_constrained(PATIENCE)?;
    late.become_constrained(PATIENCE)?;
    pace.request_federation_save_with_time("noon", 5)?;
    explains(rti, []);
    pace.time_advance_request(9)?;
    early.time_advance_request(8)?;
    assert!(matches!(early.heard()[..], [InitiateFederateSave { .. }]));
    do_their_part([&mut early])?;
    let sentence =
        "early has waited for save \"noon\": late has not asked to advance as far as its time, 5";
    explains(rti, [(Save, "early", "late", sentence)]);
}

#[apply(scenario)]
fn a_restore_waits_for_those_who_have_not_finished_and_brings_waits_back_afresh(rti: &Rti) {
    let [mut a, mut b] = rti.federation().join(["a", "b"])?;
    a.register_federation_synchronization_point("ready", "")?;
    [&mut a, &mut b].into_iter().for_each(|it| drop(it.heard()));
    a.synchronization_point_achieved("ready", true)?;
    save([&mut a, &mut b], "noon")?;
    b.synchronization_point_achieved("ready", true)?;
    [&mut a, &mut b].into_iter().for_each(|it| drop(it.heard()));

    begin_restore([&mut a, &mut b], "noon")?;
    b.federate_restore_complete()?;
    let sentence = "b has waited for the restore of \"noon\": a has not finished restoring";
    let before = Instant::now();
    explains(rti, [(Restore, "b", "a", sentence)]);
    a.federate_restore_complete()?;
    let wait = wait_of(rti, Synchronization);
    assert!(wait.blocked_by == ["b"] && wait.seconds <= before.elapsed().as_secs_f64(), "{wait:?}");
}

#[apply(scenario)]
fn an_acquisition_waits_for_the_owner_and_an_offer_for_a_taker(rti: &Rti) {
    let ([mut a, mut b, _c], [position, callsign]) = shared_vehicle(&rti.federation())?;
    let vehicle = a.get_object_instance_name(position.object)?;
    let both = position.and(&callsign);
    let shares = format!("Callsign and Position of {vehicle}");
    b.acquire(&both, "")?;
    let sentence = format!(
        "b has waited to acquire {shares}: the owner, a, has not answered the request to release"
    );
    explains(rti, [(Ownership, "b", "a", &sentence)]);

    a.offer(&both, "")?;
    let sentence = format!(
        "b has waited to acquire {shares}: the owner, a, has not confirmed its divestiture"
    );
    explains(rti, [(Ownership, "b", "a", &sentence)]);

    a.heard();
    a.confirm(&both, "")?;
    explains(rti, []);
    b.heard();
    b.offer(&both, "")?;
    let sentence = format!("b has waited to divest {shares}: a and c have not taken up the offer");
    explains(rti, [(Ownership, "b", "a c", &sentence)]);
}

#[apply(scenario)]
fn a_reader_that_stalls_a_regulator_is_the_root_of_the_wait_for_time(rti: &Rti) {
    let mut reader = rti.federation().exchanging(["Note"]).member("reader")?;
    let mut eager = rti.federation().timed(1).member("eager")?;
    let series = Series::new("Note", 16 << 10)?;
    block_on(async {
        let mut sender = async_member(rti, "sender").await?;
        sender.become_regulating(1, PATIENCE).await?;
        eager.time_advance_request(10)?;
        assert_eq!(wait_of(rti, Time).blocked_by, ["sender"]);
        let (mut sent, start) = (0, Instant::now());
        let [for_time, for_reader] = loop {
            sent = send_until_stalled(rti, &series, &mut sender, sent).await?;
            let silence =
                rti.server().directory().silence(Federation::NAME, "reader", "Note").await?;
            let is_not_reading = silence.reasons.first().is_some_and(|it| it.kind == NotReading);
            // Both come from one look, because an early stall may end by itself.
            match <[_; 2]>::try_from(waits(rti)) {
                Ok(both) if is_not_reading => break both,
                seen => assert!(start.elapsed() < PATIENCE, "{seen:?} and {silence:?}"),
            }
        };

        let Wait { kind, waiting, blocked_by, explanation, .. } = for_reader;
        assert_eq!((kind, waiting), (SlowReader, vec!["sender".into()]));
        assert_eq!(blocked_by, ["reader"]);
        let cause = "to send: reader is not taking its callbacks as fast as they come";
        assert!(explanation.contains(cause), "{explanation}");
        let Wait { kind, blocked_by, explanation, .. } = for_time;
        assert_eq!((kind, blocked_by), (Time, vec!["reader".into()]));
        assert!(explanation.contains(&format!("; sender in turn waits {cause}")), "{explanation}");

        hears_series(&mut reader, sent);
        reader.flush()?;
        sender.flush().await?;
        assert_eq!(wait_of(rti, Time).blocked_by, ["sender"]);
        Outcome::Ok(())
    })?;
}
