//! The limits on names, connections, federations and what is left unread, from just below and above.

use std::{thread, time::Duration};

use rti_protocol::rules::MAX_NAME;

use crate::{prelude::*, traffic::*};

fn limited(link: Link, adjust: impl FnOnce(&mut Limits)) -> Rti {
    Rti::start(link, |config| adjust(&mut config.limits))
}

#[apply(scenario)]
fn a_name_may_have_64_kib(rti: &Rti) {
    let mut a = rti.connect("a")?;
    let (most, more) = ("n".repeat(MAX_NAME), "n".repeat(MAX_NAME + 1));
    let mut causes = Vec::new();
    let mut both = |call: &dyn Fn(&mut Actor, &str) -> Result<()>| {
        causes.push(call(&mut a, &more).fails_with(RTIinternalError));
        call(&mut a, &most)
    };
    both(&|a, name| a.create_federation_execution(&rti.federation().named(name).spec()))?;
    both(&|a, name| a.join_federation_execution(name, "actor", &most).map(drop))?;
    both(&|a, name| a.reserve_object_instance_name(name))?;
    both(&|a, label| a.register_federation_synchronization_point(label, ""))?;
    both(&|a, label| a.request_federation_save(label))?;
    assert_eq!(causes, ["a name of 65537 bytes is over the limit of 64 KiB"; 5]);
}

#[test]
fn a_connection_past_the_limit_is_refused_until_another_has_gone() -> Outcome {
    for link in [Link::TCP, Link::FEDPRO] {
        let rti = limited(link, |limits| limits.connections = 2);
        let [a, mut b] = rti.federation().join(["a", "b"])?;
        let cause = rti.connect("c").fails_with(ConnectionFailed);
        assert_eq!(cause, "the RTI has reached its limit of 2 connections");
        a.abort();
        b.flush()?;
        // The refused one counts too, until it has closed.
        assert!((0..1000).any(|_| rti.connect("c").is_ok()));
    }
    Ok(())
}

#[test]
fn a_federation_past_the_limit_is_refused_until_another_has_gone() -> Outcome {
    let rti = limited(Link::TCP, |limits| limits.federations = 2);
    let (mut a, spec) = (rti.connect("a")?, |name| rti.federation().named(name).spec());
    a.create_federation_execution(&spec("1")).and(a.create_federation_execution(&spec("2")))?;
    let cause = a.create_federation_execution(&spec("3")).fails_with(RTIinternalError);
    assert_eq!(cause, "the RTI has reached its limit of 2 federations");
    a.create_or_join(&spec("2"), "a", "actor")?;
    a.destroy_federation_execution("1")?;
    Ok(a.create_federation_execution(&spec("3"))?)
}

#[test]
fn a_member_that_leaves_too_much_unread_is_lost() -> Outcome {
    // The pipe in memory takes 2 MiB, and announcements do not slow their sender.
    let rti = limited(Link::EMBEDDED, |limits| limits.unread = 4 << 20);
    let [mut a, mut deaf] = rti.federation().join(["a", "deaf"])?;
    let (tag, handle) = ("t".repeat(1_000_000), deaf.handle());
    for point in 1..=7 {
        a.get_federate_handle("deaf")?;
        a.register_federation_synchronization_point_with_set(point.to_string(), &*tag, [handle])?;
        a.heard();
    }
    a.get_federate_handle("deaf").fails_with(NameNotFound);
    let last = std::iter::from_fn(|| deaf.next_callback().ok()).last();
    assert!(matches!(last, Some(ConnectionLost { reason }) if reason.contains("4 MiB unread")));
    Ok(())
}

#[test]
fn an_operator_can_have_a_stalled_reader_evicted() -> Outcome {
    for link in [Link::TCP, Link::FEDPRO] {
        let rti = limited(link, |limits| limits.stall = Some(Duration::from_secs(2)));
        let federation = rti.federation().exchanging(["Note"]);
        let [mut sender, mut stalled, mut keen] = federation.join(["sender", "stalled", "keen"])?;
        let series = Series::new("Note", 100_000)?;
        thread::scope(|scope| {
            scope.spawn(|| hears_series(&mut keen, 400));
            series.send(&mut sender, 400).and(sender.flush())
        })?;
        let mut heard = std::iter::from_fn(|| stalled.next_callback_within(PATIENCE).unwrap());
        let end = heard.find(|it| !matches!(it, ReceiveInteraction { .. }));
        assert!(matches!(end, Some(FederateResigned { reason }) if reason.contains("not reading")));
    }
    Ok(())
}

#[test]
fn a_sender_that_dies_while_it_is_held_up_is_lost() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    let federation = rti.federation().exchanging(["Note"]);
    let [mut watcher, _stalled] =
        [rti.federation().member("watcher")?, federation.member("stalled")?];
    let relay = crate::resume::Relay::new(rti.listen(), usize::MAX, &[])?;
    let mut sender = rti.connect_at(format!("fedpro://{}", relay.address), "sender")?;
    sender.join_federation_execution("sender", "actor", Federation::NAME)?;
    sender.publish_interaction("Note")?;
    let series = Series::new("Note", 50_000)?;
    thread::scope(|scope| {
        scope.spawn(|| series.send(&mut sender, u32::MAX).fails_with(NotConnected));
        while block_on(rti.server().directory().waits(Federation::NAME)).unwrap().is_empty() {}
        relay.cut()
    })?;
    // This waits until its namesake is lost.
    watcher.resign_federation_execution(NoAction)?;
    watcher.join_federation_execution("sender", "actor", Federation::NAME)?;
    Ok(())
}
