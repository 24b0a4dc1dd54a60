//! Flow control: floods, slow readers, bursts and large messages.

use std::{sync::mpsc, thread, time::Duration};

use futures_util::FutureExt;
use rti_protocol::wire::MAX_PAYLOAD;
use tokio::time::timeout;

use crate::{prelude::*, traffic::*};

/// A flood is 64 MiB, which is far more than the credit, the RTI's queue and the sockets hold.
const FLOOD: u32 = 4096;
const SIZE: usize = 16 << 10;

fn chatting(rti: &Rti) -> Federation<'_> {
    rti.federation().exchanging(["Note", "Rumour"])
}

#[apply(scenario)]
fn two_blocking_federates_can_flood_each_other(rti: &Rti) {
    let mut federates = chatting(rti).join(["a", "b"])?;
    let series = Series::new("Note", SIZE)?;
    thread::scope(|scope| {
        for federate in &mut federates {
            scope.spawn(|| {
                series.send(federate, FLOOD).unwrap();
                hears_series(federate, FLOOD);
            });
        }
    });
}

#[apply(scenario)]
fn two_async_federates_on_one_thread_can_flood_each_other(rti: &Rti) {
    async fn flood(federate: &mut Federate) -> Outcome {
        let series = Series::new("Note", SIZE)?;
        for n in 0..FLOOD {
            series.send_one(federate, n).await?;
        }
        for n in 0..FLOOD {
            assert_eq!(number(&federate.next_callback().await?), n);
        }
        Ok(())
    }
    block_on(async {
        let (mut a, mut b) = (async_member(rti, "a").await?, async_member(rti, "b").await?);
        tokio::try_join!(flood(&mut a), flood(&mut b))
    })?;
}

/// Sends from number `first` on until the RTI holds the sender up, and tells how many have gone in all.
/// The sender may be released again, for as long as the buffers on the way to the reader have room.
pub async fn send_until_stalled(
    rti: &Rti,
    series: &Series,
    sender: &mut Federate,
    first: u32,
) -> Outcome<u32> {
    for n in first..FLOOD {
        // The Federate Protocol has no credit. A sender that is held up just hears nothing.
        if rti.is_fedpro() && n > 0 {
            match timeout(Duration::from_millis(200), series.send_one(sender, n)).await {
                Ok(sent) => sent?,
                Err(_) => return Ok(n),
            }
        } else if rti.is_fedpro() {
            series.send_one(sender, n).await?;
        } else if series.send_one(sender, n).now_or_never().transpose()?.is_none() {
            // All the credit that is due has come back after this.
            sender.flush().await?;
            if series.send_one(sender, n).now_or_never().transpose()?.is_none() {
                return Ok(n);
            }
        }
    }
    panic!("the sender was never slowed");
}

#[apply(scenario)]
fn a_stalled_reader_slows_its_reliable_sender_and_nobody_else_and_loses_nothing(rti: &Rti) {
    let mut reader = chatting(rti).member("reader")?;
    let series = Series::new("Note", SIZE)?;
    block_on(async {
        let mut sender = async_member(rti, "sender").await?;
        let sent = send_until_stalled(rti, &series, &mut sender, 0).await?;

        for federation in [Federation::NAME, "Other"] {
            let bystanders = rti.federation().named(federation).exchanging(["Ping"]);
            let [mut a, mut b] = bystanders.join(["a", "b"])?;
            let pings = Series::new("Ping", SIZE)?;
            thread::scope(|scope| {
                scope.spawn(|| hears_series(&mut b, 200));
                pings.send(&mut a, 200)
            })?;
        }

        let reading = thread::spawn(move || hears_series(&mut reader, FLOOD));
        for n in sent..FLOOD {
            series.send_one(&mut sender, n).await?;
        }
        reading.join().unwrap();
        Outcome::Ok(())
    })?;
}

#[apply(scenario)]
fn a_stalled_sender_goes_on_when_the_reader_is_lost_or_evicted(rti: &Rti) {
    for evicted in [false, true] {
        let reader = chatting(rti).member("reader")?;
        let series = Series::new("Note", SIZE)?;
        block_on(async {
            let mut sender = async_member(rti, "sender").await?;
            let sent = send_until_stalled(rti, &series, &mut sender, 0).await?;
            if evicted {
                rti.server().directory().evict(Federation::NAME, "reader", "stalled").await?;
            } else {
                reader.abort();
            }
            for n in sent..sent + 200 {
                series.send_one(&mut sender, n).await?;
            }
            Outcome::Ok(sender.flush().await?)
        })?;
    }
}

#[apply(scenario)]
fn a_stalled_reader_loses_best_effort_messages_and_slows_nobody(rti: &Rti) {
    let [mut sender, mut reader] = chatting(rti).join(["sender", "reader"])?;
    Series::new("Rumour", SIZE)?.send(&mut sender, FLOOD)?;
    sender.flush()?;

    let arrived = Vec::from_iter(reader.heard().iter().map(number));
    assert!((1..FLOOD as usize / 2).contains(&arrived.len()), "{} arrived", arrived.len());
    assert!(arrived.is_sorted_by(|a, b| a < b));
    // The RTI must know that the reader has caught up.
    reader.flush()?;
    sender.send("Rumour")?;
    reader.hears([interaction("Rumour")]);
}

#[apply(scenario)]
fn a_burst_arrives_while_its_sender_computes_on_the_runtimes_only_thread(rti: &Rti) {
    let mut receiver = chatting(rti).member("receiver")?;
    let series = Series::new("Note", 64)?;
    for count in [1, 2, 5000] {
        let (all_arrived, computation) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(|| {
                hears_series(&mut receiver, count);
                all_arrived.send(())
            });
            block_on(async {
                let mut sender = async_member(rti, "sender").await?;
                for n in 0..count {
                    series.send_one(&mut sender, n).await?;
                }
                // This blocks the runtime, and only the arrival of the last message ends it.
                Outcome::Ok(computation.recv_timeout(PATIENCE)?)
            })
        })?;
    }
}

#[apply(scenario)]
fn a_large_message_leaves_while_its_sender_computes_and_reaches_all_intact(rti: &Rti) {
    let [mut sender, b, c] = chatting(rti).join(["sender", "b", "c"])?;
    let note = sender.get_interaction_class_handle("Note")?;
    // The pattern's length is prime, so a piece out of place would show.
    let payload = Vec::from_iter(0..251_u8).repeat((64 << 20) / 251 + 1);
    let sent = ParameterValues::from([(sender.get_parameter_handle(note, "Data")?, payload)]);
    sender.send_interaction(note, &sent, "")?;
    for mut receiver in [b, c] {
        let heard = receiver.next_callback_within(PATIENCE)?;
        assert!(matches!(heard, Some(ReceiveInteraction { values, .. }) if values == sent));
    }
}

#[apply(scenario)]
fn a_message_over_the_limit_is_refused_and_the_federate_carries_on(rti: &Rti) {
    let [mut a, mut b] = chatting(rti).join(["a", "b"])?;
    let note = a.get_interaction_class_handle("Note")?;
    let too_much = vec![0; MAX_PAYLOAD + 1];
    let cause =
        a.send_interaction(note, ParameterValues::default(), too_much).fails_with(RTIinternalError);
    assert!(cause.contains("128 MiB"), "{cause}");
    a.send("Note")?;
    b.hears([interaction("Note")]);
}

/// Runs many federations side by side, each of two federates in lockstep on threads of their own.
pub fn run_many_federations(address: &Address) {
    let run = |federation: String, name| -> Outcome {
        let spec = FederationSpec::new(&federation).module(sample_module());
        let mut federate = Actor::new(name, blocking::Federate::connect(address)?);
        federate.create_or_join(&spec, name, "stepper")?;
        federate.publish_interaction("Ping")?;
        federate.subscribe_interaction("Ping")?;
        federate.become_regulating(1, PATIENCE)?;
        federate.become_constrained(PATIENCE)?;
        federate.wait_for_federates(["a", "b"], PATIENCE)?;
        federate.synchronize("start", PATIENCE)?;
        let ping = federate.get_interaction_class_handle("Ping")?;
        for step in 1..=20 {
            federate.send_interaction_with_time(
                ping,
                ParameterValues::default(),
                &federation,
                step,
            )?;
            federate.advance_to(step, PATIENCE)?;
            let heard = federate.next_callback()?;
            assert!(
                matches!(&heard, ReceiveInteraction { tag, delivery, .. }
                if **tag == *federation.as_bytes() && delivery.time() == Some(step.into())),
                "{heard:?}"
            );
        }
        Ok(federate.synchronize("end", PATIENCE).map(drop)?)
    };
    thread::scope(|scope| {
        for (index, name) in (0..24).flat_map(|index| [(index, "a"), (index, "b")]) {
            scope.spawn(move || run(format!("number {index}"), name).unwrap());
        }
    });
}

#[apply(scenario)]
fn many_federations_run_at_once(rti: &Rti) {
    run_many_federations(&rti.address());
}

#[test]
fn a_burst_of_registrations_reaches_a_subscriber_that_starts_late() {
    const COUNT: usize = 200_000;
    on_link(Link::TCP, |rti| {
        let [mut a, mut b] = rti.federation().join(["a", "b"])?;
        watched_vehicle(&mut a, &mut b)?;
        let class = a.get_object_class_handle(VEHICLE)?;
        let (under_way, head_start) = std::sync::mpsc::channel();
        let registrar = std::thread::spawn(move || {
            let mut register =
                |count| (0..count).map(|_| a.register_object_instance(class).unwrap()).collect();
            let first: Vec<_> = register(COUNT / 20);
            under_way.send(()).unwrap();
            ([first, register(COUNT - COUNT / 20)].concat(), a)
        });
        head_start.recv()?;
        let discover = |_| match b.next_callback_within(PATIENCE) {
            Ok(Some(DiscoverObjectInstance { object, .. })) => object,
            other => panic!("expected a discovery, but got {other:?}"),
        };
        let discovered = Vec::from_iter((0..COUNT).map(discover));
        let (registered, mut a) = registrar.join().unwrap();
        a.flush()?;
        assert!(discovered == registered, "the discoveries differ from the registrations");
        b.hears_nothing();
        drop(b);
        Ok(())
    });
}

#[test]
fn a_native_reader_that_makes_calls_but_takes_no_callbacks_still_slows_its_sender() {
    [Link::EMBEDDED, Link::TCP].into_iter().for_each(|link| on_link(link, read_without_taking));
}

fn read_without_taking(rti: &Rti) -> Outcome {
    let mut reader = chatting(rti).member("reader")?;
    let series = Series::new("Note", SIZE)?;
    block_on(async {
        let mut sender = async_member(rti, "sender").await?;
        let mut sent = 0;
        while series.send_one(&mut sender, sent).now_or_never().transpose()?.is_some() {
            sent += 1;
            assert!(sent < FLOOD, "the sender was never slowed");
            sender.flush().await?;
            // Its answer lies behind all that was sent, so the reader's socket is emptied.
            reader.flush()?;
        }
        assert!(reader.pending_callbacks()?.iter().map(number).eq(0..sent));
        // That alone must release the sender.
        timeout(PATIENCE, series.send_one(&mut sender, sent)).await??;
        assert_eq!(number(&reader.next_callback()?), sent);
        Ok(())
    })
}

#[apply(scenario)]
fn a_full_queue_of_held_messages_refuses_more_until_it_drains(rti: &Rti) {
    let [mut a, mut b] = rti.federation().exchanging(["Ping"]).timed(1).join(["a", "b"])?;
    let (ping, bulk) = (a.get_interaction_class_handle("Ping")?, vec![0; 64 << 20]);
    let mut held = Vec::new();
    for _ in 0..2 {
        held.extend(a.send_interaction_with_time(ping, ParameterValues::default(), &bulk, 9)?);
    }
    a.flush()?;
    let cause = a.send_at(5, "Ping").fails_with(Error::RTIinternalError);
    assert!(cause.contains(r#""b" has reached the limit of 128 MiB"#), "{cause}");

    held.into_iter().try_for_each(|message| a.retract(message))?;
    a.send_at(6, "Ping")?;
    a.time_advance_request(10)?;
    b.time_advance_request(10)?;
    b.hears([interaction("Ping").at(6), grant(10)]);
}

#[apply(scenario)]
fn an_evicted_federate_that_only_sends_is_stopped(rti: &Rti) {
    let mut sender = chatting(rti).member("sender")?;
    let series = Series::new("Note", SIZE)?;
    rti.evict("sender", "too loud")?;
    let cause = series.send(&mut sender, FLOOD).fails_with(Error::FederateNotExecutionMember);
    assert!(cause.contains("too loud"), "{cause}");
    assert!(matches!(sender.next_callback()?, Callback::FederateResigned { .. }));
}

#[test]
fn a_few_sends_to_a_stalled_reader_do_not_slow_the_many_to_others() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    let [mut filler, stalled] =
        rti.federation().exchanging(["Ping"]).join(["filler", "stalled"])?;
    let [mut sender, mut keen] = chatting(&rti).join(["sender", "keen"])?;
    sender.publish_interaction("Ping")?;
    let [bulk, note] = [Series::new("Ping", 100_000)?, Series::new("Note", 1000)?];
    thread::scope(|scope| {
        scope.spawn(|| bulk.send(&mut filler, 500).unwrap());
        while block_on(rti.server().directory().waits(Federation::NAME))?.is_empty() {}
        let hearing = scope.spawn(|| hears_series(&mut keen, 20_000));
        for n in 0..20_000_u32 {
            sender.send_interaction(note.class, &note.values, &n.to_be_bytes())?;
            if n.is_multiple_of(20) {
                sender.send_interaction(bulk.class, ParameterValues::default(), "")?;
            }
        }
        hearing.join().unwrap();
        stalled.abort();
        Ok(())
    })
}
